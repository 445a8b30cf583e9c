//! A table whose columns are partitions.

use super::row::Wide;
use crate::{Table, write_parquet};

/// On Sail, one query in this many also runs on that table.
pub const PARTITIONED_SHARE: usize = 8;

/// Each tame row twice, in a partition of its own. Sail holds a partition column as one value for a
/// whole batch, and its functions have other code for that than for an array.
pub fn partitioned() -> Table {
    let table = Table::empty();
    for row in Wide::tame() {
        let Wide { a, b, long, other, count, index, flag, word, letter, status, .. } = &row;
        let text = row.text.replace('\n', "%0A");
        let folder = table.path().join(format!(
            "a={a}/b={b}/long={long}/other={other}/count={count}/index={index}/flag={flag}/\
             text={text}/word={word}/letter={letter}/status={status:?}"
        ));
        std::fs::create_dir_all(&folder).expect("a new folder");
        write_parquet(&folder.join("rows.parquet"), &[row.clone(), row.clone()]);
    }
    table
}
