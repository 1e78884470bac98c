//! What a test set shares with training data. The test set is indexed and the training rows stream past it,
//! so memory does not grow with them.

use std::borrow::Cow;

use foldhash::HashMap;
use icu_normalizer::ComposingNormalizerBorrowed;

use super::near::{NearIndex, UNITS_PER_EDIT};
use super::units::{Normalizers, first_reading, standard};
use super::{Leakage, Overlap, SeenRow, TestSet};
use crate::{Error, Row};

/// The slice that training data adds.
pub const SEEN_COLUMN: &str = "seen";
/// Stands for every unit that no test row has.
const OTHER_UNIT: u32 = 0;

/// What the search found.
pub struct Seen {
    pub leakage: Leakage,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    is_seen: Vec<bool>,
}

impl Seen {
    /// Each test row's value in [`SEEN_COLUMN`].
    pub fn values(&self) -> impl Iterator<Item = &'static str> {
        self.is_seen.iter().map(|&seen| if seen { "seen" } else { "clean" })
    }
}

/// The ids or speakers of the test set, and whether training has each.
#[derive(Default)]
struct Names {
    met: HashMap<String, bool>,
    in_training: bool,
}

fn composed(name: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(name)
}

impl Names {
    fn of<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        let known = names.filter(|name| !name.is_empty());
        Self { met: known.map(|name| (composed(name).into_owned(), false)).collect(), in_training: false }
    }

    fn meet(&mut self, name: &str) {
        self.in_training |= !name.is_empty();
        self.met.get_mut(&*composed(name)).into_iter().for_each(|met| *met = true);
    }

    fn is_met(&self, name: &str) -> bool {
        self.met.get(&*composed(name)) == Some(&true)
    }

    fn count<'a>(&self, names: impl Iterator<Item = &'a String>) -> Option<u64> {
        (self.in_training && !self.met.is_empty()).then(|| names.filter(|name| self.is_met(name)).count() as u64)
    }
}

/// The distinct texts of one language.
struct Texts {
    numbers: HashMap<Vec<u32>, usize>,
    index: NearIndex,
    matches: Vec<Match>,
}

/// The first training rows with a text.
#[derive(Clone, Default)]
struct Match {
    same: Option<String>,
    near: Option<String>,
    is_short: bool,
}

pub struct OverlapSearch<'a> {
    set: TestSet<'a>,
    normalizers: Normalizers<'a>,
    vocabulary: HashMap<String, u32>,
    /// By language.
    texts: Vec<Texts>,
    /// Each row's language, and its number among that language's texts.
    text_of_row: Vec<(usize, usize)>,
    ids: Names,
    speakers: Names,
    /// For each row, the first training row with its audio. Empty until any audio is compared.
    audio: Vec<Option<String>>,
    training_rows: u64,
    training_has_text: bool,
    units: Vec<u32>,
}

impl<'a> OverlapSearch<'a> {
    pub fn new(set: TestSet<'a>) -> Result<Self, Error> {
        let mut normalizers = Normalizers::new(&set, standard());
        let mut vocabulary = HashMap::default();
        let mut numbers = Vec::<HashMap<Vec<u32>, usize>>::new();
        let mut text_of_row = Vec::new();
        for row in set.rows {
            let language = normalizers.place(row)?;
            numbers.resize_with(normalizers.known.len(), HashMap::default);
            let intern = |unit: &str| {
                let next = OTHER_UNIT + 1 + vocabulary.len() as u32;
                vocabulary.get(unit).copied().unwrap_or_else(|| *vocabulary.entry(unit.to_owned()).or_insert(next))
            };
            let units = normalizers.known[language].1.units(&first_reading(&row.reference)).map(intern).collect();
            let next = numbers[language].len();
            text_of_row.push((language, *numbers[language].entry(units).or_insert(next)));
        }
        Ok(Self {
            set,
            normalizers,
            vocabulary,
            texts: numbers.into_iter().map(Texts::new).collect(),
            text_of_row,
            ids: Names::of(set.rows.iter().filter(|_| set.has_ids).map(|row| &row.id)),
            speakers: Names::of(set.rows.iter().map(|row| &row.facts.speaker)),
            audio: Vec::new(),
            training_rows: 0,
            training_has_text: false,
            units: Vec::new(),
        })
    }

    /// Compares one training row with the test set. `has_id` is false where its id is only its number.
    pub fn add(&mut self, row: &Row, has_id: bool) {
        self.training_rows += 1;
        if has_id {
            self.ids.meet(&row.id);
        }
        self.speakers.meet(&row.facts.speaker);
        let text = first_reading(&row.reference);
        // Both sides must pass through the same rules, so a row that names none of the test's languages is tried in each.
        let own = self.normalizers.known.iter().position(|known| known.0 == row.facts.language);
        for language in own.map_or(0..self.texts.len(), |own| own..own + 1) {
            let units = self.normalizers.known[language].1.units(&text);
            self.units.clear();
            self.units.extend(units.map(|unit| self.vocabulary.get(unit).copied().unwrap_or(OTHER_UNIT)));
            if !self.units.is_empty() {
                self.training_has_text = true;
                self.texts[language].meet(&self.units, &row.id);
            }
        }
    }

