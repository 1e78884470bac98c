//! What the host and the listeners see. Every word that leaves the server passes through here.

use std::collections::HashMap;

use misheard_speech::{Line, MAX_PAUSE_IN_ROW, to_transcript};

use crate::bodies;
use crate::log::{Author, Caption, Correction, EntryKind, LineKind, Log, Recording, Undone, rounded};
use crate::replacement::text;

const UNCLEAR: &str = "Unclear audio";
/// How far the times of a word may differ between its draft and its line.
const TIMING_SLACK: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Host,
    Listener,
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub log: &'a Log,
    pub role: Role,
    /// Whether lines tell of deleted and restored words. Without that, an undo gives back the very same line.
    pub has_marks: bool,
}

impl View<'_> {
    /// By the threshold of now, and the line of now: a replay must not show what has since been hidden.
    fn is_unclear(self, caption: &Caption) -> bool {
        if caption.words().next().is_none() {
            return caption.kind.is_gap() && caption.confidence() == 0.0;
        }
        let confidences =
            [Some(caption), self.log.captions.get(caption.seq)].into_iter().flatten().map(Caption::confidence);
        confidences.into_iter().any(|confidence| confidence < self.log.hiding.hide_below)
    }

    fn was_clear(self, caption: &Caption) -> bool {
        rounded(caption.hypothesis.confidence) >= self.log.hiding.hide_below
    }

    /// A line that the host has corrected is shown, but not what it was before.
    fn may_see_past(self, seq: usize) -> bool {
        self.role == Role::Host || self.log.captions.get(seq).is_none_or(|caption| self.was_clear(caption))
    }

    /// The words of a draft end up in several lines, and any of those may be hidden.
    fn may_see_draft(self, draft: &Caption) -> bool {
        let hiding = self.log.hiding;
        let later = self.log.captions.iter().skip(draft.seq).filter(|caption| caption.kind.is_recognized());
        let mut own = later.take_while(|caption| caption.hypothesis.start < draft.hypothesis.end + TIMING_SLACK);
        hiding.hide_below == 0.0 || (hiding.show_drafts && own.all(|caption| self.was_clear(caption)))
    }

    /// The words that an undo put back, and those before which others were deleted.
    fn marks(self, caption: &Caption) -> (Vec<usize>, Vec<usize>) {
        let mut restored = Vec::new();
        let mut deleted = Vec::new();
        let mut index = 0;
        for (cell, &undone) in caption.cells.iter().zip(&caption.undone) {
            let is_word = !cell.word.text.is_empty();
            match undone {
                Some(_) if !is_word && caption.kind == LineKind::Added => deleted.push(index),
                _ if !is_word => deleted.extend((cell.changed == Some(Author::Host)).then_some(index)),
                Some(Undone::Restored) => restored.push(index),
                Some(Undone::RemovedBefore) => deleted.push(index),
                Some(Undone::RemovedAfter) => deleted.push(index + 1),
                None => {}
            }
            index += usize::from(is_word);
        }
        deleted.dedup();
        (restored, deleted)
    }

    fn line(self, caption: &Caption, is_final: bool) -> bodies::Line {
        let is_unclear = self.is_unclear(caption);
        let is_secret = match is_final {
            true => !self.may_see_past(caption.seq) && self.log.captions[caption.seq].cells != caption.cells,
            false => !self.may_see_draft(caption),
        };
        let is_withheld = self.role == Role::Listener && (is_unclear || is_secret);
        let (restored, deleted) = if self.has_marks && !is_withheld { self.marks(caption) } else { Default::default() };
        let words = caption.words().filter(|_| !is_withheld).map(|(_, cell)| bodies::Word {
            text: cell.word.text.clone(),
            start: rounded(cell.word.start),
            end: rounded(cell.word.end),
            confidence: rounded(cell.word.confidence),
            joined: cell.word.joined,
            changed: cell.changed,
        });
        bodies::Line {
            seq: caption.seq,
            start: rounded(caption.hypothesis.start),
            end: rounded(caption.hypothesis.end),
            text: match (is_withheld, is_final) {
                (false, _) => text(&caption.cells),
                (true, true) => UNCLEAR.to_owned(),
                (true, false) => String::new(),
            },
            confidence: caption.confidence(),
            r#final: is_final,
            hidden: is_unclear,
            changed: !is_withheld && caption.cells.iter().any(|cell| cell.changed.is_some()),
            words: words.collect(),
            continued: caption.hypothesis.continued,
            kind: caption.kind,
            language: caption.language.clone(),
            restored,
            deleted,
        }
    }

    pub fn transcript(self) -> bodies::Transcript {
        let Log { recording, captions, draft, entries, .. } = self.log;
        bodies::Transcript {
            id: recording.id.clone(),
            text: to_transcript(&self.rows()).text,
            lines: captions.iter().map(|caption| self.line(caption, true)).collect(),
            draft: draft.as_ref().map(|draft| self.line(draft, false)),
            last_event: entries.len(),
        }
    }

    /// For subtitles and scoring.
    pub fn rows(self) -> Vec<Line> {
        let line = |caption: &Caption| {
            let is_withheld = self.role == Role::Listener && self.is_unclear(caption);
            let words = caption.words().filter(|_| !is_withheld).map(|(_, cell)| cell.word.clone()).collect();
            let text = if is_withheld { UNCLEAR.to_owned() } else { text(&caption.cells) };
            Line { text, words, confidence: caption.confidence(), ..caption.hypothesis.clone() }
        };
        into_rows(self.log.in_order().into_iter().map(line))
    }

    pub fn uncorrected_rows(self) -> Vec<Line> {
        into_rows(self.log.recognized().map(|caption| caption.hypothesis.clone()))
    }

    pub fn recording(self) -> bodies::Recording {
        let Recording { id, listener_key, title, language, created, .. } = &self.log.recording;
        let listener_url = format!("/listen#{id}.{listener_key}");
        let public = bodies::Recording {
            id: id.clone(),
            title: title.clone(),
            language: language.clone(),
            created: *created,
            state: self.log.status,
            phase: Some(self.log.phase),
            last_event: Some(self.log.entries.len()),
            confidence: self.log.hiding,
            ..Default::default()
        };
        let Recording { terms, script, context, engine, .. } = &self.log.recording;
        match self.role {
            Role::Listener => public,
            Role::Host => bodies::Recording {
                listener_key: Some(listener_key.clone()),
                listener_url: Some(listener_url),
                terms: Some(terms.clone()),
                script: Some(script.clone()),
                script_position: Some(self.log.script_position),
                context: Some(*context),
                engine: Some(engine.clone()),
                ..public
            },
        }
    }

    /// Those after the entry `after`, oldest first.
    pub fn corrections(self, after: usize) -> impl Iterator<Item = bodies::Correction> {
        let mut reverted_by = HashMap::new();
        for (_, correction) in self.log.corrections() {
            reverted_by.extend(correction.reverts.as_ref().map(|target| (target, &correction.id)));
        }
        let visible = self
            .log
            .corrections()
            .filter(move |(number, correction)| *number > after && self.may_see_past(correction.seq));
        visible.map(move |(number, correction)| {
            // A revert that was itself reverted has put the words back.
            let stands = self.log.captions[correction.seq].find(&correction.added).is_some();
            let reverted_by = reverted_by.get(&correction.id).filter(|_| !stands).map(|&id| id.clone());
            bodies::Correction { reverted_by, ..self.correction(number, correction) }
        })
    }

    fn correction(self, number: usize, correction: &Correction) -> bodies::Correction {
        let (entry, caption) = &self.log.entries[number - 1];
        let before = caption.iter().flat_map(Caption::words).filter(|(position, _)| *position < correction.position);
        bodies::Correction {
            id: correction.id.clone(),
            event: number,
            at: entry.at,
            seq: correction.seq,
            word_idx: before.count(),
            from: text(&correction.removed),
            to: text(&correction.added),
            layer: correction.layer,
            // A reason may quote the script, which is the host's.
            reason: self.for_host(&correction.reason),
            reverts: correction.reverts.clone(),
            reverted_by: None,
            part_of: correction.part_of.clone(),
        }
    }

    fn for_host(self, text: &str) -> String {
        if self.role == Role::Host { text.to_owned() } else { String::new() }
    }

    /// Entries count from 1.
    pub fn event(self, number: usize) -> Option<bodies::Event> {
        let (entry, caption) = self.log.entries.get(number.checked_sub(1)?)?;
        let is_final = !matches!(entry.kind, EntryKind::Draft { .. });
        let event = |r#type| bodies::Event {
            id: number,
            r#type,
            at: entry.at,
            seq: caption.as_ref().map(|caption| caption.seq),
            line: caption.as_ref().map(|caption| self.line(caption, is_final)),
            correction: None,
            script_position: None,
            confidence: None,
            status: None,
        };
        Some(match &entry.kind {
            EntryKind::Hiding(hiding) | EntryKind::Settings { hiding, .. } => {
                bodies::Event { confidence: Some(*hiding), ..event(bodies::UPDATED) }
            }
            EntryKind::Status { state, phase, message } => {
                let status = bodies::StatusChange { state: *state, phase: *phase, message: self.for_host(message) };
                bodies::Event { status: Some(status), ..event(bodies::STATUS) }
            }
            &EntryKind::Draft { script_position, .. } => bodies::Event { script_position, ..event(bodies::DRAFT) },
            &EntryKind::Final { script_position, .. } => bodies::Event { script_position, ..event(bodies::COMMITTED) },
            EntryKind::Correction(correction) => bodies::Event {
                correction: self.may_see_past(correction.seq).then(|| self.correction(number, correction)),
                ..event(if correction.layer == Author::Host { bodies::CORRECTED } else { bodies::AMENDED })
            },
        })
    }
}

