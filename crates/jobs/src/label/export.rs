//! Writes the references that were typed or recorded, and their lock.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use misheard_core::summary::{Frozen, SCHEMA};
use misheard_label::{Recording, RecordingCounts, Reference, Store, Take, Typed, Typing, TypingCounts, Work};
use misheard_store::{Lock, Origin, refuse_to_overwrite, write_atomically};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::between_people::{self, BetweenPeople};
use super::{Loaded, Options, next};
use crate::{Error, Sink, freeze, json_lines};

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Exported {
    schema: u32,
    pub references: String,
    pub lock: String,
    pub rows: usize,
    pub frozen: Frozen,
    #[serde(flatten)]
    pub made: Made,
    /// Whether `misheard sample` chose the clips.
    #[serde(skip)]
    pub is_sample: bool,
    #[serde(skip)]
    pub next: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Made {
    Typed { typing: TypingCounts, between_people: Option<BetweenPeople> },
    Recorded { recording: RecordingCounts },
}

pub fn export(options: &Options, path: &Path, sink: &dyn Sink) -> Result<Exported, Error> {
    check_destinations(options, path)?;
    let Loaded { work, is_sample, .. } = options.load(Store::open_to_read, sink)?;
    let (rows, made) = match &work {
        Work::Typing(typing) => typed_rows(typing, options, path, sink)?,
        Work::Recording(recording) => recorded_rows(recording, options, path, sink)?,
    };
    if rows.is_empty() {
        return Err(Error::file(&options.folder(), "it holds no references for this manifest yet"));
    }
    write_atomically(path, json_lines(&rows).as_bytes())?;
    let (contents, _) = freeze::contents(&freeze::Request { reference: path.to_owned(), ..Default::default() })?;
    let (origin, in_words) = made.origin();
    let lock = Lock::freeze_export(path, &contents, origin, &in_words)?;
    Ok(Exported {
        schema: SCHEMA,
        references: path.display().to_string(),
        lock: lock.path.display().to_string(),
        rows: rows.len(),
        frozen: lock.frozen,
        made,
        is_sample,
        next: next::after_export(options, path, is_sample),
    })
}

/// An export replaces only an earlier one that nobody has edited.
fn check_destinations(options: &Options, path: &Path) -> Result<(), Error> {
    let inputs = Vec::from_iter([&options.manifest].into_iter().chain(&options.conventions).cloned());
    for output in [path].into_iter().chain(options.history.as_deref()) {
        refuse_to_overwrite(output, &inputs)?;
        if output.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("jsonl")) {
            return Err(Error::file(output, "the export is written as JSON Lines, so give a name that ends in .jsonl"));
        }
    }
    if options.history.as_deref().and_then(|history| std::path::absolute(history).ok())
        == std::path::absolute(path).ok()
    {
        return Err(Error::file(path, "give --export and --history a file each"));
    }
    let is_export = || -> Result<bool, Error> {
        let has_origin = Lock::beside(path)?.is_some_and(|lock| lock.origin().is_some());
        Ok(has_origin && Lock::check_references(path, &Default::default()).is_ok())
    };
    if path.metadata().is_ok_and(|file| file.len() > 0) && !is_export()? {
        return Err(Error::file(
            path,
            "it was edited or made elsewhere, and would be lost; move it, or export to another file",
        ));
    }
    Ok(())
}

fn typed_rows(typing: &Typing, options: &Options, path: &Path, sink: &dyn Sink) -> Result<(Vec<Value>, Made), Error> {
    let Typed { references, pairs, counts } = typing.export()?;
    if let Some(history) = &options.history {
        write_atomically(history, json_lines(&typing.history()?).as_bytes())?;
    }
    let unusable = counts.typed + counts.no_speech + counts.unintelligible + counts.wrong_language - references.len();
    let left_out = [
        (counts.skipped + counts.not_begun, "clips that nobody has typed have no row"),
        (unusable, "clips marked unintelligible or wrong language have no row"),
        (counts.unsettled, "differences that are not settled have the first person's text"),
        (counts.not_in_manifest, "labelled clips that the manifest no longer lists have no row"),
    ];
    warn_of(&left_out, sink);
    let folder = absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
    let rows = references.into_iter().map(|reference| row(reference, &folder)).collect::<Result<_, _>>()?;
    Ok((rows, Made::Typed { typing: counts, between_people: between_people::measure(&pairs, &options.text)? }))
}

