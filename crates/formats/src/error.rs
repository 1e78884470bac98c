//! What can go wrong in reading.

use std::fmt::Display;

/// Why the input could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One file is at fault. The cause gives the remedy, where there is one.
    #[error("{path}{}: {cause}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    File { path: String, line: Option<usize>, cause: String },
    /// `first_line` is 0 where rows have no lines.
    #[error("{}", repeated_id(path, id, *line, *first_line))]
    RepeatedId { path: String, id: String, line: usize, first_line: usize },
    /// The files do not fit each other, or the options.
    #[error("{0}")]
    Mismatch(String),
    #[error(transparent)]
    Core(#[from] misheard_core::Error),
}

impl Error {
    pub fn file(path: &str, cause: impl Display) -> Self {
        Self::at(path, 0, cause)
    }

    /// Line 0 stands for a row that has no line, such as a whole document.
    pub fn at(path: &str, line: usize, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), line: (line > 0).then_some(line), cause: cause.to_string() }
    }

    pub(crate) fn timed(path: &str, error: misheard_timed::ParseError) -> Self {
        Self::File { path: path.to_owned(), line: error.line, cause: error.cause.to_string() }
    }
}

fn repeated_id(path: &str, id: &str, line: usize, first_line: usize) -> Error {
    let place = if first_line > 0 { format!("on line {first_line} too") } else { "used twice".to_owned() };
    let remedy =
        "give each row its own, choose a table's column with --id-column, or give score --repeated-ids first or last";
    Error::at(path, line, format!("the id {id:?} is {place}; {remedy}"))
}

/// A count of things to warn of, with the first few.
#[derive(Default)]
pub struct Tally {
    pub count: u64,
    first: Vec<String>,
}

impl Tally {
    const SHOWN: usize = 5;

    pub fn add(&mut self, name: &str) {
        self.count += 1;
        if self.first.len() < Self::SHOWN {
            self.first.push(name.to_owned());
        }
    }

    /// Such as "a.txt: 2 rows with no text: u1, u2". `things` is the singular and the plural.
    pub fn message(&self, path: &str, things: [&str; 2], what: &str) -> Option<String> {
        self.counted(things, what).map(|counted| format!("{path}: {counted}"))
    }

    /// The same, of no one file.
    pub fn counted(&self, things: [&str; 2], what: &str) -> Option<String> {
        let things = things[usize::from(self.count != 1)];
        let more = if self.count > Self::SHOWN as u64 { ", …" } else { "" };
        (self.count > 0).then(|| format!("{} {things} {what}: {}{more}", self.count, self.first.join(", ")))
    }
}
