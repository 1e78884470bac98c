//! Deletions and insertions at each threshold of the voice detector.

use std::collections::BTreeMap;

use misheard_core::Counts;
use misheard_core::bench::SweepPoint;
use misheard_systems::Mode;

use super::Evaluator;
use crate::Result;
use crate::folder::Folder;

impl Evaluator<'_> {
    /// Before correction, and with the threshold in use among the plan's.
    pub(super) fn sweep(&self, folder: &Folder, system: usize) -> Result<Vec<SweepPoint>> {
        let Some(local) = self.plan.systems[system].local().filter(|_| self.plan.sweep.systems.contains(&system))
        else {
            return Ok(Vec::new());
        };
        let in_use = local.options.voice_threshold();
        let mut thresholds = Vec::from_iter(self.plan.thresholds.iter().map(|&at| at as f32).chain(in_use));
        thresholds.sort_by(f32::total_cmp);
        thresholds.dedup();
        let point = |threshold: f32| {
            let mut all = Counts::default();
            let mut conditions = BTreeMap::new();
            for &condition in &self.plan.sweep.conditions {
                let row = |item| {
                    let recognition =
                        self.recognition(folder, self.task(system, condition, item), Mode::Swept(threshold))?;
                    Ok(self.row(item, condition, [recognition.reply.transcript.clone()]))
                };
                let rows = self.set.items.iter().filter(|item| item.has_text).map(row).collect::<Result<Vec<_>>>()?;
                let totals = self.score_variants(&rows, &["raw"])?.0.systems[0].totals;
                all += totals.counts;
                conditions.insert(self.plan.conditions[condition].name.clone(), totals);
            }
            let in_use = in_use == Some(threshold);
            let threshold = (f64::from(threshold) * 1e6).round() / 1e6;
            Ok(SweepPoint { threshold, in_use, totals: all.into(), conditions })
        };
        thresholds.into_iter().map(point).collect()
    }
}
