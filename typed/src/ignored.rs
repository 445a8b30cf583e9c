//! Refuses a reader's or a writer's option that its format would ignore. The engines pass over an
//! option that they do not know, so a misspelt one would go unnoticed.

use crate::storage::Options;
use crate::text::cells::Dialect;
use crate::{Error, ErrorKind, Result};

/// The options that Spark or Sail acts on when Colure writes the format, or `None` if it is left to
/// the engine. Colure formats dates, times and CSV cells itself, so theirs are not among them.
fn taken_in_writes(format: &str) -> Option<String> {
    let own = match format {
        "csv" => "quoteAll charToEscapeQuoteEscaping encoding charset extension",
        "json" => {
            "ignoreNullFields pretty sortKeys writeNonAsciiCharacterAsCodePoint lineSep encoding \
             charset"
        }
        "parquet" => {
            "writerVersion createdBy encoding maxRowGroupSize writeBatchSize dataPageSizeLimit \
             dataPageRowCountLimit dictionaryEnabled dictionaryPageSizeLimit statisticsEnabled \
             statisticsTruncateLength columnIndexTruncateLength skipArrowMetadata \
             bloomFilterOnWrite bloomFilterFpp bloomFilterNdv allowSingleFileParallelism \
             maximumParallelRowGroupWriters maximumBufferedRecordBatchesPerStream \
             contentDefinedChunkingEnabled contentDefinedChunkingMinChunkSize \
             contentDefinedChunkingMaxChunkSize contentDefinedChunkingNormLevel"
        }
        _ => return None,
    };
    Some(format!("compression codec maxRecordsPerFile {own}"))
}

/// The same for reading, where Colure parses JSON and CSV cells itself.
fn taken_in_reads(format: &str) -> Option<String> {
    let own = match format {
        "csv" => {
            "compression codec encoding charset comment ignoreLeadingWhiteSpace \
             ignoreTrailingWhiteSpace charToEscapeQuoteEscaping unescapedQuoteHandling \
             maxColumns maxCharsPerColumn inputBufferSize"
        }
        "json" => "compression codec lineSep",
        "parquet" => {
            "mergeSchema datetimeRebaseMode int96RebaseMode enablePageIndex pruning skipMetadata \
             metadataSizeHint pushdownFilters reorderFilters schemaForceViewTypes binaryAsString \
             coerceInt96 bloomFilterOnRead maxPredicateCacheSize"
        }
        _ => return None,
    };
    Some(format!(
        "{own} pathGlobFilter recursiveFileLookup basePath modifiedBefore modifiedAfter timeZone \
         ignoreCorruptFiles ignoreMissingFiles ignoreInvalidPartitionPaths"
    ))
}

/// Fails if an option that is passed to the engine's reader does nothing in `format`.
pub(crate) fn refuse_in_read(format: &str, options: &Options) -> Result<()> {
    refuse_others(format, options, taken_in_reads(format), ErrorKind::Schema)
}

/// Fails if an option that is passed to the engine's writer does nothing in `format`.
pub(crate) fn refuse_in_write(format: &str, options: &Options) -> Result<()> {
    refuse_others(format, options, taken_in_writes(format), ErrorKind::Write)
}

/// All but the options that a stream of files takes beside those of its format.
pub(crate) fn without_stream_options(options: &Options) -> Options {
    let names = "maxFilesPerTrigger maxBytesPerTrigger maxFileAge maxCachedFiles latestFirst \
                 fileNameOnly discardCachedInputRatio cleanSource sourceArchiveDir retention \
                 checkpointLocation";
    names.split(' ').fold(options.clone(), |options, name| options.without(name))
}

fn refuse_others(
    format: &str,
    options: &Options,
    taken: Option<String>,
    kind: ErrorKind,
) -> Result<()> {
    let Some(taken) = taken else { return Ok(()) };
    // Sail also spells each name with underscores.
    let is_taken =
        |name: &str| taken.split(' ').any(|it| it.eq_ignore_ascii_case(&name.replace('_', "")));
    let Some((name, _)) = options.of_format().into_iter().find(|(name, _)| !is_taken(name)) else {
        return Ok(());
    };
    let taken = taken.replace(' ', ", ");
    let message = format!("the option `{name}` does nothing for {format}, which takes {taken}");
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
