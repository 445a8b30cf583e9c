//! The sizes, the first lines and the footers of many files, without a query for each.
//!
//! The files of a local engine are on this machine's disk. A server's are reached through queries.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::Relation;
use colure_runtime::sql;
use colure_runtime::types::{SqlField, SqlType};

use super::csv::whole_lines;
use super::few_at_once;
use super::files::{FEW, File, Files, Layout, metadata};
use crate::dataset::collect;
use crate::plan::Table;
use crate::storage::{Location, all_of, limit, project, scan};
use crate::{Error, ErrorKind, Result, Row};

/// A server must read a whole file to return a part of it, so parts are fetched in bulk only from
/// files up to this size.
pub(super) const SMALL: u64 = 1 << 20;
/// How many lines at the top of a file are searched for the header.
pub(super) const LINES: usize = 20;
/// How many files one query reads the first lines of, when each file needs a scan of its own.
pub(super) const BATCH: usize = 256;
/// The bytes after a Parquet footer: four for its length, and the four letters `PAR1`.
pub(super) const TRAILER: u64 = 8;

/// A file's size and time of modification, which show whether it has changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub size: u64,
    modified: i128,
}

impl File {
    pub fn is_small(&self) -> bool {
        self.stamp.is_some_and(|stamp| stamp.size <= SMALL)
    }
}

