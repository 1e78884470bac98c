//! English words that sound alike.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(crate) struct Homophone {
    /// In lower case.
    pub alike: Vec<&'static str>,
    pub is_also_name: bool,
}

static LIST: LazyLock<HashMap<String, Homophone>> = LazyLock::new(|| {
    let lines = include_str!("../data/homophones.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(' ')).map(|(word, alike)| {
        let is_also_name = word.starts_with(char::is_uppercase);
        (word.to_lowercase(), Homophone { alike: alike.split(' ').collect(), is_also_name })
    });
    entries.collect()
});

pub(crate) fn find(word: &str) -> Option<&'static Homophone> {
    LIST.get(&word.to_lowercase().replace('’', "'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_listed(pair: &str) -> bool {
        let (word, other) = pair.split_once('/').unwrap();
        find(word).is_some_and(|entry| entry.alike.contains(&other))
    }

    #[test]
    fn slips_are_listed() {
        for pair in ["Their/they're", "it’s/its", "whose/who's", "colonel/kernel", "accept/except", "eye/i"] {
            assert!(are_listed(pair), "{pair}");
        }
    }

    #[test]
    fn spellings_names_possessives_and_opposites_are_not() {
        for pair in ["gray/grey", "check/cheque", "disc/disk", "merry/mary", "boys/boy's", "enable/unable", "in/an"] {
            assert!(!are_listed(pair), "{pair}");
        }
    }

    #[test]
    fn every_pair_goes_both_ways() {
        assert!(LIST.len() > 1000);
        for (word, entry) in LIST.iter() {
            assert!(entry.alike.iter().all(|other| other != word && are_listed(&format!("{other}/{word}"))), "{word}");
        }
    }
}
