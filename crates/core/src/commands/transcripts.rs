//! Word errors in the turns that have text on both sides, from the same scorer as `score`.

use super::figures::Placed;
use super::summary::Transcripts;
use super::turn::TestSet;
use crate::stats::Ledger;
use crate::{Counts, Error, Hypothesis, Row, Rows, Run, Scored, Settings, Summary};

struct Texts<'a> {
    set: &'a TestSet,
    next: usize,
}

impl Rows for Texts<'_> {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        self.set.systems.iter().map(|system| system.name.clone()).collect()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Some(label) = self.set.labels.get(self.next) else { return Ok(false) };
        row.id.clone_from(&label.id);
        row.facts.language.clone_from(&label.facts.language);
        row.reference.set(label.text.as_deref().unwrap_or_default());
        row.hypotheses.resize_with(self.set.systems.len(), Hypothesis::default);
        for (hypothesis, system) in row.hypotheses.iter_mut().zip(&self.set.systems) {
            let text = system.predictions[self.next].as_ref().and_then(|given| given.text.as_deref());
            hypothesis.missing = label.text.is_none() || text.is_none();
            hypothesis.transcript.set(text.unwrap_or_default());
        }
        self.next += 1;
        Ok(true)
    }
}

pub(super) struct WordErrors {
    pub summary: Summary,
    /// By system and label.
    counts: Vec<Vec<Option<Counts>>>,
}

impl WordErrors {
    pub fn of(set: &TestSet, settings: &Settings, threads: Option<usize>) -> Result<Self, Error> {
        let settings = Settings { brief: true, skip_missing: true, slices: Vec::new(), ..settings.clone() };
        let mut counts = vec![Vec::new(); set.systems.len()];
        let sink = |_: &Row, scored: &[Scored]| {
            counts
                .iter_mut()
                .zip(scored)
                .for_each(|(all, scored)| all.push((!scored.skipped).then_some(scored.counts)));
            Ok(())
        };
        let run = Run { settings: &settings, threads, keep_alignments: false };
        let summary = run.score(&mut Texts { set, next: 0 }, sink)?.summary;
        Ok(Self { summary, counts })
    }

    pub fn block(&self, system: usize, turns: &[Placed<'_>], ledger: &Ledger) -> Option<Transcripts> {
        let mut block = Transcripts {
            unit: self.summary.unit.clone(),
            measure: self.summary.measure().0,
            totals: self.summary.systems[system].totals,
            ..Transcripts::default()
        };
        let mut rows = Vec::new();
        for &(row, turn) in turns {
            let Some(counts) = self.counts[system][row] else { continue };
            rows.push((row, [counts.errors(), counts.ref_len()]));
            *match (counts.errors() == 0, turn.outcome.is_right()) {
                (true, true) => &mut block.transcript_right_command_right,
                (true, false) => &mut block.transcript_right_command_wrong,
                (false, true) => &mut block.transcript_wrong_command_right,
                (false, false) => &mut block.transcript_wrong_command_wrong,
            } += 1;
        }
        let utterances = rows.len() as u64;
        let interval = ledger.error_rate_interval(&rows);
        (utterances > 0).then_some(Transcripts { utterances, interval, ..block })
    }
}
