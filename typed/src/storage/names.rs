//! How the engines name the files that they write.

use uuid::Uuid;
use uuid::fmt::Hyphenated;

/// The part of a file's name that all the files of one write by Spark or Sail share, such as the
/// UUID in `part-00003-<UUID>-c000.snappy.parquet`, or the start of `6D0ELtwUjwoU0ivs_3.parquet`.
pub fn write_id(name: &str) -> Option<&str> {
    let stem = name.split('.').next()?;
    if is_of_spark(stem) {
        let mut pieces = (0..stem.len()).filter_map(|at| stem.get(at..at + Hyphenated::LENGTH));
        return pieces.find(|piece| Uuid::try_parse(piece).is_ok());
    }
    is_of_sail(stem).then(|| stem.split('_').next()).flatten()
}

/// Whether a name without its extensions starts as `part-00003` does.
pub fn is_of_spark(stem: &str) -> bool {
    stem.strip_prefix("part-").and_then(|rest| rest.get(..5)).is_some_and(is_number)
}

/// Whether a name without its extensions is 16 letters or digits, and perhaps a number.
pub fn is_of_sail(stem: &str) -> bool {
    let (start, number) = stem.split_once('_').unwrap_or((stem, "0"));
    start.len() == 16 && start.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_number(number)
}

/// Whether a whole name is like `000003_0`.
pub fn is_of_hive(name: &str) -> bool {
    let is_task = |task: &str| task.len() == 6 && is_number(task);
    !name.contains('.') && name.split_once('_').is_some_and(|(task, _)| is_task(task))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
