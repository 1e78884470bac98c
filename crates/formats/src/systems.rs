//! The names of the systems.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::format::{is_stdin, label, stem};
use crate::source::Side;
use crate::table::names;

/// Names each system, given its file and, in a table, its column. Equal names are made longer until they differ.
pub fn name_systems(systems: &[(&PathBuf, Option<&String>)], single_table: bool) -> Vec<String> {
    let choices: Vec<_> = systems
        .iter()
        .map(|&(path, column)| {
            let shares_file = systems.iter().any(|other| other.0 == path && other.1 != column);
            match column.filter(|_| single_table || shares_file) {
                Some(column) if single_table => vec![column.clone()],
                Some(column) => [column.clone()]
                    .into_iter()
                    .chain(file_names(path).map(|name| format!("{name}/{column}")))
                    .collect(),
                None => file_names(path).into(),
            }
        })
        .collect();
    let mut names: Vec<String> = vec![];
    for (system, own) in choices.iter().enumerate() {
        let is_unique =
            |level: &usize| choices.iter().filter(|other| other.get(*level) == own.get(*level)).count() == 1;
        let mut name = own[(0..own.len()).find(is_unique).unwrap_or(0)].clone();
        while names.contains(&name) {
            name = format!("{name}#{}", system + 1);
        }
        names.push(name);
    }
    names
}

/// The user's names, if there are any, in place of `usual`.
pub fn rename(usual: Vec<String>, given: &[String]) -> Result<Vec<String>, Error> {
    let is_bad = |&(at, name): &(usize, &String)| name.trim().is_empty() || given[..at].contains(name);
    if given.is_empty() {
        Ok(usual)
    } else if given.len() != usual.len() {
        let usual = usual.join(", ");
        Err(Error::Mismatch(format!("give --name once for each system, in this order: {usual}")))
    } else if let Some((_, name)) = given.iter().enumerate().find(is_bad) {
        Err(Error::Mismatch(format!("each system needs a --name of its own, and {name:?} is none")))
    } else {
        Ok(given.to_vec())
    }
}

/// Fails if a column that was asked for is in none of the files.
pub(crate) fn check_hyp_columns(sides: &[(usize, Side)], wanted: &[String]) -> Result<(), Error> {
    let is_absent = |name: &&String| sides.iter().all(|(_, side)| names::typed(&side.system_columns, name).is_empty());
    let Some(name) = wanted.iter().find(is_absent) else { return Ok(()) };
    let lists =
        Vec::from_iter(sides.iter().map(|(_, side)| format!("{} has {}", side.label, names::list(&side.columns))));
    Err(Error::Mismatch(format!("there is no column {name:?} for --hyp-column ({})", lists.join("; "))))
}

/// Ever longer names for a file or folder.
fn file_names(path: &Path) -> [String; 4] {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let short = if !is_stdin(path) && path.is_dir() { name(&whole) } else { stem(path) };
    let parent = whole.parent().map(name).unwrap_or_default();
    [short.clone(), format!("{parent}/{short}"), name(&whole), label(path)]
}
