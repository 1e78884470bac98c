//! Where a sentence ends, for all that cuts text into lines.

const TITLES: [&str; 6] = ["mr", "mrs", "ms", "dr", "prof", "st"];

/// Whether `word`, with its punctuation, closes a sentence. The stop of a title or an initial does not.
pub fn ends_sentence(word: &str) -> bool {
    let word = word.trim_end_matches(['"', '\'', '”', '’', '»', ')', '」']);
    let Some(stem) = word.strip_suffix('.') else {
        return word.ends_with(['?', '!', '…', '。', '？', '！', '؟', '।']);
    };
    let stem = stem.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_capital = |part: &str| part.chars().count() == 1 && part.starts_with(char::is_uppercase);
    let is_initial = stem != "I" && stem.split('.').all(is_capital);
    !is_initial && !TITLES.iter().any(|title| stem.eq_ignore_ascii_case(title))
}

#[cfg(test)]
mod tests {
    use super::ends_sentence;

    #[test]
    fn short_answers_end_a_sentence_and_titles_and_initials_do_not() {
        for word in ["Yes.", "No.", "OK.", "Bob.", "I.", "done.”", "why?)", "好。", "so…", "."] {
            assert!(ends_sentence(word), "{word}");
        }
        for word in ["Mr.", "\"Dr.", "PROF.", "J.", "U.S.", "yes,", "3.5", ""] {
            assert!(!ends_sentence(word), "{word}");
        }
    }
}
