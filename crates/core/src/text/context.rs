//! Words that stand for something else beside certain others: detached clitics, and abbreviations in capitals.

use super::readings::POSTCODE_DIGITS;
use super::rules::TITLES;
use super::signs::is_apostrophe;
use super::{Language, Marks, Place, Rules, Tokens, Vocabulary};
use crate::{Kind, Normalizer};

/// How far back the start of a quotation is looked for.
const MAX_QUOTATION_CHARS: usize = 1000;

fn is_in_capitals(place: Place) -> bool {
    place.marks & (Marks::CAPITAL | Marks::HAS_LOWER_CASE) == Marks::CAPITAL
}

fn is_filler(word: &str, language: &Language) -> bool {
    language.kinds.get(word) == Some(&Kind::Filler)
}

/// Whether `word` is both a filler and a unit, as "mm" is.
pub(super) fn is_also_unit(word: &str, language: &Language) -> bool {
    is_filler(word, language) && language.numbers.as_ref().is_some_and(|numbers| numbers.unit_named(word).is_some())
}

/// Whether [`settle`] has to look at `word`, which `basic` found at `place` in `raw`.
pub(super) fn matters(raw: &str, word: &str, place: Place, rules: &Rules) -> bool {
    let language = &rules.language;
    let written = &language.written;
    if raw == ">" || (matches!(word, "′" | "″") && !raw.contains(word)) {
        return true;
    }
    if rules.settings.normalizer != Normalizer::Standard || word.len() > "n't".len() {
        return false;
    }
    let is_listed = |list: &[String]| list.iter().any(|known| known == word);
    let is_clitic =
        is_listed(&written.clitics) && (word.contains('\'') || raw[..place.span().start].ends_with(is_apostrophe));
    is_clitic
        || is_listed(&written.titles)
        || (is_in_capitals(place) && (is_listed(&written.acronyms) || is_filler(word, language)))
        || is_also_unit(word, language)
}

/// Whether the last quotation mark of its kind in `before` opened a quotation.
fn is_in_quotation(before: &str, single: bool) -> bool {
    let marks = if single { ['\'', '‘', '’'] } else { ['"', '“', '”'] };
    let near = before.char_indices().rev().take(MAX_QUOTATION_CHARS).filter(|found| marks.contains(&found.1));
    let sides = near.map(|(at, mark)| {
        let opens = !before[..at].ends_with(|c: char| !c.is_whitespace() && !"([:—".contains(c));
        let touches_next = before[at + mark.len_utf8()..].starts_with(char::is_alphanumeric);
        (opens, touches_next)
    });
    // An apostrophe inside a word is neither.
    sides.into_iter().find(|&(opens, touches_next)| opens || !touches_next).is_some_and(|(opens, _)| opens)
}

struct Settler<'a> {
    text: &'a str,
    rules: &'a Rules,
    vocabulary: &'a mut Vocabulary,
    /// Whether the text has small letters, so that capitals tell something.
    cased: bool,
    out: &'a mut Tokens,
}

/// Rewrites the tokens of `text` that are marked as depending on their neighbours.
pub(super) fn settle(
    text: &str,
    rules: &Rules,
    vocabulary: &mut Vocabulary,
    tokens: &mut Tokens,
    scratch: &mut Tokens,
) {
    scratch.clear();
    scratch.marks = tokens.marks;
    let cased = tokens.marks.contains(Marks::HAS_LOWER_CASE);
    let mut settler = Settler { text, rules, vocabulary, cased, out: scratch };
    let mut at = 0;
    for group in tokens.places.chunk_by(|one, other| one.span() == other.span()) {
        let end = at + group.len();
        let place = group[0].through(group[group.len() - 1]);
        if !(place.marks.contains(Marks::CONTEXTUAL) && settler.rewrite(place, tokens.places.get(end).copied())) {
            settler.out.copy(tokens, at..end);
        }
        at = end;
    }
    std::mem::swap(tokens, scratch);
}