impl Files<'_> {
    pub fn are_on_disk(&self) -> bool {
        self.reader.session.is_local()
            && self.all.iter().all(|file| file.location.on_disk().is_some())
    }

    /// Gives each file its stamp, where that can be had without reading the file.
    pub(super) async fn stamp(&mut self) -> Result<()> {
        let all: Vec<_> = self.all.iter().collect();
        let stamps = if self.are_on_disk() {
            self.on_disk(&all, stamp_on_disk).await?.into_iter().map(Some).collect()
        } else if self.engine().names_files_of_rows() {
            let stamps = self.ask::<(i64, i64)>("binaryFile", &all, size_and_time, None).await?;
            let stamp =
                |(size, time): (i64, i64)| Stamp { size: size as u64, modified: time.into() };
            stamps.into_iter().map(|found| found.map(stamp)).collect()
        } else {
            Vec::new()
        };
        self.all.iter_mut().zip(stamps).for_each(|(file, stamp)| file.stamp = stamp);
        Ok(())
    }

    /// The footer and the trailer of each Parquet file for which they are cheap to get.
    pub async fn tails(&self) -> Result<Vec<Option<Vec<u8>>>> {
        let all: Vec<_> = self.all.iter().collect();
        if self.are_on_disk() {
            return Ok(self.on_disk(&all, tail_on_disk).await?.into_iter().map(Some).collect());
        }
        if all.len() == 1 || !all.iter().any(|file| file.is_small()) {
            return Ok(vec![None; all.len()]);
        }
        self.ask("binaryFile", &all, tail_of_content, Some(SMALL)).await
    }

    /// Whether [`Self::tails`] is cheap enough: the files are few, or their sizes are known.
    pub fn have_cheap_tails(&self) -> bool {
        self.all.len() <= BATCH || self.are_on_disk() || self.engine().names_files_of_rows()
    }

    /// As [`Self::tails`], for one file of any size.
    pub async fn tail(&self, file: &File) -> Result<Vec<u8>> {
        if self.are_on_disk() {
            return Ok(self.on_disk(&[file], tail_on_disk).await?.concat());
        }
        let options = self.reader.options.of_file_system();
        let content = self.scan_bare(&Layout::inferred("binaryFile", &options), &[file])?;
        let part = if self.engine().slices_only_text() { end_of_content } else { tail_of_content };
        let part = select(content, &[&part()])?;
        let end = collect::<Vec<u8>>(&self.reader.session, part).await?.concat();
        Ok(tail_of(io::Cursor::new(end)).unwrap_or_default())
    }

    /// The first non-empty lines of each file.
    pub async fn heads(&self, files: &[&File]) -> Result<Vec<String>> {
        let mut heads: Vec<Option<Vec<u8>>> = vec![None; files.len()];
        if self.are_plain_on_disk(files) {
            heads = self.on_disk(files, head_on_disk).await?.into_iter().map(Some).collect();
        } else if files.len() > 1
            && !self.reader.alters_text()
            && files.iter().any(|it| it.is_small())
        {
            heads = self.ask("text", files, head_of_text, Some(SMALL)).await?;
        }
        let unread: Vec<_> = (files.iter().zip(&heads))
            .filter_map(|(file, head)| head.is_none().then_some(*file))
            .collect();
        let size = if self.engine().plans_unions_slowly() { 1 } else { BATCH };
        let asked = few_at_once(unread.chunks(size).map(|it| self.first_lines(it)).collect());
        let mut asked = asked.await?.into_iter().flatten();
        let text = |head: Option<Vec<u8>>| match head {
            Some(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            None => asked.next().unwrap_or_default(),
        };
        Ok(heads.into_iter().map(text).collect())
    }

    /// Whether [`Self::heads`] takes a bounded number of queries, or one for each large file.
    pub fn have_cheap_heads(&self, files: &[&File]) -> bool {
        files.len() <= BATCH || self.are_plain_on_disk(files) || self.engine().names_files_of_rows()
    }

    fn are_plain_on_disk(&self, files: &[&File]) -> bool {
        self.are_on_disk()
            && !self.reader.alters_text()
            && files.iter().all(|file| file.compression().is_none())
    }

    async fn first_lines(&self, files: &[&File]) -> Result<Vec<String>> {
        let mut options = whole_lines(&self.reader.options).with_all([
            ("header", "false"),
            ("multiLine", "true"),
            ("mode", "PERMISSIVE"),
        ]);
        if self.engine().keeps_carriage_returns() {
            options = options.with("lineSep", "\n");
        }
        let columns = [SqlField::new("line", SqlType::String)];
        let top = |(index, file): (usize, &&File)| {
            let line = Expr::column("line", SqlType::String).first_chars(SMALL as i32);
            let lines = self.scan_bare(&Layout::declared("csv", &options, &columns), &[file])?;
            select(limit(lines, LINES as i32), &[&(index as i32).into(), &line])
        };
        let tops = all_of(self.engine(), files.iter().enumerate().map(top).collect::<Result<_>>()?);
        let mut heads = vec![String::new(); files.len()];
        for (index, line) in collect::<(i32, Option<String>)>(&self.reader.session, tops).await? {
            if let (Some(head), Some(line)) = (heads.get_mut(index as usize), line) {
                head.extend([&line, "\n"]);
            }
        }
        Ok(heads)
    }

    /// Evaluates `question` for each file in one query. The answer is `None` for a file larger than
    /// `most_bytes`, and for an empty one, which the engine skips.
    async fn ask<T: Row + Clone>(
        &self,
        format: &str,
        files: &[&File],
        question: fn() -> Expr,
        most_bytes: Option<u64>,
    ) -> Result<Vec<Option<T>>> {
        let options = (self.reader.options.clone())
            .with_all([("recursiveFileLookup", "true"), ("wholeText", "true")]);
        let source = match files.len() <= FEW {
            true => self.scan_bare(&Layout::inferred(format, &options), files)?,
            false => scan(format, self.paths()?, &options, &[]),
        };
        let answers = {
            let mut table = Table::new(source);
            if let Some(most) = most_bytes {
                table.filter(&metadata_column().field(1).above(most as i64).not())?;
            }
            select(table.into_relation()?, &[&metadata_column().field(0), &question()])?
        };
        let answers = collect::<(String, T)>(&self.reader.session, answers).await?.into_iter();
        let answers: HashMap<_, _> =
            answers.map(|(url, it)| (Location::of_url(&url), it)).collect();
        Ok(files.iter().map(|file| answers.get(&file.location).cloned()).collect())
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        files: &[&File],
        read: fn(&Path) -> io::Result<T>,
    ) -> Result<Vec<T>> {
        let paths: Vec<PathBuf> =
            files.iter().filter_map(|file| Some(file.location.on_disk()?.to_owned())).collect();
        let read_one = move |path: PathBuf| {
            read(&path).map_err(|error| {
                let message = format!("`{}` cannot be read: {error}", path.display());
                Error::new(ErrorKind::Analysis, message).with_source(error)
            })
        };
        self.reader.blocking(move || paths.into_iter().map(read_one).collect()).await
    }
}

