//! Telling the names of a reference, by its capitals, its entity tags and a list.

use super::disfluency;
use super::lists::{ENGLISH_NAMES, WordRules};
use super::relations::plain;
use crate::text::{ByWord, Language, Marks, Place, Tokens, Vocabulary};
use crate::{Kind, Transcript, Word};

/// What a word says of itself, in whatever case it is written. The first two mark nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Unknown,
    NeverName,
    NearlyAlwaysName,
    /// A name follows it.
    Title,
    /// It is the last word of a phrase such as "you know".
    EndsFiller,
}

pub(super) struct NameList {
    rules: WordRules,
    /// Whether the language has a list, and the units are words that it can hold.
    pub has_names: bool,
    standings: ByWord<Standing>,
}

impl NameList {
    pub(super) fn new(language: &Language, by_word: bool) -> Self {
        Self {
            rules: WordRules::of(&language.code),
            has_names: by_word && language.code == "en",
            standings: ByWord::default(),
        }
    }

    /// The words that have a standing.
    pub(super) fn listed_words(&self) -> impl Iterator<Item = &str> {
        let WordRules { titles, not_names, filler_phrases, .. } = &self.rules;
        let own = [titles, not_names, filler_phrases]
            .into_iter()
            .flat_map(|list| &list.in_order)
            .flat_map(|it| it.split('/'));
        own.chain(self.has_names.then(|| ENGLISH_NAMES.first_words()).into_iter().flatten())
    }

    pub(super) fn has(&mut self, id: u32, vocabulary: &Vocabulary) -> bool {
        self.standing(id, vocabulary) == Standing::NearlyAlwaysName
    }

    #[inline]
    fn standing(&mut self, id: u32, vocabulary: &Vocabulary) -> Standing {
        self.standings(vocabulary)[id as usize]
    }

    #[inline]
    fn standings(&mut self, vocabulary: &Vocabulary) -> &[Standing] {
        let rules = &self.rules;
        self.standings.of(vocabulary, |word| {
            let word = plain(word);
            let word = word.strip_suffix("'s").unwrap_or(&word);
            let ends = |phrase: &String| phrase.strip_suffix(word).is_some_and(|start| start.ends_with('/'));
            if rules.titles.has(word) {
                Standing::Title
            } else if rules.not_names.has(word) {
                Standing::NeverName
            } else if rules.filler_phrases.in_order.iter().any(ends) {
                Standing::EndsFiller
            } else if self.has_names && ENGLISH_NAMES.get(word).is_some() {
                Standing::NearlyAlwaysName
            } else {
                Standing::Unknown
            }
        })
    }

    /// The "one" of "no one" and "this one" counts nothing.
    pub(super) fn mark_pronouns(&self, tokens: &mut Tokens, vocabulary: &Vocabulary) {
        for at in 1..tokens.len() {
            let place = tokens.places[at];
            if place.kind == Kind::Number
                && place.span().len() == "one".len()
                && matches!(vocabulary.text(tokens.ids[at]), "1" | "one")
                && self.rules.before_pronoun.has(vocabulary.text(tokens.ids[at - 1]))
            {
                tokens.places[at].kind = Kind::Function;
            }
        }
    }

    fn mark(&mut self, tokens: &mut Tokens, transcript: &Transcript, vocabulary: &Vocabulary) {
        let standings = self.standings(vocabulary);
        if tokens.ids.iter().all(|&id| standings[id as usize] <= Standing::NeverName) {
            return;
        }
        let mut follows_title = false;
        let mut ends_of_fillers = Vec::new();
        for (at, (&id, place)) in tokens.ids.iter().zip(&mut tokens.places).enumerate() {
            let standing = match place.kind {
                Kind::Content | Kind::Name => standings[id as usize],
                _ => Standing::NeverName,
            };
            if standing == Standing::NearlyAlwaysName || (follows_title && standing == Standing::Unknown) {
                place.kind = Kind::Name;
            }
            let is_cut_off = place.marks.contains(Marks::PAUSE) && !place.marks.contains(Marks::DOT);
            follows_title = standing == Standing::Title && !is_cut_off;
            if standing == Standing::EndsFiller {
                ends_of_fillers.push(at);
            }
        }
        for at in ends_of_fillers {
            disfluency::mark_phrase(tokens, at, &self.rules.filler_phrases, transcript, vocabulary);
        }
    }
}

/// Capitals tell nothing in German, in text without them, or in text that has nothing else.
pub(super) fn capitals_tell(tokens: &Tokens, language: &Language) -> bool {
    let small_word = |place: &Place| place.marks & (Marks::CAPITAL | Marks::HAS_LOWER_CASE) == Marks::HAS_LOWER_CASE;
    language.capitals_mark_names
        && tokens.marks.contains(Marks::CAPITAL | Marks::HAS_LOWER_CASE)
        && (tokens.len() < 5 || tokens.places.iter().any(small_word))
}

