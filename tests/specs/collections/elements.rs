//! Changes to single elements, repeated values, runs, and searches of a window's frame.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use colure::Window;
use colure::prelude::*;
use colure_tests::{Table, on_both, specs};

fn lists() -> Vec<Vec<i32>> {
    vec![vec![], vec![2], vec![1, 1, 3, 0, 0, 1], vec![3, 4, 9], vec![2, 0, 2], vec![i32::MAX, 1]]
}

fn dates() -> Vec<String> {
    ["2024-02-29", "14.03.2024", "03/14/24", "14.13.2024", ""].map(String::from).to_vec()
}

specs! {
    entries(lists()) {
        |v: &Vec<i32>| {
            let mut counts: HashMap<i32, usize> = HashMap::new();
            for x in v {
                *counts.entry(*x).or_default() += 1;
            }
            counts
        };
        |v: &Vec<i32>| {
            let mut seen = BTreeMap::new();
            for x in v {
                *seen.entry(x.to_string()).or_insert(10) *= 2;
                seen.entry("all".to_string()).or_insert(*x % 9);
            }
            seen
        };
        |v: &Vec<i32>| {
            let mut parts: BTreeMap<bool, Vec<i32>> = BTreeMap::new();
            for x in v {
                parts.entry(x % 2 == 0).or_insert_with(Vec::new).push(*x);
            }
            parts
        };
    }
    assignments(lists()) {
        #[Panics]
        |v: &Vec<i32>| {
            let mut bins = [0; 4];
            for x in v {
                bins[*x as usize] += 1;
            }
            bins.to_vec()
        };
        #[Panics] |v: &Vec<i32>| { let mut own = v.clone(); own[0] = own[1] + 1; own };
        |v: &Vec<i32>| {
            let mut bins = [0; 2];
            bins[{
                let mut place = 0;
                for x in v {
                    if *x < 0 { break; }
                    place = 1;
                }
                place
            }] += 1;
            bins.to_vec()
        };
        |v: &Vec<i32>| {
            let mut grid = vec![vec![(0, String::new()); 2]; v.len() + 1];
            grid[v.len()][1].0 -= 4;
            grid[0][0].1.push('x');
            grid[0].push((1, "y".into()));
            grid
        };
        |v: &Vec<i32>| (vec![v.first().copied(); v.len()], vec![7u8; v.len()], vec![v.clone(); 0]);
    }
    rearranging(lists()) {
        #[Panics]
        |v: &Vec<i32>| {
            let mut own = v.clone();
            own.swap(0, 2);
            own.resize(4, -1);
            own
        };
        |v: &Vec<i32>| {
            let mut text = String::from("é1");
            text.extend(v.iter().map(|x| x.to_string()));
            text.extend("a1".chars());
            text.retain(|c| c != '1');
            text
        };
        |v: &Vec<i32>| {
            v.iter()
                .map(|x| ((-x).to_be_bytes().to_vec(), (*x as u16).to_le_bytes()[1]))
                .collect::<Vec<_>>()
        };
    }
    ranges_of_sorted_collections(lists()) {
        |v: &Vec<i32>| {
            v.iter()
                .map(|x| (*x, x / 2))
                .collect::<BTreeMap<_, _>>()
                .range(..=3)
                .next_back()
                .map(|(k, v)| k + v)
        };
        #[Unheld]
        |v: &Vec<i32>| {
            v.iter()
                .copied()
                .collect::<BTreeSet<_>>()
                .range(1..v.len() as i32)
                .copied()
                .collect::<Vec<_>>()
        };
    }
    runs(lists()) {
        |v: &Vec<i32>| v.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect::<Vec<_>>();
        #[Panics] |v: &Vec<i32>| v.chunk_by(|a, b| a / b > 0).map(|run| run.to_vec()).next();
        #[Panics] |v: &Vec<i32>| v.chunk_by(|a, b| a + 1 == *b).map(|run| run.to_vec()).next_back();
    }
    listed_formats(dates()) {
        |text: &String| {
            ["%F", "%d.%m.%Y", "%D"]
                .iter()
                .find_map(|format| NaiveDate::parse_from_str(text, format).ok())
        };
    }
}

#[test]
#[expect(clippy::double_ended_iterator_last, reason = "`last` is one of the methods under test")]
fn a_frame_is_searched_in_order() {
    let values = [None, Some(5), None, None, Some(7), None, Some(0), Some(1)];
    let rows: Vec<(i32, Option<i32>)> = (0..).zip(values).collect();
    let table = Table::of(&rows);
    macro_rules! agree {
        ($input:ident, $($closure:tt)*) => {{
            let found =
                query!($input.window(|_| 0, |r| r.0).map($($closure)*).sort_by_key(|r| r.0));
            let expected = Window::map_each(rows.clone(), |_| 0, |r| r.0, $($closure)*);
            assert_eq!(found.collect().await.unwrap(), expected);
        }};
    }
    on_both(async |session| {
        let input = table.read::<(i32, Option<i32>)>(&session).await;
        agree!(input, |r, w| (
            r.0,
            w.rows(..=0).iter().rev().find_map(|p| p.1),
            w.rows(0..).iter().find_map(|p| p.1),
            w.rows(-2..0).iter().map(|p| (p.1,)).next(),
            w.rows(1..).iter().filter_map(|p| p.1).next_back(),
            w.partition().iter().map(|p| (p.1,)).last(),
            // Rust finds a row before the one that would divide by zero.
            w.partition().iter().find(|p| 10 / p.1.unwrap_or(20) > 1).copied(),
        ));
        let failing = query!(
            input.window(|_| 0, |r| r.0).map(|_, w| w
                .rows(..=0)
                .iter()
                .rev()
                .find_map(|p| Some(10 / p.1?)))
        );
        assert!(failing.collect().await.unwrap_err().to_string().contains("divide by zero"));
    });
}
