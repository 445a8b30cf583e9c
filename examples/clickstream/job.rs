//! From lines of JSON to each local day's sessions.

use colure::chrono_tz::Tz;
use colure::prelude::*;
use colure::{json, regex};

use super::library::{Activity, sessions};

/// A log with a bot, a broken line, and the night on which New York's clocks went forward.
pub const LOG: &str = include_str!("events.log");

#[derive(Row)]
struct Event {
    user: i64,
    at: DateTime<Utc>,
    url: String,
    agent: Option<String>,
}

#[derive(Row, PartialEq)]
enum Page {
    Product { sku: String },
    Order { id: i64 },
    Other,
}

#[derive(Row)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
    page: Page,
}

/// The sessions that started on one local day.
#[derive(Row, Debug, PartialEq)]
pub struct Day {
    pub day: NaiveDate,
    pub sessions: usize,
    pub clicks: usize,
    pub with_order: usize,
}

#[colure::function]
impl Event {
    fn is_bot(&self) -> bool {
        self.agent.as_deref().is_some_and(|agent| regex!(r"(?i)bot\b|spider").is_match(agent))
    }

    fn page(&self) -> Page {
        if let Some(found) = regex!(r"^/products/(?<sku>[\w-]+)").captures(&self.url) {
            return Page::Product { sku: found["sku"].to_uppercase() };
        }
        let id = regex!(r"^/orders/(\d+)$").captures(&self.url).and_then(|it| it[1].parse().ok());
        id.map_or(Page::Other, |id| Page::Order { id })
    }
}

#[colure::function]
impl Activity for Click {
    fn user(&self) -> i64 {
        self.user
    }

    fn time(&self) -> DateTime<Utc> {
        self.at
    }
}

pub fn days(lines: &TypedDataset<String>, zone: Tz) -> TypedDataset<Day> {
    let clicks = query!(
        lines
            .filter_map(|line| json::parse::<Event>(&line))
            .filter(|event| !event.is_bot())
            .map(|event| Click { user: event.user, at: event.at, page: event.page() })
    );
    let visits = query!(
        sessions(&clicks, TimeDelta::minutes(30))
            .group_by(|click| (click.event.user, click.session))
            .map_groups(|_, clicks| {
                let start = clicks.iter().map(|click| click.event.at).min().unwrap();
                let orders = clicks.iter().any(|it| matches!(it.event.page, Page::Order { .. }));
                (start.with_timezone(&zone).date_naive(), clicks.len(), orders)
            })
    );
    query!(
        visits
            .group_by(|(day, ..)| *day)
            .map_groups(|day, visits| Day {
                day,
                sessions: visits.len(),
                clicks: visits.iter().map(|(_, clicks, _)| clicks).sum(),
                with_order: visits.iter().filter(|(.., orders)| *orders).count(),
            })
            .sort_by_key(|day| day.day)
    )
}
