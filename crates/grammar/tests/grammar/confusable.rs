//! The pairs of a grammar that one slip would confuse.

use std::collections::BTreeSet;

use misheard_core::commands::summary::Slip;
use misheard_grammar::Grammar;
use serde_json::json;

use crate::drone::ENGLISH;
use crate::generated::{Generated, Random};
use crate::margins::motors;
use crate::one_sentence;

/// Each in the order of the alphabet.
fn pairs(yaml: &str, slip: Slip) -> Vec<[String; 2]> {
    let found = Grammar::parse(yaml, None).unwrap().confusables();
    assert!(found.complete);
    let mut pairs = Vec::from_iter(found.pairs.into_iter().filter(|pair| pair.slip == slip).map(|pair| pair.sentences));
    pairs.iter_mut().for_each(|pair| pair.sort());
    pairs.sort();
    pairs
}

#[test]
fn alike_words_count_only_in_the_same_place_and_with_other_meanings() {
    let yaml = motors("vi", "tắt (đèn|động cơ)", "bật (còi|động cơ)");
    assert_eq!(pairs(&yaml, Slip::Letter), [["bật động cơ", "tắt động cơ"]]);
    assert!(pairs(&motors("vi", "tắt đèn", "bật còi"), Slip::Letter).is_empty());
    assert!(pairs(ENGLISH, Slip::Letter).is_empty());
    assert_eq!(
        pairs(&ENGLISH.replace("climb [by]", "ascend [by]"), Slip::Letter),
        [["ascend 2 meter", "descend 2 meter"]]
    );
    let yaml = one_sentence("turn {state} the light[s]", "lists: {state: {values: [on, off]}}");
    assert_eq!(pairs(&yaml, Slip::Letter), [["turn off the light", "turn on the light"]]);
    assert_eq!(pairs(&motors("zh", "关灯", "开灯"), Slip::Letter), [["关灯", "开灯"]]);
}

#[test]
fn ranges_must_overlap() {
    assert_eq!(pairs(&motors("en", "lock {1..9:n}", "unlock {5..20:n}"), Slip::Letter), [["lock 5", "unlock 5"]]);
    assert!(pairs(&motors("en", "lock {1..4:n}", "unlock {5..20:n}"), Slip::Letter).is_empty());
}

#[test]
fn a_shared_sentence_and_a_lost_word_are_found() {
    assert_eq!(pairs(&motors("en", "motor [off]", "motor [now]"), Slip::None), [["motor", "motor"]]);
    let yaml = motors("vi", "dừng quay phim", "[bắt đầu] quay phim");
    assert_eq!(pairs(&yaml, Slip::Word), [["dừng quay phim", "quay phim"]]);
}

#[test]
fn a_large_grammar_stops_at_the_limit_and_says_so() {
    let mut random = Random(1);
    let names = Vec::from_iter((0..4000).map(|_| random.slip("kzwkzw") + &random.slip("wwkkzz")));
    let yaml = one_sentence("call {name}", &format!("lists: {}", json!({"name": {"values": names}})));
    let found = Grammar::parse(&yaml, None).unwrap().confusables();
    assert!(!found.complete && found.pairs.len() == 200);
}

/// Cutting up to two letters out of each, at the same place, makes them equal.
fn are_alike(one: &str, other: &str) -> bool {
    let cut = |word: &str, at: usize, length: usize| {
        String::from_iter(word.chars().take(at).chain(word.chars().skip(at + length)))
    };
    (0..=one.len()).any(|at| (0..9).any(|lengths| cut(one, at, lengths / 3) == cut(other, at, lengths % 3)))
}

/// The plain twin compares every two sentences.
#[test]
fn every_pair_of_alike_words_that_decides_a_meaning_is_found() {
    let differing = |one: &str, other: &str| {
        let [one, other] = [one, other].map(|text| Vec::from_iter(text.split(' ').map(str::to_owned)));
        let words = Vec::from_iter(one.iter().zip(&other).filter(|(word, rival)| word != rival));
        let is_alike = one.len() == other.len() && words.len() == 1 && are_alike(words[0].0, words[0].1);
        is_alike.then(|| BTreeSet::from([words[0].0.clone(), words[0].1.clone()]))
    };
    let mut all = 0;
    for seed in 0..200 {
        let Generated { yaml, sentences } = Generated::new(&mut Random(seed));
        let rivals = sentences.iter().flat_map(|one| sentences.iter().map(move |other| (one, other)));
        let rivals = rivals.filter(|(one, other)| one.1 != other.1);
        let expected = BTreeSet::from_iter(rivals.filter_map(|(one, other)| differing(&one.0, &other.0)));
        let found = pairs(&yaml, Slip::Letter).into_iter().map(|[one, other]| differing(&one, &other).unwrap());
        assert_eq!(BTreeSet::from_iter(found), expected, "{yaml}");
        all += expected.len();
    }
    assert!(all > 150, "only {all} pairs were tried");
}
