//! How the engines' failures become errors.

use colure::{Engine, ErrorKind};
use colure_runtime::Failure;
use colure_tests::{block_on, on_both, session};
use futures::TryStreamExt;
use spark_connect_proto as proto;

use super::{append, numbers, read, relation, sql};

fn raise(failure: Failure, message: &str) -> String {
    format!("raise_error('{}{message}{}')", failure.start(), Failure::END)
}

#[test]
fn a_closure_failure_keeps_just_its_message_in_queries_and_writes() {
    on_both(async |session| {
        let folder = tempfile::tempdir().unwrap();
        for (failure, kind) in [
            (Failure::Panic, ErrorKind::Panic),
            (Failure::Null, ErrorKind::UnexpectedNull),
            (Failure::Value, ErrorKind::Value),
        ] {
            let raise = raise(failure, "é at job.rs:7");
            let query = format!("SELECT if(id = 2, {raise}, id) AS id FROM range(4)");
            let write = append(&query, folder.path().to_str().unwrap());
            for error in [numbers(&session, &query).await.err(), session.command(write).await.err()]
            {
                let error = error.unwrap();
                assert_eq!((error.kind(), error.to_string().as_str()), (kind, "é at job.rs:7"));
                assert!(!error.is_retryable());
            }
        }
    });
}

#[test]
fn a_long_failure_keeps_its_kind_and_its_end() {
    on_both(async |session| {
        let message = format!("{} at job.rs:7", "é".repeat(5000));
        let query =
            format!("SELECT if(id = 2, {}, id) FROM range(4)", raise(Failure::Panic, &message));
        let error = numbers(&session, &query).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Panic, "{error}");
        if session.capabilities().shortens_errors() {
            return assert!(error.to_string().ends_with("é..."), "{error}");
        }
        assert!(error.to_string().ends_with("é at job.rs:7"), "{error}");
        // Sail cuts the middle out of a long message.
        assert_eq!(error.to_string() == message, session.engine() == Engine::Spark);
    });
}

#[test]
fn the_engines_own_errors_have_a_kind_a_class_and_no_trace() {
    on_both(async |shared| {
        let session = colure_tests::fresh_session(shared.engine()).await;
        // Without ANSI mode, Spark 3.5 would give NULL for the invalid cast below.
        session.set_config("spark.sql.ansi.enabled", "true").await.unwrap();
        let quoting_a_failure = format!("SELECT {}, nope", raise(Failure::Panic, "unused"));
        for (query, kind, class, detail) in [
            ("SELECT * FROM nowhere", ErrorKind::Analysis, "TABLE_OR_VIEW_NOT_FOUND", "nowhere"),
            ("SELECT ((", ErrorKind::Analysis, "PARSE_SYNTAX_ERROR", ""),
            (
                &quoting_a_failure,
                ErrorKind::Analysis,
                "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION",
                "nope",
            ),
            (
                "SELECT cast(concat('[colure:panic]', id) AS bigint) FROM range(1)",
                ErrorKind::Execution,
                "CAST_INVALID_INPUT",
                "]0",
            ),
        ] {
            let error = numbers(&session, query).await.unwrap_err();
            assert_eq!((error.kind(), error.is_retryable()), (kind, false), "{error}");
            let text = error.to_string();
            assert!(
                text.contains(detail) && !text.contains("\tat ") && !text.contains("+-"),
                "{text}"
            );
            if session.engine() == Engine::Spark {
                // A failed task has its error class in a nested cause, which is lost if errors are
                // shortened.
                let is_cut =
                    kind == ErrorKind::Execution && session.capabilities().shortens_errors();
                assert_eq!(error.error_class(), (!is_cut).then_some(class));
            }
        }
        let error = session.analyze_schema(sql("SELECT nope")).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Analysis);
    });
}

#[test]
fn spark_names_the_cause_of_a_failed_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("damaged.parquet"), "not Parquet at all").unwrap();
    let session = session(Engine::Spark);
    let rows = session.batches(read("parquet", folder.path().to_str().unwrap(), []));
    let text = block_on(rows.try_collect::<Vec<_>>()).unwrap_err().to_string();
    assert!(!text.contains("\tat "), "{text}");
    let has_causes = !session.capabilities().shortens_errors();
    assert_eq!(text.contains("damaged.parquet is not a Parquet file"), has_causes, "{text}");
}

#[test]
fn a_request_past_the_servers_limit_is_refused() {
    on_both(async |session| {
        let rows = proto::LocalRelation { data: Some(vec![0; 129 << 20].into()), schema: None };
        let batches = session.batches(relation(proto::relation::RelType::LocalRelation(rows)));
        let error = batches.try_collect::<Vec<_>>().await.unwrap_err();
        assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Limit, false), "{error}");
    });
}

#[test]
fn a_plan_too_deep_for_spark_is_an_error_and_no_retry() {
    let deep = |levels| {
        (0..levels).fold(sql("SELECT 1L"), |input, _| {
            let limit = proto::Limit { input: Some(Box::new(input)), limit: 1 };
            relation(proto::relation::RelType::Limit(Box::new(limit)))
        })
    };
    let session = session(Engine::Spark);
    block_on(session.analyze_schema(deep(200))).unwrap();
    let error = block_on(session.batches(deep(600)).try_collect::<Vec<_>>()).unwrap_err();
    assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Limit, false), "{error}");
}

#[test]
fn an_error_on_the_programs_side_has_its_cause_as_its_source() {
    use std::error::Error;
    use std::io;

    let io_kind = |error: &colure::Error| {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        causes.find_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind)
    };
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let unreachable = block_on(colure::Session::connect(format!("sc://{closed}"))).unwrap_err();
    assert_eq!(io_kind(&unreachable), Some(io::ErrorKind::ConnectionRefused), "{unreachable:?}");

    let pattern = colure::Error::from(colure::Regex::new("(").unwrap_err());
    assert!(pattern.source().is_some_and(|cause| cause.is::<colure::regex::Error>()));

    on_both(async |session| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rows = session.from_rows([1]).await.unwrap();
        let lost = rows.export().csv(file.path().join("below/a.csv")).await.unwrap_err();
        assert_eq!(io_kind(&lost.clone()), Some(io::ErrorKind::NotADirectory), "{lost:?}");
    });
}
