//! Listing and reading files.

use arrow::array::{
    Date32Array, Int64Array, NullArray, StructArray, TimestampNanosecondArray, UInt8Array,
};
use arrow::datatypes::{DataType, Field};
use spark_connect_proto as proto;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;
use spark_connect_proto::analyze_plan_request::{Analyze, Persist, Unpersist};
use spark_connect_proto::execute_plan_response::ResponseType;
use spark_connect_proto::plan::OpType;
use spark_connect_proto::relation::RelType;

use super::steps::*;

const TWO_CELLS: Options = &[("schema", "a string, b string"), ("multiLine", "true")];
const WITH_UNFIT: Options = &[
    ("schema", "a string, b string, unfit string"),
    ("mode", "PERMISSIVE"),
    ("columnNameOfCorruptRecord", "unfit"),
];
const STRICT_QUOTES: Options = &[
    ("schema", "a string, b string"),
    ("multiLine", "true"),
    ("mode", "FAILFAST"),
    ("unescapedQuoteHandling", "RAISE_ERROR"),
];

/// One NULL struct, whose field `n` is declared free of NULL.
fn null_struct() -> StructArray {
    StructArray::new_null(vec![Field::new("n", DataType::Int64, false)].into(), 1)
}

quirks! {
    passes_invalid_utf8:
        file("a.txt", b"\xff\n"),
        sql("SELECT hex(value) FROM text.`@/a.txt`") => gives("FF") else fails("invalid UTF-8");
    lacks_utf8_test:
        sql("SELECT is_valid_utf8('a')") => fails("UNRESOLVED_ROUTINE") else gives("true");
    keeps_carriage_returns:
        file("a.csv", "1,a\n2,b\r\n"),
        read("csv", "@/a.csv", TWO_CELLS) => gives("1,a;2,b\r") else gives("1,a;2,b");
    escapes_paths_as_urls:
        file("a[1].txt", "found"),
        read("text", r"@/a\[1\].txt", &[]) => fails("not found") else gives("found"),
        read("text", "file://@/a%5B1%5D.txt", &[]) => gives("found") else fails("PATH_NOT_FOUND");
    wildcards_cross_folders:
        file("a.txt", "top"),
        file("below/b.txt", "below"),
        read("text", "@/*.txt", &[]) => gives("below;top") else gives("top");
    skips_plain_subfolders:
        file("a.txt", "top"),
        file("below/b.txt", "below"),
        read("text", "@", &[]) => gives("top") else gives("below;top");
    misreads_escaped_partitions:
        file("k=%C3%A9/a.txt", "a"),
        read("text", "@", &[]) => gives("a,Ã©") else gives("a,é");
    loses_partitions_of_named_files:
        file("k=1/a.txt", "a"),
        read("text", "@/k=1/a.txt", &[("basePath", "@")]) => gives("a") else gives("a,1");
    pins_files_of_views:
        file("a.txt", "a"),
        view_of_texts("pinned"),
        file("b.txt", "b"),
        sql("SELECT * FROM pinned") => gives("a") else gives("a;b");
    names_files_of_rows:
        file("a.txt", "abc"),
        sql("SELECT _metadata.file_name, _metadata.file_size, \
            _metadata.file_modification_time IS NOT NULL FROM text.`@`")
            => gives("a.txt,3,true") else fails("cannot resolve attribute");
    // Each exchange is a stage, which starts as a job of its own.
    plans_unions_slowly:
        file("a.txt", "a"),
        file("b.txt", "b"),
        count_in_plan("Exchange", "(SELECT * FROM text.`@/a.txt` LIMIT 9) \
            UNION ALL (SELECT * FROM text.`@/b.txt` LIMIT 9)") => gives("2") else gives("0");
    keeps_unfit_csv_rows:
        file("a.csv", "1,a,b,c\n"),
        read("csv", "@/a.csv", WITH_UNFIT) => gives("1,a,1,a,b,c") else fails("number of fields");
    misreads_damaged_csv:
        file("quotes.csv", "1,\"open\n2,b\n3,\"open\n4,d\n"),
        read("csv", "@/quotes.csv", STRICT_QUOTES)
            => gives("1,open\n2,b\n3,open;4,d") else fails("quote"),
        file("spaces.csv", "1,a\n  \n"),
        read("csv", "@/spaces.csv", TWO_CELLS) => fails("number of fields") else has("1,a");
    fails_on_invalid_text:
        file("a.txt", b"\xff\n"),
        sql("SELECT value IS NULL FROM text.`@/a.txt`")
            => fails("invalid UTF-8") else gives("false");
    refuses_files_for_one_column on Spark:
        parquet("a.parquet", TimestampNanosecondArray::from(vec![7])),
        describe("parquet", "@") => fails("TIMESTAMP(NANOS"),
        read("parquet", "@", &[("schema", "v bigint")]) => gives("7");
    describes_voids_as_integers:
        parquet("a.parquet", NullArray::new(1)),
        describe("parquet", "@") => has("Integer(") else has("Null(");
    lacks_session_clones on Spark:
        sql("SELECT 1"),
        clone_session() => fails("Unimplemented") else works();
    rebases_old_dates:
        parquet("a.parquet", Date32Array::from(vec![-354_285])),
        set("spark.sql.parquet.datetimeRebaseModeInRead", "LEGACY"),
        read("parquet", "@", &[]) => gives("0999-12-27") else gives("1000-01-01");
    keeps_arrow_types:
        parquet("bytes.parquet", UInt8Array::from(vec![200])),
        describe("parquet", "@/bytes.parquet") => has("Byte(") else has("Short("),
        parquet("times.parquet", TimestampNanosecondArray::from(vec![7])),
        describe("parquet", "@/times.parquet") => fails("to Spark data type");
    // The first protocol tells nothing of a query's jobs.
    fills_fields_of_null_structs:
        parquet("a.parquet", null_struct()),
        sql("SELECT v.n FROM parquet.`@/a.parquet`") => gives("0") else gives("NULL");
    infers_schema_by_job unless has_first_protocol:
        parquet("a.parquet", Int64Array::from(vec![7])),
        stages_for_no_rows(&[("schema", "v bigint")]) => gives("0"),
        stages_for_no_rows(&[]) => gives("1"),
        stages_for_no_rows(&[]) => gives("1");
    ignores_persist:
        file("a.csv", "old"),
        read_after_persist() => gives("new") else gives("old");
    ignores_rebalance:
        plan_with_hint("rebalance") => gives("the same") else has("REBALANCE_PARTITIONS");
    drops_sorts_under_offsets:
        sql("SELECT a FROM (SELECT * FROM VALUES (1, 1), (2, 2), (3, 3) t(a, b) \
            ORDER BY a DESC OFFSET 2) ORDER BY b") => gives("3") else gives("1");
    slices_only_text:
        sql("SELECT hex(substring(v, 1, 1)) FROM VALUES (X'FFFE') t(v)")
            => fails("non UTF-8") else gives("FF");
}

