//! Reads the labels and predictions of voice commands, and pairs them by id.

mod bare_slots;
mod cells;
mod columns;
mod contents;
mod error;
mod input;
mod responses;
mod sheet;
mod slots;
mod transcripts;

use std::path::Path;

use misheard_core::commands::{Answers, Label, Moment, Prediction, TestSet, Times};

pub use self::error::TurnError;
pub use self::input::TableInput;
pub use self::responses::{Response, read_responses};
use self::sheet::{Sheet, Turn};
use crate::error::Tally;
use crate::format::is_stdin;
use crate::meta::Meta;
use crate::options::Role;
use crate::pair::Keys;
use crate::systems::name_systems;
use crate::table::names;
use crate::{Error, InputOptions, InputReport};

/// Turns a transcript into a prediction, or says why it cannot.
pub type Understand<'a> = &'a mut dyn FnMut(&str) -> Result<Prediction, Box<dyn std::error::Error>>;

#[derive(Clone, Debug, Default)]
pub struct CommandOptions {
    pub input: InputOptions,
    /// Columns that are slots though their names do not say so.
    pub slot_columns: Vec<String>,
}

/// Reads `tables`: the labels, then one for each system. With `understand`, those hold transcripts.
pub fn read_commands(
    tables: &[TableInput],
    options: &CommandOptions,
    understand: Option<Understand<'_>>,
) -> Result<(TestSet, InputReport), Error> {
    read_tables(tables, options, understand)
        .map_err(|error| tables.iter().fold(error, |error, table| table.locate(error)))
}

fn read_tables(
    tables: &[TableInput],
    options: &CommandOptions,
    understand: Option<Understand<'_>>,
) -> Result<(TestSet, InputReport), Error> {
    let input = &options.input;
    let paths = Vec::from_iter(tables.iter().map(TableInput::path_or_name));
    if paths.len() < 2 {
        return Err(Error::Mismatch("give the labels, then each system's predictions".into()));
    }
    if paths.iter().chain(&input.meta).filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::Mismatch("only one file can be standard input".into()));
    }
    let mut report = InputReport::default();
    let mut labels = Sheet::read(&tables[0], Role::Reference, input, &mut report)?;
    join_columns(&mut labels, input, &mut report)?;
    let mut sheets: Vec<(String, Sheet)> = match understand {
        Some(understand) => transcripts::read(&labels, tables, input, understand, &mut report)?,
        None => {
            let names = name_systems(&Vec::from_iter(paths[1..].iter().map(|path| (path, None))), false);
            let read = |(name, table)| Ok((name, Sheet::read(table, Role::Hypothesis, input, &mut report)?));
            names.into_iter().zip(&tables[1..]).map(read).collect::<Result<_, Error>>()?
        }
    };
    bare_slots::settle(&mut labels, Vec::from_iter(sheets.iter_mut().map(|sheet| &mut sheet.1)), options, &mut report)?;
    labels.mark_optional_slots()?;
    let systems = sheets.into_iter().map(|(name, sheet)| pair(&labels, name, sheet, input, &mut report));
    let systems = systems.collect::<Result<_, _>>()?;
    Ok((test_set(labels, systems), report))
}

/// Labels alone. With no predictions to tell by, any plain column that is not sliced by may be a slot.
pub fn read_labels(path: &Path, options: &CommandOptions) -> Result<(TestSet, InputReport), Error> {
    let mut report = InputReport::default();
    let mut labels = Sheet::read(&TableInput::File(path.to_owned()), Role::Reference, &options.input, &mut report)?;
    join_columns(&mut labels, &options.input, &mut report)?;
    let bare = labels.bare.iter().filter(|name| names::typed(&options.input.columns, name).is_empty());
    let mut possible = Sheet { bare: bare.cloned().collect(), ..Sheet::default() };
    bare_slots::settle(&mut labels, vec![&mut possible], options, &mut report)?;
    labels.mark_optional_slots()?;
    Ok((test_set(labels, Vec::new()), report))
}

fn test_set(labels: Sheet, systems: Vec<Answers>) -> TestSet {
    let label =
        |Turn { id, said, facts, .. }| Label { id, text: said.text, intent: said.intent, slots: said.slots, facts };
    let recordings_are_sentences = labels.recordings_are_sentences;
    TestSet { labels: labels.turns.into_iter().map(label).collect(), systems, recordings_are_sentences }
}

