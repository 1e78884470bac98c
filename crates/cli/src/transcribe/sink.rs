//! Where transcripts go: to standard output as they come, or to a file by way of a journal.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use misheard_io::{Clip, refuse_to_overwrite, write_atomically};
use misheard_speech::{Format, Line, Transcript, Writer};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::TranscribeOptions;
use super::journal::{InputHashes, Journal, SCHEMA};
use crate::output;

const NOT_IN_FILE_NAMES: &AsciiSet = &CONTROLS.add(b'/').add(b'\\').add(b':').add(b'%');

#[derive(Serialize)]
struct Row<'a> {
    schema: u64,
    id: &'a str,
    #[serde(flatten)]
    transcript: &'a Transcript,
    input: &'a str,
    settings: &'a Value,
}

#[derive(Deserialize)]
struct Said {
    text: String,
    segments: Vec<Line>,
}

pub(super) struct Sink {
    path: Option<PathBuf>,
    format: Format,
    afresh: bool,
    is_of_one: bool,
    /// With `--json`, the rows that no file takes.
    document: Option<Vec<Value>>,
    journal: Option<Journal>,
    resumed: usize,
    is_streamed: bool,
}

impl Sink {
    pub fn new(options: &TranscribeOptions, clips: &[Clip], json: bool) -> Result<Self> {
        let path = options.output.clone().filter(|path| path != Path::new("-") && path != Path::new("/dev/stdout"));
        let by_ending = path.as_ref().and_then(|path| path.extension()?.to_str()?.parse().ok());
        let (format, is_of_one) = (options.format.or(by_ending).unwrap_or_default(), clips.len() == 1);
        let sink = Self {
            path,
            format,
            afresh: options.overwrite,
            is_of_one,
            document: json.then(Vec::new),
            journal: None,
            resumed: 0,
            is_streamed: false,
        };
        match &sink.path {
            None if json && format != Format::Jsonl => {
                bail!("--json and --format {format} both want standard output; add -o")
            }
            None if sink.is_folder() => bail!("{format} holds one recording; give -o a folder for the {}", clips.len()),
            Some(path) if sink.is_folder() && !path.is_dir() && (path.exists() || by_ending.is_some()) => {
                bail!("{format} holds one recording; give --format {format}, and -o a folder for the {}", clips.len())
            }
            Some(path) if !sink.is_folder() && path.is_dir() => {
                bail!("{}: it is a folder; give -o a file", path.display())
            }
            Some(path) if path.exists() => {
                let inputs = options.inputs.iter().chain(&options.terms).chain(clips.iter().map(|clip| &clip.path));
                refuse_to_overwrite(path, &Vec::from_iter(inputs.filter(|input| !input.is_dir()).cloned()))?;
            }
            _ => {}
        }
        Ok(sink)
    }

    /// What a stream should print as it goes, which this then leaves out.
    pub fn hand_over_standard_output(&mut self) -> Option<Format> {
        let format = if self.path.is_some() { Format::Jsonl } else { self.format };
        self.is_streamed = self.document.is_none() && matches!(format, Format::Jsonl | Format::Txt);
        self.is_streamed.then_some(format)
    }

