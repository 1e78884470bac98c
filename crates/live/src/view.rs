//! What the host and the listeners see. Every word that leaves the server passes through here.

use std::collections::HashMap;

use misheard_speech::Line;

use crate::bodies;
use crate::edits::text;
use crate::log::{Author, Caption, Correction, EntryKind, Log, Recording, rounded};

const UNCLEAR: &str = "Unclear audio";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Host,
    Listener,
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub log: &'a Log,
    pub role: Role,
}

impl View<'_> {
    /// By the threshold of now, and the line of now: a replay must not show what has since been hidden.
    fn is_unclear(self, caption: &Caption) -> bool {
        let confidences =
            [Some(caption), self.log.captions.get(caption.seq)].into_iter().flatten().map(Caption::confidence);
        confidences.into_iter().any(|confidence| confidence < self.log.hiding.hide_below)
    }

    /// A line that the host has corrected is shown, but not what it was before.
    fn may_see_past(self, seq: usize) -> bool {
        let was_clear = |caption: &Caption| rounded(caption.hypothesis.confidence) >= self.log.hiding.hide_below;
        self.role == Role::Host || self.log.captions.get(seq).is_none_or(was_clear)
    }

    fn line(self, caption: &Caption, is_final: bool) -> bodies::Line {
        let is_unclear = !caption.cells.is_empty() && self.is_unclear(caption);
        let hiding = self.log.hiding;
        let shows_draft = hiding.hide_below == 0.0 || (hiding.show_drafts && self.may_see_past(caption.seq));
        let is_secret_past = !self.may_see_past(caption.seq) && self.log.captions[caption.seq].cells != caption.cells;
        let is_withheld = self.role == Role::Listener && (is_unclear || is_secret_past || !(is_final || shows_draft));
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
        }
    }

    pub fn transcript(self, recording: &Recording) -> bodies::Transcript {
        let Log { captions, draft, entries, .. } = self.log;
        let lines: Vec<_> = captions.iter().map(|caption| self.line(caption, true)).collect();
        let texts: Vec<_> = lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty()).collect();
        bodies::Transcript {
            id: recording.id.clone(),
            text: texts.join(" "),
            lines,
            draft: draft.as_ref().map(|draft| self.line(draft, false)),
            last_event: entries.len(),
        }
    }

    /// For subtitles and scoring.
    pub fn lines(self) -> Vec<Line> {
        let line = |caption: &Caption| {
            let is_withheld = self.role == Role::Listener && self.is_unclear(caption);
            let words = caption.words().filter(|_| !is_withheld).map(|(_, cell)| cell.word.clone()).collect();
            let text = if is_withheld { UNCLEAR.to_owned() } else { text(&caption.cells) };
            Line { text, words, confidence: caption.confidence(), ..caption.hypothesis.clone() }
        };
        self.log.captions.iter().map(line).collect()
    }

    pub fn recording(self, recording: &Recording) -> bodies::Recording {
        let Recording { id, listener_key, title, language, terms, script, context, engine, created } =
            recording.clone();
        let listener_url = format!("/listen#{id}.{listener_key}");
        let public = bodies::Recording {
            id,
            title,
            language,
            created,
            state: self.log.status,
            confidence: self.log.hiding,
            ..Default::default()
        };
        match self.role {
            Role::Listener => public,
            Role::Host => bodies::Recording {
                listener_key: Some(listener_key),
                listener_url: Some(listener_url),
                terms: Some(terms),
                script: Some(script),
                script_position: Some(self.log.script_position),
                context: Some(context),
                engine: Some(engine),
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
            EntryKind::Hiding(hiding) => bodies::Event { confidence: Some(*hiding), ..event(bodies::UPDATED) },
            EntryKind::Status { state, message } => {
                let status = bodies::StatusChange { state: *state, message: self.for_host(message) };
                bodies::Event { status: Some(status), ..event(bodies::STATUS) }
            }
            EntryKind::Draft { .. } => event(bodies::DRAFT),
            &EntryKind::Final { script_position, .. } => bodies::Event { script_position, ..event(bodies::COMMITTED) },
            EntryKind::Correction(correction) => bodies::Event {
                correction: self.may_see_past(correction.seq).then(|| self.correction(number, correction)),
                ..event(if correction.layer == Author::Host { bodies::CORRECTED } else { bodies::AMENDED })
            },
        })
    }
}
