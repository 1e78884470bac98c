//! Which audio to work on: files, folders, and the rows of manifests.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::channels::{self, Channel};
use crate::detect::open_table;
use crate::error::Tally;
use crate::format::{extension, label};
use crate::source::{ColumnError, FactColumns, Layout, cells, given, walk};
use crate::table::{Known, names, text};
use crate::{CellError, Error, InputOptions};

#[rustfmt::skip]
const AUDIO_ENDINGS: &[&str] = &[
    "wav", "wave", "flac", "mp3", "mp2", "ogg", "oga", "opus", "webm", "weba", "mka", "mkv", "m4a", "m4b", "mp4", "mov",
    "aac", "aif", "aiff", "aifc", "caf", "sph", "rf64",
    // These need ffmpeg, and without it are better reported as bad files than passed over.
    "wma", "amr", "au", "gsm", "3gp", "ape", "wv", "ac3", "w64", "avi", "wmv", "flv", "m4v", "mpg", "mts", "m2ts", "spx",
];
const MANIFEST_ENDINGS: &[&str] =
    &["jsonl", "ndjson", "json", "csv", "tsv", "txt", "xlsx", "parquet", "gz", "manifest"];

/// What is wrong with one row of a manifest.
#[derive(Debug, thiserror::Error)]
enum ClipError {
    #[error("no column names the audio; call it audio_filepath, audio or path. The columns are: {columns}")]
    NoAudioColumn { columns: String },
    #[error("the row names no audio file")]
    NoAudio,
    #[error("the id is empty")]
    NoId,
    #[error("the {column} is {value:.40}, and must be seconds")]
    NotSeconds { column: &'static str, value: String },
    #[error(transparent)]
    Column(#[from] ColumnError),
    #[error(transparent)]
    Cell(#[from] CellError),
}

pub(crate) fn is_audio(path: &Path) -> bool {
    AUDIO_ENDINGS.contains(&extension(path).as_str())
}

pub(crate) fn is_manifest(path: &Path) -> bool {
    !path.is_dir() && MANIFEST_ENDINGS.contains(&extension(path).as_str())
}

/// A file of audio, or a part of one.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    pub id: String,
    pub path: PathBuf,
    /// Seconds.
    pub offset: f64,
    pub duration: Option<f64>,
    pub channel: Option<Channel>,
    pub language: Option<String>,
    pub terms: Vec<String>,
    /// The manifest and line that name it.
    pub origin: Option<(String, usize)>,
}

impl Clip {
    /// An error about this clip, which names its row if it has one.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        match &self.origin {
            Some((path, line)) => Error::at(path, *line, cause),
            None => Error::Mismatch(cause.to_string()),
        }
    }
}

/// Whether `manifest` is a table, and neither it nor the table of further columns has the column `name`.
pub fn lacks_column(manifest: &Path, name: &str, options: &InputOptions) -> bool {
    let lacks = |path: &Path| {
        open_table(path, &Known::transcripts(options)).is_ok_and(|table| names::wanted(table.columns(), name).is_none())
    };
    lacks(manifest) && options.meta.as_deref().is_none_or(lacks)
}

/// In the order given, with warnings. Ids are unique.
pub fn read_clips(paths: &[PathBuf], id_column: Option<&str>) -> Result<(Vec<Clip>, Vec<String>), Error> {
    let mut clips = Vec::new();
    let mut warnings = Vec::new();
    for path in paths {
        if path.is_dir() {
            warnings.extend(read_folder(path, &mut clips)?);
        } else if is_manifest(path) {
            clips.extend(read_manifest(path, id_column, &mut warnings)?);
        } else {
            clips.push(whole_file(path.clone()));
        }
    }
    warnings.extend(lengthen_shared_ids(&mut clips));
    let mut seen = HashMap::new();
    for clip in &clips {
        if let Some(first) = seen.insert(&clip.id, clip) {
            let place = |clip: &Clip| {
                clip.origin.as_ref().map_or(label(&clip.path), |(path, line)| format!("{path}, line {line}"))
            };
            let id = &clip.id;
            let first = place(first);
            let second = place(clip);
            return Err(Error::Mismatch(format!(
                "{first} and {second} have the same id, {id:?}; give each its own in a manifest's id column"
            )));
        }
    }
    Ok((clips, warnings))
}

