//! What a person asks for, as entries for the log. Nothing here changes the transcript.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{ApiError, Result};
use crate::log::{Author, Caption, Correction, EntryKind, LineKind, Log, blank};
use crate::replacement::{Span, cells, replace, text};

const MAX_EDITS: usize = 1000;
const MAX_LETTERS: usize = 2000;
/// The time that a word of an added line is given, where there is room.
const SECONDS_A_WORD: f64 = 0.4;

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
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(inline)]
struct LineEdit {
    seq: usize,
    /// To rewrite a row at once: its last line. Each line before that must be `continued`.
    last_seq: Option<usize>,
    to: String,
    from: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewLine {
    /// The `seq` of the line that it follows. Without it, the new line opens the transcript.
    after: Option<usize>,
    text: String,
}

fn caption(log: &Log, seq: usize) -> Result<&Caption> {
    log.captions.get(seq).ok_or_else(|| match &log.draft {
        Some(draft) if draft.seq == seq => ApiError::conflict(format!("line {seq} is still a draft")),
        _ => ApiError::bad(format!("there is no line {seq}")),
    })
}

fn check_text(seq: usize, letters_kept: usize, to: &str) -> Result<()> {
    if letters_kept + to.chars().count() > MAX_LETTERS || to.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        let rule = format!("a line holds up to {MAX_LETTERS} characters, and no control characters");
        return Err(ApiError::bad(format!("line {seq}: {rule}")));
    }
    Ok(())
}

impl WordEdit {
    fn spans<'a>(&self, log: &'a Log) -> Result<Vec<Span<'a>>> {
        let Self { seq, word_idx, .. } = *self;
        let caption = caption(log, seq)?;
        let word = caption.words().nth(word_idx);
        let (position, _) = word.ok_or_else(|| ApiError::bad(format!("line {seq} has no word {word_idx}")))?;
        Ok(vec![(caption, position..position + 1)])
    }
}

impl LineEdit {
    fn spans<'a>(&self, log: &'a Log) -> Result<Vec<Span<'a>>> {
        let seq = self.seq;
        let last = self.last_seq.unwrap_or(seq);
        let mut row = vec![caption(log, seq)?];
        caption(log, last)?;
        row.extend(log.captions[..=last].iter().skip(seq + 1).filter(|caption| caption.kind.is_recognized()));
        if row[row.len() - 1].seq != last || !row[..row.len() - 1].iter().all(|line| line.hypothesis.continued) {
            return Err(ApiError::bad(format!("lines {seq} to {last} are not one row")));
        }
        Ok(row.into_iter().map(|caption| (caption, 0..caption.cells.len())).collect())
    }
}

impl Edits {
    /// Every index refers to the transcript as it is before any of them.
    pub fn corrections(&self, log: &Log) -> Result<Vec<Correction>> {
        if !(1..=MAX_EDITS).contains(&(self.edits.len() + self.lines.len())) {
            return Err(ApiError::bad(format!("give 1 to {MAX_EDITS} edits and lines")));
        }
        let words = self.edits.iter().map(|edit| (edit.spans(log), &edit.to, &edit.from));
        let lines = self.lines.iter().map(|edit| (edit.spans(log), &edit.to, &edit.from));
        let mut touched = HashSet::new();
        let mut corrections = Vec::new();
        for (spans, to, from) in words.chain(lines) {
            let spans = spans?;
            let seq = spans[0].0.seq;
            let now = text(cells(&spans));
            let whole = text(spans.iter().flat_map(|(caption, _)| &caption.cells));
            check_text(seq, whole.chars().count() - now.chars().count(), to)?;
            let mut places =
                spans.iter().flat_map(|(caption, positions)| positions.clone().map(|at| (caption.seq, at)));
            if !places.all(|place| touched.insert(place)) {
                return Err(ApiError::bad(format!("line {seq}: two edits cover the same word")));
            } else if from.as_ref().is_some_and(|from| *from != now) {
                return Err(ApiError::conflict(format!("line {seq} has changed: it now has {now:?} there")));
            }
            let reason = if to.trim() == now { "confirmed by the host" } else { "typed by the host" };
            corrections.extend(replace(&spans, to, Author::Host, reason));
        }
        let mut changed = BTreeMap::new();
        for correction in &mut corrections {
            changed.entry(correction.seq).or_insert_with(|| log.captions[correction.seq].clone()).settle(correction);
        }
        Ok(corrections)
    }
}

