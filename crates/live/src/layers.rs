//! Keeps the lines as the terms, the script and the context would leave the whole text.
//!
//! A name may be cut by the end of a line, so each new line can amend those before it, or take an amendment back.
//! A line that a person has touched is never changed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use misheard_core::is_unspaced;
use misheard_correct::{Change, Corrector, GrowingText, HypothesisWord, Layer, Revision, Suggester};
use misheard_speech::Line;

use crate::log::{Author, Caption, Cell, Correction, Log};
use crate::replacement::{replace, text};
use crate::reverts::reversal;

/// The `seq` of a line, and the index of a word in its hypothesis.
type Place = (usize, usize);

/// What white space parts in the text. It may be several of the recogniser's words.
struct TextWord {
    text: String,
    confidence: f64,
    places: Vec<Place>,
}

impl TextWord {
    fn hypothesis(&self) -> HypothesisWord<'_> {
        HypothesisWord { text: &self.text, confidence: Some(self.confidence) }
    }
}

pub(crate) struct Layers {
    text: GrowingText,
    words: Vec<TextWord>,
    /// The first of `words` in the row that is not yet whole.
    row_start: usize,
    /// As [`Log::last_settings`] was when this was made.
    settings: usize,
}

impl Layers {
    pub fn new(log: &Log, context: Option<&Arc<dyn Suggester>>) -> Self {
        let recording = &log.recording;
        let context = context.filter(|_| recording.context).cloned();
        let corrector = Corrector::new(&recording.terms, &recording.script, recording.language.as_deref(), context);
        let text = GrowingText::new(corrector);
        let mut layers = Self { text, words: Vec::new(), row_start: 0, settings: log.last_settings };
        log.recognized().for_each(|caption| layers.add(caption, false));
        layers
    }

    pub fn is_outdated(&self, log: &Log) -> bool {
        self.settings != log.last_settings
    }

    /// The context layer is slow, and so reads only what `is_new`.
    pub fn add(&mut self, caption: &Caption, is_new: bool) {
        for (index, word) in caption.hypothesis.words.iter().enumerate() {
            // A text without spaces would be one endless word, so there a row ends it.
            let may_join = self.words.len() > self.row_start || !word.text.starts_with(is_unspaced);
            match self.words.last_mut().filter(|_| word.joined && may_join) {
                Some(last) => {
                    last.text.push_str(&word.text);
                    last.confidence = last.confidence.min(word.confidence);
                    last.places.push((caption.seq, index));
                    self.text.pop();
                }
                None => {
                    let places = vec![(caption.seq, index)];
                    self.words.push(TextWord { text: word.text.clone(), confidence: word.confidence, places });
                }
            }
            self.text.push(&[self.words[self.words.len() - 1].hypothesis()]);
        }
        if !caption.hypothesis.continued {
            if is_new {
                self.text.suggest(&Vec::from_iter(self.words[self.row_start..].iter().map(TextWord::hypothesis)));
            }
            self.row_start = self.words.len();
        }
    }

    pub fn script_position(&mut self, draft: Option<&Line>) -> Option<usize> {
        let words = draft.iter().flat_map(|line| &line.words);
        let words = words.map(|word| HypothesisWord { text: &word.text, confidence: Some(word.confidence) });
        self.text.script_position(&Vec::from_iter(words))
    }

