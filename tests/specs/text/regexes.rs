//! Regular expressions, with the regex crate as the oracle.

use std::sync::LazyLock;

use colure::prelude::*;
use colure::regex::{Captures, Error, NoExpand};
use colure::{Regex, regex};
use colure_generator::pattern::{self, Trial};
use colure_tests::generated::Report;
use colure_tests::oracle::engines;
use colure_tests::{Table, on_both, specs};

static ORDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"/(?<kind>orders|carts)/(\d+)(?:\?(?<query>.*))?").unwrap());

static RULES: LazyLock<Vec<(Regex, String)>> = LazyLock::new(|| {
    let rule = |(pattern, name): (&str, &str)| (pattern.parse().unwrap(), name.to_owned());
    [(r"^/orders/(\d+)$", "order"), (r"(?i)\bstraße\b", "street"), ("", "other")].map(rule).into()
});

fn texts() -> Vec<String> {
    let texts = [
        "",
        "/orders/12",
        "/orders/12\n",
        "é/carts/٣?",
        "😀/orders/7?a=1\n/carts/8",
        "STRAẞE 𝒜b, ſtraße",
        "jo.e@mail.example.org.1 x@y",
        r#"say "a \"b\" c" and "d"#,
    ];
    texts.map(String::from).to_vec()
}

fn templates() -> Vec<(String, String)> {
    let templates =
        ["", "$kind:$2", "${2}0$20 $$1 $", "${+1}${}${kind", r"\1\\$query$9 ${-}", "$é"];
    let texts = ["/orders/1?x /carts/2", "/carts/2,/carts/3", ""];
    templates.iter().flat_map(|new| texts.map(|text| (text.into(), (*new).into()))).collect()
}