/// Gives each label its speaker and its value in each wanted column, from its own file or else `--meta`.
fn join_columns(labels: &mut Sheet, options: &InputOptions, report: &mut InputReport) -> Result<(), Error> {
    let mut meta = options.meta.as_ref().map(|path| Meta::read(path, options, Keys::default())).transpose()?;
    let mut from_meta = Vec::new();
    for name in options.wanted() {
        let is_own = names::wanted(&labels.columns, name).is_some() || names::fold(name) == "intent";
        if !is_own && meta.as_ref().is_none_or(|meta| names::wanted(&meta.columns, name).is_none()) {
            let columns = names::list(labels.columns.iter().chain(meta.iter().flat_map(|meta| &meta.columns)));
            let cause = format!("there is no column {name:?}, only {columns}; {}", names::remedy_for_column(name));
            return Err(Error::file(&labels.label, cause));
        }
        from_meta.push(!is_own);
    }
    for Turn { id, facts, said, .. } in &mut labels.turns {
        let known = meta.as_mut().map_or(&[][..], |meta| meta.join(id, facts));
        for (at, name) in options.wanted().enumerate() {
            if from_meta[at] {
                facts.columns[at] = known.get(at).cloned().unwrap_or_default();
            } else if names::fold(name) == "intent" {
                facts.columns[at] = said.intent.clone().unwrap_or_default();
            }
        }
        if options.speaker_column.is_some() {
            facts.speaker = facts.columns.pop().unwrap_or_default();
        }
    }
    report.warnings.extend(meta.as_ref().and_then(Meta::warning));
    Ok(())
}

fn pair(
    labels: &Sheet,
    name: String,
    sheet: Sheet,
    options: &InputOptions,
    report: &mut InputReport,
) -> Result<Answers, Error> {
    let mut predictions = vec![None; labels.turns.len()];
    let mut extra = Tally::default();
    let mut keys = Keys::default();
    let first_id = sheet.turns.first().map(|turn| turn.id.clone());
    let rows = sheet.turns.len() as u64;
    for Turn { id, line, mut said, unanswered, .. } in sheet.turns {
        let Some(row) = labels.ids.number(keys.of(&id)) else {
            extra.add(&id);
            continue;
        };
        join_times(&mut said.times, &labels.turns[row].said.times)
            .map_err(|cause| Error::at(&sheet.label, line, format!("in {id:?}, {cause}")))?;
        predictions[row] = (!unanswered).then_some(said);
    }
    if let Some(other) = first_id.filter(|_| extra.count == rows) {
        return Err(Error::Mismatch(format!(
            "{} and {} share no id: the first has {:?}, the second {other:?}; make the ids agree, or give --id-column",
            labels.label, sheet.label, labels.turns[0].id
        )));
    }
    let mut missing = Tally::default();
    for (label, _) in labels.turns.iter().zip(&predictions).filter(|(_, given)| given.is_none()) {
        if options.refuse_missing {
            let id = &label.id;
            let cause = format!("{name} has no prediction for {id:?}; add it, or give --missing no-response or skip");
            return Err(Error::at(&labels.label, label.line, cause));
        }
        missing.add(&label.id);
    }
    report.warnings.extend(missing.message(&name, ["label", "labels"], "with no prediction"));
    report.warnings.extend(extra.message(&sheet.label, ["prediction", "predictions"], "with no label, not judged"));
    let has_end = |given: &Prediction| Moment::ENDS.iter().any(|&end| given.times.get(end).is_some());
    let has_start = |given: &Prediction| Moment::STARTS.iter().any(|&start| given.times.get(start).is_some());
    let unstarted = predictions.iter().flatten().filter(|given| has_end(given) && !has_start(given)).count();
    report.warnings.extend((unstarted > 0).then(|| {
        format!("{name}: no latency for {unstarted} of its rows, which lack both speech_start and audio_arrival")
    }));
    Ok(Answers { name, predictions, extra: extra.count + sheet.unpaired })
}

/// When speech began is the same for every system, so the label may give it.
fn join_times(times: &mut Times, of_label: &Times) -> Result<(), TurnError> {
    for start in Moment::STARTS {
        times.set(start, times.get(start).or(of_label.get(start)));
    }
    match Moment::spans().find(|&(start, end)| times.between(start, end).is_some_and(|seconds| seconds < 0.0)) {
        Some((start, end)) => Err(TurnError::TimeOrder { start, end }),
        None => Ok(()),
    }
}
