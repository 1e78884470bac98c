//! A folder with a file for each document or recording.

use std::fs;
use std::path::{Path, PathBuf};

use misheard_timed::{Markup, NotProse};

use super::text::read_document;
use super::{Record, Source};
use crate::detect::ends_of;
use crate::error::Tally;
use crate::format::{extension, label, stem};
use crate::options::Role;
use crate::{Error, Format, Lines};

/// Also ends a loop of symbolic links.
const MAX_DEPTH: usize = 16;
pub(super) const ENTITY_TAGS: &str = "wer_tag.json";
pub(super) const SPOKEN_FORMS: &str = "norm.json";

/// Read only where they are asked for or alone, since a table beside transcripts mostly lists them.
const TABLES: [Format; 2] = [Format::Tsv, Format::Csv];
/// If none of this many documents is more than prose, the others are not looked into.
const DOCUMENTS_TRIED: usize = 20;

pub(super) struct Member {
    /// The path inside the folder, without its ending.
    pub name: String,
    pub path: PathBuf,
    /// `Document`, a timed format, or a table of segments.
    pub format: Format,
}

/// The folder's transcripts in the order of their names, and a warning of any other files.
pub(super) fn list(folder: &Path, role: Role, given: Option<Format>) -> Result<(Vec<Member>, Option<String>), Error> {
    let label = label(folder);
    let flag = role.format_flag();
    if let Some(format) =
        given.filter(|format| !TABLES.contains(format) && *format != Format::Document && format.timed().is_none())
    {
        return Err(Error::file(
            &label,
            format!("a folder holds documents or timed files, not {format}; change {flag}"),
        ));
    }
    let mut files = vec![];
    walk(folder, "", 0, &mut files)?;
    files.sort();
    let only_tables =
        files.iter().all(|(_, path)| Format::of_path(path).is_some_and(|format| TABLES.contains(&format)));
    let mut members: Vec<Member> = vec![];
    let mut skipped = Tally::default();
    for (name, path) in files.into_iter().filter(|(_, path)| !is_sidecar(path)) {
        let found = match extension(&path).as_str() {
            "txt" if given == Some(Format::Turns) => given,
            "txt" | "lab" => Some(Format::Document),
            "tsv" | "csv" if only_tables || given.is_some() => Format::of_path(&path),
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

/// Finds the documents that are in a timed format. Returns a warning of the first other that is not only speech.
pub(super) fn look_into_documents(members: &mut [Member], given: Option<Format>) -> Result<Option<String>, Error> {
    let mut warning = None;
    let mut are_prose = true;
    for (at, member) in members.iter_mut().filter(|member| member.format == Format::Document).enumerate() {
        if are_prose && at == DOCUMENTS_TRIED {
            break;
        }
        let head = ends_of(&Lines::open(&member.path)?.head()?).join("\n") + "\n";
        let timed = misheard_timed::sniff(&head).and_then(Format::of_timed).filter(|_| given.is_none());
        let doubt = misheard_timed::not_prose(&head).filter(|_| timed.is_none());
        if let Some(cause @ NotProse::Document(_)) = doubt.filter(|_| given.is_none()) {
            return Err(Error::file(&label(&member.path), cause));
        }
        member.format = timed.unwrap_or(Format::Document);
        are_prose &= timed.is_none();
        warning = warning.or(doubt.map(|doubt| format!("{}: {doubt}", label(&member.path))));
    }
    Ok(warning)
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