    /// Says which of the test rows, if any, have the audio of a training row.
    pub fn add_audio(&mut self, training_id: &str, test_rows: &[usize]) {
        self.audio.resize(self.set.rows.len(), None);
        test_rows.iter().for_each(|&row| _ = self.audio[row].get_or_insert_with(|| training_id.to_owned()));
    }

    /// With `shared_prompts`, texts are counted, but leave a row clean.
    pub fn finish(self, shared_prompts: bool) -> Seen {
        let rows = self.set.rows;
        let matches = self.text_of_row.iter().map(|&(language, number)| &self.texts[language].matches[number]);
        let count = |test: fn(&Match) -> bool| matches.clone().filter(|found| test(found)).count() as u64;
        let overlap = Overlap {
            id: self.ids.count(rows.iter().map(|row| &row.id)),
            text: self.training_has_text.then(|| count(|found| found.same.is_some())),
            near_text: self.training_has_text.then(|| count(Match::is_only_near)),
            speaker: self.speakers.count(rows.iter().map(|row| &row.facts.speaker)),
            audio: (!self.audio.is_empty()).then(|| self.audio.iter().flatten().count() as u64),
        };
        let mut is_seen = Vec::new();
        let mut seen_rows = Vec::new();
        for (index, (row, found)) in rows.iter().zip(matches.clone()).enumerate() {
            let same_audio = self.audio.get(index).cloned().flatten();
            let found = if shared_prompts { &Match::default() } else { found };
            let ways = [
                ("id", self.ids.is_met(&row.id)),
                ("text", found.same.is_some()),
                ("near_text", found.is_only_near()),
                ("audio", same_audio.is_some()),
            ];
            let shares = Vec::from_iter(ways.into_iter().filter_map(|(way, shared)| shared.then_some(way)));
            is_seen.push(!shares.is_empty());
            if !shares.is_empty() {
                seen_rows.push(SeenRow {
                    id: row.id.clone(),
                    shares,
                    training_id: found.same.clone().or(found.near.clone()).or(same_audio),
                });
            }
        }
        let short = count(|found| found.is_short && found.same.is_some());
        let notes = match shared_prompts {
            true => {
                Some("the prompts are shared, so a clean row shows how a new voice fares, but not new words".into())
            }
            false => (short > 0).then(|| {
                format!("rows whose shared text has under {UNITS_PER_EDIT} words, and may recur by chance: {short}")
            }),
        };
        let clean = (rows.len() - seen_rows.len()) as u64;
        let leakage = Leakage { training_rows: self.training_rows, clean, overlap, seen_rows };
        Seen { warnings: doubts(&leakage, shared_prompts), notes: Vec::from_iter(notes), leakage, is_seen }
    }
}

/// Why `clean` may be too high or too low.
fn doubts(Leakage { overlap, seen_rows, .. }: &Leakage, shared_prompts: bool) -> Vec<String> {
    let only_id = seen_rows.iter().filter(|row| row.shares == ["id"]).count() as u64;
    Vec::from_iter(match (overlap.id, overlap.text) {
        (None, None) if overlap.audio.is_none() => {
            Some("the training data has neither ids nor text to compare, so clean means nothing".into())
        }
        (Some(_), None) if overlap.audio.is_none() => {
            Some("the training data has no text, so only ids were compared".into())
        }
        (Some(ids), Some(_)) if only_id * 2 > ids && !shared_prompts => Some(format!(
            "{only_id} of the {ids} rows that share an id with training share no text with it; \
             if both files just number their rows, those rows are wrongly counted as seen"
        )),
        _ => None,
    })
}

impl Match {
    fn is_only_near(&self) -> bool {
        self.same.is_none() && self.near.is_some()
    }
}

impl Texts {
    fn new(numbers: HashMap<Vec<u32>, usize>) -> Self {
        let mut texts = vec![Vec::new(); numbers.len()];
        numbers.iter().for_each(|(text, &number)| texts[number].clone_from(text));
        let matches = texts.iter().map(|text| Match { is_short: text.len() < UNITS_PER_EDIT, ..Match::default() });
        Self { numbers, matches: matches.collect(), index: NearIndex::new(texts) }
    }

    fn meet(&mut self, units: &[u32], id: &str) {
        if let Some(&number) = self.numbers.get(units) {
            self.matches[number].same.get_or_insert_with(|| id.to_owned());
        }
        self.index.search(units, |number| self.matches[number].near = Some(id.to_owned()));
    }
}
