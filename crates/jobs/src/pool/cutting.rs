//! Which recordings are cut into clips, and the ids of those clips.

use std::collections::HashMap;
use std::ops::Range;

use misheard_core::slice_value;
use misheard_formats::Tally;
use misheard_sampling::cut::{self, LONGEST_RECORDING, LONGEST_WHOLE, TICKS_PER_SECOND, Time, Timeline, time};
use misheard_store::Sample;

use super::recordings::Recording;
use super::{Clip, Details, PoolError, details};

/// A longer clip is tiring to type, and too few of them fit a budget.
const TIRING_SECONDS: f64 = 60.0;
const TIRING_WORDS: usize = 200;

fn seconds(time: Time) -> f64 {
    f64::from(time) / TICKS_PER_SECOND
}

fn clip_id(recording: &str, span: &Range<Time>) -> String {
    format!("{recording}@{:.2}-{:.2}", seconds(span.start), seconds(span.end))
}

fn parse_clip_id(id: &str) -> Option<(&str, Range<Time>)> {
    let (recording, span) = id.rsplit_once('@')?;
    let (start, end) = span.split_once('-')?;
    let span = time(start.parse().ok()?)..time(end.parse().ok()?);
    (!span.is_empty() && clip_id(recording, &span) == id).then_some((recording, span))
}

pub(super) struct Cutter<'a> {
    systems: &'a [String],
    /// The parts of each recording that a sample holds. None, where it holds the whole.
    sampled: HashMap<String, Vec<Range<Time>>>,
    may_cut: bool,
    pub cut: u64,
    pub is_cut_otherwise: bool,
    untimed: Tally,
    unbroken: Tally,
}

impl<'a> Cutter<'a> {
    pub fn new(systems: &'a [String], sample: Option<&Sample>) -> Self {
        let mut sampled = HashMap::<String, Vec<_>>::new();
        let mut has_parts = false;
        for id in sample.iter().flat_map(|sample| &sample.rows).map(|row| slice_value(&row.id)) {
            if let Some((recording, span)) = parse_clip_id(&id) {
                sampled.entry(recording.into()).or_default().push(span);
                has_parts = true;
            }
            sampled.entry(id.into()).or_default();
        }
        let was_cut = |it: &Sample| it.origin.as_ref().map_or(has_parts, |it| it.pool.clips > it.pool.recordings);
        Self {
            systems,
            sampled,
            may_cut: sample.is_none_or(was_cut),
            cut: 0,
            is_cut_otherwise: false,
            untimed: Tally::default(),
            unbroken: Tally::default(),
        }
    }

    pub fn add(
        &mut self,
        recording: Recording,
        mut details: Option<Box<Details>>,
        clips: &mut Vec<Clip>,
    ) -> Result<(), PoolError> {
        let Recording { id, outputs, timelines, .. } = recording;
        let last_word = timelines.iter().map(|(_, timeline)| timeline.end()).max().filter(|&end| end > 0);
        let length = details.as_ref().and_then(|details| details.seconds).or(last_word.map(seconds));
        if length.is_some_and(|length| length > LONGEST_RECORDING) {
            return Err(PoolError::TooLong(id));
        }
        let text = |system: usize| outputs[system].as_ref().map_or("", |output| output.text.trim());
        let timeline = |system: usize| timelines.iter().find(|it| it.0 == system).map(|it| &it.1);
        let untimed = (0..outputs.len()).find(|&system| !text(system).is_empty() && timeline(system).is_none());
        let sampled = self.sampled.get(&id).filter(|_| self.may_cut);
        if let (Some(system), Some([_, ..])) = (untimed, sampled.map(Vec::as_slice)) {
            return Err(PoolError::NoTimes { recording: id, system: self.systems[system].clone() });
        }

        let end = time(length.unwrap_or(0.0));
        let mut bounds = Vec::new();
        if self.may_cut && untimed.is_none() && seconds(end) > LONGEST_WHOLE {
            bounds = cut::bounds(&Vec::<&Timeline>::from_iter(timelines.iter().map(|it| &it.1)), end);
        }
        if let Some(parts) = sampled {
            let own = std::mem::take(&mut bounds);
            if !parts.is_empty() {
                bounds = cut::keeping([&own[..], &[0, end]].concat(), parts);
            }
            self.is_cut_otherwise |= bounds != own && bounds.len().max(own.len()) > 2;
        }

        if bounds.len() <= 2 {
            // Counting words is slow, and few texts have the bytes for so many.
            let is_wordy = |text: &str| text.len() > 2 * TIRING_WORDS && text.split(' ').count() > TIRING_WORDS;
            if length.map_or_else(|| (0..outputs.len()).map(text).any(is_wordy), |length| length > TIRING_SECONDS) {
                if untimed.is_some() { &mut self.untimed } else { &mut self.unbroken }.add(&id);
            }
            if length.is_some() {
                details.get_or_insert_with(|| Box::new(details::NONE.clone())).seconds = length;
            }
            clips.push(Clip { id, outputs, details, is_cut: false });
            return Ok(());
        }

        self.cut += 1;
        let whole = details.as_deref().unwrap_or(details::NONE);
        let mut parts = Vec::from_iter((0..outputs.len()).map(|it| Some(timeline(it)?.split(&bounds).into_iter())));
        for span in bounds.windows(2).map(|pair| pair[0]..pair[1]) {
            let id = clip_id(&id, &span);
            let length = seconds(span.end - span.start);
            if length > TIRING_SECONDS {
                self.unbroken.add(&id);
            }
            // Rounded, as the sum of two decimals is seldom exact.
            let offset = ((whole.offset.unwrap_or(0.0) + seconds(span.start)) * 1e6).round() / 1e6;
            let details = Details { offset: Some(offset), seconds: Some(length), ..whole.clone() };
            // A system with no timeline has no words here, or no output at all.
            let outputs =
                parts.iter_mut().zip(&outputs).map(|(it, all)| it.as_mut().map_or(all.clone(), Iterator::next));
            clips.push(Clip { id, outputs: outputs.collect(), details: Some(Box::new(details)), is_cut: true });
        }
        Ok(())
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let untimed =
            self.untimed.counted(["long recording", "long recordings"], "not cut, as a system gives no times");
        let unbroken =
            self.unbroken.counted(["clip", "clips"], "of over a minute, with no pause that all systems share");
        untimed.into_iter().chain(unbroken).filter(|_| self.may_cut)
    }
}
