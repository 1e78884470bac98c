//! What is stored, and the transcript that it folds into. A change to these types needs a migration.

use std::ops::Range;

use misheard_speech::{Line, Word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Recording {
    pub id: String,
    pub listener_key: String,
    pub title: String,
    pub language: Option<String>,
    pub terms: Vec<String>,
    pub script: String,
    pub context: bool,
    /// The model and its settings when the recording was made.
    pub engine: serde_json::Value,
    /// Unix seconds.
    pub created: u64,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub(crate) struct Hiding {
    #[schemars(range(min = 0, max = 1))]
    pub hide_below: f64,
    /// A sure draft may still end as an unclear line, so listeners see the words of drafts only if the host says so.
    pub show_drafts: bool,
}

impl Default for Hiding {
    fn default() -> Self {
        Self { hide_below: 0.6, show_drafts: false }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Entry {
    /// Unix milliseconds.
    pub at: u64,
    #[serde(flatten)]
    pub kind: EntryKind,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", tag = "kind")]
pub(crate) enum EntryKind {
    Hiding(Hiding),
    Draft { line: Line },
    Final { line: Line, script_position: Option<usize> },
    Correction(Correction),
    Status { state: Status, message: String },
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum Status {
    #[default]
    Idle,
    Live,
    Behind,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum Author {
    Terms,
    Script,
    Context,
    Host,
}

/// Puts `added` in the place of `removed`. Neither is empty: a deleted word leaves a cell without text.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Correction {
    pub id: String,
    pub seq: usize,
    pub layer: Author,
    pub reason: String,
    /// Counts cells, those without text too.
    #[serde(rename = "place")]
    pub position: usize,
    pub removed: Vec<Cell>,
    pub added: Vec<Cell>,
    pub reverts: Option<String>,
}

/// A word with an identity, by which a revert knows whether anything has touched it since.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct Cell {
    /// The correction that wrote it, if any, and its position among the words written with it.
    pub origin: (Option<String>, usize),
    pub word: Word,
    /// Who last changed its text.
    pub changed: Option<Author>,
    /// A person has typed or confirmed it.
    #[serde(rename = "vouched")]
    pub confirmed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Caption {
    pub seq: usize,
    pub hypothesis: Line,
    pub cells: Vec<Cell>,
}

impl Caption {
    pub fn new(seq: usize, hypothesis: Line) -> Self {
        let cell = |(index, word): (usize, &Word)| Cell {
            origin: (None, index),
            word: word.clone(),
            changed: None,
            confirmed: false,
        };
        Self { seq, cells: hypothesis.words.iter().enumerate().map(cell).collect(), hypothesis }
    }

    /// The cells that hold a word, with their positions.
    pub fn words(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.word.text.is_empty())
    }

    /// Only a person who has checked every word raises it: correcting one says nothing of the others.
    pub fn confidence(&self) -> f64 {
        if self.cells.iter().all(|cell| cell.confirmed) && !self.cells.is_empty() {
            1.0
        } else {
            rounded(self.hypothesis.confidence)
        }
    }

    /// Where `cells` stand together, as they were written.
    pub fn find(&self, cells: &[Cell]) -> Option<Range<usize>> {
        let same = |window: &[Cell]| window.iter().map(|cell| &cell.origin).eq(cells.iter().map(|cell| &cell.origin));
        self.cells.windows(cells.len().max(1)).position(same).map(|first| first..first + cells.len())
    }

    /// `None` if the correction does not fit.
    pub fn apply(&mut self, correction: &Correction) -> Option<()> {
        self.cells.splice(self.find(&correction.removed)?, correction.added.iter().cloned());
        Some(())
    }
}

/// As it is stored, so that a line is hidden or shown alike before and after a restart.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

#[derive(Default)]
pub(crate) struct Log {
    /// Each with the line as it left it. The number of an entry is its position, from 1.
    pub entries: Vec<(Entry, Option<Caption>)>,
    pub captions: Vec<Caption>,
    pub draft: Option<Caption>,
    pub hiding: Hiding,
    pub script_position: Option<usize>,
    pub status: Status,
}

impl Log {
    /// `None` if the entry does not fit what came before.
    pub fn add(&mut self, entry: Entry) -> Option<()> {
        let caption = match &entry.kind {
            EntryKind::Hiding(hiding) => {
                self.hiding = *hiding;
                None
            }
            EntryKind::Status { state, .. } => {
                self.status = *state;
                self.draft.take_if(|_| *state == Status::Idle);
                None
            }
            EntryKind::Draft { line } => {
                Some(self.draft.insert(Caption::new(self.captions.len(), line.clone())).clone())
            }
            EntryKind::Final { line, script_position } => {
                self.draft = None;
                self.script_position = script_position.or(self.script_position);
                self.captions.push(Caption::new(self.captions.len(), line.clone()));
                self.captions.last().cloned()
            }
            EntryKind::Correction(correction) => {
                let caption = self.captions.get_mut(correction.seq)?;
                caption.apply(correction)?;
                Some(caption.clone())
            }
        };
        self.entries.push((entry, caption));
        Some(())
    }

    /// With their numbers.
    pub fn corrections(&self) -> impl DoubleEndedIterator<Item = (usize, &Correction)> {
        self.entries.iter().enumerate().filter_map(|(index, (entry, _))| match &entry.kind {
            EntryKind::Correction(correction) => Some((index + 1, correction)),
            _ => None,
        })
    }
}
