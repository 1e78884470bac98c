//! Corrects stored transcripts from terms, a script or their context, and lists every change.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use misheard_core::summary::SCHEMA;
use misheard_core::{Normalize, TextSettings, Transcript, check_language_count};
use misheard_correct::{Corrected, Corrector, Layer, Suggester, correct_segments};
use misheard_engine::{ContextOptions, thread_count, thread_pool};
use misheard_formats::{Format, InputOptions, Lines, StoredRow, read_terms, read_transcripts};
use misheard_options::one_of;
use misheard_store::{refuse_to_overwrite, write_atomically};
use misheard_transcript::row::segments;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{Error, Sink, json_lines};

#[derive(Clone, Debug)]
pub struct Request {
    pub options: Options,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Debug)]
pub struct Options {
    /// One system's transcripts, as a file or a folder; `-` is standard input
    pub transcripts: PathBuf,
    /// A file of names and terms, one on each line. A `terms` column adds terms for each row
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    /// A text file of the speech or its slides, which is followed through the rows in order
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    #[command(flatten)]
    pub context: ContextOptions,
    /// The language, as a BCP 47 tag [default: the row's `lang` or `heard_language` column, else en]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// The JSON Lines file to write the corrected rows to, each with a list of its changes [default: standard output]
    #[arg(short, long, alias = "out", value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format of the input files [default: detected from each file]
    #[arg(long, alias = "hyp-format", value_name = "FORMAT", value_parser = one_of::<Format>(), help_heading = "Input")]
    pub format: Option<Format>,
    /// The column that holds the id of each row [default: found by its name]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub id_column: Option<String>,
    /// The column that holds the text to correct [default: found by its name]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub hyp_column: Option<String>,
}

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Outcome {
    schema: u32,
    pub rows: usize,
    pub changed_rows: usize,
    pub corrections: Counts,
    /// The rows, where no file takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcripts: Option<Vec<Value>>,
}

/// Of corrections, by layer.
#[derive(Serialize)]
pub struct Counts {
    pub terms: usize,
    pub script: usize,
    pub context: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("only one file can be standard input")]
    SharedInput,
    #[error("there is nothing to correct from; give --terms, --script or --context, or a `terms` column")]
    NoLayer,
}

/// What the layers know, for all rows.
struct Layers {
    terms: Vec<String>,
    script: String,
    language: Option<String>,
    context: Option<Arc<dyn Suggester>>,
}

impl Layers {
    fn read(options: &Options, sink: &dyn Sink) -> Result<Self, Error> {
        // The scorer's check of the tag.
        Normalize::new(&TextSettings::default(), options.lang.as_deref())?;
        let terms = options.terms.as_deref().map(read_terms).transpose()?.unwrap_or_default();
        let script = options.script.as_deref().map(|path| Lines::open(path)?.whole()).transpose()?.unwrap_or_default();
        for (path, is_empty) in [(&options.terms, terms.is_empty()), (&options.script, script.trim().is_empty())] {
            if let Some(path) = path.as_ref().filter(|_| is_empty) {
                return Err(Error::file(path, "the file is empty"));
            }
        }
        let context = options.context.load(&|file, done, size| sink.download(file, done, size))?;
        Ok(Self { terms, script, language: options.lang.clone(), context })
    }

    fn language_of<'a>(&'a self, row: &'a StoredRow) -> Option<&'a str> {
        let own = Some(row.facts.language.as_str()).filter(|tag| !tag.is_empty());
        self.language.as_deref().or(own).or_else(|| row.fields.get("heard_language")?.as_str())
    }

    fn has_context_for(&self, row: &StoredRow) -> bool {
        self.language_of(row).is_none_or(misheard_context::applies_to)
    }

    fn correct(&self, rows: &[StoredRow]) -> Vec<Corrected> {
        let mut correctors = HashMap::new();
        let corrected = rows.iter().map(|row| {
            let Some(transcript) = &row.transcript else { return Corrected::default() };
            let language = self.language_of(row);
            let context = || self.context.clone().filter(|_| self.has_context_for(row));
            let corrector = correctors
                .entry(language)
                .or_insert_with(|| Corrector::new(&self.terms, &self.script, language, context()));
            corrector.set_row_terms(&row.facts.terms);
            corrector.correct_transcript(transcript)
        });
        corrected.collect()
    }
}