impl Settler<'_> {
    /// Whether the word at `place` has been dealt with.
    fn rewrite(&mut self, place: Place, next: Option<Place>) -> bool {
        let Some(raw) = self.text.get(place.span()) else { return false };
        let word = raw.to_lowercase().replace(is_apostrophe, "'");
        let written = &self.rules.language.written;
        if word == ">" {
            // At the start of a line it marks a quotation or a speaker.
            let before = self.text[..place.span().start].trim_end_matches([' ', '\t']);
            let is_dropped =
                (before.is_empty() || before.ends_with('\n')) && next.is_none_or(|it| it.kind != Kind::Number);
            self.out.marks |= Marks::CHANGED_BY_BASIC;
            is_dropped
        } else if matches!(raw, "'" | "’" | "\"" | "”") {
            self.out.marks |= Marks::CHANGED_BY_BASIC;
            let closes = is_in_quotation(&self.text[..place.span().start], word == "'");
            if let Some(last) = self.out.places.last_mut().filter(|_| closes) {
                last.marks |= place.marks & Marks::FOLLOWING | Marks::PAUSE;
            }
            closes
        } else if written.clitics.contains(&word) {
            self.join_clitic(&word, place)
        } else if written.acronyms.contains(&word) {
            // The "MS" of "Jackson, MS 39201" is read as a state's name.
            let is_state = !self.rules.language.same.contains_key(&word)
                && next.is_some_and(|next| next.kind == Kind::Number && next.span().len() == POSTCODE_DIGITS);
            let is_acronym = (self.cased && is_in_capitals(place) && !self.is_title(place, next) && !is_state)
                || (written.titles.contains(&word) && self.lacks_name(place, next));
            if is_acronym {
                self.push(&Vec::from_iter(word.chars().map(String::from)), place);
            }
            is_acronym
        } else {
            self.keep_filler(&word, place)
        }
    }

    /// Adds the words of `raws`, all at `place`.
    fn push(&mut self, raws: &[String], place: Place) {
        let marks = place.marks & (Marks::CAPITAL | Marks::HAS_LOWER_CASE);
        for raw in raws {
            self.rules.words(raw, |word, own| {
                let marks = marks | (own.marks & (Marks::NUMERIC | Marks::DROPPABLE));
                self.out.marks |= marks | Marks::CHANGED_BY_STANDARD;
                self.out.push(self.vocabulary.id(word), Place { marks, kind: own.kind, ..place });
            });
        }
        if let Some(last) = self.out.places.last_mut() {
            last.marks |= place.marks & Marks::FOLLOWING;
        }
    }

    /// Reads "it 's", "didn 't" and "did n't" as one word.
    fn join_clitic(&mut self, clitic: &str, place: Place) -> bool {
        let Some(&host) = self.out.places.last() else { return false };
        let (Some(raw), Some(gap)) = (self.text.get(host.span()), self.text.get(host.span().end..place.span().start))
        else {
            return false;
        };
        let is_quoted = self.text[place.span().end..].starts_with(is_apostrophe);
        let apostrophe = if clitic.contains('\'') { "" } else { "'" };
        let joined = [raw, apostrophe, clitic].concat();
        let is_negation = || self.rules.language.kinds.get(&joined.to_lowercase()) == Some(&Kind::Negation);
        let fits = raw.ends_with(char::is_alphanumeric) && (!clitic.ends_with(['t', 'a']) || is_negation());
        // A host takes one clitic, or a run of them would be read again and again.
        if is_quoted
            || !fits
            || raw.contains(char::is_whitespace)
            || !gap.trim_end_matches(is_apostrophe).trim().is_empty()
        {
            return false;
        }
        let kept = self.out.places.iter().rposition(|other| other.span() != host.span()).map_or(0, |at| at + 1);
        self.out.ids.truncate(kept);
        self.out.places.truncate(kept);
        self.push(&[joined], host.through(place));
        true
    }

    /// Whether an abbreviation in capitals stands before a name, as in "MR SMITH", unlike "severe MR. Patient is well".
    fn is_title(&self, place: Place, next: Option<Place>) -> bool {
        let opens = |last: &Place| last.marks.intersects(Marks::PAUSE | Marks::CAPITAL);
        let runs_on = !place.marks.contains(Marks::PAUSE)
            || (place.marks.contains(Marks::DOT) && self.out.places.last().is_none_or(opens));
        runs_on && next.is_some_and(|next| next.marks.contains(Marks::CAPITAL) && next.kind != Kind::Function)
    }

    /// Whether the neighbours show that "mr" or "MR" is no title, whatever their case: "severe mr", "MR Angiography".
    fn lacks_name(&self, place: Place, next: Option<Place>) -> bool {
        if place.marks.contains(Marks::CAPITAL | Marks::HAS_LOWER_CASE) {
            return false;
        }
        let written = &self.rules.language.written;
        let raw = |place: Place| self.text.get(place.span()).unwrap_or_default();
        let is_in = |place: Place, list: &[String]| list.iter().any(|word| word.eq_ignore_ascii_case(raw(place)));
        if next.is_some_and(|next| is_in(next, &written.after_acronym)) {
            return true;
        }
        let is_word = |last: &Place| !last.marks.contains(Marks::PAUSE) && raw(*last).chars().all(char::is_alphabetic);
        let Some(last) = self.out.places.last().copied().filter(is_word) else { return false };
        let is_cut_off = place.marks & (Marks::PAUSE | Marks::DOT) == Marks::PAUSE;
        // "Mr and mrs Lee" share their name.
        let before_title = |next: Place| {
            let word = self.text[next.span().end..].split_whitespace().next().unwrap_or_default();
            TITLES.iter().any(|title| title.eq_ignore_ascii_case(word.trim_end_matches('.')))
        };
        let is_no_name = |next: Place| {
            let is_capitalised = self.cased && next.marks.contains(Marks::CAPITAL);
            next.kind == Kind::Function && raw(next).len() > 1 && !is_capitalised && !before_title(next)
        };
        is_in(last, &written.before_acronym) || is_cut_off || next.is_none_or(is_no_name)
    }

    /// "ER" among small letters, and the "mm" of "5 mm", are no fillers.
    fn keep_filler(&mut self, word: &str, place: Place) -> bool {
        let last = self.out.places.last().filter(|last| !last.marks.contains(Marks::PAUSE));
        let is_unit = is_also_unit(word, &self.rules.language) && last.is_some_and(|last| last.kind == Kind::Number);
        let is_word = place.kind == Kind::Filler && (is_unit || (self.cased && is_in_capitals(place)));
        if is_word {
            self.out.push(self.vocabulary.id(word), Place { kind: Kind::Content, ..place });
        }
        is_word
    }
}
