use colure::Engine;
use colure_tests::on_both;

use super::*;

const HEADER: &str = "id,shop,amount,day,note\n";

fn expected() -> [Sale; 2] {
    [Sale { note: Some("a, \"b\"\nc\\".into()), ..sale(1, "Zoë", 2) }, sale(-2, "", 3)]
}

#[test]
fn files_as_people_save_them_give_the_same_rows() {
    let note = "\"a, \"\"b\"\"\nc\\\"";
    let saved = [
        format!("{HEADER}1,Zoë,1.50,2024-01-02,{note}\n-2,,1.50,2024-01-03,\n"),
        format!(
            "\u{feff}id,shop,amount,day,note\r\n1,Zoë,1.5,2024-01-02,{note}\r\n\r\n-2,,1.500,2024-01-03,"
        ),
        format!(
            "\nNOTE;Day; Amount ;other;shop;ID;;\n{note};2024/1/2;15e-1;x;Zoë;+1.0;;\n;;;;;;;\n;2024-01-03 00:00:00; 1.5 ;;;-2;;\n"
        ),
        format!(
            "\"id\"\t\"shop\"\tamount\tday\tnote\n\"1\"\tZoë\t1.5\t2024-01-02\t{note}\n-2\t\"\"\t1.5\t2024-01-03\t\"\"\n"
        ),
    ];
    let folder = Folder::new();
    let paths = saved.iter().enumerate().map(|(at, text)| folder.put(&format!("{at}.csv"), text));
    let paths: Vec<_> = paths.collect();
    let all: Vec<_> = saved.iter().flat_map(|_| expected()).collect();
    let old_mac = Folder::new();
    let old_mac = old_mac.put("a.csv", "id,shop,amount,day,note\r7,a,1.5,2024-01-01,\r");
    on_both(async |session| {
        assert_rows(rows(session.read().csv(&paths)).await, &all);
        assert_rows(rows(session.read().csv(folder.at("*.csv"))).await, &all);
        assert_rows(rows(session.read().csv(&old_mac)).await, &[sale(7, "a", 1)]);
    });
}

#[test]
fn a_cell_that_does_not_fit_names_its_column_and_value() {
    let folder = Folder::new();
    let cases = [
        ("x,a,1,2024-01-01,", ErrorKind::Value, ["`id`", "`x`"]),
        ("1.000,a,1,2024-01-01,", ErrorKind::Value, ["`id`", "`1.000`"]),
        ("2147483648,a,1,2024-01-01,", ErrorKind::Value, ["`id`", "`2147483648`"]),
        ("1,a,1.005,2024-01-01,", ErrorKind::Value, ["`amount`", "`1.005`"]),
        ("1,a,1,2024-02-30,", ErrorKind::Value, ["`day`", "`2024-02-30`"]),
        ("1,a,,2024-01-01,", ErrorKind::UnexpectedNull, ["`amount`", "Option"]),
        ("1,a,1,2024-01-01,\"x\n2,b,1,2024-01-01,", ErrorKind::Value, ["`note`", "closed"]),
    ];
    on_both(async |session| {
        for (line, kind, phrases) in cases {
            let path = folder.put("bad.csv", format!("{HEADER}{line}\n"));
            assert_fails(rows(session.read().csv::<Sale>(path)).await, kind, &phrases);
        }
        // A filter on the column must not hide the cell.
        let path = folder.put("bad.csv", format!("{HEADER}1,a,much,2024-01-01,\n"));
        let sales = session.read().csv::<Sale>(path).await.unwrap();
        let large = query!(sales.filter(|s| s.amount > dec!(5))).count().await;
        assert_fails(large, ErrorKind::Value, &["`amount`", "`much`"]);
    });
}

#[test]
fn texts_parse_exactly_or_fail() {
    #[derive(Row, Debug, PartialEq)]
    struct Cells {
        at: DateTime<Utc>,
        local: NaiveDateTime,
        flag: bool,
        size: f64,
        exact: Decimal,
    }
    let folder = Folder::new();
    let path = folder.put(
        "a.csv",
        "at,local,flag,size,exact\n\
         2024-03-10T02:30:00Z,2024-03-10T02:30:00,true,1500,0.00125\n\
         2024-03-10 03:30+01,2024-03-10 2:30,TRUE,1.5E3,1.25E-3\n\
         2024-03-09 21:00:00.000000000 -0530,2024/03/10 02:30:00.0,1,+1500.,.0000125e+2\n\
         2024-03-10 02:30:00 UTC,2024-03-10T02:30:00.000000000,True,1500.0,125e-5\n",
    );
    let at: DateTime<Utc> = "2024-03-10T02:30:00Z".parse().unwrap();
    let cells =
        || Cells { at, local: at.naive_utc(), flag: true, size: 1500.0, exact: dec!(0.00125) };
    on_both(async |session| {
        assert_rows(rows(session.read().csv(&path)).await, &[cells(), cells(), cells(), cells()]);
        for text in ["2024-03-10T02:30:00", "2024-03-10T02:30:00.0000001Z", "2024-03-10T02:30:60Z"]
        {
            let times = session
                .read()
                .csv::<DateTime<Utc>>(folder.put("b.csv", format!("at\n{text}\n")))
                .await;
            assert_fails(times.unwrap().collect().await, ErrorKind::Value, &["`at`", text]);
        }
    });
}

