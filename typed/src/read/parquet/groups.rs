//! Groups typed files by their columns. An engine takes a folder's columns from a sample of its
//! files and casts the others to match, so each scan must get only files that are alike.

use std::collections::HashMap;

use super::describe::{INT96_APART, Typed};
use super::footer::Footer;
use super::unless_refused;
use crate::Result;
use crate::read::absent::has_default;
use crate::read::columns::Column;
use crate::read::few_at_once;
use crate::read::files::{File, grouped};
use crate::storage::all_of;

/// Files that have the same columns.
pub(in crate::read) struct Group<'a> {
    pub files: Vec<&'a File>,
    pub columns: Vec<Column>,
    /// The columns that every footer declares free of NULL.
    pub required: Vec<String>,
}

impl<'a> Typed<'a> {
    pub async fn groups(&self) -> Result<Vec<Group<'a>>> {
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        // For each Parquet schema, one sample file for each distinct note of Arrow types.
        let mut samples = HashMap::<Footer, HashMap<Vec<u8>, &File>>::new();
        let tails = match self.format {
            "parquet" if !self.files.have_cheap_tails() => self.files.tails_in_bulk().await?,
            "parquet" => self.files.tails().await?,
            _ => vec![None; self.files.all.len()],
        };
        let ignores_damage =
            self.files.reader.option_named("ignoreCorruptFiles").is_some_and(|it| it == "true");
        for (file, tail) in self.files.all.iter().zip(tails) {
            // A file without a stamp may be empty: Spark gives none for an empty file, and silently
            // skips it when merging schemas. Fetch its footer to find out.
            let may_be_empty = file.stamp.is_none() && self.files.engine().names_files_of_rows();
            let tail = match tail {
                None if may_be_empty && self.format == "parquet" => {
                    Some(self.files.tail(file).await?)
                }
                tail => tail,
            };
            match tail.as_ref().map_or(Ok(None), |tail| Footer::parse(file, tail)) {
                Ok(Some(footer)) => {
                    let note = Footer::arrow_note(tail.as_deref().unwrap_or_default()).to_vec();
                    samples.entry(footer.clone()).or_default().entry(note).or_insert(file);
                    known.push((footer, file));
                }
                Ok(None) => unknown.push(file),
                Err(_) if ignores_damage => {}
                Err(error) => return Err(error),
            }
        }
        let known = grouped(known);
        let described = known.iter().map(|(footer, files)| {
            let samples = samples.get(footer).into_iter().flat_map(HashMap::values);
            self.of_footer(footer, files[0], samples.copied().collect())
        });
        let mut groups = Vec::new();
        for ((footer, files), columns) in known.iter().zip(few_at_once(described.collect()).await?)
        {
            match columns {
                Some(columns) => groups.push(Group {
                    files: files.clone(),
                    columns,
                    required: footer.required(),
                }),
                None => unknown.extend(files),
            }
        }
        for group in self.by_halves(unknown).await? {
            self.add(&mut groups, group).await?;
        }
        Ok(groups)
    }

    /// The columns of the files with this footer, or `None` if the Arrow types that their writers
    /// noted keep them from being scanned together.
    async fn of_footer(
        &self,
        footer: &Footer,
        first: &File,
        samples: Vec<&File>,
    ) -> Result<Option<Vec<Column>>> {
        if !self.merges(&samples).await? {
            return Ok(None);
        }
        let columns = self.describe(&[first], Some(footer)).await;
        columns.map(Some).map_err(|error| first.blame(error))
    }

    /// Groups files by bisection: it asks the engine whether a list is alike, and halves it if not.
    async fn by_halves(&self, files: Vec<&'a File>) -> Result<Vec<Group<'a>>> {
        let (mut groups, mut lists) = (Vec::new(), vec![&files[..]]);
        lists.retain(|list| !list.is_empty());
        while !lists.is_empty() {
            let answers =
                few_at_once(lists.iter().map(|list| self.if_alike(list)).collect()).await?;
            for (list, answer) in std::mem::take(&mut lists).into_iter().zip(answers) {
                match answer {
                    Some(columns) => {
                        groups.push(Group { files: list.to_vec(), columns, required: Vec::new() })
                    }
                    None => lists.extend(list.chunks(list.len().div_ceil(2))),
                }
            }
        }
        groups.sort_by_cached_key(|group| group.files[0].location.to_string());
        Ok(groups)
    }

    async fn if_alike(&self, files: &[&File]) -> Result<Option<Vec<Column>>> {
        if let [only] = files {
            let columns = self.describe(files, None).await;
            // Sail reports no columns for an empty file. Parsing an empty footer gives the proper
            // error.
            if self.format == "parquet"
                && columns.as_ref().is_ok_and(Vec::is_empty)
                && !self.has_columns(only).await?
            {
                Footer::parse(only, &[])?;
            }
            return columns.map(Some).map_err(|error| only.blame(error));
        }
        // These formats store no types, so the engine infers types that fit all the files.
        if matches!(self.format, "text" | "xml") {
            return self.describe(files, None).await.map(Some);
        }
        if self.files.engine().infers_schema_by_job() {
            // A merged schema does not show which files lack a column. That matters only if a field
            // has a default, and then each file is asked separately.
            return match has_default(self.ty) {
                true => Ok(None),
                false => unless_refused(self.describe(files, None).await),
            };
        }
        // A union by name fails if a file lacks a column, so it tests that all have the same ones.
        let each = files.iter().map(|file| self.merged(&[file], INT96_APART));
        if !self.merges(files).await?
            || !self.is_valid(all_of(self.files.engine(), each.collect::<Result<_>>()?)).await?
        {
            return Ok(None);
        }
        let (all, first) =
            (self.describe(files, None).await, self.describe(&files[..1], None).await);
        let first = unless_refused(first)?;
        Ok(unless_refused(all)?.filter(|all| Some(all) == first.as_ref()))
    }

    /// Whether a file for which no columns were reported has some that the engine cannot describe.
    async fn has_columns(&self, file: &File) -> Result<bool> {
        let source = self.merged(&[file], INT96_APART)?;
        Ok(self.files.reader.session.analyze_schema(source).await.is_err())
    }

    /// Whether the engine can infer one schema for all these files, and so scan them together.
    async fn merges(&self, files: &[&File]) -> Result<bool> {
        if files.len() == 1 || !self.files.engine().keeps_arrow_types() {
            return Ok(true);
        }
        self.is_valid(self.merged(files, INT96_APART)?).await
    }

    async fn add(&self, groups: &mut Vec<Group<'a>>, group: Group<'a>) -> Result<()> {
        for known in groups.iter_mut().filter(|known| known.columns == group.columns) {
            if self.merges(&[known.files[0], group.files[0]]).await? {
                known.files.extend(group.files);
                known.required.retain(|name| group.required.contains(name));
                return Ok(());
            }
        }
        groups.push(group);
        Ok(())
    }
}
