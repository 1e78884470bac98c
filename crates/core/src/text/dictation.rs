//! Finds dictated punctuation, and tells it from the same names as nouns: "colon cancer", "a period of rest".

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::Language;
use super::blanks::Blank;
use super::rules::TITLES;
use super::tags::Words;

pub(crate) const SPOKEN_PUNCTUATION: &str = include_str!("../../data/spoken-punctuation.toml");
const WRITTEN_MARKS: [char; 6] = [',', '.', '?', '!', ':', ';'];
/// How far before its noun an article may stand, as in "a very turbulent period".
const MAX_NOUN_PHRASE: usize = 3;

static LANGUAGES: LazyLock<HashMap<String, Dictation>> = LazyLock::new(|| crate::built_in::parse(SPOKEN_PUNCTUATION));

/// The data file explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Dictation {
    articles: Words,
    lettered: Words,
    determiners: Words,
    verbs: Words,
    linker: String,
    openers: Words,
    marks: Vec<Mark>,
    #[serde(skip)]
    first_words: OnceLock<HashSet<String>>,
    #[serde(skip)]
    last_words: OnceLock<HashSet<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Mark {
    names: Vec<String>,
    symbol: Option<char>,
    common: bool,
    numeric: bool,
    after: Words,
    before: Words,
}

struct Word {
    span: Range<usize>,
    lower: String,
    /// Only white space parts it from the word before.
    follows: bool,
}

impl Dictation {
    pub(crate) fn of(language: &Language) -> Option<&'static Self> {
        LANGUAGES.get(if language.code == "pcm" { "en" } else { &language.code })
    }

    /// The symbol of the mark that this one word names.
    pub(crate) fn symbol(&self, word: &str) -> Option<char> {
        self.marks.iter().find(|mark| mark.names.iter().any(|name| name.eq_ignore_ascii_case(word)))?.symbol
    }

    /// The last word of each mark's name.
    pub(crate) fn last_words(&self) -> impl Iterator<Item = &str> {
        self.marks.iter().flat_map(|mark| &mark.names).filter_map(|name| name.rsplit([' ', '\'', '-']).next())
    }

    /// Whether `word`, in small letters, is the last of a mark's name.
    pub(crate) fn ends_name(&self, word: &str) -> bool {
        let last_words = self.last_words.get_or_init(|| self.last_words().map(str::to_owned).collect());
        last_words.contains(&word[word.bytes().rposition(|byte| byte == b'\'').map_or(0, |at| at + 1)..])
    }

    /// The longest name that `words` starts with, and its length.
    fn name_at(&self, words: &[Word]) -> Option<(&Mark, usize)> {
        let first_words = self.first_words.get_or_init(|| {
            let names = self.marks.iter().flat_map(|mark| &mark.names);
            names.filter_map(|name| name.split(' ').next()).map(str::to_owned).collect()
        });
        first_words.get(&*words[0].lower)?;
        let length = |name: &String| {
            let mut rest = words.iter().enumerate();
            let fits = |part| rest.next().is_some_and(|(at, word)| word.lower == part && (at == 0 || word.follows));
            (name.starts_with(&words[0].lower) && name.split(' ').all(fits)).then(|| name.split(' ').count())
        };
        let found = self.marks.iter().filter_map(|mark| Some((mark, mark.names.iter().filter_map(length).max()?)));
        found.max_by_key(|&(_, length)| length)
    }

    /// `before` and `after` are the words of the same clause.
    fn is_noun(&self, mark: &Mark, before: &[Word], after: &[Word]) -> bool {
        let is_article = match before {
            [.., lettered, _] if self.lettered.has(&lettered.lower) && before[before.len() - 1].lower == "a" => false,
            _ => before.last().is_some_and(|word| self.articles.has(&word.lower)),
        };
        // In "a period of rest period" the last word belongs to the first noun.
        let ends_phrase =
            matches!(before, [.., noun, linker, _] if linker.lower == self.linker && mark.names.contains(&noun.lower));
        let is_modified = before.last().filter(|_| !ends_phrase).is_some_and(|Word { lower, .. }| {
            // "six-week" as "week".
            let last_part = lower.rsplit('-').next().unwrap_or(lower);
            mark.after.has(lower) || mark.after.has(last_part) || mark.common && self.determiners.has(lower)
        });
        let is_continued = after.first().is_some_and(|Word { lower, .. }| {
            let opens_clause = after.get(1).is_some_and(|next| self.openers.has(&next.lower));
            let is_linked = *lower == self.linker && !opens_clause && mark.symbol != Some(',');
            is_linked || mark.before.has(lower) || mark.common && self.verbs.has(lower)
        });
        is_article || is_modified || is_continued
    }

    /// Whether the end of `before` is an article and what may be adjectives.
    fn has_open_article(&self, before: &[Word]) -> bool {
        before.iter().rev().take(MAX_NOUN_PHRASE).any(|word| self.articles.has(&word.lower))
    }
}

