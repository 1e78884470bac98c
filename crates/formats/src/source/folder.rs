//! A folder with a file for each document or recording.

use std::fs;
use std::path::{Path, PathBuf};

use misheard_timed::Markup;

use super::text::read_document;
use super::{Record, Source};
use crate::error::Tally;
use crate::format::{extension, label, stem};
use crate::options::Role;
use crate::{Error, Format, Lines};

/// Also ends a loop of symbolic links.
const MAX_DEPTH: usize = 16;
pub(super) const ENTITY_TAGS: &str = "wer_tag.json";
pub(super) const SPOKEN_FORMS: &str = "norm.json";

pub(super) struct Member {
    /// The path inside the folder, without its ending.
    pub name: String,
    pub path: PathBuf,
    /// `Document`, or a timed format.
    pub format: Format,
}

/// The folder's transcripts in the order of their names, and a warning of any other files.
pub(super) fn list(folder: &Path, role: Role, given: Option<Format>) -> Result<(Vec<Member>, Option<String>), Error> {
    let label = label(folder);
    let flag = role.format_flag();
    if let Some(format) = given.filter(|format| *format != Format::Document && format.timed().is_none()) {
        return Err(Error::file(
            &label,
            format!("a folder holds documents or timed files, not {format}; change {flag}"),
        ));
    }
    let mut files = vec![];
    walk(folder, "", 0, &mut files)?;
    files.sort();
    let mut members: Vec<Member> = vec![];
    let mut skipped = Tally::default();
    for (name, path) in files.into_iter().filter(|(_, path)| !is_sidecar(path)) {
        let found = match extension(&path).as_str() {
            "txt" | "lab" => Some(Format::Document),
            "json" if given == Some(Format::Seglst) => given,
            _ => Format::of_path(&path).filter(|format| format.timed().is_some()),
        };
        let Some(format) = found.filter(|found| given.is_none_or(|given| given == *found)) else {
            skipped.add(&path.strip_prefix(folder).unwrap_or(&path).display().to_string());
            continue;
        };
        if let Some(twin) = members.last().filter(|last| last.name == name) {
            let a = twin.path.display();
            let b = path.display();
            return Err(Error::file(&label, format!("{a} and {b} have the same id; choose one kind with {flag}")));
        }
        members.push(Member { name, path, format });
    }
    if members.is_empty() {
        let wanted = given.map_or(".txt files or timed transcripts".to_owned(), |format| format!("{format} files"));
        return Err(Error::file(&label, format!("the folder holds no {wanted}")));
    }
    Ok((members, skipped.message(&label, ["file", "files"], "of another kind left out")))
}

pub(crate) fn walk(folder: &Path, prefix: &str, depth: usize, files: &mut Vec<(String, PathBuf)>) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(Error::file(&label(folder), format!("folders are nested more than {MAX_DEPTH} deep")));
    }
    let unreadable = |error| Error::file(&label(folder), error);
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() {
            walk(&path, &format!("{prefix}{name}/"), depth + 1, files)?;
        } else {
            files.push((format!("{prefix}{}", stem(&path)), path));
        }
    }
    Ok(())
}

fn is_sidecar(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [ENTITY_TAGS, SPOKEN_FORMS].iter().any(|ending| name.strip_suffix(ending).is_some_and(|id| id.ends_with('.')))
}

/// Reads one file at a time.
pub(super) struct Documents {
    pub members: std::vec::IntoIter<Member>,
    pub markup: Markup,
}

impl Source for Documents {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        let Some(member) = self.members.next() else { return Ok(false) };
        read_document(Lines::open(&member.path)?, &member.name, self.markup, record).map(|()| true)
    }
}
