//! The references of a sample's clips, and why the others have none.

use std::collections::HashMap;
use std::path::Path;

use misheard_core::{Facts, Row, Rows, Transcript, slice_value};
use misheard_formats::{Input, InputOptions, InputReport, JoinedTable, Tally, has_column};
use misheard_sampling::Selected;
use misheard_sampling::summary::Skipped;

use super::EstimateError;
use crate::Error;
use crate::pool::Transcribed;

/// They follow the columns of `--by`.
const OWN_COLUMNS: [&str; 3] = ["mark", "first_pass", "second_pass"];
/// An empty reference is doubted where every system wrote at least this many words.
const DOUBTFUL_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Mark {
    NoSpeech,
    Unintelligible,
    WrongLanguage,
}

impl Mark {
    fn parse(text: &str) -> Option<Self> {
        text.trim().replace([' ', '-'], "_").parse().ok()
    }

    /// Other tools have no column for it, and so people type `[unintelligible]` in place of the text.
    fn typed(text: &str) -> Option<Self> {
        Self::parse(text.trim().strip_prefix(['[', '<', '('])?.strip_suffix([']', '>', ')'])?)
    }
}

pub(super) struct Reference {
    pub transcript: Transcript,
    pub facts: Facts,
    /// What two people typed, each without seeing the other's.
    pub passes: Option<[String; 2]>,
    mark: Option<Mark>,
}

pub(super) struct References {
    /// For each clip of the sample.
    rows: Vec<Option<Reference>>,
    pub report: InputReport,
}

impl References {
    pub fn read(path: &Path, options: &InputOptions, pool: &Transcribed, sample: &[Selected]) -> Result<Self, Error> {
        let label = path.display().to_string();
        let clip = |member: usize| &pool.clips[sample[member].clip];
        let members: HashMap<&str, usize> =
            (0..sample.len()).map(|member| (clip(member).id.as_str(), member)).collect();
        let mut input = Input::open(&[path.to_owned()], &InputOptions { references_only: true, ..options.clone() })?;
        // Read apart, since a column such as `mark` may first appear in the last row.
        let columns = pool.columns.iter().cloned().chain(OWN_COLUMNS.map(String::from)).collect();
        let telling = [options.id_column.as_deref().unwrap_or("id"), OWN_COLUMNS[0]];
        let mut telling = telling.into_iter().chain(pool.columns.iter().map(String::as_str));
        let is_table = input.has_ids() && telling.any(|name| has_column(path, name, options));
        let mut table =
            is_table.then(|| JoinedTable::read(path, &InputOptions { columns, ..options.clone() })).transpose()?;

        let mut rows = Vec::from_iter(sample.iter().map(|_| None));
        let mut row = Row::default();
        let mut count = 0;
        let mut doubtful = Tally::default();
        while input.next_row(&mut row)? {
            count += 1;
            let Some(&member) = members.get(&*slice_value(&row.id)) else { continue };
            let Row { id, reference: mut transcript, mut facts, .. } = std::mem::take(&mut row);
            let mut cells = table.as_mut().map(|table| table.join(&id, &mut facts).to_vec()).unwrap_or_default();
            cells.resize(pool.columns.len() + OWN_COLUMNS.len(), String::new());
            let [mark, first, second] = cells.split_off(pool.columns.len()).try_into().expect("three are left");
            facts.columns = cells;
            let unknown = || {
                Error::file(
                    path,
                    format!("the mark of {id:?} is {mark:?}; write no_speech, unintelligible or wrong_language"),
                )
            };
            let mark = match mark.is_empty() {
                true => Mark::typed(&transcript.text),
                false => Some(Mark::parse(&mark).ok_or_else(unknown)?),
            };
            let wordy =
                clip(member).outputs.iter().flatten().map(|it| it.text.split_whitespace().count() >= DOUBTFUL_WORDS);
            if mark == Some(Mark::NoSpeech) {
                transcript.set("");
            } else if mark.is_none() && transcript.text.trim().is_empty() && wordy.reduce(|a, b| a && b) == Some(true) {
                doubtful.add(&id);
            }
            let passes = (!first.is_empty() || !second.is_empty()).then_some([first, second]);
            if rows[member].replace(Reference { transcript, facts, passes, mark }).is_some() {
                return Err(Error::file(
                    path,
                    format!("the id {id:?} is used twice; keep one reference for each clip"),
                ));
            }
        }
        if !input.has_ids() && count != pool.clips.len() {
            return Err(Error::file(path, "the rows have no ids; start each with its clip's id in the sample"));
        }

        let mut references = Self { report: input.finish()?, rows };
        if (0..sample.len()).all(|member| references.usable(member).is_none()) {
            return Err(EstimateError::NoReferences { references: label, id: clip(0).id.clone() }.into());
        }
        let unused = count - references.rows.iter().flatten().count();
        references
            .report
            .notes
            .extend((unused > 0).then(|| format!("{label}: references outside the sample ({unused}) are not used")));
        let doubt = doubtful.message(&label, ["empty reference", "empty references"], "where every system has words");
        let remedy = "these count as silence, so leave out the row of a clip that is not typed yet";
        references.report.warnings.extend(doubt.map(|doubt| format!("{doubt}; {remedy}")));
        Ok(references)
    }

    /// `None` for a member of the sample that was skipped.
    pub fn usable(&self, member: usize) -> Option<&Reference> {
        self.rows[member].as_ref().filter(|reference| reference.mark.is_none_or(|mark| mark == Mark::NoSpeech))
    }

    /// A member's value in one of the pool's columns.
    pub fn cell(&self, member: usize, column: usize) -> &str {
        self.rows[member].as_ref().map_or("", |reference| &reference.facts.columns[column])
    }

    pub fn skipped(&self, pool: &Transcribed, sample: &[Selected]) -> Skipped {
        let weight = |it: &Selected| pool.measured.charged_words(&pool.measured.clips[it.clip]) / it.probability;
        let all: f64 = sample.iter().map(weight).sum();
        let mut skipped = Skipped::default();
        for (row, selected) in self.rows.iter().zip(sample) {
            let list = match row.as_ref().map(|reference| reference.mark) {
                None => &mut skipped.unlabelled,
                Some(Some(Mark::Unintelligible)) => &mut skipped.unintelligible,
                Some(Some(Mark::WrongLanguage)) => &mut skipped.wrong_language,
                Some(_) => continue,
            };
            list.push(pool.clips[selected.clip].id.clone());
            skipped.clips += 1;
            skipped.share += weight(selected) / all;
        }
        skipped
    }
}
