//! Holds each quick way to a row's counts against the plain one, which looks up every word of the whole text.

use std::borrow::Cow;

use misheard_words::Words;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::Comparer;
use crate::text::{Language, Marks, Place, Rules, Tokenizer, Tokens};
use crate::{Normalizer, Settings, TextSettings, Transcript, Unit};

const ORDINARY_WORDS: &str = "so then we saw them there and went home again color healthy";
const ODD_WORDS: &str = "a I don't it's U.S. 5 mg MR Dr. UM mm café ÉTÉ l'eau well-known <unk> > 5' \"so\" ... \
    水 สวัสดี a_b x\u{a0}y haemolytic heparinised heparinized healthcare health care IŞIK counterrevolutionaries \
    counterrevolutionary colour (home) twenty five $25 dollars per cent 4/9 fourth 's";
const LANGUAGES: [&str; 6] = ["en", "pcm", "fr", "tr", "vi", "xx"];

fn comparer(language: &str, text: TextSettings, placed: bool) -> Comparer<'static> {
    let rules = Rules::new(&text, Language::load(language).unwrap(), &[]);
    Comparer::with(Cow::Owned(Settings { text, ..Settings::default() }), Tokenizer::new(rules.into(), placed))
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

/// A reference of fewer than `most` words, and a hypothesis with errors.
fn random_pair(most: usize, listed: &[&str], random: &mut Random) -> [Transcript; 2] {
    let [ordinary, odd] = [ORDINARY_WORDS, ODD_WORDS].map(|words| Vec::from_iter(words.split(' ')));
    let word = |random: &mut Random| {
        let list = [&odd[..], listed].get(random.random_range(0..16)).copied().unwrap_or(&ordinary);
        let word = list.choose(random).unwrap_or(&"so");
        let word = if random.random_ratio(1, 8) { word.to_uppercase() } else { word.to_string() };
        word + [", ", ". ", "? ", ": ", "  "].get(random.random_range(0..30)).unwrap_or(&" ")
    };
    let said = Vec::from_iter((0..random.random_range(0..most)).map(|_| word(random)));
    let written = said.iter().map(|said| match random.random_range(0..12) {
        0 => String::new(),
        1 => word(random),
        2 => word(random) + said,
        3 if random.random() => said.to_uppercase(),
        4 if random.random() => said.to_uppercase() + said,
        _ => said.replace("$25", "twenty five bucks").replace("4/9", "four ninths").replace("mg", "m g"),
    });
    [said.concat(), written.collect()].map(transcript)
}

fn spelt_out(tokens: &Tokens, tokenizer: &Tokenizer) -> Vec<(String, Place)> {
    let words = tokens.ids.iter().map(|&id| tokenizer.vocabulary().text(id).to_owned());
    // These are read only of a whole text.
    let of_text = Marks::CHANGED_BY_BASIC | Marks::CHANGED_BY_STANDARD;
    words.zip(tokens.places.iter().map(|&place| Place { marks: place.marks - of_text, ..place })).collect()
}

#[test]
fn no_listed_word_slips_through_the_filters() {
    let [mut plain, mut by_row] = [(); 2].map(|()| comparer("en", TextSettings::default(), true).tokenizer);
    by_row.use_row_ids([]);
    let rules = plain.rules().clone();
    let mut words = Words::default();
    let [mut expected, mut found] = <[Tokens; 2]>::default();
    let mut ids_of_rows = 0;
    for word in listed_words("en").into_iter().chain(["heparinising", "analyse", "bisulphates"]) {
        for text in [format!("so {word} then so"), format!("so {}, then so", word.to_uppercase())] {
            plain.words(&text, &mut expected);
            by_row.start_row(&text);
            by_row.words(&text, &mut found);
            assert_eq!((spelt_out(&found, &by_row), found.marks), (spelt_out(&expected, &plain), expected.marks));
            for &id in found.ids.iter().filter(|&&id| by_row.vocabulary().is_of_row(id)) {
                assert!(rules.reader().unwrap().traits(by_row.vocabulary().text(id)).is_empty(), "{text}");
                ids_of_rows += 1;
            }
            words.clear();
            if plain.push_plain_words(&text, &mut [], &mut words).is_some() {
                let looked_up = expected.ids.iter().map(|&id| plain.vocabulary().text(id));
                assert!(words.iter().map(|word| words.text(word)).eq(looked_up), "{text}");
            }
        }
    }
    assert!(ids_of_rows > 1000, "{ids_of_rows}");
}

