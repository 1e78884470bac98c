//! Makes train, dev and test sets that share no speaker, recording, audio, text or near text.

mod assign;
mod links;
mod summary;
mod texts;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use misheard_core::Row;
use misheard_core::split::Split;
use misheard_formats::{AudioIndex, InputOptions, Manifest};
use misheard_options::SplitOptions;
use misheard_store::{refuse_to_overwrite, write_atomically};
use serde_json::{Map, Value};

use crate::{Error, json_lines};

const TRAIN: usize = 0;
const DEV: usize = 1;
const TEST: usize = 2;
const NAMES: [&str; 4] = ["train", "dev", "test", "dropped"];
const DROPPED: usize = 3;

#[derive(Clone, Debug)]
pub struct Request {
    pub manifest: PathBuf,
    pub options: SplitOptions,
    pub threads: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum SplitError {
    #[error("--test must be over 0 and --dev 0 or more, and together they must be under 1")]
    Shares,
    #[error("--weight-exponent must be from 0, for equal weights, to 1, for groups that weigh the same")]
    Exponent,
    #[error("--hold-out: no row has the speaker {0:?}")]
    NoSuchSpeaker(String),
    #[error("{} exists; give --overwrite to replace it, or another --out", .0.display())]
    Exists(PathBuf),
    #[error(
        "{sets} sets need at least {sets} groups of rows that share no speaker, recording or audio, but these rows form only {clusters}; \
         add speakers and recordings, hold out fewer, or give --dev 0"
    )]
    TooFewClusters { sets: usize, clusters: usize },
    #[error(
        "the speakers say the same sentences, so text cannot be kept apart: {lost} of the {rows} rows of {set} have a text \
         of another set. If they read the same prompts by design, give --shared-prompts"
    )]
    SharedPrompts { set: &'static str, lost: usize, rows: usize },
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    In(usize),
    /// What it shares with another set.
    Dropped(&'static str),
}

/// The values of `--balance`. Without it, all rows are of one group.
struct Groups {
    values: Vec<String>,
    of_row: Vec<usize>,
}

impl Groups {
    fn of(rows: &[Row]) -> Self {
        let mut values = Vec::new();
        let mut numbers = HashMap::new();
        let number = |row: &Row| {
            let value = Vec::from_iter(row.facts.columns.iter().map(|value| value.trim())).join(", ");
            *numbers.entry(links::folded(&value)).or_insert_with(|| {
                values.push(value);
                values.len() - 1
            })
        };
        let of_row = rows.iter().map(number).collect();
        Self { values, of_row }
    }
}

pub fn run(request: &Request) -> Result<Split, Error> {
    let Request { manifest, options, threads } = request;
    let shares = check(request)?;
    let input_options = InputOptions {
        speaker_column: options.speaker_column.clone(),
        meta: options.meta.clone(),
        columns: options.balance.clone(),
        ..options.reference.input_options()
    };
    let Manifest { rows, fields, report } = Manifest::read(manifest, &input_options)?;
    let groups = Groups::of(&rows);
    let mut audio = AudioIndex::new(*threads);
    let linked = links::link(&rows, options.shared_prompts, &mut audio);
    let held_out = held_out(&rows, &linked.clusters, &options.hold_out)?;
    let mut fates = deal(&linked.clusters, &held_out, &groups, shares, options.seed)?;
    if !options.shared_prompts {
        let before = fates.clone();
        texts::drop_shared(&rows, &mut fates, options.lang.as_deref())?;
        for set in [TRAIN, DEV, TEST] {
            let [rows, kept] = [&before, &fates].map(|fates| fates.iter().filter(|&&it| it == Fate::In(set)).count());
            if 2 * kept < rows {
                return Err(SplitError::SharedPrompts { set: NAMES[set], lost: rows - kept, rows }.into());
            }
        }
    }

    let mut split = summary::summarise(request, &rows, &fates, &groups);
    split.notes.splice(..0, report.notes);
    split.warnings.splice(..0, report.warnings.into_iter().chain(audio.warning()));
    if linked.copies > 0 {
        split.notes.push(format!(
            "rows that have the same audio as another row, and are kept in the same set: {}",
            linked.copies
        ));
    }
    if fields.iter().any(|fields| fields.contains_key("weight")) {
        split.warnings.push("the manifest has a column `weight`, which the train rows' weights replace".into());
    }
    let weights = groups.of_row.iter().map(|&group| split.groups[group].weight);
    write(options, rows.iter().zip(fields).zip(fates.into_iter().zip(weights)))?;
    if options.balance.is_empty() {
        split.groups.clear();
    }
    Ok(split)
}

/// Returns each set's share of the rows.
fn check(Request { manifest, options, .. }: &Request) -> Result<[f64; 3], Error> {
    let SplitOptions { test, dev, .. } = *options;
    if !(test > 0.0 && dev >= 0.0 && test + dev < 1.0) {
        return Err(SplitError::Shares.into());
    }
    if !(0.0..=1.0).contains(&options.weight_exponent) {
        return Err(SplitError::Exponent.into());
    }
    for path in NAMES.map(|name| options.file(name)) {
        refuse_to_overwrite(&path, &Vec::from_iter([manifest].into_iter().chain(&options.meta).cloned()))?;
        if path.exists() && !options.overwrite {
            return Err(SplitError::Exists(path).into());
        }
    }
    Ok([1.0 - test - dev, dev, test])
}

/// For each cluster, whether it has one of `speakers`.
fn held_out(rows: &[Row], clusters: &[Vec<usize>], speakers: &[String]) -> Result<Vec<bool>, SplitError> {
    let mut held_out = vec![false; clusters.len()];
    for speaker in speakers {
        let name = links::folded(speaker);
        let has_speaker =
            |cluster: &Vec<usize>| cluster.iter().any(|&row| links::folded(&rows[row].facts.speaker) == name);
        held_out[clusters.iter().position(has_speaker).ok_or_else(|| SplitError::NoSuchSpeaker(speaker.clone()))?] =
            true;
    }
    Ok(held_out)
}

fn deal(
    clusters: &[Vec<usize>],
    held_out: &[bool],
    groups: &Groups,
    shares: [f64; 3],
    seed: u64,
) -> Result<Vec<Fate>, SplitError> {
    let count = |rows: &Vec<usize>| {
        let mut cluster = assign::Cluster::new();
        rows.iter().for_each(|&row| *cluster.entry(groups.of_row[row]).or_default() += 1);
        cluster
    };
    let sets = assign::assign(&Vec::from_iter(clusters.iter().map(count)), held_out, groups.values.len(), shares, seed);
    let wanted = Vec::from_iter([TRAIN, DEV, TEST].into_iter().filter(|&set| shares[set] > 0.0));
    if !wanted.iter().all(|set| sets.contains(set)) {
        return Err(SplitError::TooFewClusters { sets: wanted.len(), clusters: clusters.len() });
    }
    let mut fates = vec![Fate::In(TRAIN); groups.of_row.len()];
    for (rows, set) in clusters.iter().zip(sets) {
        rows.iter().for_each(|&row| fates[row] = Fate::In(set));
    }
    Ok(fates)
}

/// Each row comes with its columns, its fate, and the weight that it has if it is for training.
fn write<'a>(
    options: &SplitOptions,
    rows: impl Iterator<Item = ((&'a Row, Map<String, Value>), (Fate, Option<f64>))>,
) -> Result<(), Error> {
    let out = &options.out;
    let folder =
        std::fs::create_dir_all(out).and_then(|()| out.canonicalize()).map_err(|cause| Error::file(out, cause))?;
    let mut files = NAMES.map(|_| Vec::new());
    for ((row, mut fields), (fate, weight)) in rows {
        if !row.facts.audio.is_empty() {
            fields.shift_insert(1, "audio_filepath".into(), seen_from(&folder, &row.facts.audio).into());
        }
        let (file, added) = match fate {
            Fate::In(set) => (set, (set == TRAIN).then(|| ("weight".to_owned(), weight.into()))),
            Fate::Dropped(reason) => (DROPPED, Some(("shares".to_owned(), reason.into()))),
        };
        fields.extend(added);
        files[file].push(Value::Object(fields));
    }
    for (name, rows) in NAMES.iter().zip(files) {
        write_atomically(&options.file(name), json_lines(&rows).as_bytes())?;
    }
    Ok(())
}

/// A relative path, so that the sets can move together with their audio.
fn seen_from(folder: &Path, audio: &str) -> String {
    let path = Path::new(audio);
    let relative = || Some(pathdiff::diff_paths(path.parent()?.canonicalize().ok()?, folder)?.join(path.file_name()?));
    relative().map_or_else(|| audio.to_owned(), |relative| relative.to_string_lossy().into_owned())
}
