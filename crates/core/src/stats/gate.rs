//! Whether a later run is worse than an earlier one: overall, in a kind of word or in a slice.

use serde::Serialize;

use super::Breakdown;
use super::breakdown::{Level, correct, untested};
use super::ledger::Paired;
use super::saved::{SavedRow, SavedRows};
use super::speakers::MIN_GROUPS;
use crate::summary::{Difference, LEVEL, Resampled};
use crate::{ErrorKind, ratio};

const MAX_EXAMPLE_IDS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gate {
    /// By how much a rate may rise.
    pub limit: f64,
    pub passed: bool,
    /// How many rates were tested.
    pub tests: u64,
    /// The rates that rose by more than the limit: those that fail the gate first, then the largest rise first.
    pub rises: Vec<Rise>,
    /// The rows that could not be compared, for each pair that has any.
    pub missing: Vec<MissingRows>,
    /// Systems of the earlier run that the later one lacks. They fail the gate.
    pub absent_systems: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "where", rename_all = "snake_case")]
pub enum Scope {
    Overall,
    Kind { kind: ErrorKind },
    Slice { column: String, value: String },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rise {
    pub earlier: String,
    pub later: String,
    #[serde(flatten)]
    pub scope: Scope,
    pub earlier_rate: Option<f64>,
    pub later_rate: Option<f64>,
    #[serde(flatten)]
    pub test: Difference,
    /// What the test took to be independent.
    pub tested_over: Resampled,
    /// False where the rise could be chance.
    pub failed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MissingRows {
    pub earlier: String,
    pub later: String,
    /// Rows that only the earlier system has a hypothesis for. They fail the gate.
    pub lost: u64,
    /// The first of them.
    pub lost_ids: Vec<String>,
    /// Rows that the earlier system has no hypothesis for.
    pub missing_earlier: u64,
    /// Rows that both have one for. With none, the gate fails.
    pub compared: u64,
}

impl MissingRows {
    pub fn fails(&self) -> bool {
        self.lost > 0 || self.compared == 0
    }
}

impl SavedRows {
    /// Tests each of `pairs`, an earlier system and a later one, on the rows that both have a hypothesis for.
    /// `references` is the size of the set, with the rows that every system skipped.
    ///
    /// The overall rates are one family of tests, and all kinds and slices another. Each family is held to
    /// [`LEVEL`] for a change either way, and so to half of that for a rise.
    pub fn gate(&self, pairs: &[[usize; 2]], references: u64, absent_systems: Vec<String>, limit: f64) -> Gate {
        let breakdown = self.breakdown(|result| !result.missing);
        let mut rises = Vec::new();
        for &pair in pairs {
            let [earlier, later] = pair.map(|system| &self.systems[system]);
            rises.extend(breakdown.all_tests(pair).into_iter().map(|(scope, Paired { test, of, total })| Rise {
                earlier: earlier.clone(),
                later: later.clone(),
                scope,
                earlier_rate: ratio(total[2] as u64, total[3] as u64),
                later_rate: ratio(total[0] as u64, total[1] as u64),
                test,
                tested_over: of,
                failed: false,
            }));
        }
        for overall in [true, false] {
            let family = rises.iter_mut().filter(|rise| (rise.scope == Scope::Overall) == overall);
            correct(family.map(|rise| &mut rise.test));
        }
        let tests = rises.iter().filter(|rise| rise.test.p_value.is_some()).count() as u64;
        let size = |rise: &Rise| rise.test.difference.unwrap_or(0.0);
        // A rise of exactly the limit must pass, whichever way its subtraction rounds.
        rises.retain(|rise| size(rise) > limit + 1e-12);
        for rise in &mut rises {
            // One row has no test. Nothing then shows that an overall rise is chance, so it fails.
            rise.failed = rise.test.p_value.map_or(rise.scope == Scope::Overall, |p_value| p_value < LEVEL);
        }
        rises.sort_by(|a, b| {
            let rank = |rise: &Rise| (!rise.failed, rise.scope != Scope::Overall);
            rank(a).cmp(&rank(b)).then(size(b).total_cmp(&size(a)))
        });
        let missing = Vec::from_iter(pairs.iter().filter_map(|&pair| self.missing(pair, references)));
        let failed = rises.iter().any(|rise| rise.failed) || missing.iter().any(MissingRows::fails);
        Gate { limit, passed: !failed && absent_systems.is_empty(), tests, rises, missing, absent_systems }
    }

    fn missing(&self, [earlier, later]: [usize; 2], references: u64) -> Option<MissingRows> {
        let has = |row: &SavedRow, system: usize| {
            row.results.get(system).is_some_and(|result| result.as_ref().is_some_and(|result| !result.missing))
        };
        let had = self.rows.iter().filter(|row| has(row, earlier));
        let lost = had.clone().filter(|row| !has(row, later));
        let had = had.count() as u64;
        let lost_count = lost.clone().count() as u64;
        let missing = MissingRows {
            earlier: self.systems[earlier].clone(),
            later: self.systems[later].clone(),
            lost: lost_count,
            lost_ids: lost.take(MAX_EXAMPLE_IDS).map(|row| row.id.clone()).collect(),
            missing_earlier: references.saturating_sub(had),
            compared: had - lost_count,
        };
        (missing.fails() || missing.missing_earlier > 0).then_some(missing)
    }
}

impl Breakdown {
    /// A gate asks about this very set. So where the set has too few speakers or recordings to test over, it tests
    /// over rows, rather than let any fault through for want of speakers.
    fn all_tests(&self, pair: [usize; 2]) -> Vec<(Scope, Paired)> {
        let overall =
            self.ledger().paired(MIN_GROUPS, self.ledger().rows().filter_map(|row| self.ledger().both(pair, row)));
        let least = if overall.of == Resampled::Rows { MIN_GROUPS } else { 2 };
        let mut tests = vec![(Scope::Overall, overall)];
        for (kind, counts) in &self.kinds.0 {
            tests.push((Scope::Kind { kind: *kind }, self.paired_on_kind(pair, counts, MIN_GROUPS)));
        }
        for level in self.levels() {
            level.add_tests(pair, least, &mut tests);
        }
        tests
    }
}

impl Level {
    /// Tests each slice over at least `least` speakers or recordings. The rows of one speaker among several are not
    /// independent, and say nothing of that speaker's group, so such a slice gets no test.
    fn add_tests(&self, pair: [usize; 2], least: usize, tests: &mut Vec<(Scope, Paired)>) {
        let Self { ledger, slices, .. } = self;
        let has_speakers = ledger.named(0, ledger.rows())[0] > 1;
        for grouping in slices.groupings(ledger) {
            let least = if grouping.names_groups.contains(&true) { MIN_GROUPS } else { least };
            for (value, rows) in &grouping.groups {
                let mut paired = ledger.paired(least, rows.iter().filter_map(|&row| ledger.both(pair, row)));
                let support = ledger.support(&grouping, rows);
                if support.is_lone && (has_speakers || support.speakers.is_none()) {
                    paired.test = untested(paired.test);
                    paired.of = if support.speakers.is_some() { Resampled::Speakers } else { Resampled::Recordings };
                }
                tests.push((Scope::Slice { column: grouping.name.clone(), value: value.clone() }, paired));
            }
        }
    }
}
