//! Follows a speaker through a script, and lets its words win where they were read but misheard.

mod anchors;
mod classifier;
mod gaps;

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use self::anchors::{Anchor, MAX_GAP, Pairs, best_chain};
use self::classifier::{Classifier, Support};
use self::gaps::Pairing;
use crate::language::Language;
use crate::rewrite::{Capitals, Case, rewrite};
use crate::word::Word;
use crate::{Change, Layer};

/// A long line is followed this many words at a time, so that the search stays near the speaker.
const STRETCH: usize = 200;
/// How far from an anchor the words at the edge of a passage are compared.
const EDGE: usize = 6;
/// A word below this Zipf frequency that opens a sentence is taken for a name, and keeps its capital.
const ORDINARY: f32 = 2.7;

pub(crate) struct Script {
    /// Without those that are only punctuation, such as a slide's bullets.
    words: Vec<Word>,
    /// For each of `words`, its position among all that white space parts, and then their number.
    positions: Vec<usize>,
    ids: Vec<u32>,
    id_of: HashMap<String, u32>,
    pairs: Pairs,
    capitals: Capitals,
    /// For each of `words`, whether its capital only opens a line or a sentence.
    opens: Vec<bool>,
    classifier: Classifier,
    pub place: Place,
}

/// Where the speaker is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    /// The next word to be read.
    next: usize,
    /// How many words were recognised since the last one of the script.
    strayed: usize,
}

/// The words of a line that are being followed.
struct Stretch<'a> {
    line: &'a [Word],
    range: Range<usize>,
    case: Case,
    settled: &'a mut [bool],
    changes: &'a mut Vec<Change>,
}

impl Script {
    /// `None` where the text has no words.
    pub fn new(text: &str, tag: Option<&str>) -> Option<Self> {
        let language = Language::of(tag);
        let mut count = 0;
        let mut words = Vec::new();
        let mut positions = Vec::new();
        let mut opens = Vec::new();
        for line in text.lines() {
            let mut is_opening = true;
            for word in Word::split(line, language) {
                count += 1;
                if !word.key.is_empty() {
                    opens.push(std::mem::replace(&mut is_opening, word.trail().contains(['.', '!', '?', ':'])));
                    positions.push(count - 1);
                    words.push(word);
                }
            }
        }
        words.first()?;
        positions.push(count);
        let names =
            words.iter().zip(&opens).filter(|(word, opens)| !**opens && word.core().starts_with(char::is_uppercase));
        let names = HashSet::from_iter(names.map(|(word, _)| &word.key));
        for (word, opens) in words.iter().zip(&mut opens) {
            *opens &= word.zipf >= ORDINARY
                && !names.contains(&word.key)
                && !word.core().chars().skip(1).any(char::is_uppercase);
        }
        let mut id_of = HashMap::default();
        let ids = Vec::from_iter(words.iter().map(|word| {
            let fresh = id_of.len() as u32;
            *id_of.entry(word.key.clone()).or_insert(fresh)
        }));
        let pairs = Pairs::new(&ids);
        let capitals = Capitals::of_list(text.split_whitespace());
        let classifier = Classifier::new(tag);
        Some(Self { words, positions, ids, id_of, pairs, capitals, opens, classifier, place: Place::default() })
    }

    pub fn position(&self) -> usize {
        match self.place.next {
            0 => 0,
            next if next == self.words.len() => self.positions[next],
            next => self.positions[next - 1] + 1,
        }
    }

    /// Adds changes, and settles the words that were changed or read as written.
    pub fn correct(&mut self, line: &[Word], settled: &mut [bool], changes: &mut Vec<Change>) {
        let open = self.correct_stretches(line, 0, settled, changes);
        self.correct_rest(line, open, settled, changes);
    }

    /// Follows the words from `start` on that no later word can change. Returns the first that is left.
    pub fn correct_stretches(
        &mut self,
        line: &[Word],
        start: usize,
        settled: &mut [bool],
        changes: &mut Vec<Change>,
    ) -> usize {
        let mut stretch = Stretch { line, range: start..start, case: Case::of(line), settled, changes };
        while line.len() - stretch.range.end > STRETCH {
            stretch.range = stretch.range.end..stretch.range.end + STRETCH;
            self.follow(&mut stretch);
        }
        stretch.range.end
    }

    /// Follows the words that `correct_stretches` left.
    pub fn correct_rest(&mut self, line: &[Word], start: usize, settled: &mut [bool], changes: &mut Vec<Change>) {
        self.follow(&mut Stretch { line, range: start..line.len(), case: Case::of(line), settled, changes });
    }

