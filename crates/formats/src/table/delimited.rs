//! CSV and TSV, with any of the usual separators.

use csv_core::{ReadRecordResult, ReaderBuilder};
use misheard_core::MAX_TEXT_BYTES;
use serde_json::Value;

use super::header::HEADER_LINES;
use super::{Known, Table, text};
use crate::{Error, Lines};

const UNCLOSED: &str = "a quotation mark opens a field and is not closed where the field ends; \
                        close it, or quote the field and double the marks inside";

pub(crate) struct Header {
    /// From 0.
    pub line: usize,
    pub separator: u8,
    pub names: Vec<String>,
}

/// `usual` is the separator where the header cannot tell, as with a single column.
pub(crate) fn find_header(head: &[String], known: &Known, usual: u8) -> Option<Header> {
    let mut splitters = [usual, b'\t', b',', b';', b'|'].map(|separator| Splitter::new(separator, usual));
    let mut candidates = vec![];
    for (number, line) in head.iter().enumerate().take(HEADER_LINES).filter(|(_, line)| !is_decoration(line)) {
        for splitter in &mut splitters {
            let mut cells = vec![];
            splitter.reader.reset();
            splitter.begin();
            if splitter.feed(line, &mut cells) {
                let names = cells.iter().map(|cell| text(cell).trim_start_matches('#').trim().to_owned()).collect();
                candidates.push(((number, splitter.separator), names));
            }
        }
    }
    known.best(candidates.into_iter()).map(|((line, separator), names)| Header { line, separator, names })
}

/// A blank line, a code fence, or the rule under a Markdown header.
fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let is_rule = line.contains("---") && line.bytes().all(|byte| b"|-:+ ".contains(&byte));
    line.is_empty() || line.starts_with("```") || is_rule
}

/// Cuts lines into cells.
struct Splitter {
    separator: u8,
    quoting: bool,
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    byte_count: usize,
    end_count: usize,
}

impl Splitter {
    fn new(separator: u8, usual: u8) -> Self {
        // Real TSV, such as Common Voice's, has quotation marks that are never closed.
        let quoting = separator != b'\t' || usual != b'\t';
        let reader = ReaderBuilder::new().delimiter(separator).quoting(quoting).build();
        Self { separator, quoting, reader, bytes: vec![0; 1024], ends: vec![0; 32], byte_count: 0, end_count: 0 }
    }

    fn begin(&mut self) {
        self.byte_count = 0;
        self.end_count = 0;
    }

    /// Fills `cells`, or returns false if a quoted field goes on into the next line.
    fn feed(&mut self, line: &str, cells: &mut Vec<Value>) -> bool {
        let complete = self.push(line.as_bytes()) || self.push(b"\n");
        if complete {
            cells.resize(self.end_count, Value::Null);
            let mut start = 0;
            for (cell, &end) in cells.iter_mut().zip(&self.ends) {
                let field = String::from_utf8_lossy(&self.bytes[start..end]);
                // The reader leaves the marks in TSV, and after a space.
                let marks_remain = !self.quoting || field.starts_with(' ');
                match (marks_remain.then(|| unquote(&field)).flatten(), &mut *cell) {
                    (Some(unquoted), _) => *cell = unquoted.into(),
                    (None, Value::String(old)) => field.as_ref().clone_into(old),
                    (None, _) => *cell = field.into(),
                }
                start = end;
            }
        }
        complete
    }

    fn push(&mut self, mut input: &[u8]) -> bool {
        while !input.is_empty() {
            let (result, read, bytes, ends) =
                self.reader.read_record(input, &mut self.bytes[self.byte_count..], &mut self.ends[self.end_count..]);
            input = &input[read..];
            self.byte_count += bytes;
            self.end_count += ends;
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(self.bytes.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
                ReadRecordResult::Record => return true,
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        false
    }
}

/// The inside of a field that is wholly quoted.
fn unquote(field: &str) -> Option<String> {
    let inside = field.trim().strip_prefix('"')?.strip_suffix('"')?;
    inside.split("\"\"").all(|part| !part.contains('"')).then(|| inside.replace("\"\"", "\""))
}

pub(crate) struct Delimited {
    lines: Lines,
    splitter: Splitter,
    columns: Vec<String>,
}

impl Delimited {
    pub fn open(mut lines: Lines, known: &Known, usual: u8) -> Result<Self, Error> {
        let head = lines.head()?;
        if head.is_empty() {
            return Err(Error::file(lines.label(), "the file is empty"));
        }
        let Some(mut header) = find_header(&head, known, usual) else {
            return Err(Error::file(lines.label(), format!("there is no header in the first {HEADER_LINES} lines")));
        };
        while lines.number() <= header.line && lines.next_line()?.is_some() {}
        while header.names.pop_if(|name| name.is_empty()).is_some() {}
        Ok(Self { lines, splitter: Splitter::new(header.separator, usual), columns: header.names })
    }

    /// Reads on through a quoted line break. `raw` is the row's first line, and `number` that line's.
    fn finish_row(&mut self, number: usize, mut raw: String, cells: &mut Vec<Value>) -> Result<bool, Error> {
        while let Some(line) = self.lines.next_line()? {
            if raw.len() + line.len() > MAX_TEXT_BYTES {
                let cause = format!("the row is over the limit of {} MiB, or {UNCLOSED}", MAX_TEXT_BYTES >> 20);
                return Err(Error::at(self.lines.label(), number, cause));
            }
            raw.push('\n');
            raw.push_str(line);
            if self.splitter.feed(line, cells) {
                // The reader lets any later mark close a stray one, which would swallow the rows between.
                let mut broken = cells.iter().filter_map(Value::as_str).filter(|cell| cell.contains('\n'));
                return Ok(broken.all(|cell| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))));
            }
        }
        Ok(false)
    }
}

impl Table for Delimited {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn next(&mut self, cells: &mut Vec<Value>) -> Result<Option<usize>, Error> {
        while let Some((number, line)) = self.lines.next_numbered()? {
            if is_decoration(line) {
                continue;
            }
            self.splitter.begin();
            if !self.splitter.feed(line, cells) {
                let raw = line.to_owned();
                if !self.finish_row(number, raw, cells)? {
                    return Err(Error::at(self.lines.label(), number, UNCLOSED));
                }
            }
            let Some(last_filled) = cells.iter().rposition(|cell| !text(cell).is_empty()) else { continue };
            let width = self.columns.len();
            if cells.len() < width || last_filled >= width {
                let remedy = if self.splitter.quoting {
                    format!("quote any text that holds {:?}", char::from(self.splitter.separator))
                } else {
                    "if a quoted text holds a tab or line break, give --format csv".to_owned()
                };
                let count = cells.len();
                let cause =
                    format!("the header has {width} fields and this row has {count}; correct the row, or {remedy}");
                return Err(Error::at(self.lines.label(), number, cause));
            }
            cells.truncate(width);
            // Files joined with `cat` repeat their header.
            if width == 1 || !cells.iter().zip(&self.columns).all(|(cell, name)| text(cell) == *name) {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }
}
