//! How far apart the systems' transcripts are, for a set with no references.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use misheard_core::disagreement::{Disagreement, Distance, Output, Pair, Slice};
use misheard_core::{Counts, Row, Run, Scored, Settings, ratio};

use super::Evaluator;
use super::condition::Evaluated;
use super::passages::Passages;
use super::scoring::RowsInMemory;
use crate::{Folder, Result};

const MAX_PASSAGES: usize = 50;

fn add(distance: &mut Distance, counts: &Counts) {
    let written = counts.hits + counts.substitutions + counts.insertions;
    distance.edits += counts.errors();
    distance.length += counts.ref_len().max(written);
    distance.rate = ratio(distance.edits, distance.length);
}

/// Counts one more recording, on which some pairs of systems have these `counts`.
fn add_recording(distance: &mut Distance, counts: &[Counts]) {
    distance.recordings += u64::from(!counts.is_empty());
    distance.identical += u64::from(!counts.is_empty() && counts.iter().all(|counts| counts.errors() == 0));
    counts.iter().for_each(|counts| add(distance, counts));
}

impl Evaluator<'_> {
    /// `shown` is a condition that every system has.
    pub(super) fn disagreement(&self, folder: &Folder, evaluated: &[Evaluated], shown: usize) -> Result<Disagreement> {
        let mut all = Disagreement { condition: self.plan.conditions[shown].name.clone(), ..Disagreement::default() };
        // By recording, the counts of each pair that both answered.
        let mut by_row = vec![Vec::new(); self.set.items.len()];
        for (condition, own) in evaluated.iter().enumerate() {
            let names = Vec::from_iter(own.systems.iter().flatten().map(|result| result.cell.name.clone()));
            for first in 0..names.len() {
                let (summary, rows) = self.against(own, first, &names)?;
                for (later, b) in names[first..].iter().enumerate().skip(1) {
                    let mut distance = Distance::default();
                    rows.iter().for_each(|row| add_recording(&mut distance, row[later].as_slice()));
                    let condition = self.plan.conditions[condition].name.clone();
                    all.pairs.push(Pair { condition, a: names[first].clone(), b: b.clone(), distance });
                }
                if condition == shown {
                    by_row.iter_mut().zip(&rows).for_each(|(all, row)| all.extend(row[1..].iter().flatten()));
                    let lengths = rows.iter().filter_map(|row| Some(row[0]?.ref_len()));
                    all.systems.push(Output {
                        name: names[first].clone(),
                        recordings: lengths.clone().count() as u64,
                        empty: lengths.clone().filter(|&length| length == 0).count() as u64,
                        length: lengths.sum(),
                    });
                    all.units = summary.measure().1;
                    all.unit = summary.unit;
                    all.signature = summary.signature;
                }
            }
        }
        all.slices = self.slices(&by_row);

        let mut worst = Vec::from_iter(by_row.iter().map(|row| row.iter().map(Counts::errors).sum::<u64>()).zip(0..));
        worst.sort_by_key(|&(edits, row)| (Reverse(edits), row));
        let names = Vec::from_iter(self.plan.systems.iter().map(|system| system.name.as_str()));
        let mut finder = Passages::new(&self.scoring.rules.settings, &names);
        let mut passages = Vec::new();
        for (_, item) in worst.into_iter().filter(|&(edits, _)| edits > 0).take(MAX_PASSAGES) {
            let turn: &super::scoring::Turn = &evaluated[shown].turns[item];
            passages.extend(finder.of(&turn.row)?.into_iter().map(|passage| (item, passage)));
        }
        passages.sort_by_key(|(_, passage)| Reverse(passage.differing));
        passages.truncate(MAX_PASSAGES);
        self.save_passages(folder, shown, &mut passages)?;
        all.passages = passages.into_iter().map(|(_, passage)| passage).collect();
        Ok(all)
    }

    /// Scores system `first` and those after it as if it were the reference. `None` where either failed.
    fn against(
        &self,
        evaluated: &Evaluated,
        first: usize,
        names: &[String],
    ) -> Result<(misheard_core::Summary, Vec<Vec<Option<Counts>>>)> {
        let rows = Vec::from_iter(evaluated.turns.iter().map(|turn| {
            let mut hypotheses = turn.row.hypotheses[first..].to_vec();
            let has_failed = hypotheses[0].missing;
            hypotheses.iter_mut().for_each(|hypothesis| hypothesis.missing |= has_failed);
            let mut row = Row { id: turn.row.id.clone(), hypotheses, facts: turn.row.facts.clone(), ..Row::default() };
            row.reference.set(&row.hypotheses[0].transcript.text);
            row
        }));
        let own = self.scoring.rules.settings.clone();
        let settings = &Settings { brief: true, skip_missing: true, slices: Vec::new(), ..own };
        let mut counts = Vec::new();
        let keep = |_: &Row, scored: &[Scored]| {
            counts.push(scored.iter().map(|scored| Some(scored.counts).filter(|_| !scored.skipped)).collect());
            Ok(())
        };
        let mut rows = RowsInMemory { systems: names[first..].to_vec(), rows: rows.iter() };
        let outcome = Run { settings, threads: self.threads, keep_alignments: false }.score(&mut rows, keep)?;
        Ok((outcome.summary, counts))
    }

    fn slices(&self, by_row: &[Vec<Counts>]) -> BTreeMap<String, Vec<Slice>> {
        let settings = &self.scoring.rules.settings;
        let columns = settings.columns();
        let slices = |by: &Vec<String>| {
            let places = Vec::from_iter(by.iter().filter_map(|name| columns.iter().position(|column| column == name)));
            let mut distances = BTreeMap::<String, Distance>::new();
            for (item, counts) in self.set.items.iter().zip(by_row).filter(|(_, counts)| !counts.is_empty()) {
                let values = places.iter().map(|&at| item.row.facts.columns.get(at).map_or("", String::as_str));
                add_recording(distances.entry(Vec::from_iter(values).join(", ")).or_default(), counts);
            }
            let mut slices = Vec::from_iter(distances.into_iter().map(|(value, distance)| Slice { value, distance }));
            slices.sort_by(|a, b| b.distance.rate.unwrap_or(0.0).total_cmp(&a.distance.rate.unwrap_or(0.0)));
            (!slices.is_empty()).then(|| (by.join(","), slices))
        };
        settings.slices.iter().filter_map(slices).collect()
    }
}
