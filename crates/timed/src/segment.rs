//! What every reader produces: segments of words, kept apart until the rows are known.

use misheard_core::{Kind, Transcript, ends_sentence};

use crate::{Markup, MarkupError, parse_markup};

/// Seconds of silence that end a line.
const PAUSE: f64 = 0.5;
/// Slack for times that were decimals, so that 0.7 − 0.2 is a pause.
const ROUNDING: f64 = 1e-6;

/// A word, or the text between two words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Token {
    pub text: String,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub confidence: Option<f64>,
    pub kind: Option<Kind>,
    pub speaker: String,
    /// No space comes before it.
    pub joined: bool,
    pub optional: bool,
    pub ends_sentence: bool,
    /// What follows it, where the format keeps that out of the text.
    pub punctuation: String,
}

impl Token {
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        Self { text: text.to_owned(), ends_sentence: ends_sentence(text), ..Self::default() }
    }

    pub fn extend(&mut self, suffix: &str) {
        self.text.push_str(suffix);
        self.ends_sentence = ends_sentence(&self.text);
    }

    pub fn midpoint(&self) -> Option<f64> {
        let start = self.start?;
        Some(start + (self.end.unwrap_or(start) - start) / 2.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Word(Token),
    /// One of these readings; an empty one is silence.
    Choice(Vec<Vec<Token>>),
    /// Running text, with its markup already read.
    Text(Transcript),
}

impl Item {
    pub fn plain(text: &str) -> Self {
        Self::Text(Transcript { text: text.trim().to_owned(), ..Transcript::default() })
    }

    pub fn text(text: &str, markup: Markup) -> Result<Self, MarkupError> {
        let mut item = Self::plain(text);
        item.read_markup(markup)?;
        Ok(item)
    }

    pub fn read_markup(&mut self, markup: Markup) -> Result<(), MarkupError> {
        if let Self::Text(transcript) = self { parse_markup(transcript, markup) } else { Ok(()) }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        let (word, branches) = match self {
            Self::Word(token) => (Some(token), &[][..]),
            Self::Choice(branches) => (None, &branches[..]),
            Self::Text(_) => (None, &[][..]),
        };
        word.into_iter().chain(branches.iter().flatten())
    }

    fn tokens_mut(&mut self) -> impl Iterator<Item = &mut Token> {
        let (word, branches) = match self {
            Self::Word(token) => (Some(token), &mut [][..]),
            Self::Choice(branches) => (None, &mut branches[..]),
            Self::Text(_) => (None, &mut [][..]),
        };
        word.into_iter().chain(branches.iter_mut().flatten())
    }

    pub fn start(&self) -> Option<f64> {
        self.tokens().filter_map(|token| token.start).reduce(f64::min)
    }

    fn end(&self) -> Option<f64> {
        self.tokens().filter_map(|token| token.end).reduce(f64::max)
    }

    /// The time that places it. As in sclite, a choice goes by its latest word.
    pub fn midpoint(&self) -> Option<f64> {
        self.tokens().filter_map(Token::midpoint).reduce(f64::max)
    }

    pub fn word_count(&self) -> usize {
        match self {
            Self::Word(token) => usize::from(!token.joined),
            Self::Choice(branches) => branches.first().map_or(0, Vec::len),
            Self::Text(transcript) => transcript.text.split_whitespace().count(),
        }
    }

    fn speaker(&self) -> &str {
        self.tokens().next().map_or("", |token| &token.speaker)
    }

    fn is_joined(&self) -> bool {
        matches!(self, Self::Word(token) if token.joined && token.start.is_none())
    }
}

/// A segment, cue or sentence. It becomes one line of a transcript.
#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    pub channel: String,
    pub speaker: String,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub confidence: Option<f64>,
    pub items: Vec<Item>,
    /// A stretch that is left out of the score.
    pub ignored: bool,
    pub columns: Vec<(String, String)>,
}

impl Segment {
    pub fn span(&self) -> Option<(f64, f64)> {
        self.start.zip(self.end)
    }

    pub fn channel_key(&self) -> String {
        self.channel.to_lowercase()
    }

    pub fn tokens_mut(&mut self) -> impl Iterator<Item = &mut Token> {
        self.items.iter_mut().flat_map(Item::tokens_mut)
    }

