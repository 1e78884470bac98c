//! A list of names and terms: one a line, on one line with commas, or in a column of a table.

use std::path::Path;

use serde_json::Value;

use crate::detect::Probe;
use crate::format::label;
use crate::lists::unguard;
use crate::options::Role;
use crate::table::{Known, Table, find_header, names, text};
use crate::{Error, Format, Lines};

#[rustfmt::skip]
const COLUMNS: names::Names = &[
    "term", "terms", "phrase", "phrases", "keyword", "keywords", "keyterm", "keyterms", "hotword", "hotwords", "word",
    "words", "name", "names", "vocabulary", "entity", "text",
];
const MAX_TERMS: usize = 1_000_000;
/// In characters. A longer one is a document that was given by mistake, and takes gigabytes to bias a recogniser with.
const MAX_TERM_CHARS: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum TermError {
    #[error("the list is over the limit of {MAX_TERMS} terms")]
    TooMany,
    #[error("a term is over the limit of {MAX_TERM_CHARS} characters; give each name or term on its own")]
    TooLong,
    #[error("this is a table, and no column is named term; give it that header. The columns are: {columns}")]
    NoColumn { columns: String },
}

pub fn read_terms(path: &Path) -> Result<Vec<String>, Error> {
    let label = label(path);
    let known = Known::only(COLUMNS);
    let format = Format::of_path(path).filter(|format| format.is_table());
    if matches!(format, Some(Format::Xlsx | Format::Parquet | Format::Jsonl)) {
        return of_table(Probe::new(path, Role::Meta, format, &known)?.only_table(&known)?, &label);
    }
    let mut lines = Lines::open(path)?;
    let head = lines.head()?;
    let filled = Vec::from_iter(head.iter().filter(|line| !line.trim().is_empty()));
    let is_json =
        format == Some(Format::Json) || filled.first().is_some_and(|line| line.replace(' ', "").starts_with("[\""));
    if is_json {
        return match serde_json::from_str::<Vec<String>>(&lines.whole()?) {
            Ok(terms) => checked(terms.iter().map(|term| (0, term.as_str())), &label),
            Err(_) => of_table(Probe::new(path, Role::Meta, Some(Format::Json), &known)?.only_table(&known)?, &label),
        };
    }
    let separator = if format == Some(Format::Tsv) { b'\t' } else { b',' };
    let has_header = filled.len() > 1
        && find_header(&head, &known, separator).is_some_and(|header| {
            let is_first = head[..header.line].iter().all(|line| line.trim().is_empty());
            // In a plain list, a lone "name" is a term.
            known.count(&header.names) > 0
                && if header.names.len() > 1 { is_first || format.is_some() } else { is_first && format.is_some() }
        });
    if has_header {
        return of_table(Box::new(crate::table::Delimited::open(lines, &known, separator)?), &label);
    }
    let mut numbered = Vec::new();
    while let Some((number, line)) = lines.next_numbered()? {
        numbered.extend((!line.trim().is_empty()).then(|| (number, line.to_owned())));
        if numbered.len() > MAX_TERMS {
            return Err(lines.error(TermError::TooMany));
        }
    }
    of_lines(&numbered, format.is_some(), &label)
}

fn of_table(mut table: Box<dyn Table>, label: &str) -> Result<Vec<String>, Error> {
    let columns = table.columns().to_vec();
    let column = names::first(&columns, COLUMNS)
        .ok_or_else(|| Error::file(label, TermError::NoColumn { columns: names::list(&columns) }))?;
    table.select(&[column])?;
    let mut terms = Vec::new();
    let mut cells = Vec::<Value>::new();
    while let Some(line) = table.next(&mut cells)? {
        terms.extend(Some(unguard(&text(&cells[column])).to_owned()).filter(|term| !term.is_empty()));
        check_last_term(&terms).map_err(|cause| Error::at(label, line, cause))?;
    }
    Ok(terms)
}

/// `is_table` is true where the file's name says that it is one, though it has no header.
fn of_lines(lines: &[(usize, String)], is_table: bool, label: &str) -> Result<Vec<String>, Error> {
    if let [(number, only)] = lines {
        return checked(cells_of(only).into_iter().map(|term| (*number, term)), label);
    }
    let has_columns = |line: &str| cells_of(line).len() > 1 && (is_table || line.trim().contains('\t'));
    if lines.iter().filter(|(_, line)| has_columns(line)).count() * 2 <= lines.len() {
        return checked(
            lines.iter().map(|(number, line)| {
                (*number, if is_table { unquoted(line.trim_end_matches([',', ';'])) } else { line })
            }),
            label,
        );
    }
    // Vendors' lists give each term a weight.
    let is_weight = |cell: &&str| cell.replace(',', ".").parse::<f64>().is_ok();
    let rows = Vec::from_iter(lines.iter().map(|(number, line)| (*number, cells_of(line))));
    match rows.iter().find(|(_, cells)| !cells.iter().skip(1).all(is_weight)) {
        Some(_) => Err(Error::at(label, rows[0].0, TermError::NoColumn { columns: rows[0].1.join(", ") })),
        None => checked(rows.iter().filter_map(|(number, cells)| Some((*number, *cells.first()?))), label),
    }
}

/// Cuts at tabs, semicolons or else commas, but not inside quotation marks or "1,000".
fn cells_of(line: &str) -> Vec<&str> {
    let separator = ['\t', ';', '|', '，', '、'].into_iter().find(|&c| line.contains(c)).unwrap_or(',');
    let mut cells = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (at, c) in line.char_indices() {
        is_quoted ^= c == '"';
        let next = at + c.len_utf8();
        let is_in_number =
            c == ',' && line[..at].ends_with(char::is_numeric) && line[next..].starts_with(char::is_numeric);
        if c == separator && !is_quoted && !is_in_number {
            cells.push(unquoted(&line[start..at]));
            start = next;
        }
    }
    cells.push(unquoted(&line[start..]));
    cells.retain(|cell| !cell.is_empty());
    cells
}

fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

fn checked<'a>(numbered: impl Iterator<Item = (usize, &'a str)>, label: &str) -> Result<Vec<String>, Error> {
    let mut terms = Vec::new();
    for (line, term) in numbered.filter(|(_, term)| !term.trim().is_empty()) {
        terms.push(term.trim().to_owned());
        check_last_term(&terms).map_err(|cause| Error::at(label, line, cause))?;
    }
    Ok(terms)
}

/// Fails if the last of `terms` is too long, or one too many.
pub(crate) fn check_last_term(terms: &[String]) -> Result<(), TermError> {
    if terms.len() > MAX_TERMS {
        Err(TermError::TooMany)
    } else if terms.last().is_some_and(|term| term.chars().nth(MAX_TERM_CHARS).is_some()) {
        Err(TermError::TooLong)
    } else {
        Ok(())
    }
}