specs! {
    matching(texts()) {
        |text: &String| ORDER.is_match(text);
        |text: &String| regex!(r"^/orders/\d+$").is_match(text);
        |text: &String| {
            RULES.iter().find(|(rule, _)| rule.is_match(text)).map(|(_, name)| name.clone())
        };
        |text: &String| RULES[text.len() % 2].0.find_iter(text).count();
        |text: &String| {
            ORDER.find(text).map(|it| {
                (
                    it.as_str().to_string(),
                    it.start(),
                    it.end(),
                    it.len(),
                    it.is_empty(),
                    text[it.range()].to_string(),
                )
            })
        };
        |text: &String| {
            regex!(r"\w*")
                .find_iter(text)
                .map(|it| (it.start(), <&str>::from(it).to_string()))
                .collect::<Vec<_>>()
        };
        |text: &String| {
            regex!(r"[\w.]+@(?:[a-z0-9-]+\.)+[a-z]{2,}")
                .find(text)
                .map(|it| it.as_str().to_string())
        };
    }
    groups(texts()) {
        |text: &String| ORDER.captures(text)?[2].parse::<i64>().ok();
        |text: &String| {
            ORDER.captures(text).map(|all| {
                (
                    all["kind"].to_string(),
                    all.len(),
                    all.get_match().end(),
                    all.name("query").map(|it| it.start()),
                    all.get(9).is_none(),
                )
            })
        };
        #[Panics] |text: &String| ORDER.captures(text).map(|all| all["query"].to_string());
        #[Panics] |text: &String| ORDER.captures(text).map(|all| all[text.len() % 7].to_string());
        |text: &String| {
            ORDER
                .captures_iter(text)
                .map(|all| all.iter().map(|it| it.map(|it| it.len())).collect::<Vec<_>>())
                .collect::<Vec<_>>()
        };
        |text: &String| {
            ORDER
                .captures(text)
                .or_else(|| regex!(r#""(?<kind>(?:[^"\\]|\\.)*)""#).captures(text))?
                .name("kind")
                .map(|it| it.as_str().to_string())
        };
    }
    splitting(texts()) {
        |text: &String| {
            (
                regex!(r"[\s,]+").split(text).map(String::from).collect::<Vec<_>>(),
                regex!("").split(text).count(),
            )
        };
        |text: &String| {
            regex!("/").splitn(text, text.len() % 5).map(String::from).collect::<Vec<_>>()
        };
    }
    replacing(templates()) {
        |r: &(String, String)| {
            (
                ORDER.replace(&r.0, &r.1).to_string(),
                ORDER.replace_all(&r.0, r.1.as_str()).to_string(),
            )
        };
        |r: &(String, String)| {
            (
                ORDER.replace_all(&r.0, "${2}0$20 $$1 $kind$query $").to_string(),
                ORDER.replace_all(&r.0, r"\1\$2").to_string(),
            )
        };
        |r: &(String, String)| ORDER.replacen(&r.0, r.1.len() % 3, NoExpand(&r.1)).to_string();
        #[Panics]
        |r: &(String, String)| {
            ORDER
                .replacen(&r.0, r.1.len() % 2, |all: &Captures| {
                    (6 / (3 - all[2].parse::<u8>().unwrap())).to_string()
                })
                .to_string()
        };
    }
    long_texts(vec![format!("\"{}\"", "a😀\\\"".repeat(30_000)), "ab.".repeat(30_000) + "org"]) {
        |text: &String| {
            (
                regex!(r#"^"([^"\\]|\\.)*"$"#).captures(text).map(|all| all[1].to_string()),
                regex!(r"^(\w+\.)+[a-z]{2,}$").is_match(text),
            )
        };
        |text: &String| {
            (
                regex!(r"(?:a|😀|\W\W)+").replace_all(text, "").len(),
                regex!(r"^.{9,}").is_match(text),
                regex!("(a)(.)").captures_iter(text).filter(|all| &all[2] == "b").count(),
            )
        };
    }
}

#[test]
fn a_pattern_without_an_exact_form_is_refused() {
    let refused = [
        (r"(?:a*)+", "can be empty"),
        (r"^(?:\w+\s?)+$", "each way to cut"),
        (r"(?:(a)|b)+", "any round"),
        (r"(a*)|b", "took no part"),
        (r"(?:ab){1,5000}", "stack"),
        (r"(?:(?:ab)*a;){2}", "stack"),
        (r"(?-u:\B)", "bytes of one character"),
        (&r"\b,".repeat(100), "1 MiB"),
        (&"(a)".repeat(100), "100 groups"),
    ];
    for (pattern, reason) in refused {
        let error = Regex::new(pattern).unwrap_err();
        assert!(error.to_string().contains(reason), "{pattern}: {error}");
        assert!(matches!(error, Error::Inexact { .. }));
    }
    assert!(matches!(Regex::new("(?=a)"), Err(Error::Invalid(_))));
}

#[test]
fn a_filter_beside_a_pattern_is_still_pushed_down() {
    let table = Table::of(&[(1, "/orders/1".to_owned()), (5, "/carts/2".to_owned())]);
    on_both(async |session| {
        let rows = table.read::<(i32, String)>(&session).await;
        let kept = query!(rows.filter(|r| ORDER.is_match(&r.1) && r.0 > 3));
        assert_eq!(kept.count().await.unwrap(), 1);
        let plan = kept.explain().await.unwrap();
        assert!(plan.pushed_filters().join(" ").contains("_1"), "{plan}");
    });
}

/// `COLURE_TEST_PATTERNS=7,1000` runs 1,000 patterns of seed 7.
#[test]
fn generated_patterns_agree_with_rust() {
    let setting = std::env::var("COLURE_TEST_PATTERNS").unwrap_or("0,24".into());
    let (seed, count) = setting.split_once(',').expect("a seed and a count");
    let (seed, count) = (seed.parse().unwrap(), count.parse().unwrap());
    let pair = |trial: Trial| (trial.pattern, trial.texts);
    let short = Vec::from_iter(pattern::short(seed).take(count).map(pair));
    let long = Vec::from_iter(pattern::long(seed, 8000).take(count / 4).map(pair));
    for engine in engines() {
        let mut report = Report::default();
        report.patterns(engine, &short);
        report.patterns(engine, &long);
        println!("{engine:?}: {:?}", report.counts);
        assert!(report.problems.is_empty(), "on {engine:?}\n{}", report.problems.join("\n"));
        assert!(report.counts["patterns"] > count / 2, "{report:?}");
    }
}
