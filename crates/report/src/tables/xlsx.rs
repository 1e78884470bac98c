//! Tables as an Excel workbook. Text is stored as text, so no cell can be a formula.

use std::collections::HashSet;
use std::io;

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::csv::fraction;
use super::{Sheet, Value};

/// Excel's own limits, in UTF-16 units.
const MAX_SHEET_NAME: usize = 31;
const MAX_CELL_TEXT: usize = 32_767;
const MAX_COLUMN_PIXELS: u32 = 400;

/// The bytes of an `.xlsx` file with a sheet for each table.
pub fn workbook(sheets: &[Sheet]) -> io::Result<Vec<u8>> {
    let mut book = Workbook::new();
    let mut taken = HashSet::new();
    for sheet in sheets {
        let filled = book.add_worksheet().set_name(sheet_name(&sheet.title, &mut taken)).and_then(|it| fill(it, sheet));
        filled.map_err(|error| io::Error::other(format!("the table \"{}\": {error}", sheet.title)))?;
    }
    book.save_to_buffer().map_err(io::Error::other)
}

fn fill(worksheet: &mut Worksheet, sheet: &Sheet) -> Result<(), XlsxError> {
    // With this format, text stays text even when its cell is edited.
    let text = Format::new().set_num_format("@");
    let bold = text.clone().set_bold();
    let percent = Format::new().set_num_format("0.00%");
    let number = |digits: &str| digits.parse().unwrap_or(f64::NAN);
    for (column, head) in (0..).zip(&sheet.head) {
        worksheet.write_string_with_format(0, column, cut(head, MAX_CELL_TEXT), &bold)?;
    }
    for (row, values) in (1..).zip(&sheet.rows) {
        for (column, value) in (0..).zip(values) {
            match value {
                Value::Empty => continue,
                Value::Text(own) => worksheet.write_string_with_format(row, column, cut(own, MAX_CELL_TEXT), &text),
                Value::Number(digits) => worksheet.write_number(row, column, number(digits)),
                Value::Percent(it) => worksheet.write_number_with_format(row, column, number(&fraction(it)), &percent),
            }?;
        }
    }
    worksheet.set_freeze_panes(1, 1)?.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
    Ok(())
}

fn cut(text: &str, room: usize) -> String {
    let mut length = 0;
    let fits = |letter: &char| {
        length += letter.len_utf16();
        length <= room
    };
    text.chars().take_while(fits).collect()
}

/// Short, without the characters that Excel refuses, and unlike those `taken` whatever their case.
fn sheet_name(title: &str, taken: &mut HashSet<String>) -> String {
    let plain = title.replace(':', ",").replace(['\\', '/', '?', '*', '[', ']', '\''], " ");
    let mut name = cut(&plain, MAX_SHEET_NAME).trim().to_owned();
    for number in 2.. {
        if taken.insert(name.to_lowercase()) {
            break;
        }
        let ending = format!(" ({number})");
        name = cut(&plain, MAX_SHEET_NAME - ending.len()) + &ending;
    }
    name
}
