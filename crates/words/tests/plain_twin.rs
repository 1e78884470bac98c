//! Holds the vector code and the numbering against code that reads one character at a time.

use std::collections::HashMap;

use misheard_words::{
    Extent, Filter, Instructions, MAX_ROW_BYTES, MAX_WORDS, RowIds, RowReader, Word, Words, shared_bytes, style,
};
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

fn plain_style(typed: &str) -> u32 {
    let has = |test: fn(&char) -> bool, style: u8| if typed.chars().any(|c| test(&c)) { style } else { 0 };
    let styles = [
        has(char::is_ascii_uppercase, style::CAPITAL | style::CHANGED),
        has(char::is_ascii_lowercase, style::SMALL_LETTER),
        has(|c| ",;".contains(*c), style::PAUSE | style::CHANGED),
        has(|c| "?!:.".contains(*c), style::PAUSE | style::STOP | style::CHANGED),
        has(|c| *c == '.', style::DOT),
    ];
    styles.into_iter().fold(0, |all, style| all | style).into()
}

/// Reads the texts as one row, and returns how many plain words got no id.
fn assert_read_exactly(texts: &[&str]) -> usize {
    let listed = ["b", "ab", "zee"];
    let parts = ["ae", "bab", "zaza"];
    let has_plain_letters = |word: &str| {
        let has_part = parts.iter().any(|part| word.contains(&part[..part.len().min(3)]));
        word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !has_part
    };
    let mut without_id = 0;
    for instructions in Instructions::available() {
        let mut reader = RowReader::using(instructions);
        let mut table = RowIds::new(Filter::new(listed, &parts), 7);
        for earlier_row in 0..300 {
            reader
                .read(&"An earlier row, which was lönger. ".repeat(if earlier_row == 0 { 50 } else { 1 }), &mut table);
            table.start_row();
        }
        let mut ids = HashMap::new();
        for text in texts {
            reader.read(text, &mut table);
            let typed = plain_split(text);
            assert_eq!(reader.ids().len(), typed.len());
            assert_eq!(reader.all_styles(), reader.styles().iter().fold(0, |all, style| all | style));
            assert!(reader.others().is_sorted());
            for (at, typed) in typed.into_iter().enumerate() {
                let word = plain_fold(typed);
                let [start, end] = reader.spans()[at].map(|edge| edge as usize);
                assert_eq!(
                    (text[start..end].to_ascii_lowercase(), &text[reader.typed(at).span()]),
                    (word.clone(), typed)
                );
                assert_eq!(reader.typed(at).key, Word::of(typed).key);
                assert_eq!(
                    reader.styles()[at],
                    if has_plain_letters(&word) { plain_style(typed) } else { 0 },
                    "{typed}"
                );
                let id = Some(reader.ids()[at]).filter(|_| !reader.others().contains(&(at as u16)));
                assert_eq!(table.is_plain(&word), has_plain_letters(&word) && !listed.contains(&&*word), "{word}");
                assert_eq!(id, table.is_plain(&word).then(|| table.id(&word)).flatten(), "{word}");
                assert_eq!(*ids.entry(word).or_insert(id), id);
            }
        }
        // No two words share an id, since each id still gives its own word.
        assert!(ids.iter().all(|(word, id)| id.is_none_or(|id| table.text(id) == Some(word))));
        without_id = ids.iter().filter(|(word, id)| table.is_plain(word) && id.is_none()).count();
    }
    without_id
}

fn in_letters(number: u64) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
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
        let filter = Filter::new(listed, &["ae"]);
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
            let is_held = |word: &String| word.contains("ae") || listed.contains(&&**word);
            prop_assert!(expected.iter().all(|word| filter.may_hold(word) == is_held(word)));
        }
    }

    #[test]
    fn the_ids_of_a_row_are_those_of_a_plain_fold(first in TEXT, second in "([abzAZ]{1,18}[,;:!.?]{0,2} ){0,40}") {
        assert_read_exactly(&[&first[..first.floor_char_boundary(MAX_ROW_BYTES)], &second]);
    }

    #[test]
    fn a_text_may_have_only_small_letters_up_to_any_byte(
        start in "(([a-z]{1,17}|[abejquz]{1,5})[ \t]{1,2}){0,30}[a-z]{0,9}", end in "[A,.'1]?[ a-z]{0,70}",
    ) {
        assert_read_exactly(&[&[&*start, &end].concat(), &start]);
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
        assert_read_exactly(&[&text]);
    }
}

#[test]
fn words_whose_whole_hashes_collide_stay_apart() {
    let mut by_hash = HashMap::new();
    let words = (0u64..).map(|number| in_letters(number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16));
    let colliding = words.filter_map(|word| {
        by_hash.insert(Word::of(&word).hash, word.clone()).map(|other| format!("{word} {other} {word} "))
    });
    let text = String::from_iter(colliding.take(2)).repeat(2);
    assert_numbered_exactly(&text);
    assert_eq!(assert_read_exactly(&[&text]), 0);
}

#[test]
fn a_word_that_finds_no_slot_never_gets_an_id_in_that_row() {
    let text = |first: u64| String::from_iter((first..first + 400).map(|number| in_letters(number) + " "));
    assert!(assert_read_exactly(&[&text(0), &text(400), &text(200)]) > 200);
}

#[test]
fn a_row_may_fill_the_reader() {
    let text = "c ".repeat(MAX_ROW_BYTES / 2) + "d";
    assert_eq!(assert_read_exactly(&[&text, &"d".repeat(MAX_ROW_BYTES), &text.replace(' ', ".")]), 0);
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
    assert!(all[..7000].iter().all(|word| filter.may_hold(word)));
    assert!(all[7000..].iter().filter(|word| filter.may_hold(word)).count() < 200);
}
