//! The stems that a word may be an inflection of.

use super::lists::{ENGLISH_IRREGULAR, WordRules};

const MIN_STEM_BYTES: usize = 3;
/// They only look like inflections.
const UNINFLECTED: [&str; 14] = [
    "news", "goods", "means", "evening", "morning", "herring", "earring", "pudding", "ceiling", "wicked", "rugged",
    "ragged", "crooked", "united",
];

/// Two words are forms of one word if they share any of these. The word itself is among them.
pub(super) fn stems(word: &str, rules: &WordRules) -> Vec<String> {
    let mut stems = vec![word.to_owned()];
    if rules.dictionary {
        add_english_stems(word, &mut stems);
    }
    for endings in &rules.inflections {
        // A stem is held as its first form, so that stems of different sets of endings stay apart.
        let first = endings.0[0].trim_start_matches('-');
        let bare = endings.0[1..].iter().filter_map(|ending| word.strip_suffix(ending.as_str()));
        stems.extend(bare.filter(|stem| stem.len() >= MIN_STEM_BYTES).map(|stem| format!("{stem}{first}")));
    }
    stems
}

fn add_english_stems(word: &str, stems: &mut Vec<String>) {
    stems.extend(ENGLISH_IRREGULAR.get(word).into_iter().flatten().map(str::to_owned));
    if !word.is_ascii() || UNINFLECTED.contains(&word) {
        return;
    }
    let mut add = |stem: &str, ending: &str| {
        if stem.len() + ending.len() >= MIN_STEM_BYTES && stem.contains(is_vowel) | (ending == "y") {
            stems.push(format!("{stem}{ending}"));
        }
    };
    if let Some(owner) = word.strip_suffix("'s") {
        add(owner, "");
    } else if let Some(stem) = word.strip_suffix("ies").or(word.strip_suffix("ied")) {
        add(stem, "y");
        add(stem, "ie");
    } else if let Some(stem) = word.strip_suffix('s').filter(|stem| !stem.ends_with('s')) {
        add(stem, "");
        let takes_es = |stem: &&str| ["s", "x", "z", "ch", "sh", "o"].iter().any(|end| stem.ends_with(end));
        stem.strip_suffix('e').filter(takes_es).inspect(|stem| add(stem, ""));
    } else if let Some(stem) = word.strip_suffix("men") {
        add(stem, "man");
    } else if let Some(stem) = word.strip_suffix("eed") {
        // "Agreed", but not "seed".
        (stem.len() > 1).then(|| add(stem, "ee"));
    } else if let Some(stem) = word.strip_suffix("ed").or(word.strip_suffix("ing")) {
        before_vowel(stem).for_each(|(stem, ending)| add(stem, ending));
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter)
}

/// What the ASCII `stem` was before an ending with a vowel: "hopp" was "hop", and "hop" was "hope".
fn before_vowel(stem: &str) -> impl Iterator<Item = (&str, &'static str)> {
    let is_doubled = matches!(stem.as_bytes(), [.., one, other] if one == other);
    let would_double = stem.matches(is_vowel).count() == 1
        && !stem.ends_with(['w', 'x'])
        && stem.rfind(is_vowel).is_some_and(|vowel| vowel + 2 == stem.len());
    let undoubled = is_doubled.then(|| (&stem[..stem.len() - 1], ""));
    [(!would_double).then_some((stem, "")), (!is_doubled).then_some((stem, "e")), undoubled].into_iter().flatten()
}

/// An English word's ending of degree or manner, with each adjective that it may have been added to.
pub(super) fn adjectives(word: &str) -> impl Iterator<Item = (&'static str, String)> {
    let cut = ["er", "est", "ly"].into_iter().filter_map(|ending| Some((ending, word.strip_suffix(ending)?)));
    cut.filter(|cut| cut.1.is_ascii() && cut.1.len() >= MIN_STEM_BYTES).flat_map(|(ending, stem)| {
        let with_y = stem.strip_suffix('i').map(|stem| (stem, "y"));
        before_vowel(stem).chain(with_y).chain([(stem, "")]).map(move |(stem, end)| (ending, format!("{stem}{end}")))
    })
}
