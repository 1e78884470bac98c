//! A job's notes, warnings and progress, on standard error.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use misheard_jobs::{Progress, Sink};

use crate::output;

const BAR_STEPS: u64 = 1000;

/// A bar is drawn only on a terminal, and is gone when this is dropped.
#[derive(Default)]
pub(crate) struct Terminal {
    bar: Mutex<Option<ProgressBar>>,
}

impl Sink for Terminal {
    fn note(&self, text: &str) {
        output::note(text);
    }

    fn warning(&self, text: &str) {
        output::warning(text);
    }

    fn progress(&self, progress: Progress) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Scoring(share) => {
                bar.get_or_insert_with(|| new_bar("{spinner} scoring {wide_bar} {percent}% {elapsed}", BAR_STEPS))
                    .set_position((share * BAR_STEPS as f64) as u64);
            }
            Progress::Finished => *bar = None,
        }
    }
}

fn new_bar(template: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(150));
    }
    bar
}
