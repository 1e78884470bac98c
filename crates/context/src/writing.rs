//! What a line's capitals and punctuation say, and how a new word takes them on.

use misheard_core::ends_sentence;
use misheard_correct::HypothesisWord;

use crate::homophones::{self, Homophone};

/// A word between its punctuation.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub before: &'a str,
    pub letters: &'a str,
    pub after: &'a str,
}

impl<'a> Written<'a> {
    fn new(text: &'a str) -> Self {
        let is_mark = |c: char| !c.is_alphanumeric();
        let (before, rest) = text.split_at(text.len() - text.trim_start_matches(is_mark).len());
        let (letters, after) = rest.split_at(rest.trim_end_matches(is_mark).len());
        Self { before, letters, after }
    }

    fn has_capital(self) -> bool {
        self.letters.contains(char::is_uppercase) && !is_pronoun_i(self.letters)
    }

    fn is_all_capitals(self) -> bool {
        self.letters.chars().filter(|c| c.is_uppercase()).count() > 1 && !self.letters.contains(char::is_lowercase)
    }

    fn ends_sentence(self) -> bool {
        ends_sentence(&[self.before, self.letters, self.after].concat())
    }

    /// Also that of a title, as the model reads any full stop.
    pub fn has_stop(self) -> bool {
        self.before.contains(STOPS) && self.letters.is_empty() || self.after.contains(STOPS)
    }

    /// A fragment, a tag, a clipped word or part of an address, such as to-, [sighs], 'tis or @sun.
    fn is_marked(self) -> bool {
        let is_prose = |c: char| c.is_whitespace() || ".,;:!?…\"“”‘«»()—".contains(c);
        !self.before.chars().all(is_prose)
            || !self.after.trim_end_matches(['\'', '’']).chars().all(is_prose)
            || self.after.starts_with(['\'', '’'])
    }
}

const STOPS: [char; 4] = ['.', '!', '?', '…'];

fn is_pronoun_i(letters: &str) -> bool {
    matches!(letters.split(['\'', '’']).next(), Some("I" | "i"))
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Lower,
    Upper,
    Mixed,
}

pub(crate) struct Line<'a> {
    pub words: Vec<Written<'a>>,
    case: Case,
    has_curly_apostrophes: bool,
}

impl<'a> Line<'a> {
    pub fn new(hypothesis: &[HypothesisWord<'a>]) -> Self {
        let has = |test: fn(char) -> bool| hypothesis.iter().any(|word| word.text.contains(test));
        let case = match (has(char::is_uppercase), has(char::is_lowercase)) {
            (false, _) => Case::Lower,
            (true, false) => Case::Upper,
            (true, true) => Case::Mixed,
        };
        let words = hypothesis.iter().map(|word| Written::new(word.text)).collect();
        Self { words, case, has_curly_apostrophes: has(|c| c == '’') }
    }

    /// As a model should read it: one that knows capitals has seen little text that is all capitals.
    pub fn for_model(&self, letters: &str) -> String {
        if self.case == Case::Upper { letters.to_lowercase() } else { letters.to_owned() }
    }

    /// `None` for a word that must stay, whatever the sentence says.
    pub fn homophone(&self, index: usize) -> Option<&'static Homophone> {
        let word = self.words[index];
        homophones::find(word.letters).filter(|entry| !word.is_marked() && !self.may_be_name(index, entry))
    }

    fn may_be_name(&self, index: usize, entry: &Homophone) -> bool {
        let word = self.words[index];
        if self.case != Case::Mixed || !word.has_capital() {
            return false;
        }
        let starts_longer_name =
            word.after.is_empty() && self.words.get(index + 1).is_some_and(|next| next.has_capital());
        // The stop in "Dr. Payne" ends no sentence.
        let follows_title = self.words[..index].last().is_some_and(|last| {
            last.has_capital() && last.after == "." && last.letters.chars().count() <= LONGEST_TITLE
        });
        !self.starts_sentence(index)
            || follows_title
            || entry.is_also_name
            || starts_longer_name
            || word.is_all_capitals()
    }

    fn starts_sentence(&self, index: usize) -> bool {
        self.words[..index].last().is_none_or(|last| last.ends_sentence())
    }

    /// `other`, which is in lower case, as it would be written in the place of a word.
    pub fn in_place_of(&self, index: usize, other: &str) -> String {
        let word = self.words[index];
        let keeps_capital = word.has_capital() || word.letters.starts_with('I') && self.starts_sentence(index);
        let mut letters = if self.case == Case::Upper { other.to_uppercase() } else { other.to_owned() };
        if self.case == Case::Mixed && (keeps_capital || is_pronoun_i(other)) {
            letters[..1].make_ascii_uppercase();
        }
        if self.has_curly_apostrophes { letters.replace('\'', "’") } else { letters }
    }
}

const LONGEST_TITLE: usize = 4;

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str) -> Line<'_> {
        Line::new(&text.split(' ').map(|text| HypothesisWord { text, confidence: None }).collect::<Vec<_>>())
    }

    fn open_to_change(text: &str) -> Vec<&str> {
        let line = line(text);
        (0..line.words.len()).filter(|&at| line.homophone(at).is_some()).map(|at| line.words[at].letters).collect()
    }

    #[test]
    fn names_are_closed_to_change() {
        assert_eq!(
            open_to_change("Their dog bit Knight. Wood saw Dr. Pain. Sea World called. SO did I."),
            ["Their", "I"]
        );
        assert_eq!(open_to_change("THEIR DOG BIT A KNIGHT"), ["THEIR", "KNIGHT"]);
    }

    #[test]
    fn fragments_tags_and_addresses_are_closed_to_change() {
        assert_eq!(open_to_change("to- [sighs] @sun knights' sea.com (\"two,\") 'tis here.'"), ["two", "here"]);
    }

    #[test]
    fn a_new_word_is_written_as_the_line_is() {
        assert_eq!(line("Their late, aren’t they?").in_place_of(0, "they're"), "They’re");
        assert_eq!(line("THEIR LATE").in_place_of(0, "they're"), "THEY'RE");
        assert_eq!(line("Then eye left").in_place_of(1, "i"), "I");
        assert_eq!(line("then eye left").in_place_of(1, "i"), "i");
        assert_eq!(line("My left I hurts").in_place_of(2, "eye"), "eye");
        assert_eq!(line("I contact matters").in_place_of(0, "eye"), "Eye");
    }
}