fn warn_of(counts: &[(usize, &str)], sink: &dyn Sink) {
    counts.iter().filter(|(count, _)| *count > 0).for_each(|(count, what)| sink.warning(&format!("{what}: {count}")));
}

fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(|error| Error::file(path, error))
}

/// Audio under `folder` is named from there, so that the two can be moved together.
fn row(Reference { clip, text, columns }: Reference, folder: &Path) -> Result<Value, Error> {
    let audio = absolute(&clip.path)?;
    let mut row = Map::new();
    row.insert("id".into(), json!(clip.id));
    row.insert("text".into(), json!(text));
    row.insert("audio_filepath".into(), json!(audio.strip_prefix(folder).unwrap_or(&audio).to_string_lossy()));
    if clip.offset > 0.0 || clip.duration.is_some() {
        row.insert("offset".into(), json!(clip.offset));
        row.extend(clip.duration.map(|seconds| ("duration".to_owned(), json!(seconds))));
    }
    row.extend(columns);
    // The manifest may count from 0, which a part of its rows would not show.
    if let Some(channel) = clip.channel {
        row.retain(|name, _| !name.trim().eq_ignore_ascii_case("channel"));
        row.insert("channel".into(), json!(channel.number));
    }
    Ok(Value::Object(row))
}

fn recorded_rows(
    recording: &Recording,
    options: &Options,
    path: &Path,
    sink: &dyn Sink,
) -> Result<(Vec<Value>, Made), Error> {
    let takes = recording.takes().map_err(misheard_label::Error::from)?;
    if let Some(history) = &options.history {
        let folder = audio_folder(history);
        takes.iter().try_for_each(|take| write_take(recording, take, &history.with_file_name(&folder)))?;
        write_atomically(history, json_lines(&Vec::from_iter(takes.iter().map(|take| take.row(&folder)))).as_bytes())?;
    }
    let name = audio_folder(path);
    let folder = path.with_file_name(&name);
    let (rows, counts) = recording.export(&name)?;
    rows.iter().try_for_each(|(take, _)| write_take(recording, take, &folder))?;
    // An earlier export may have written a take that its speaker has since withdrawn.
    let kept: HashSet<i64> = rows.iter().map(|(take, _)| take.number).collect();
    for file in takes.iter().filter(|take| !kept.contains(&take.number)).map(|take| folder.join(take.file_name())) {
        if file.exists() && !rows.is_empty() {
            std::fs::remove_file(&file).map_err(|error| Error::file(&file, error))?;
        }
    }
    let left_out = [
        (counts.unread, "prompts that nobody has read have no row"),
        (counts.not_in_list, "takes of prompts that have since been changed or removed have no row"),
    ];
    warn_of(&left_out, sink);
    Ok((rows.into_iter().map(|(_, row)| row).collect(), Made::Recorded { recording: counts }))
}

fn audio_folder(manifest: &Path) -> String {
    format!("{}-audio", manifest.file_stem().unwrap_or_default().display())
}

fn write_take(recording: &Recording, take: &Take, folder: &Path) -> Result<(), Error> {
    let Some(wav) = recording.wav(take).map_err(misheard_label::Error::from)? else { return Ok(()) };
    Ok(write_atomically(&folder.join(take.file_name()), &wav)?)
}

impl Made {
    /// With the sentence that reports quote.
    fn origin(&self) -> (Origin, String) {
        let counted = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
        match self {
            Self::Recorded { recording } => {
                let speakers = counted(recording.speakers, "speaker", "speakers");
                (Origin::ReadFromPrompts, format!("read aloud by {speakers} from prompts written beforehand."))
            }
            Self::Typed { typing, between_people } => {
                let people = counted(typing.people, "person", "people");
                let mut words = format!("typed blind by {people}, from the audio alone, with no system's text shown.");
                if let Some(BetweenPeople { clips, rate: Some(rate), measure, .. }) = between_people {
                    let clips = counted(*clips, "clip", "clips");
                    words += &format!(" On {clips} typed twice, the {measure} between people is {:.1}%.", 100.0 * rate);
                }
                if typing.unsettled > 0 {
                    words += &format!(" {} not settled.", counted(typing.unsettled, "clip is", "clips are"));
                }
                (Origin::TypedBlind, words)
            }
        }
    }
}