/// Joins the lines of each row, and leaves out those without text. Withheld lines have no words, and stay apart.
fn into_rows(lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let mut rows = Vec::<Line>::new();
    for line in lines {
        let open = rows.last_mut().filter(|row| row.continued && line.start - row.end < MAX_PAUSE_IN_ROW);
        match open {
            Some(row) if line.text.is_empty() => row.continued = line.continued,
            Some(row) if row.words.is_empty() == line.words.is_empty() => {
                let share = line.words.len().max(1) as f64 / (row.words.len().max(1) + line.words.len().max(1)) as f64;
                row.confidence += share * (line.confidence - row.confidence);
                if let Some(first) = line.words.first() {
                    row.text.extend([if first.joined { "" } else { " " }, &line.text]);
                }
                row.words.extend(line.words);
                row.end = line.end;
                row.continued = line.continued;
            }
            _ => rows.extend((!line.text.is_empty()).then_some(line)),
        }
    }
    rows.iter_mut().for_each(|row| row.continued = false);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::Hiding;
    use crate::testing::{enter, line};

    #[test]
    fn a_draft_is_withheld_if_any_line_that_came_of_it_is_hidden() {
        let sure = |line: Line| Line { confidence: 0.9, continued: true, ..line };
        let mut log = Log::default();
        enter(&mut log, EntryKind::Draft { line: sure(line("plain secret")), script_position: None });
        enter(&mut log, EntryKind::Hiding(Hiding { hide_below: 0.6, show_drafts: true }));
        let draft =
            |log: &Log| View { log, role: Role::Listener, has_marks: true }.event(1).unwrap().line.unwrap().text;
        assert_eq!(draft(&log), "plain secret");
        enter(&mut log, EntryKind::recognized(sure(line("plain"))));
        enter(&mut log, EntryKind::recognized(line("secret").later_by(1.0)));
        assert_eq!(draft(&log), "");
        assert_eq!(View { log: &log, role: Role::Listener, has_marks: true }.transcript().text, "plain Unclear audio");
    }

    #[test]
    fn a_gap_is_shown_at_any_threshold_and_is_no_word_of_the_transcript() {
        let mut log = Log::default();
        enter(&mut log, EntryKind::Hiding(Hiding { hide_below: 0.0, show_drafts: false }));
        enter(&mut log, EntryKind::blank_line(LineKind::Unrecognized, 1.0..3.0));
        let [host, listener] =
            [Role::Host, Role::Listener].map(|role| View { log: &log, role, has_marks: false }.transcript());
        assert!(host.lines[0].hidden && listener.lines[0].hidden);
        assert_eq!((&*host.text, &*listener.text), ("", UNCLEAR));
    }
}
