//! What a person or a layer asks for, as corrections. Nothing here changes the transcript.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use misheard_correct::{Change, Layer};
use misheard_speech::Word;
use misheard_transcript::{Timing, retime};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{ApiError, Result};
use crate::log::{Author, Caption, Cell, Correction, Log};
use crate::new_secret;

const MAX_EDITS: usize = 1000;
const MAX_LETTERS: usize = 2000;

/// Indices count from 0, in the transcript before the request. An empty `to` deletes. A `from` that differs is 409.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edits {
    #[serde(default)]
    edits: Vec<WordEdit>,
    #[serde(default)]
    lines: Vec<LineEdit>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(inline)]
struct WordEdit {
    seq: usize,
    word_idx: usize,
    to: String,
    /// What the sender believes is there.
    from: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct LineEdit {
    seq: usize,
    to: String,
    from: Option<String>,
}

impl Edits {
    /// Every index refers to the transcript as it is before any of them.
    pub fn corrections(&self, log: &Log) -> Result<Vec<Correction>> {
        if !(1..=MAX_EDITS).contains(&(self.edits.len() + self.lines.len())) {
            return Err(ApiError::bad(format!("give 1 to {MAX_EDITS} edits and lines")));
        }
        let words = self.edits.iter().map(|edit| (edit.seq, Some(edit.word_idx), &edit.to, &edit.from));
        let lines = self.lines.iter().map(|edit| (edit.seq, None, &edit.to, &edit.from));
        let mut touched = HashSet::new();
        let mut corrections = Vec::new();
        for (seq, index, to, from) in words.chain(lines) {
            let caption = log.captions.get(seq).ok_or_else(|| match &log.draft {
                Some(draft) if draft.seq == seq => ApiError::conflict(format!("line {seq} is still a draft")),
                _ => ApiError::bad(format!("there is no line {seq}")),
            })?;
            let positions = match index.map(|index| caption.words().nth(index).ok_or(index)) {
                Some(Ok((position, _))) => position..position + 1,
                Some(Err(index)) => return Err(ApiError::bad(format!("line {seq} has no word {index}"))),
                None => 0..caption.cells.len(),
            };
            let now = text(&caption.cells[positions.clone()]);
            let letters = text(&caption.cells).chars().count() - now.chars().count() + to.chars().count();
            if letters > MAX_LETTERS || to.contains(|c: char| c.is_control() && !c.is_whitespace()) {
                return Err(ApiError::bad(format!(
                    "line {seq}: a line holds up to {MAX_LETTERS} characters, and no control characters"
                )));
            } else if !positions.clone().all(|position| touched.insert((seq, position))) {
                return Err(ApiError::bad(format!("line {seq}: two edits cover the same word")));
            } else if from.as_ref().is_some_and(|from| *from != now) {
                return Err(ApiError::conflict(format!("line {seq} has changed: it now has {now:?} there")));
            }
            let reason = if to.trim() == now { "confirmed by the host" } else { "typed by the host" };
            corrections.push(replace(caption, positions, to, Author::Host, reason));
        }
        Ok(settle(corrections, |seq| &log.captions[seq]))
    }
}

/// For a line that nobody has touched yet.
pub(crate) fn amendments(caption: &Caption, changes: Vec<Change>) -> Vec<Correction> {
    let amend = |change: Change| {
        let layer = match change.layer {
            Layer::Terms => Author::Terms,
            Layer::Script => Author::Script,
            Layer::Context => Author::Context,
        };
        replace(caption, change.words, &change.to, layer, &change.reason)
    };
    settle(changes.into_iter().map(amend).collect(), |_| caption)
}

/// Gives each correction the position that it has once those before it are made.
fn settle<'a>(mut corrections: Vec<Correction>, caption: impl Fn(usize) -> &'a Caption) -> Vec<Correction> {
    let mut changed = BTreeMap::new();
    for correction in &mut corrections {
        let caption = changed.entry(correction.seq).or_insert_with(|| caption(correction.seq).clone());
        correction.position = caption.find(&correction.removed).map_or(0, |positions| positions.start);
        caption.apply(correction);
    }
    corrections
}

