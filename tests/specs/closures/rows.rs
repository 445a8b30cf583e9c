//! Flattened structs, foreign fields, and the types that are stored as text.

use std::net::Ipv4Addr;
use std::str::FromStr;

use colure::prelude::*;
use colure::{AsText, Conversion, ErrorKind};
use colure_tests::{Table, on_both, specs};
use uuid::Uuid;

#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Base {
    id: i32,
    #[row(rename = "base_note")]
    note: Option<String>,
}

#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Scored {
    score: i64,
    #[row(flatten)]
    base: Base,
    note: String,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Tagged<T: colure::Columns> {
    #[row(flatten)]
    row: T,
    tag: bool,
}

fn scored() -> Vec<Scored> {
    let row = |id: i32, note: Option<&str>| Scored {
        score: i64::from(id) * 10,
        base: Base { id, note: note.map(String::from) },
        note: format!("n{id}"),
    };
    vec![row(1, None), row(2, Some("b")), row(-3, Some(""))]
}

#[derive(Row, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    High = 300,
    Low = -1,
    Mid,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Shift {
    id: Uuid,
    start: NaiveTime,
    breaks: Vec<NaiveTime>,
    end: Option<NaiveTime>,
    level: Level,
}

fn shifts() -> Vec<Shift> {
    let time = |text: &str| text.parse::<NaiveTime>().unwrap();
    let shift = |id, start, end: Option<&str>, level| Shift {
        id: Uuid::from_u128(id),
        start: time(start),
        breaks: vec![time("12:00:00.5"), time(start), time("12:00:00")],
        end: end.map(time),
        level,
    };
    vec![
        shift(0, "00:00:00", None, Level::High),
        shift(u128::MAX, "23:59:59.999999", Some("08:00:00"), Level::Low),
        shift(0x67e55044_10b1_426f_9247_bb680e5fe0c8, "09:30:00.120", Some("17:00:01"), Level::Mid),
    ]
}

const ID: &str = "67e55044-10b1-426f-9247-bb680e5fe0c8";

fn spellings() -> Vec<String> {
    let forms = ["ID", "{ID}", "urn:uuid:ID", "URN:UUID:ID", "ID\n", " ID", "{ID", "IDa", ""];
    let simple = ID.replace('-', "");
    let others = [ID.to_uppercase(), format!("{{{simple}}}"), ID.replace('e', "g"), simple];
    forms
        .map(|form| form.replace("ID", ID).replace(&format!("UU{ID}"), "UUID"))
        .into_iter()
        .chain(others)
        .collect()
}

specs! {
    flattened_fields(scored()) {
        |r: &Scored| (r.base.id, r.base.note.clone(), r.note.clone(), r.base.clone());
        |r: &Scored| Tagged { row: r.clone(), tag: r.base.id > 1 };
        |r: &Scored| Scored { base: Base { id: 7, ..r.base.clone() }, ..r.clone() };
        |r: &Scored| { let mut own = r.clone(); own.base.id += 1; own.note.push('!'); vec![own] };
        |r: &Scored| match r {
            Scored { base: Base { note: Some(inner), .. }, note, .. } => format!("{inner}{note}"),
            _ => String::new(),
        };
        |r: &Scored| {
            *r < const {
                Scored { score: 10, base: Base { id: 2, note: None }, note: String::new() }
            }
        };
    }
    times_of_day(shifts()) {
        |r: &Shift| r.clone();
        |r: &Shift| {
            (r.start.hour(), r.start + TimeDelta::minutes(45), r.end.map(|end| end - r.start))
        };
        |r: &Shift| {
            (
                r.breaks.iter().max().copied(),
                r.breaks.contains(&NaiveTime::MIN),
                r.end.unwrap_or(NaiveTime::MIN),
            )
        };
        |r: &Shift| Some(r.start) < r.end;
    }
    uuids(shifts()) {
        |r: &Shift| {
            (r.id.is_nil(), r.id.get_version_num(), r.id.to_string(), format!("{:>40}", r.id))
        };
        |r: &Shift| format!("{:>40} {}", r.id.simple(), r.id.hyphenated());
        |r: &Shift| r.id > Uuid::nil() && r.id != const { Uuid::from_u128(u128::MAX) };
    }
    uuids_from_text(spellings()) {
        |text: &String| {
            (
                Uuid::parse_str(text).ok(),
                Uuid::try_parse(text).is_ok(),
                text.parse::<Uuid>().ok(),
                Uuid::from_str(text).ok(),
            )
        };
    }
    discriminants(shifts()) {
        |r: &Shift| {
            (
                r.level as i32,
                r.level as u8,
                r.level as i8,
                r.level < Level::Mid,
                r.level > Level::Low,
            )
        };
        |r: &Shift| { let mut all = vec![Level::High, r.level, Level::Low]; all.sort(); all };
    }
}

