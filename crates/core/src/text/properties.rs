//! Properties of every table: a second pass changes nothing, and the members of a class reach one form.

use proptest::prelude::*;

use super::{Language, Normalize};
use crate::{Counter, Normalizer, Settings, TextSettings, Transcript, Unit};

fn languages() -> Vec<String> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data/languages")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

fn normalizer(language: &str, normalizer: Normalizer) -> impl FnMut(&str) -> String + use<> {
    let settings = TextSettings { normalizer, unit: Unit::Word, ..TextSettings::default() };
    let mut normalize = Normalize::new(&settings, Some(language)).unwrap();
    move |text| Vec::from_iter(normalize.units(text)).join(" ")
}

/// Each set of texts that the tables of `language` call one and the same.
fn classes(language: &Language) -> Vec<Vec<String>> {
    let mut classes = Vec::from_iter(
        language
            .same
            .iter()
            // These are signs only beside a word.
            .filter(|(from, _)| !"@#>".contains(from.as_str()))
            .map(|(from, to)| vec![from.clone(), to.clone()]),
    );
    classes.extend(language.kinds.keys().map(|word| vec![word.clone()]));
    for names in language.numbers.iter().flat_map(|numbers| numbers.units()) {
        classes.extend(["1", "25"].map(|count| names.iter().map(|name| format!("{count} {name}")).collect()));
    }
    let spellings = include_str!("../../data/varcon-spellings.txt").lines();
    let spellings = spellings.map(|line| Vec::from_iter(line.split(' ').map(str::to_owned)));
    classes.extend(spellings.filter(|pair| language.american_spelling(&pair[0]).is_some()));
    classes
}

#[test]
fn every_class_of_every_table_reaches_one_lasting_form() {
    let mut wrong = Vec::new();
    for code in languages() {
        let mut standard = normalizer(&code, Normalizer::Standard);
        for class in classes(&Language::load(&code).unwrap()) {
            let form = standard(&class[0]);
            if form.is_empty() || class.iter().chain([&form]).any(|member| standard(member) != form) {
                wrong.push(format!("{code}: {class:?} -> {form}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_listed_reading_is_accepted_on_either_side() {
    let mut wrong = Vec::new();
    for code in languages() {
        let mut counter = Counter::new(&Settings { language: Some(code.clone()), ..Settings::default() }).unwrap();
        for pair in Language::load(&code).unwrap().readings.file().examples() {
            let [written, said] = pair.clone().map(|text| Transcript { text, ..Transcript::default() });
            if [(&written, &said), (&said, &written)]
                .iter()
                .any(|(one, other)| counter.errors(one, other).unwrap().0 > 0)
            {
                wrong.push(format!("{code}: {pair:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_character_is_the_same_when_normalised_twice() {
    let mut wrong = Vec::new();
    for level in [Normalizer::Basic, Normalizer::Standard] {
        let mut normalize = normalizer("en", level);
        // Catalan's ŀ is always followed by another l.
        for c in ('!'..='\u{33FF}').chain('\u{FB00}'..='\u{FFFD}').filter(|c| !matches!(c, 'Ŀ' | 'ŀ')) {
            let once = normalize(&format!("{c} ab{c} {c}cd x{c}y 3{c}4"));
            if normalize(&once) != once {
                wrong.push(format!("{level} U+{:04X}: {once} / {}", c as u32, normalize(&once)));
            }
        }
    }
    assert!(wrong.is_empty(), "{} {wrong:#?}", wrong.len());
}

const RULED_WORDS: &str = "one two five nineteen twenty hundred thousand million lakh and a oh point double minus \
    dollars cents percent mg pm o'clock april ninth the of to half quarter dot OK MR Dr it 's n't b II type per colour \
    B12 R&D Rh- < 5 05 20 407 3.5 $5 $3.50 5% 3:05 1/2 5-10 mg/kg x.com";

/// Words that rules look for, some with a comma.
fn ruled_text() -> impl Strategy<Value = String> {
    let word = (prop::sample::select(Vec::from_iter(RULED_WORDS.split(' '))), prop::bool::weighted(0.2));
    let text = |words: Vec<(&str, bool)>| {
        words.iter().flat_map(|&(word, comma)| [word, if comma { ", " } else { " " }]).collect()
    };
    prop::collection::vec(word, 0..10).prop_map(text)
}

proptest! {
    // Each case is many texts, since a normaliser takes longer to make than to use.
#![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::seeded(5) })]

    #[test]
    fn readings_only_take_errors_away(pairs in prop::collection::vec((ruled_text(), ruled_text()), 300)) {
        let mut standard = normalizer("en", Normalizer::Standard);
        let mut with_readings = Counter::new(&Settings::default()).unwrap();
        let mut settings = Settings::default();
        settings.text.normalizer = Normalizer::None;
        let mut plain = Counter::new(&settings).unwrap();
        for (one, other) in pairs {
            let [one, other, canonical_one, canonical_other] =
                [one.clone(), other.clone(), standard(&one), standard(&other)].map(|text| Transcript { text, ..Transcript::default() });
            let counts = with_readings.counts(&one, &other).unwrap();
            let canonical = plain.counts(&canonical_one, &canonical_other).unwrap();
            prop_assert!(counts.errors() <= canonical.errors() && counts.ref_len() == canonical.ref_len());
            prop_assert_eq!(with_readings.errors(&one, &other).unwrap(), (counts.errors(), counts.ref_len()));
        }
    }

    #[test]
    fn ruled_text_is_the_same_when_normalised_twice(texts in prop::collection::vec(ruled_text(), 600)) {
        let mut standard = normalizer("en", Normalizer::Standard);
        let changed = texts.iter().filter_map(|text| {
let once = standard(text);
let twice = standard(&once);
(once != twice).then_some([once, twice])
});
prop_assert_eq!(Vec::from_iter(changed), Vec::<[String; 2]>::new());
    }
}
