//! Outputs that a system made elsewhere, read as `score` and `commands` read them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use misheard_core::bench::FailureKind;
use misheard_io::{CommandOptions, Contents, InputOptions, read_commands, read_transcripts};

use crate::hearing::{Command, Reply};
use crate::plan::Plan;
use crate::set::{Scoring, Set};

/// A reply for each item of the set, and warnings.
pub fn read(path: &Path, plan: &Plan, set: &Set, scoring: &Scoring) -> Result<(Vec<Reply>, Vec<String>)> {
    let (mut replies, mut warnings) = (HashMap::<String, Reply>::new(), Vec::new());
    let gives_commands = set.has_labels() && Contents::are_labels(path, &InputOptions::default());
    if set.has_labels() && !gives_commands && scoring.grammar.is_none() {
        bail!("{}: the set has intents and this file has none; add a `grammar`", path.display());
    }
    if set.has_text() || !gives_commands {
        let read = read_transcripts(path, &InputOptions::default());
        // Predictions need have no text.
        let (rows, report) = if gives_commands { read.unwrap_or_default() } else { read? };
        warnings.extend(report.warnings);
        for (id, transcript) in rows.into_iter().filter_map(|row| Some((row.id, row.transcript?))) {
            if replies.insert(id.clone(), Reply::of_transcript(&transcript)).is_some() {
                bail!("{}: the id {id:?} has two rows", path.display());
            }
        }
    }
    if gives_commands {
        // With several sets, the file's own rows stand in for the labels that tell its slots from other columns.
        let labels = if let [only] = &plan.sets[..] { &only.path } else { path };
        let options = CommandOptions { slot_columns: scoring.reading.slot_columns.clone(), ..Default::default() };
        let (read, _) = read_commands(&[labels.to_owned(), path.to_owned()], &options, None)?;
        for (label, given) in read.labels.iter().zip(&read.systems[0].predictions) {
            given
                .iter()
                .for_each(|given| replies.entry(label.id.clone()).or_default().command = Some(Command::of(given)));
        }
    }
    let given = replies.len();
    let missing = || Reply::failed(FailureKind::Missing, "the outputs have no such row");
    let paired = set.items.iter().map(|item| replies.remove(&item.clip.id).unwrap_or_else(missing)).collect();
    match replies.keys().min() {
        Some(id) if replies.len() == given => {
            bail!("{} and the set share no id: it has {id:?}, and the set {:?}", path.display(), set.items[0].clip.id)
        }
        Some(id) => warnings.push(format!(
            "{}: rows that are not in the set: {}, such as {id:?}",
            path.display(),
            replies.len()
        )),
        None => {}
    }
    Ok((paired, warnings))
}
