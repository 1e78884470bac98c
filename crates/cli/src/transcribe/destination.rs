//! What `-o` and `--format` ask for, and turning rows into it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use misheard_formats::Clip;
use misheard_speech::{Format, Line, Writer};
use misheard_store::{refuse_to_overwrite, write_atomically};
use serde::Deserialize;

use super::TranscribeOptions;
use super::journal::Journal;
use super::row::{Task, hash};

#[derive(Deserialize)]
struct Said {
    text: String,
    segments: Vec<Line>,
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
    pub fn new(options: &TranscribeOptions, clips: &[Clip], json: bool) -> Result<Self> {
        let path = options.output.clone().filter(|path| path != Path::new("-") && path != Path::new("/dev/stdout"));
        let by_ending = path.as_ref().and_then(|path| path.extension()?.to_str()?.parse().ok());
        let format = options.format.or(by_ending).unwrap_or_default();
        let count = clips.len();
        let names_folder = |path: &PathBuf| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let is_folder =
            matches!(format, Format::Srt | Format::Vtt) && (count != 1 || path.as_ref().is_some_and(names_folder));
        match &path {
            None if json && format != Format::Jsonl => {
                bail!("--json and --format {format} both want standard output; add -o")
            }
            None if is_folder => bail!("{format} holds one recording; give -o a folder for the {count}"),
            Some(path) if is_folder && !path.is_dir() && (path.exists() || by_ending.is_some()) => {
                bail!("{format} holds one recording; give --format {format}, and -o a folder for the {count}")
            }
            Some(path) if !is_folder && names_folder(path) => {
                bail!("{}: it is a folder; give -o a file", path.display())
            }
            Some(path) if path.exists() => {
                let inputs = options.inputs.iter().chain(&options.terms).chain(clips.iter().map(|clip| &clip.path));
                refuse_to_overwrite(path, &Vec::from_iter(inputs.filter(|input| !input.is_dir()).cloned()))?;
            }
            _ => {}
        }
        Ok(Self { path, format, is_of_one: count == 1, is_folder })
    }

    /// Where rows are kept as they come: the output itself if it is JSON Lines, else a file beside it.
    pub fn journal(&self, tasks: &[Task<'_>]) -> Option<PathBuf> {
        let path = self.path.as_ref()?;
        Some(if self.is_folder {
            path.join(format!(".unfinished-{}.jsonl", hash(tasks.first().map_or("", |task| &task.clip.id))))
        } else if path.exists() && !path.is_file() {
            std::env::temp_dir().join(format!("misheard-{}.jsonl", std::process::id()))
        } else if self.format == Format::Jsonl {
            path.clone()
        } else {
            path.with_added_extension("unfinished.jsonl")
        })
    }

    /// People mend subtitles by hand. A journal shows that the files are those of a run which is to go on.
    pub fn refuse_to_replace(&self, tasks: &[Task<'_>]) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.journal(tasks).is_some_and(|journal| !journal.exists()))
        else {
            return Ok(());
        };
        let mut files = tasks.iter().map(|task| self.file_of(path, &task.clip.id));
        match files.find(|file| file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)) {
            Some(file) => bail!("{}: the file exists; add --overwrite, or write to another", file.display()),
            None => Ok(()),
        }
    }

    fn file_of(&self, path: &Path, id: &str) -> PathBuf {
        // An id is the user's text, and must not lead out of the folder.
        let escaped = |c: char| match c.is_ascii_control() || "/\\:%".contains(c) {
            true => format!("%{:02X}", u32::from(c)),
            false => c.into(),
        };
        match self.is_folder {
            true => path.join(format!("{}.{}", String::from_iter(id.chars().map(escaped)), self.format)),
            false => path.to_owned(),
        }
    }

    pub fn render(&self, id: &str, row: Vec<u8>) -> Result<Vec<u8>> {
        let Said { text, segments } = serde_json::from_slice(&row)?;
        let writer = Writer(&segments);
        Ok(match self.format {
            Format::Jsonl => return Ok(row),
            Format::Txt if self.is_of_one => writer.txt(),
            Format::Txt => {
                format!("{}\t{}\n", id.replace(char::is_whitespace, "_"), text.replace(char::is_control, " "))
            }
            Format::Srt => writer.srt(),
            Format::Vtt => writer.vtt(),
            Format::Ctm => writer.ctm(id),
        }
        .into_bytes())
    }

    /// Writes the rows that `journal` has for `tasks` to `path`.
    pub fn write(&self, path: &Path, journal: &mut Journal, tasks: &[Task<'_>]) -> Result<()> {
        let mut all = None::<Vec<u8>>;
        for Clip { id, .. } in tasks.iter().map(|task| task.clip) {
            let Some(row) = journal.row(id)? else { continue };
            if self.is_folder {
                write_atomically(&self.file_of(path, id), &self.render(id, row)?)?;
            } else {
                all.get_or_insert_default().extend(self.render(id, row)?);
            }
        }
        Ok(all.map_or(Ok(()), |all| write_atomically(path, &all))?)
    }
}
