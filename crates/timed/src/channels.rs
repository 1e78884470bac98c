//! A stereo file of one sound, which a recogniser transcribed twice.

use std::collections::{BTreeMap, HashMap};

use crate::build::build;
use crate::segment::Segment;

/// Two parties to a call share far fewer of their pairs of words, and two passes over one sound more.
const SHARED: f64 = 0.6;
const MIN_PAIRS: usize = 2;
const MAX_CHANNELS: usize = 16;

/// A warning, if two channels hold nearly the same words.
pub(crate) fn same_speech(segments: &[Segment]) -> Option<String> {
    let mut channels = BTreeMap::<&str, Vec<&Segment>>::new();
    segments.iter().for_each(|segment| channels.entry(&segment.channel).or_default().push(segment));
    if channels.len() < 2 {
        return None;
    }
    let pairs = Vec::from_iter(channels.into_iter().take(MAX_CHANNELS).map(|(name, own)| (name, word_pairs(&own))));
    let mut couples =
        pairs.iter().enumerate().flat_map(|(at, one)| pairs[at + 1..].iter().map(move |other| (one, other)));
    let ((one, _), (other, _)) = couples.find(|((_, one), (_, other))| {
        let shared: usize = one.iter().map(|(pair, &count)| count.min(other.get(pair).copied().unwrap_or(0))).sum();
        let most = one.values().sum::<usize>().max(other.values().sum());
        shared >= MIN_PAIRS && shared as f64 >= SHARED * most as f64
    })?;
    Some(format!(
        "channels {one} and {other} hold the same speech, so each word is scored twice; transcribe one channel, or mix the audio to mono"
    ))
}

fn word_pairs(segments: &[&Segment]) -> HashMap<String, usize> {
    let text = build(segments.iter().copied().cloned()).text.to_lowercase();
    // An unspaced script has each character for a word.
    let spaced = text.chars().flat_map(|c| [Some(c), misheard_core::is_unspaced(c).then_some(' ')]).flatten();
    let text = String::from_iter(spaced);
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    let mut pairs = HashMap::new();
    words.windows(2).for_each(|pair| *pairs.entry(pair.join(" ")).or_default() += 1);
    pairs
}
