//! Counting a short row by the words themselves, with no vocabulary.

use misheard_words::{MAX_WORDS, Words, shared_bytes};

use super::Comparer;
use crate::{Counts, Transcript, Unit};

/// The words of a longer pair of texts repeat so often that looking them up costs little.
const MAX_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct ShortRow {
    /// Those of the reference, and then those of the hypothesis but for the ends that its text shares with that.
    words: Words,
    /// The units of the words that both sides start and end with, which are not aligned.
    shared_units: usize,
    /// The reference's other units, and the hypothesis's after them.
    units: Vec<u32>,
    ref_len: usize,
}

impl Comparer<'_> {
    /// The counts of [`Self::compare`], unless the row needs what only that does.
    pub(super) fn count_short(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<Counts> {
        self.read_short(reference, hypothesis)?;
        let (ref_side, hyp_side) = self.short.units.split_at(self.short.ref_len);
        let [substitutions, deletions, insertions] = self.aligner.count(ref_side, hyp_side).map(|it| it as u64);
        let hits = (ref_side.len() + self.short.shared_units) as u64 - substitutions - deletions;
        Some(Counts { hits, substitutions, deletions, insertions })
    }

    /// The same for the errors and N.
    pub(super) fn errors_of_short(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<(u64, u64)> {
        self.read_short(reference, hypothesis)?;
        let (ref_side, hyp_side) = self.short.units.split_at(self.short.ref_len);
        Some((self.aligner.distance(ref_side, hyp_side) as u64, (ref_side.len() + self.short.shared_units) as u64))
    }

    fn read_short(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<()> {
        if reference.text.len() + hypothesis.text.len() > MAX_BYTES
            || !self.tokenizer.rules().has_plain_words()
            || self.settings.compounds
            || self.settings.permute_speakers
            || self.needs_graph(reference, hypothesis)
        {
            return None;
        }
        let rules = self.tokenizer.rules();
        let by_word = rules.unit == Unit::Word;
        let between = (!by_word && rules.settings.count_spaces).then_some(' ');
        // A space beside a shared word may be there on one side only.
        let shares = between.is_none();

        let ShortRow { words, shared_units, units, ref_len } = &mut self.short;
        let [start, end] = if shares { shared_bytes(&reference.text, &hypothesis.text) } else { [0, 0] };
        words.clear();
        let (facing, left_out) =
            self.tokenizer.push_middle_words(&reference.text, start..reference.text.len() - end, words)?;
        let ref_words = words.len();
        self.tokenizer.push_plain_words(&hypothesis.text[start..hypothesis.text.len() - end], &mut [], words)?;
        (words.len() <= MAX_WORDS).then_some(())?;

        // Texts that differ in capitals or commas may share more words than bytes.
        let middles = [facing, ref_words..words.len()];
        let [start, end] = if shares { words.shared_ends(middles.clone()) } else { [0, 0] };
        let [ref_middle, hyp_middle] = middles.map(|middle| middle.start + start..middle.end - end);
        units.clear();
        if by_word {
            *shared_units = left_out + ref_words - ref_middle.len();
            *ref_len = ref_middle.len();
            words.number([ref_middle, hyp_middle], units);
        } else {
            *shared_units =
                left_out + words.count_letters(0..ref_middle.start) + words.count_letters(ref_middle.end..ref_words);
            words.push_letters(ref_middle, between, units);
            *ref_len = units.len();
            words.push_letters(hyp_middle, between, units);
        }
        self.aligned.clear();
        self.has_reference = false;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::text::{Language, Rules, Tokenizer};
    use crate::{Normalizer, Settings, TextSettings};

    const ODD_WORDS: &str = "a I don't it's U.S. 5 mg MR Dr. UM mm café ÉTÉ l'eau well-known <unk> > 5' \"so\" ... \
        水 สวัสดี a_b x\u{a0}y haemolytic heparinised heparinized healthcare health care IŞIK counterrevolutionaries \
        counterrevolutionary";

    fn comparer(language: &str, text: TextSettings) -> Comparer<'static> {
        let rules = Rules::new(&text, Language::load(language).unwrap(), &[]);
        Comparer::with(Cow::Owned(Settings { text, ..Settings::default() }), Tokenizer::new(rules.into(), true))
    }

    fn transcript(text: String) -> Transcript {
        Transcript { text, ..Transcript::default() }
    }

    /// Every word of the files that the language's rules come from.
    fn listed_words(language: &str) -> Vec<&'static str> {
        let sources = Language::load(language).unwrap().sources.into_iter();
        let words = sources.flat_map(|source| source.split(|c: char| !c.is_alphabetic()));
        let words = std::collections::BTreeSet::from_iter(words.filter(|word| !word.is_empty()));
        words.into_iter().collect()
    }

    #[test]
    fn no_listed_word_slips_through_the_filters() {
        let mut comparer = comparer("en", TextSettings::default());
        let reader_rules = comparer.tokenizer.rules().clone();
        let reader = reader_rules.reader().unwrap();
        let mut words = Words::default();
        let mut recent = RecentTraits::default();
        let mut tokens = crate::text::Tokens::default();
        for word in listed_words("en") {
            for text in [format!("so {word} then so"), format!("so {}, then so", word.to_uppercase())] {
                words.clear();
                if comparer.tokenizer.push_plain_words(&text, &mut [], &mut words).is_some() {
                    comparer.tokenizer.words(&text, &mut tokens);
                    let looked_up = tokens.ids.iter().map(|&id| comparer.tokenizer.vocabulary().text(id));
                    assert!(words.iter().map(|word| words.text(word)).eq(looked_up), "{text}");
                    assert_eq!(
                        reader.traits_in(&words, &words[1], Traits::all(), &mut recent),
                        reader.traits(words.text(&words[1])),
                        "{text}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_steps_are_those_of_the_vocabulary() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(21);
        let plain = Vec::from_iter("so then we saw them there and went home again".split(' '));
        let odd = Vec::from_iter(ODD_WORDS.split(' '));
        let levels = [Normalizer::None, Normalizer::Basic, Normalizer::Standard];
        let units = [(Unit::Word, false), (Unit::Char, false), (Unit::Char, true)];
        for language in ["en", "pcm", "fr", "tr", "vi", "xx"] {
            let mut listed = listed_words(language);
            listed.retain(|word| word.len() < 7);
            for (normalizer, (unit, count_spaces)) in levels.into_iter().flat_map(|level| units.map(|it| (level, it))) {
                let mut comparer =
                    comparer(language, TextSettings { normalizer, unit, count_spaces, ..Default::default() });
                let mut short = 0;
                for _ in 0..200 {
                    let word = |random: &mut Xoshiro256PlusPlus| {
                        let list = [&odd, &listed].get(random.random_range(0..16)).copied().unwrap_or(&plain);
                        let word = list.choose(random).unwrap_or(&"so");
                        let word = if random.random_ratio(1, 8) { word.to_uppercase() } else { word.to_string() };
                        word + [", ", ". ", "? ", ": ", "  "].get(random.random_range(0..30)).unwrap_or(&" ")
                    };
                    let said = Vec::from_iter((0..random.random_range(0..14)).map(|_| word(&mut random)));
                    let written = said.iter().map(|said| match random.random_range(0..12) {
                        0 => String::new(),
                        1 => word(&mut random),
                        2 => word(&mut random) + said,
                        3 if random.random() => said.to_uppercase(),
                        4 if random.random() => said.to_uppercase() + said,
                        _ => said.clone(),
                    });
                    let [reference, hypothesis] = [said.concat(), written.collect()].map(transcript);
                    comparer.start_row();
                    let counts = comparer.compare(&reference, &hypothesis).unwrap();
                    let steps = comparer.aligned.ops.clone();
                    let texts = (language, normalizer, unit, &reference.text, &hypothesis.text);
                    if let Some(short_counts) = comparer.count_short(&reference, &hypothesis) {
                        assert_eq!(short_counts, counts, "{texts:?}");
                        if comparer.tokenizer.rules().has_readings() {
                            let aligned = &steps[comparer.short.shared_start..];
                            assert!(aligned.starts_with(&comparer.aligned.ops), "{texts:?}");
                        }
                        short += 1;
                    }
                    let errors = comparer.errors(&reference, &hypothesis).unwrap();
                    assert_eq!(errors, (counts.errors(), counts.ref_len()), "{texts:?}");
                }
                assert!(short > 100 || (language != "en" && normalizer != Normalizer::None), "{language} {short}");
            }
        }
    }
}
