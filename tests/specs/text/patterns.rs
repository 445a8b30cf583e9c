use colure_tests::edges::{Edges, Pair, pairs_of};
use colure_tests::specs;

use super::{Counted, Texts, texts, with_counts, with_needles};

type Marked = Pair<String, char>;

const SEPARATORS: &[char] = &[',', '.', '😀', ']', '^'];
const NONE: &[char] = &[];

specs! {
    texts_from_columns(with_needles()) {
        |r: &Texts| {
            (
                r.a.contains(&r.b),
                r.a.starts_with(&r.b),
                r.a.ends_with(r.b.as_str()),
                r.a.find(&r.b),
                r.a.rfind(&r.b),
            )
        };
        |r: &Texts| {
            (
                r.a.split_once(&r.b).map(|(a, b)| format!("{a}|{b}")),
                r.a.rsplit_once(&r.b).map(|(a, b)| format!("{a}|{b}")),
            )
        };
        |r: &Texts| {
            (r.a.strip_prefix(&r.b).map(String::from), r.a.strip_suffix(&r.b).map(String::from))
        };
        |r: &Texts| {
            (r.a.trim_start_matches(&r.b).to_string(), r.a.trim_end_matches(&r.b).to_string())
        };
        |r: &Texts| {
            (
                r.a.replace(&r.b, "$1\\"),
                r.a.replace('a', &r.b),
                r.a.replacen(&r.b, &r.a, 2),
                r.a.matches(&r.b).count(),
            )
        };
        |r: &Texts| {
            (
                r.a.split(&r.b).collect::<Vec<_>>().join("|"),
                r.a.rsplit(&r.b).collect::<Vec<_>>().join("|"),
                r.a.split_terminator(&r.b).count(),
            )
        };
        |r: &Texts| {
            (
                r.a.splitn(3, &r.b).collect::<Vec<_>>().join("|"),
                r.a.rsplitn(2, &r.b).collect::<Vec<_>>().join("|"),
            )
        };
        |r: &Texts| r.a.split_inclusive(&r.b).map(String::from).collect::<Vec<_>>();
        |r: &Texts| (r.a.eq_ignore_ascii_case(&r.b), r.a.eq_ignore_ascii_case("kk"));
    }
    constant_texts(texts()) {
        |s: &String| s.starts_with("_a%");
        |s: &String| {
            (
                s.contains(""),
                s.contains('\\'),
                s.ends_with('%'),
                s.find("x"),
                s.rfind('😀'),
                s.find(""),
                s.rfind(""),
                s.rfind("aa"),
            )
        };
        |s: &String| {
            (
                s.split_once("").map(|p| p.1.len()),
                s.rsplit_once("aa").map(|p| p.0.len()),
                s.strip_prefix('a').map(str::len),
                s.strip_suffix("").map(str::len),
            )
        };
        |s: &String| {
            (
                s.replace('-', "").replace(' ', ""),
                s.replace("", "-"),
                s.replace("aa", "b"),
                s.replacen('a', "", 1),
                s.matches("aa").count(),
            )
        };
        |s: &String| {
            (
                s.trim_matches('a').to_string(),
                s.trim_start_matches("aa").to_string(),
                s.trim_end_matches("aa").to_string(),
            )
        };
        |s: &String| s.split('.').map(String::from).collect::<Vec<_>>();
        |s: &String| {
            (
                s.split("").count(),
                s.split(',').nth(2).map(String::from),
                s.rsplit(',').next().map(String::from),
                s.split_terminator(',').count(),
            )
        };
        |s: &String| {
            let mut parts = s.splitn(2, ',');
            let first = parts.next()?;
            Some((first.to_uppercase(), parts.next()?.to_string()))
        };
    }
    spaces_and_case(texts()) {
        |s: &String| {
            (
                s.len(),
                s.is_empty(),
                s.is_ascii(),
                s.trim().to_string(),
                s.trim_start().to_string(),
                s.trim_end().to_string(),
            )
        };
        |s: &String| {
            (
                s.trim_ascii().to_string(),
                s.trim_ascii_start().to_string(),
                s.trim_ascii_end().to_string(),
            )
        };
        |s: &String| {
            (s.to_lowercase(), s.to_uppercase(), s.to_ascii_lowercase(), s.to_ascii_uppercase())
        };
        |s: &String| {
            (
                s.split_whitespace().collect::<Vec<_>>().join("|"),
                s.split_ascii_whitespace().collect::<Vec<_>>().join("|"),
            )
        };
        |s: &String| s.lines().map(str::to_owned).collect::<Vec<_>>();
        |s: &String| match s.trim().to_lowercase().as_str() {
            "a" | "ab" => Some(true),
            "" => Some(false),
            _ => None,
        };
    }
    sets_of_characters(texts()) {
        |s: &String| {
            (
                s.contains(SEPARATORS),
                s.starts_with(['a', '😀']),
                s.ends_with(char::is_whitespace),
                s.find(char::is_numeric),
                s.rfind(SEPARATORS),
            )
        };
        |s: &String| {
            (
                s.split(SEPARATORS).collect::<Vec<_>>().join("|"),
                s.split(|c: char| !c.is_alphanumeric()).count(),
                s.replace(['a', '\\'], "_"),
            )
        };
        |s: &String| {
            (
                s.trim_matches(char::is_alphabetic).to_string(),
                s.trim_end_matches(|c| matches!(c, 'a'..='c' | ' ')).to_string(),
                s.matches(char::is_uppercase).count(),
            )
        };
        |s: &String| {
            (
                s.contains(NONE),
                s.trim_matches(|_| true).len(),
                s.rsplit_once(|c| c > 'z').map(|p| p.0.len()),
            )
        };
        |s: &String| {
            (s.find(|c: char| c.len_utf8() > 1), s.split(|c: char| c as u32 % 2 == 0).count())
        };
        #[Panics] |s: &String| s.find(|c: char| c as u32 - 45 > 50);
        #[Panics] |s: &String| s.trim_end_matches(|c: char| c as u32 - 45 > 50).len();
    }
    closures_panic_only_where_rust_looks(
        ["1x2", "19x", "x91", "1929x", "9x9", "12", "", "99"].map(String::from)
    ) {
        #[Panics]
        |s: &String| s.split(|c: char| c.to_digit(10).unwrap() > 5).next().map(String::from);
        #[Panics]
        |s: &String| s.split(|c: char| c.to_digit(10).unwrap() > 5).next_back().map(String::from);
        #[Panics]
        |s: &String| s.rsplit(|c: char| c.to_digit(10).unwrap() > 5).next().map(String::from);
        #[Panics]
        |s: &String| {
            s.splitn(2, |c: char| c.to_digit(10).unwrap() > 5).collect::<Vec<_>>().join("|")
        };
        #[Panics]
        |s: &String| {
            s.rsplitn(2, |c: char| c.to_digit(10).unwrap() > 5).collect::<Vec<_>>().join("|")
        };
        #[Panics]
        |s: &String| {
            s.split_terminator(|c: char| c.to_digit(10).unwrap() > 5).nth(1).map(String::from)
        };
        #[Panics]
        |s: &String| {
            s.split_inclusive(|c: char| c.to_digit(10).unwrap() > 5).next().map(String::from)
        };
        #[Panics]
        |s: &String| s.matches(|c: char| c.to_digit(10).unwrap() > 5).next().map(String::from);
        #[Panics] |s: &String| s.replacen(|c: char| c.to_digit(10).unwrap() > 5, "_", 1);
    }
    characters_from_columns(pairs_of(&texts(), &char::edges())) {
        |r: &Marked| {
            (
                r.a.contains(r.b),
                r.a.find(r.b),
                r.a.split(r.b).count(),
                r.a.trim_matches(r.b).to_string(),
            )
        };
        |r: &Marked| {
            (
                r.a.starts_with([r.b, ',']),
                r.a.rfind([r.b, ',']),
                r.a.split([r.b, ',']).count(),
                r.a.trim_matches([r.b, ',']).to_string(),
            )
        };
        |r: &Marked| {
            (r.a.ends_with(|c| c < r.b), r.a.find(|c| c > r.b), r.a.replace(|c| c > r.b, "?"))
        };
    }
    limits(with_counts()) {
        |r: &Counted| {
            (
                r.a.splitn(r.b, ',').map(String::from).collect::<Vec<_>>(),
                r.a.splitn(r.b, "").map(String::from).collect::<Vec<_>>(),
            )
        };
        |r: &Counted| {
            (
                r.a.rsplitn(r.b, "aa").collect::<Vec<_>>().join("|"),
                r.a.replacen('a', "b", r.b),
                r.a.replacen("", "-", r.b),
            )
        };
    }
}
