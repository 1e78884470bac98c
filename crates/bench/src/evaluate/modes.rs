//! Batch against streaming: how long the words take, and what speed costs.
//!
//! Both are timed as if the audio were spoken live, so batch begins when the recording ends.

use misheard_core::bench::{self, Budget, Latency, ModeName, Wait};
use misheard_core::{Percentiles, ratio};
use misheard_speech::{Latencies, Line, Update};
use misheard_systems::Mode;
use misheard_transcript::to_thousandths;

use super::Evaluator;
use crate::Result;
use crate::folder::Folder;
use crate::plan::Kind;
use crate::recognition::Recognition;

const CLOCK: &str = "the audio's, arriving as it was spoken; work takes the wall time that was measured";

/// Seconds, by [`Wait`].
#[derive(Default)]
struct Waits {
    seconds: [Vec<f64>; 3],
    shown: u64,
    taken_back: u64,
}

impl Waits {
    fn add_batch(&mut self, recognition: &Recognition) {
        let wait = recognition.reply.wait.unwrap_or(recognition.reply.work);
        let ready = recognition.source.seconds + wait;
        let mut last_end = f64::NEG_INFINITY;
        for [start, end] in word_times(recognition) {
            self.seconds[Wait::FirstDraft as usize]
                .extend((start - last_end > Latencies::PAUSE).then_some(ready - start));
            self.seconds[Wait::Final as usize].push(ready - end);
            self.shown += 1;
            last_end = end;
        }
        self.seconds[Wait::LastWord as usize].push(wait);
    }

    fn add_stream(&mut self, Recognition { reply, source, .. }: &Recognition) {
        let mut latencies = Latencies::default();
        for update in &reply.updates {
            let line = Line::new(update.words.clone());
            latencies.add(&if update.is_final { Update::Final(line) } else { Update::Draft(line) }, update.at);
        }
        let last = reply.updates.iter().rfind(|update| update.is_final);
        self.seconds[Wait::FirstDraft as usize].extend(latencies.first_drafts);
        self.seconds[Wait::Final as usize].extend(latencies.finals);
        self.seconds[Wait::LastWord as usize].extend(last.map(|last| (last.at - source.seconds).max(0.0)));
        self.shown += latencies.shown as u64;
        self.taken_back += latencies.taken_back as u64;
    }

    fn latencies(self) -> Vec<Latency> {
        let latency = |(name, seconds): (Wait, Vec<f64>)| {
            let seconds = Percentiles::new(seconds)?;
            let [p50, p95, max] = [50, 95, 100].map(|percent| to_thousandths(seconds.at(percent)));
            let [start, end] = name.span();
            Some(Latency { name, start, end, clock: CLOCK, count: seconds.count(), p50, p95, max })
        };
        [Wait::FirstDraft, Wait::Final, Wait::LastWord].into_iter().zip(self.seconds).filter_map(latency).collect()
    }
}

/// Where a system gives no times, its words are spread evenly over the speech.
fn word_times(Recognition { reply, activity, source, .. }: &Recognition) -> Vec<[f64; 2]> {
    let transcript = reply.transcript.clone().unwrap_or_default();
    let given: Option<Vec<_>> = transcript.words.iter().map(|word| Some([word.start?, word.end?])).collect();
    given.filter(|given| !given.is_empty()).unwrap_or_else(|| {
        let count = transcript.text.split_whitespace().count();
        let speech = activity.speech.first().zip(activity.speech.last());
        let (start, end) = speech.map_or((0.0, source.seconds), |(first, last)| (first[0], last[1]));
        (0..count).map(|at| [at, at + 1].map(|edge| start + (end - start) * edge as f64 / count as f64)).collect()
    })
}

impl Evaluator<'_> {
    pub(super) fn modes(&self, folder: &Folder, system: usize) -> Result<Vec<bench::Mode>> {
        let plan = self.plan;
        if matches!(plan.systems[system].kind, Kind::Stored(_)) {
            return Ok(Vec::new());
        }
        let planned = &[Mode::Batch, Mode::Streaming][..if plan.streaming.systems.contains(&system) { 2 } else { 1 }];
        let mut by_mode = vec![Vec::new(); planned.len()];
        let mut rows = Vec::new();
        for condition in
            (0..plan.conditions.len()).filter(|at| !plan.has_latency || plan.streaming.conditions.contains(at))
        {
            for item in &self.set.items {
                let own =
                    planned.iter().map(|&mode| self.recognition(folder, self.task(system, condition, item), mode));
                let own = own.collect::<Result<Vec<_>>>()?;
                by_mode.iter_mut().zip(&own).for_each(|(by_mode, recognition)| by_mode.push(*recognition));
                if item.has_text {
                    let mut row =
                        self.row(item, condition, own.iter().map(|recognition| recognition.reply.transcript.clone()));
                    if row.facts.recording.is_empty() {
                        row.id.clone_into(&mut row.facts.recording);
                    }
                    rows.push(row);
                }
            }
        }
        let mut modes = Vec::from_iter(
            [ModeName::Batch, ModeName::Streaming]
                .into_iter()
                .zip(&by_mode)
                .map(|(name, by_mode)| self.mode(name, by_mode)),
        );
        if !rows.is_empty() {
            let mut summary = self.score_variants(&rows, &["batch", "streaming"][..planned.len()])?.0;
            modes.iter_mut().zip(&summary.systems).for_each(|(mode, scored)| mode.rate = scored.totals.rate);
            modes.iter_mut().skip(1).for_each(|streaming| streaming.loss = summary.comparisons.pop());
        }
        Ok(modes)
    }

    fn mode(&self, mode: ModeName, all: &[&Recognition]) -> bench::Mode {
        let answered = Vec::from_iter(all.iter().filter(|recognition| recognition.reply.failure.is_none()));
        let timed = Vec::from_iter(answered.iter().filter(|recognition| !recognition.reply.untimed));
        let mut waits = Waits::default();
        for recognition in &timed {
            if mode == ModeName::Batch { waits.add_batch(recognition) } else { waits.add_stream(recognition) }
        }
        let lengths = timed.iter().map(|recognition| recognition.source.seconds);
        let audio_seconds = lengths.clone().sum::<f64>();
        let failed = all.len() - answered.len();
        let work: f64 = timed.iter().map(|recognition| recognition.reply.work).sum();
        let real_time_factor = (audio_seconds > 0.0).then(|| work / audio_seconds);
        let taken_back = ratio(waits.taken_back, waits.shown);
        let latencies = waits.latencies();
        // A system that gives only intents has only the wait for its answer.
        let gives_text = timed.iter().any(|recognition| recognition.reply.transcript.is_some());
        let budget = self.plan.budget.map(|it| if gives_text { it } else { Budget { until: Wait::LastWord, ..it } });
        // A failure is a wait without end.
        let meets_budget = budget.map(|budget| {
            20 * failed <= all.len()
                && latencies.iter().any(|wait| wait.name == budget.until && wait.p95 <= budget.seconds)
        });
        let longest = budget.zip(real_time_factor).filter(|&(_, factor)| mode == ModeName::Batch && factor > 0.0);
        let longest_within_budget = longest
            .map(|(budget, factor)| budget.seconds / (factor + f64::from(u8::from(budget.until != Wait::LastWord))));
        bench::Mode {
            mode,
            recordings: timed.len() as u64,
            failed: failed as u64,
            audio_seconds,
            longest_seconds: lengths.fold(0.0, f64::max),
            real_time_factor,
            latencies,
            taken_back,
            rate: None,
            loss: None,
            meets_budget,
            longest_within_budget,
        }
    }
}
