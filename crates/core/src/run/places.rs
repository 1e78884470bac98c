//! Where in a long row each pattern of errors is thickest, so that a finding can point there.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::layout::{Timer, times};
use crate::analysis::findings::Trials;
use crate::compare::{Aligned, At};
use crate::summary::{Finding, PlaceInRow};
use crate::{Counts, ErrorKind, Kind, Op, Stretches};

/// A row with fewer steps is read whole.
const MIN_STEPS: usize = 200;
/// In steps, the stretch within which errors are counted.
const WINDOW: usize = 40;
/// An inserted word repeats if it is among this many words before it.
const LOOK_BACK: usize = 12;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::VariantArray)]
enum Pattern {
    EdgeDeletions,
    Deletions,
    DroppedFillers,
    Insertions,
    Repeats,
    Substitutions,
    DictatedMarks,
}

impl Pattern {
    fn of(finding: &Finding) -> Option<Self> {
        Some(match finding.code.as_str() {
            "edge_deletions" => Self::EdgeDeletions,
            "deletions" => Self::Deletions,
            "dropped_fillers" => Self::DroppedFillers,
            "insertions" | "text_on_silence" => Self::Insertions,
            "repetition_loops" => Self::Repeats,
            "substitutions" | "other_script" => Self::Substitutions,
            "spoken_punctuation" => Self::DictatedMarks,
            _ => return None,
        })
    }
}

/// A step, the reference units before it, and its time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thickest(Pattern, u32, u64, Option<f64>);

/// Whether [`thickest`] or [`stretches`] may give anything.
#[inline]
pub(super) fn is_long(aligned: &Aligned, counts: &Counts) -> bool {
    aligned.ops.len() >= MIN_STEPS || Stretches::are_needed(counts)
}

/// `kinds` holds the kind of each error, in order.
pub(super) fn thickest(
    aligned: &Aligned,
    kinds: &[ErrorKind],
    trials: &Trials<'_>,
    timer: Option<Timer<'_>>,
) -> Vec<Thickest> {
    if aligned.ops.len() < MIN_STEPS {
        return Vec::new();
    }
    let steps = Vec::from_iter(aligned.steps());
    let errors = Vec::from_iter((0..steps.len()).filter(|&at| steps[at].op != Op::Hit).zip(kinds));
    let is_deleted = |op: &&Op| **op == Op::Delete;
    let leading = aligned.ops.iter().take_while(is_deleted).count();
    let trailing = aligned.ops.iter().rev().take_while(is_deleted).count();
    let edge = if leading >= trailing { 0..leading } else { steps.len() - trailing..steps.len() };
    let repeats = |step: At| {
        let words = &aligned.hypothesis.ids;
        words[step.hypothesis.saturating_sub(LOOK_BACK)..step.hypothesis].contains(&words[step.hypothesis])
    };
    let names_mark = |step: At| {
        step.reference().is_some_and(|at| trials.ends_name_of_mark(aligned.reference.ids[at]))
            || step.hypothesis().is_some_and(|at| trials.ends_name_of_mark(aligned.hypothesis.ids[at]))
    };
    let place = |&pattern: &Pattern| {
        let shows = |&&(at, kind): &&(usize, &ErrorKind)| match (pattern, steps[at].op) {
            (Pattern::EdgeDeletions, _) => edge.contains(&at),
            (Pattern::Deletions, Op::Delete) => *kind != Kind::Filler,
            (Pattern::DroppedFillers, Op::Delete) => *kind == Kind::Filler,
            (Pattern::DictatedMarks, _) => names_mark(steps[at]),
            (Pattern::Repeats, Op::Insert) => repeats(steps[at]),
            (Pattern::Insertions, Op::Insert) | (Pattern::Substitutions, Op::Substitute) => true,
            _ => false,
        };
        let shown = Vec::from_iter(errors.iter().filter(shows).map(|error| error.0));
        let within = |first: &usize| shown[*first..].partition_point(|&at| at < shown[*first] + WINDOW);
        let at = shown[(0..shown.len()).rev().max_by_key(within)?];
        // A deleted word has no time unless the reference has times, so the nearest word's is taken.
        let nearest = steps[..=at].iter().rev().chain(&steps[at..]);
        let seconds = timer.and_then(|timer| nearest.copied().find_map(|step| timer.time_of(step)));
        let seconds = if at == 0 && timer.is_some() { timer?.time_of(steps[0]).or(Some(0.0)) } else { seconds };
        Some(Thickest(pattern, at as u32, steps[at].reference as u64, seconds))
    };
    <Pattern as strum::VariantArray>::VARIANTS.iter().filter_map(place).collect()
}

/// Empty unless the row is long and there are systems to compare.
pub(super) fn stretches(aligned: &Aligned, counts: &Counts, systems: usize, timer: Option<Timer<'_>>) -> Stretches {
    if systems < 2 || !Stretches::are_needed(counts) {
        return Stretches::default();
    }
    Stretches::of(aligned.ops.iter().copied(), &timer.map(times).unwrap_or_default())
}

/// One system's long rows, by id.
#[derive(Clone, Default)]
pub(super) struct Places(HashMap<String, Vec<Thickest>>);

impl Places {
    pub(super) fn add(&mut self, id: &str, thickest: &[Thickest]) {
        if !thickest.is_empty() {
            self.0.entry(id.to_owned()).or_insert_with(|| thickest.to_vec());
        }
    }

    pub(super) fn locate(&self, finding: Finding) -> Finding {
        let place = |id: &String| {
            let own = self.0.get(id)?.iter().find(|thickest| Some(thickest.0) == Pattern::of(&finding))?;
            Some(PlaceInRow { id: id.clone(), step: own.1, position: own.2, seconds: own.3 })
        };
        Finding { places: finding.rows.iter().filter_map(place).collect(), ..finding }
    }
}
