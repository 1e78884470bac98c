//! A job's notes, warnings and progress, on standard error.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use misheard_jobs::{Progress, Sink};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::output;

const BAR_STEPS: u64 = 1000;
/// Smaller files come too fast to be worth a word.
const MIN_SHOWN_DOWNLOAD: u64 = 10_000_000;

/// A bar is drawn only on a terminal, and is gone when this is dropped.
#[derive(Default)]
pub(crate) struct Terminal {
    bar: Mutex<Option<ProgressBar>>,
    /// Its message is the file's name.
    download: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints with the bar out of the way.
    fn above_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &*self.bar() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Sink for Terminal {
    fn note(&self, text: &str) {
        self.above_bar(|| output::note(text));
    }

    fn warning(&self, text: &str) {
        self.above_bar(|| output::warning(text));
    }

    fn failure(&self, text: &str) {
        self.above_bar(|| output::error(text));
    }

    fn output(&self, bytes: &[u8]) -> io::Result<()> {
        self.above_bar(|| io::stdout().write_all(bytes))
    }

    /// Ctrl-C is how a microphone's pipe ends, so the first only ends the audio, and what was transcribed is saved.
    fn end_of_audio(&self) -> Arc<AtomicBool> {
        let is_pressed = Arc::new(AtomicBool::new(false));
        let second = flag::register_conditional_default(SIGINT, Arc::clone(&is_pressed));
        if let Err(error) = second.and_then(|_| flag::register(SIGINT, Arc::clone(&is_pressed))) {
            self.warning(&format!("Ctrl-C will end the run without saving it: {error}"));
        }
        is_pressed
    }

    /// A bar for each large file, and a note where no bar can be drawn.
    fn download(&self, file: &str, done: u64, size: u64) {
        let Some(mut current) = self.download.lock().ok().filter(|_| size >= MIN_SHOWN_DOWNLOAD) else { return };
        let bar = current.take().filter(|bar| bar.message() == file).unwrap_or_else(|| {
            self.note(&format!("downloading {file} ({} MB) into the Hugging Face cache", size / 1_000_000));
            new_bar("{bar:40} {bytes} of {total_bytes}, {eta} left", size).with_message(file.to_owned())
        });
        if done < size {
            bar.set_position(done)
        } else {
            bar.finish_and_clear()
        }
        *current = Some(bar);
    }

    fn progress(&self, progress: Progress) {
        let mut bar = self.bar();
        match progress {
            Progress::Scoring(share) => {
                bar.get_or_insert_with(|| new_bar("{spinner} scoring {wide_bar} {percent}% {elapsed}", BAR_STEPS))
                    .set_position((share * BAR_STEPS as f64) as u64);
            }
            Progress::Transcribing { done, total, seconds } => {
                let template =
                    if total > 1 { "{bar:30} {pos}/{len}, {msg}, {eta} left" } else { "{spinner} {msg} in {elapsed}" };
                let bar = bar.get_or_insert_with(|| new_bar(template, total));
                bar.set_position(done);
                bar.set_message(format!("{}:{:02} of audio done", seconds as u64 / 60, seconds as u64 % 60));
            }
            Progress::Benchmarking { done, total, failed } => {
                let bar =
                    bar.get_or_insert_with(|| new_bar("{bar:30} {pos}/{len} transcripts{msg}, {eta} left", total));
                bar.set_position(done);
                bar.set_message(if failed > 0 { format!(", {failed} failed") } else { String::new() });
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
