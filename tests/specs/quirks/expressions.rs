//! How expressions and operators are planned and computed.

use arrow::array::Int64Array;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;

use super::steps::*;

quirks! {
    // A star marks each step that code is generated for.
    lambdas_are_slow:
        explain("SELECT array(id)[0] > 0 FROM range(3)") => has("\n*(1) Project ["),
        explain("SELECT exists(array(id), x -> x > 0) FROM range(3)") => has("\nProject [");
    fails_on_lambdas_in_scans:
        write("SELECT array(1) v", "parquet", &[]),
        sql("SELECT 1 FROM parquet.`@/t` WHERE exists(v, item -> item > 0)")
            => fails("No field named") else gives("1");
    fails_on_complex_join_keys:
        numbers(),
        join("array(array(a.v)) = array(array(b.v))") => fails("Uncomparable") else gives("1;2;3"),
        join("a.v = abs(b.v) AND int(a.v) = abs(int(b.v))")
            => fails("unique expression names") else gives("1;2;3");
    // The scan's filter gets four copies of the lowest column.
    inlines_stacked_projections:
        numbers(),
        explain("SELECT v FROM (SELECT v, b + b c FROM (SELECT v, a + a b \
            FROM (SELECT v, -v a FROM parquet.`@/n`))) WHERE c > 0")
            => has("negative(v@0) + negative(v@0) + negative(v@0) + negative(v@0)");
    // NULLs take no memory. But 8,192 copies of these are more than Arrow's lists can count.
    copies_constant_lists:
        look_into_long_list(100) => gives("0"),
        look_into_long_list(8192) => fails("the result broke off");
    splits_off_parts_quickly:
        explain("SELECT split_part(string(id), ',', 2) p FROM range(3)")
            => has("[split_part(") else has("[element_at(stringsplitsql(");
    takes_columns_for_nullable:
        numbers(),
        describe("parquet", "@/n") => has("nullable: true") else has("nullable: false");
    runs_windows_one_by_one:
        count_in_plan("Window", "SELECT sum(id) OVER w, sum(-id) OVER w, sum(2 * id) OVER w \
            FROM range(3) WINDOW w AS (ORDER BY id ROWS 1 PRECEDING)")
            => gives("3") else gives("1");
    collects_nulls_in_windows:
        sql("SELECT size(collect_list(v) OVER (PARTITION BY 1)) FROM VALUES (1), (NULL) t(v)")
            => gives("2;2") else gives("1;1");
    lacks_decimal_try_multiply:
        sql("SELECT try_multiply(v, v) FROM VALUES (1.5) t(v)")
            => fails("Unsupported Data Type") else gives("2.25");
    decimal_sum_wraps:
        set("spark.sql.ansi.enabled", "true"),
        sql("SELECT sum(v) < 0 \
            FROM (SELECT 90000000000000000000000000000000000000BD v FROM range(0, 2, 1, 1))")
            => gives("true") else fails("OUT_OF_RANGE");
    sums_twice_beside_distinct:
        sql("SELECT total > 5.0 FROM (SELECT count(DISTINCT n), sum(d) total \
            FROM VALUES (1, 1, 2.5) t(k, n, d) GROUP BY k)")
            => fails("Invalid comparison operation") else gives("false");
    // A sum has ten more digits than what it adds.
    wide_decimal_sums_are_slow:
        set("spark.sql.adaptive.enabled", "false"),
        code_of_a_sum("decimal(8, 2)") => has("FastHashMap"),
        code_of_a_sum("decimal(9, 2)") => lacks("FastHashMap");
    subtracts_from_frames:
        sql("SELECT sum(v) OVER (ORDER BY k ROWS 1 PRECEDING) = 2 \
            FROM VALUES (1, 1e30), (2, 1d), (3, 1d) t(k, v) ORDER BY k DESC LIMIT 1")
            => gives("false") else gives("true");
    merges_joins_without_nulls:
        sql("SELECT count(*) FROM (VALUES (1), (NULL)) a(k) JOIN (VALUES (1), (NULL)) b(j) \
            ON k <=> j CROSS JOIN (VALUES (1), (2)) c(n)") => gives("2") else gives("4");
    loop_gives_empty_batches:
        numbers(),
        sql("SELECT 6 div v FROM parquet.`@/n` a LEFT ANTI JOIN parquet.`@/n` b ON true \
            WHERE v > 1") => fails("Division by zero") else gives("");
    total_needs_limit:
        sql("SELECT count(*) FROM (SELECT sum(id) FROM range(3)) WHERE rand() * 0 > 1")
            => gives("1") else gives("0");
    mixes_up_totals:
        numbers(),
        sql("SELECT min_by(n, n) FROM (SELECT count(*) n FROM parquet.`@/n`)")
            => fails("does not match with the projection") else gives("3");
    projects_under_limits on Spark:
        explain("SELECT a * a + a FROM (SELECT id % 7 + id % 5 a \
            FROM (SELECT id FROM range(99) ORDER BY -id LIMIT 3))") => has("rangepartitioning");
    hoists_common_subexpressions:
        sql("SELECT id > 5 AND concat(id, raise_error('too early')) > 'a' \
            AND concat(id, raise_error('too early')) < 'z' FROM range(1)")
            => fails("too early") else gives("false");
    factors_out_common_disjuncts:
        count_in_plan("= 77", "SELECT id FROM range(99) \
            WHERE (id > 1 OR id % 88 = 77) AND (sin(id) > 0 OR id % 88 = 77)")
            => gives("1") else gives("2");
    loses_names_in_unions:
        sql("SELECT id FROM (SELECT 0 k, id FROM range(1) UNION ALL \
            (SELECT 1 k, id FROM range(1) UNION ALL SELECT 2 k, id FROM range(1))) WHERE k = 2")
            => fails("No field named") else gives("0");
    misjudges_nullability:
        sql("SELECT DISTINCT * FROM (SELECT CASE WHEN v != 'a' THEN v ELSE 'b' END, \
            (v != 'a') IS TRUE FROM VALUES ('a'), (NULL) t(v) UNION ALL SELECT 'b', true)")
            => fails("field nullability") else gives("b,false;b,true");
    cannot_compare_nested_lists:
        sql("SELECT min_by(id, named_struct('k', array(id))) FROM range(0, 4, 1, 2)")
            => fails("Uncomparable") else gives("0");
    // In Java, `$` also matches before a last line feed.
    cannot_hash_uniform_batches:
        sql("SELECT count(DISTINCT xxhash64(if(id > 9, id, 1))) FROM range(0, 4, 1, 1)")
            => fails("broke off") else gives("1");
    matches_patterns_as_java:
        sql(r"SELECT 'a\n' RLIKE 'a$'") => gives("true") else gives("false");
    maps_case_as_java:
        sql("SELECT lower('A1Σ')") => gives("a1ς") else gives("a1σ");
    // This pair of letters came with Unicode 17.
    maps_case_by_old_unicode:
        sql("SELECT lower('\u{a7ce}')") => gives("\u{a7ce}") else gives("\u{a7cf}");
}

/// Makes `@/n`, a folder of Parquet whose column `v` is declared to hold no NULL.
async fn numbers(engine: &Bare) -> Answer {
    parquet(engine, "n/a.parquet", Int64Array::from(vec![1, 2, 3])).await
}

async fn join(engine: &Bare, condition: &str) -> Answer {
    let sides = "parquet.`@/n` a LEFT SEMI JOIN parquet.`@/n` b";
    sql(engine, &format!("SELECT a.v FROM {sides} ON {condition}")).await
}

async fn look_into_long_list(engine: &Bare, rows: usize) -> Answer {
    let batch = format!("SELECT explode(sequence(1, {rows})) at");
    sql(engine, &format!("SELECT count(get(array_repeat(NULL, 300000), at)) FROM ({batch})")).await
}

async fn code_of_a_sum(engine: &Bare, ty: &str) -> Answer {
    let sum = format!("SELECT sum(CAST(id AS {ty})) FROM range(3) GROUP BY id % 2");
    plan_of(engine, query(engine, &sum), ExplainMode::Codegen).await
}