async fn clone_session(engine: &Bare) -> Answer {
    let (session_id, user_context) = (engine.id.clone(), engine.user());
    let request = proto::CloneSessionRequest { session_id, user_context, ..Default::default() };
    let clones = engine.call::<proto::CloneSessionResponse>("CloneSession", request).await?;
    Ok(clones[0].new_session_id.clone())
}

/// How many stages the engine reports for a query that asks the folder for no rows. Spark counts
/// them in a thread that may lag behind a short query, so that runs again while it shows none.
async fn stages_for_no_rows(engine: &Bare, options: Options<'_>) -> Answer {
    let none = proto::Limit { input: Some(scan(engine, "parquet", "@", options).into()), limit: 0 };
    for _ in 0..20 {
        let query = OpType::Root(relation(RelType::Limit(none.clone().into())));
        let responses = engine.execute(query).await?.into_iter();
        let counts = responses.filter_map(|response| match response.response_type? {
            ResponseType::ExecutionProgress(progress) => Some(progress.stages.len()),
            _ => None,
        });
        if let Some(stages @ 1..) = counts.max() {
            return Ok(stages.to_string());
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    Ok("0".into())
}

/// Persists and reads `a.csv`, then changes it and reads it again.
async fn read_after_persist(engine: &Bare) -> Answer {
    let lines = scan(engine, "csv", "@/a.csv", &[("schema", "v string")]);
    let relation = || Some(lines.clone());
    engine.analyze(Analyze::Persist(Persist { relation: relation(), storage_level: None })).await?;
    rows(engine, lines.clone()).await?;
    file(engine, "a.csv", "new").await?;
    let again = rows(engine, lines.clone()).await;
    engine.analyze(Analyze::Unpersist(Unpersist { relation: relation(), blocking: None })).await?;
    again
}

/// The plan with the hint, unless it is the same as that without.
async fn plan_with_hint(engine: &Bare, name: &str) -> Answer {
    let rows = query(engine, "SELECT id FROM range(0, 100, 1, 50)");
    let hint =
        proto::Hint { input: Some(rows.clone().into()), name: name.into(), parameters: vec![] };
    let with = plan_of(engine, relation(RelType::Hint(hint.into())), ExplainMode::Simple).await?;
    let without = plan_of(engine, rows, ExplainMode::Simple).await?;
    Ok(if with == without { "the same".into() } else { with })
}

async fn view_of_texts(engine: &Bare, name: &str) -> Answer {
    let (input, name) = (Some(scan(engine, "text", "@", &[])), name.to_owned());
    let view = proto::CreateDataFrameViewCommand { input, name, ..Default::default() };
    run(engine, command(proto::command::CommandType::CreateDataframeView(view))).await
}
