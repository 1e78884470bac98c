//! Excel workbooks.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use serde_json::Value;

use super::header::HEADER_LINES;
use super::{Grid, Known, names, text};
use crate::Error;
use crate::format::label;

/// Empty cells before a filled one count, as they take memory too.
const MAX_CELLS: usize = 20_000_000;

/// Reads the one visible sheet whose header has the most known names.
pub(crate) fn read_xlsx(path: &Path, known: &Known) -> Result<Grid, Error> {
    let label = label(path);
    let unreadable =
        |error: XlsxError| Error::file(&label, format!("this cannot be read as an xlsx workbook: {error}"));
    let mut workbook: Xlsx<_> = calamine::open_workbook(path).map_err(unreadable)?;
    let mut tables = vec![];
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let Some(mut rows) = read_sheet(&mut workbook, &sheet.name).map_err(unreadable)? else {
            return Err(Error::file(&label, format!("a sheet may have at most {MAX_CELLS} cells; save it as CSV")));
        };
        let as_names = |cells: &[Value]| cells.iter().map(|cell| text(cell).into_owned()).collect();
        let candidates = rows.iter().take(HEADER_LINES).map(|(&line, cells)| (line, as_names(cells)));
        if let Some((line, columns)) = known.best(candidates) {
            let rows: Vec<_> = rows.split_off(&(line + 1)).into_iter().collect();
            tables.push((sheet.name, Grid { columns, rows: rows.into_iter() }));
        }
    }
    let most = tables.iter().map(|(_, grid)| known.count(&grid.columns)).max().unwrap_or(0);
    tables.retain(|(_, grid)| known.count(&grid.columns) == most);
    if most > 0 && tables.len() > 1 {
        let sheets = names::list(tables.iter().map(|(name, _)| name));
        return Err(Error::file(&label, format!("several sheets could be the table ({sheets}); hide all but one")));
    }
    let (_, mut grid) = tables.into_iter().next().ok_or_else(|| Error::file(&label, "there are no rows"))?;
    // A sheet cannot tell an empty text from none.
    for (_, cells) in grid.rows.as_mut_slice() {
        cells.resize(grid.columns.len(), "".into());
    }
    Ok(grid)
}

fn as_iso(date: &ExcelDateTime) -> String {
    match date.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

type Sheet = BTreeMap<usize, Vec<Value>>;

/// The rows that are not blank, by number; `None` past the limit.
/// Cells are read one by one, since a single far-off cell makes a dense range huge.
fn read_sheet(workbook: &mut Xlsx<BufReader<File>>, name: &str) -> Result<Option<Sheet>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let mut rows = Sheet::new();
    let mut width = 0;
    while let Some(cell) = reader.next_cell()? {
        let (row, column) = cell.get_position();
        let value = match Data::from(cell.get_value().clone()) {
            // Not text, so a transcript that Excel took for a formula is refused and not scored as "#NAME?".
            Data::Error(error) => serde_json::json!({ "error": error.to_string() }),
            // Excel holds a date as a count of days, and a time of day as a fraction of one.
            Data::DateTime(date) if date.is_datetime() && date.as_f64() >= 1.0 => as_iso(&date).into(),
            other => Value::String(other.to_string()),
        };
        if text(&value).is_empty() {
            continue;
        }
        width = width.max(column as usize + 1);
        if (rows.len() + 1).saturating_mul(width) > MAX_CELLS {
            return Ok(None);
        }
        let cells = rows.entry(row as usize + 1).or_default();
        cells.resize(cells.len().max(column as usize + 1), "".into());
        cells[column as usize] = value;
    }
    Ok(Some(rows))
}