    /// The corrections that are now due. The `fresh` lines have been added here, and are yet to reach the log.
    pub fn amend(&mut self, log: &Log, fresh: &[Caption]) -> Vec<Correction> {
        let Revision { first_word, changes } = self.text.revise();
        let Some(first) = self.words.get(first_word).map(|word| word.places[0]) else { return Vec::new() };
        let places_of = |change: &Change| {
            Vec::from_iter(self.words[change.words.clone()].iter().flat_map(|word| &word.places).copied())
        };
        let mut wanted = BTreeMap::from_iter(changes.into_iter().map(|change| (places_of(&change), change)));
        let mut lines = Lines { log, fresh, changed: HashMap::new(), corrections: Vec::new() };
        for (number, parts) in standing(log, first.0) {
            let places =
                Vec::from_iter(parts.iter().flat_map(|part| part.removed.iter().map(|cell| (part.seq, cell.origin.1))));
            let written = String::from_iter(parts.iter().map(|part| text(&part.added)));
            if wanted.get(&places).is_some_and(|change| change.to.replace(' ', "") == written.replace(' ', "")) {
                wanted.remove(&places);
                continue;
            }
            // What earlier terms or an earlier script did stays, as does what the context layer is not asked again.
            let is_kept = number < self.settings || parts[0].layer == Author::Context;
            let is_in_the_way = || wanted.keys().flatten().any(|place| places.contains(place));
            if places[0] >= first && lines.are_untouched(&places) && (!is_kept || is_in_the_way()) {
                let taken_back = reversal(&parts, parts[0].layer, "taken back, now that more has been said");
                lines.make(taken_back);
            }
        }
        wanted.iter().for_each(|(places, change)| lines.amend(places, change));
        lines.corrections
    }
}

/// The layers' changes that are in force from the line `first` on, each with its parts, by the number of its entry.
fn standing(log: &Log, first: usize) -> BTreeMap<usize, Vec<&Correction>> {
    let corrections = (first..log.captions.len()).flat_map(|seq| log.corrections_of(seq));
    let is_standing = |correction: &Correction| {
        let is_amendment = correction.layer != Author::Host && correction.reverts.is_none();
        is_amendment && correction.part_of.is_none() && log.captions[correction.seq].find(&correction.added).is_some()
    };
    let standing = corrections.filter(|(_, correction)| is_standing(correction));
    standing.map(|(number, _)| (number, log.parts(number))).collect()
}

/// The lines, as the corrections so far would leave them.
struct Lines<'a> {
    log: &'a Log,
    fresh: &'a [Caption],
    changed: HashMap<usize, Caption>,
    corrections: Vec<Correction>,
}

