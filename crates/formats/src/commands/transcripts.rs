//! Predictions made from transcripts, which are read as `score` reads hypotheses.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use misheard_core::commands::{Prediction, Times};
use misheard_core::{Row, Rows};

use super::sheet::{Sheet, Turn};
use super::{Understand, cells, columns};
use crate::detect::open_table;
use crate::format::label;
use crate::options::Role;
use crate::source::{FactColumns, Layout, Side};
use crate::table::Known;
use crate::{Error, Format, Input, InputOptions, InputReport};

/// Each system's name and turns. `paths` begins with that of the labels.
pub(super) fn read(
    labels: &Sheet,
    paths: &[PathBuf],
    options: &InputOptions,
    understand: Understand<'_>,
    report: &mut InputReport,
) -> Result<Vec<(String, Sheet)>, Error> {
    let hyp_format = Role::Hypothesis.format(options);
    let hyp_columns = options.hyp_columns.clone();
    let options = InputOptions { hyp_format, hyp_columns, id_column: options.id_column.clone(), ..Default::default() };
    let texts = labels.turns.iter().map(|turn| (&*turn.id, turn.line, turn.said.text.as_deref().unwrap_or_default()));
    let reference = Side::of_texts(labels.label.clone(), texts);
    let mut input = Input::beside(Some(reference), paths, &options)?;
    let names = input.systems();
    let files = input.files().to_vec();
    let times = paths[1..].iter().map(|path| times_by_id(path, &options, report)).collect::<Result<Vec<_>, _>>()?;
    let sheet = |&file: &usize| Sheet { label: label(&paths[file]), names_its_slots: true, ..Sheet::default() };
    let mut sheets = Vec::from_iter(files.iter().map(sheet));

    let mut row = Row::default();
    while input.next_row(&mut row)? {
        for ((sheet, file), heard) in sheets.iter_mut().zip(&files).zip(&row.hypotheses).filter(|all| !all.1.missing) {
            let id = row.id.clone();
            let text = &heard.transcript.text;
            let understood =
                understand(text).map_err(|cause| Error::file(&sheet.label, format!("in {id:?}, {cause}")))?;
            let (line, times) = times[file - 1].get(&id).copied().unwrap_or_default();
            let said = Prediction { text: Some(text.clone()), times, ..understood };
            sheet.turns.push(Turn { id, line, said, ..Turn::default() });
        }
    }
    let reading = input.finish()?;
    sheets.iter_mut().zip(reading.extra).for_each(|(sheet, extra)| sheet.unpaired = extra);
    report.notes.extend(reading.notes);
    report.warnings.extend(reading.warnings);
    Ok(names.into_iter().zip(sheets).collect())
}

/// Each row's line and times, if the transcripts are in a table that has any.
fn times_by_id(
    path: &Path,
    options: &InputOptions,
    report: &mut InputReport,
) -> Result<HashMap<String, (usize, Times)>, Error> {
    let mut found = HashMap::default();
    let label = label(path);
    let is_table = path.is_file() && Format::of_path(path).is_some_and(Format::is_table);
    // The file has been opened as transcripts already, so one that fails here is a recogniser's reply.
    let Some(Ok(mut table)) = is_table.then(|| open_table(path, &Known::transcripts(options))) else {
        return Ok(found);
    };
    let names = table.columns().to_vec();
    report.warnings.extend(columns::unnamed_latency(&names).map(|warning| format!("{label}: {warning}")));
    let times = columns::time_columns(&names);
    let facts = FactColumns::find(&names, options);
    let layout = Layout::find(&names, Role::Meta, options).map_err(|cause| Error::file(&label, cause))?;
    if times.is_empty() {
        return Ok(found);
    }
    table.select(&Vec::from_iter(0..names.len()))?;
    let mut row = Vec::new();
    while let Some(line) = table.next(&mut row)? {
        let mut id = String::new();
        let read = layout.read_id(&row, &facts, &mut id).and_then(|()| cells::times(&row, &times));
        found.insert(id, (line, read.map_err(|cause| Error::at(&label, line, cause))?));
    }
    Ok(found)
}
