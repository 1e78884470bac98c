//! Kaldi, trn and plain lines, and whole documents.

use std::fmt::Write;

use misheard_core::MAX_TEXT_BYTES;
use misheard_timed::{Markup, parse_markup, strip_word_tags};

use super::{Record, Source};
use crate::{Error, Lines};

/// The id and text of an `id text` line; `None` if it is blank.
#[inline(always)]
pub(crate) fn split_kaldi(line: &str) -> Option<(&str, &str)> {
    // Decoding characters is slow, and most lines start and end with plain ones.
    let plain = graphic_start(line.as_bytes());
    if let ([b' ', b'!'..=b'~', .., b'!'..=b'~'], 1..) = (&line.as_bytes()[plain..], plain) {
        return Some((&line[..plain], &line[plain + 1..]));
    }
    split_at_any_space(line)
}

fn split_at_any_space(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let (id, text) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (!id.is_empty()).then(|| (id, text.trim_start()))
}

/// How many printing ASCII characters `bytes` starts with.
#[inline(always)]
fn graphic_start(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut length = 0;
    for eight in bytes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight)) {
        // The first byte to get its high bit is the first below `!` or above `~`.
        let others = (eight.wrapping_sub(ONES * u64::from(b'!')) | eight.wrapping_add(ONES)) & ONES << 7;
        if others != 0 {
            return length + others.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + bytes[length..].iter().take_while(|byte| byte.is_ascii_graphic()).count()
}

/// The id and text of a `text (id)` line.
pub(crate) fn split_trn(line: &str) -> Option<(&str, &str)> {
    let (text, id) = line.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    let id = id.trim();
    (!id.is_empty() && !id.contains(char::is_whitespace)).then(|| (id, text.trim()))
}

/// Fills in the readings of a record's only text.
#[inline(always)]
pub(super) fn read_markup(record: &mut Record, markup: Markup, label: &str) -> Result<(), Error> {
    if markup.alternatives || markup.optional_words {
        parse_markup(&mut record.texts[0].transcript, markup).map_err(|cause| Error::at(label, record.line, cause))?;
    }
    Ok(())
}

pub(super) fn read_document(lines: Lines, id: &str, markup: Markup, record: &mut Record) -> Result<(), Error> {
    let label = lines.label().to_owned();
    let text = lines.whole()?;
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::file(&label, format!("a document may hold at most {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    record.set(id, 0, text.trim());
    read_markup(record, markup, &label)
}

pub(super) struct Kaldi {
    pub lines: Lines,
    pub markup: Markup,
    pub ids_have_digits: bool,
}

impl Source for Kaldi {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        while let Some((number, line)) = self.lines.next_numbered()? {
            let Some((id, text)) = split_kaldi(line) else { continue };
            record.set(id, number, text);
            if self.ids_have_digits && !id.bytes().rev().any(|byte| byte.is_ascii_digit()) {
                let word = &record.id;
                return Err(self.lines.error(format!(
                    "the lines above begin with an id, but {word:?} looks like a word; if it is an id, give --format kaldi"
                )));
            }
            return read_markup(record, self.markup, self.lines.label()).map(|()| true);
        }
        Ok(false)
    }
}

pub(super) struct Trn {
    pub lines: Lines,
    pub markup: Markup,
    /// Which of the wanted columns are the speaker, the only one that trn has.
    pub wanted: Vec<Option<usize>>,
}

impl Source for Trn {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        while let Some((number, line)) = self.lines.next_numbered()? {
            if line.trim().is_empty() || line.trim_start().starts_with(";;") {
                continue;
            }
            let Some((id, text)) = split_trn(line) else {
                return Err(self.lines.error("a trn line must end with its id in brackets, such as (spk1-001)"));
            };
            record.set(id, number, &strip_word_tags(text));
            let speaker = id.split_once(['-', '_']).map_or("", |(speaker, _)| speaker);
            record.facts.speaker.push_str(speaker);
            record.facts.columns.resize_with(self.wanted.len(), String::new);
            for (value, _) in record.facts.columns.iter_mut().zip(&self.wanted).filter(|(_, found)| found.is_some()) {
                value.push_str(speaker);
            }
            return read_markup(record, Markup { alternatives: true, ..self.markup }, self.lines.label())
                .map(|()| true);
        }
        Ok(false)
    }
}

/// A text on each line. A blank line is an empty text, unless only blank lines follow.
pub(super) struct Plain {
    lines: Lines,
    markup: Markup,
    /// Lines read ahead: this many blank ones, then `held` unless it is empty.
    blanks: usize,
    held: String,
    number: usize,
}

impl Plain {
    pub fn new(lines: Lines, markup: Markup) -> Self {
        Self { lines, markup, blanks: 0, held: String::new(), number: 0 }
    }
}

impl Source for Plain {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        while self.held.is_empty() {
            let Some(line) = self.lines.next_line()? else { return Ok(false) };
            self.held.push_str(line.trim());
            self.blanks += usize::from(self.held.is_empty());
        }
        self.number += 1;
        if self.take_trailing_blank() {
            record.set("", self.number, "");
        } else {
            record.set("", self.number, &self.held);
            self.held.clear();
        }
        let _ = write!(record.id, "{}", self.number);
        read_markup(record, self.markup, self.lines.label()).map(|()| true)
    }

    fn take_trailing_blank(&mut self) -> bool {
        self.blanks.checked_sub(1).map(|left| self.blanks = left).is_some()
    }
}
