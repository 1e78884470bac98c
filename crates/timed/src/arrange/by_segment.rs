//! One row for each segment of the reference.

use std::collections::{BTreeMap, HashSet};

use super::{Entry, Ids, System};
use crate::build::build;
use crate::error::quote;
use crate::recordings::{Cut, Recording};
use crate::segment::{Item, Segment, Timeline, cut_lines};

/// What a hypothesis has for each segment of the reference.
type Shares = Vec<Option<Vec<Segment>>>;

/// Why the rows cannot be segments, if they cannot.
pub(super) fn obstacle(recordings: &[Recording], systems: &[System]) -> Option<String> {
    recordings.iter().enumerate().find_map(|(place, reference)| {
        let name = quote(&reference.name);
        let timed = !reference.segments.is_empty() && reference.segments.iter().all(|s| s.span().is_some());
        if !timed || !matches!(reference.cut, Cut::Stm | Cut::Segments) {
            return Some(format!("since the reference of {name} is not cut into timed segments"));
        }
        let mut hypotheses = systems.iter().filter_map(|system| system.paired[place].as_ref());
        hypotheses
            .any(|hypothesis| !goes_by_time(reference, hypothesis) && twins(reference, hypothesis).is_none())
            .then(|| format!("since the sides do not cut {name} into the same segments"))
    })
}

pub(super) fn rows(reference: Recording, place: usize, systems: &mut [System], ids: &mut Ids) -> Vec<Entry> {
    let blank = |segment: &Segment| {
        let start = segment.start.unwrap_or(0.0).to_string();
        let parts: Vec<_> =
            [&*reference.name, &segment.channel, &start].into_iter().filter(|p| !p.is_empty()).collect();
        (!segment.ignored).then(|| Entry {
            local_speakers: false,
            id: ids.unique(&parts.join("_")),
            speaker: segment.speaker.clone(),
            recording: reference.name.clone(),
            span: segment.span(),
            ..Entry::default()
        })
    };
    let blanks: Vec<_> = reference.segments.iter().map(blank).collect();
    for system in systems {
        let Some(hypothesis) = system.paired[place].take() else { continue };
        let shares = match twins(&reference, &hypothesis) {
            Some(places) => share_by_place(&reference, hypothesis, &places),
            None => share_by_time(&reference, hypothesis, system),
        };
        for (blank, share) in blanks.iter().zip(shares) {
            let Some(share) = share else { continue };
            match blank {
                Some(blank) => system.entries.push(Entry { transcript: build(share), ..blank.clone() }),
                None => {
                    system.ignored_words += share.iter().flat_map(|s| &s.items).map(Item::word_count).sum::<usize>()
                }
            }
        }
    }
    let rows = reference.segments.into_iter().zip(blanks).filter_map(|(mut segment, blank)| {
        Some(Entry { columns: std::mem::take(&mut segment.columns), transcript: build([segment]), ..blank? })
    });
    rows.collect()
}

fn goes_by_time(reference: &Recording, hypothesis: &Recording) -> bool {
    reference.cut == Cut::Stm && hypothesis.cut == Cut::Words
}

/// The place in the reference of each segment of the hypothesis, if both are cut alike.
/// The hypothesis may leave out ignored segments.
fn twins(reference: &Recording, hypothesis: &Recording) -> Option<Vec<usize>> {
    if !matches!(hypothesis.cut, Cut::Stm | Cut::Segments) {
        return None;
    }
    let by_channel = reference.channels().len() > 1 && hypothesis.channels().len() > 1;
    let slot = |segment: &Segment| {
        let milliseconds = |time: f64| (time * 1000.0).round() as i64;
        let channel = if by_channel { segment.channel_key() } else { String::new() };
        segment.span().map(|(start, end)| (channel, milliseconds(start), milliseconds(end)))
    };
    // Only speakers can tell apart segments with the same times.
    let mut seen = HashSet::new();
    let shared: HashSet<_> = reference.segments.iter().map(slot).filter(|slot| !seen.insert(slot.clone())).collect();
    let key = |segment: &Segment| {
        let slot = slot(segment);
        (shared.contains(&slot).then(|| segment.speaker.to_lowercase()), slot)
    };
    let mut free: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (place, segment) in reference.segments.iter().enumerate().rev() {
        free.entry(key(segment)).or_default().push(place);
    }
    let places = hypothesis.segments.iter().map(|segment| free.get_mut(&key(segment))?.pop()).collect::<Option<_>>()?;
    free.values().flatten().all(|&place| reference.segments[place].ignored).then_some(places)
}

fn share_by_place(reference: &Recording, hypothesis: Recording, places: &[usize]) -> Shares {
    let mut shares = vec![None; reference.segments.len()];
    for (segment, &place) in hypothesis.segments.into_iter().zip(places) {
        shares[place] = Some(vec![segment]);
    }
    shares
}

fn share_by_time(reference: &Recording, hypothesis: Recording, system: &mut System) -> Shares {
    let mut shares = vec![None; reference.segments.len()];
    let one_channel_each = reference.channels().len() == 1 && hypothesis.segments.len() == 1;
    for run in hypothesis.segments {
        let key = run.channel_key();
        let on_channel = |&place: &usize| one_channel_each || reference.segments[place].channel_key() == key;
        let places: Vec<_> = (0..shares.len()).filter(on_channel).collect();
        if places.is_empty() {
            let id = format!("{}_{}", reference.name, run.channel);
            let transcript = build(cut_lines(run.items, &run.channel));
            system.extra.push(Entry { id, transcript, recording: reference.name.clone(), ..Entry::default() });
            continue;
        }
        let timeline = Timeline::new(places.iter().map(|&place| &reference.segments[place]));
        let mut words = vec![Vec::new(); places.len()];
        for item in run.items {
            words[timeline.place(item.midpoint().unwrap_or(0.0))].push(item);
        }
        for (place, words) in places.into_iter().zip(words) {
            shares[place] = Some(cut_lines(words, &run.channel));
        }
    }
    shares
}
