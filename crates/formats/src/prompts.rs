//! Sentences or commands for speakers to read: one a line, or a table with a text column.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value};

use crate::detect::Probe;
use crate::format::label;
use crate::further_columns::further_columns;
use crate::lists::unguard;
use crate::options::Role;
use crate::table::{Known, Table, names, text};
use crate::{Error, InputOptions, Lines};

const COLUMNS: names::Names = &["prompt", "command", "phrase", "utterance"];
const MAX_PROMPTS: usize = 10_000;
const MAX_PROMPT_CHARS: usize = 1000;

#[derive(Debug, thiserror::Error)]
enum PromptError {
    #[error("no column holds the prompts; call it text. The columns are: {0}")]
    NoColumn(String),
    #[error("the row has no text to read")]
    NoText,
    #[error("the prompt is over the limit of {MAX_PROMPT_CHARS} characters; give one sentence a line")]
    TooLong,
    #[error("the list is over the limit of {MAX_PROMPTS} prompts")]
    TooMany,
    #[error("the id {0:?} is on line {1} too; give each prompt its own")]
    RepeatedId(String, usize),
    #[error("the list has no prompts")]
    Empty,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub id: Option<String>,
    pub text: String,
    pub language: Option<String>,
    /// Such as a command's intent and slots.
    pub columns: Map<String, Value>,
    line: usize,
}

pub fn read_prompts(path: &Path) -> Result<Vec<Prompt>, Error> {
    let name = label(path);
    let known = Known::transcripts(&InputOptions::default()).and(COLUMNS).and(&["intent"]);
    let mut probe = Probe::new(path, Role::Meta, None, &known)?;
    let prompts = match probe.plan.format.is_table() {
        true => of_table(probe.only_table(&known)?, &name)?,
        false => of_lines(probe.lines()?)?,
    };
    let mut lines_of_ids = HashMap::new();
    for (index, prompt) in prompts.iter().enumerate() {
        let first = prompt.id.as_ref().and_then(|id| Some((id, lines_of_ids.insert(id, prompt.line)?)));
        let cause = match first {
            Some((id, line)) => PromptError::RepeatedId(id.clone(), line),
            None if index == MAX_PROMPTS => PromptError::TooMany,
            None if prompt.text.is_empty() => PromptError::NoText,
            None if prompt.text.chars().count() > MAX_PROMPT_CHARS => PromptError::TooLong,
            None => continue,
        };
        return Err(Error::at(&name, prompt.line, cause));
    }
    if prompts.is_empty() { Err(Error::file(&name, PromptError::Empty)) } else { Ok(prompts) }
}

fn of_lines(mut lines: Lines) -> Result<Vec<Prompt>, Error> {
    let mut prompts = Vec::new();
    while let Some((line, text)) = lines.next_numbered()?.filter(|_| prompts.len() <= MAX_PROMPTS) {
        if !text.trim().is_empty() {
            prompts.push(Prompt { text: text.trim().to_owned(), line, ..Prompt::default() });
        }
    }
    Ok(prompts)
}

fn of_table(mut table: Box<dyn Table>, name: &str) -> Result<Vec<Prompt>, Error> {
    let mut prompts = Vec::new();
    let mut row = Vec::new();
    while let Some(line) = table.next(&mut row)?.filter(|_| prompts.len() <= MAX_PROMPTS) {
        if row.iter().all(|cell| text(cell).is_empty()) {
            continue;
        }
        let header = table.columns();
        let found = names::first(header, &[names::TEXT, COLUMNS, names::REFERENCE].concat());
        let column = found.ok_or_else(|| Error::file(name, PromptError::NoColumn(names::list(header))))?;
        let filled =
            |usual| Some(text(&row[names::first(header, usual)?]).into_owned()).filter(|cell| !cell.is_empty());
        let mut columns = further_columns(header, &row);
        columns.shift_remove(&header[column]);
        prompts.push(Prompt {
            id: filled(names::ID),
            text: unguard(&text(&row[column])).to_owned(),
            language: filled(names::LANGUAGE),
            columns,
            line,
        });
    }
    Ok(prompts)
}
