//! What a reference holds, apart from how its file is laid out.

use std::collections::BTreeMap;
use std::path::Path;

use icu_normalizer::ComposingNormalizerBorrowed;
use misheard_core::{Piece, Row, Rows, Transcript};
use serde::{Deserialize, Serialize};

use crate::{Error, Input, InputOptions, InputReport};

const DIGEST_DIGITS: usize = 32;

/// A side of a row that some command depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    /// What was said.
    Text,
    /// A label: its text, intent and slots.
    Command,
}

/// By part, then by id.
pub type Digests = BTreeMap<Part, BTreeMap<String, String>>;

/// The rows of a reference, in any order.
#[derive(Default)]
pub struct Contents {
    /// The rule by which a turn succeeds, where the rows are labels.
    pub rule: Option<String>,
    /// A table may repeat an id.
    parts: BTreeMap<Part, BTreeMap<String, Vec<[u8; 32]>>>,
}

impl Contents {
    /// The text of each row of a file or folder that `score` can read.
    pub fn of_references(path: &Path, options: &InputOptions) -> Result<(Self, InputReport), Error> {
        let mut input = Input::open(&[path.to_owned()], &Self::reading(options))?;
        let mut contents = Self::default();
        let mut row = Row::default();
        while input.next_row(&mut row)? {
            contents.add(Part::Text, &row.id, &spell_out(&row.reference));
        }
        Ok((contents, input.finish()?))
    }

    /// Switches that only say how to read markup must not change what is locked.
    pub(crate) fn reading(options: &InputOptions) -> InputOptions {
        InputOptions {
            format: options.format,
            id_column: options.id_column.clone(),
            ref_columns: options.ref_columns.clone(),
            references_only: true,
            ..InputOptions::default()
        }
    }

    /// Adds the parts of `other`.
    pub fn join(&mut self, mut other: Self) {
        self.parts.append(&mut other.parts);
    }

    /// Adds one part of a row. Spacing, and the way that accents are encoded, count as layout.
    pub fn add(&mut self, part: Part, id: &str, content: &str) {
        let composer = ComposingNormalizerBorrowed::new_nfc();
        let content = Vec::from_iter(composer.normalize(content).split_whitespace()).join(" ");
        let same_id = self.parts.entry(part).or_default().entry(composer.normalize(id).into_owned()).or_default();
        same_id.push(blake3::hash(content.as_bytes()).into());
    }

    /// How many rows there are.
    pub fn rows(&self) -> u64 {
        let rows = |ids: &BTreeMap<String, Vec<_>>| ids.values().map(Vec::len).sum::<usize>() as u64;
        self.parts.values().map(rows).max().unwrap_or(0)
    }

    pub fn digests(&self) -> Digests {
        let of_id = |(id, rows): (&String, &Vec<[u8; 32]>)| {
            let mut rows = rows.clone();
            rows.sort_unstable();
            (id.clone(), short(blake3::hash(rows.as_flattened())))
        };
        self.parts.iter().map(|(&part, ids)| (part, ids.iter().map(of_id).collect())).collect()
    }
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..DIGEST_DIGITS].to_owned()
}

/// One name for a whole frozen set.
pub fn digest_of_all(rows: &Digests, rule: Option<&str>) -> String {
    let mut hasher = blake3::Hasher::new();
    let mut add = |field: &str| {
        hasher.update(field.as_bytes()).update(&[0xff]);
    };
    for (part, ids) in rows {
        add(&part.to_string());
        ids.iter().flat_map(|(id, digest)| [id, digest]).for_each(|field| add(field));
    }
    rule.into_iter().for_each(add);
    short(hasher.finalize())
}

/// The readings of a transcript, and who spoke when. Locks hold digests of this, so it must never change.
fn spell_out(transcript: &Transcript) -> String {
    let mut out = String::new();
    if transcript.pieces.is_empty() {
        out.push_str(&transcript.text);
    }
    spell_pieces(&transcript.pieces, &transcript.text, &mut out);
    for line in transcript.lines.iter().filter(|line| line.start.is_some() || !line.speaker.is_empty()) {
        let words = transcript.text[line.span.clone()].split_whitespace().count();
        let [start, end] = [line.start, line.end].map(|time| time.map_or("-".into(), |time| format!("{time:.3}")));
        out.push_str(&format!(" \u{1} {words} {start} {end} {}", line.speaker));
    }
    out
}

fn spell_pieces(pieces: &[Piece], text: &str, out: &mut String) {
    for piece in pieces {
        match piece {
            Piece::Text(span) => out.extend([&text[span.clone()], " "]),
            Piece::Optional(span) => out.extend(["(", text[span.clone()].trim(), ") "]),
            Piece::Choice(readings) => {
                for reading in readings {
                    out.push_str("\u{2} ");
                    spell_pieces(reading, text, out);
                }
                out.push_str("\u{3} ");
            }
        }
    }
}