    fn confidences(&mut self) -> impl Iterator<Item = &mut Option<f64>> {
        let words = self.items.iter_mut().flat_map(Item::tokens_mut).map(|token| &mut token.confidence);
        words.chain([&mut self.confidence])
    }

    /// Cuts where the words change speaker. A segment with one speaker keeps its own times.
    pub fn split_by_speaker(mut self) -> Vec<Self> {
        let mut parts = cut(std::mem::take(&mut self.items), &self.channel, |_, _| false);
        if parts.len() <= 1 {
            let only = parts.pop().unwrap_or_default();
            let speaker = if only.speaker.is_empty() { self.speaker } else { only.speaker };
            let start = self.start.or(only.start);
            let end = self.end.or(only.end);
            return vec![Self { speaker, start, end, items: only.items, ..self }];
        }
        parts
    }
}

/// Makes lines of bare words, at speaker changes, sentence ends and pauses.
pub(crate) fn cut_lines(items: impl IntoIterator<Item = Item>, channel: &str) -> Vec<Segment> {
    cut(items, channel, |line, next| {
        let paused = line.end.zip(next.start()).is_some_and(|(end, start)| start - end >= PAUSE - ROUNDING);
        paused || line.items.last().is_some_and(|last| last.tokens().any(|token| token.ends_sentence))
    })
}

fn cut(items: impl IntoIterator<Item = Item>, channel: &str, ends: impl Fn(&Segment, &Item) -> bool) -> Vec<Segment> {
    let fresh = |speaker: &str| Segment { channel: channel.into(), speaker: speaker.into(), ..Segment::default() };
    let mut lines = Vec::new();
    let mut line = fresh("");
    for item in items {
        let speaker = item.speaker();
        let turn = !speaker.is_empty() && !line.speaker.is_empty() && speaker != line.speaker;
        if !item.is_joined() && (turn || ends(&line, &item)) {
            let next = fresh(if turn { speaker } else { &line.speaker });
            lines.push(std::mem::replace(&mut line, next));
        }
        if line.speaker.is_empty() {
            speaker.clone_into(&mut line.speaker);
        }
        line.start = line.start.or(item.start());
        line.end = item.end().into_iter().chain(line.end).reduce(f64::max);
        line.items.push(item);
    }
    lines.extend(Some(line).filter(|line| !line.items.is_empty()));
    lines
}

/// Drops confidences that are not from 0 to 1, and counts them.
/// If those are the majority, the rest are on the same other scale and go too.
pub(crate) fn drop_odd_confidences(segments: &mut [&mut Segment]) -> usize {
    let odd = |value: &f64| !(0.0..=1.0).contains(value);
    let mut given: Vec<_> = segments.iter_mut().flat_map(|s| s.confidences()).filter(|c| c.is_some()).collect();
    let other_scale = given.iter().filter(|value| value.as_ref().is_some_and(odd)).count() * 2 > given.len();
    given.iter_mut().filter_map(|value| value.take_if(|value| other_scale || odd(value))).count()
}

/// Orders by start, keeping the file's order for ties and wherever a start is unknown.
pub(crate) fn sort_by_start(segments: &mut [Segment]) {
    if segments.iter().all(|segment| segment.start.is_some()) {
        segments.sort_by(|a, b| a.start.unwrap_or(0.0).total_cmp(&b.start.unwrap_or(0.0)));
    }
}

/// Finds the segment that a word belongs to, as sclite does.
pub(crate) struct Timeline {
    /// The latest end so far, which is sorted even where segments overlap.
    ends: Vec<f64>,
}

impl Timeline {
    pub fn new<'a>(segments: impl IntoIterator<Item = &'a Segment>) -> Self {
        let ends = segments.into_iter().scan(f64::MIN, |latest, segment| {
            *latest = latest.max(segment.end.unwrap_or(f64::MIN));
            Some(*latest)
        });
        Self { ends: ends.collect() }
    }

    /// The first segment that ends after `time`, or else the last.
    pub fn place(&self, time: f64) -> usize {
        self.ends.partition_point(|&end| end <= time).min(self.ends.len().saturating_sub(1))
    }
}
