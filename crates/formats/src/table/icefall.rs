//! icefall's `recogs-*.txt`: a line `ID:<TAB>ref=[...]` and a line `ID:<TAB>hyp=[...]` for each cut.

use serde_json::Value;

use super::Table;
use crate::{Error, Lines};

const LAYOUT: &str = "icefall writes `ID: ref=['A', 'B']` and then `ID: hyp=['A', 'B']`";

#[derive(Debug, thiserror::Error)]
enum IcefallError {
    #[error("this line cannot be read; {LAYOUT}")]
    Layout,
    #[error("the ref of {0:?} is not followed by its hyp; {LAYOUT}")]
    NoHypothesis(String),
}

/// The id, the key and the value of a line.
pub(crate) fn split(line: &str) -> Option<(&str, &str, &str)> {
    let (id, rest) = line.trim().split_once(char::is_whitespace)?;
    let (key, value) = rest.trim_start().split_once('=')?;
    ["ref", "hyp", "timestamp_ref", "timestamp_hyp"].contains(&key).then_some((id.strip_suffix(':')?, key, value))
}

pub(crate) struct Icefall {
    lines: Lines,
    columns: [String; 3],
}

type IdAndText = Result<(String, String), IcefallError>;

impl Icefall {
    pub fn new(lines: Lines) -> Self {
        Self { lines, columns: ["id", "ref", "hyp"].map(String::from) }
    }

    /// The id and text of the next line that has words, which must have this key.
    fn next_text(&mut self, wanted: &str) -> Result<Option<IdAndText>, Error> {
        while let Some(line) = self.lines.next_line()? {
            match split(line) {
                Some((_, key, _)) if key.starts_with("timestamp") => {}
                Some((id, key, value)) if key == wanted => {
                    return Ok(Some(words(value).map(|text| (id.to_owned(), text)).ok_or(IcefallError::Layout)));
                }
                _ if line.trim().is_empty() => {}
                _ => return Ok(Some(Err(IcefallError::Layout))),
            }
        }
        Ok(None)
    }
}

impl Table for Icefall {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn next(&mut self, cells: &mut Vec<Value>) -> Result<Option<usize>, Error> {
        let Some(reference) = self.next_text("ref")? else { return Ok(None) };
        let (id, reference) = reference.map_err(|cause| self.lines.error(cause))?;
        let line = self.lines.number();
        let hypothesis = self.next_text("hyp")?.transpose().map_err(|cause| self.lines.error(cause))?;
        let hypothesis = hypothesis.filter(|(other, _)| *other == id);
        let Some((_, hypothesis)) = hypothesis else { return Err(self.lines.error(IcefallError::NoHypothesis(id))) };
        *cells = vec![id.into(), reference.into(), hypothesis.into()];
        Ok(Some(line))
    }
}

/// A list of strings as Python prints it, joined by spaces. Some recipes print the text itself.
fn words(value: &str) -> Option<String> {
    let Some(list) = value.strip_prefix('[').filter(|rest| rest.starts_with(['\'', '"', ']'])) else {
        return Some(value.to_owned());
    };
    let mut words = Vec::new();
    let mut chars = list.strip_suffix(']')?.chars();
    while let Some(quote) = chars.find(|c| !", ".contains(*c)) {
        let mut word = String::new();
        loop {
            match chars.next().filter(|_| "'\"".contains(quote))? {
                '\\' => word.push(escaped(&mut chars)?),
                c if c == quote => break,
                c => word.push(c),
            }
        }
        words.push(word);
    }
    Some(words.join(" "))
}

/// The character after a backslash.
fn escaped(chars: &mut std::str::Chars) -> Option<char> {
    let digits = match chars.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        'n' | 'r' | 't' => return Some(' '),
        c => return Some(c),
    };
    char::from_u32(u32::from_str_radix(&String::from_iter(chars.take(digits)), 16).ok()?)
}
