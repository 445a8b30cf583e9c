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
            "\u{feff}id,shop,amount,day,note\r\n1,Zoë,1.5,2024-01-02,{note}\r\n\r\n\
                -2,,1.500,2024-01-03,"
        ),
        format!(
            "\nNOTE;Day; Amount ;other;shop;ID;;\n{note};2024/1/2;15e-1;x;Zoë;+1.0;;\n;;;;;;;\n\
                ;2024-01-03 00:00:00; 1.5 ;;;-2;;\n"
        ),
        format!(
            "\"id\"\t\"shop\"\tamount\tday\tnote\n\"1\"\tZoë\t1.5\t2024-01-02\t{note}\n\
                -2\t\"\"\t1.5\t2024-01-03\t\"\"\n"
        ),
    ];
    let folder = Folder::new();
    let paths = saved.iter().enumerate().map(|(at, text)| folder.put(&format!("{at}.csv"), text));
    let paths: Vec<_> = paths.collect();
    let all: Vec<_> = saved.iter().flat_map(|_| expected()).collect();
    let old_mac = Folder::new();
    let old_mac = old_mac.put("a.csv", "id,shop,amount,day,note\r7,a,1.5,2024-01-01,\r");
    near_and_far(async |session| {
        assert_rows(rows(session.read().csv(&paths)).await, &all);
        assert_rows(rows(session.read().csv(folder.at("*.csv"))).await, &all);
        assert_rows(rows(session.read().csv(&old_mac)).await, &[sale(7, "a", 1)]);
    });
}

#[test]
fn a_cell_that_does_not_fit_names_its_column_and_value() {
    let folder = Folder::new();
    let cases = [
        ("x,a,1,2024-01-01,", ErrorKind::Value, ["`id` holds `x`", "bad.csv"]),
        ("1.000,a,1,2024-01-01,", ErrorKind::Value, ["`id`", "`1.000`"]),
        ("2147483648,a,1,2024-01-01,", ErrorKind::Value, ["`id`", "`2147483648`"]),
        ("1,a,1.005,2024-01-01,", ErrorKind::Value, ["`amount`", "`1.005`"]),
        ("1,a,1,2024-02-30,", ErrorKind::Value, ["`day`", "`2024-02-30`"]),
        ("1,a,,2024-01-01,", ErrorKind::UnexpectedNull, ["`amount`", "Option"]),
        ("1,a,1,2024-01-01,\"x\n2,b,1,2024-01-01,", ErrorKind::Value, ["bad.csv", "closed"]),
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
        let titled = format!("1,a,1,2024-01-01,x\n{HEADER}");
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
            _ => assert_fails(mixed, ErrorKind::Value, &["line ends"]),
        }
        let missing = session.read().csv::<Sale>(folder.at("none")).await;
        assert_fails(missing, ErrorKind::Analysis, &["no files", "none"]);
    });
}