#[test]
fn short_rows_have_the_counts_of_the_vocabulary() {
    let mut random = Random::seed_from_u64(21);
    let levels = [Normalizer::None, Normalizer::Basic, Normalizer::Standard];
    let units = [(Unit::Word, false), (Unit::Char, false), (Unit::Char, true)];
    for language in LANGUAGES {
        let mut listed = listed_words(language);
        listed.retain(|word| word.len() < 7);
        for (normalizer, (unit, count_spaces)) in levels.into_iter().flat_map(|level| units.map(|it| (level, it))) {
            let text = TextSettings { normalizer, unit, count_spaces, ..Default::default() };
            let mut comparer = comparer(language, text, true);
            let mut short = 0;
            for _ in 0..200 {
                let [reference, hypothesis] = random_pair(14, &listed, &mut random);
                comparer.start_row(&reference);
                let counts = comparer.compare(&reference, &hypothesis).unwrap();
                let texts = (language, normalizer, unit, &reference.text, &hypothesis.text);
                if let Some(short_counts) = comparer.count_short(&reference, &hypothesis) {
                    assert_eq!(short_counts, counts, "{texts:?}");
                    short += 1;
                }
                assert_eq!(comparer.count(&reference, &hypothesis).unwrap(), counts, "{texts:?}");
                let errors = comparer.errors(&reference, &hypothesis).unwrap();
                assert_eq!(errors, (counts.errors(), counts.ref_len()), "{texts:?}");
            }
            let may_be_few =
                comparer.tokenizer.rules().has_readings() || (language != "en" && normalizer != Normalizer::None);
            assert!(short > 100 || may_be_few, "{language} {short}");
        }
    }
}

#[test]
fn ids_of_the_row_give_the_tokens_and_steps_of_lasting_ids() {
    let mut random = Random::seed_from_u64(21);
    for (language, normalizer) in
        LANGUAGES.into_iter().flat_map(|it| [(it, Normalizer::Basic), (it, Normalizer::Standard)])
    {
        let listed = listed_words(language);
        let text = TextSettings { normalizer, ..Default::default() };
        let [mut plain, mut by_row] = [(); 2].map(|()| comparer(language, text.clone(), true));
        by_row.tokenizer.use_row_ids([]);
        for row in 0..300 {
            let [reference, mut hypothesis] = random_pair(if row % 50 == 0 { 800 } else { 30 }, &listed, &mut random);
            if row % 30 == 1 {
                // More plain words than a row has ids for, and one that it may have met.
                let letters =
                    |number: u32| String::from_iter([1, 26, 676].map(|it| char::from(b'a' + (number / it % 26) as u8)));
                hypothesis
                    .text
                    .insert_str(0, &String::from_iter((0..900).map(|number| format!("q{} ", letters(number % 800)))));
            }
            let [expected, found] = [&mut plain, &mut by_row].map(|comparer| {
                comparer.start_row(&reference);
                comparer.compare(&reference, &hypothesis).unwrap();
                let sides = [&comparer.aligned.reference, &comparer.aligned.hypothesis];
                (sides.map(|side| (spelt_out(side, &comparer.tokenizer), side.marks)), comparer.aligned.ops.clone())
            });
            assert_eq!(found, expected, "{language} {normalizer}: {:?} {:?}", reference.text, hypothesis.text);
        }
    }
}

#[test]
fn a_text_read_in_segments_has_the_steps_of_the_whole() {
    let mut random = Random::seed_from_u64(21);
    let mut listed = listed_words("en");
    listed.retain(|word| word.len() < 7);
    let [mut whole, mut in_segments] = [true, false].map(|placed| comparer("en", TextSettings::default(), placed));
    let mut cuts = 0;
    for _ in 0..200 {
        let [reference, hypothesis] = random_pair(600, &listed, &mut random);
        let [expected, found] = [&mut whole, &mut in_segments].map(|comparer| {
            comparer.start_row(&reference);
            comparer.compare(&reference, &hypothesis).unwrap();
            let text = |&id: &u32| comparer.tokenizer.vocabulary().text(id).to_owned();
            let sides = [&comparer.aligned.reference, &comparer.aligned.hypothesis];
            (sides.map(|side| Vec::from_iter(side.ids.iter().map(text))), comparer.aligned.ops.clone())
        });
        assert_eq!(found, expected, "{:?} {:?}", reference.text, hypothesis.text);
        cuts += in_segments.aligned.reference.cuts.len().saturating_sub(1);
    }
    assert!(cuts > 500, "{cuts}");
}
