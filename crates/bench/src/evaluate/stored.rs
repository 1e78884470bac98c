//! The replies of a system of stored outputs.

use std::path::Path;

use misheard_core::commands::Label;
use misheard_formats::{CommandOptions, InputOptions, InputReport};
use misheard_systems::{Input, Mode, References, Reply, Source, StoredOutputs, System, setup_of};

use crate::plan::{PlannedSystem, Stored};
use crate::set::Item;
use crate::{Error, Plan, Result, Scoring, Set};

/// A reply for each item of the set.
pub fn read(
    path: &Path,
    planned: &PlannedSystem,
    stored: &Stored,
    plan: &Plan,
    set: &Set,
    scoring: &Scoring,
) -> Result<(Vec<Reply>, InputReport)> {
    let id_column = stored.reading.id_column.clone().or_else(|| scoring.reading.input.id_column.clone());
    let input = InputOptions { id_column, ..stored.reading.clone() };
    let options = CommandOptions { input, slot_columns: scoring.reading.slot_columns.clone() };
    let label = |item: &Item| Label { id: item.clip.id.clone(), ..item.label.clone().unwrap_or_default() };
    let references = References {
        origin: &plan.sets[0].path,
        rows: set.items.iter().map(|item| &item.row).collect(),
        labels: set.has_labels().then(|| set.items.iter().map(label).collect()),
    };
    let (outputs, report) = StoredOutputs::read(path, references, &options, setup_of(&planned.identity))?;
    if set.has_labels() && !outputs.has_commands && scoring.grammar.is_none() {
        return Err(Error::file(path, "the set has intents and this file has none; add a `grammar`"));
    }
    let mut inputs = set.items.iter().map(|Item { clip, .. }| Input {
        id: clip.id.clone(),
        source: Source::File(clip.path.clone()),
        selection: Default::default(),
        request: Default::default(),
    });
    Ok((outputs.replies(&mut inputs, Mode::Batch), report))
}
