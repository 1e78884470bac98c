//! Where transcripts go: to the sink as they come, or to a file by way of a journal.

use std::path::Path;
use std::time::SystemTime;

use misheard_core::summary::SCHEMA;
use misheard_speech::Transcription;
use misheard_store::Journal;
use misheard_store::transcripts::{Head, short_hash, with_position};
use misheard_transcript::Format;
use serde::Serialize;
use serde_json::Value;

use super::Request;
use super::destination::Destination;
use super::remarks::Remarks;
use super::task::{InputHashes, Task};
use crate::{Error, Sink};

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Outcome {
    schema: u32,
    pub settings: Value,
    pub recordings: usize,
    /// Those whose rows an earlier run made.
    pub resumed: usize,
    pub failed: Vec<Failed>,
    /// The rows, where they were asked for and no file takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcripts: Option<Vec<Value>>,
}

#[derive(Serialize)]
pub struct Failed {
    pub id: String,
    pub error: String,
}

pub(super) struct Writer<'a> {
    request: &'a Request,
    destination: Destination,
    tasks: &'a [Task<'a>],
    sink: &'a dyn Sink,
    journal: Option<Journal<Head>>,
    is_streamed: bool,
    hashes: InputHashes,
    remarks: Remarks,
    outcome: Outcome,
}

impl<'a> Writer<'a> {
    pub fn open(
        request: &'a Request,
        destination: Destination,
        tasks: &'a [Task<'a>],
        settings: Value,
        sink: &'a dyn Sink,
    ) -> Result<Self, Error> {
        let journal = match destination.journal(tasks) {
            Some(path) if request.options.overwrite => Some(Journal::create(&path)?),
            Some(path) => Some(Journal::open(&path, &|line| Head::resume(line, &settings))?),
            None => None,
        };
        let transcripts = (request.collects_rows && journal.is_none()).then(Vec::new);
        let outcome =
            Outcome { schema: SCHEMA, settings, recordings: tasks.len(), resumed: 0, failed: Vec::new(), transcripts };
        let hashes = InputHashes::default();
        Ok(Self {
            request,
            destination,
            tasks,
            sink,
            journal,
            is_streamed: false,
            hashes,
            remarks: Remarks::default(),
            outcome,
        })
    }

    pub fn format(&self) -> Format {
        self.destination.format
    }

    pub fn has_journal(&self) -> bool {
        self.journal.is_some()
    }

    /// What a stream should put out as it goes, which this then leaves out.
    pub fn hand_over_output(&mut self) -> Option<Format> {
        let format = if self.journal.is_some() { Format::Jsonl } else { self.destination.format };
        self.is_streamed = !self.request.collects_rows && matches!(format, Format::Jsonl | Format::Txt);
        self.is_streamed.then_some(format)
    }

    /// Gives the tasks that have no row made from their present audio.
    pub fn resume(&mut self) -> Result<Vec<&'a Task<'a>>, Error> {
        let Some((journal, path)) = self.journal.as_mut().zip(self.destination.path.as_ref()) else {
            return Ok(self.tasks.iter().collect());
        };
        let mut to_do = Vec::new();
        for task in self.tasks {
            match journal.get(&task.clip.id).filter(|head| self.hashes.of(task.clip).as_ref() == Some(&head.input)) {
                None => to_do.push(task),
                // An earlier run made it for another shard, or for none.
                Some(head) if head.shard != task.position => move_row(head.clone(), task, journal)?,
                Some(_) => {}
            }
        }
        let all = self.tasks.len();
        self.outcome.resumed = all - to_do.len();
        if let done @ 1.. = self.outcome.resumed {
            self.sink.note(&format!(
                "{}: {done} of {all} recordings were done before, and are not transcribed again",
                path.display()
            ));
        }
        Ok(to_do)
    }

    pub fn add(&mut self, task: &Task<'_>, transcription: &Transcription) -> Result<(), Error> {
        let id = &task.clip.id;
        self.remarks.add(id, transcription);
        // The row of a pipe is never taken up again.
        let input = self.hashes.of(task.clip).unwrap_or_else(|| short_hash(&format!("{:?}", SystemTime::now())));
        let head = Head::new(id, input, &self.outcome.settings, task.position.clone());
        let row = head.row(transcription);
        match (&mut self.journal, &mut self.outcome.transcripts) {
            (Some(journal), _) => {
                if journal.get(id).is_some() {
                    self.sink.note(&format!("the earlier row of {id} is replaced, as it was made from other audio"));
                }
                journal.append(head.without_settings(), &row)?;
            }
            (None, Some(rows)) => rows.push(row.parse().expect("a row is JSON")),
            (None, None) if self.is_streamed => {}
            (None, None) => {
                let text = self.destination.render(id, &transcription.transcript).unwrap_or(row + "\n");
                self.sink.output(text.as_bytes()).map_err(Error::Output)?;
            }
        }
        Ok(())
    }

    pub fn add_failure(&mut self, task: &Task<'_>, error: String) {
        let id = &task.clip.id;
        self.sink.failure(&error);
        // A row of other audio would be scored as this one's. A file that is only out of reach may come back as it was.
        if let Some(journal) = self.journal.as_mut().filter(|journal| journal.get(id).is_some()) {
            if self.hashes.of(task.clip).is_some() {
                journal.remove(id);
                self.sink.warning(&format!("the earlier row of {id} is removed, as it was made from other audio"));
            } else {
                self.sink.warning(&format!("the earlier row of {id} is kept, though its audio cannot be checked"));
            }
        }
        self.outcome.failed.push(Failed { id: id.clone(), error });
    }

    pub fn finish(mut self) -> Result<Outcome, Error> {
        self.remarks.tell(self.sink);
        if let Some((journal, path)) = self.journal.take().zip(self.destination.path.as_ref()) {
            self.close(journal, path)?;
        }
        Ok(self.outcome)
    }

    fn close(&self, journal: Journal<Head>, path: &Path) -> Result<(), Error> {
        let ids = self.tasks.iter().map(|task| task.clip.id.as_str());
        if journal.path() == path {
            if let others @ 1.. = journal.close_in_order(ids)? {
                self.sink.note(&format!("{}: rows of other recordings were kept: {others}", path.display()));
            }
            return Ok(());
        }
        let is_whole = self.outcome.failed.is_empty();
        if is_whole || self.request.options.overwrite || !path.is_file() {
            self.destination.write(path, &journal, self.tasks)?;
        } else {
            self.sink.note(&format!("{} is left as it was, since this run has only a part", path.display()));
        }
        // Its rows spare the next run their work.
        if is_whole || journal.is_empty() {
            journal.delete()?;
        } else {
            journal.close_in_order(ids)?;
        }
        Ok(())
    }
}

/// Gives the row of `head` the position of `task`.
fn move_row(mut head: Head, task: &Task<'_>, journal: &mut Journal<Head>) -> Result<(), Error> {
    let line = journal.line(&head.id)?.unwrap_or_default();
    let row = with_position(&line, task.position.as_ref()).map_err(|error| Error::file(journal.path(), error))?;
    head.shard.clone_from(&task.position);
    Ok(journal.append(head, &row)?)
}