/// The entry of `transcript.words` that `place` starts in.
pub(super) fn word_at<'a>(transcript: &'a Transcript, place: &Place) -> Option<&'a Word> {
    let word = transcript.words.get(transcript.words.partition_point(|word| word.span.end <= place.start as usize))?;
    (word.span.start < place.end as usize).then_some(word)
}

/// What may be read from a reference.
pub(super) struct Shows {
    /// Whether its capitals tell names.
    pub capitals: bool,
    pub numbers: bool,
}

pub(super) fn mark_reference(
    tokens: &mut Tokens,
    transcript: &Transcript,
    shows: Shows,
    list: &mut NameList,
    language: &Language,
    vocabulary: &Vocabulary,
) {
    // A reference serves every system, and must have the same kinds for each.
    if std::mem::replace(&mut tokens.has_names_marked, true) {
        return;
    }
    if shows.capitals {
        mark_capitals(tokens, transcript, list, language, vocabulary);
    }
    if list.has_names {
        list.mark(tokens, transcript, vocabulary);
    }
    mark_months(tokens, language, vocabulary);
    if shows.numbers {
        list.mark_pronouns(tokens, vocabulary);
    }
    if !transcript.words.is_empty() {
        // A tag covers "the third quarter", of which "the" stays a function word.
        for (&id, place) in tokens.ids.iter().zip(&mut tokens.places) {
            if matches!(place.kind, Kind::Content | Kind::Name) && list.standing(id, vocabulary) != Standing::NeverName
            {
                place.kind = word_at(transcript, place).and_then(|word| word.kind).unwrap_or(place.kind);
            }
        }
    }
    disfluency::mark_fragments_and_tags(tokens, &transcript.text, vocabulary);
}

/// A capital marks a name in mid-sentence. At the start of one it does so only if the word is a
/// name elsewhere in the row, an acronym, or the title of a name.
fn mark_capitals(
    tokens: &mut Tokens,
    transcript: &Transcript,
    list: &mut NameList,
    language: &Language,
    vocabulary: &Vocabulary,
) {
    let mut openers = Vec::new();
    let mut names = Vec::new();
    let mut opens = true;
    let mut last = None::<Place>;
    for (at, (&id, place)) in tokens.ids.iter().zip(&mut tokens.places).enumerate() {
        if let Some(last) = last.filter(|last| last.start != place.start) {
            let is_initial = last.end - last.start == 1 && last.kind == Kind::Name;
            opens = last.marks.contains(Marks::STOP) && !last.marks.contains(Marks::TITLE) && !is_initial;
        }
        if place.marks.contains(Marks::CAPITAL) && list.standing(id, vocabulary) != Standing::NeverName {
            // The capital of "I'll" is not that of its "will".
            let is_later_part = last.is_some_and(|last| last.start == place.start);
            if opens || transcript.lines.binary_search_by_key(&(place.start as usize), |line| line.span.start).is_ok() {
                openers.extend((place.kind == Kind::Content).then_some(at));
            } else if place.marks.contains(Marks::KIND_BY_CAPITAL) && !is_later_part {
                place.kind = language.capitalised.get(vocabulary.text(id)).copied().unwrap_or(place.kind);
            } else if place.kind == Kind::Content {
                place.kind = Kind::Name;
                names.push(id);
            }
        }
        last = Some(*place);
    }
    names.sort_unstable();
    for at in openers {
        let place = tokens.places[at];
        let is_acronym = !place.marks.contains(Marks::HAS_LOWER_CASE) && place.end - place.start > 1;
        let leads_name =
            place.marks.contains(Marks::TITLE) && tokens.places.get(at + 1).is_some_and(|next| next.kind == Kind::Name);
        let alone_in_place = tokens.places.get(at + 1).is_none_or(|next| next.start != place.start);
        if is_acronym || leads_name || (alone_in_place && names.binary_search(&tokens.ids[at]).is_ok()) {
            tokens.places[at].kind = Kind::Name;
        }
    }
}

/// "May" and "march" are months before a day or a year, with or without a capital.
pub(super) fn mark_months(tokens: &mut Tokens, language: &Language, vocabulary: &Vocabulary) {
    if !tokens.marks.contains(Marks::KIND_BY_CAPITAL) {
        return;
    }
    for at in 1..tokens.len() {
        if tokens.places[at - 1].marks.contains(Marks::KIND_BY_CAPITAL)
            && tokens.places[at].kind == Kind::Number
            && may_be_day_or_year(vocabulary.text(tokens.ids[at]))
            && language.capitalised.get(vocabulary.text(tokens.ids[at - 1])) == Some(&Kind::Date)
        {
            tokens.places[at - 1].kind = Kind::Date;
        }
    }
}

/// A number that the normaliser has left in words may be either.
fn may_be_day_or_year(number: &str) -> bool {
    let digits = number.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    digits.is_empty() || matches!(digits.parse(), Ok(1..=31 | 1000..2200))
}