/// The expressions over `input`, as the columns of a tuple.
pub(super) fn select(input: Relation, exprs: &[&Expr]) -> Result<Relation> {
    let named = exprs.iter().enumerate().map(|(index, expr)| {
        let name = if exprs.len() == 1 { "value".to_owned() } else { format!("_{}", index + 1) };
        Ok(lower::alias(Lowerer::standalone(expr)?, &name))
    });
    Ok(project(input, named.collect::<Result<_>>()?))
}

fn metadata_column() -> Expr {
    let field = metadata();
    Expr::column(&field.name, field.ty)
}

fn size_and_time() -> Expr {
    let about = metadata_column();
    Expr::structure([("_1", about.field(1)), ("_2", about.field(2).micros())])
}

/// A file's first lines, as bytes since they may not be UTF-8. It takes twice as many as are
/// needed, because some may be empty.
fn head_of_text() -> Expr {
    let text = Expr::column("value", SqlType::String).first_chars(SMALL as i32);
    sql!(substring_index(text, "\n", 2 * LINES as i32) -> SqlType::String).cast(SqlType::Binary)
}

/// The footer and the trailer of the Parquet file in the column `content`.
pub(super) fn tail_of_content() -> Expr {
    let content = Expr::column("content", SqlType::Binary);
    let (size, digits) = (
        Expr::column("length", SqlType::Long),
        |from_end: i32| sql!(hex(sql!(substring(&content, -from_end, 1) -> SqlType::Binary)) -> SqlType::String),
    );
    let stated = sql!(conv(Expr::concat([5, 6, 7, 8].map(digits)), 16, 10) -> SqlType::String);
    let wanted = stated.try_cast(SqlType::Long).within(0, u32::MAX.into()).plus(TRAILER as i64);
    let fits = wanted.above(&size).not().is_true();
    let length = fits.select(wanted, TRAILER as i64).try_cast(SqlType::Int);
    sql!(substring(&content, sql!(negative(&length) -> SqlType::Int), &length) -> SqlType::Binary)
}

/// The last 16 MiB of a file, which hold any footer but a huge one.
fn end_of_content() -> Expr {
    let digits = sql!(hex(Expr::column("content", SqlType::Binary)) -> SqlType::String);
    sql!(unhex(sql!(right(digits, 32 * SMALL as i32) -> SqlType::String)) -> SqlType::Binary)
}

pub(super) fn stamp_on_disk(path: &Path) -> io::Result<Stamp> {
    let about = path.metadata()?;
    let modified = about.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    Ok(Stamp { size: about.len(), modified: modified as i128 })
}

fn head_on_disk(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut head) = (BufReader::new(std::fs::File::open(path)?.take(SMALL)), Vec::new());
    let mut lines = 0;
    while lines < LINES {
        match file.read_until(b'\n', &mut head)? {
            0 => break,
            length => lines += usize::from(!head[head.len() - length..].trim_ascii().is_empty()),
        }
    }
    Ok(head)
}

fn tail_on_disk(path: &Path) -> io::Result<Vec<u8>> {
    tail_of(std::fs::File::open(path)?)
}

fn tail_of(mut file: impl Read + Seek) -> io::Result<Vec<u8>> {
    let size = file.seek(SeekFrom::End(0))?;
    let mut last = |count: u64| {
        let mut bytes = vec![0; count.min(size) as usize];
        file.seek(SeekFrom::Start(size.saturating_sub(count)))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    let trailer = last(TRAILER)?;
    match trailer.split_first_chunk() {
        Some((length, b"PAR1")) => last(u64::from(u32::from_le_bytes(*length)) + TRAILER),
        _ => Ok(trailer),
    }
}

/// Finds a symbolic link whose target is missing, in a folder or below it. Hidden names are
/// skipped.
pub(super) fn dangling_link(folder: &Path) -> Option<PathBuf> {
    let mut entries = std::fs::read_dir(folder).ok()?.flatten();
    entries.find_map(|entry| {
        let (name, kind) = (entry.file_name(), entry.file_type().ok()?);
        let name = name.to_string_lossy();
        if name.starts_with('.') || name.starts_with('_') && !name.contains('=') || kind.is_file() {
            return None;
        }
        let path = entry.path();
        if kind.is_dir() { dangling_link(&path) } else { (!path.exists()).then_some(path) }
    })
}
