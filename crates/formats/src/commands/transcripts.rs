//! Predictions made from transcripts, which are read as `score` reads hypotheses.

use foldhash::HashMap;
use misheard_core::commands::{Prediction, Times};
use misheard_core::{Row, Rows};

use super::sheet::{Sheet, Turn};
use super::{TableInput, Understand, cells, columns};
use crate::options::Role;
use crate::source::{FactColumns, Layout, Side, table_side};
use crate::table::Known;
use crate::{Error, Format, Input, InputOptions, InputReport};

/// Each system's name and turns. `tables` begins with the labels.
pub(super) fn read(
    labels: &Sheet,
    tables: &[TableInput],
    options: &InputOptions,
    understand: Understand<'_>,
    report: &mut InputReport,
) -> Result<Vec<(String, Sheet)>, Error> {
    let hyp_format = Role::Hypothesis.format(options);
    let hyp_columns = options.hyp_columns.clone();
    let options = InputOptions { hyp_format, hyp_columns, id_column: options.id_column.clone(), ..Default::default() };
    let texts = labels.turns.iter().map(|turn| (&*turn.id, turn.line, turn.said.text.as_deref().unwrap_or_default()));
    let mut sides = vec![Some(Side::of_texts(labels.label.clone(), texts))];
    for table in &tables[1..] {
        sides.push(table.path().is_none().then(|| side_of_rows(table, &options, report)).transpose()?);
    }
    let paths = Vec::from_iter(tables.iter().map(TableInput::path_or_name));
    let mut input = Input::beside(sides, &paths, &options)?;
    let names = input.systems();
    let files = input.files().to_vec();
    let times = tables[1..].iter().map(|table| times_by_id(table, &options, report)).collect::<Result<Vec<_>, _>>()?;
    let sheet = |&file: &usize| Sheet { label: tables[file].label(), names_its_slots: true, ..Sheet::default() };
    let mut sheets = Vec::from_iter(files.iter().map(sheet));

    let mut row = Row::default();
    while input.next_row(&mut row)? {
        for ((sheet, file), hypothesis) in
            sheets.iter_mut().zip(&files).zip(&row.hypotheses).filter(|all| !all.1.missing)
        {
            let id = row.id.clone();
            let text = &hypothesis.transcript.text;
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

fn side_of_rows(input: &TableInput, options: &InputOptions, report: &mut InputReport) -> Result<Side, Error> {
    let table = input.open(None, &Known::transcripts(options))?;
    let (side, columns) = table_side(table, &input.path_or_name(), Role::Hypothesis, options)?;
    report.notes.push(format!("{}: read as a table ({columns})", side.label));
    Ok(side)
}

/// Each row's line and times, if the transcripts are in a table that has any.
fn times_by_id(
    input: &TableInput,
    options: &InputOptions,
    report: &mut InputReport,
) -> Result<HashMap<String, (usize, Times)>, Error> {
    let mut found = HashMap::default();
    let label = input.label();
    let is_table =
        input.path().is_none_or(|path| path.is_file() && Format::of_path(path).is_some_and(Format::is_table));
    // The file has been opened as transcripts already, so one that fails here is a recogniser's reply.
    let Some(Ok(mut table)) = is_table.then(|| input.open(None, &Known::transcripts(options))) else {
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
        layout.read_id(&row, &facts, &mut id).map_err(|cause| Error::at(&label, line, cause))?;
        let read = cells::times(&row, &times);
        found.insert(id, (line, read.map_err(|cause| Error::at(&label, line, cause))?));
    }
    Ok(found)
}
