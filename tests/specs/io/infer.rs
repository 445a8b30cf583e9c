//! Each expected source is compiled here too, and reads the file that it was printed for.

use std::sync::Arc;

use arrow::array::*;
use colure_tests::on_both;

use super::*;

macro_rules! printed {
    ($($module:ident $row:ident $path:literal;)*) => {$(
        mod $module {
            include!($path);

            pub const SOURCE: &str = include_str!($path);

            pub async fn count(session: &Session, format: &str, path: &std::path::Path) -> usize {
                super::rows(session.read().format::<$row>(format, path)).await.unwrap().len()
            }
        }
    )*};
}

printed! {
    sales Sales "inferred/sales.rs";
    events Events "inferred/events.rs";
    stock Stock "inferred/stock.rs";
}

#[test]
fn a_csv_file_gives_a_struct_that_fits_its_last_row_too() {
    let folder = Folder::new();
    let header = "Sales in March\n\n;Order ID;type;unitPrice;ratio;zip;day;at;\"2nd \"\"ok\"\"\"\n";
    let first = "0;1;a;2;0.5;10115;14.03.2024;2024-03-14T08:30:00Z;true\n".repeat(300);
    let last = "1;2;7;;1e-3;01067;1.4.2024;2024-03-14 08:30:00.5+01:00;FALSE\n\
        2;3;b;-0.25;1;1;01.04.2024;2024-03-14T08:30:00Z;true";
    let path = folder.put("sales.csv", format!("{header}{first}{last}"));
    on_both(async |session| {
        let inferred = session.read().infer(&path).await.unwrap();
        assert_eq!(inferred.source, sales::SOURCE);
        assert!(
            inferred.to_string().contains("\n// |Order ID|")
                && inferred.preview.contains("2024-03-14"),
            "{inferred}"
        );
        assert_eq!(sales::count(&session, "csv", &path).await, 302);

        let unnamed = folder.put("data", "a\n1\n");
        assert_fails(session.read().infer(&unnamed).await, ErrorKind::Analysis, &["infer_format"]);
        assert!(
            session
                .read()
                .infer_format("csv", &unnamed)
                .await
                .unwrap()
                .source
                .contains("    a: i64,")
        );
    });
}

#[test]
fn json_gives_nested_structs() {
    let folder = Folder::new();
    let lines = [
        r#"{"id":1,"user":{"Name":"a"},"sizes":[1,null],"code":1,"odd":1}"#,
        r#"{"id":2,"sizes":[NaN],"code":"x","odd":[1],"seen":"2024-03-14 08:30"}"#,
    ];
    let path = folder.put("events.jsonl", lines.join("\n"));
    on_both(async |session| {
        assert_eq!(session.read().infer(&path).await.unwrap().source, events::SOURCE);
        assert_eq!(events::count(&session, "json", &path).await, 2);
    });
}

#[test]
fn parquet_files_and_tables_give_their_own_types() {
    let folder = Folder::new();
    let at =
        || Arc::new(TimestampNanosecondArray::from(vec![Some(1000), None]).with_timezone("UTC"));
    let price = Decimal128Array::from(vec![1, 2]).with_precision_and_scale(9, 2).unwrap();
    let (narrow, wide) = (Int32Array::from(vec![Some(1), None]), Int64Array::from(vec![3, 4]));
    parquet_file(
        &folder,
        "stock/day=2024-01-01/a.parquet",
        [("id", Arc::new(narrow)), ("at", at())],
    );
    parquet_file(
        &folder,
        "stock/day=2024-01-02/a.parquet",
        [("id", Arc::new(wide)), ("at", at()), ("price", Arc::new(price))],
    );
    near_and_far(async |session| {
        assert_eq!(session.read().infer(folder.at("stock")).await.unwrap().source, stock::SOURCE);
        assert_eq!(stock::count(&session, "parquet", &folder.at("stock")).await, 4);

        let view = "CREATE OR REPLACE TEMPORARY VIEW string AS SELECT map('a', 1.5) AS `Self`";
        session.execute(view).await.unwrap();
        let source = session.read().infer_table("string").await.unwrap().source;
        let field = "#[row(rename = \"Self\", decimal(2, 1))]\n    self_: ";
        assert!(source.contains("struct StringRecord") && source.contains(field), "{source}");
    });
}
