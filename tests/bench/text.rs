//! Parsing, look-ups and text files, against the SQL that a person would write for them.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::LazyLock;

use colure::chrono_tz::America::New_York;
use colure::prelude::*;
use colure::{Regex, json};
use colure_tests::sql::{create_view, create_view_of};
use tpch::answer::Answer;
use tpch::data;
use tpch::queries::Query;

use crate::measure::{Times, race, race_sql, run_sql};
use crate::report::{Figure, Section};
use crate::{Options, Result, floors, session};

const RATES: i64 = 3000;
const FILES: i64 = 4;
const COLUMNS: &str = "id bigint, day date, price decimal(18,2), name string, quantity int";

#[derive(Row)]
struct Event {
    id: i64,
    user: i32,
    line: String,
    day: String,
    /// In one of three formats.
    written_day: String,
    at: String,
    instant: DateTime<Utc>,
    price: String,
    name: String,
    body: String,
}

#[derive(Row)]
struct Sale {
    id: i64,
    day: NaiveDate,
    #[row(decimal(18, 2))]
    price: Decimal,
    name: String,
    quantity: i32,
}

#[derive(Row)]
struct Payload {
    quantity: i32,
}

fn sale(id: i64) -> Sale {
    let (day, price) =
        (NaiveDate::default() + Days::new(id as u64 * 7 % 20_000), id * 37 % 10_000_000);
    Sale {
        id,
        day,
        price: Decimal::new(price, 2),
        name: format!("Name {}", id * 31),
        quantity: (id % 97) as i32,
    }
}

