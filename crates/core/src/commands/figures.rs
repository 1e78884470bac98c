//! Rates of outcomes, each over its own denominator.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::outcome::{Judged, Outcome};
use super::slots::Credit;
use super::summary::{Comparison, Denominator, Figures, Measure, Rate, Rates, Slice, SweepPoint};
use crate::stats::{Grouping, Ledger};
use crate::summary::Interval;
use crate::{Counts, ratio};

/// A slice with fewer turns is too thin to judge by.
const MIN_TURNS: usize = 20;
/// Credit is resampled in whole millionths.
const CREDIT_SCALE: f64 = 1e6;

/// A judged turn, with the place of its label.
pub(super) type Placed<'a> = (usize, &'a Judged<'a>);

pub(super) fn rate(
    turns: &[Placed<'_>],
    ledger: &Ledger,
    denominator: Denominator,
    is_one: impl Fn(&Judged) -> bool,
) -> Rate {
    let counted = turns.iter().filter(|(_, turn)| match denominator {
        Denominator::CommandTurns => turn.outcome.is_of_command(),
        Denominator::NonCommandTurns => !turn.outcome.is_of_command(),
        Denominator::AllTurns => true,
    });
    let rows = Vec::from_iter(counted.map(|&(row, turn)| (row, is_one(turn))));
    let count = rows.iter().filter(|row| row.1).count() as u64;
    let of = rows.len() as u64;
    Rate { count, of, denominator, rate: ratio(count, of), interval: ledger.share_interval(&rows) }
}

pub(super) fn figures(turns: &[Placed<'_>], ledger: &Ledger) -> Figures {
    let of_outcome = |&outcome: &Outcome| {
        let over = if outcome.is_of_command() { Denominator::CommandTurns } else { Denominator::NonCommandTurns };
        (outcome, rate(turns, ledger, over, |turn| turn.outcome == outcome))
    };
    let outcomes: BTreeMap<Outcome, Rate> = Outcome::VARIANTS.iter().map(of_outcome).collect();
    Figures {
        command_turns: outcomes[&Outcome::Correct].of,
        non_command_turns: outcomes[&Outcome::FalseAccept].of,
        outcomes: outcomes.iter().map(|(&outcome, rate)| (outcome, rate.count)).collect(),
        rates: Rates {
            outcomes,
            wrong_action: rate(turns, ledger, Denominator::AllTurns, |turn| turn.outcome.is_wrong_action()),
            intent_accuracy: rate(turns, ledger, Denominator::CommandTurns, |turn| turn.has_right_intent()),
        },
    }
}

/// F1 is a ratio of sums, 2 TP / (2 TP + FP + FN), so it resamples as an error rate does.
pub(super) fn f1(
    turns: &[Placed<'_>],
    ledger: &Ledger,
    credit: impl Fn(&Judged) -> Credit,
) -> (Option<f64>, Option<Interval>) {
    let scaled = |&(row, turn): &Placed| {
        let Credit { found, errors } = credit(turn);
        (row, [2.0 * found, 2.0 * found + errors].map(|count| (count * CREDIT_SCALE).round() as u64))
    };
    let rows = Vec::from_iter(turns.iter().map(scaled));
    let [part, whole] = [0, 1].map(|side| rows.iter().map(|row| row.1[side]).sum());
    (ratio(part, whole), ledger.pooled_interval(&rows).map(|[low, high]| [low, high.min(1.0)]))
}

pub(super) fn sweep(turns: &[Placed<'_>], chosen: Option<f64>) -> Vec<SweepPoint> {
    if turns.iter().all(|(_, turn)| turn.prediction.is_none_or(|given| given.confidence.is_none())) {
        return Vec::new();
    }
    let mut thresholds = Vec::from_iter((0..=100).map(|hundredths| f64::from(hundredths) / 100.0).chain(chosen));
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    let point = |threshold: f64| {
        let mut point = SweepPoint { threshold, ..SweepPoint::default() };
        for outcome in turns.iter().map(|(_, turn)| turn.outcome_at(threshold)) {
            point.correct += u64::from(outcome == Outcome::Correct);
            point.rejected += u64::from(outcome == Outcome::Rejected);
            point.wrong_action += u64::from(outcome.is_wrong_action());
            point.false_accept += u64::from(outcome == Outcome::FalseAccept);
        }
        point
    };
    thresholds.into_iter().map(point).collect()
}

/// Bands in their order, and other values with the lowest share correct first.
pub(super) fn slices(grouping: &Grouping, turns: &[Option<Judged<'_>>], ledger: &Ledger) -> Vec<Slice> {
    let slice = |(value, rows): &(String, Vec<usize>)| {
        let turns = Vec::from_iter(rows.iter().filter_map(|&row| Some((row, turns[row].as_ref()?))));
        let support = ledger.support(grouping, &Vec::from_iter(turns.iter().map(|turn| turn.0)));
        let thin = turns.len() < MIN_TURNS || support.is_thin;
        let mut figures = figures(&turns, ledger);
        if support.is_lone {
            let Rates { outcomes, wrong_action, intent_accuracy } = &mut figures.rates;
            outcomes.values_mut().chain([wrong_action, intent_accuracy]).for_each(|rate| rate.interval = None);
        }
        (!turns.is_empty()).then(|| Slice { value: value.clone(), speakers: support.speakers, figures, thin })
    };
    let mut slices: Vec<Slice> = grouping.groups.iter().filter_map(slice).collect();
    if !grouping.has_order {
        let correct = |slice: &Slice| slice.figures.rates.outcomes[&Outcome::Correct].rate.unwrap_or(f64::INFINITY);
        slices.sort_by(|a, b| correct(a).total_cmp(&correct(b)));
    }
    slices
}

impl Measure {
    /// The turn as a row of length 1 whose one error is the thing measured, if the measure covers it.
    pub(super) fn counts(self, outcome: Outcome) -> Option<Counts> {
        let is_one = match self {
            Self::Correct => outcome.is_of_command().then_some(outcome == Outcome::Correct)?,
            Self::WrongAction => outcome.is_wrong_action(),
        };
        Some(Counts { substitutions: is_one.into(), hits: (!is_one).into(), ..Counts::default() })
    }

    /// `ledger` holds this measure's counts.
    pub(super) fn comparisons(self, ledger: &Ledger, names: &[String]) -> impl Iterator<Item = Comparison> + use<> {
        ledger.comparisons(names).into_iter().map(move |pair| Comparison {
            measure: self,
            a: pair.a,
            b: pair.b,
            turns: pair.utterances,
            difference: pair.difference,
            interval: pair.interval.map(|ends| ends.map(|end| end.clamp(-1.0, 1.0))),
            p_value: pair.p_value,
        })
    }
}
