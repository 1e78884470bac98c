//! Batch against streaming: how long the words take, and what speed costs.
//!
//! Both are timed as if the audio were spoken live, so batch begins when the recording ends.

use anyhow::Result;
use misheard_core::bench::{Budget, Latency, Mode, ModeName, Wait};
use misheard_core::ratio;
use misheard_speech::{Latencies, Line, Update};

use super::Judge;
use crate::folder::Folder;
use crate::hearing::{Hearing, Manner};
use crate::plan::Kind;

const CLOCK: &str = "the audio's, arriving as it was spoken; work takes the wall time that was measured";
/// Seconds between words that count as a pause, as in a stream.
const PAUSE: f64 = 0.5;

/// Seconds, by [`Wait`].
#[derive(Default)]
struct Waits {
    seconds: [Vec<f64>; 3],
    shown: u64,
    taken_back: u64,
}

impl Waits {
    fn add_batch(&mut self, hearing: &Hearing) {
        let ready = hearing.source.seconds + hearing.reply.work;
        let mut last_end = f64::NEG_INFINITY;
        for [start, end] in word_times(hearing) {
            self.seconds[Wait::FirstDraft as usize].extend((start - last_end > PAUSE).then_some(ready - start));
            self.seconds[Wait::Final as usize].push(ready - end);
            self.shown = self.shown + 1;
            last_end = end;
        }
        self.seconds[Wait::LastWord as usize].push(hearing.reply.work);
    }

    fn add_stream(&mut self, Hearing { reply, source, .. }: &Hearing) {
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
        let latency = |(name, mut seconds): (Wait, Vec<f64>)| {
            seconds.sort_by(f64::total_cmp);
            let at = |share: f64| {
                Some(
                    (seconds.get(((share * seconds.len() as f64).ceil() as usize).checked_sub(1)?)? * 1e3).round()
                        / 1e3,
                )
            };
            let [start, end] = name.span();
            Some(Latency {
                name,
                start,
                end,
                clock: CLOCK,
                count: seconds.len() as u64,
                p50: at(0.5)?,
                p95: at(0.95)?,
                max: at(1.0)?,
            })
        };
        [Wait::FirstDraft, Wait::Final, Wait::LastWord].into_iter().zip(self.seconds).filter_map(latency).collect()
    }
}

/// Where a system gives no times, its words are spread evenly over the speech.
fn word_times(Hearing { reply, activity, source, .. }: &Hearing) -> Vec<[f64; 2]> {
    let transcript = reply.transcript().unwrap_or_default();
    let given: Option<Vec<_>> = transcript.words.iter().map(|word| Some([word.start?, word.end?])).collect();
    given.filter(|given| !given.is_empty()).unwrap_or_else(|| {
        let count = transcript.text.split_whitespace().count();
        let speech = activity.speech.first().zip(activity.speech.last());
        let (start, end) = speech.map_or((0.0, source.seconds), |(first, last)| (first[0], last[1]));
        (0..count).map(|at| [at, at + 1].map(|edge| start + (end - start) * edge as f64 / count as f64)).collect()
    })
}

impl Judge<'_> {
    pub(super) fn modes(&self, folder: &Folder, system: usize) -> Result<Vec<Mode>> {
        let plan = self.plan;
        if matches!(plan.systems[system].kind, Kind::Stored(_)) {
            return Ok(Vec::new());
        }
        let manners =
            &[Manner::Batch, Manner::Streaming][..if plan.streaming.systems.contains(&system) { 2 } else { 1 }];
        let mut heard = vec![Vec::new(); manners.len()];
        let mut rows = Vec::new();
        for condition in
            (0..plan.conditions.len()).filter(|at| !plan.has_latency || plan.streaming.conditions.contains(at))
        {
            for item in &self.set.items {
                let own =
                    manners.iter().map(|&manner| self.hearing(folder, self.task(system, condition, item), manner));
                let own = own.collect::<Result<Vec<_>>>()?;
                heard.iter_mut().zip(&own).for_each(|(heard, hearing)| heard.push(*hearing));
                if item.has_text {
                    let mut row = self.row(item, condition, own.iter().map(|hearing| hearing.reply.transcript()));
                    if row.facts.recording.is_empty() {
                        row.id.clone_into(&mut row.facts.recording);
                    }
                    rows.push(row);
                }
            }
        }
        let mut modes = Vec::from_iter(
            [ModeName::Batch, ModeName::Streaming].into_iter().zip(&heard).map(|(name, heard)| self.mode(name, heard)),
        );
        if !rows.is_empty() {
            let mut summary = self.score_variants(&rows, &["batch", "streaming"][..manners.len()])?.0;
            modes.iter_mut().zip(&summary.systems).for_each(|(mode, scored)| mode.rate = scored.totals.rate);
            modes.iter_mut().skip(1).for_each(|streaming| streaming.loss = summary.comparisons.pop());
        }
        Ok(modes)
    }

    fn mode(&self, mode: ModeName, all: &[&Hearing]) -> Mode {
        let timed = Vec::from_iter(all.iter().filter(|hearing| hearing.reply.failure.is_none()));
        let mut waits = Waits::default();
        for hearing in &timed {
            if mode == ModeName::Batch { waits.add_batch(hearing) } else { waits.add_stream(hearing) }
        }
        let lengths = timed.iter().map(|hearing| hearing.source.seconds);
        let audio_seconds = lengths.clone().sum::<f64>();
        let failed = all.len() - timed.len();
        let work: f64 = timed.iter().map(|hearing| hearing.reply.work).sum();
        let real_time_factor = (audio_seconds > 0.0).then(|| work / audio_seconds);
        let taken_back = ratio(waits.taken_back, waits.shown);
        let latencies = waits.latencies();
        // A system that gives only intents has only the wait for its answer.
        let gives_text = timed.iter().any(|hearing| hearing.reply.text.is_some());
        let budget = self.plan.budget.map(|it| if gives_text { it } else { Budget { until: Wait::LastWord, ..it } });
        // A failure is a wait without end.
        let meets_budget = budget.map(|budget| {
            20 * failed <= all.len()
                && latencies.iter().any(|wait| wait.name == budget.until && wait.p95 <= budget.seconds)
        });
        let longest = budget.zip(real_time_factor).filter(|&(_, factor)| mode == ModeName::Batch && factor > 0.0);
        let longest_within_budget = longest
            .map(|(budget, factor)| budget.seconds / (factor + f64::from(u8::from(budget.until != Wait::LastWord))));
        Mode {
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