    fn is_folder(&self) -> bool {
        matches!(self.format, Format::Srt | Format::Vtt)
            && (!self.is_of_one
                || self
                    .path
                    .as_ref()
                    .is_some_and(|path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)))
    }

    /// Gives the clips that have no row yet.
    pub fn resume<'a>(
        &mut self,
        settings: &Value,
        clips: &[&'a Clip],
        hashes: &mut InputHashes,
    ) -> Result<Vec<&'a Clip>> {
        let Some(path) = &self.path else { return Ok(clips.to_vec()) };
        let journal_path = match self.format {
            Format::Jsonl if path.is_file() || !path.exists() => path.clone(),
            _ if self.is_folder() => path
                .join(format!(".unfinished-{}.jsonl", super::journal::hash(clips.first().map_or("", |clip| &clip.id)))),
            _ if path.is_file() || !path.exists() => path.with_added_extension("unfinished.jsonl"),
            _ => std::env::temp_dir().join(format!("misheard-{}.jsonl", std::process::id())),
        };
        if let Some(folder) = journal_path.parent() {
            std::fs::create_dir_all(folder).map_err(|error| anyhow!("{}: {error}", folder.display()))?;
        }
        let journal = self.journal.insert(Journal::open(&journal_path, settings, self.afresh)?);
        let mut to_do = clips.to_vec();
        to_do.retain(|clip| !(journal.has(&clip.id) && journal.is_made_from(&clip.id, &hashes.of(clip))));
        self.resumed = clips.len() - to_do.len();
        if self.resumed > 0 {
            output::note(&format!(
                "{}: {} of {} recordings were done before",
                path.display(),
                self.resumed,
                clips.len()
            ));
        }
        Ok(to_do)
    }

    pub fn add(
        &mut self,
        clip: &Clip,
        transcript: &Transcript,
        settings: &Value,
        hashes: &mut InputHashes,
    ) -> Result<()> {
        let input = hashes.of(clip);
        let row = Row { schema: SCHEMA, id: &clip.id, transcript, input: &input, settings };
        let line = serde_json::to_string(&row)? + "\n";
        match (&mut self.journal, &mut self.document) {
            (Some(journal), _) => {
                if journal.has(&clip.id) {
                    output::note(&format!(
                        "the earlier row of {} is replaced, as it was made from other audio",
                        clip.id
                    ));
                }
                journal.append(&clip.id, input, &line)?;
            }
            (None, Some(document)) => document.push(serde_json::to_value(&row)?),
            (None, None) if self.is_streamed => {}
            (None, None) => std::io::stdout().write_all(&self.render(&clip.id, line.into_bytes())?)?,
        }
        Ok(())
    }

    fn render(&self, id: &str, row: Vec<u8>) -> Result<Vec<u8>> {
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

    pub fn finish(mut self, clips: &[&Clip], settings: &Value, failed: &[Value]) -> Result<()> {
        if let Some((mut journal, path)) = self.journal.take().zip(self.path.as_ref()) {
            if &journal.path != path {
                if failed.is_empty() || self.afresh || !path.is_file() {
                    self.convert(&mut journal, path, clips)?;
                } else {
                    output::note(&format!("{} is left as it was; --overwrite replaces it with a part", path.display()));
                }
                // It stays while a failed recording is worth another run.
                if failed.is_empty() || failed.len() == clips.len() {
                    std::fs::remove_file(&journal.path)?;
                }
            } else if let others @ 1.. = journal.tidy(clips)? {
                output::note(&format!("{}: rows of other recordings were kept: {others}", path.display()));
            }
        }
        let Some(rows) = self.document else { return Ok(()) };
        let mut document = json!({ "schema": 1, "settings": settings, "recordings": clips.len(), "resumed": self.resumed, "failed": failed });
        if self.path.is_none() {
            document["transcripts"] = rows.into();
        }
        output::print_json(serde_json::to_string_pretty(&document))
    }

    fn convert(&self, journal: &mut Journal, path: &Path, clips: &[&Clip]) -> Result<()> {
        let mut all = None::<Vec<u8>>;
        for Clip { id, .. } in clips {
            let Some(row) = journal.row(id)? else { continue };
            if self.is_folder() {
                // An id is the user's text, and must not lead out of the folder.
                let name: String = id
                    .chars()
                    .map(|c| {
                        if c.is_ascii() {
                            utf8_percent_encode(&c.to_string(), NOT_IN_FILE_NAMES).to_string()
                        } else {
                            c.into()
                        }
                    })
                    .collect();
                write_atomically(&path.join(format!("{name}.{}", self.format)), &self.render(id, row)?)?;
            } else {
                all.get_or_insert_default().extend(self.render(id, row)?);
            }
        }
        Ok(all.map_or(Ok(()), |all| write_atomically(path, &all))?)
    }
}
