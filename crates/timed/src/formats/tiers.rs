//! Which tiers of a TextGrid or an ELAN file hold speech, and whose.

use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment, Token, cut_lines, sort_by_start};
use crate::{Markup, MarkupError};

/// Words in a tier's name that show it to be about the speech.
const ANALYSES: &str = "phone phones phon phoneme phonemes phonetic ipa mau kan syllable syllables syll tone tones pitch \
    prosody pos gloss glosses morph translation translations ft comment comments note notes noise noises event events \
    gesture gestures gaze topic ref segnum";
/// Words in a tier's name that say what it holds, and not who speaks.
const CONTENTS: &str = "word words text tx txt transcript transcription utterance utterances sentence sentences phrase \
    phrases ort orthography speech default";
/// What forced aligners write between words.
const SILENCES: [&str; 5] = ["sil", "sp", "<sil>", "<eps>", "<p:>"];

pub(super) struct Tier {
    pub name: String,
    /// Empty where only the name tells.
    pub speaker: String,
    /// It hangs on a tier that has the speech.
    pub is_dependent: bool,
    pub intervals: Vec<Interval>,
}

pub(super) struct Interval {
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub text: String,
}

fn name_parts(name: &str) -> impl Iterator<Item = &str> {
    name.split([' ', '-', '_', '@', '.']).filter(|part| !part.is_empty())
}

fn is_in(list: &str, part: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(part))
}

impl Tier {
    pub(super) fn is_analysis(&self) -> bool {
        name_parts(&self.name).any(|part| is_in(ANALYSES, part))
    }

    fn speaker(&self) -> String {
        if !self.speaker.is_empty() {
            return self.speaker.clone();
        } else if !name_parts(&self.name).any(|part| is_in(CONTENTS, part)) {
            return self.name.clone();
        }
        Vec::from_iter(name_parts(&self.name).filter(|part| !is_in(CONTENTS, part))).join(" ")
    }

    fn spoken(&self) -> impl Iterator<Item = &Interval> + Clone {
        self.intervals
            .iter()
            .filter(|interval| !interval.text.trim().is_empty() && !SILENCES.contains(&interval.text.trim()))
    }

    fn is_by_word(&self) -> bool {
        name_parts(&self.name).any(|part| is_in("word words ort", part))
    }

    fn letters(&self) -> String {
        self.spoken()
            .flat_map(|interval| interval.text.chars())
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect()
    }

    /// Whether this is the speech of `other` again, as a tier of words is of its tier of utterances.
    fn repeats(&self, other: &Self) -> bool {
        let is_unnamed = self.speaker().is_empty() || other.speaker().is_empty();
        let is_same_speaker = self.speaker() == other.speaker();
        is_same_speaker && self.is_by_word() != other.is_by_word()
            || (is_same_speaker || is_unnamed) && self.letters() == other.letters()
    }

    fn segments(&self, markup: Markup) -> Result<Vec<Segment>, MarkupError> {
        let speaker = self.speaker();
        if self.is_by_word() {
            let word = |Interval { start, end, text }: &Interval| {
                Item::Word(Token { start: *start, end: *end, speaker: speaker.clone(), ..Token::new(text) })
            };
            return Ok(cut_lines(self.spoken().map(word), ""));
        }
        let segment = |Interval { start, end, text }: &Interval| {
            let items = vec![Item::text(&text.replace('\n', " "), markup)?];
            Ok(Segment { speaker: speaker.clone(), start: *start, end: *end, items, ..Segment::default() })
        };
        self.spoken().map(segment).collect()
    }
}

/// `None` if the file has text, and no tier of it is speech.
pub(super) fn speech(format: &'static str, tiers: &[Tier], markup: Markup) -> Result<Option<Parsed>, MarkupError> {
    let mut read: Vec<&Tier> = Vec::new();
    let mut left_out = Vec::new();
    for tier in tiers.iter().filter(|tier| tier.spoken().next().is_some()) {
        let is_speech = !tier.is_analysis() && !tier.is_dependent && !read.iter().any(|other| tier.repeats(other));
        if is_speech { &mut read } else { &mut left_out }.push(tier);
    }
    if read.is_empty() && !left_out.is_empty() {
        return Ok(None);
    }
    let names = |tiers: &[&Tier]| Vec::from_iter(tiers.iter().map(|tier| tier.name.as_str())).join(", ");
    let mut notes = Vec::from_iter(
        (read.len() + left_out.len() > 1).then(|| format!("the tiers scored as speech are {}", names(&read))),
    );
    notes.extend((!left_out.is_empty()).then(|| format!("the tiers left out are {}", names(&left_out))));
    let mut segments = read.iter().map(|tier| tier.segments(markup)).collect::<Result<Vec<_>, _>>()?.concat();
    sort_by_start(&mut segments);
    Ok(Some(Parsed { format, cut: Cut::Segments, content: Content::Unnamed(segments), notes }))
}