/// Files such as `a/1.wav` and `b/1.wav`, or `talk.ogg` and `talk.webm`, are told apart by the rest of their paths.
fn lengthen_shared_ids(clips: &mut [Clip]) -> Option<String> {
    let mut namesakes = BTreeMap::<String, Vec<&mut Clip>>::new();
    let mut renamed = Tally::default();
    for clip in clips.iter_mut().filter(|clip| clip.origin.is_none()) {
        namesakes.entry(clip.id.clone()).or_default().push(clip);
    }
    for group in namesakes.into_values().filter(|group| group.len() > 1) {
        let holds_all = |folder: &&Path| group.iter().all(|clip| clip.path.starts_with(folder));
        let shared = group[0].path.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("")).to_owned();
        for clip in group {
            clip.id = label(clip.path.strip_prefix(&shared).unwrap_or(&clip.path));
            renamed.add(&clip.id);
        }
    }
    renamed.message("ids", ["file", "files"], "share a name, and so have longer ids")
}

fn whole_file(path: PathBuf) -> Clip {
    Clip { id: cells::file_stem(&path.to_string_lossy()).to_owned(), path, ..Clip::default() }
}

fn read_folder(folder: &Path, clips: &mut Vec<Clip>) -> Result<Option<String>, Error> {
    let mut files = Vec::new();
    let mut skipped = Tally::default();
    let before = clips.len();
    walk(folder, "", 0, &mut files)?;
    files.sort();
    for (_, path) in files {
        match is_audio(&path) {
            true => clips.push(whole_file(path)),
            false => skipped.add(&label(path.strip_prefix(folder).unwrap_or(&path))),
        }
    }
    if clips.len() == before {
        return Err(Error::file(&label(folder), "the folder holds no audio files"));
    }
    Ok(skipped.message(&label(folder), ["file", "files"], "passed over as not audio"))
}

fn read_manifest(path: &Path, id_column: Option<&str>, warnings: &mut Vec<String>) -> Result<Vec<Clip>, Error> {
    let name = label(path);
    let folder = path.parent().unwrap_or(Path::new(""));
    let options = InputOptions { id_column: id_column.map(str::to_owned), ..InputOptions::default() };
    let mut table = open_table(path, &Known::transcripts(&options))?;
    let mut clips = Vec::new();
    let mut spans = Vec::new();
    let mut channels = Vec::new();
    let mut row = Vec::new();
    while let Some(line) = table.next(&mut row)? {
        if row.iter().any(|cell| !text(cell).is_empty()) {
            let clip =
                read_row(table.columns(), &row, folder, id_column).map_err(|cause| Error::at(&name, line, cause))?;
            clips.push(Clip { origin: Some((name.clone(), line)), ..clip });
            let channel = names::first(table.columns(), &["channel"]).map(|at| text(&row[at]).into_owned());
            channels.push(channel.unwrap_or_default());
            spans.push(
                [names::START, names::END]
                    .map(|usual| names::first(table.columns(), usual).map(|at| row[at].clone()).unwrap_or_default()),
            );
        }
    }
    // Without offsets a duration only describes the file, often roughly, and must not cut it short.
    if FactColumns::find(table.columns(), &options).offset.is_none() {
        clips.iter_mut().for_each(|clip| clip.duration = None);
        if spans.iter().any(|[start, _]| !text(start).is_empty()) {
            // Data sets of clips that are cut already keep their places in the whole recording under these names.
            if shares(clips.iter().map(|clip| &clip.path)) {
                clips.iter_mut().zip(&spans).try_for_each(|(clip, span)| select(clip, span))?;
            } else {
                warnings.push(format!("{name}: each row has its own file, so it is transcribed whole, whatever its start and end; offset and duration would cut it"));
            }
        }
    }
    if channels.iter().any(|cell| !cell.is_empty()) {
        let has_ids = id_column.is_some() || names::first(table.columns(), names::ID).is_some();
        warnings.extend(channels::assign(&mut clips, &channels, !has_ids).map(|remark| format!("{name}: {remark}")));
    }
    if clips.is_empty() { Err(Error::file(&name, "the manifest has no rows")) } else { Ok(clips) }
}

