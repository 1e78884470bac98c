//! One row for each recording.

use std::collections::HashMap;

use super::{Entry, Ids, System};
use crate::build::build;
use crate::recordings::{Cut, Recording};
use crate::segment::{Segment, cut_lines, sort_by_start};

pub(super) fn row(reference: Recording, place: usize, systems: &mut [System], ids: &mut Ids) -> Entry {
    let id = ids.unique(&reference.name);
    for system in systems {
        let Some(mut hypothesis) = system.paired[place].take() else { continue };
        system.ignored_words += drop_ignored(&reference, &mut hypothesis);
        system.entries.push(entry(id.clone(), hypothesis));
    }
    entry(id, reference)
}

pub(super) fn entry(id: String, recording: Recording) -> Entry {
    let speaks_by_channel = recording.cut == Cut::Words || recording.channels().len() > 1;
    let Recording { name, cut, mut segments, .. } = recording;
    if cut == Cut::Words {
        segments = segments.into_iter().flat_map(|run| cut_lines(run.items, &run.channel)).collect();
        sort_by_start(&mut segments);
    }
    segments.retain(|segment| !segment.ignored);
    for segment in segments.iter_mut().filter(|segment| speaks_by_channel && segment.speaker.is_empty()) {
        segment.speaker.clone_from(&segment.channel);
    }
    // A recogniser's "speaker 0" is not the same person in two recordings.
    let local_speakers = !matches!(cut, Cut::Stm | Cut::Segments);
    let named = segments.first().filter(|_| !local_speakers).map(|first| &first.speaker);
    let speaker = named.filter(|&first| segments.iter().all(|other| other.speaker == *first)).cloned();
    let columns = shared_columns(&segments);
    Entry {
        id,
        speaker: speaker.unwrap_or_default(),
        local_speakers,
        recording: name,
        span: None,
        columns,
        transcript: build(segments),
    }
}

fn shared_columns(segments: &[Segment]) -> Vec<(String, String)> {
    let mut columns = segments.first().map(|first| first.columns.clone()).unwrap_or_default();
    for column in &mut columns {
        if !segments.iter().all(|segment| segment.columns.contains(column)) {
            "mixed".clone_into(&mut column.1);
        }
    }
    columns
}

/// Removes what the hypothesis has in ignored stretches, and counts its words.
fn drop_ignored(reference: &Recording, hypothesis: &mut Recording) -> usize {
    if !reference.segments.iter().any(|segment| segment.ignored) {
        return 0;
    }
    let on_channel = |key: String| {
        let stretches = Stretches::new(reference.segments.iter().filter(|segment| segment.channel_key() == key));
        (key, stretches)
    };
    // A vendor's channels are numbered in its own way, so only NIST's are matched by name.
    let by_name = matches!(hypothesis.cut, Cut::Stm | Cut::Words);
    let channels: HashMap<_, _> = reference.channels().into_iter().filter(|_| by_name).map(on_channel).collect();
    let all = Stretches::new(reference.segments.iter());
    let mut dropped = 0;
    for segment in &mut hypothesis.segments {
        let stretches = channels.get(&segment.channel_key()).unwrap_or(&all);
        let mut ignored = segment.span().is_some_and(|(start, end)| stretches.ignores(start, end));
        segment.items.retain(|item| {
            // Text without a time shares the fate of the word before it.
            ignored = item.midpoint().map_or(ignored, |time| stretches.ignores(time, time));
            dropped += if ignored { item.word_count() } else { 0 };
            !ignored
        });
    }
    dropped
}

/// The ignored and the scored times, each sorted and without overlap.
struct Stretches {
    ignored: Vec<(f64, f64)>,
    scored: Vec<(f64, f64)>,
}

impl Stretches {
    /// The segments must be in order of their starts.
    fn new<'a>(segments: impl Iterator<Item = &'a Segment>) -> Self {
        let mut stretches = Self { ignored: Vec::new(), scored: Vec::new() };
        for (segment, (start, end)) in segments.filter_map(|segment| Some((segment, segment.span()?))) {
            let list = if segment.ignored { &mut stretches.ignored } else { &mut stretches.scored };
            match list.last_mut() {
                Some(last) if start <= last.1 => last.1 = last.1.max(end),
                _ => list.push((start, end)),
            }
        }
        stretches
    }

    /// Whether this lies wholly in an ignored stretch, and no scored segment is at its middle.
    fn ignores(&self, start: f64, end: f64) -> bool {
        let middle = start.midpoint(end);
        let around = |list: &[(f64, f64)]| {
            list.get(list.partition_point(|stretch| stretch.1 <= middle)).copied().filter(|stretch| stretch.0 <= middle)
        };
        around(&self.ignored).is_some_and(|(from, to)| from <= start && end <= to) && around(&self.scored).is_none()
    }
}
