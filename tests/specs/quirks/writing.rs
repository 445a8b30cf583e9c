//! Writing files and tables. Spark needs a jar for Delta, so only Sail is asked about that.

use std::path::PathBuf;
use std::time::Duration;

use ::parquet::file::reader::{FileReader, SerializedFileReader};
use spark_connect_proto::command::CommandType;
use spark_connect_proto::expression::ExprType;
use spark_connect_proto::merge_action::ActionType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::{self as proto, write_operation_v2};

use super::steps::*;

const NO_COMMITTER: Options = &[("spark.sql.sources.outputCommitterClass", "no.SuchCommitter")];
const SOME_PARTITIONS: Options =
    &[("mode", "overwrite"), ("partitionBy", "k"), ("partitionOverwriteMode", "dynamic")];

quirks! {
    drops_null_entries_from_json:
        write("SELECT map('lost', CAST(NULL AS int), 'kept', 1) entries", "json", &[]),
        read("text", "@/t", &[]) => lacks("lost") else has("lost");
    writes_int96:
        write("SELECT timestamp_micros(1) v", "parquet", &[]),
        stored_type() => gives("INT96") else gives("INT64");
    has_hadoop_committers:
        write("SELECT 'a' value", "text", NO_COMMITTER) => fails("no.SuchCommitter") else works();
    // The first protocol takes the request, and sends no count.
    observes_writes unless has_first_protocol:
        count_written("SELECT * FROM range(3)") => has("Long(3)") else fails("collect metrics");
    finishes_abandoned_writes:
        abandon_write() => gives("finished");
    fails_to_list_absent_paths:
        read("binaryFile", "@/absent/", &[]) => fails("PATH_NOT_FOUND") else gives(""),
        file("there/a.txt", "a"),
        read("text", "@/{absent,there}", &[]) => gives("a");
    reads_stream_logs:
        file("t/a.txt", "committed"),
        file("t/b.txt", "stray"),
        log_as_stream("t/a.txt"),
        read("text", "@/t", &[]) => gives("committed") else gives("committed;stray");
    names_tables_by_path on Sail:
        write("SELECT 1 v", "delta", &[]),
        sql("DESCRIBE TABLE delta.`@/t`") => has("int") else fails("TABLE_OR_VIEW_NOT_FOUND");
    creates_tables_atomically on Sail:
        create_with_rows("SELECT if(id = 1, raise_error('stop'), id) v FROM range(2)")
            => fails("stop") else fails("stop"),
        sql("SHOW TABLES") => lacks("quirk_") else has("quirk_");
    lacks_partition_overwrite:
        write("SELECT 'old' v, explode(array(1, 2)) k", "delta", &[("partitionBy", "k")]),
        write("SELECT 'new' v, 2 k", "delta", SOME_PARTITIONS),
        read("delta", "@/t", &[]) => gives("new,2");
    loses_null_partitions:
        sql("CREATE TABLE # (v int, k int) USING parquet PARTITIONED BY (k) LOCATION '@/t'"),
        sql("INSERT INTO # VALUES (1, NULL)"),
        sql("SELECT k FROM #") => gives("0") else gives("NULL");
    copies_table_definitions:
        sql("CREATE TABLE # (v int) USING csv OPTIONS (sep '|') LOCATION '@/t'"),
        sql("CREATE TABLE #_copy LIKE # LOCATION '@/u'") => works() else fails("LIKE"),
        sql("DESCRIBE EXTENDED #_copy") => has("sep=|");
    spreads_rows_over_files:
        write("SELECT id FROM range(0, 50000, 1, 1)", "parquet", &[]),
        count_files() => gives("several") else gives("one");
    infers_not_null_columns:
        sql("CREATE TABLE # USING delta LOCATION '@/t' AS SELECT 1 v"),
        sql("INSERT INTO # VALUES (NULL)") => fails("NOT NULL");
    refuses_to_write_old_dates:
        write("SELECT DATE '1581-01-01' v", "parquet", &[]) => fails("ANCIENT") else works(),
        write("SELECT TIMESTAMP '1899-01-01' v", "parquet", &[]) => fails("ANCIENT") else works();
    drops_new_columns_under_constraints:
        sql("CREATE TABLE # (v int NOT NULL) USING delta LOCATION '@/t'"),
        sql("INSERT INTO # VALUES (1)"),
        write("SELECT 2 v, 'new' added", "delta", &[("mergeSchema", "true")]),
        read("delta", "@/t", &[]) => gives("1;2");
    // An engine that knows the command gets as far as looking for the table.
    lacks_merge_command:
        merge_into("absent") => fails("not supported") else fails("absent");
    misplaces_escaped_tables:
        sql("CREATE TABLE # USING delta LOCATION '@/in/a b' AS SELECT 1 v"),
        list("in") => gives("a%20b;a%2520b");
    fails_on_computed_merge_keys:
        sql("CREATE TABLE # USING delta LOCATION '@/t' AS SELECT id v FROM range(3)"),
        sql("MERGE INTO # t USING (SELECT id FROM range(2)) s ON t.v = s.id \
            WHEN NOT MATCHED BY SOURCE THEN DELETE") => works(),
        sql("MERGE INTO # t USING (SELECT id FROM range(2)) s ON t.v + 1 = s.id \
            WHEN NOT MATCHED BY SOURCE THEN DELETE") => fails("No field named");
    hides_table_versions:
        sql("CREATE TABLE # USING delta LOCATION '@/t' AS SELECT 1 v"),
        sql("DESCRIBE HISTORY #") => fails("found HISTORY"),
        sql("DESCRIBE DETAIL #") => fails("found");
    caches_table_listings:
        file("t/a.csv", "old"),
        sql("CREATE TABLE # (v string) USING csv LOCATION '@/t'"),
        sql("SELECT v FROM #"),
        file("t/b.csv", "new"),
        sql("SELECT v FROM #") => gives("old") else gives("new;old");
}

