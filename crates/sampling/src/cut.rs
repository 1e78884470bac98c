//! Cutting a long recording into clips, at pauses where no system has a word. The clips cover all of it, silence
//! included, and each word goes to the clip that holds its middle.

use std::ops::Range;

use misheard_core::Transcript;

use crate::Output;
use crate::measure::mean;

/// Times are in hundredths of a second, so that a clip's id names its bounds exactly.
pub type Time = u32;

pub const TICKS_PER_SECOND: f64 = 100.0;
/// A recording of up to this many seconds stays whole, as the utterances of most data sets do.
pub const LONGEST_WHOLE: f64 = 30.0;
/// In seconds. It bounds the clips that one wrong time can make.
pub const LONGEST_RECORDING: f64 = 7.0 * 86_400.0;
const SHORTEST: Time = 500;
const LONGEST: Time = 2000;
/// Many systems let each word end where the next begins. This much of either end counts as a pause.
const EDGE: Time = 3;

pub fn time(seconds: f64) -> Time {
    (seconds * TICKS_PER_SECOND).round() as Time
}

/// A word, or a line whose words have no times.
struct Token {
    /// Up to the next token, so that no text is lost.
    bytes: Range<usize>,
    start: Time,
    end: Time,
    confidence: Option<f64>,
}

impl Token {
    fn middle(&self) -> Time {
        self.start.midpoint(self.end)
    }
}

/// One system's transcript of a recording, with a time for all its text.
pub struct Timeline {
    text: String,
    tokens: Vec<Token>,
}

impl Timeline {
    /// `None` where there is text and no times.
    pub fn of(transcript: &Transcript) -> Option<Self> {
        let token = |bytes: &Range<usize>, start: Option<f64>, end: Option<f64>, confidence| {
            let start = time(start?);
            Some(Token { bytes: bytes.clone(), start, end: end.map_or(start, time).max(start), confidence })
        };
        let words = transcript.words.iter().filter_map(|it| token(&it.span, it.start, it.end, it.confidence));
        let mut tokens = Vec::from_iter(words);
        let has_word = |span: &Range<usize>| {
            let first = tokens.partition_point(|word| word.bytes.start < span.start);
            tokens.get(first).is_some_and(|word| word.bytes.start < span.end)
        };
        let lines = transcript.lines.iter().filter(|line| !line.span.is_empty() && !has_word(&line.span));
        let lines = Vec::from_iter(lines.filter_map(|it| token(&it.span, it.start, it.end, it.confidence)));
        tokens.extend(lines);
        tokens.sort_by_key(|token| token.bytes.start);

        let mut end = transcript.text.len();
        for (at, token) in tokens.iter_mut().enumerate().rev() {
            token.bytes = if at == 0 { 0 } else { token.bytes.start }..end;
            end = token.bytes.start;
        }
        (!tokens.is_empty() || transcript.text.trim().is_empty())
            .then(|| Self { text: transcript.text.clone(), tokens })
    }

    /// Where its last word ends.
    pub fn end(&self) -> Time {
        self.tokens.iter().map(|token| token.end).max().unwrap_or(0)
    }

    /// The output for each clip between two of `bounds`.
    pub fn split(&self, bounds: &[Time]) -> Vec<Output> {
        let inner = &bounds[1..bounds.len() - 1];
        let mut clips = vec![Vec::new(); bounds.len() - 1];
        self.tokens.iter().for_each(|token| clips[inner.partition_point(|&it| it <= token.middle())].push(token));
        let output = |tokens: &Vec<&Token>| {
            let mut text = String::new();
            let mut end = 0;
            for token in tokens {
                // The words of speakers who overlap need not follow each other in the text.
                text.extend((token.bytes.start != end).then_some(' '));
                text += &self.text[token.bytes.clone()];
                end = token.bytes.end;
            }
            let confidence = mean(tokens.iter().filter_map(|token| Some((token.confidence?, 1.0))));
            Output { text: text.trim().into(), confidence: confidence.map(|it| it as f32) }
        };
        clips.iter().map(output).collect()
    }
}

/// The bounds of the clips of a recording that lasts until `end`, from 0 to `end`.
pub fn bounds(systems: &[&Timeline], end: Time) -> Vec<Time> {
    let pauses = pauses(systems, end);
    let mut bounds = vec![0];
    let mut start = 0;
    while end - start > LONGEST {
        let earliest = start + SHORTEST;
        let latest = (start + LONGEST).min(end - SHORTEST);
        let ahead = &pauses[pauses.partition_point(|pause| pause.end <= earliest)..];
        let within = ahead.iter().take_while(|pause| pause.start < latest);
        let longest = within.max_by_key(|pause| pause.end.min(latest) - pause.start.max(earliest));
        let middle = |pause: &Range<Time>| pause.start.midpoint(pause.end);
        // With no pause in reach, a longer clip is better than a word cut in two.
        let later = || ahead.first().map(|pause| middle(pause).min(pause.start + SHORTEST / 10));
        let cut = longest.map(|pause| middle(pause).clamp(earliest, latest)).or_else(later);
        let Some(cut) = cut.filter(|&cut| cut + SHORTEST <= end) else { break };
        bounds.push(cut);
        start = cut;
    }
    bounds.push(end);
    bounds
}

/// The same `bounds`, changed so that each of `kept` is a clip.
pub fn keeping(mut bounds: Vec<Time>, kept: &[Range<Time>]) -> Vec<Time> {
    bounds.retain(|&bound| !kept.iter().any(|clip| clip.contains(&bound)));
    bounds.extend(kept.iter().flat_map(|clip| [clip.start, clip.end]));
    bounds.sort_unstable();
    bounds.dedup();
    bounds
}

fn pauses(systems: &[&Timeline], end: Time) -> Vec<Range<Time>> {
    let spoken = |token: &Token| {
        let middle = token.middle();
        (token.start.saturating_add(EDGE).min(middle), token.end.saturating_sub(EDGE).max(middle))
    };
    let mut spoken = Vec::from_iter(systems.iter().flat_map(|system| &system.tokens).map(spoken));
    spoken.sort_unstable();
    let mut pauses = Vec::new();
    let mut quiet_since = 0;
    for (from, to) in spoken.into_iter().chain([(end, end)]) {
        pauses.extend((from > quiet_since).then_some(quiet_since..from));
        quiet_since = quiet_since.max(to);
    }
    pauses
}
