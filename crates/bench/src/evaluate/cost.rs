//! What a system's transcripts cost.

use misheard_core::bench::Cost;
use misheard_systems::Mode;

use super::Evaluator;
use crate::Result;
use crate::folder::Folder;

impl Evaluator<'_> {
    /// Each of two twins shows the whole cost, since either would have it alone.
    pub(super) fn cost(&self, folder: &Folder, system: usize) -> Result<Option<Cost>> {
        let planned = &self.plan.systems[system];
        let Some(price_per_hour) = planned.price_per_hour else { return Ok(None) };
        if !planned.takes_audio() {
            return Ok(Some(Cost { price_per_hour, hours: None, total: None }));
        }
        let mut seconds = 0.0;
        for condition in 0..self.plan.conditions.len() {
            for item in &self.set.items {
                let recognition = self.recognition(folder, self.task(system, condition, item), Mode::Batch)?;
                if recognition.reply.failure.is_none() {
                    seconds += recognition.source.seconds;
                }
            }
        }
        let hours = seconds / 3600.0;
        Ok(Some(Cost { price_per_hour, hours: Some(hours), total: Some(hours * price_per_hour) }))
    }
}