fn parquet_files(engine: &Bare) -> Vec<PathBuf> {
    let paths = engine.path("t").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "parquet")).collect()
}

async fn count_files(engine: &Bare) -> Answer {
    Ok(["none", "one", "several"][parquet_files(engine).len().min(2)].into())
}

async fn stored_type(engine: &Bare) -> Answer {
    let reader = SerializedFileReader::try_from(parquet_files(engine)[0].as_path()).unwrap();
    Ok(reader.metadata().file_metadata().schema_descr().column(0).physical_type().to_string())
}

/// Writes the rows, and answers the counts that come back.
async fn count_written(engine: &Bare, text: &str) -> Answer {
    let (input, metrics) = (Some(query(engine, text).into()), vec![expression("count(1) AS n")]);
    let counted = proto::CollectMetrics { input, name: "rows".into(), metrics };
    let counted = relation(RelType::CollectMetrics(counted.into()));
    let responses = engine.execute(saving(engine, counted, "parquet", &[])).await?;
    let counts = responses.into_iter().flat_map(|it| it.observed_metrics).flat_map(|it| it.values);
    Ok(format!("{:?}", Vec::from_iter(counts.map(|count| count.literal_type))))
}

/// Whether a file appears within a minute.
async fn appears(engine: &Bare, name: &str) -> bool {
    for _ in 0..3000 {
        if engine.path(name).exists() {
            return true;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    false
}

/// Cuts the connection of a write that has begun. Its query waits for a property of the JVM, which
/// is set only after that.
async fn abandon_write(engine: &Bare) -> Answer {
    let waiting = "SELECT id FROM range(0, 1000000000, 1, 1) \
        WHERE java_method('java.lang.System', 'getProperty', '#', string(id)) = 'go' LIMIT 1";
    tokio::select! {
        answer = write(engine, waiting, "json", &[]) => panic!("it did not wait: {answer:?}"),
        has_begun = appears(engine, "t/_temporary") => assert!(has_begun),
    }
    // The driver computes a query of `VALUES` itself, so this needs no free core.
    let go = "SELECT java_method('java.lang.System', 'setProperty', '#', v) \
        FROM VALUES ('go') t(v)";
    sql(engine, go).await?;
    Ok(if appears(engine, "t/_SUCCESS").await { "finished" } else { "stopped" }.into())
}

/// Gives `@/t` the log of a stream that has committed one file.
async fn log_as_stream(engine: &Bare, name: &str) -> Answer {
    let path = engine.path(name);
    let (size, path) = (path.metadata().unwrap().len(), path.display());
    let entry = format!(
        r#"{{"path": "file://{path}", "size": {size}, "isDir": false, "modificationTime": 0, {}}}"#,
        r#""blockReplication": 1, "blockSize": 4096, "action": "add""#
    );
    file(engine, "t/_spark_metadata/0", format!("v1\n{entry}")).await
}

async fn create_with_rows(engine: &Bare, text: &str) -> Answer {
    let create = proto::WriteOperationV2 {
        input: Some(query(engine, text)),
        table_name: engine.fill("#"),
        provider: Some("delta".into()),
        options: [("path".into(), engine.fill("@/t"))].into(),
        mode: write_operation_v2::Mode::Create.into(),
        ..Default::default()
    };
    run(engine, command(CommandType::WriteOperationV2(create))).await
}

async fn merge_into(engine: &Bare, table: &str) -> Answer {
    let delete =
        proto::MergeAction { action_type: ActionType::Delete.into(), ..Default::default() };
    let expr_type = Some(ExprType::MergeAction(delete.into()));
    let merge = proto::MergeIntoTableCommand {
        target_table_name: table.into(),
        source_table_plan: Some(query(engine, "SELECT 1 v")),
        merge_condition: Some(expression("true")),
        match_actions: vec![proto::Expression { common: None, expr_type }],
        ..Default::default()
    };
    run(engine, command(CommandType::MergeIntoTableCommand(merge))).await
}
