//! Finds what transcribers and recognisers write of sounds that are not words.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;
use serde::Deserialize;

use super::blanks::Blank;

pub(crate) const SOUND_EVENTS: &str = include_str!("../../data/sound-events.toml");
/// No sound event takes more bytes to name, so a bracket left open costs little.
const MAX_EVENT_BYTES: usize = 80;
/// These hold words that were said as often as they hold tags.
const WORD_BRACKETS: [(char, char); 4] = [('(', ')'), ('（', '）'), ('{', '}'), ('*', '*')];

#[derive(Deserialize)]
struct Lists {
    events: Words,
    sources: Words,
    actions: Words,
    qualifiers: Words,
    symptoms: Words,
    before_symptom: Words,
    hesitations: Words,
}

/// A set that a data file gives as one string.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(super) struct Words(HashSet<String>);

impl From<String> for Words {
    fn from(list: String) -> Self {
        Self(list.split_whitespace().map(str::to_owned).collect())
    }
}

impl Words {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| crate::built_in::parse(SOUND_EVENTS));

/// Anything in `[...]` or `<...>`, and known sound events in other brackets. A bracket that is never closed is text.
pub(super) fn bracketed(text: &str) -> Vec<Blank> {
    let mut blanks = Vec::new();
    let mut open = None;
    let mut done = 0;
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let span = match (c, open) {
            _ if at < done => None,
            // "a < b" and "<5 mg" compare.
            ('<', _) if rest.starts_with(|c: char| c.is_whitespace() || c.is_numeric() || c == '=') => None,
            // So does "<two or >three", whose second sign closes no word.
            ('>', Some((_, '>'))) if text[..at].ends_with(char::is_whitespace) => {
                open = None;
                None
            }
            ('[' | '<', _) => {
                open = Some((at, if c == '[' { ']' } else { '>' }));
                None
            }
            (_, Some((start, close))) if c == close => {
                open = None;
                Some(start..at + 1)
            }
            _ => event_length(&text[at..], c).map(|length| at..at + length).filter(|span| !is_symptom(text, span)),
        };
        if let Some(span) = span {
            done = span.end;
            blanks.push(Blank { span, mark: None });
        }
    }
    blanks
}

/// The bytes of the sound event that `text` starts with, whose first character is `first`.
fn event_length(text: &str, first: char) -> Option<usize> {
    let &(open, close) = WORD_BRACKETS.iter().find(|pair| pair.0 == first)?;
    // The LDC doubles its brackets.
    let depth = text.chars().take(2).take_while(|&c| c == open).count();
    let inside = &text[depth * open.len_utf8()..];
    let (end, _) = inside.char_indices().take_while(|&(at, _)| at <= MAX_EVENT_BYTES).find(|&(_, c)| c == close)?;
    let is_closed = inside[end..].chars().take(depth).filter(|&c| c == close).count() == depth;
    (is_closed && is_sound_event(&inside[..end])).then(|| end + depth * (open.len_utf8() + close.len_utf8()))
}

/// Whether the brackets at `span` explain the word before them, and are no tag.
fn is_symptom(text: &str, span: &Range<usize>) -> bool {
    let inside = text[span.clone()].strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    let before = text[..span.start].trim_end().rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let ends_clause = text[span.end..].starts_with(['.', ',', ';']);
    inside.is_some_and(|inside| LISTS.symptoms.has(inside))
        && !before.is_empty()
        && (ends_clause || LISTS.before_symptom.has(&before.to_lowercase()))
}

fn is_sound_event(inside: &str) -> bool {
    let inside = inside.to_lowercase();
    let is_time = |word: &&str| word.contains(':') && word.chars().all(|c| c.is_ascii_digit() || ":.".contains(c));
    let words = inside.split([' ', ',', '_', '-', '/']).filter(|word| !word.is_empty() && !is_time(word));
    let Lists { events, sources, actions, qualifiers, .. } = &*LISTS;
    let any_in = |list: &Words| words.clone().any(|word| list.has(word));
    words.clone().all(|word| [events, sources, actions, qualifiers].iter().any(|list| list.has(word)))
        && (any_in(events) || any_in(sources) && any_in(actions))
}

/// `%HESITATION`, and NIST's `%UH` and the like.
pub(super) fn hesitation_codes(text: &str) -> Vec<Blank> {
    let code = |(at, _): (usize, &str)| {
        let name = text[at + 1..].split(|c: char| !c.is_alphanumeric()).next()?;
        let is_code = !text[..at].ends_with(char::is_alphanumeric) && LISTS.hesitations.has(&name.to_lowercase());
        is_code.then(|| Blank { span: at..at + 1 + name.len(), mark: None })
    };
    text.match_indices('%').filter_map(code).collect()
}
