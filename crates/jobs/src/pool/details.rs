//! What is known of a recording besides its text: from `--meta` first, then a bench, `--audio` and the hypotheses.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use misheard_core::{Facts, slice_value};
use misheard_formats::{Clip, InputOptions, InputReport, JoinedTable, Tally, read_clips};
use misheard_sampling::cut::LONGEST_RECORDING;
use serde_json::Value;

use super::PoolError;
use crate::Error;

/// They follow the columns of `--by`. `source` is where misheard's own transcripts give their length.
const OWN_COLUMNS: [&str; 4] = ["offset", "duration", "channel", "source"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    /// A path or a URL.
    pub audio: Option<String>,
    /// Where in that file it starts, if it is a part.
    pub offset: Option<f64>,
    pub seconds: Option<f64>,
    /// As the manifest writes it.
    pub channel: Option<Value>,
    pub language: Option<String>,
    pub columns: Vec<String>,
}

pub(super) const NONE: &Details =
    &Details { audio: None, offset: None, seconds: None, channel: None, language: None, columns: Vec::new() };

pub(super) fn with_own_columns(columns: &[String]) -> Vec<String> {
    columns.iter().cloned().chain(OWN_COLUMNS.map(String::from)).collect()
}

pub(super) fn fill_cell(cell: &mut String, other: &str) {
    if cell.is_empty() {
        other.clone_into(cell);
    }
}

pub(super) fn fill(cells: &mut Vec<String>, others: &[String]) {
    cells.resize(cells.len().max(others.len()), String::new());
    cells.iter_mut().zip(others).for_each(|(cell, other)| fill_cell(cell, other));
}

pub(super) struct Describer<'a> {
    /// Each with the recordings that it does not list.
    tables: Vec<(&'a Path, JoinedTable, Tally)>,
    audio_path: Option<&'a Path>,
    /// What no recording has claimed yet.
    audio: HashMap<String, Clip>,
    without_audio: Tally,
    width: usize,
}

impl<'a> Describer<'a> {
    pub fn new(
        tables: &'a [PathBuf],
        audio_path: Option<&'a Path>,
        input: &InputOptions,
        report: &mut InputReport,
    ) -> Result<Self, Error> {
        let table = |path: &'a PathBuf| Ok((path.as_path(), JoinedTable::read(path, input)?, Tally::default()));
        let (audio, warnings) = read_clips(&Vec::from_iter(audio_path.map(Path::to_owned)), None)?;
        report.notes.extend(warnings);
        Ok(Self {
            tables: tables.iter().map(table).collect::<Result<_, Error>>()?,
            audio_path,
            audio: audio.into_iter().map(|clip| (slice_value(&clip.id).into_owned(), clip)).collect(),
            without_audio: Tally::default(),
            width: input.columns.len(),
        })
    }

    pub fn describe(&mut self, id: &str, facts: Option<Box<Facts>>) -> Result<Option<Box<Details>>, Error> {
        if facts.is_none() && self.tables.is_empty() && self.audio_path.is_none() {
            return Ok(None);
        }
        let mut facts = *facts.unwrap_or_default();
        let named_by_system = std::mem::take(&mut facts.audio);
        let mut columns = vec![String::new(); self.width];
        for (_, table, unlisted) in &mut self.tables {
            match table.join(id, &mut facts) {
                [] => unlisted.add(id),
                known => fill(&mut columns, known),
            }
        }
        fill(&mut columns, &facts.columns);
        fill_cell(&mut facts.audio, &named_by_system);

        let own = columns.split_off(self.width - OWN_COLUMNS.len());
        let number = |cell: &str| cell.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
        let transcribed = || serde_json::from_str::<Value>(&own[3]).ok()?["seconds"].as_f64();
        let mut details = Details {
            audio: Some(facts.audio).filter(|audio| !audio.is_empty()),
            offset: number(&own[0]),
            seconds: number(&own[1]).or_else(transcribed).filter(|&seconds| seconds > 0.0),
            channel: (!own[2].is_empty()).then(|| own[2].parse::<u8>().map_or(own[2].as_str().into(), Value::from)),
            language: Some(facts.language).filter(|language| !language.is_empty()),
            columns,
        };
        if let Some(clip) = self.audio.remove(id) {
            details.audio = Some(clip.path.display().to_string());
            details.offset = Some(clip.offset).filter(|_| clip.offset > 0.0 || clip.duration.is_some());
            details.seconds = clip.duration.or(details.seconds);
            details.language = details.language.or(clip.language);
            details.channel = clip.channel.map(|channel| channel.number.into()).or(details.channel);
        } else if self.audio_path.is_some() {
            self.without_audio.add(id);
        }
        details.seconds = details.seconds.or_else(|| declared_seconds(&details));
        if details.seconds.is_some_and(|seconds| seconds > LONGEST_RECORDING) {
            return Err(PoolError::TooLong(id.into()).into());
        }
        Ok(Some(Box::new(details)))
    }

    pub fn finish(self, report: &mut InputReport) {
        let things = ["recording", "recordings"];
        let message = |tally: &Tally, path: &Path, what| tally.message(&path.display().to_string(), things, what);
        let unlisted = self.tables.iter().filter_map(|(path, _, tally)| message(tally, path, "not listed here"));
        report.warnings.extend(unlisted);
        let Some(path) = self.audio_path else { return };
        let mut ids = Vec::from_iter(self.audio.keys());
        ids.sort();
        let mut untranscribed = Tally::default();
        ids.into_iter().for_each(|id| untranscribed.add(id));
        report.warnings.extend(message(&self.without_audio, path, "whose audio is not here"));
        report.warnings.extend(message(&untranscribed, path, "that no system transcribed, left out of the pool"));
    }
}

#[cfg(feature = "transcribe")]
fn declared_seconds(details: &Details) -> Option<f64> {
    let audio = misheard_audio::Audio::open(Path::new(details.audio.as_ref()?), Default::default()).ok()?;
    Some(audio.declared_seconds()? - details.offset.unwrap_or(0.0)).filter(|&seconds| seconds > 0.0)
}

#[cfg(not(feature = "transcribe"))]
fn declared_seconds(_: &Details) -> Option<f64> {
    None
}