    fn follow(&mut self, stretch: &mut Stretch) {
        let Range { start, end } = stretch.range;
        let hypothesis = &stretch.line[start..end];
        let ids = Vec::from_iter(hypothesis.iter().map(|word| self.id_of.get(&word.key).copied()));
        // Words are counted from where the script was left, so that a digression weighs as a gap does.
        let strayed = self.place.strayed;
        let left = Anchor { hypothesis: 0, script: self.place.next };
        let mut anchors = self.pairs.anchors(&ids, &self.ids, self.place.next);
        anchors.iter_mut().for_each(|anchor| anchor.hypothesis += strayed);
        let chain = best_chain(&anchors, left, |at| hypothesis[at - strayed].rarity);
        let in_line = |anchor: &Anchor| Anchor { hypothesis: anchor.hypothesis - strayed + start, ..*anchor };

        self.place.strayed += hypothesis.len();
        let mut from = Anchor { hypothesis: start, script: self.place.next };
        let mut is_reading = strayed <= 1;
        for anchor in chain.iter().map(in_line) {
            if is_reading && from.leads_to(anchor) {
                self.compare(stretch, from.hypothesis..anchor.hypothesis, from.script..anchor.script, [true, true]);
            } else {
                let passed = if is_reading { self.read_on(stretch, from, anchor.hypothesis) } else { from.hypothesis };
                let first = passed.max(anchor.hypothesis.saturating_sub(EDGE));
                let script = anchor.script.saturating_sub(anchor.hypothesis - first + 2)..anchor.script;
                self.compare(stretch, first..anchor.hypothesis, script, [false, true]);
            }
            stretch.settled[anchor.hypothesis] = true;
            from = anchor.next();
            is_reading = true;
            self.place.next = from.script;
            self.place.strayed = end - from.hypothesis;
        }
        // A stretch ends at an anchor where it can, so that misheard words are not cut apart.
        if end < stretch.line.len() && from.hypothesis > start + STRETCH / 2 {
            stretch.range.end = from.hypothesis;
            self.place.strayed = 0;
            return;
        }
        // A long line without any anchor is not the script's, even if its first word sounds so.
        if is_reading && (!chain.is_empty() || hypothesis.len() <= EDGE) {
            self.read_on(stretch, from, end);
        }
        self.place.strayed = self.place.strayed.min(MAX_GAP + 1);
    }

    /// Compares the words after a passage with those that come next in the script. Returns the first that is left.
    fn read_on(&mut self, stretch: &mut Stretch, from: Anchor, limit: usize) -> usize {
        let hypothesis = from.hypothesis..limit.min(from.hypothesis + EDGE);
        let script = from.script..self.words.len().min(from.script + hypothesis.len() + 2);
        let Some(reached) = self.compare(stretch, hypothesis, script, [true, false]) else { return from.hypothesis };
        self.place.next = reached.script;
        self.place.strayed = stretch.range.end - reached.hypothesis;
        reached.hypothesis
    }

    /// Compares the words of a gap. `anchored` tells at which of its ends the speaker is known to be reading.
    /// Returns where the last pairing that holds ends.
    fn compare(
        &mut self,
        stretch: &mut Stretch,
        hypothesis: Range<usize>,
        script: Range<usize>,
        anchored: [bool; 2],
    ) -> Option<Anchor> {
        if hypothesis.is_empty() || script.is_empty() {
            return None;
        }
        let spoken = &stretch.line[hypothesis.clone()];
        let written = &self.words[script.clone()];
        let mut pairings = gaps::pair(spoken, written);
        // One word for one word, between two passages: they are a pair however little they sound alike.
        let is_lone = anchored == [true, true] && spoken.len() == 1 && written.len() == 1;
        if is_lone && pairings.is_empty() {
            let likeness = Some(spoken[0].form.likeness(&written[0].form));
            pairings.push(Pairing { hypothesis: 0..1, script: 0..1, likeness });
        }
        // Whether nothing was added or left out before each pairing, and after the last.
        let ends =
            std::iter::once((0, 0)).chain(pairings.iter().map(|pairing| (pairing.hypothesis.end, pairing.script.end)));
        let starts = pairings.iter().map(|pairing| (pairing.hypothesis.start, pairing.script.start));
        let slips = ends.zip(starts.chain([(spoken.len(), written.len())])).map(|(a, b)| (b.0 - a.0).max(b.1 - a.1));
        let slips = Vec::from_iter(slips);
        let mut reached = None;
        for (at, pairing) in pairings.iter().enumerate() {
            let is_near = |slips: &[usize]| slips.iter().sum::<usize>() <= 1;
            if !(anchored == [true, true]
                || (anchored[0] && is_near(&slips[..=at]))
                || (anchored[1] && is_near(&slips[at + 1..])))
            {
                continue;
            }
            let words = hypothesis.start + pairing.hypothesis.start..hypothesis.start + pairing.hypothesis.end;
            let from = &spoken[pairing.hypothesis.clone()];
            let to = &written[pairing.script.clone()];
            if let Some(likeness) = pairing.likeness {
                let before = (slips[at] == 0 && (anchored[0] || at > 0)) || words.start == 0;
                let after =
                    (slips[at + 1] == 0 && (anchored[1] || at + 1 < pairings.len())) || words.end == stretch.line.len();
                let sides = if before && after { Support::Both } else { Support::One };
                let support = if is_lone { Support::Anchors } else { sides };
                if !self.classifier.is_misheard(from, to, likeness, support) {
                    continue;
                }
                let first = script.start + pairing.script.start;
                let is_opening = self.capitals == Capitals::Meant && self.opens[first];
                let to = rewrite(from, stretch.case, to, if is_opening { Capitals::Opening } else { self.capitals });
                let around =
                    &self.words[first.saturating_sub(2)..self.words.len().min(first + pairing.script.len() + 2)];
                let around = Vec::from_iter(around.iter().map(|word| word.text.as_str())).join(" ");
                let reason = format!("the script reads \"{around}\"");
                stretch.changes.push(Change { words: words.clone(), to, layer: Layer::Script, reason });
            }
            stretch.settled[words.clone()].fill(true);
            reached = Some(Anchor { hypothesis: words.end, script: script.start + pairing.script.end });
        }
        reached
    }
}
