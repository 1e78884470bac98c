//! Adding rows up, and turning the sums into a summary.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::method::{Asked, Method};
use super::notes::Seen;
use super::places::Places;
use super::worker::{Results, plainer_than};
use super::{Outcome, signature};
use crate::analysis::Tally;
use crate::analysis::confidence::Confidences;
use crate::analysis::confusions::Confusions;
use crate::analysis::each_term::EachTerm;
use crate::analysis::findings::{Entrant, Patterns};
use crate::punctuation::PunctuationTally;
use crate::stats::{Breakdown, Slices};
use crate::summary::{Analysis, NormalizerStep, SCHEMA, Slice, System};
use crate::weights::critical_kinds;
use crate::{Row, Summary, UnknownPair, ratio};

const ROWS_WORTH_A_THREAD: usize = 10_000;

#[derive(Clone, Default)]
struct SystemTotals {
    tally: Tally,
    missing: u64,
    patterns: Patterns,
    places: Places,
    each_term: EachTerm,
    confidences: Confidences,
    plainer: [(u64, u64); 2],
    punctuation: PunctuationTally,
}

pub(super) struct Totals {
    asked: Asked,
    names: Vec<String>,
    systems: Vec<SystemTotals>,
    breakdown: Breakdown,
    unknown_pairs: HashMap<(String, String), UnknownPair>,
    seen: Seen,
    /// Whether the summary may be made on two threads.
    pub may_spawn: bool,
}

impl Totals {
    pub(super) fn new(asked: Asked, names: Vec<String>) -> Self {
        Self {
            systems: vec![SystemTotals::default(); names.len()],
            names,
            breakdown: Breakdown::new(&asked.by),
            asked,
            unknown_pairs: HashMap::default(),
            seen: Seen::default(),
            may_spawn: false,
        }
    }

    pub(super) fn add(&mut self, row: &Row, results: &Results) {
        self.seen.add(row, results);
        for (system, hypothesis) in self.systems.iter_mut().zip(&row.hypotheses) {
            system.missing += u64::from(hypothesis.missing);
        }
        self.systems.iter_mut().zip(&results.punctuation).for_each(|(system, tally)| system.punctuation.add(tally));
        if self.asked.brief {
            let scored = self.systems.iter_mut().zip(&results.scored).filter(|(_, scored)| !scored.skipped);
            return scored.for_each(|(system, scored)| system.tally.add_row(scored.counts));
        }
        for ((system, found), plainer) in self.systems.iter_mut().zip(&results.found).zip(&results.plainer) {
            system.tally.add(&found.tally);
            system.patterns.add(&row.id, &found.signals, &found.savings);
            system.places.add(&row.id, &found.thickest);
            system.each_term.add(&found.term_uses);
            system.confidences.add(&found.confidence);
            system.plainer = [0, 1]
                .map(|level| (system.plainer[level].0 + plainer[level].0, system.plainer[level].1 + plainer[level].1));
            for pair in &found.unknown_pairs {
                let known = self.unknown_pairs.entry((pair.reference.clone(), pair.hypothesis.clone()));
                known.and_modify(|known| known.count += 1).or_insert_with(|| pair.clone());
            }
        }
        let tallies = results.found.iter().map(|found| &found.tally);
        let lines = results.found.iter().map(|found| &found.lines[..]);
        self.breakdown.add(&row.id, &row.facts, tallies, &row.speakers_of_lines(), lines);
        for (system, found) in results.found.iter().enumerate() {
            found.tally.for_each_counted(|kind, counts| self.breakdown.add_kind(system, kind, counts));
            self.breakdown.add_stretches(system, &found.stretches);
        }
    }

    pub(super) fn finish(self, method: &Method, confusions: &mut Confusions) -> Outcome {
        let mut summary = Summary {
            schema: SCHEMA,
            signature: method.signature.clone(),
            normalizer: self.asked.normalize,
            unit: signature::unit(&method.languages, self.seen.underscored),
            languages: method.languages.iter().map(|language| language.code.clone()).collect(),
            systems: (0..self.systems.len()).map(|system| self.system(system, confusions)).collect(),
            ..Summary::default()
        };
        if !self.asked.brief {
            summary.comparisons = self.breakdown.comparisons(&self.names);
            summary.resampling = self.breakdown.ledger().resampling();
            summary.warnings.extend(self.breakdown.warnings());
            summary.weights = Some(self.asked.weights.clone());
            summary.critical_kinds = critical_kinds(&self.asked.critical);
            summary.normalizer_steps = self.normalizer_steps();
        }
        self.seen.explain(method, &mut summary);

        let mut unknown_pairs: Vec<_> = self.unknown_pairs.into_iter().collect();
        unknown_pairs.sort_unstable_by(|a, b| (Reverse(a.1.count), &a.0).cmp(&(Reverse(b.1.count), &b.0)));
        Outcome { summary, unknown_pairs: unknown_pairs.into_iter().map(|entry| entry.1).collect() }
    }

