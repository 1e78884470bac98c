//! Writes the tables of a report as a workbook, or as a folder of CSV files.

use std::path::{Path, PathBuf};

use misheard_report::Sheet;
use misheard_store::{refuse_to_overwrite, write_atomically};

use crate::Error;

/// A folder of one of these names is surely a mistake.
const OTHER_FORMATS: [&str; 8] = ["csv", "tsv", "xls", "xlsm", "ods", "json", "html", "parquet"];

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Finds before the work what would stop the writing after it.
pub(crate) fn check(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let is_folder = path.is_dir() || !(path.exists() || OTHER_FORMATS.iter().any(|ending| has_ending(path, ending)));
    let is_workbook = has_ending(path, "xlsx");
    if is_workbook && !cfg!(feature = "xlsx") {
        return Err(Error::file(path, "this build lacks the feature xlsx; give --tables a folder for CSV files"));
    }
    let fits = if is_workbook { !path.is_dir() } else { is_folder };
    if !fits {
        return Err(Error::NoPlaceForTables(path.to_owned()));
    }
    Ok(refuse_to_overwrite(path, inputs)?)
}

pub(crate) fn write(path: &Path, sheets: &[Sheet], inputs: &[PathBuf]) -> Result<(), Error> {
    #[cfg(feature = "xlsx")]
    if has_ending(path, "xlsx") {
        let bytes = misheard_report::workbook(sheets).map_err(|error| Error::file(path, error))?;
        return Ok(write_atomically(path, &bytes)?);
    }
    let files = Vec::from_iter(sheets.iter().map(|sheet| path.join(format!("{}.csv", sheet.file))));
    files.iter().try_for_each(|file| refuse_to_overwrite(file, inputs))?;
    Ok(files.iter().zip(sheets).try_for_each(|(file, sheet)| write_atomically(file, sheet.csv().as_bytes()))?)
}