impl Lines<'_> {
    fn get(&self, seq: usize) -> &Caption {
        let stored = || self.log.captions.get(seq).unwrap_or_else(|| &self.fresh[seq - self.log.captions.len()]);
        self.changed.get(&seq).unwrap_or_else(stored)
    }

    fn are_untouched(&self, places: &[Place]) -> bool {
        let mut corrections = places.iter().flat_map(|&(seq, _)| self.log.corrections_of(seq));
        corrections.all(|(_, correction)| correction.layer != Author::Host)
    }

    fn make(&mut self, corrections: Vec<Correction>) {
        for mut correction in corrections {
            let mut caption = self.get(correction.seq).clone();
            caption.settle(&mut correction);
            self.changed.insert(correction.seq, caption);
            self.corrections.push(correction);
        }
    }

    /// Does nothing where the words are no longer as they were recognised.
    fn amend(&mut self, places: &[Place], change: &Change) {
        let spans = places.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let caption = self.get(own[0].0);
            let cells = own.iter().map(|&(_, index)| Cell::recognized(index, &caption.hypothesis.words[index]));
            Some((caption, caption.find(&Vec::from_iter(cells))?))
        });
        let Some(spans) = spans.collect::<Option<Vec<_>>>().filter(|_| self.are_untouched(places)) else { return };
        let layer = match change.layer {
            Layer::Terms => Author::Terms,
            Layer::Script => Author::Script,
            Layer::Context => Author::Context,
        };
        let corrections = replace(&spans, &change.to, layer, &change.reason);
        self.make(corrections);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use serde_json::json;

    use super::*;
    use crate::log::{EntryKind, SettingsChange};
    use crate::testing::{edit, enter, line, make, shown, undo};

    const SCRIPT: &str = "Doctor Okonkwo stopped the warfarin and started apixaban twice a day. The next train to \
        Loughborough leaves from platform nine. Please tell Siobhan that the meeting has moved.";
    const HYPOTHESIS: &str = "Doctor Oconquo stopped the war far in and started a pixaban twice a day. The next train \
        to Low borough leaves from platform nine. Please tell Shivorin that the meeting has moved.";

    fn with_script(script: &str) -> (Log, Layers) {
        let mut log = Log::default();
        log.recording.script = script.into();
        let layers = Layers::new(&log, None);
        (log, layers)
    }

    fn say(log: &mut Log, layers: &mut Layers, text: &str) {
        let caption = Caption::new(log.captions.len(), line(text));
        layers.add(&caption, true);
        let corrections = layers.amend(log, std::slice::from_ref(&caption));
        enter(log, EntryKind::recognized(caption.hypothesis));
        make(log, corrections);
    }

    #[test]
    fn however_the_lines_are_cut_the_text_is_that_of_correcting_the_whole() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let words = Vec::from_iter(HYPOTHESIS.split(' '));
        for round in 0..40 {
            let (mut log, mut layers) = with_script(SCRIPT);
            let mut count = 0;
            while count < words.len() {
                let next = words.len().min(count + random.random_range(1..5));
                // As after a restart.
                if round % 2 == 0 && random.random_bool(0.2) {
                    layers = Layers::new(&log, None);
                }
                say(&mut log, &mut layers, &words[count..next].join(" "));
                count = next;
                let whole =
                    Vec::from_iter(words[..count].iter().map(|text| HypothesisWord { text, confidence: Some(0.4) }));
                let mut expected = Vec::from_iter(words[..count].iter().map(|word| word.to_string()));
                for change in Corrector::new(&[], SCRIPT, None, None).correct(&whole).into_iter().rev() {
                    expected.splice(change.words, [change.to]);
                }
                assert_eq!(shown(&log), expected.join(" "));
            }
            assert_eq!(shown(&log), SCRIPT);
        }
    }

    #[test]
    fn a_change_across_two_lines_is_undone_whole_and_not_made_again() {
        let (mut log, mut layers) = with_script(SCRIPT);
        say(&mut log, &mut layers, "Doctor Okonkwo stopped the war");
        say(&mut log, &mut layers, "far in and started");
        assert_eq!(shown(&log), "Doctor Okonkwo stopped the warfarin and started");
        let last = log.corrections().next_back().unwrap().1.id.clone();
        undo(&mut log, &last).unwrap();
        say(&mut log, &mut layers, "a pixaban twice");
        assert_eq!(shown(&log), "Doctor Okonkwo stopped the war far in and started apixaban twice");
    }

    #[test]
    fn no_layer_writes_over_a_person() {
        let (mut log, mut layers) = with_script(SCRIPT);
        say(&mut log, &mut layers, "Doctor Okonkwo stopped the war");
        edit(&mut log, json!({ "edits": [{ "seq": 0, "wordIdx": 4, "to": "wharf" }] })).unwrap();
        say(&mut log, &mut layers, "far in and started");
        assert_eq!(shown(&log), "Doctor Okonkwo stopped the wharf far in and started");
    }

    #[test]
    fn new_terms_reach_back_and_a_new_script_leaves_the_work_of_the_old() {
        let (mut log, mut layers) = with_script("Please tell Siobhan that the meeting has moved.");
        say(&mut log, &mut layers, "Please tell Shivorin that the meeting has moved. Take a pixaban.");
        let change = SettingsChange { title: None, terms: Some(vec!["apixaban".into()]), script: Some(String::new()) };
        let hiding = log.hiding;
        enter(&mut log, EntryKind::Settings { change, hiding });
        assert!(layers.is_outdated(&log));
        let corrections = Layers::new(&log, None).amend(&log, &[]);
        make(&mut log, corrections);
        assert_eq!(shown(&log), "Please tell Siobhan that the meeting has moved. Take apixaban.");
    }
}
