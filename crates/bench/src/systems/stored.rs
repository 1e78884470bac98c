//! Outputs that a system made elsewhere, read as `score` and `commands` read them.

use std::path::Path;

use anyhow::{Result, bail};
use misheard_core::bench::FailureKind;
use misheard_core::commands::Label;
use misheard_formats::{CommandOptions, InputOptions, InputReport, Response, read_responses, read_transcripts_of};

use crate::hearing::{Command, Reply};
use crate::plan::{Plan, Stored};
use crate::set::{Item, Scoring, Set};

/// A reply for each item of the set.
pub fn read(
    path: &Path,
    system: &Stored,
    plan: &Plan,
    set: &Set,
    scoring: &Scoring,
) -> Result<(Vec<Reply>, InputReport)> {
    let id_column = system.reading.id_column.clone().or_else(|| scoring.reading.input.id_column.clone());
    let input = InputOptions { id_column, ..system.reading.clone() };
    let origin = &plan.sets[0].path;
    let transcripts = read_transcripts_of(origin, set.items.iter().map(|item| &item.row), path, &input);
    let missing = || Reply::failed(FailureKind::Missing, "the outputs have no such row");
    if !(set.has_labels() && Response::are_in(path, &input)) {
        let (transcripts, report) = transcripts?;
        if set.has_labels() && scoring.grammar.is_none() {
            bail!("{}: the set has intents and this file has none; add a `grammar`", path.display());
        }
        return Ok((
            transcripts.iter().map(|it| it.as_ref().map_or_else(missing, Reply::of_transcript)).collect(),
            report,
        ));
    }
    let label = |item: &Item| Label { id: item.clip.id.clone(), ..item.label.clone().unwrap_or_default() };
    let options = CommandOptions { input, slot_columns: scoring.reading.slot_columns.clone() };
    let (responses, report) = read_responses(origin, set.items.iter().map(label), path, &options)?;
    // Predictions need have no text. Where they do, reading it as a transcript adds its times and confidences.
    let transcripts = transcripts.unwrap_or_default().0;
    let reply = |(at, response): (usize, Option<Response>)| {
        let Some(response) = response else { return missing() };
        let words = match transcripts.get(at).and_then(Option::as_ref) {
            Some(transcript) => Reply::of_transcript(transcript),
            None => Reply { text: response.said.text.clone(), ..Reply::default() },
        };
        Reply { command: Some(Command::of_response(&response)), ..words }
    };
    Ok((responses.into_iter().enumerate().map(reply).collect(), report))
}