fn json_line(Sale { id, day, price, name, quantity }: &Sale) -> String {
    format!(r#"{{"id":{id},"day":"{day}","price":{price},"name":"{name}","quantity":{quantity}}}"#)
}

fn event(id: i64) -> Event {
    let (sale, user) = (sale(id), (id % 1000) as i32);
    let instant = DateTime::UNIX_EPOCH + TimeDelta::seconds(1_600_000_000 + id * 97);
    Event {
        id,
        user,
        line: format!(
            "10.0.{}.{} user{user} GET /orders/{} 200 {}",
            id % 250,
            id % 199,
            id * 7,
            id % 5000
        ),
        day: sale.day.to_string(),
        written_day: sale
            .day
            .format(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y"][id as usize % 3])
            .to_string(),
        at: instant.format("%Y-%m-%dT%H:%M:%S").to_string(),
        instant,
        price: sale.price.to_string(),
        name: format!(" {} ", sale.name),
        body: json_line(&sale),
    }
}

#[colure::function]
fn any_day(text: &str) -> Option<NaiveDate> {
    NaiveDate::parse_from_str(text, "%Y-%m-%d")
        .or_else(|_| NaiveDate::parse_from_str(text, "%d.%m.%Y"))
        .or_else(|_| NaiveDate::parse_from_str(text, "%m/%d/%Y"))
        .ok()
}

/// The bytes of a request for an order that succeeded.
#[colure::function]
fn bytes_sent(line: &str) -> Option<i64> {
    let mut parts = line.split(' ');
    let (path, status) = (parts.nth(3)?, parts.next()?.parse::<i32>().ok()?);
    let bytes = parts.next()?.parse().ok()?;
    (status == 200 && path.starts_with("/orders/")).then_some(bytes)
}

static ORDER: LazyLock<Regex> = LazyLock::new(|| colure::regex!(r"/orders/([0-9]+)").clone());

/// The greatest of a closure's results, which are `Option`s.
macro_rules! greatest {
    (|$event:ident| $body:expr) => {
        |events| {
            let results = events.map(expr!(|$event| $body));
            Box::new(query!(results.aggregate(|all| all.iter().cloned().flatten().max())))
        }
    };
}

type Closures = fn(&TypedDataset<Event>) -> Box<dyn Query>;

/// Each with the SQL expression whose greatest value is the same.
const CASES: [(&str, Closures, &str); 14] = [
    (
        "split",
        greatest!(|e| e.line.split(' ').nth(3).map(String::from)),
        "split_part(line, ' ', 4)",
    ),
    (
        "date",
        greatest!(|e| NaiveDate::parse_from_str(&e.day, "%Y-%m-%d").ok()),
        "to_date(day, 'yyyy-MM-dd')",
    ),
    ("time", greatest!(|e| e.at.parse::<NaiveDateTime>().ok()), "CAST(at AS timestamp_ntz)"),
    (
        "decimal",
        greatest!(|e| e.price.parse::<Decimal>().ok()),
        "try_cast(price AS decimal(18, 2))",
    ),
    (
        "counting characters",
        greatest!(|e| Some(e.name.chars().filter(|c| c.is_ascii_digit()).count())),
        "length(regexp_replace(name, '[^0-9]', ''))",
    ),
    ("trim", greatest!(|e| Some(e.name.trim().to_owned())), "trim(name)"),
    ("slice", greatest!(|e| Some(e.day[..7].to_owned())), "substring(day, 1, 7)"),
    (
        "format",
        greatest!(|e| Some(format!("{}:{}/{}", e.user, e.name, e.id))),
        "concat(user, ':', name, '/', id)",
    ),
    (
        "three date formats",
        greatest!(|e| any_day(&e.written_day)),
        "CAST(coalesce(try_to_timestamp(written_day, 'yyyy-MM-dd'), \
         try_to_timestamp(written_day, 'dd.MM.yyyy'), \
         try_to_timestamp(written_day, 'MM/dd/yyyy')) AS date)",
    ),
    (
        "log line",
        greatest!(|e| bytes_sent(&e.line)),
        "CASE WHEN try_cast(split_part(line, ' ', 5) AS int) = 200 \
         AND startswith(split_part(line, ' ', 4), '/orders/') \
         THEN try_cast(split_part(line, ' ', 6) AS bigint) END",
    ),
    (
        "regex",
        greatest!(|e| ORDER.captures(&e.line)?[1].parse::<i64>().ok()),
        "try_cast(regexp_extract(line, '/orders/([0-9]+)', 1) AS bigint)",
    ),
    (
        "JSON field",
        greatest!(|e| Some(json::parse::<Payload>(&e.body)?.quantity)),
        "CAST(get_json_object(body, '$.quantity') AS int)",
    ),
    (
        "named zone",
        greatest!(|e| Some(e.instant.with_timezone(&New_York).hour())),
        "hour(from_utc_timestamp(instant, 'America/New_York'))",
    ),
    (
        "moving sum",
        |events| {
            let sums = query!(
                events
                    .map(|e| (e.user, e.id))
                    .window(|e| e.0, |e| e.1)
                    .map(|_, w| { w.rows(-6..=0).iter().map(|e| e.1).sum::<i64>() })
            );
            Box::new(query!(sums.aggregate(|all| all.iter().copied().max())))
        },
        "sum(id) OVER (PARTITION BY user ORDER BY id ROWS 6 PRECEDING)",
    ),
];

/// Against the SQL that a person would write, and against its [floor](floors) if it has one.
type Races = (Times, Option<Times>);

pub async fn run(options: &Options) -> Result<Section> {
    let rows = i64::from(options.rows / 20);
    let folder = data::cache(&format!("text-{rows}"))?;
    write_data(&folder, rows)?;
    let mut figures = Vec::new();
    for &engine in &options.engines {
        let session = session(engine).await?;
        create_view(&session, &folder, "events").await?;
        let events = session.read().parquet(folder.join("events.parquet")).await?;
        let mut all = Vec::new();
        for (work, closures, sql) in CASES.into_iter().filter(|case| options.includes(case.0)) {
            let greatest = async |sql: String| {
                let sql = format!("SELECT max(result) FROM (SELECT {sql} AS result FROM events)");
                race_sql(options, &session, || closures(&events), &sql).await
            };
            let plain = greatest(sql.replace("user", "`user`")).await?;
            let exact = match floors::of_text(work, engine) {
                Some(sql) => Some(greatest(sql).await?),
                None => None,
            };
            all.push((work, (plain, exact)));
        }
        if options.includes("captured map") {
            all.push(("captured map", look_up(options, &session, &folder).await?));
        }
        for (work, format) in [("reading CSV", "csv"), ("reading JSON", "json")] {
            if options.includes(work) {
                all.push((work, read(options, &session, &folder.join(format), format).await?));
            }
        }
        for (work, (plain, exact)) in &all {
            figures.push(Figure::new(*work, Some(engine), *plain, 3.0));
            figures.extend(
                exact.map(|it| Figure::untargeted(format!("{work}, exact SQL"), Some(engine), it)),
            );
        }
        let plain = Vec::from_iter(all.iter().map(|(_, (plain, _))| *plain));
        figures.push(Figure::new("geometric mean", Some(engine), Times::mean(&plain), 1.5));
        // A join with a stored table is exact too, and cheaper than entries in the query's text.
        let exact = all.iter().map(|(work, (plain, exact))| {
            exact.filter(|_| *work != "captured map").unwrap_or(*plain)
        });
        let exact = Times::mean(&Vec::from_iter(exact));
        figures.push(Figure::untargeted("geometric mean, exact SQL", Some(engine), exact));
    }
    Ok(Section { title: format!("Text on {rows} rows, against SQL"), figures })
}

fn rates() -> impl Iterator<Item = (String, i64)> {
    (0..RATES).map(|code| (format!("code {code}"), code * 3))
}

fn write_data(folder: &Path, rows: i64) -> Result<()> {
    data::write(folder, "events", || (0..rows).map(event))?;
    data::write(folder, "rates", rates)?;
    data::write(folder, "codes", || {
        (0..rows / 10).map(|id| format!("code {}", id * 7 % (RATES + 99)))
    })?;
    for part in (0..FILES).filter(|_| !folder.join("whole").exists()) {
        let (mut csv, mut json) = ("id,day,price,name,quantity\n".to_owned(), String::new());
        for sale in (part..rows).step_by(FILES as usize).map(sale) {
            writeln!(
                csv,
                "{},{},{},{},{}",
                sale.id, sale.day, sale.price, sale.name, sale.quantity
            )?;
            writeln!(json, "{}", json_line(&sale))?;
        }
        for (format, text) in [("csv", csv), ("json", json)] {
            std::fs::create_dir_all(folder.join(format))?;
            std::fs::write(folder.join(format!("{format}/{part}.{format}")), text)?;
        }
    }
    Ok(std::fs::write(folder.join("whole"), "")?)
}

/// On a tenth of the rows, against a join.
async fn look_up(options: &Options, session: &Session, folder: &Path) -> Result<Races> {
    for table in ["codes", "rates"] {
        create_view(session, folder, table).await?;
    }
    let codes = session.read().parquet::<String>(folder.join("codes.parquet")).await?;
    let rates: HashMap<_, _> = rates().collect();
    let closures = || -> Box<dyn Query> {
        let found = query!(codes.map(|code| rates.get(&code).copied()));
        Box::new(query!(found.aggregate(|all| all.iter().flatten().copied().max())))
    };
    let times = race_sql(
        options,
        session,
        closures,
        "SELECT max(_2) FROM codes LEFT JOIN rates ON value = _1",
    )
    .await?;
    Ok((
        times,
        Some(race_sql(options, session, closures, &floors::of_look_up(self::rates())).await?),
    ))
}

/// Each run opens the files anew. The engine's own reader is told the columns.
async fn read(options: &Options, session: &Session, folder: &Path, format: &str) -> Result<Races> {
    let ours = async || {
        let sales = session.read().format::<Sale>(format, folder).await?;
        let greatest = query!(sales.aggregate(|all| (
            all.iter().map(|s| s.id).max(),
            all.iter().map(|s| s.day).max(),
            all.iter().map(|s| s.price).max(),
            all.iter().map(|s| s.name.clone()).max(),
            all.iter().map(|s| s.quantity).max(),
        )));
        if options.explain {
            println!("{}", greatest.plan().await?.engine_plan());
        }
        greatest.answer().await
    };
    create_view_of(session, "sales", format, folder, Some(COLUMNS)).await?;
    let sql = "SELECT max(id), max(day), max(price), max(name), max(quantity) FROM sales";
    let plain =
        race(options, ours, async || run_sql(session, sql).await, Answer::check_against).await?;
    let texts = "id string, day string, price string, name string, quantity string";
    let (reader, columns) = if format == "csv" { (format, Some(texts)) } else { ("text", None) };
    create_view_of(session, "cells", reader, folder, columns).await?;
    let sql = floors::of_reading(format, COLUMNS);
    Ok((
        plain,
        Some(
            race(options, ours, async || run_sql(session, &sql).await, Answer::check_against)
                .await?,
        ),
    ))
}
