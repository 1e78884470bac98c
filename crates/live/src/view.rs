//! What the host and the listeners see. Every word that leaves the server passes through here.

use std::collections::HashMap;

use misheard_speech::Line;
use serde_json::{Value, json};

use crate::edits::text;
use crate::log::{By, Caption, Correction, Folded, Recording, What, rounded};

const UNCLEAR: &str = "Unclear audio";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Host,
    Listener,
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub folded: &'a Folded,
    pub role: Role,
}

impl View<'_> {
    /// By the threshold of now, and the line of now: a replay must not show what has since been hidden.
    fn is_unclear(self, caption: &Caption) -> bool {
        let confidences =
            [Some(caption), self.folded.captions.get(caption.seq)].into_iter().flatten().map(Caption::confidence);
        confidences.into_iter().any(|confidence| confidence < self.folded.hiding.hide_below)
    }

    /// A line that the host has mended is shown, but not what it was before.
    fn may_see_past(self, seq: usize) -> bool {
        let was_clear = |caption: &Caption| rounded(caption.heard.confidence) >= self.folded.hiding.hide_below;
        self.role == Role::Host || self.folded.captions.get(seq).is_none_or(was_clear)
    }

    fn line(self, caption: &Caption, is_final: bool) -> Value {
        let is_unclear = !caption.cells.is_empty() && self.is_unclear(caption);
        let hiding = self.folded.hiding;
        let shows_draft = hiding.hide_below == 0.0 || (hiding.show_drafts && self.may_see_past(caption.seq));
        let is_secret_past =
            !self.may_see_past(caption.seq) && self.folded.captions[caption.seq].cells != caption.cells;
        let is_withheld = self.role == Role::Listener && (is_unclear || is_secret_past || !(is_final || shows_draft));
        let words = caption.words().filter(|_| !is_withheld).map(|(_, cell)| {
            let mut word = json!(cell.word);
            word["changed"] = json!(cell.changed);
            word
        });
        json!({
            "seq": caption.seq,
            "start": rounded(caption.heard.start),
            "end": rounded(caption.heard.end),
            "text": if !is_withheld { text(&caption.cells) } else if is_final { UNCLEAR.to_owned() } else { String::new() },
            "confidence": caption.confidence(),
            "final": is_final,
            "hidden": is_unclear,
            "changed": !is_withheld && caption.cells.iter().any(|cell| cell.changed.is_some()),
            "words": Value::from_iter(words),
        })
    }

    pub fn transcript(self, recording: &Recording) -> Value {
        let Folded { captions, draft, entries, .. } = self.folded;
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
            Line { text, words, confidence: caption.confidence(), ..caption.heard.clone() }
        };
        self.folded.captions.iter().map(line).collect()
    }

    pub fn recording(self, recording: &Recording) -> Value {
        let Recording { id, title, language, created, listener_key, .. } = recording;
        let Folded { hiding, status, script_position, .. } = self.folded;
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
        for (_, correction) in self.folded.corrections() {
            reverted_by.extend(correction.reverts.as_ref().map(|target| (target, &correction.id)));
        }
        let visible = self
            .folded
            .corrections()
            .filter(move |(number, correction)| *number > after && self.may_see_past(correction.seq));
        visible.map(move |(number, correction)| {
            // A revert that was itself reverted has put the words back.
            let stands = self.folded.captions[correction.seq].find(&correction.added).is_some();
            let mut shown = self.correction(number, correction);
            shown["revertedBy"] = json!(reverted_by.get(&correction.id).filter(|_| !stands));
            (number, shown)
        })
    }

    fn correction(self, number: usize, correction: &Correction) -> Value {
        let (entry, caption) = &self.folded.entries[number - 1];
        let before = caption.iter().flat_map(Caption::words).filter(|(place, _)| *place < correction.place);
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
        let (entry, caption) = self.folded.entries.get(number.checked_sub(1)?)?;
        let (kind, key, detail) = match &entry.what {
            What::Hiding(hiding) => ("recording.updated", "confidence", json!(hiding)),
            What::Status { state, message } => (
                "recording.status",
                "status",
                json!({ "state": state, "message": if self.role == Role::Host { message } else { "" } }),
            ),
            What::Draft { .. } => ("transcript.draft", "", Value::Null),
            What::Final { script_position, .. } => ("transcript.committed", "scriptPosition", json!(script_position)),
            What::Correction(correction) => {
                let kind = if correction.layer == By::Host { "transcript.corrected" } else { "transcript.amended" };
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
            event["line"] = self.line(caption, !matches!(entry.what, What::Draft { .. }));
        }
        if !detail.is_null() {
            event[key] = detail;
        }
        Some(event)
    }
}
