//! Where the steps of an alignment lie: in whose line of the reference, at what time, and after which spaces.

use crate::compare::{Aligned, At};
use crate::text::{Marks, Place, Tokens};
use crate::{Layout, Line, Op, Row, Transcript, Unit, slice_value};

/// A shorter row is played whole.
const MIN_SECONDS: f64 = 60.0;
/// Within right words, times are kept about this far apart.
const SECONDS_APART: f64 = 2.0;

fn line_at(transcript: &Transcript, place: &Place) -> usize {
    transcript.lines.partition_point(|line| line.span.start <= place.start as usize).saturating_sub(1)
}

fn present(tokens: &Tokens, at: Option<usize>) -> Option<&Place> {
    tokens.places.get(at?).filter(|place| !place.marks.contains(Marks::ABSENT))
}

fn word_start(transcript: &Transcript, place: Option<&Place>) -> Option<f64> {
    let start = place?.start as usize;
    let word = transcript.words.get(transcript.words.partition_point(|word| word.span.end <= start))?;
    word.start.filter(|_| word.span.start <= start)
}

/// The start of the step's word, else of its line. The reference's times go before the hypothesis's.
fn time_of(aligned: &Aligned, [reference, hypothesis]: [&Transcript; 2], step: At) -> Option<f64> {
    let said = present(&aligned.reference, step.reference());
    let written = present(&aligned.hypothesis, step.hypothesis());
    let line_start = |side: &Transcript, place: Option<&Place>| side.lines.get(line_at(side, place?))?.start;
    let of_word = word_start(reference, said).or_else(|| word_start(hypothesis, written));
    of_word.or_else(|| line_start(reference, said)).or_else(|| line_start(hypothesis, written))
}

/// The line of the reference that each step belongs to. An inserted word goes with the line that was being spoken at
/// its time, or else with the word before it.
pub(super) fn lines_of_steps(aligned: &Aligned, sides: [&Transcript; 2]) -> Vec<usize> {
    let reference = sides[0];
    let own_line = |at: Option<usize>| present(&aligned.reference, at).map(|place| line_at(reference, place));
    let mut before = None;
    let line_of = |step: At| {
        if let Some(line) = own_line(step.reference()) {
            return *before.insert(line);
        }
        let after = own_line(Some(step.reference));
        let by_time = time_of(aligned, sides, step).and_then(|time| {
            let holds = |line: &Line| line.start.zip(line.end).is_some_and(|(start, end)| start <= time && time < end);
            let last_begun = reference.lines.partition_point(|line| line.start <= Some(time)).checked_sub(1);
            [before, after, last_begun].into_iter().flatten().find(|&line| holds(&reference.lines[line]))
        });
        by_time.or(before).or(after).unwrap_or(0)
    };
    aligned.steps().map(line_of).collect()
}

/// Tells the times of a long recording's steps.
#[derive(Clone, Copy)]
pub(super) struct Timer<'a> {
    aligned: &'a Aligned,
    sides: [&'a Transcript; 2],
}

impl<'a> Timer<'a> {
    /// `None` for a short row, and for a later stretch of an audio file, whose times may count from either start.
    pub(super) fn of(aligned: &'a Aligned, row: &'a Row, hypothesis: &'a Transcript) -> Option<Self> {
        let sides = [&row.reference, hypothesis];
        let is_long = |side: &Transcript| {
            let starts = side.lines.iter().map(|line| line.start).chain(side.words.iter().map(|word| word.start));
            starts.flatten().any(|start| start >= MIN_SECONDS)
        };
        let is_stretch = row.facts.audio_span.is_some_and(|span| span.0 > 0.0);
        (!is_stretch && sides.into_iter().any(is_long)).then_some(Self { aligned, sides })
    }

    pub(super) fn time_of(self, step: At) -> Option<f64> {
        time_of(self.aligned, self.sides, step)
    }
}

pub(super) fn times(timer: Timer<'_>) -> Vec<(u32, f32)> {
    let mut times = Vec::<(u32, f32)>::new();
    for (at, step) in (0..).zip(timer.aligned.steps()) {
        let Some(time) = timer.time_of(step) else { continue };
        let gap = times.last().map_or(f64::INFINITY, |last| (time - f64::from(last.1)).abs());
        if gap >= SECONDS_APART || (step.op != Op::Hit && gap >= 0.01) {
            times.push((at, time as f32));
        }
    }
    times
}

/// One side of an alignment: its units, its text, and which of them a step passes.
type Side<'a> = (&'a Tokens, &'a str, fn(At) -> Option<usize>);

fn spaces(aligned: &Aligned, (tokens, text, unit_of): Side<'_>) -> Vec<u32> {
    let follows_space = |at: usize| {
        let gap = tokens.places.get(at.checked_sub(1)?)?.end as usize..tokens.places[at].start as usize;
        Some(text.get(gap)?.contains(char::is_whitespace))
    };
    let steps = (0..).zip(aligned.steps());
    steps.filter(|(_, step)| unit_of(*step).and_then(follows_space) == Some(true)).map(|step| step.0).collect()
}

fn typed(aligned: &Aligned, (tokens, text, unit_of): Side<'_>) -> Vec<(u32, String)> {
    let typed = |at: usize| {
        let span = present(tokens, Some(at))?.span();
        let shares = |other: usize| tokens.places.get(other).is_some_and(|other| other.span() == span);
        if shares(at.wrapping_sub(1)) { Some("") } else { text.get(span.clone()).filter(|_| shares(at + 1)) }
    };
    (0..).zip(aligned.steps()).filter_map(|(at, step)| Some((at, typed(unit_of(step)?)?.to_owned()))).collect()
}

fn turns(aligned: &Aligned, row: &Row, hypothesis: &Transcript) -> Vec<(u32, String)> {
    let speakers = row.speakers_of_lines();
    let mut turns = Vec::<(u32, String)>::new();
    if !speakers.is_empty() {
        for (at, line) in (0..).zip(lines_of_steps(aligned, [&row.reference, hypothesis])) {
            let speaker = slice_value(&speakers[line]);
            if turns.last().is_none_or(|turn| turn.1 != speaker) {
                turns.push((at, speaker.into_owned()));
            }
        }
    }
    turns
}

impl Layout {
    pub(super) fn of(aligned: &Aligned, row: &Row, hypothesis: &Transcript, unit: Unit) -> Self {
        let sides: [Side<'_>; 2] = [
            (&aligned.reference, &row.reference.text, At::reference),
            (&aligned.hypothesis, &hypothesis.text, At::hypothesis),
        ];
        let by_letter = matches!(unit, Unit::Char | Unit::Grapheme | Unit::Mixed);
        let by_word = !by_letter && unit != Unit::Dictionary;
        Self {
            times: Timer::of(aligned, row, hypothesis).map(times).unwrap_or_default(),
            spaces: by_letter.then(|| sides.map(|side| spaces(aligned, side))),
            speakers: turns(aligned, row, hypothesis),
            typed: if by_word { sides.map(|side| typed(aligned, side)) } else { Default::default() },
        }
    }
}
