//! Speakers' names that are written before what they said.

use std::collections::HashMap;

const MAX_NAME_WORDS: usize = 6;
const MAX_NAME_CHARS: usize = 60;
const NUMBERED_ROLES: [&str; 8] =
    ["speaker", "spk", "sprecher", "locuteur", "hablante", "orador", "participant", "说话人"];

/// The name and the text of `Ada: yes`, `[SPEAKER_00]: yes` or `(speaker 1) yes`.
pub(crate) fn split(line: &str) -> Option<(&str, &str)> {
    if let Some((name, rest)) = line.strip_prefix(['[', '(']).and_then(|inside| inside.split_once([']', ')'])) {
        let text = rest.strip_prefix(':').or(Some(rest).filter(|_| is_numbered(name)))?;
        return could_be_name(name).then(|| (name.trim(), text.trim_start()));
    }
    let colon = memchr::memchr2_iter(b':', "：".as_bytes()[0], line.as_bytes())
        .find(|&at| line[at..].starts_with([':', '：']))?;
    let (name, text) = (&line[..colon], &line[line.ceil_char_boundary(colon + 1)..]);
    // Not "10:30", nor "https://".
    let is_apart = text.is_empty() || text.starts_with(char::is_whitespace) || line[name.len()..].starts_with('：');
    (is_apart && could_be_name(name)).then(|| (name.trim(), text.trim_start()))
}

pub(crate) fn could_be_name(name: &str) -> bool {
    (1..=MAX_NAME_WORDS).contains(&name.split_whitespace().count())
        && name.chars().count() <= MAX_NAME_CHARS
        && name.contains(char::is_alphanumeric)
        && !name.contains(['?', '!', ';', ':', '"', '，', '。'])
}

/// No word of it starts with a small letter, but for the particles of surnames and what stands in brackets.
pub(crate) fn is_capitalised(name: &str) -> bool {
    let words = name.split('(').next().unwrap_or(name).split_whitespace();
    let is_particle =
        |word: &str| ["al", "bin", "da", "de", "del", "der", "di", "la", "le", "van", "von"].contains(&word);
    words.clone().all(|word| !word.starts_with(char::is_lowercase) || is_particle(word)) && words.count() > 0
}

/// A diariser's name, such as `SPEAKER_00` or `Speaker 2`, which is never speech.
pub(crate) fn is_numbered(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    let is_number = |rest: &str| {
        let rest = rest.trim_start_matches([' ', '_', '-', '#']);
        (1..=3).contains(&rest.len())
            && (rest.len() == 1 || rest.bytes().all(|byte| byte.is_ascii_digit()))
            && rest != "s"
    };
    NUMBERED_ROLES.iter().any(|role| name.strip_prefix(role).is_some_and(is_number))
}

/// Whether most of these texts start with a name. A name in small letters counts only if it comes again, or if
/// every text has one.
pub(crate) fn are_named<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let mut counts = HashMap::new();
    let mut all = 0;
    for text in texts.filter(|text| !text.is_empty()) {
        all += 1;
        split(text).into_iter().for_each(|(name, _)| *counts.entry(name).or_insert(0) += 1);
    }
    if all > 1 && counts.values().sum::<usize>() == all {
        return true;
    }
    // A lone "Note: ..." is speech, and a lone "Ada Eze: ..." is not.
    let is_name = |name: &str, count: usize| count > 1 || is_capitalised(name) && (all > 1 || name.contains(' '));
    let named: usize = counts.into_iter().filter(|&(name, count)| is_name(name, count)).map(|(_, count)| count).sum();
    named * 2 > all
}

/// A note of the names that were taken out of the text.
pub(crate) fn note<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    const SHOWN: usize = 6;
    let mut distinct = Vec::new();
    for name in names.filter(|name| !name.is_empty()) {
        if distinct.len() <= SHOWN && !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    distinct.get_mut(SHOWN).into_iter().for_each(|more| *more = "…");
    (!distinct.is_empty())
        .then(|| format!("these are read as speakers' names, and are not scored: {}", distinct.join(", ")))
}