impl NewLine {
    /// A blank line and the correction that fills it, so that it is marked and undone as any other.
    pub fn entries(&self, log: &Log) -> Result<Vec<EntryKind>> {
        let seq = log.captions.len();
        check_text(seq, 0, &self.text)?;
        if self.text.trim().is_empty() {
            return Err(ApiError::bad("a new line needs some text"));
        }
        let before = self.after.map(|after| caption(log, after)).transpose()?;
        let order = log.in_order();
        let index = order.iter().position(|caption| Some(caption.seq) == self.after).map_or(0, |index| index + 1);
        let next = order.get(index).copied().or(log.draft.as_ref().filter(|draft| !draft.cells.is_empty()));
        let earliest = before.map_or(0.0, |caption| caption.hypothesis.start);
        let latest = next.map_or(f64::MAX, |caption| caption.hypothesis.start).max(earliest);
        let start = before.map_or(0.0, |caption| caption.hypothesis.end).min(latest);
        let end = (start + SECONDS_A_WORD * self.text.split_whitespace().count() as f64).min(latest);
        let caption = Caption::new(seq, blank(LineKind::Added, start..end));
        let filled = replace(&[(&caption, 0..1)], &self.text, Author::Host, "added by the host");
        let blank_line = EntryKind::blank_line(LineKind::Added, start..end);
        Ok([blank_line].into_iter().chain(filled.into_iter().map(EntryKind::Correction)).collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{edit, enter, log_of, shown, undo};
    use crate::view::{Role, View};

    /// A changed word is in [], a restored one in (), and ^ is where words were deleted.
    fn marked(log: &Log) -> String {
        let mut pieces = Vec::new();
        for line in (View { log, role: Role::Host, has_marks: true }).transcript().lines {
            for index in 0..=line.words.len() {
                pieces.extend(line.deleted.contains(&index).then(|| "^".to_owned()));
                pieces.extend(line.words.get(index).map(|word| match word.changed {
                    _ if line.restored.contains(&index) => format!("({})", word.text),
                    Some(_) => format!("[{}]", word.text),
                    None => word.text.clone(),
                }));
            }
        }
        pieces.join(" ")
    }

    fn rewrite_row(log: &mut Log, to: &str) -> String {
        let last = log.captions.len() - 1;
        edit(log, json!({ "lines": [{ "seq": 0, "lastSeq": last, "to": to }] })).unwrap().remove(0)
    }

    fn word(index: usize, to: &str) -> Value {
        json!({ "seq": 0, "wordIdx": index, "to": to })
    }

    #[test]
    fn indices_refer_to_the_line_before_the_request_and_a_revert_finds_its_words_after_they_move() {
        let mut log = log_of(&["a b c d"]);
        let ids = edit(&mut log, json!({ "edits": [word(0, "x y z"), word(1, ""), word(3, "e")] })).unwrap();
        assert_eq!(text(&log.captions[0].cells), "x y z c e");
        undo(&mut log, &ids[1]).unwrap();
        undo(&mut log, &ids[2]).unwrap();
        assert_eq!(text(&log.captions[0].cells), "x y z b c d");
    }

    #[test]
    fn a_later_edit_stands_in_the_way_until_it_is_undone() {
        let mut log = log_of(&["a b"]);
        let first = edit(&mut log, json!({ "edits": [word(0, "x")] })).unwrap();
        let second = edit(&mut log, json!({ "lines": [{ "seq": 0, "to": "x q" }] })).unwrap();
        assert_eq!(undo(&mut log, &first[0]).unwrap_err().conflicts, second);
        undo(&mut log, &second[0]).unwrap();
        let undone = undo(&mut log, &first[0]).unwrap();
        assert_eq!((text(&log.captions[0].cells), log.captions[0].confidence()), ("a b".into(), 0.4));
        assert!(undo(&mut log, &first[0]).unwrap_err().message.contains("already"));
        undo(&mut log, &undone).unwrap();
        assert_eq!(text(&log.captions[0].cells), "x b");
    }

    #[test]
    fn any_edits_undone_in_reverse_give_back_the_hypothesis() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..300 {
            let mut log = log_of(&["a b c"]);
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

    #[test]
    fn only_what_differs_is_marked_and_so_is_its_undoing() {
        let cases = [
            (&["a b", "c d e"][..], "x b c d y", "[x] b c d [y]", "(a) b c d (e)"),
            (&["a b", "c d e"], "a b d e", "a b ^ d e", "a b (c) d e"),
            (&["a b", "c d e"], "a b c x d e", "a b c [x] d e", "a b c ^ d e"),
            (&["明日+は+寒+い+です。"], "明日は暑いです。", "明日 は [暑] い です。", "明日 は (寒) い です。"),
            (&["明日+は+寒+い+です。"], "今日は寒いです。", "[今日] は 寒 い です。", "(明日) は 寒 い です。"),
        ];
        for (lines, to, after_edit, after_undo) in cases {
            let mut log = log_of(lines);
            let id = rewrite_row(&mut log, to);
            assert_eq!((shown(&log), marked(&log)), (to.into(), after_edit.into()));
            undo(&mut log, &id).unwrap();
            assert_eq!(marked(&log), after_undo);
        }
    }

    #[test]
    fn a_row_reads_as_typed_whatever_its_lines_were() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
        for _ in 0..300 {
            let mut log = log_of(&["a b", "日+本語", "c"]);
            for _ in 0..4 {
                let pieces = ["a", "b", " c", " ", " ", "日", "本", "語", "。"];
                let to = String::from_iter((0..random.random_range(0..9)).map(|_| pieces[random.random_range(0..9)]));
                rewrite_row(&mut log, &to);
                let expected = Vec::from_iter(to.split_whitespace()).join(" ");
                assert_eq!(View { log: &log, role: Role::Host, has_marks: false }.transcript().text, expected);
            }
        }
    }

    #[test]
    fn an_added_line_stands_after_the_one_that_it_names() {
        let mut log = log_of(&["a b", "c"]);
        for (after, text) in [(Some(0), "x"), (Some(2), "y"), (None, "w"), (Some(1), "z")] {
            let entries = NewLine { after, text: text.into() }.entries(&log).unwrap();
            entries.into_iter().for_each(|entry| enter(&mut log, entry));
        }
        assert_eq!(View { log: &log, role: Role::Host, has_marks: false }.transcript().text, "w a b x y c z");
    }
}
