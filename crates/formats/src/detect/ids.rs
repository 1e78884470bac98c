//! Whether the first field of each line is an id or a sentence's first word.

use foldhash::HashSet;

use crate::source::split_kaldi;

pub(super) enum Look {
    Ids,
    Words,
    /// With the line that raises the doubt, and why.
    Unclear(usize, &'static str),
}

struct Field {
    line: usize,
    word: String,
    /// Tabs right after the field, and inside the text.
    tab_follows: bool,
    more_tabs: bool,
    has_text: bool,
}

/// The first field of each line that is not blank.
pub(super) struct FirstFields(Vec<Field>);

impl FirstFields {
    pub fn new(head: &[String]) -> Self {
        let fields = (1..).zip(head).filter_map(|(line, whole)| {
            let (word, text) = split_kaldi(whole)?;
            let tab_follows = whole.trim_start()[word.len()..].starts_with('\t');
            let more_tabs = text.contains('\t');
            let has_text = !text.is_empty();
            Some(Field { line, word: word.to_owned(), tab_follows, more_tabs, has_text })
        });
        Self(fields.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_text(&self) -> bool {
        self.0.iter().any(|field| field.has_text)
    }

    pub fn all_have_digits(&self) -> bool {
        self.words().all(|word| word.contains(|c: char| c.is_ascii_digit()))
    }

    pub fn first_without_id(&self) -> usize {
        self.0.iter().find(|field| !could_be_id(&field.word)).or(self.0.first()).map_or(0, |field| field.line)
    }

    /// Whether these fields are ids by the evidence of a file that has them.
    pub fn is_among(&self, other: &Self) -> bool {
        let ids: HashSet<_> = other.words().collect();
        let numbers = other.words().all(is_number);
        self.words().any(|word| ids.contains(word))
            && self.words().all(|word| ids.contains(word) || could_be_id(word) || (numbers && is_number(word)))
    }

    /// The first line that differs, where both files have the same distinct first words.
    pub fn first_moved_from(&self, other: &Self) -> Option<usize> {
        let words: HashSet<_> = self.words().collect();
        let same = words.len() == self.0.len() && words == other.words().collect();
        self.0.iter().zip(other.words()).find(|(field, word)| same && field.word != *word).map(|(field, _)| field.line)
    }

    pub fn look(&self) -> Look {
        let Some(first) = self.0.first() else { return Look::Words };
        let count = self.0.len();
        if self.0.iter().all(|field| field.tab_follows && field.more_tabs) {
            return Look::Unclear(first.line, "this looks like a table with no header; add one that names the columns");
        }
        let possible = Vec::from_iter(self.words().filter(|word| could_be_id(word)));
        let all_could = possible.len() == count;
        let candidates = HashSet::from_iter(possible);
        let certain = || candidates.iter().filter(|word| is_surely_id(word)).count();
        let shapes = candidates.iter().map(|word| word.replace(|c: char| c.is_ascii_digit(), ""));
        let alike = candidates.len() >= 5 || HashSet::from_iter(shapes).len() < candidates.len();
        if self.is_counting() || (all_could && (alike || certain() > 0)) {
            return Look::Ids;
        }
        // A header above tabbed ids is not a row.
        let only_first_differs = count > 2 && self.words().skip(1).all(could_be_id) && !all_could;
        let tabbed = self.0.iter().all(|field| field.tab_follows || !field.has_text);
        if tabbed && self.0.iter().any(|field| field.tab_follows && field.has_text) && !only_first_differs {
            return Look::Ids;
        }
        if !all_could && (certain() * 2 >= count || (alike && candidates.len() * 2 > count)) {
            return Look::Unclear(self.first_without_id(), "many lines begin with an id, but this one does not");
        }
        let numbers: HashSet<_> = self.words().filter(|word| is_number(word)).collect();
        if count > 1 && (numbers.len() == count || (count > 3 && numbers.len() * 4 >= count * 3)) {
            return Look::Unclear(first.line, "the lines begin with numbers, which may be ids or words");
        }
        if self.words().all(|word| word.split_once([',', ';', '|']).is_some_and(|(id, _)| is_surely_id(id))) {
            return Look::Unclear(first.line, "this looks like a table with no header; add one that names the columns");
        }
        Look::Words
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|field| field.word.as_str())
    }

    /// Whether the fields are 1, 2, 3 (or from 0) or a, b, c, in any order.
    fn is_counting(&self) -> bool {
        let place = |word: &str| match word.as_bytes() {
            [letter @ b'a'..=b'z'] => Some((true, usize::from(letter - b'a'))),
            _ => Some((false, word.trim_end_matches(['.', ':', ')']).parse().ok()?)),
        };
        let Some(mut places) = self.words().map(place).collect::<Option<Vec<_>>>() else { return false };
        places.sort_unstable();
        places.dedup();
        let [(letters, start), _, ..] = places[..] else { return false };
        // One repeated id among many is a fault to report, not a sign of plain text.
        let repeats = self.0.len() - places.len();
        start <= usize::from(!letters)
            && (repeats == 0 || (repeats == 1 && places.len() > 2))
            && places.iter().copied().eq((start..).map(|place| (letters, place)).take(places.len()))
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_audio_file(word: &str) -> bool {
    let ending = word.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
    ["wav", "flac", "mp3", "ogg", "opus", "m4a", "sph"].contains(&ending.as_str())
}

fn digit_runs(word: &str) -> impl Iterator<Item = &str> {
    word.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty())
}

/// True of `utt1` and `COVID-19`; not of `3rd`, `1990s`, `10:30`, `24-hour` or `$5`.
fn could_be_id(word: &str) -> bool {
    let word = word.strip_suffix(':').unwrap_or(word);
    // From Thai on, scripts may have no spaces, and the first field is then a whole sentence.
    let is_letter = |c: char| c.is_alphanumeric() && (c < '\u{e00}' || word.contains(['_', '-']));
    let is_mark = |c: char| "-_./\\:#@+=".contains(c) || ('\u{300}'..'\u{370}').contains(&c);
    if is_audio_file(word) {
        return true;
    }
    if !word.chars().all(|c| is_letter(c) || is_mark(c)) || !word.ends_with(char::is_alphanumeric) {
        return false;
    }
    let runs = digit_runs(word).count();
    if is_number(word) {
        word.len() >= 5 || (word.len() > 1 && word.starts_with('0'))
    } else if word.starts_with(|c: char| c.is_ascii_digit()) {
        let is_code = runs > 1 && !word.contains([':', '.', '/']);
        word.contains('_') || is_code
    } else {
        runs > 0
    }
}

/// Whether one such field is evidence enough, as `utt1` is and `COVID-19`, `MP3` and `50-50` are not.
fn is_surely_id(word: &str) -> bool {
    let prefix = word.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_first = prefix.starts_with(char::is_lowercase) && digit_runs(word).eq(["1"]) && word.ends_with('1');
    let is_usual = ["u", "utt", "id", "seg", "spk", "rec", "file", "sample", "clip"].contains(&prefix);
    let is_padded = digit_runs(word).any(|run| run.len() > 1 && run.starts_with('0'));
    let is_long = !is_number(word) && (digit_runs(word).count() > 2 || digit_runs(word).any(|run| run.len() > 4));
    could_be_id(word) && (is_audio_file(word) || word.contains('_') || is_first || is_usual || is_padded || is_long)
}
