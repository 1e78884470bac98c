//! The whole numbers behind the analysis. They add, so threads and slices cannot change a figure.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::padded;
use super::severity::Severity;
use crate::summary::{Causes, Dialect, KindFigures, Terms};
use crate::text::Place;
use crate::{Counts, ErrorKind, Kind, is_default, ratio};

/// Weights are summed in millionths, since a sum of floats depends on its order.
const WEIGHT_SCALE: f64 = 1e6;

pub(super) fn scaled(weight: f64) -> u64 {
    (weight * WEIGHT_SCALE + 0.5) as u64
}

pub(super) fn unscaled(weight: u64) -> f64 {
    weight as f64 / WEIGHT_SCALE
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TermTally {
    pub ref_len: u64,
    pub errors: u64,
    pub spoken: u64,
    pub written: u64,
    pub correct: u64,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub rows: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rows_with_errors: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub critical_rows: u64,
    pub counts: Counts,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub severity: Severity,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "padded")]
    kind_errors: [u64; Kind::COUNT],
    #[serde(deserialize_with = "padded")]
    kind_units: [u64; Kind::COUNT],
    /// The errors and reference units of the user's kinds that have any.
    #[serde(default, skip_serializing_if = "is_default")]
    own_kinds: BTreeMap<ErrorKind, [u64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub terms: TermTally,
    /// The errors left once faithful variants are forgiven.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialect: Causes,
}

impl Tally {
    pub(crate) fn of_row(counts: Counts) -> Self {
        let mut tally = Self::default();
        tally.add_row(counts);
        tally
    }

    pub(crate) fn add_row(&mut self, counts: Counts) {
        self.rows += 1;
        self.rows_with_errors += u64::from(counts.errors() > 0);
        self.counts += counts;
    }

    #[inline(always)]
    pub(super) fn add_units(&mut self, kind: ErrorKind, units: u64) {
        match kind.built_in() {
            Some(kind) => self.kind_units[kind as usize] += units,
            None => self.add_own_units(kind, units),
        }
    }

    /// Adds a unit of its kind for each of `places`.
    pub(super) fn add_units_of(&mut self, places: &[Place]) {
        static ONE_OF: [u64; Kind::COUNT] = [1, 1 << 8, 1 << 16, 1 << 24, 1 << 32, 1 << 40, 1 << 48, 1 << 56];
        for chunk in places.chunks(u8::MAX.into()) {
            // One number holds all the counts, so that no sum waits for memory.
            let packed = chunk.iter().map(|place| ONE_OF[place.kind as usize]).sum::<u64>();
            self.kind_units.iter_mut().zip(packed.to_le_bytes()).for_each(|(sum, count)| *sum += u64::from(count));
        }
    }

    #[cold]
    fn add_own_units(&mut self, kind: ErrorKind, units: u64) {
        self.own_kinds.entry(kind).or_default()[1] += units;
    }

    pub(super) fn add_error(&mut self, kind: ErrorKind, weight: u64, is_critical: bool) {
        match kind.built_in() {
            Some(kind) => self.kind_errors[kind as usize] += 1,
            None => self.own_kinds.entry(kind).or_default()[0] += 1,
        }
        self.weight = self.weight.saturating_add(weight);
        self.severity.add_error(kind, weight, is_critical);
        self.critical_rows |= u64::from(is_critical);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.rows_with_errors += other.rows_with_errors;
        self.critical_rows += other.critical_rows;
        self.counts += other.counts;
        self.weight = self.weight.saturating_add(other.weight);
        self.severity.add(&other.severity);
        for kind in 0..Kind::COUNT {
            self.kind_errors[kind] += other.kind_errors[kind];
            self.kind_units[kind] += other.kind_units[kind];
        }
        for (&kind, [errors, units]) in &other.own_kinds {
            let sums = self.own_kinds.entry(kind).or_default();
            *sums = [sums[0] + errors, sums[1] + units];
        }
        self.terms.ref_len += other.terms.ref_len;
        self.terms.errors += other.terms.errors;
        self.terms.spoken += other.terms.spoken;
        self.terms.written += other.terms.written;
        self.terms.correct += other.terms.correct;
        self.dialect.normalization += other.dialect.normalization;
        self.dialect.noise += other.dialect.noise;
        self.dialect.phonetic += other.dialect.phonetic;
    }

    pub(crate) fn weight(&self) -> f64 {
        unscaled(self.weight)
    }

    pub(crate) fn weighted_rate(&self) -> Option<f64> {
        ratio(self.weight, self.counts.ref_len()).map(|scaled| scaled / WEIGHT_SCALE)
    }

    /// The errors and reference units of every built-in kind, and of the user's kinds that have either.
    pub(crate) fn each_kind(&self) -> impl Iterator<Item = (ErrorKind, u64, u64)> {
        let built_in = |&kind: &Kind| (kind.into(), self.kind_errors[kind as usize], self.kind_units[kind as usize]);
        let own = self.own_kinds.iter().map(|(&kind, &[errors, units])| (kind, errors, units));
        Kind::VARIANTS.iter().map(built_in).chain(own)
    }

    pub(crate) fn kinds(&self) -> BTreeMap<ErrorKind, KindFigures> {
        let figures = |errors, ref_len| KindFigures { errors, ref_len, rate: ratio(errors, ref_len), interval: None };
        self.each_kind().map(|(kind, errors, ref_len)| (kind, figures(errors, ref_len))).collect()
    }

    /// Gives `visit` the errors and N of each kind that has either.
    #[inline]
    pub(crate) fn for_each_counted(&self, mut visit: impl FnMut(ErrorKind, [u64; 2])) {
        for ((&kind, &errors), &units) in Kind::VARIANTS.iter().zip(&self.kind_errors).zip(&self.kind_units) {
            if errors | units != 0 {
                visit(kind.into(), [errors, units]);
            }
        }
        self.own_kinds.iter().filter(|entry| *entry.1 != [0; 2]).for_each(|(&kind, &counts)| visit(kind, counts));
    }

    pub(crate) fn terms(&self) -> Terms {
        let TermTally { ref_len, errors, spoken, written, correct } = self.terms;
        let u_ref_len = self.counts.ref_len() - ref_len;
        Terms {
            b_wer: ratio(errors, ref_len),
            u_wer: ratio(self.counts.errors() - errors, u_ref_len),
            precision: ratio(correct, written),
            recall: ratio(correct, spoken),
            b_ref_len: ref_len,
            u_ref_len,
            spoken,
            written,
            correct,
            invented: written - correct,
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        let causes = self.dialect;
        let errors = self.counts.errors();
        let ref_len = self.counts.ref_len();
        let unforgiven = causes.normalization + causes.noise + causes.phonetic;
        Dialect {
            raw_wer: self.counts.rate(),
            faithful_wer: ratio(unforgiven, ref_len),
            penalty: ratio(errors - unforgiven, ref_len),
            faithful_variants: errors - unforgiven,
            hallucination_rate: ratio(unforgiven, errors),
            overcorrections: causes.normalization,
            overcorrection_rate: ratio(causes.normalization, unforgiven),
            overcorrections_per_100_words: ratio(100 * causes.normalization, ref_len),
            causes,
        }
    }
}