pub fn run(Request { options, threads }: &Request, sink: &dyn Sink) -> Result<Outcome, Error> {
    let inputs =
        Vec::from_iter([&options.transcripts].into_iter().chain(&options.terms).chain(&options.script).cloned());
    if inputs.iter().filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(RequestError::SharedInput.into());
    }
    let file = options.output.as_deref().filter(|path| *path != Path::new("-"));
    file.map(|path| refuse_to_overwrite(path, &inputs)).transpose()?;
    let layers = Layers::read(options, sink)?;
    let input = InputOptions {
        format: options.format,
        id_column: options.id_column.clone(),
        hyp_columns: Vec::from_iter(options.hyp_column.clone()),
        keep_fields: true,
        ..InputOptions::default()
    };
    let (rows, mut report) = read_transcripts(&options.transcripts, &input)?;
    let has_terms = !layers.terms.is_empty() || rows.iter().any(|row| !row.facts.terms.is_empty());
    if !has_terms && layers.script.is_empty() && layers.context.is_none() {
        return Err(RequestError::NoLayer.into());
    }

    check_language_count(HashSet::<_>::from_iter(rows.iter().map(|row| layers.language_of(row))).len())?;
    if let Some(path) = file.filter(|path| is_other_format(path)) {
        report.warnings.push(format!("{}: this is written as JSON Lines, whatever its extension", path.display()));
    }
    if let count @ 1.. = rows.iter().filter(|row| layers.context.is_some() && !layers.has_context_for(row)).count() {
        report.notes.push(format!("rows that --context leaves alone, as they are not standard English: {count}"));
    }

    let pool = thread_pool(thread_count(*threads))?;
    // The position in a script passes from each row to the next.
    let shares = if layers.script.is_empty() { 2 * pool.current_num_threads() } else { 1 };
    let shares = rows.par_chunks(rows.len().div_ceil(shares).max(1));
    let corrected: Vec<_> = pool.install(|| shares.flat_map_iter(|rows| layers.correct(rows)).collect());

    let count = |layer| corrected.iter().flat_map(|row| &row.corrections).filter(|made| made.layer == layer).count();
    let [terms, script, context] = [Layer::Terms, Layer::Script, Layer::Context].map(count);
    let mut stale = Vec::new();
    let rows =
        Vec::from_iter(rows.into_iter().zip(&corrected).map(|(row, corrected)| to_json(row, corrected, &mut stale)));
    if let Some(first) = stale.first() {
        let count = stale.len();
        report.warnings.push(format!(
            "segments whose words differ from their row's text are left as they are: {count}, first in {first}"
        ));
    }
    report.notes.iter().for_each(|note| sink.note(note));
    report.warnings.iter().for_each(|warning| sink.warning(warning));

    if let Some(path) = file {
        write_atomically(path, json_lines(&rows).as_bytes())?;
    }
    Ok(Outcome {
        schema: SCHEMA,
        rows: rows.len(),
        changed_rows: corrected.iter().filter(|row| !row.corrections.is_empty()).count(),
        corrections: Counts { terms, script, context },
        transcripts: file.is_none().then_some(rows),
    })
}

fn is_other_format(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ending == "txt" || ending.parse().is_ok_and(|format| !matches!(format, Format::Jsonl | Format::Json))
}

/// Adds the row's id to `stale` if it has segments that could not be corrected.
fn to_json(row: StoredRow, corrected: &Corrected, stale: &mut Vec<String>) -> Value {
    let StoredRow { id, transcript, mut fields, .. } = row;
    if let Some((transcript, segments)) =
        transcript.as_ref().zip(fields.get_mut("segments").and_then(Value::as_array_mut))
        && !corrected.corrections.is_empty()
        && !correct_segments(segments, &transcript.text, corrected)
    {
        stale.push(id.clone());
    }
    // A file of another format, such as subtitles, has no cells to keep, but its speakers must not be lost.
    if let Some(original) = transcript.as_ref().filter(|it| fields.is_empty() && has_speakers(it)) {
        fields.insert("segments".into(), json!(segments(&corrected.transcript(original))));
    }
    let mut object = Map::new();
    object.insert("id".into(), id.into());
    object.insert("text".into(), json!(transcript.map(|_| &corrected.text)));
    object.insert("corrections".into(), json!(corrected.corrections));
    for (mut name, value) in fields {
        // A manifest's `text` is its reference, and an earlier run's `corrections` are still needed to undo it.
        while object.contains_key(&name) {
            name.insert_str(0, "input_");
        }
        object.insert(name, value);
    }
    object.into()
}

fn has_speakers(transcript: &Transcript) -> bool {
    transcript.lines.iter().any(|line| !line.speaker.is_empty())
}
