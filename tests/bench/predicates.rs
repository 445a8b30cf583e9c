//! Predicates that Colure rewrites for the scan, against their literal translation.

use colure::prelude::*;
use colure_tests::sql::create_view;
use tpch::data;
use tpch::queries::Query;

use crate::measure::race_sql;
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

#[derive(Row)]
struct Event {
    level: i32,
    score: Option<i32>,
    moment: DateTime<Utc>,
    day: NaiveDate,
    weight: i32,
}

/// All but the weight rise with the row: the level to 10,000, and the time from 2000 to 2024.
fn events(rows: u32) -> impl Iterator<Item = Event> {
    let (start, span) = (946_684_800, 9132 * 86_400);
    (0..rows).map(move |row| {
        let share = |whole: i64| whole * i64::from(row) / i64::from(rows);
        let moment = DateTime::UNIX_EPOCH + TimeDelta::seconds(start + share(span));
        let level = share(10_000) as i32;
        let weight = (row.wrapping_mul(2_654_435_761) >> 12) as i32;
        Event {
            level,
            score: (row % 10 > 0).then_some(level),
            moment,
            day: moment.date_naive(),
            weight,
        }
    })
}

#[colure::function]
fn score_or_zero(event: &Event) -> i32 {
    event.score.unwrap_or(0)
}

/// Each keeps about 4% of the rows, or fewer.
fn cases(events: &TypedDataset<Event>) -> [(&'static str, TypedDataset<Event>, &'static str); 9] {
    let new_year = NaiveDate::from_ymd_opt(2024, 1, 1).expect("a date");
    let scored = query!(events.map(|e| Event { level: e.score.unwrap_or(0), ..e }));
    [
        (
            "`unwrap_or`",
            query!(events.filter(|e| e.score.unwrap_or(0) > 9600)),
            "coalesce(score, 0) > 9600",
        ),
        (
            "`is_some_and`",
            query!(events.filter(|e| e.score.is_some_and(|score| score > 9600))),
            "CASE WHEN score IS NULL THEN false ELSE score > 9600 END",
        ),
        (
            "`if`",
            query!(events.filter(|e| if e.weight > 1000 {
                e.level > 9600
            } else {
                e.level > 9800
            })),
            "CASE WHEN weight > 1000 THEN level > 9600 ELSE level > 9800 END",
        ),
        (
            "`match`",
            query!(events.filter(|e| match e.score {
                None => e.level > 9900,
                Some(0..=9600) => false,
                Some(_) => e.level > 9000,
            })),
            "CASE WHEN score IS NULL THEN level > 9900 WHEN score BETWEEN 0 AND 9600 THEN false \
             ELSE level > 9000 END",
        ),
        ("`year()`", query!(events.filter(|e| e.day.year() == 2024)), "year(day) = 2024"),
        (
            "`date_naive()`",
            query!(events.filter(|e| e.moment.date_naive() >= new_year)),
            "cast(moment AS date) >= date '2024-01-01'",
        ),
        (
            "`as` widening",
            query!(events.filter(|e| e.level as i64 > 9600)),
            "cast(level AS bigint) > 9600",
        ),
        (
            "through a helper",
            query!(events.filter(|e| score_or_zero(e) > 9600)),
            "coalesce(score, 0) > 9600",
        ),
        ("through a map", query!(scored.filter(|e| e.level > 9600)), "coalesce(score, 0) > 9600"),
    ]
}

/// Whether a comparison with a constant reaches the scan. `IsNotNull` alone skips nothing here.
async fn is_pushed(query: &dyn Query) -> Result<bool> {
    Ok(query.plan().await?.pushed_filters().concat().contains(|c: char| c.is_ascii_digit()))
}

pub async fn run(options: &Options) -> Result<Section> {
    let (folder, mut figures) = (data::cache(&format!("bench-{}", options.rows))?, Vec::new());
    data::write(&folder, "events", || events(options.rows))?;
    for &engine in &options.engines {
        let session = session(engine).await?;
        create_view(&session, &folder, "events").await?;
        let events = session.read().parquet(folder.join("events.parquet")).await?;
        for (work, kept, literal) in cases(&events) {
            let total = query!(
                kept.aggregate(|rows| rows.iter().map(|e| i64::from(e.weight)).sum::<i64>())
            );
            let sql = format!("SELECT sum(weight) FROM events WHERE {literal}");
            let times = race_sql(options, &session, || Box::new(total.clone()), &sql).await?;
            let is_derived = is_pushed(&*total.in_sql(sql).await?).await?;
            let (limit, note) = match (is_pushed(&total).await?, is_derived) {
                (true, true) => (None, "both are pushed"),
                (true, false) => (Some(0.5), "only Colure's is pushed"),
                (false, _) => (Some(0.5), "**not pushed**"),
            };
            figures.push(Figure {
                work: work.into(),
                engine: Some(engine),
                times,
                limit,
                note: note.into(),
            });
        }
    }
    let title = format!("Predicates on {} rows, against their literal translation", options.rows);
    Ok(Section { title, figures })
}
