//! What the host and the listeners see. Every word that leaves the server passes through here.

use std::collections::HashMap;

use misheard_speech::Line;
use serde_json::{Value, json};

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

    fn line(self, caption: &Caption, is_final: bool) -> Value {
        let is_unclear = !caption.cells.is_empty() && self.is_unclear(caption);
        let hiding = self.log.hiding;
        let shows_draft = hiding.hide_below == 0.0 || (hiding.show_drafts && self.may_see_past(caption.seq));
        let is_secret_past = !self.may_see_past(caption.seq) && self.log.captions[caption.seq].cells != caption.cells;
        let is_withheld = self.role == Role::Listener && (is_unclear || is_secret_past || !(is_final || shows_draft));
        let words = caption.words().filter(|_| !is_withheld).map(|(_, cell)| {
            let mut word = json!(cell.word);
            word["changed"] = json!(cell.changed);
            word
        });
        json!({
            "seq": caption.seq,
            "start": rounded(caption.hypothesis.start),
            "end": rounded(caption.hypothesis.end),
            "text": if !is_withheld { text(&caption.cells) } else if is_final { UNCLEAR.to_owned() } else { String::new() },
            "confidence": caption.confidence(),
            "final": is_final,
            "hidden": is_unclear,
            "changed": !is_withheld && caption.cells.iter().any(|cell| cell.changed.is_some()),
            "words": Value::from_iter(words),
        })
    }

    pub fn transcript(self, recording: &Recording) -> Value {
        let Log { captions, draft, entries, .. } = self.log;
        let lines: Vec<_> = captions.iter().map(|caption| self.line(caption, true)).collect();
        let texts: Vec<_> =
            lines.iter().filter_map(|line| line["text"].as_str()).filter(|text| !text.is_empty()).collect();
        json!({
            "id": recording.id,
            "text": texts.join(" "),
            "lines": lines,
            "draft": draft.as_ref().map(|draft| self.line(draft, false)),
            "lastEvent": entries.len(),
        })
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

    pub fn recording(self, recording: &Recording) -> Value {
        let Recording { id, title, language, created, listener_key, .. } = recording;
        let Log { hiding, status, script_position, .. } = self.log;
        let mut about = json!({ "id": id, "title": title, "language": language, "created": created, "state": status, "confidence": hiding });
        if self.role == Role::Host {
            about["listenerKey"] = json!(listener_key);
            about["listenerUrl"] = format!("/listen#{id}.{listener_key}").into();
            about["terms"] = json!(recording.terms);
            about["script"] = json!(recording.script);
            about["scriptPosition"] = json!(script_position);
            about["context"] = recording.context.into();
            about["engine"] = recording.engine.clone();
        }
        about
    }

    /// Those after the entry `after`, oldest first, with their numbers.
    pub fn corrections(self, after: usize) -> impl Iterator<Item = (usize, Value)> {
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
            let mut shown = self.correction(number, correction);
            shown["revertedBy"] = json!(reverted_by.get(&correction.id).filter(|_| !stands));
            (number, shown)
        })
    }

    fn correction(self, number: usize, correction: &Correction) -> Value {
        let (entry, caption) = &self.log.entries[number - 1];
        let before = caption.iter().flat_map(Caption::words).filter(|(position, _)| *position < correction.position);
        json!({
            "id": correction.id,
            "event": number,
            "at": entry.at,
            "seq": correction.seq,
            "wordIdx": before.count(),
            "from": text(&correction.removed),
            "to": text(&correction.added),
            "layer": correction.layer,
            // A reason may quote the script, which is the host's.
            "reason": if self.role == Role::Host { &correction.reason } else { "" },
            "reverts": correction.reverts,
            "revertedBy": null,
        })
    }

    /// Entries count from 1.
    pub fn event(self, number: usize) -> Option<Value> {
        let (entry, caption) = self.log.entries.get(number.checked_sub(1)?)?;
        let (kind, key, detail) = match &entry.kind {
            EntryKind::Hiding(hiding) => ("recording.updated", "confidence", json!(hiding)),
            EntryKind::Status { state, message } => (
                "recording.status",
                "status",
                json!({ "state": state, "message": if self.role == Role::Host { message } else { "" } }),
            ),
            EntryKind::Draft { .. } => ("transcript.draft", "", Value::Null),
            EntryKind::Final { script_position, .. } => {
                ("transcript.committed", "scriptPosition", json!(script_position))
            }
            EntryKind::Correction(correction) => {
                let kind = if correction.layer == Author::Host { "transcript.corrected" } else { "transcript.amended" };
                (
                    kind,
                    "correction",
                    json!(self.may_see_past(correction.seq).then(|| self.correction(number, correction))),
                )
            }
        };
        let mut event = json!({ "id": number, "type": kind, "at": entry.at });
        if let Some(caption) = caption {
            event["seq"] = caption.seq.into();
            event["line"] = self.line(caption, !matches!(entry.kind, EntryKind::Draft { .. }));
        }
        if !detail.is_null() {
            event[key] = detail;
        }
        Some(event)
    }
}
