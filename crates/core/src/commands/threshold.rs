//! A rejection threshold for a target, chosen on one half of the speakers and reported on the other.

use std::collections::BTreeMap;

use super::figures::{self, Placed};
use super::outcome::{Judged, Outcome};
use super::summary::{ChosenBy, Denominator, Half, HalfFigures, Rate, TargetVerdict, Threshold};
use super::turn::{Label, TestSet};
use crate::stats::{Ledger, slice_value, trials_to_show};
use crate::summary::Resampled;

/// The half of each label. It depends on names alone, so every system and every order of rows gets the same.
pub(super) struct Halves {
    by: Resampled,
    pub of_label: Vec<Half>,
    /// The named speakers, recordings or turns in the tuning half, then in the other.
    units: [u64; 2],
}

impl Halves {
    pub fn new(set: &TestSet) -> Self {
        let recordings = if set.recordings_are_sentences { Resampled::Sentences } else { Resampled::Recordings };
        let named = |by| units(&set.labels, by).keys().filter(|(_, is_named)| *is_named).count();
        let by = [Resampled::Speakers, recordings].into_iter().find(|&by| named(by) >= 2).unwrap_or(Resampled::Rows);
        let mut halves = Self { by, of_label: vec![Half::Tuning; set.labels.len()], units: [0; 2] };
        let mut turns = [0; 2];
        // The largest go first, each to the half with fewer turns. Equal ones come in the order of their hashes.
        let mut units = Vec::from_iter(units(&set.labels, by));
        units.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
        for ((_, is_named), rows) in units {
            let half = if turns[0] < turns[1] { Half::Tuning } else { Half::HeldOut };
            turns[half as usize] += rows.len();
            halves.units[half as usize] += u64::from(is_named);
            rows.into_iter().for_each(|row| halves.of_label[row] = half);
        }
        halves
    }

    /// The lowest threshold at which the tuning half's whole interval is within `target`, else its rate.
    pub fn choose(&self, turns: &[Placed<'_>], ledger: &Ledger, target: f64) -> Threshold {
        let [tuning, held_out] = [Half::Tuning, Half::HeldOut]
            .map(|half| Vec::from_iter(turns.iter().copied().filter(|&(row, _)| self.of_label[row] == half)));
        let candidates = candidates(&tuning, target);
        let is_within = |rate: Rate| rate.interval.is_some_and(|[_, high]| high <= target);
        let by_interval = candidates.iter().find(|&&threshold| is_within(wrong_actions(&tuning, ledger, threshold)));
        let by_interval = by_interval.map(|&threshold| (threshold, ChosenBy::Interval));
        let chosen = by_interval.or(candidates.first().map(|&threshold| (threshold, ChosenBy::Rate)));
        let (reject_below, chosen_by) = chosen.unzip();

        let figures = |half: Half, turns: &[Placed]| {
            let threshold = reject_below.unwrap_or(1.0);
            let share = |outcome: Outcome| {
                figures::rate(turns, ledger, Denominator::CommandTurns, |turn| turn.outcome_at(threshold) == outcome)
            };
            HalfFigures {
                units: self.units[half as usize],
                correct: share(Outcome::Correct),
                rejected: share(Outcome::Rejected),
                wrong_action: wrong_actions(turns, ledger, threshold),
            }
        };
        let tuning = figures(Half::Tuning, &tuning);
        let held_out = figures(Half::HeldOut, &held_out);
        let turns_needed = trials_to_show(target);
        let verdict = match held_out.wrong_action.interval {
            _ if reject_below.is_none() && tuning.wrong_action.of > 0 => TargetVerdict::Unreachable,
            Some([low, _]) if low > target => TargetVerdict::Missed,
            _ if held_out.wrong_action.of < turns_needed || reject_below.is_none() => TargetVerdict::TooFewTurns,
            _ if is_within(held_out.wrong_action) => TargetVerdict::Met,
            _ => TargetVerdict::NotShown,
        };
        Threshold { target, verdict, reject_below, chosen_by, split_by: self.by, turns_needed, tuning, held_out }
    }
}

/// The rows of each unit, by the hash of its name and whether it has one. A row with no name is a unit of its own.
fn units(labels: &[Label], by: Resampled) -> BTreeMap<([u8; 32], bool), Vec<usize>> {
    let mut units = BTreeMap::<_, Vec<usize>>::new();
    for (row, label) in labels.iter().enumerate() {
        let name = match by {
            Resampled::Speakers => slice_value(&label.facts.speaker).to_string(),
            Resampled::Recordings | Resampled::Sentences => slice_value(&label.facts.recording).to_string(),
            Resampled::Rows => label.id.clone(),
        };
        let key = if name.is_empty() { &label.id } else { &name };
        units.entry((blake3::hash(key.as_bytes()).into(), !name.is_empty())).or_default().push(row);
    }
    units
}

/// Rising thresholds whose rate is within `target`, each with fewer wrong actions than the last. One that leaves no
/// command correct is no answer.
fn candidates(turns: &[Placed<'_>], target: f64) -> Vec<f64> {
    let count = |threshold: f64, is_one: fn(Outcome) -> bool| {
        turns.iter().filter(|(_, turn)| is_one(turn.outcome_at(threshold))).count()
    };
    let has_commands = turns.iter().any(|(_, turn)| turn.outcome.is_of_command());
    // Confidences that come from a softmax crowd under 1.
    let thresholds = (0..=1000).filter(|step| step % 10 == 0 || *step > 990).map(|step| f64::from(step) / 1000.0);
    let useful = thresholds.filter(|&threshold| !has_commands || count(threshold, |it| it == Outcome::Correct) > 0);
    let mut counted = Vec::from_iter(useful.map(|threshold| (threshold, count(threshold, Outcome::is_wrong_action))));
    counted.dedup_by_key(|&mut (_, wrong)| wrong);
    let is_within = |wrong: usize| crate::ratio(wrong as u64, turns.len() as u64).is_some_and(|rate| rate <= target);
    counted.into_iter().filter(|&(_, wrong)| is_within(wrong)).map(|(threshold, _)| threshold).collect()
}

fn wrong_actions(turns: &[Placed<'_>], ledger: &Ledger, threshold: f64) -> Rate {
    figures::rate(turns, ledger, Denominator::AllTurns, |turn: &Judged| turn.outcome_at(threshold).is_wrong_action())
}
