//! Refuses a reader's or a writer's option that its format would ignore. The engines pass over an
//! option that they do not know, so a misspelt one would go unnoticed.

use colure_runtime::Engine;

use crate::storage::Options;
use crate::text::cells::Dialect;
use crate::{Error, ErrorKind, Result};

/// The names of the options that a format acts on, with spaces between them.
struct Taken {
    by_both: &'static str,
    by_spark: &'static str,
    by_sail: &'static str,
}

/// What the engines act on when Colure writes the format, or `None` if the format is left to them.
/// Colure formats dates, times and CSV cells itself, so those options are not among them.
fn taken_in_writes(format: &str) -> Option<[Taken; 2]> {
    let own = match format {
        "csv" => Taken {
            by_spark: "codec quoteAll charToEscapeQuoteEscaping encoding charset extension",
            ..Taken::NONE
        },
        "json" => Taken {
            by_spark: "ignoreNullFields pretty sortKeys writeNonAsciiCharacterAsCodePoint lineSep \
                       encoding charset",
            ..Taken::NONE
        },
        "parquet" => Taken {
            by_sail: "writerVersion encoding maxRowGroupSize writeBatchSize dataPageSizeLimit \
                      dataPageRowCountLimit dictionaryEnabled dictionaryPageSizeLimit \
                      statisticsEnabled statisticsTruncateLength columnIndexTruncateLength \
                      skipArrowMetadata bloomFilterOnWrite bloomFilterFpp bloomFilterNdv \
                      allowSingleFileParallelism maximumParallelRowGroupWriters \
                      maximumBufferedRecordBatchesPerStream contentDefinedChunkingEnabled \
                      contentDefinedChunkingMinChunkSize contentDefinedChunkingMaxChunkSize \
                      contentDefinedChunkingNormLevel",
            ..Taken::NONE
        },
        _ => return None,
    };
    Some([Taken { by_both: "compression", by_spark: "maxRecordsPerFile", by_sail: "codec" }, own])
}

/// The same for reading, where Colure parses JSON and CSV cells itself.
fn taken_in_reads(format: &str) -> Option<[Taken; 2]> {
    let own = match format {
        "csv" => Taken {
            by_both: "comment",
            by_spark: "encoding charset ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace \
                       charToEscapeQuoteEscaping unescapedQuoteHandling maxColumns \
                       maxCharsPerColumn inputBufferSize",
            by_sail: "compression codec",
        },
        "json" => Taken { by_both: "lineSep", by_spark: "", by_sail: "compression codec" },
        "parquet" => Taken {
            by_both: "mergeSchema",
            by_spark: "datetimeRebaseMode int96RebaseMode",
            by_sail: "enablePageIndex pruning skipMetadata metadataSizeHint pushdownFilters \
                      reorderFilters schemaForceViewTypes binaryAsString coerceInt96 \
                      bloomFilterOnRead maxPredicateCacheSize",
        },
        _ => return None,
    };
    let of_files = Taken {
        by_both: "pathGlobFilter recursiveFileLookup",
        by_spark: "basePath modifiedBefore modifiedAfter timeZone ignoreCorruptFiles \
                   ignoreMissingFiles ignoreInvalidPartitionPaths",
        by_sail: "",
    };
    Some([own, of_files])
}

impl Taken {
    const NONE: Self = Self { by_both: "", by_spark: "", by_sail: "" };

    fn by(&self, engine: Engine) -> impl Iterator<Item = &'static str> {
        let own = if engine == Engine::Sail { self.by_sail } else { self.by_spark };
        self.by_both.split_whitespace().chain(own.split_whitespace())
    }
}

/// Fails if an option that is passed to the engine's reader does nothing in `format`.
pub(crate) fn refuse_in_read(engine: Engine, format: &str, options: &Options) -> Result<()> {
    refuse_others(engine, format, options, taken_in_reads(format), ErrorKind::Schema)
}

/// Fails if an option that is passed to the engine's writer does nothing in `format`.
pub(crate) fn refuse_in_write(engine: Engine, format: &str, options: &Options) -> Result<()> {
    refuse_others(engine, format, options, taken_in_writes(format), ErrorKind::Write)
}

/// All but the options that a stream of files takes beside those of its format.
pub(crate) fn without_stream_options(options: &Options) -> Options {
    let names = "maxFilesPerTrigger maxBytesPerTrigger maxFileAge maxCachedFiles latestFirst \
                 fileNameOnly discardCachedInputRatio cleanSource sourceArchiveDir retention \
                 checkpointLocation";
    names.split(' ').fold(options.clone(), |options, name| options.without(name))
}

fn refuse_others(
    engine: Engine,
    format: &str,
    options: &Options,
    taken: Option<[Taken; 2]>,
    kind: ErrorKind,
) -> Result<()> {
    let Some(taken) = taken else { return Ok(()) };
    let taken = Vec::from_iter(taken.iter().flat_map(|it| it.by(engine)));
    let is_taken = |name: &str| {
        // Sail also spells each name with underscores.
        let name = if engine == Engine::Sail { name.replace('_', "") } else { name.to_owned() };
        taken.iter().any(|it| it.eq_ignore_ascii_case(&name))
    };
    let Some((name, _)) = options.of_format().into_iter().find(|(name, _)| !is_taken(name)) else {
        return Ok(());
    };
    let taken = taken.join(", ");
    let message =
        format!("the option `{name}` does nothing for {format} on {engine:?}, which takes {taken}");
    Err(Error::new(kind, message))
}

/// Fails if a method that describes CSV cells was called for `format`, which is another.
pub(crate) fn refuse_dialect(format: &str, csv: &Dialect, kind: ErrorKind) -> Result<()> {
    let methods = [
        ("delimiter", csv.delimiter.is_some()),
        ("null_text", csv.null_text.is_some()),
        ("decimal_comma", csv.has_decimal_comma),
        ("thousands_separator", csv.thousands_separator.is_some()),
        ("without_header", csv.has_no_header),
        ("verbatim", csv.is_verbatim),
    ];
    match methods.into_iter().find(|(_, was_called)| *was_called && format != "csv") {
        Some((method, _)) => {
            Err(Error::new(kind, format!("`{method}` is for CSV, and does nothing for {format}")))
        }
        None => Ok(()),
    }
}