pub(crate) fn revert(log: &Log, id: &str) -> Result<Correction> {
    let (number, target) =
        log.corrections().find(|(_, correction)| correction.id == id).ok_or(ApiError::missing("correction"))?;
    let Some(positions) = log.captions[target.seq].find(&target.added) else {
        let took_from_target = |later: &Correction| {
            later.removed.iter().any(|cell| target.added.iter().any(|own| own.origin == cell.origin))
        };
        let later = log.corrections().filter(|(later, correction)| *later > number && correction.seq == target.seq);
        let overlapping: Vec<_> =
            later.map(|(_, correction)| correction).filter(|correction| took_from_target(correction)).collect();
        let message = match overlapping.last() {
            Some(last) if last.reverts.as_deref() == Some(id) => "it has been reverted already",
            _ => "a later edit overlaps it; revert that first",
        };
        return Err(ApiError {
            conflicts: overlapping.iter().map(|correction| correction.id.clone()).collect(),
            ..ApiError::conflict(message)
        });
    };
    Ok(Correction {
        id: new_secret(),
        seq: target.seq,
        layer: Author::Host,
        reason: "undone by the host".into(),
        position: positions.start,
        removed: target.added.clone(),
        added: target.removed.clone(),
        reverts: Some(target.id.clone()),
    })
}

pub(crate) fn text(cells: &[Cell]) -> String {
    misheard_speech::join_words(cells.iter().map(|cell| &cell.word).filter(|word| !word.text.is_empty()))
}

/// Words that stay at either end keep their times and marks; the others share the time between.
fn replace(caption: &Caption, positions: Range<usize>, to: &str, layer: Author, reason: &str) -> Correction {
    let id = new_secret();
    let removed = caption.cells[positions.clone()].to_vec();
    let old: Vec<&Cell> = removed.iter().filter(|cell| !cell.word.text.is_empty()).collect();
    let new: Vec<&str> = if to.trim() == text(&removed) {
        old.iter().map(|cell| &*cell.word.text).collect()
    } else {
        to.split_whitespace().collect()
    };
    let same = |(cell, text): &(&&Cell, &&str)| cell.word.text == **text;
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let gone = &old[head..old.len() - tail];
    let mut fresh = new[head..new.len() - tail].to_vec();
    if fresh.is_empty() && (!gone.is_empty() || old.is_empty()) {
        fresh.push("");
    }
    let timing =
        |word: &Word| Timing { start: Some(word.start), end: Some(word.end), confidence: Some(word.confidence) };
    // Words that are only added take no time.
    let moment = old[..head].last().map_or(removed[0].word.start, |cell| cell.word.end);
    let timings = retime(&Vec::from_iter(gone.iter().map(|cell| timing(&cell.word))), &fresh);
    let written = fresh.iter().zip(timings).enumerate().map(|(index, (text, timing))| {
        let [start, end] = [timing.start, timing.end].map(|time| time.unwrap_or(moment));
        let confidence = timing.confidence.unwrap_or(removed[0].word.confidence);
        let joined = index == 0 && gone.first().is_some_and(|cell| cell.word.joined);
        let word = Word { text: (*text).to_owned(), start, end, confidence, joined };
        Cell { origin: (None, 0), word, changed: Some(layer), confirmed: false }
    });
    let kept = |cells: &[&Cell]| cells.iter().copied().cloned().collect::<Vec<_>>();
    let mut added = [kept(&old[..head]), written.collect(), kept(&old[old.len() - tail..])].concat();
    for (index, cell) in added.iter_mut().enumerate() {
        cell.origin = (Some(id.clone()), index);
        if layer == Author::Host {
            cell.confirmed = true;
            cell.word.confidence = 1.0;
        }
    }
    Correction {
        id,
        seq: caption.seq,
        layer,
        reason: reason.to_owned(),
        position: positions.start,
        removed,
        added,
        reverts: None,
    }
}

