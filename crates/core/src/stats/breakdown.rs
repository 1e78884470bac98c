//! A set's rows by system, kind and slice, and the tests between systems within each.

use std::collections::BTreeMap;

use super::comparisons::correct_by_holm;
use super::jackknife::rate_interval;
use super::kinds::{KindLedger, SmallCounts};
use super::ledger::Paired;
use super::slices::is_small;
use super::speakers::MIN_GROUPS;
use super::{Grouping, Ledger, Slices, Stretches};
use crate::analysis::Tally;
use crate::summary::{Comparison, Difference, Interval, Resampled, Slice, SliceDifference};
use crate::{ErrorKind, Facts, Settings, ratio};

/// With more systems than this, only the pairs that hold the best one are tested within kinds and slices.
const MAX_FOR_ALL_PAIRS: usize = 6;

/// Rows, or parts of rows, with the slices that they fall into.
pub(super) struct Level {
    pub ledger: Ledger,
    pub slices: Slices,
    has_lines: bool,
}

impl Level {
    /// A tally of no rows is that of a system that was not scored here.
    fn add<'a>(&mut self, id: &str, facts: &Facts, tallies: impl ExactSizeIterator<Item = &'a Tally> + Clone) {
        let counts = tallies.clone().map(|tally| (tally.rows > 0).then_some(tally.counts));
        self.ledger.add(id, &facts.speaker, &facts.recording, counts);
        self.slices.add(facts, tallies);
    }
}

pub(crate) struct Breakdown {
    pub(super) rows: Level,
    /// For the slices by speaker: a row of several speakers is here once for each of its lines.
    by_speaker: Option<(usize, Level)>,
    pub(super) kinds: KindLedger,
}

impl Breakdown {
    pub(crate) fn new(by: &[Vec<String>]) -> Self {
        let settings = Settings { slices: by.to_vec(), ..Settings::default() };
        let columns = settings.columns();
        let speaker = settings.speaker_column();
        let (by_speaker, others): (Vec<_>, Vec<_>) =
            by.iter().cloned().partition(|by| speaker.is_some_and(|at| by.contains(&columns[at])));
        let level = |by: &[Vec<String>]| Level {
            ledger: Ledger::default(),
            slices: Slices::new(by, &columns),
            has_lines: false,
        };
        let by_speaker = speaker.map(|at| (at, level(&by_speaker)));
        Self { rows: level(&others), by_speaker, kinds: KindLedger::default() }
    }

