//! Holds the vector code and the numbering against code that reads one character at a time.

use std::collections::HashMap;

use misheard_words::{Extent, Filter, Instructions, MAX_WORDS, Words, shared_bytes};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn on_every_path() -> impl Iterator<Item = Words> {
    Instructions::available().map(Words::using)
}

fn plain_split(text: &str) -> Vec<&str> {
    text.split(|c| c <= ' ').filter(|word| !word.is_empty()).collect()
}

fn plain_fold(word: &str) -> String {
    let bare = word.strip_suffix([',', '.', '?', '!', ';', ':']);
    bare.filter(|bare| bare.ends_with(|c: char| c.is_ascii_alphabetic())).unwrap_or(word).to_ascii_lowercase()
}

fn texts(words: &Words) -> Vec<&str> {
    words.iter().map(|word| words.text(word)).collect()
}

fn assert_numbered_exactly(text: &str) {
    let mut words = Words::default();
    let mut ids = Vec::new();
    words.split(text);
    words.number([0..words.len() / 2, words.len() / 2..words.len()], &mut ids);
    let plain = plain_split(text);
    assert_eq!(ids.len(), plain.len());
    for (one, one_id) in plain.iter().zip(&ids) {
        for (other, other_id) in plain.iter().zip(&ids) {
            assert_eq!(one == other, one_id == other_id, "{one} {other}");
        }
    }
}

const TEXT: &str = "(([abeAEZ]{1,3}[,.?]{0,2}|[a-cE.,'1é水@\\[`{]{1,20}|[ab]{60,140})[ \t\0]{1,2}){0,30}[ab.]{0,17}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn words_and_letters_are_those_of_a_plain_split(first in TEXT, second in TEXT) {
        for mut words in on_every_path() {
            words.split(&"an earlier row, which was lönger ".repeat(20));
            words.clear();
            words.split(&first);
            let (offset, is_ascii) = words.split(&second);
            prop_assert_eq!(is_ascii, second.is_ascii());
            let letters = plain_split(&second).concat().chars().count();
            prop_assert_eq!(words.measure(&second), Extent { words: plain_split(&second).len(), letters, is_ascii });
            prop_assert_eq!(words.count_letters(0..words.len()), texts(&words).concat().chars().count());
            prop_assert_eq!(texts(&words), [plain_split(&first), plain_split(&second)].concat());
            for word in &words[plain_split(&first).len()..] {
                prop_assert_eq!(&second[word.span().start - offset..word.span().end - offset], words.text(word));
            }
            for (between, glue) in [(None, ""), (Some(' '), " ")] {
                let mut letters = Vec::new();
                words.push_letters(0..words.len(), between, &mut letters);
                prop_assert_eq!(&letters, &Vec::from_iter(texts(&words).join(glue).chars().map(u32::from)));
            }
        }
    }

    #[test]
    fn folded_words_are_those_of_a_plain_fold(first in TEXT, second in TEXT) {
        let listed = ["b", "ab", "zee"];
        let filter = Filter::new(listed, &[*b"ae"]);
        let is_plain = |word: &String| {
            word.bytes().all(|byte| byte.is_ascii_lowercase()) && !word.contains("ae") && !listed.contains(&&**word)
        };
        for mut words in on_every_path() {
            words.split(&"An earlier row, which was lönger. ".repeat(20));
            words.clear();
            let mut expected = Vec::new();
            for text in [&first, &second] {
                let folded = Vec::from_iter(plain_split(text).into_iter().map(plain_fold));
                prop_assert_eq!(words.split_folded(text, &filter).1, folded.iter().all(is_plain));
                expected.extend(folded);
            }
            prop_assert_eq!(texts(&words), expected.clone());
            prop_assert!(words.iter().map(|word| word.is_plain).eq(expected.iter().map(is_plain)));
            let is_held = |word: &String| word.contains("ae") || listed.contains(&&**word) || word.len() > 15;
            prop_assert!(words.iter().map(|word| filter.may_hold(word)).eq(expected.iter().map(is_held)));
        }
    }

    #[test]
    fn shared_bytes_are_all_the_whole_words_that_two_texts_share(
        start in "[aé ]{0,40}", one in "[abéè ]{0,5}", other in "[abéè ]{0,5}", end in "[aé ]{0,40}",
    ) {
        let [one, other] = [one, other].map(|middle| [&*start, &middle, &end].concat());
        let is_start = |&length: &usize| one.get(..length).is_some_and(|it| it.ends_with(' ') && other.starts_with(it));
        let start = (1..=one.len()).rfind(is_start).unwrap_or(0);
        let is_end = |&at: &usize| one.get(at..).is_some_and(|it| it.starts_with(' ') && other[start..].ends_with(it));
        let end = (start..one.len()).find(is_end).map_or(0, |at| one.len() - at);
        prop_assert_eq!(shared_bytes(&one, &other), [start, end]);
    }

    #[test]
    fn only_equal_words_share_a_number(text in "((|abcdefgh|abcdefghijklmno)[ab]{1,3} ){0,60}") {
        assert_numbered_exactly(&text);
    }
}

#[test]
fn words_whose_whole_hashes_collide_stay_apart() {
    let mut words = Words::default();
    let mut by_hash = HashMap::new();
    let mut colliding = Vec::new();
    for word in (0u64..).map(|number| format!("{:x}", number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 8)) {
        words.clear();
        words.split(&word);
        colliding.extend(by_hash.insert(words[0].hash, word.clone()).map(|other| format!("{word} {other} {word}")));
        if colliding.len() == 2 {
            break;
        }
    }
    assert_numbered_exactly(&colliding.join(" ").repeat(2));
}

#[test]
fn a_block_may_be_all_edges() {
    for mut words in on_every_path() {
        words.split(&"a b ".repeat(50));
        assert_eq!(texts(&words), ["a", "b"].repeat(50));
    }
}

#[test]
fn a_full_row_of_words_with_one_key_is_numbered() {
    let words = (0..MAX_WORDS).map(|number| format!("sixteen_in_common{} ", number % 300));
    assert_numbered_exactly(&String::from_iter(words));
}

#[test]
fn the_filter_holds_its_words_and_few_others() {
    let all = Vec::from_iter((0..27_000).map(|number| format!("w{number}")));
    let filter = Filter::new(all[..7000].iter().map(String::as_str), &[]);
    let mut words = Words::default();
    words.split(&all.join(" "));
    assert!(words[..7000].iter().all(|word| filter.may_list(word)));
    assert!(words[7000..].iter().filter(|word| filter.may_list(word)).count() < 200);
}