#[cfg(test)]
mod tests {
    use misheard_speech::Line;
    use rand::{RngExt, SeedableRng};
    use serde_json::{Value, json};

    use super::*;
    use crate::log::{Entry, EntryKind};

    fn hypothesis(text: &str) -> Log {
        let word = |(at, text): (usize, &str)| Word {
            text: text.into(),
            start: at as f64,
            end: at as f64 + 1.0,
            confidence: 0.5,
            joined: false,
        };
        let line = Line::new(text.split(' ').enumerate().map(word).collect());
        let mut log = Log::default();
        log.add(Entry { at: 0, kind: EntryKind::Final { line, script_position: None } }).unwrap();
        log
    }

    fn make(log: &mut Log, correction: Correction) -> String {
        let id = correction.id.clone();
        log.add(Entry { at: 0, kind: EntryKind::Correction(correction) }).unwrap();
        id
    }

    fn edit(log: &mut Log, edits: Value) -> Result<Vec<String>> {
        let corrections = serde_json::from_value::<Edits>(edits).unwrap().corrections(log)?;
        Ok(corrections.into_iter().map(|correction| make(log, correction)).collect())
    }

    fn undo(log: &mut Log, id: &str) -> Result<String> {
        revert(log, id).map(|correction| make(log, correction))
    }

    fn word(index: usize, to: &str) -> Value {
        json!({ "seq": 0, "wordIdx": index, "to": to })
    }

    #[test]
    fn indices_refer_to_the_line_before_the_request_and_a_revert_finds_its_words_after_they_move() {
        let mut log = hypothesis("a b c d");
        let ids = edit(&mut log, json!({ "edits": [word(0, "x y z"), word(1, ""), word(3, "e")] })).unwrap();
        assert_eq!(text(&log.captions[0].cells), "x y z c e");
        undo(&mut log, &ids[1]).unwrap();
        undo(&mut log, &ids[2]).unwrap();
        assert_eq!(text(&log.captions[0].cells), "x y z b c d");
    }

    #[test]
    fn a_later_edit_stands_in_the_way_until_it_is_undone() {
        let mut log = hypothesis("a b");
        let first = edit(&mut log, json!({ "edits": [word(0, "x")] })).unwrap();
        let second = edit(&mut log, json!({ "lines": [{ "seq": 0, "to": "x q" }] })).unwrap();
        assert_eq!(undo(&mut log, &first[0]).unwrap_err().conflicts, second);
        undo(&mut log, &second[0]).unwrap();
        let undone = undo(&mut log, &first[0]).unwrap();
        assert_eq!((text(&log.captions[0].cells), log.captions[0].confidence()), ("a b".into(), 0.5));
        assert!(undo(&mut log, &first[0]).unwrap_err().message.contains("already"));
        undo(&mut log, &undone).unwrap();
        assert_eq!(text(&log.captions[0].cells), "x b");
    }

    #[test]
    fn any_edits_undone_in_reverse_give_back_the_hypothesis() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..300 {
            let mut log = hypothesis("a b c");
            let mut ids = Vec::new();
            let mut plain = vec!["a", "b", "c"];
            let original = log.captions[0].cells.clone();
            for _ in 0..8 {
                let to: Vec<_> =
                    (0..random.random_range(0..4)).map(|_| ["a", "b", "c"][random.random_range(0..3)]).collect();
                let index = random.random_range(0..=plain.len());
                let (edits, positions) = match index < plain.len() {
                    true => (json!({ "edits": [word(index, &to.join(" "))] }), index..index + 1),
                    false => (json!({ "lines": [{ "seq": 0, "to": to.join(" ") }] }), 0..index),
                };
                ids.extend(edit(&mut log, edits).unwrap());
                plain.splice(positions, to);
                assert_eq!(text(&log.captions[0].cells), plain.join(" "));
            }
            ids.iter().rev().for_each(|id| drop(undo(&mut log, id).unwrap()));
            assert_eq!(log.captions[0].cells, original);
        }
    }
}
