//! The names of the systems.

use std::path::{Path, PathBuf};

use crate::format::{is_stdin, label, stem};

/// Names each system, given its file and, in a table, its column. Equal names are made longer until they differ.
pub(crate) fn name_systems(systems: &[(&PathBuf, Option<&String>)], single_table: bool) -> Vec<String> {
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

/// Ever longer names for a file or folder.
fn file_names(path: &Path) -> [String; 4] {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let short = if !is_stdin(path) && path.is_dir() { name(&whole) } else { stem(path) };
    let parent = whole.parent().map(name).unwrap_or_default();
    [short.clone(), format!("{parent}/{short}"), name(&whole), label(path)]
}
