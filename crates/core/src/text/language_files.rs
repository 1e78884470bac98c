//! The built-in files of a language, read as one.

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::letters::{Letters, restore_final_sigma};
use super::shared::Shared;
use crate::built_in::{self, CHECKED};

macro_rules! files {
    ($folder:literal: $($code:literal)*) => {
        &[$(($code, include_str!(concat!("../../data/", $folder, "/", $code, ".toml")))),*]
    };
}

/// Written for this project.
const OWN: &[(&str, &str)] = files!("languages":
    "af" "am" "ar" "az" "be" "bg" "bn" "bs" "ca" "cs" "da" "de" "el" "en" "eo" "es" "fa" "fi" "fil" "fr" "gl" "gu"
    "ha" "he" "hi" "hr" "hu" "hy" "id" "is" "it" "ja" "jv" "kk" "km" "ko" "ky" "lt" "lv" "mk" "mr" "my" "nl" "no"
    "pa" "pcm" "pl" "pt" "ro" "ru" "sk" "sl" "sr" "su" "sv" "sw" "ta" "te" "th" "tr" "uk" "ur" "vi" "yue" "zh"
);
/// Made from Unicode CLDR.
const CLDR: &[(&str, &str)] = files!("unicode/numbers":
    "af" "am" "ar" "az" "be" "bg" "bs" "ca" "cs" "cy" "da" "de" "el" "eo" "es" "et" "fa" "fi" "fil" "fo" "fr"
    "gu" "he" "hi" "hr" "hu" "hy" "id" "is" "it" "ja" "ka" "kk" "km" "ko" "ky" "lb" "lt" "lv" "mk" "ms" "my"
    "ne" "nl" "nn" "no" "pl" "pt" "ro" "ru" "sk" "sl" "sq" "sr" "su" "sv" "sw" "ta" "th" "tr" "uk" "vi" "yue" "zh"
);
/// Languages that use the files of another.
const BORROWED: [(&str, &str); 4] = [("nb", "no"), ("tl", "fil"), ("cnr", "sr"), ("sh", "sr")];

#[cfg(test)]
pub(super) fn codes() -> std::collections::BTreeSet<&'static str> {
    OWN.iter().chain(CLDR).map(|file| file.0).collect()
}

/// The texts of a language's files, its own first.
pub(super) fn sources(code: &str) -> Vec<&'static str> {
    let code = BORROWED.iter().find(|pair| pair.0 == code).map_or(code, |pair| pair.1);
    OWN.iter().chain(CLDR).filter(|file| file.0 == code).map(|file| file.1).collect()
}

/// Where both files have a list, the first's entries come first. Any other value of the first wins.
pub(super) fn read<T: DeserializeOwned>(code: &str, letters: &Letters) -> T {
    static MERGED: Shared<serde_json::Value> = Shared::new();
    let sources = sources(code);
    let key = if sources.is_empty() { String::new() } else { format!("{code} {}", letters.code) };
    let merged = MERGED.get(&key, || match sources[..] {
        // Most runs are in English, and start sooner without the merging.
        [source] if code == "en" => built_in::parse(source),
        _ => serde_json::to_value(merged(&sources, letters)).expect(CHECKED),
    });
    T::deserialize(&*merged).expect(CHECKED)
}

fn merged(sources: &[&str], letters: &Letters) -> Table {
    let mut merged = Table::new();
    sources.iter().for_each(|source| merge(&mut merged, source.parse().expect(CHECKED)));
    for name in ["same", "numbers", "numerals", "joins"] {
        merged.get_mut(name).into_iter().for_each(|value| fold(value, letters));
    }
    merged
}

fn merge(first: &mut Table, second: Table) {
    for (key, value) in second {
        match (first.get_mut(&key), value) {
            (Some(Value::Table(first)), Value::Table(second)) => merge(first, second),
            (Some(Value::Array(first)), Value::Array(second)) => first.extend(second),
            (Some(_), _) => {}
            (None, value) => _ = first.insert(key, value),
        }
    }
}

/// Words are looked up after their letters are folded, so the files' words are folded too.
fn fold(value: &mut Value, letters: &Letters) {
    let folded = |text: &str| {
        let mut words = Vec::from_iter(letters.fold(text).split(' ').map(str::to_owned));
        words.iter_mut().for_each(restore_final_sigma);
        words.join(" ")
    };
    match value {
        // Spell-out rules hold parts of words, which have no final sigma.
        Value::String(rules) if rules.contains('\n') => *rules = letters.fold(rules),
        Value::String(text) => *text = folded(text),
        Value::Array(values) => values.iter_mut().for_each(|value| fold(value, letters)),
        Value::Table(table) => {
            table.iter_mut().for_each(|(_, value)| fold(value, letters));
            *table = std::mem::take(table).into_iter().map(|(key, value)| (folded(&key), value)).collect();
        }
        _ => {}
    }
}