#[test]
fn a_damaged_file_names_the_cause() {
    let folder = Folder::new();
    let utf16: Vec<u8> =
        format!("\u{feff}{HEADER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    on_both(async |session| {
        let read = async |content: &[u8]| {
            rows(session.read().csv::<Sale>(folder.put("a.csv", content))).await
        };
        let titled = format!("Sales\n{HEADER}");
        assert_fails(read(titled.as_bytes()).await, ErrorKind::Schema, &["row 2"]);
        assert_fails(
            read(b"id,shop\n").await,
            ErrorKind::Schema,
            &["`amount` is missing", "`note` is missing"],
        );
        assert_fails(
            read(b"id,id,shop,amount,day,note\n").await,
            ErrorKind::Schema,
            &["ambiguous"],
        );
        assert_fails(read(b"").await, ErrorKind::Schema, &["no header"]);
        assert_fails(read(&utf16).await, ErrorKind::Value, &["UTF-16"]);
        let latin = [HEADER.as_bytes(), b"1,Zo\xeb,1,2024-01-01,\n"].concat();
        assert_fails(read(&latin).await, ErrorKind::Value, &["`shop`", "UTF-8"]);
        for ragged in ["1,a,1,2024-01-01", "1,a,1,2024-01-01,x,y"] {
            let sales = session
                .read()
                .csv::<Sale>(folder.put("a.csv", format!("{HEADER}{ragged}\n")))
                .await
                .unwrap();
            assert_fails(query!(sales.map(|s| s.id)).collect().await, ErrorKind::Value, &["cells"]);
        }
        let mixed = read(format!("{HEADER}1,a,1.5,2024-01-01,\r\n").as_bytes()).await;
        match session.engine() {
            Engine::Sail => assert_rows(mixed, &[sale(1, "a", 1)]),
            Engine::Spark => assert_fails(mixed, ErrorKind::Value, &["line ends"]),
        }
        let missing = session.read().csv::<Sale>(folder.at("none")).await;
        assert_fails(missing, ErrorKind::Analysis, &["no files", "none"]);
    });
}

#[test]
fn many_files_never_bind_by_position() {
    let folder = Folder::new();
    for index in 0..9 {
        folder.put(&format!("{index}.csv"), "_1,_2\na,b\n");
    }
    folder.put("9.csv", "_2,_1\nb,a\n");
    on_both(async |session| {
        let pairs = rows(session.read().csv::<(String, String)>(folder.at(""))).await;
        match session.engine() {
            Engine::Sail => assert_rows(pairs, &vec![("a".into(), "b".into()); 10]),
            Engine::Spark => assert_fails(pairs, ErrorKind::Execution, &["header", "9.csv"]),
        }
    });
}

#[test]
fn the_reader_is_told_what_a_file_cannot_show() {
    let folder = Folder::new();
    let path = folder.put("a.csv", "1:\u{fffd}:1,5:2024-01-01:NA\n2:b:1,5:2024-01-01:\n");
    let extra = folder.put("b.csv", "id,shop,amount,day,note,more\n");
    on_both(async |session| {
        let reader = session
            .read()
            .delimiter(':')
            .without_header()
            .decimal_comma()
            .null_text("NA")
            .verbatim();
        let expected =
            [sale(1, "\u{fffd}", 1), Sale { note: Some(String::new()), ..sale(2, "b", 1) }];
        assert_rows(rows(reader.csv(&path)).await, &expected);
        assert_rows::<Sale>(rows(session.read().csv(&extra)).await, &[]);
        assert_fails(
            session.read().exact().csv::<Sale>(&extra).await,
            ErrorKind::Schema,
            &["`more`"],
        );
        let lenient = session.read().option("mode", "DROPMALFORMED").csv::<Sale>(&extra).await;
        assert_fails(lenient, ErrorKind::Schema, &["`mode`"]);
        assert_fails(
            session.read().csv::<Vec<i32>>(&extra).await,
            ErrorKind::Schema,
            &["array<int>"],
        );
    });
}
