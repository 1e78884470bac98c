//! What `-o` and `--format` ask for, and turning rows into it.

use std::path::{Path, PathBuf};

use misheard_formats::Clip;
use misheard_store::transcripts::{Head, short_hash};
use misheard_store::{Journal, refuse_to_overwrite, write_atomically};
use misheard_transcript::{Format, Transcript, one_field, one_line, row, to_ctm, to_srt, to_txt, to_vtt};

use super::Request;
use super::task::Task;
use crate::Error;

/// Why transcripts cannot go where they are asked to.
#[derive(Debug, thiserror::Error)]
pub enum DestinationError {
    #[error("--json and --format {0} both write to standard output; add -o")]
    TwoOutputs(Format),
    #[error("{format} holds one recording; give -o a folder for the {count}")]
    NeedsFolder { format: Format, count: usize },
    #[error("{format} holds one recording; give --format {format}, and -o a folder for the {count}")]
    IsFile { format: Format, count: usize },
    #[error("{}: it is a folder; give -o a file", .0.display())]
    IsFolder(PathBuf),
    #[error("{}: the file exists; add --overwrite, or write to another", .0.display())]
    Exists(PathBuf),
}

pub(super) struct Destination {
    /// `None` is standard output.
    pub path: Option<PathBuf>,
    pub format: Format,
    is_of_one: bool,
    /// Whether each recording gets a file of its own.
    is_folder: bool,
}

impl Destination {
    /// `clips` are those of all shards, so that every shard writes the same form.
    pub fn new(Request { options, collects_rows, .. }: &Request, clips: &[Clip]) -> Result<Self, Error> {
        let path = options.output.clone().filter(|path| path != Path::new("-") && path != Path::new("/dev/stdout"));
        let by_ending = path.as_ref().and_then(|path| path.extension()?.to_str()?.parse().ok());
        let format = options.format.or(by_ending).unwrap_or_default();
        let count = clips.len();
        let names_folder = |path: &PathBuf| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let is_folder =
            matches!(format, Format::Srt | Format::Vtt) && (count != 1 || path.as_ref().is_some_and(names_folder));
        let refusal = match &path {
            None if *collects_rows && format != Format::Jsonl => Some(DestinationError::TwoOutputs(format)),
            None if is_folder => Some(DestinationError::NeedsFolder { format, count }),
            Some(path) if is_folder && !path.is_dir() && (path.exists() || by_ending.is_some()) => {
                Some(DestinationError::IsFile { format, count })
            }
            Some(path) if !is_folder && names_folder(path) => Some(DestinationError::IsFolder(path.clone())),
            _ => None,
        };
        refusal.map_or(Ok(()), Err)?;
        if let Some(path) = path.as_ref().filter(|path| path.exists()) {
            let inputs = options.inputs.iter().chain(&options.terms).chain(clips.iter().map(|clip| &clip.path));
            refuse_to_overwrite(path, &Vec::from_iter(inputs.filter(|input| !input.is_dir()).cloned()))?;
        }
        Ok(Self { path, format, is_of_one: count == 1, is_folder })
    }

    /// Where rows are kept as they come: the output itself if it is JSON Lines, else a file beside it.
    pub fn journal(&self, tasks: &[Task<'_>]) -> Option<PathBuf> {
        let path = self.path.as_ref()?;
        Some(if self.is_folder {
            path.join(format!(".unfinished-{}.jsonl", short_hash(tasks.first().map_or("", |task| &task.clip.id))))
        } else if path.exists() && !path.is_file() {
            std::env::temp_dir().join(format!("misheard-{}.jsonl", std::process::id()))
        } else if self.format == Format::Jsonl {
            path.clone()
        } else {
            path.with_added_extension("unfinished.jsonl")
        })
    }

    /// People correct subtitles by hand. A journal shows that the files are those of a run which is to go on.
    pub fn refuse_to_replace(&self, tasks: &[Task<'_>]) -> Result<(), DestinationError> {
        let Some(path) = self.path.as_ref().filter(|_| self.journal(tasks).is_some_and(|journal| !journal.exists()))
        else {
            return Ok(());
        };
        let mut files = tasks.iter().map(|task| self.file_of(path, &task.clip.id));
        match files.find(|file| file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)) {
            Some(file) => Err(DestinationError::Exists(file)),
            None => Ok(()),
        }
    }

    fn file_of(&self, path: &Path, id: &str) -> PathBuf {
        // An id is the user's text, and must not lead out of the folder.
        let escaped = |c: char| match c.is_control() || "/\\:%".contains(c) {
            true => format!("%{:02X}", u32::from(c)),
            false => c.into(),
        };
        match self.is_folder {
            true => path.join(format!("{}.{}", String::from_iter(id.chars().map(escaped)), self.format)),
            false => path.to_owned(),
        }
    }

    /// `None` for JSON Lines, which is the row itself.
    pub fn render(&self, id: &str, transcript: &Transcript) -> Option<String> {
        Some(match self.format {
            Format::Jsonl => return None,
            Format::Txt if self.is_of_one => to_txt(transcript),
            Format::Txt => format!("{}\t{}\n", one_field(id), one_line(&transcript.text)),
            Format::Srt => to_srt(transcript),
            Format::Vtt => to_vtt(transcript),
            Format::Ctm => to_ctm(transcript, id),
        })
    }

    /// Writes the rows that `journal` has for `tasks` to `path`.
    pub fn write(&self, path: &Path, journal: &Journal<Head>, tasks: &[Task<'_>]) -> Result<(), Error> {
        let mut all = None::<Vec<u8>>;
        for Clip { id, .. } in tasks.iter().map(|task| task.clip) {
            let Some(line) = journal.line(id)? else { continue };
            let transcript = row::deserialize(&mut serde_json::Deserializer::from_slice(&line));
            let transcript = transcript.map_err(|error| Error::file(journal.path(), error))?;
            let bytes = self.render(id, &transcript).map_or(line, String::into_bytes);
            if self.is_folder {
                write_atomically(&self.file_of(path, id), &bytes)?;
            } else {
                all.get_or_insert_default().extend(bytes);
            }
        }
        Ok(all.map_or(Ok(()), |all| write_atomically(path, &all))?)
    }
}
