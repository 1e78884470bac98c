//! Logs for tests, without a store.

use misheard_speech::{Line, Word};
use serde_json::Value;

use crate::edits::Edits;
use crate::error::Result;
use crate::log::{Correction, Entry, EntryKind, LineKind, Log};
use crate::reverts::revert;
use crate::view::{Role, View};

/// Each word takes a second. A `+` stands between words that have no space between them.
pub fn line(text: &str) -> Line {
    let texts = text.split(' ').flat_map(|run| run.split('+').enumerate());
    let word = |(at, (index, text)): (u8, (usize, &str))| {
        let start = f64::from(at);
        Word { text: text.into(), start, end: start + 1.0, confidence: 0.4, joined: index > 0 }
    };
    Line::new((0..).zip(texts).map(word).collect())
}

impl EntryKind {
    pub fn recognized(line: Line) -> Self {
        Self::Final { line, script_position: None, line_kind: LineKind::Recognized, language: None }
    }
}

/// A row of these lines, one after the other.
pub fn log_of(texts: &[&str]) -> Log {
    let mut log = Log::default();
    for (index, text) in texts.iter().enumerate() {
        let start = log.captions.last().map_or(0.0, |last| last.hypothesis.end);
        enter(
            &mut log,
            EntryKind::recognized(Line { continued: index + 1 < texts.len(), ..line(text).later_by(start) }),
        );
    }
    log
}

pub fn enter(log: &mut Log, kind: EntryKind) {
    log.add(Entry { at: 0, kind }).unwrap();
}

pub fn make(log: &mut Log, corrections: Vec<Correction>) -> Vec<String> {
    let ids = corrections.iter().map(|correction| correction.id.clone()).collect();
    corrections.into_iter().for_each(|correction| enter(log, EntryKind::Correction(correction)));
    ids
}

pub fn edit(log: &mut Log, edits: Value) -> Result<Vec<String>> {
    let corrections = serde_json::from_value::<Edits>(edits).unwrap().corrections(log)?;
    Ok(make(log, corrections))
}

pub fn undo(log: &mut Log, id: &str) -> Result<String> {
    revert(log, id).map(|corrections| make(log, corrections).remove(0))
}

/// In the order in which the lines were made.
pub fn shown(log: &Log) -> String {
    let lines = View { log, role: Role::Host, has_marks: false }.transcript().lines;
    Vec::from_iter(lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty())).join(" ")
}