    fn system(&self, index: usize, confusions: &mut Confusions) -> System {
        let SystemTotals { tally, missing, punctuation, .. } = &self.systems[index];
        System {
            name: self.names[index].clone(),
            utterances: tally.rows,
            missing: *missing,
            extra: 0,
            totals: tally.counts.into(),
            mer: tally.counts.mer(),
            wil: tally.counts.wil(),
            utterances_with_errors: tally.rows_with_errors,
            utterance_error_rate: ratio(tally.rows_with_errors, tally.rows),
            punctuation: self.asked.punctuation.then(|| punctuation.punctuation()),
            capitals: self.asked.punctuation.then(|| punctuation.capitals()),
            analysis: (!self.asked.brief).then(|| self.analysis(index, confusions)),
        }
    }

    fn analysis(&self, index: usize, confusions: &mut Confusions) -> Analysis {
        let asked = &self.asked;
        let SystemTotals { tally, places, each_term, confidences, .. } = &self.systems[index];
        let dialect = |tally: &Tally| asked.lexicon.then(|| tally.dialect());
        let terms = |tally: &Tally| (self.seen.terms || asked.terms).then(|| tally.terms());
        let kinds = |tally: &Tally| {
            let mut kinds = tally.kinds();
            asked.weights.own.keys().for_each(|&kind| _ = kinds.entry(kind).or_default());
            kinds
        };
        // The lines of a row are not examined for terms or dialect.
        let slices = self.breakdown.slices(index, |tally, slice, is_of_rows| Slice {
            kinds: kinds(tally),
            dialect: dialect(tally).filter(|_| is_of_rows),
            terms: terms(tally).filter(|_| is_of_rows),
            ..slice
        });
        let entrants = self.names.iter().zip(&self.systems);
        let entrants = Vec::from_iter(entrants.map(|(name, SystemTotals { tally, patterns, .. })| Entrant {
            name,
            counts: tally.counts,
            patterns,
        }));
        let severity = asked.severity.then(|| tally.severity.total());
        let units = tally.counts.ref_len();
        let mut kinds = kinds(tally);
        let ledger = self.breakdown.ledger();
        let resample = || ledger.interval(index, ledger.rows()).map(|found| found.0);
        let (interval, (confusions, confusions_by_kind)) = std::thread::scope(|scope| {
            let is_worth_a_thread = self.may_spawn && ledger.rows().len() > ROWS_WORTH_A_THREAD;
            let thread = is_worth_a_thread.then(|| std::thread::Builder::new().spawn_scoped(scope, resample).ok());
            kinds.iter_mut().for_each(|(&kind, figures)| figures.interval = self.breakdown.kind_interval(index, kind));
            let commonest = confusions.take_commonest(index);
            (thread.flatten().and_then(|thread| thread.join().ok()).unwrap_or_else(resample), commonest)
        });
        Analysis {
            interval,
            kinds,
            weighted_rate: tally.weighted_rate(),
            severity,
            severity_rate: severity.filter(|_| units > 0).map(|points| points / units as f64),
            severity_parts: tally.severity.parts(),
            critical_utterances: tally.critical_rows,
            critical_utterance_rate: ratio(tally.critical_rows, tally.rows),
            confusions,
            confusions_by_kind,
            findings: entrants[index].findings(&entrants).into_iter().map(|finding| places.locate(finding)).collect(),
            by_term: each_term.figures(),
            slice_gaps: slices
                .iter()
                .filter_map(|(column, slices)| Some((column.clone(), Slices::gap(slices)?)))
                .collect(),
            slices,
            dialect: dialect(tally),
            terms: terms(tally),
            confidence: confidences.figures(tally.counts, asked.hide_below, asked.error_target),
        }
    }

    fn normalizer_steps(&self) -> Vec<NormalizerStep> {
        let normalizer = self.asked.normalize;
        let chosen: Vec<_> = self.systems.iter().map(|system| system.tally.counts.rate()).collect();
        let step = |(level, &normalizer): (usize, &crate::Normalizer)| {
            let rate = |system: &SystemTotals| {
                let (errors, ref_len) = system.plainer[level];
                ratio(errors, ref_len)
            };
            let rates: Vec<_> = self.systems.iter().map(rate).collect();
            let swaps_with = |a: usize| (0..rates.len()).any(|b| rates[a] < rates[b] && chosen[a] > chosen[b]);
            NormalizerStep { normalizer, order_differs: (0..rates.len()).any(swaps_with), rates }
        };
        let mut steps: Vec<_> = plainer_than(normalizer).iter().enumerate().map(step).collect();
        if !steps.is_empty() {
            steps.push(NormalizerStep { normalizer, rates: chosen, order_differs: false });
        }
        steps
    }
}
