//! Cuts all sides into rows: by segment where every hypothesis allows it, else by recording.

mod by_recording;
mod by_segment;

use std::collections::{BTreeMap, HashSet};

use misheard_core::{MAX_TEXT_BYTES, Transcript};

use crate::error::quote;
use crate::recordings::{Cut, Recording};
use crate::segment::{Item, Segment, sort_by_start};
use crate::{Cause, ParseError, Recordings};

/// One side of a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub id: String,
    pub transcript: Transcript,
    pub speaker: String,
    /// As [`misheard_core::Facts::local_speakers`].
    pub local_speakers: bool,
    pub recording: String,
    pub span: Option<(f64, f64)>,
    pub columns: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arranged {
    pub reference: Vec<Entry>,
    pub hypotheses: Vec<Vec<Entry>>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// A hypothesis on its way into rows.
#[derive(Default)]
struct System {
    /// What it has for each recording of the reference.
    paired: Vec<Option<Recording>>,
    /// What has no reference.
    extra: Vec<Entry>,
    entries: Vec<Entry>,
    ignored_words: usize,
    notes: Vec<String>,
}

/// Cuts all sides into rows with equal ids. The caller pairs them, and reports those missing or extra.
pub fn arrange(
    mut reference: Recordings,
    hypotheses: Vec<Recordings>,
    whole_recordings: bool,
) -> Result<Arranged, ParseError> {
    reference.list.iter_mut().for_each(put_in_order);
    let warnings = [&reference].into_iter().chain(&hypotheses).flat_map(|side| side.warnings.clone()).collect();
    let mut systems: Vec<_> = hypotheses.into_iter().map(|side| pair(&reference, side)).collect();
    let Recordings { list: recordings, mut notes, .. } = reference;
    let reason =
        if whole_recordings { Some("as asked".to_owned()) } else { by_segment::obstacle(&recordings, &systems) };
    let mut ids = Ids::default();
    let mut rows = Vec::new();
    for (place, recording) in recordings.into_iter().enumerate() {
        match reason {
            Some(_) => rows.push(by_recording::row(recording, place, &mut systems, &mut ids)),
            None => rows.extend(by_segment::rows(recording, place, &mut systems, &mut ids)),
        }
    }
    notes.extend(reason.map(|reason| format!("scored per recording, {reason}")));
    let several = systems.len() > 1;
    let mut hypotheses = Vec::new();
    for (mut system, number) in systems.into_iter().zip(1..) {
        if system.ignored_words > 0 {
            system.notes.push(format!("words in ignored stretches are not scored: {}", system.ignored_words));
        }
        let side = if several { format!("hypothesis {number}: ") } else { String::new() };
        notes.extend(system.notes.iter().map(|note| format!("{side}{note}")));
        let mut ids = ids.clone();
        system.entries.extend(system.extra.into_iter().map(|entry| Entry { id: ids.unique(&entry.id), ..entry }));
        hypotheses.push(system.entries);
    }
    let mut entries = rows.iter().chain(hypotheses.iter().flatten());
    if let Some(entry) = entries.find(|entry| entry.transcript.text.len() > MAX_TEXT_BYTES) {
        return Err(ParseError::new(Cause::TooLong(quote(&entry.id))));
    }
    Ok(Arranged { reference: rows, hypotheses, notes, warnings })
}

fn pair(reference: &Recordings, side: Recordings) -> System {
    let lone_pair =
        matches!((&reference.list[..], &side.list[..]), ([a], [b]) if a.named_after_file || b.named_after_file);
    let mut system = System { paired: vec![None; reference.list.len()], notes: side.notes, ..System::default() };
    for mut recording in side.list {
        put_in_order(&mut recording);
        match reference.place(&recording.name).or(lone_pair.then_some(0)) {
            Some(place) => system.paired[place] = Some(recording),
            None => system.extra.push(by_recording::entry(recording.name.clone(), recording)),
        }
    }
    system
}

/// A running text keeps its order; anything else is put in order of time.
fn put_in_order(recording: &mut Recording) {
    match recording.cut {
        Cut::Whole if recording.channels().len() <= 1 => {}
        Cut::Whole | Cut::Stm | Cut::Segments => sort_by_start(&mut recording.segments),
        Cut::Words => {
            let mut channels: BTreeMap<String, Segment> = BTreeMap::new();
            for mut run in recording.segments.drain(..) {
                let mut items = std::mem::take(&mut run.items);
                channels.entry(run.channel_key()).or_insert(run).items.append(&mut items);
            }
            recording.segments = channels.into_values().collect();
            let start = |item: &Item| item.start().unwrap_or(0.0);
            for channel in &mut recording.segments {
                channel.items.sort_by(|a, b| start(a).total_cmp(&start(b)));
            }
        }
    }
}

/// Hands out ids, numbering those that would repeat.
#[derive(Clone, Default)]
struct Ids {
    taken: HashSet<String>,
    repeats: BTreeMap<String, usize>,
}

impl Ids {
    fn unique(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while !self.taken.insert(id.clone()) {
            let count = self.repeats.entry(wanted.to_owned()).or_insert(1);
            *count += 1;
            id = format!("{wanted}#{count}");
        }
        id
    }
}