    /// Takes a row with each system's tally. Where the row has several speakers, `speakers` names that of each line,
    /// and `lines` may give each system's tally on each.
    pub(crate) fn add<'a>(
        &mut self,
        id: &str,
        facts: &Facts,
        tallies: impl ExactSizeIterator<Item = &'a Tally> + Clone,
        speakers: &[String],
        lines: impl ExactSizeIterator<Item = &'a [Tally]> + Clone,
    ) {
        self.rows.add(id, facts, tallies.clone());
        if !speakers.is_empty() {
            self.rows.ledger.add_speakers(speakers.iter());
        }
        let Some((column, level)) = &mut self.by_speaker else { return };
        if lines.clone().all(<[Tally]>::is_empty) {
            return level.add("", facts, tallies);
        }
        level.has_lines = true;
        let mut facts = facts.clone();
        facts.columns.resize(facts.columns.len().max(*column + 1), String::new());
        let unscored = Tally::default();
        for (line, speaker) in speakers.iter().enumerate() {
            facts.speaker.clone_from(speaker);
            facts.columns[*column].clone_from(speaker);
            level.add("", &facts, lines.clone().map(|lines| lines.get(line).unwrap_or(&unscored)));
        }
    }

    /// Gives one system's errors and N of a kind on the row that was added last.
    #[inline]
    pub(crate) fn add_kind(&mut self, system: usize, kind: ErrorKind, counts: [u64; 2]) {
        let ledger = &self.rows.ledger;
        self.kinds.set(kind, [system, ledger.counts.len()], ledger.rows().end - 1, counts);
    }

    /// Gives where one system's errors lie in the row that was added last.
    pub(crate) fn add_stretches(&mut self, system: usize, stretches: &Stretches) {
        if !stretches.is_empty() {
            let ledger = &mut self.rows.ledger;
            ledger.stretches.insert([system, ledger.groups.len() - 1], stretches.clone());
        }
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        &self.rows.ledger
    }

    pub(super) fn levels(&self) -> impl Iterator<Item = &Level> {
        [&self.rows].into_iter().chain(self.by_speaker.as_ref().map(|by_speaker| &by_speaker.1))
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        // Each level meets every column.
        let of_columns = self.levels().last().into_iter().flat_map(|level| level.slices.warnings());
        of_columns.chain(self.levels().flat_map(|level| level.slices.date_warnings())).collect()
    }

    /// One system's slices by column. `finish` adds the blocks that the run has, and is told whether the slice is made
    /// of whole rows.
    pub(crate) fn slices(
        &self,
        system: usize,
        finish: impl Fn(&Tally, Slice, bool) -> Slice,
    ) -> BTreeMap<String, Vec<Slice>> {
        let figures = |level: &Level| {
            level.slices.figures(system, &level.ledger, |tally, slice| finish(tally, slice, !level.has_lines))
        };
        self.levels().flat_map(figures).collect()
    }

    pub(crate) fn kind_interval(&self, system: usize, kind: ErrorKind) -> Option<Interval> {
        let counts = &self.kinds.0.iter().find(|known| known.0 == kind)?.1[system];
        let rows = counts.counted().map(|(row, [errors, length])| (row, [errors.into(), length.into(), 0, 0]));
        if !self.ledger().has_names() {
            return rate_interval(rows.map(|row| row.1));
        }
        let (of, units) = self.ledger().units(rows);
        rate_interval(units).filter(|_| of != Resampled::Rows || !self.has_groups())
    }

    /// Whether the set has several speakers or recordings, so that the rows of just one show nothing of the rest.
    fn has_groups(&self) -> bool {
        let groups = &self.ledger().groups;
        [0, 1].into_iter().any(|level| {
            let mut named = groups.iter().map(|row| row[level]).filter(|&group| group != super::ledger::UNKNOWN);
            named.next().is_some_and(|first| named.any(|group| group != first))
        })
    }

    /// Two systems on the words of one kind, over at least `least` speakers or recordings.
    pub(super) fn paired_on_kind(&self, systems: [usize; 2], counts: &[SmallCounts], least: usize) -> Paired {
        let ledger = self.ledger();
        let shared = ledger.rows().filter(|&row| ledger.both(systems, row).is_some());
        let rows = shared.map(|row| (row, systems.map(|system| counts[system].get(row))));
        ledger.paired(least, rows.filter(|row| row.1 != [[0; 2]; 2]))
    }

    /// Every pair of systems: overall, by kind and by slice.
    pub(crate) fn comparisons(&self, names: &[String]) -> Vec<Comparison> {
        let mut comparisons = self.ledger().comparisons(names);
        let best = (names.len() > MAX_FOR_ALL_PAIRS).then(|| self.best_system());
        let mut tested = Vec::from_iter(self.ledger().pairs().zip(&mut comparisons));
        tested.retain(|(pair, _)| best.is_none_or(|best| pair.contains(&best)));
        if tested.is_empty() {
            return comparisons;
        }

        let has_groups = self.has_groups();
        for (pair, comparison) in &mut tested {
            for (kind, counts) in &self.kinds.0 {
                let Paired { test, of, total } = self.paired_on_kind(*pair, counts, 2);
                let has_no_errors = total[0] + total[2] == 0;
                let test = if has_no_errors || (has_groups && of == Resampled::Rows) { untested(test) } else { test };
                comparison.kinds.extend(test.difference.map(|_| (*kind, test)));
            }
        }
        correct(tested.iter_mut().flat_map(|(_, comparison)| comparison.kinds.values_mut()));

        for Level { ledger, slices, .. } in self.levels() {
            for grouping in slices.groupings(ledger) {
                let mut all = Vec::from_iter(tested.iter().map(|(pair, _)| within_slices(ledger, &grouping, *pair)));
                correct(all.iter_mut().flatten().map(|slice| &mut slice.test));
                for ((_, comparison), slices) in tested.iter_mut().zip(all) {
                    comparison.slices.insert(grouping.name.clone(), slices);
                }
            }
        }
        comparisons
    }

    /// The first of those with the lowest rate.
    fn best_system(&self) -> usize {
        let rate = |rows: &Vec<Option<[u32; 2]>>| {
            let [errors, length] = [0, 1].map(|part| rows.iter().flatten().map(|row| u64::from(row[part])).sum());
            ratio(errors, length).unwrap_or(f64::INFINITY)
        };
        let rates = self.ledger().counts.iter().map(rate).enumerate();
        rates.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
    }
}

fn within_slices(ledger: &Ledger, grouping: &Grouping, pair: [usize; 2]) -> Vec<SliceDifference> {
    let slice = |(value, rows): &(String, Vec<usize>)| {
        let shared = Vec::from_iter(rows.iter().filter_map(|&row| ledger.both(pair, row)));
        let rows = Vec::from_iter(shared.iter().map(|row| row.0));
        let Paired { test, of, total } = ledger.paired(2, shared.into_iter());
        let few_drawn =
            of == Resampled::Recordings && ledger.named(1, rows.iter().copied()).iter().sum::<usize>() < MIN_GROUPS;
        let is_thin = few_drawn || is_small(rows.len(), total[1] as u64) || ledger.support(grouping, &rows).is_thin;
        let test = if is_thin { untested(test) } else { test };
        test.difference.map(|_| SliceDifference { value: value.clone(), test })
    };
    grouping.groups.iter().filter_map(slice).collect()
}

pub(super) fn untested(test: Difference) -> Difference {
    Difference { difference: test.difference, ..Difference::default() }
}

pub(super) fn correct<'a>(tests: impl Iterator<Item = &'a mut Difference>) {
    correct_by_holm(tests.map(|test| (test.uncorrected_p_value, &mut test.p_value)));
}
