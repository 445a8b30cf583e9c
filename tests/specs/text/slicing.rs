use colure_tests::edges::pairs_of;
use colure_tests::specs;

use super::{Counted, texts, with_counts};

specs! {
    positions_from_columns(with_counts()) {
        |r: &Counted| {
            (
                r.a.is_char_boundary(r.b),
                r.a.get(..r.b).map(String::from),
                r.a.get(r.b..).map(String::from),
                r.a.get(1..r.b).map(String::from),
            )
        };
        |r: &Counted| {
            (
                r.a.get(r.b..4).map(String::from),
                r.a.get(..=r.b).map(String::from),
                r.a.split_at_checked(r.b).map(|(a, b)| format!("{b}{a}")),
            )
        };
        #[Panics] |r: &Counted| r.a[..r.b].to_string();
        #[Panics] |r: &Counted| r.a[r.b..].to_string();
        #[Panics] |r: &Counted| r.a[r.b..4].to_string();
        #[Panics] |r: &Counted| r.a[1..=r.b].len();
        #[Panics] |r: &Counted| r.a.split_at(r.b).1.to_string();
        #[Panics] |r: &Counted| { let mut s = r.a.clone(); s.truncate(r.b); s };
        #[Panics]
        |r: &Counted| {
            let mut s = r.a.clone();
            s.insert(r.b, 'é');
            s.insert_str(0, "->");
            s
        };
    }
    constant_positions(texts()) {
        |s: &String| {
            (
                s[..].to_string(),
                s.get(0..2).map(String::from),
                s.find(',').map(|at| s[at + 1..].to_string()),
            )
        };
        #[Panics] |s: &String| if s.len() >= 2 { s[..2].to_string() } else { s.clone() };
        #[Panics] |s: &String| &s[s.len() - 1..] == "b";
    }
    editing(texts()) {
        |s: &String| {
            let mut t = String::with_capacity(8);
            t.push_str(s);
            if t.len() > 2 {
                t.push('…');
            }
            t += "!";
            t
        };
        |s: &String| {
            let mut t = s.clone();
            let last = t.pop();
            t.make_ascii_uppercase();
            (t, last)
        };
        |s: &String| {
            let mut t = s.clone();
            t.make_ascii_lowercase();
            if t.contains(',') {
                t.clear();
            }
            t
        };
        |s: &String| {
            (
                String::new() + s.as_str(),
                std::borrow::Cow::<str>::from(s.as_str()).into_owned(),
                s.repeat(2),
            )
        };
    }
    repeating(pairs_of(&["".to_owned(), "é,".to_owned()], &[0, 1, 3, 1 << 19, i64::MAX as usize])) {
        |r: &Counted| if r.b < 10 { r.a.repeat(r.b) } else { String::new() };
        #[Panics] #[Unheld] |r: &Counted| r.a.repeat(r.b).len();
    }
}
