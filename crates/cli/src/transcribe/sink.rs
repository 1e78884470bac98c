//! Where transcripts go: to standard output as they come, or to a file by way of a journal.

use std::io::Write;

use anyhow::Result;
use misheard_speech::{Format, Transcript};
use serde_json::{Value, json};

use super::destination::Destination;
use super::journal::Journal;
use super::remarks::Remarks;
use super::row::{InputHashes, Row, Task};
use crate::{Status, output};

pub(super) struct Sink<'a> {
    destination: Destination,
    tasks: &'a [Task<'a>],
    settings: &'a Value,
    overwrite: bool,
    journal: Option<Journal>,
    /// With `--json`, the rows that no file takes.
    document: Option<Vec<Value>>,
    is_streamed: bool,
    hashes: InputHashes,
    remarks: Remarks,
    resumed: usize,
    failed: Vec<Value>,
}

impl<'a> Sink<'a> {
    pub fn open(
        destination: Destination,
        tasks: &'a [Task<'a>],
        settings: &'a Value,
        overwrite: bool,
        json: bool,
    ) -> Result<Self> {
        Ok(Self {
            journal: destination.journal(tasks).map(|path| Journal::open(&path, settings, overwrite)).transpose()?,
            destination,
            tasks,
            settings,
            overwrite,
            document: json.then(Vec::new),
            is_streamed: false,
            hashes: InputHashes::default(),
            remarks: Remarks::default(),
            resumed: 0,
            failed: Vec::new(),
        })
    }

    /// What a stream should print as it goes, which this then leaves out.
    pub fn hand_over_standard_output(&mut self) -> Option<Format> {
        let format = if self.journal.is_some() { Format::Jsonl } else { self.destination.format };
        self.is_streamed = self.document.is_none() && matches!(format, Format::Jsonl | Format::Txt);
        self.is_streamed.then_some(format)
    }

    /// Gives the tasks that have no row yet.
    pub fn resume(&mut self) -> Result<Vec<&'a Task<'a>>> {
        let Some((journal, path)) = self.journal.as_mut().zip(self.destination.path.as_ref()) else {
            return Ok(self.tasks.iter().collect());
        };
        let mut to_do = Vec::new();
        for task in self.tasks {
            if journal.has(&task.clip.id) && journal.is_made_from(&task.clip.id, &self.hashes.of(task.clip)) {
                journal.take_up(task)?;
            } else {
                to_do.push(task);
            }
        }
        self.resumed = self.tasks.len() - to_do.len();
        if let (done @ 1.., all) = (self.resumed, self.tasks.len()) {
            output::note(&format!("{}: {done} of {all} recordings were done before", path.display()));
        }
        Ok(to_do)
    }

    pub fn add(&mut self, task: &Task<'_>, transcript: &Transcript) -> Result<()> {
        let id = &task.clip.id;
        let input = self.hashes.of(task.clip);
        self.remarks.add(id, transcript);
        let line = serde_json::to_string(&Row::new(task, transcript, &input, self.settings))? + "\n";
        match (&mut self.journal, &mut self.document) {
            (Some(journal), _) => {
                if journal.has(id) {
                    output::note(&format!("the earlier row of {id} is replaced, as it was made from other audio"));
                }
                journal.append(task, input, &line)?;
            }
            (None, Some(document)) => document.push(line.parse()?),
            (None, None) if self.is_streamed => {}
            (None, None) => std::io::stdout().write_all(&self.destination.render(id, line.into_bytes())?)?,
        }
        Ok(())
    }

    pub fn add_failure(&mut self, task: &Task<'_>, cause: &str) {
        output::error(cause);
        self.failed.push(json!({ "id": task.clip.id, "error": cause }));
    }

    pub fn finish(mut self) -> Result<Status> {
        self.remarks.say();
        self.close_journal()?;
        let failed = self.failed.len();
        let all = self.tasks.len();
        if let Some(rows) = self.document {
            let mut document = json!({ "schema": 1, "settings": self.settings, "recordings": all, "resumed": self.resumed, "failed": self.failed });
            if self.destination.path.is_none() {
                document["transcripts"] = rows.into();
            }
            output::print_json(serde_json::to_string_pretty(&document))?;
        }
        if failed > 0 && all > 1 {
            output::error(&format!("{failed} of {all} recordings could not be transcribed, and have no new row"));
        }
        Ok(if failed == 0 { Status::Done } else { Status::BadInput })
    }

    fn close_journal(&mut self) -> Result<()> {
        let Some((mut journal, path)) = self.journal.take().zip(self.destination.path.as_ref()) else { return Ok(()) };
        if &journal.path == path {
            if let others @ 1.. = journal.tidy(self.tasks)? {
                output::note(&format!("{}: rows of other recordings were kept: {others}", path.display()));
            }
            return Ok(());
        }
        if self.failed.is_empty() || self.overwrite || !path.is_file() {
            self.destination.write(path, &mut journal, self.tasks)?;
        } else {
            output::note(&format!("{} is left as it was, since this run has only a part", path.display()));
        }
        // Its rows spare the next run their work.
        if self.failed.is_empty() || journal.is_empty() {
            std::fs::remove_file(&journal.path)?;
        }
        Ok(())
    }
}
