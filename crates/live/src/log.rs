//! What is stored, and the transcript that it folds into. A change to these types needs a migration.

use std::ops::Range;

use misheard_speech::{Line, Word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{ApiError, Result};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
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
    /// `hiding` is as it was; every event of the type `recording.updated` has it.
    Settings {
        change: SettingsChange,
        hiding: Hiding,
    },
    Draft {
        line: Line,
        #[serde(skip_serializing_if = "Option::is_none")]
        script_position: Option<usize>,
    },
    Final {
        line: Line,
        script_position: Option<usize>,
        #[serde(default, skip_serializing_if = "LineKind::is_recognized")]
        line_kind: LineKind,
        /// As detected, in a recording that names none.
        #[serde(skip_serializing_if = "Option::is_none")]
        language: Option<String>,
    },
    Correction(Correction),
    /// Version 1 has no `phase`.
    Status {
        state: Status,
        phase: Option<Phase>,
        message: String,
    },
}

impl EntryKind {
    pub fn status(phase: Phase, message: &str) -> Self {
        let state = if phase == Phase::Live { Status::Live } else { Status::Idle };
        Self::Status { state, phase: Some(phase), message: message.to_owned() }
    }

    pub fn blank_line(line_kind: LineKind, seconds: Range<f64>) -> Self {
        Self::Final { line: blank(line_kind, seconds), script_position: None, line_kind, language: None }
    }
}

/// A line of one cell without text, which a person can fill.
pub(crate) fn blank(kind: LineKind, Range { start, end }: Range<f64>) -> Line {
    let confidence = if kind == LineKind::Added { 1.0 } else { 0.0 };
    Line::new(vec![Word { text: String::new(), start, end, confidence, joined: false }])
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct SettingsChange {
    pub title: Option<String>,
    pub terms: Option<Vec<String>>,
    pub script: Option<String>,
}

/// `added` is typed by the host. `unrecognized` is a voice that gave no words. `lost` is where a source broke off for
/// good, so that speech may be missing.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum LineKind {
    #[default]
    Recognized,
    Added,
    Unrecognized,
    Lost,
}

impl LineKind {
    pub fn is_recognized(&self) -> bool {
        *self == Self::Recognized
    }

    pub fn is_gap(self) -> bool {
        matches!(self, Self::Unrecognized | Self::Lost)
    }
}

/// Where the talk stands. It is `interrupted` where its audio stopped without a word from the sender.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub(crate) enum Phase {
    #[default]
    NotStarted,
    Live,
    Interrupted,
    Paused,
    Ended,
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
    /// A change that spans lines is a correction in each. Those after the first name it, and follow it in the log.
    #[serde(rename = "partOf", skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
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

impl Cell {
    pub fn recognized(index: usize, word: &Word) -> Self {
        Self { origin: (None, index), word: word.clone(), changed: None, confirmed: false }
    }

    /// A correction gives a new origin even to the words that it keeps.
    fn is_same_word(&self, other: &Self) -> bool {
        self.word.text == other.word.text && self.word.start == other.word.start
    }
}

/// What an undo did at a cell. The cell itself is again as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Undone {
    Restored,
    RemovedBefore,
    RemovedAfter,
}

#[derive(Clone, Debug)]
pub(crate) struct Caption {
    pub seq: usize,
    pub kind: LineKind,
    pub language: Option<String>,
    pub hypothesis: Line,
    pub cells: Vec<Cell>,
    /// One for each cell.
    pub undone: Vec<Option<Undone>>,
}

impl Caption {
    pub fn new(seq: usize, hypothesis: Line) -> Self {
        let cells = Vec::from_iter(hypothesis.words.iter().enumerate().map(|(at, word)| Cell::recognized(at, word)));
        Self { seq, kind: LineKind::Recognized, language: None, undone: vec![None; cells.len()], cells, hypothesis }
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
        let positions = self.find(&correction.removed)?;
        let Correction { removed, added, .. } = correction;
        let is_undo = correction.reverts.is_some();
        let mark = |cell: &Cell| match removed.iter().position(|old| old.is_same_word(cell)) {
            Some(index) => self.undone[positions.start + index],
            None => is_undo.then_some(Undone::Restored),
        };
        let mut marks = Vec::from_iter(added.iter().map(mark));
        let is_removed = |old: &Cell| !old.word.text.is_empty() && !added.iter().any(|cell| cell.is_same_word(old));
        if is_undo
            && let Some(first) = removed.iter().position(is_removed).filter(|_| marks.iter().all(Option::is_none))
        {
            let beside = first.min(added.len() - 1);
            marks[beside] = Some(if beside == first { Undone::RemovedBefore } else { Undone::RemovedAfter });
        }
        self.undone.splice(positions.clone(), marks);
        self.cells.splice(positions, added.iter().cloned());
        Some(())
    }