pub(crate) fn shares<T: Eq + Hash>(mut keys: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    !keys.all(|key| seen.insert(key))
}

fn select(clip: &mut Clip, [start, end]: &[Value; 2]) -> Result<(), Error> {
    let read = |cell: &Value| if text(cell).is_empty() { Some(None) } else { cells::seconds(cell).map(Some) };
    let span = read(start).zip(read(end)).map(|(start, end)| (start.unwrap_or(0.0), end));
    let Some((first, last)) = span.filter(|&(first, last)| last.is_none_or(|last| last > first)) else {
        let start = text(start);
        let end = text(end);
        let cause = format!("the row runs from {start:.40} to {end:.40}; give seconds, with the end after the start");
        return Err(clip.error(cause));
    };
    // Rounded, as the difference of two decimals is seldom exact.
    clip.offset = first;
    clip.duration = last.map(|last| ((last - first) * 1e6).round() / 1e6);
    Ok(())
}

fn read_row(columns: &[String], row: &[Value], folder: &Path, id_column: Option<&str>) -> Result<Clip, ClipError> {
    let facts = FactColumns::find(columns, &InputOptions::default());
    let cell = |column: Option<usize>| column.map_or(&Value::Null, |column| &row[column]);
    let path = cells::audio_path(cell(facts.audio));
    if facts.audio.is_none() {
        return Err(ClipError::NoAudioColumn { columns: names::list(columns) });
    } else if path.is_empty() {
        return Err(ClipError::NoAudio);
    }
    let named = id_column.map(|name| given(columns, name, "--id-column")).transpose()?;
    let id_column = named.or(names::first(columns, names::ID));
    let mut id = String::new();
    let layout = Layout { id: id_column.or(facts.audio), id_is_audio: id_column.is_none(), ..Layout::default() };
    layout.read_id(row, &facts, &mut id)?;
    let seconds = |column: Option<usize>, name: &'static str| match text(cell(column)) {
        given if given.is_empty() => Ok(None),
        given => cells::seconds(cell(column))
            .map(Some)
            .ok_or_else(|| ClipError::NotSeconds { column: name, value: given.into() }),
    };
    Ok(Clip {
        id: if id.is_empty() { return Err(ClipError::NoId) } else { id },
        path: place_of(folder, &path),
        offset: seconds(facts.offset, "offset")?.unwrap_or(0.0),
        duration: seconds(facts.duration.filter(|_| facts.offset.is_some()), "duration")?
            .or(cells::seconds(cell(facts.duration)))
            .filter(|&seconds| seconds > 0.0),
        language: Some(text(cell(facts.language)).into_owned()).filter(|tag| !tag.is_empty()),
        terms: cells::terms(cell(facts.terms))?,
        channel: None,
        origin: None,
    })
}

fn place_of(folder: &Path, path: &str) -> PathBuf {
    // Common Voice names the file alone, and keeps it in clips/.
    let places = [folder.join(path), folder.join("clips").join(path), folder.join(path.replace('\\', "/"))];
    places.iter().find(|place| place.exists()).unwrap_or(&places[0]).clone()
}

/// Where the audio of a row's facts is, looked for as that of a clip would be.
pub(crate) fn located(audio: &str) -> PathBuf {
    let path = Path::new(audio);
    let parts = path.parent().zip(path.file_name()).filter(|_| !audio.contains("://"));
    parts.map_or_else(|| path.to_owned(), |(folder, name)| place_of(folder, &name.to_string_lossy()))
}