#[test]
fn flattened_columns_are_stored_flat() {
    assert_eq!(
        Tagged::<Scored>::row_type().stored().to_string(),
        "struct<score:bigint,id:int,base_note:string,note:string,tag:boolean>"
    );
}

#[test]
fn other_spellings_are_one_key_and_wrong_ones_fail() {
    let ids = Table::of(&[ID.to_owned(), ID.to_uppercase(), ID.replace('-', "")]);
    let times = Table::of(&["09:30", "09:30:00", "09:30:00.000"].map(String::from));
    on_both(async |session| {
        let distinct = ids.read::<Uuid>(&session).await.distinct().collect().await.unwrap();
        assert_eq!(distinct, [ID.parse::<Uuid>().unwrap()]);
        let distinct = times.read::<NaiveTime>(&session).await.distinct().collect().await.unwrap();
        assert_eq!(distinct, [NaiveTime::from_hms_opt(9, 30, 0).unwrap()]);
        let error = times.read::<Uuid>(&session).await.collect().await.unwrap_err();
        assert!(error.to_string().contains("is not a UUID"), "{error}");
        let error = ids.read::<NaiveTime>(&session).await.collect().await.unwrap_err();
        assert!(error.to_string().contains("is not a time of day"), "{error}");
    });
}

struct AsNumber;

impl Conversion<Ipv4Addr> for AsNumber {
    type Stored = u32;

    fn store(address: &Ipv4Addr) -> u32 {
        address.to_bits()
    }

    fn load(bits: u32) -> Result<Ipv4Addr, String> {
        Ok(bits.into())
    }
}

#[derive(Row, Debug, PartialEq)]
struct Visit {
    hits: i32,
    #[row(with = AsText)]
    client: Ipv4Addr,
    #[row(with = Option<AsNumber>)]
    proxy: Option<Ipv4Addr>,
}

#[derive(Row, Debug)]
struct Numbered {
    #[row(with = AsNumber)]
    client: Ipv4Addr,
}

#[test]
fn a_foreign_field_travels_through_its_conversion() {
    let visit =
        |hits| Visit { hits, client: Ipv4Addr::LOCALHOST, proxy: Some(Ipv4Addr::BROADCAST) };
    let stored = Visit::row_type().stored().to_string();
    assert_eq!(stored, "struct<hits:int,client:string,proxy:bigint>");
    let table = Table::of(&[visit(1)]);
    on_both(async |session| {
        let visits = table.read::<Visit>(&session).await;
        let more = query!(visits.map(|v| Visit { hits: v.hits + 1, ..v }));
        assert_eq!(more.collect().await.unwrap(), [visit(2)]);
        let moved = query!(visits.map(|v| Numbered { client: v.client })).collect().await;
        assert_eq!(moved.unwrap_err().kind(), ErrorKind::Value);
        let matched = query!(visits.filter(|v| matches!(v.proxy, Some(_)))).collect().await;
        assert!(matched.unwrap_err().to_string().contains("cannot look into"));
    });
}

#[derive(Row, Debug)]
#[cfg_attr(test, derive(PartialEq), derive(Clone))]
#[doc = "A string may hold anything: ; { } // /*"]
/* ; */
#[cfg_attr(any(), derive(Eq))]
#[derive(PartialOrd)]
struct Conditional(i32);

specs! {
    derives_are_parsed(scored()) {
        |r: &Scored| {
            (
                Conditional(r.base.id).clone() == Conditional(1),
                Conditional(r.base.id) < Conditional(2),
            )
        };
    }
}
