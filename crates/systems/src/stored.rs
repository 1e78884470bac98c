//! Outputs that a system made elsewhere, read as `score` and `commands` read them.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use misheard_core::Row;
use misheard_core::bench::{FailureKind, Setup};
use misheard_core::commands::Label;
use misheard_formats::{CommandOptions, Error, InputReport, Response, read_responses, read_transcripts_of};
use misheard_speech::Abilities;

use crate::{Batch, Command, Mode, Progress, Reply, Report, System};

/// What the outputs are paired with.
pub struct References<'a> {
    /// The file that they come from.
    pub origin: &'a Path,
    pub rows: Vec<&'a Row>,
    /// One for each row, in a set of commands.
    pub labels: Option<Vec<Label>>,
}

/// It answers by id, and never opens the audio.
pub struct StoredOutputs {
    replies: HashMap<String, Reply>,
    setup: Setup,
    abilities: Abilities,
    pub has_commands: bool,
}

impl StoredOutputs {
    pub fn read(
        path: &Path,
        references: References<'_>,
        options: &CommandOptions,
        setup: Setup,
    ) -> Result<(Self, InputReport), Error> {
        let References { origin, rows, labels } = references;
        let transcripts = read_transcripts_of(origin, rows.iter().copied(), path, &options.input);
        let labels = labels.filter(|_| Response::are_in(path, &options.input));
        let has_commands = labels.is_some();
        let (replies, report): (Vec<Option<Reply>>, _) = if let Some(labels) = labels {
            let (responses, report) = read_responses(origin, labels.into_iter(), path, options)?;
            // Predictions need have no text. Where they do, reading it as a transcript adds its times and confidences.
            let mut transcripts = transcripts.unwrap_or_default().0.into_iter();
            let reply = |response: Option<Response>| {
                let transcript = transcripts.next().flatten();
                let response = response?;
                let transcript = transcript.or(Reply::of_text(response.said.text.clone()).transcript);
                Some(Reply { transcript, command: Some(Command::of_response(&response)), ..Reply::default() })
            };
            (responses.into_iter().map(reply).collect(), report)
        } else {
            let (transcripts, report) = transcripts?;
            let reply = |transcript| Reply { transcript: Some(transcript), ..Reply::default() };
            (transcripts.into_iter().map(|transcript| transcript.map(reply)).collect(), report)
        };
        let replies = rows.iter().zip(replies).filter_map(|(row, reply)| Some((row.id.clone(), reply?))).collect();
        let abilities = Abilities { name: path.display().to_string(), ..Abilities::default() };
        Ok((Self { replies, setup, abilities, has_commands }, report))
    }
}

impl System for StoredOutputs {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn setup(&self, _: Mode) -> Setup {
        self.setup.clone()
    }

    fn transcribe(&self, batch: Batch<'_>, _: Mode, report: Report<'_>) -> ControlFlow<()> {
        for input in batch {
            let missing = || Reply::failed(FailureKind::Missing, "the outputs have no such row");
            report(Progress::Reply(Box::new(self.replies.get(&input.id).cloned().unwrap_or_else(missing))))?;
        }
        ControlFlow::Continue(())
    }
}