    /// Applies a new correction, and gives it the position that its words have by now.
    pub fn settle(&mut self, correction: &mut Correction) {
        correction.position = self.find(&correction.removed).map_or(0, |positions| positions.start);
        self.apply(correction);
    }
}

/// As it is stored, so that a line is hidden or shown alike before and after a restart.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

#[derive(Default)]
pub(crate) struct Log {
    pub recording: Recording,
    /// Each with the line as it left it. The number of an entry is its position, from 1.
    pub entries: Vec<(Entry, Option<Caption>)>,
    pub captions: Vec<Caption>,
    /// For each caption, the numbers of its corrections.
    histories: Vec<Vec<usize>>,
    pub draft: Option<Caption>,
    pub hiding: Hiding,
    /// The number of the last entry that changed the terms or the script, or 0.
    pub last_settings: usize,
    pub script_position: Option<usize>,
    pub status: Status,
    pub phase: Phase,
}

impl Log {
    pub fn new(recording: Recording) -> Self {
        Self { recording, ..Self::default() }
    }

    pub fn extend(&mut self, entries: Vec<Entry>) -> Result<()> {
        entries.into_iter().try_for_each(|entry| self.add(entry)).ok_or_else(|| {
            ApiError::internal(format!("entry {} of the log does not fit the transcript", self.entries.len() + 1))
        })
    }

    /// `None` if the entry does not fit what came before.
    pub fn add(&mut self, entry: Entry) -> Option<()> {
        let number = self.entries.len() + 1;
        let caption = match &entry.kind {
            EntryKind::Hiding(hiding) => {
                self.hiding = *hiding;
                None
            }
            EntryKind::Settings { change, .. } => {
                self.change_settings(change.clone(), number);
                None
            }
            &EntryKind::Status { state, phase, .. } => {
                self.status = state;
                self.phase = phase.unwrap_or(if state == Status::Idle { Phase::Ended } else { Phase::Live });
                self.draft.take_if(|_| state == Status::Idle);
                None
            }
            EntryKind::Draft { line, script_position } => {
                self.script_position = script_position.or(self.script_position);
                Some(self.draft.insert(Caption::new(self.captions.len(), line.clone())).clone())
            }
            EntryKind::Final { line, script_position, line_kind, language } => {
                self.draft.take_if(|_| line_kind.is_recognized());
                self.draft.iter_mut().for_each(|draft| draft.seq += 1);
                self.script_position = script_position.or(self.script_position);
                let caption = Caption::new(self.captions.len(), line.clone());
                self.captions.push(Caption { kind: *line_kind, language: language.clone(), ..caption });
                self.histories.push(Vec::new());
                self.captions.last().cloned()
            }
            EntryKind::Correction(correction) => {
                let caption = self.captions.get_mut(correction.seq)?;
                caption.apply(correction)?;
                self.histories[correction.seq].push(number);
                Some(caption.clone())
            }
        };
        self.entries.push((entry, caption));
        Some(())
    }

    fn change_settings(&mut self, SettingsChange { title, terms, script }: SettingsChange, number: usize) {
        if let Some(title) = title {
            self.recording.title = title;
        }
        if let Some(terms) = terms {
            self.recording.terms = terms;
            self.last_settings = number;
        }
        if let Some(script) = script {
            self.recording.script = script;
            self.script_position = None;
            self.last_settings = number;
        }
    }

    pub fn recognized(&self) -> impl DoubleEndedIterator<Item = &Caption> {
        self.captions.iter().filter(|caption| caption.kind.is_recognized())
    }

    /// As spoken. A line that is added later has a higher `seq`, and goes before one that starts at the same moment.
    pub fn in_order(&self) -> Vec<&Caption> {
        let mut captions = Vec::from_iter(&self.captions);
        captions.sort_by(|a, b| {
            let by_kind = a.kind.is_recognized().cmp(&b.kind.is_recognized());
            a.hypothesis.start.total_cmp(&b.hypothesis.start).then(by_kind)
        });
        captions
    }

    fn correction(&self, number: usize) -> Option<(usize, &Correction)> {
        match &self.entries.get(number - 1)?.0.kind {
            EntryKind::Correction(correction) => Some((number, correction)),
            _ => None,
        }
    }

    /// With their numbers.
    pub fn corrections(&self) -> impl DoubleEndedIterator<Item = (usize, &Correction)> {
        (1..=self.entries.len()).filter_map(|number| self.correction(number))
    }

    pub fn corrections_of(&self, seq: usize) -> impl Iterator<Item = (usize, &Correction)> {
        self.histories.get(seq).into_iter().flatten().filter_map(|&number| self.correction(number))
    }

    /// The correction of this number, and its further parts.
    pub fn parts(&self, first: usize) -> Vec<&Correction> {
        let parts = (first..).map_while(|number| self.correction(number));
        parts.take_while(|(number, part)| *number == first || part.part_of.is_some()).map(|(_, part)| part).collect()
    }
}
