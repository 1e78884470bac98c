//! One row's result, as it is handed to the views and the saved run.

use std::ops::Range;

pub use misheard_align::Op;
use serde::{Deserialize, Serialize};

use crate::{Counts, ErrorKind, Severity, is_default};

/// What one system's hypothesis of one row came to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scored {
    /// True where the row had no hypothesis and was left out; all else is then empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skipped: bool,
    pub counts: Counts,
    /// The sum of the errors' weights. `None` in a brief run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<f64>,
    /// `None` in a brief run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub severity: Option<Severity>,
    /// Empty unless the run was asked to keep alignments.
    pub alignment: Alignment,
    /// Kept with the alignment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
    /// Kept with the alignment, unless the run is brief.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kinds: KindCounts,
    /// Kept with the alignment, where a row of several speakers is sliced by speaker.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lines: Vec<LineCounts>,
}

/// The errors and N of each kind that has either.
pub type KindCounts = Vec<(ErrorKind, [u64; 2])>;

/// The counts on one line of the reference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineCounts {
    pub speaker: String,
    #[serde(flatten)]
    pub counts: Counts,
}

/// What a view needs beside the steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// In a long recording, steps with their times in seconds. A time holds until the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Vec<(u32, f32)>,
    /// Where the units are letters, the steps that follow a space in the reference, and those in the hypothesis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spaces: Option<[Vec<u32>; 2]>,
    /// In a row of several speakers, the step at which each turn starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speakers: Vec<(u32, String)>,
    /// By side, where one typed word became several units: the word for the first step, and nothing for the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub typed: [Vec<(u32, String)>; 2],
}

impl Layout {
    /// That of the first `steps` steps.
    pub fn up_to(&self, steps: usize) -> Self {
        let mut layout = self.clone();
        let is_kept = |step: u32| (step as usize) < steps;
        layout.times.retain(|mark| is_kept(mark.0));
        layout.spaces.iter_mut().flatten().for_each(|side| side.retain(|&step| is_kept(step)));
        layout.typed.iter_mut().chain([&mut layout.speakers]).for_each(|marks| marks.retain(|mark| is_kept(mark.0)));
        layout
    }
}

impl Scored {
    /// What orders the worst rows: severity, or the errors where a run has none.
    pub fn badness(&self) -> f64 {
        self.severity.as_ref().map(Severity::total).or(self.weight).unwrap_or(self.counts.errors() as f64)
    }

    pub fn weighted_rate(&self) -> Option<f64> {
        self.weight.filter(|_| self.counts.ref_len() > 0).map(|weight| weight / self.counts.ref_len() as f64)
    }
}

/// One side of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side<'a> {
    /// As it was compared.
    pub unit: &'a str,
    /// As it was typed. Where one typed word gave several units, as "can't" does, this is the unit.
    pub raw: &'a str,
}

/// One step of an alignment. An optional word left unmatched is a hit with one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<'a> {
    pub op: Op,
    pub reference: Option<Side<'a>>,
    pub hypothesis: Option<Side<'a>>,
    /// The kind of an error. `None` for a hit, and in a brief run.
    pub kind: Option<ErrorKind>,
}

type StoredSide = Option<[Range<u32>; 2]>;

/// Steps with their text in one buffer.
#[derive(Clone, Debug, Default)]
pub struct Alignment {
    text: String,
    steps: Vec<(Op, Option<ErrorKind>, [StoredSide; 2])>,
}

impl Alignment {
    pub fn push(&mut self, step: Step<'_>) {
        let mut last: Option<Range<u32>> = None;
        let mut store = |word: &str| {
            // Most steps hold one word four times.
            if last.as_ref().is_none_or(|last| &self.text[last.start as usize..] != word) {
                last = Some(self.text.len() as u32..(self.text.len() + word.len()) as u32);
                self.text.push_str(word);
            }
            last.clone().unwrap_or_default()
        };
        let sides = [step.reference, step.hypothesis].map(|side| side.map(|side| [store(side.unit), store(side.raw)]));
        self.steps.push((step.op, step.kind, sides));
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.steps.clear();
    }

    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<'_>> + Clone {
        let word = |span: &Range<u32>| &self.text[span.start as usize..span.end as usize];
        let side = move |side: &StoredSide| side.as_ref().map(|[unit, raw]| Side { unit: word(unit), raw: word(raw) });
        self.steps.iter().map(move |(op, kind, [ref_side, hyp_side])| Step {
            op: *op,
            kind: *kind,
            reference: side(ref_side),
            hypothesis: side(hyp_side),
        })
    }
}

/// A substitution that the lexicon does not list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnknownPair {
    pub reference: String,
    pub hypothesis: String,
    pub count: u64,
    /// The first row that has it.
    pub example_id: String,
    /// The reference's words around it in that row.
    pub example: String,
}
