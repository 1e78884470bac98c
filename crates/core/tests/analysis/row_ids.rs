//! The plain words of a short row get ids that last for that row only. No figure may depend on that.

use misheard_words::MAX_ROW_BYTES;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const LISTS: [&str; 6] = [
    include_str!("../../data/words/en.toml"),
    include_str!("../../data/words/en-names.txt"),
    include_str!("../../data/words/en-irregular.txt"),
    include_str!("../../data/words/en-opposites.txt"),
    include_str!("../../data/languages/en.toml"),
    "comma period full stop new line uh um you know, I mean, mister quokka quokkas wombat tree-frog",
];

/// Two systems, whose errors are often a word's neighbour in a list, such as its opposite, or another form of it.
fn random_rows() -> Vec<[String; 3]> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(21);
    let lists =
        LISTS.map(|list| Vec::from_iter(list.split([' ', '\n', '"', '/', '|']).filter(|word| !word.is_empty())));
    let row = |_| {
        let mut texts = <[String; 3]>::default();
        for _ in 0..random.random_range(1..12) {
            let pair = lists.choose(&mut random).unwrap().array_windows::<2>();
            let [said, neighbour] = pair.clone().nth(random.random_range(0..pair.len())).unwrap();
            for (side, text) in texts.iter_mut().enumerate() {
                *text += &match random.random_range(if side == 0 { 4 } else { 0 }..12) {
                    0 => String::new(),
                    1 | 2 => format!("{neighbour} "),
                    3 => format!("{said}{} ", ["s", "ed", "e"].choose(&mut random).unwrap()),
                    4 => format!("{}, ", said.to_uppercase()),
                    _ => format!("{said} "),
                };
            }
        }
        texts
    };
    Vec::from_iter((0..1500).map(row))
}

#[test]
fn a_short_row_is_analysed_as_a_long_one_is() {
    let rows = random_rows();
    let with_lists = Settings { terms: vec!["Quokka".into(), "tree frog".into()], ..Settings::default() };
    for settings in [Settings::default(), with_lists] {
        // Blanks make a row long and change no word.
        let [short, long] = [0, MAX_ROW_BYTES].map(|blanks| {
            let padding = " ".repeat(blanks);
            let rows = rows.iter().map(|[reference, one, other]| format!("{reference}{padding}|{one}|{other}"));
            score(&settings, &Vec::from_iter(rows))
        });
        let kinds = &analysis(&short.0, 1).kinds;
        assert!(kinds.values().all(|kind| kind.errors > 0), "{kinds:?}");
        for (row, (short, long)) in rows.iter().zip(short.1.iter().zip(&long.1)) {
            assert_eq!(serde_json::to_value(short).unwrap(), serde_json::to_value(long).unwrap(), "{row:?}");
        }
        assert_eq!(serde_json::to_value(&short.0).unwrap(), serde_json::to_value(&long.0).unwrap());
    }
}
