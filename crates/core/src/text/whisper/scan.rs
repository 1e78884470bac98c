//! Left-to-right replacement with the character classes of Python's regular expressions.

use icu_properties::props::GeneralCategoryGroup as Group;

use crate::text::basic::category;

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub(super) fn is_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || c == '_'
    } else {
        Group::Letter.union(Group::Number).contains(category(c))
    }
}

/// Visits each character that `opens` accepts, with the text before it and the text from it on.
/// Where `rule` gives a length and a replacement, those bytes are replaced and not visited again.
pub(super) fn replace<R: AsRef<str>>(
    text: String,
    opens: impl Fn(char) -> bool,
    rule: impl Fn(&str, &str) -> Option<(usize, R)>,
) -> String {
    let mut out = String::new();
    let mut done = 0;
    for (at, _) in text.char_indices().filter(|&(_, c)| opens(c)) {
        if at >= done
            && let Some((length, replacement)) = rule(&text[..at], &text[at..])
        {
            out.reserve(text.len() + 16 - done);
            out.push_str(&text[done..at]);
            out.push_str(replacement.as_ref());
            done = at + length;
        }
    }
    if done == 0 { text } else { out + &text[done..] }
}

/// The text after `word`, if `text` starts with it and no word character follows.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix(word).filter(|rest| !rest.starts_with(is_word))
}

/// The runs of word characters in `text`.
pub(super) fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|run| !run.is_empty())
}

/// Replaces `from` where it ends a word, and with `whole` only where it also starts one.
pub(super) fn replace_ending(text: String, from: &str, to: &str, whole: bool) -> String {
    if !text.contains(from) {
        return text;
    }
    replace(
        text,
        |c| from.starts_with(c),
        |before, rest| {
            after_word(rest, from).filter(|_| !(whole && before.ends_with(is_word))).map(|_| (from.len(), to))
        },
    )
}
