//! The user's word lists.

use std::path::Path;

use misheard_core::{BadKindName, ErrorKind, Kind, LexiconPair, opposite_pair};
use misheard_timed::Glm;

use crate::detect::open_table;
use crate::format::label;
use crate::table::{Known, names, text};
use crate::{Error, Lines};

/// What is wrong with one row of a word list.
#[derive(Debug, thiserror::Error)]
enum EntryError {
    #[error("{column} is empty")]
    Empty { column: &'static str },
    #[error("the kind is {0:?}; write faithful or normalization, or leave it empty")]
    LexiconKind(String),
    #[error(transparent)]
    WordKind(#[from] BadKindName),
    #[error("the reversal {0:?} is no pair of words; write it as left/right")]
    NoPair(String),
}

/// Reads NIST's mapping rules.
pub fn read_glm(path: &Path) -> Result<Glm, Error> {
    Glm::parse(&Lines::open(path)?.whole()?).map_err(|error| Error::timed(&label(path), error))
}

/// Reads a table of `kind,ref_word,hyp_word`. A row with no kind is not yet marked, and is passed over.
pub fn read_lexicon(path: &Path) -> Result<Vec<LexiconPair>, Error> {
    read_rows(path, ["kind", "ref_word", "hyp_word"], |[kind, reference, hypothesis]| {
        let faithful = match kind.to_lowercase().as_str() {
            "" => return Ok(None),
            "faithful" => true,
            "normalization" | "normalisation" => false,
            _ => return Err(EntryError::LexiconKind(kind)),
        };
        let reference = required(reference, "ref_word")?;
        let hypothesis = required(hypothesis, "hyp_word")?;
        Ok(Some(LexiconPair { faithful, reference, hypothesis }))
    })
}

/// Reads a table of `from,to`. An empty `to` deletes.
pub fn read_replacements(path: &Path) -> Result<Vec<(String, String)>, Error> {
    read_rows(path, ["from", "to"], |[from, to]| Ok(Some((required(from, "from")?, to))))
}

/// Reads a table of `kind,word`.
pub fn read_word_kinds(path: &Path) -> Result<Vec<(String, ErrorKind)>, Error> {
    read_rows(path, ["kind", "word"], |[kind, word]| {
        let kind = kind.parse::<ErrorKind>()?;
        if kind == Kind::Reversal && opposite_pair(&word).is_none() {
            return Err(EntryError::NoPair(word));
        }
        Ok(Some((required(word, "word")?, kind)))
    })
}

fn required(value: String, column: &'static str) -> Result<String, EntryError> {
    if value.is_empty() { Err(EntryError::Empty { column }) } else { Ok(value) }
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

fn read_rows<T, const N: usize>(
    path: &Path,
    wanted: [&str; N],
    convert: impl Fn([String; N]) -> Result<Option<T>, EntryError>,
) -> Result<Vec<T>, Error> {
    let label = label(path);
    let mut table = open_table(path, &Known::only(&wanted))?;
    let mut columns = [0; N];
    for (column, name) in columns.iter_mut().zip(wanted) {
        let [found] = names::typed(table.columns(), name)[..] else {
            let wanted = wanted.join(",");
            let found = names::list(table.columns());
            return Err(Error::file(&label, format!("the header must name {wanted} once each, and names: {found}")));
        };
        *column = found;
    }
    table.select(&columns)?;
    let mut rows = vec![];
    let mut cells = vec![];
    while let Some(line) = table.next(&mut cells)? {
        let values = columns.map(|column| unguard(&text(&cells[column])).to_owned());
        if values.iter().any(|value| !value.is_empty()) {
            rows.extend(convert(values).map_err(|cause| Error::at(&label, line, cause))?);
        }
    }
    Ok(rows)
}
