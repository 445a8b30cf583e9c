//! Compares generated regular expressions with the regex crate.

use colure::regex::Captures;
use colure::testing::{Case, case};
use colure::{Engine, Regex};

use super::{Report, sessions};
use crate::{Table, block_on};

/// The number of patterns in one query. Each is run on the texts of all of them.
const BATCH: usize = 4;

impl Report {
    /// Uses each pattern that Colure accepts to search, split and replace in its texts.
    pub fn patterns(&mut self, engine: Engine, trials: &[(String, Vec<String>)]) {
        let [_, session] = block_on(sessions(engine));
        let mut accepted = Vec::new();
        for (pattern, texts) in trials {
            match Regex::new(pattern) {
                Ok(regex) => accepted.push((regex, texts)),
                Err(_) => self.count("patterns refused", 1),
            }
        }
        let is_long = trials.iter().flat_map(|trial| &trial.1).any(|text| text.len() > 1000);
        for batch in accepted.chunks(if is_long { 1 } else { BATCH }) {
            let texts: Vec<_> = batch.iter().flat_map(|trial| trial.1.clone()).collect();
            let (table, known) = (Table::of(&texts), self.problems.len());
            let cases = batch.iter().flat_map(|(regex, _)| cases(regex, is_long));
            self.batch(&block_on(table.read(&session)), &Vec::from_iter(cases), false);
            self.count("patterns", batch.len());
            for problem in &mut self.problems[known..] {
                let patterns = Vec::from_iter(batch.iter().map(|trial| trial.0.as_str()));
                *problem = format!("with one of {patterns:?}, {problem:.2000}");
            }
        }
    }
}

fn cases(regex: &Regex, is_long: bool) -> Vec<Case<String>> {
    let [a, b, c, d] = [(); 4].map(|()| regex.clone());
    let mut cases = vec![
        case!(move |text: &String| (
            a.is_match(text),
            a.find(text).map(|found| (found.start(), found.end())),
            a.captures(text).and_then(|groups| groups.get(1)).map(|it| (it.start(), it.len())),
            a.replace(text, "<$2|$1>").into_owned(),
        )),
        case!(move |text: &String| (
            b.split(text).map(String::from).collect::<Vec<_>>(),
            b.replace_all(text, "${1}0$0$$").into_owned(),
        )),
    ];
    if !is_long {
        cases.push(case!(move |text: &String| (
            c.splitn(text, 3).map(String::from).collect::<Vec<_>>(),
            c.replacen(text, 2, |groups: &Captures| format!("[{}]", groups[0].len())).into_owned(),
        )));
        cases.push(case!(move |text: &String| d
            .captures_iter(text)
            .map(|groups| (groups.get(0).map(|it| it.end()), groups.get(2).map(|it| it.start())))
            .collect::<Vec<_>>()));
    }
    cases
}
