//! Joins the chunks of a result, checks that none is missing, and decodes them.

use arrow::buffer::{Buffer, MutableBuffer};
use arrow::ipc::reader::StreamDecoder;
use arrow::record_batch::RecordBatch;
use spark_connect_proto::execute_plan_response::ArrowBatch;

use super::calls::protocol_error;
use crate::Result;

#[derive(Default)]
pub(super) struct Assembler {
    chunks: Vec<prost::bytes::Bytes>,
    rows: u64,
}

impl Assembler {
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The batches that `message` completes.
    pub fn push(&mut self, message: ArrowBatch) -> Result<Vec<RecordBatch>> {
        if message.start_offset.is_some_and(|offset| u64::try_from(offset) != Ok(self.rows)) {
            return Err(protocol_error(format!("a batch does not start at row {}", self.rows)));
        }
        if usize::try_from(message.chunk_index()) != Ok(self.chunks.len()) {
            return Err(protocol_error("a chunk is out of order"));
        }
        let is_last = message.chunk_index() + 1 >= message.num_chunks_in_batch();
        self.chunks.push(message.data);
        if !is_last {
            return Ok(Vec::new());
        }
        let batches = decode(self.take_chunks()).map_err(protocol_error)?;
        let rows: u64 = batches.iter().map(|batch| batch.num_rows() as u64).sum();
        if u64::try_from(message.row_count) != Ok(rows) {
            return Err(protocol_error(format!("{rows} rows in a batch of {}", message.row_count)));
        }
        self.rows += rows;
        Ok(batches)
    }

    pub fn finish(&self) -> Result<()> {
        if self.chunks.is_empty() { Ok(()) } else { Err(protocol_error("a chunk is missing")) }
    }

    /// Joins the chunks into one buffer, which the decoded arrays will point into. A single chunk
    /// that is already aligned is used without a copy.
    fn take_chunks(&mut self) -> Buffer {
        let chunks = std::mem::take(&mut self.chunks);
        match chunks.as_slice() {
            [whole] if whole.as_ptr().cast::<i128>().is_aligned() => Buffer::from(whole.clone()),
            _ => {
                let mut joined = MutableBuffer::new(chunks.iter().map(|chunk| chunk.len()).sum());
                chunks.iter().for_each(|chunk| joined.extend_from_slice(chunk));
                joined.into()
            }
        }
    }
}

fn decode(mut buffer: Buffer) -> arrow::error::Result<Vec<RecordBatch>> {
    let mut decoder = StreamDecoder::new();
    let mut batches = Vec::new();
    while !buffer.is_empty() {
        batches.extend(decoder.decode(&mut buffer)?);
    }
    Ok(batches)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow::array::{ArrayRef, Int64Array};
    use arrow::ipc::writer::StreamWriter;

    use super::*;

    /// A batch of three rows, and its two chunks.
    fn chunked() -> (RecordBatch, [ArrowBatch; 2]) {
        let column: ArrayRef = Arc::new(Int64Array::from(vec![1, 2, 3]));
        let batch = RecordBatch::try_from_iter([("n", column)]).unwrap();
        let mut writer = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
        writer.write(&batch).unwrap();
        let bytes = writer.into_inner().unwrap();
        let chunks = [(0, &bytes[..101]), (1, &bytes[101..])].map(|(index, part)| ArrowBatch {
            row_count: 3,
            data: part.to_vec().into(),
            start_offset: Some(0),
            chunk_index: Some(index),
            num_chunks_in_batch: Some(2),
        });
        (batch, chunks)
    }

    fn assemble(chunks: &[&ArrowBatch]) -> Result<Vec<RecordBatch>> {
        let mut assembler = Assembler::default();
        let batches = chunks.iter().map(|&chunk| assembler.push(chunk.clone()));
        let batches = batches.collect::<Result<Vec<_>>>()?;
        assembler.finish().map(|()| batches.concat())
    }

    #[test]
    fn a_missing_repeated_or_miscounted_part_is_an_error() {
        let (batch, [first, second]) = chunked();
        assert_eq!(assemble(&[&first, &second]).unwrap(), [batch]);
        let miscounted = ArrowBatch { row_count: 4, ..second.clone() };
        let faulty: [&[&ArrowBatch]; 5] = [
            &[&first],
            &[&second],
            &[&first, &first, &second],
            &[&first, &second, &first, &second],
            &[&first, &miscounted],
        ];
        for chunks in faulty {
            assemble(chunks).unwrap_err();
        }
    }
}