/// Each dictated mark, with the punctuation that a recogniser put around it.
pub(super) fn dictated_marks(text: &str, language: &Language) -> Vec<Blank> {
    let Some(dictation) = Dictation::of(language) else { return Vec::new() };
    let words = words_of(text);
    let is_number = |word: Option<&Word>| {
        word.is_some_and(|Word { lower, .. }| {
            lower.starts_with(char::is_numeric)
                || language.numbers.as_ref().is_some_and(|all| all.is_number_word(lower))
        })
    };
    let mut blanks: Vec<Blank> = Vec::new();
    let mut clause = 0;
    let mut at = 0;
    while at < words.len() {
        if !words[at].follows {
            clause = at;
        }
        let Some((mark, length)) = dictation.name_at(&words[at..]) else {
            at += 1;
            continue;
        };
        let end = at + length;
        let before = &words[clause..at];
        let after = &words[end..end + words[end..].iter().take(2).take_while(|word| word.follows).count()];
        let name = words[at].span.start..words[end - 1].span.end;
        // Who writes a mark after "a turbulent period" has not dictated one.
        let ends_written_phrase =
            mark.common && text[name.end..].starts_with(WRITTEN_MARKS) && dictation.has_open_article(before);
        let is_in_number = mark.numeric && is_number(before.last()) && is_number(after.first());
        // Nor has who writes another mark after it, as in "spleen, colon, and kidneys".
        let is_other_mark = |c: char| WRITTEN_MARKS.contains(&c) && mark.symbol.is_some_and(|own| own != c);
        let has_other_mark = mark.common && text[name.end..].starts_with(is_other_mark);
        let is_surname = mark.common && at > 0 && is_title_and_name(text, &words[at - 1], &words[at]);
        if !(ends_written_phrase
            || has_other_mark
            || is_surname
            || is_in_number
            || dictation.is_noun(mark, before, after))
        {
            blanks.push(blank(text, name, mark.symbol, blanks.last().map_or(0, |last| last.span.end)));
            clause = end;
        }
        at = end;
    }
    blanks
}

/// "Mr. Colon", unlike "severe MR period".
fn is_title_and_name(text: &str, title: &Word, name: &Word) -> bool {
    let is_capitalised = |word: &Word| {
        let raw = &text[word.span.clone()];
        raw.starts_with(char::is_uppercase) && raw.ends_with(char::is_lowercase)
    };
    TITLES.contains(&title.lower.as_str()) && is_capitalised(title) && is_capitalised(name)
}

/// The symbol goes straight after the word before, and replaces any that was written. `free` is where no blank is yet.
fn blank(text: &str, name: Range<usize>, symbol: Option<char>, free: usize) -> Blank {
    let end = text.len() - text[name.end..].trim_start_matches(WRITTEN_MARKS).len();
    let is_between = |c: char| c == ' ' || WRITTEN_MARKS.contains(&c);
    let start = free + text[free..name.start].trim_end_matches(is_between).len();
    if symbol.is_some() && start > free && start < name.start {
        Blank { span: start..end, mark: symbol }
    } else {
        Blank { span: name.start..end, mark: None }
    }
}

fn words_of(text: &str) -> Vec<Word> {
    let is_edge = |c: char| !c.is_alphanumeric();
    let mut words: Vec<Word> = Vec::new();
    for word in text.split_whitespace().map(|raw| raw.trim_matches(is_edge)).filter(|word| !word.is_empty()) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let follows = words.last().is_some_and(|last| text[last.span.end..start].trim().is_empty());
        let lower = if word.is_ascii() { word.to_ascii_lowercase() } else { word.to_lowercase().replace('’', "'") };
        words.push(Word { span: start..start + word.len(), lower, follows });
    }
    words
}
