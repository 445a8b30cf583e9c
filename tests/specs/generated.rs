use colure_tests::generated::Report;
use colure_tests::oracle::engines;

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod quick {
    include!(concat!(env!("OUT_DIR"), "/quick.rs"));
}

#[test]
fn closures_agree_with_rust() {
    let cases = quick::cases();
    for engine in engines() {
        let mut report = Report::default();
        report.closures(engine, &cases);
        assert!(report.problems.is_empty(), "on {engine:?}\n{}", report.problems.join("\n"));
        let (values, panics) = (report.counts["rows: values"], report.counts["rows: panics"]);
        assert!(values > panics && report.counts["rows: unheld"] * 20 < values, "{report:?}");
    }
}

#[test]
fn pipelines_agree_with_rust() {
    let pipelines = quick::pipelines();
    for engine in engines() {
        let mut report = Report::default();
        report.pipelines(engine, &pipelines);
        assert!(report.problems.is_empty(), "on {engine:?}\n{}", report.problems.join("\n"));
        assert!(report.counts["pipelines that return rows"] * 2 >= pipelines.len(), "{report:?}");
    }
}
