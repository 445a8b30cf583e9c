//! Closures of the kind that ETL jobs hold, model-written, as they would stand over a `Vec`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use colure::prelude::*;
use colure_tests::specs;

#[derive(Row, Debug, Clone, PartialEq)]
struct Addr {
    city: String,
    zip: Option<String>,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Item {
    sku: String,
    qty: i32,
    price: f64,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Rec {
    id: i64,
    qty: i32,
    discount: Option<i32>,
    score: f64,
    rating: Option<f64>,
    #[row(decimal(18, 2))]
    amount: Decimal,
    active: bool,
    name: String,
    email: Option<String>,
    path: String,
    code: String,
    day: NaiveDate,
    at: DateTime<Utc>,
    tags: Vec<String>,
    items: Vec<Item>,
    addr: Addr,
}

fn records() -> Vec<Rec> {
    fn pick<T: Clone>(n: usize, choices: &[T]) -> T {
        choices[n % choices.len()].clone()
    }
    let item = |n: usize| Item {
        sku: pick(n, &["A-1", "b-2", ""]).into(),
        qty: pick(n, &[2, 0, -1, 7]),
        price: pick(n, &[9.99, 0.5, 120.0, 3.25, 0.0]),
    };
    let record = |n: usize| Rec {
        id: pick(n, &[0, 7, -42, 123_456_789_012, i64::MAX]),
        qty: pick(n, &[0, 1, -13, 12, 99, 100, i32::MIN]),
        discount: pick(n, &[None, Some(0), Some(15), Some(-3)]),
        score: pick(n, &[0.0, 49.995, 50.0, 100.0, -2.5, f64::NAN, 1e300, 72.125]),
        rating: pick(n, &[None, Some(4.5), Some(2.0), Some(f64::NAN), Some(4.0), None]),
        amount: pick(
            n,
            &[
                dec!(0),
                dec!(0.5),
                dec!(-19.99),
                dec!(5000.01),
                dec!(9999999999999999.99),
                dec!(150),
                dec!(12.5),
            ],
        ),
        active: n % 3 != 1,
        name: pick(n, &["", " Acme  Trading ", "\tÉcole d'été\u{2003}", "straße, NORD", "x"])
            .into(),
        email: pick(
            n,
            &[
                None,
                Some("A@Example.COM "),
                Some("nobody"),
                Some("a+b@c@d.org"),
                Some(""),
                Some("é@ü.de"),
                None,
            ],
        )
        .map(Into::into),
        path: pick(
            n,
            &[
                "/api/v1/users/42",
                "/api/health",
                "",
                "/a//b/?utm_source=x&q=%20",
                "docs/Read.Me.PDF",
                "/",
            ],
        )
        .into(),
        code: pick(
            n,
            &["eu-123", " Yes", "n", "é", "aé-", "US-+7", "0", "de - 9", "us--9223372036854775808"],
        )
        .into(),
        day: NaiveDate::default()
            + Days::new(pick(n, &[0, 18_630, 19_782, 19_783, 20_087, 20_088, 19_753])),
        at: DateTime::UNIX_EPOCH
            + TimeDelta::seconds(pick(
                n,
                &[-1, 1_710_055_800, 1_730_563_200, 1_730_502_000, 1_735_689_599, 1_709_283_600],
            )),
        tags: pick(
            n,
            &[&[][..], &["vip"], &[" B", "a", "b ", "", "VIP", "env:prod"], &["new", "vip", "new"]],
        )
        .iter()
        .map(|tag| tag.to_string())
        .collect(),
        items: (n..n + n % 5).map(item).collect(),
        addr: Addr {
            city: pick(n, &["Oslo", "new york", ""]).into(),
            zip: pick(n, &[None, Some("0150"), Some("D-10115"), Some("٣12"), Some("123456-7")])
                .map(Into::into),
        },
    };
    (0..63).map(record).collect()
}

specs! {
    predicates(records()) {
        |r: &Rec| r.active;
        |r: &Rec| r.active && r.score >= 50.0;
        |r: &Rec| r.email.is_some();
        |r: &Rec| r.path.starts_with("/api/") && !r.path.contains("health");
        |r: &Rec| r.path.contains("utm_") || r.path.contains("%20");
        |r: &Rec| (0.0..=100.0).contains(&r.score);
        |r: &Rec| r.day >= NaiveDate::from_ymd_opt(2024, 3, 1).unwrap();
        |r: &Rec| r.at.hour() >= 9 && r.at.hour() < 17;
        |r: &Rec| r.rating.is_some_and(|x| x >= 4.0);
        |r: &Rec| r.tags.contains(&"vip".to_string());
    }
    values(records()) {
        |r: &Rec| r.id;
        |r: &Rec| r.email.clone();
        |r: &Rec| (r.addr.city.to_string(), r.day);
        |r: &Rec| ((r.addr.city.clone(), r.day.year()), (r.score, r.qty));
        |r: &Rec| (r.amount * dec!(1.19)).round_dp(2);
        |r: &Rec| (r.score * 100.0).round() / 100.0;
        |r: &Rec| (r.qty / 12, r.qty % 12);
        |r: &Rec| r.name.trim().to_string();
        |r: &Rec| r.code.replace('-', "").replace(' ', "");
        |r: &Rec| format!("INV-{}-{:08}", r.day.year(), r.id);
        |r: &Rec| r.path.split('/').filter(|s| !s.is_empty()).map(String::from).collect::<Vec<_>>();
        |r: &Rec| if r.code.len() >= 2 { r.code[..2].to_string() } else { r.code.clone() };
        |r: &Rec| r.at.date_naive();
        |r: &Rec| r.day.format("%Y-%m").to_string();
        |r: &Rec| (r.at.date_naive() - r.day).num_days();
        |r: &Rec| (r.day.iso_week().year(), r.day.iso_week().week() as i32);
        |r: &Rec| r.addr.zip.clone().unwrap_or_default();
        |r: &Rec| r.rating.map(|x| x * 20.0);
        |r: &Rec| r.active.then_some(r.id);
        |r: &Rec| {
            match r.qty {
                i32::MIN..=-1 => "return",
                0 => "empty",
                1..=9 => "retail",
                10..=99 => "trade",
                _ => "bulk",
            }
            .to_string()
        };
        |r: &Rec| match r.code.trim().to_lowercase().as_str() {
            "y" | "yes" | "true" | "1" => Some(true),
            "n" | "no" | "false" | "0" => Some(false),
            _ => None,
        };
        |r: &Rec| r.tags.first().cloned();
    }
    statements(records()) {
        |r: &Rec| match (r.rating, r.discount) {
            (Some(x), _) if x >= 4.5 && r.active => "advocate".to_string(),
            (Some(x), Some(d)) if x < 3.0 && d > 0 => format!("at-risk-{d}"),
            (None, None) => "unknown".to_string(),
            _ => "regular".to_string(),
        };
        |r: &Rec| {
            let (_, domain) = r.email.as_deref()?.trim().split_once('@')?;
            Some(domain.to_ascii_lowercase())
        };
        |r: &Rec| {
            let mut parts = r.code.splitn(2, '-');
            let region = parts.next()?;
            let serial: i64 = parts.next()?.parse().ok()?;
            Some((region.to_uppercase(), serial))
        };
        |r: &Rec| {
            let digits: String =
                r.addr.zip.as_ref()?.chars().filter(|c| c.is_ascii_digit()).collect();
            (digits.len() >= 4).then(|| format!("{digits:0>5}"))
        };
        |r: &Rec| {
            r.items
                .iter()
                .enumerate()
                .filter(|(_, it)| it.qty > 0)
                .map(|(n, it)| (r.id, n as i32 + 1, it.sku.clone(), it.price * f64::from(it.qty)))
                .collect::<Vec<_>>()
        };
        |r: &Rec| {
            let mut tags: Vec<String> =
                r.tags.iter().map(|t| t.trim().to_lowercase()).filter(|t| !t.is_empty()).collect();
            tags.sort();
            tags.dedup();
            tags
        };
        |r: &Rec| {
            let mut points: i32 = 0;
            if r.email.is_none() {
                points += 20;
            }
            if r.amount > dec!(5000) {
                points += 45;
            }
            if let Some(d) = r.discount {
                points += d / 2;
            }
            if r.at.hour() < 5 {
                points += 15;
            }
            points.min(100)
        };
        |r: &Rec| {
            let local = (r.at + TimeDelta::hours(2)).date_naive();
            let skip = match local.weekday() {
                Weekday::Fri => 3,
                Weekday::Sat => 2,
                _ => 1,
            };
            local + Days::new(skip)
        };
    }
    more_text_and_lists(records()) {
        |r: &Rec| {
            r.name
                .split_whitespace()
                .map(|w| w.chars().next().unwrap_or(' ').to_ascii_uppercase())
                .collect::<String>()
        };
        |r: &Rec| r.name.split_whitespace().collect::<Vec<_>>().join(" ");
        |r: &Rec| {
            r.path
                .rsplit('/')
                .next()
                .unwrap_or("")
                .rsplit_once('.')
                .map(|(_, ext)| ext.to_lowercase())
        };
        |r: &Rec| {
            r.path.split_once('?').map(|(_, q)| {
                q.split('&')
                    .filter_map(|p| p.split_once('='))
                    .map(|(k, v)| (k.to_string(), v.to_string()))
                    .collect::<BTreeMap<_, _>>()
            })
        };
        |r: &Rec| r.email.as_ref().map(|e| format!("{}***", e.chars().take(2).collect::<String>()));
        |r: &Rec| {
            let mut c = r.addr.city.chars();
            match c.next() {
                Some(f) => f.to_uppercase().collect::<String>() + c.as_str(),
                None => String::new(),
            }
        };
        |r: &Rec| r.items.iter().map(|i| i.price * i.qty as f64).sum::<f64>();
        |r: &Rec| {
            r.items
                .iter()
                .max_by(|a, b| a.price.partial_cmp(&b.price).unwrap())
                .map(|i| i.sku.clone())
        };
        |r: &Rec| r.items.iter().map(|i| i.price).fold(0.0, f64::max);
        |r: &Rec| r.items.iter().map(|i| i.sku.as_str()).collect::<HashSet<_>>().len();
        |r: &Rec| r.tags.iter().find_map(|t| t.strip_prefix("env:")).unwrap_or("none").to_owned();
        |r: &Rec| r.tags.iter().any(|t| t.eq_ignore_ascii_case("vip"));
        |r: &Rec| r.tags.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>();
        |r: &Rec| {
            let mut problems = Vec::new();
            if r.qty < 0 {
                problems.push("qty".to_string());
            }
            if r.email.is_none() {
                problems.push("email".into());
            }
            problems
        };
    }
    more_numbers_and_times(records()) {
        |r: &Rec| (r.amount * Decimal::from(100 - r.discount.unwrap_or(0)) / dec!(100)).round_dp(2);
        |r: &Rec| {
            if r.qty == 0 { None } else { Some((r.amount / Decimal::from(r.qty)).round_dp(4)) }
        };
        |r: &Rec| ((r.score / 10.0).floor() as i32).clamp(0, 9);
        |r: &Rec| r.rating.filter(|x| x.is_finite()).map_or(0, |x| x.round() as u8);
        |r: &Rec| r.id.rem_euclid(16) as usize;
        |r: &Rec| r.day.with_day(1).unwrap();
        |r: &Rec| r.day - Days::new(u64::from(r.day.weekday().num_days_from_monday()));
        |r: &Rec| format!("{}-Q{}", r.day.year(), (r.day.month() - 1) / 3 + 1);
        |r: &Rec| matches!(r.at.weekday(), Weekday::Sat | Weekday::Sun);
        |r: &Rec| r.at.format("%Y-%m-%dT%H:00").to_string();
        |r: &Rec| r.at.timestamp() / 900 * 900;
        |r: &Rec| {
            r.day
                .checked_add_months(Months::new(1))
                .and_then(|d| d.with_day(1))
                .and_then(|d| d.pred_opt())
        };
    }
    more_cleaning(records()) {
        |r: &Rec| ["oslo", "bergen"].contains(&r.addr.city.to_lowercase().as_str());
        |r: &Rec| {
            r.code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
                && (2..=8).contains(&r.code.len())
        };
        |r: &Rec| r.code.trim().parse::<i32>().unwrap_or_default();
        |r: &Rec| r.path.trim_matches('/').split('/').nth(2).map(str::to_string);
        |r: &Rec| {
            r.name
                .to_lowercase()
                .chars()
                .map(|c| if c.is_alphanumeric() { c } else { '-' })
                .collect::<String>()
        };
        |r: &Rec| r.code.bytes().fold(0u32, |h, b| h.wrapping_mul(31).wrapping_add(u32::from(b)));
        |r: &Rec| {
            [Some(r.addr.city.as_str()), r.addr.zip.as_deref()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", ")
        };
        |r: &Rec| r.items.windows(2).all(|w| w[0].qty <= w[1].qty);
        |r: &Rec| {
            r.email.as_deref().map(str::trim).filter(|e| !e.is_empty()).map(str::to_lowercase)
        };
        |r: &Rec| u32::try_from(r.qty).unwrap_or(0).saturating_sub(10);
    }
}