#[test]
fn many_files_never_bind_by_position() {
    let folder = Folder::new();
    for index in 0..300 {
        folder.put(&format!("{index}.csv"), "_1,_2\na,b\n");
    }
    near_and_far(async |session| {
        folder.put("99.csv", "_1,_2\na,b\n");
        let pairs = session.read().csv::<(String, String)>(folder.at("")).await.unwrap();
        assert_rows(pairs.collect().await, &vec![("a".into(), "b".into()); 300]);
        let swapped = folder.put("late.csv", "_2,_1\nb,a\n");
        folder.put("99.csv", "_2;_1\r\nb;a\r\n");
        assert_rows(pairs.collect().await, &vec![("a".into(), "b".into()); 301]);
        std::fs::remove_file(swapped).unwrap();
    });
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Note {
    id: i32,
    note: String,
}

fn note(id: i32, note: &str) -> Note {
    Note { id, note: note.into() }
}

#[test]
fn titles_and_blank_lines_are_no_rows() {
    let saved = [
        "Notes, 2024\u{a0}\n\nid,note,more\n1,a,\n2,\"b\n \nc\",\n",
        "\u{feff}\"Notes\nof 2024\",\r\n,\r\nid,note\r\n1,a\r\n\r\n2,\"b\n \nc\"",
        "sep=:\nid:note\n1:a\n2:\"b\n \nc\"\n",
        " \nid,note\n1,a\n2,\"b\n \nc\"\n",
        "id,note\n   \n1,a\n\t\n2,\"b\n \nc\"\n ",
        "id,note\n1,a\n2,\"b\n \nc\"\n",
    ];
    let folder = Folder::new();
    near_and_far(async |session| {
        for text in saved {
            println!("{text:?}");
            let found = rows(session.read().csv(folder.put("a.csv", text))).await;
            assert_rows(found, &[note(1, "a"), note(2, "b\n \nc")]);
        }
        let plain = folder.put("a.csv", "id,note\n  \n1,a\n");
        assert_rows(rows(session.read().csv(plain)).await, &[note(1, "a")]);
        let one_column = folder.put("a.csv", "id\n1\n  \n2\n");
        assert_rows(rows(session.read().csv(&one_column)).await, &[Some(1), Some(2)]);
        assert_rows(
            rows(session.read().csv(&one_column)).await,
            &["1", "  ", "2"].map(String::from),
        );
    });
}

#[test]
fn quotes_keep_spaces_and_never_join_rows() {
    let folder = Folder::new();
    on_both(async |session| {
        let padded =
            folder.put("a.csv", "id, note\n1,\"  keep  \"\n2, \" a, \"\"b\"\"\" \n3,  c \n");
        let expected = [note(1, "  keep  "), note(2, " a, \"b\""), note(3, "c")];
        assert_rows(rows(session.read().csv(padded)).await, &expected);
        let inches = folder.put("a.csv", "id,note\n1,5\" pipe\n2,\"x\ny, z\"\n3,6\"\n");
        let expected = [note(1, "5\" pipe"), note(2, "x\ny, z"), note(3, "6\"")];
        assert_rows(rows(session.read().csv(inches)).await, &expected);
        for rows_of_file in ["1,\"open\n2,b\n3,\"open\n4,d\n", "1,\"a\"b\n"] {
            let damaged = folder.put("a.csv", format!("id,note\n{rows_of_file}"));
            let error = rows(session.read().csv::<Note>(damaged)).await.unwrap_err();
            let text = error.to_string();
            // The error may be the parser's own, whose end an older Spark cuts off.
            let names_file = text.contains("a.csv") || session.capabilities().shortens_errors();
            assert!(text.contains("quote") && names_file, "{error:?}");
        }
    });
}

#[test]
fn fields_and_readers_state_their_formats() {
    #[derive(Row, Debug, PartialEq)]
    struct Payment {
        #[row(format = "%d.%m.%Y")]
        day: NaiveDate,
        #[row(format = "%m/%d/%Y %H:%M")]
        at: Option<NaiveDateTime>,
        amount: Decimal,
        count: i64,
    }
    let day = NaiveDate::from_ymd_opt(2024, 3, 14).unwrap();
    let expected = [
        Payment { day, at: day.and_hms_opt(8, 30, 0), amount: dec!(1234.50), count: 1_234_567 },
        Payment { day, at: None, amount: dec!(-1000), count: 12 },
    ];
    let folder = Folder::new();
    let file = |numbers: [&str; 2]| {
        let [first, second] = numbers;
        folder.put(
            "a.csv",
            format!(
                "day;at;amount;count\n14.03.2024;03/14/2024 08:30;{first}\n 14.3.2024;;{second}\n"
            ),
        )
    };
    on_both(async |session| {
        let english = session.read().thousands_separator(',');
        assert_rows(rows(english.csv(file(["1,234.50;12,34,567", "-1000;12"]))).await, &expected);
        let german = session.read().decimal_comma().thousands_separator('.');
        assert_rows(rows(german.csv(file(["1.234,50;1.234.567", "-1.000;12"]))).await, &expected);
        let french = session.read().decimal_comma().thousands_separator(' ');
        assert_rows(
            rows(french.csv(file(["1\u{202f}234,5;1 234 567", "-1\u{a0}000;12"]))).await,
            &expected,
        );

        let misplaced = rows(english.csv::<Payment>(file(["12,50;1", "1;1"]))).await;
        assert_fails(misplaced, ErrorKind::Value, &["`amount` holds `12,50`"]);
        let both =
            session.read().thousands_separator('.').csv::<Payment>(file(["1;1", "1;1"])).await;
        assert_fails(both, ErrorKind::Analysis, &["decimal_comma"]);
        let iso = folder.put("a.csv", "day,at,amount,count\n2024-03-14,,1,1\n");
        assert_fails(
            rows(english.csv::<Payment>(iso)).await,
            ErrorKind::Value,
            &["`day`", "%d.%m.%Y"],
        );

        let lines =
            r#"{"day":"14.03.2024","at":"03/14/2024 08:30","amount":1234.5,"count":1234567}"#;
        assert_rows(rows(session.read().json(folder.put("a.json", lines))).await, &expected[..1]);
    });
}

#[test]
fn an_empty_text_stored_as_a_pair_of_quotes_still_reads() {
    let folder = Folder::new();
    let path = folder.put("a.csv", "_1,_2\n1,\"\"\"\"\"\"\n2,\n3,\"\"\"\"\"\"\"\"\"\"\n");
    let expected = [(1, Some(String::new())), (2, None), (3, Some("\"\"".to_owned()))];
    on_both(async |session| assert_rows(rows(session.read().csv(&path)).await, &expected));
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
