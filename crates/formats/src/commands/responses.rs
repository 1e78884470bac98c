//! What a system answered, for a caller that holds the labels itself.

use std::path::Path;

use misheard_core::commands::{Label, Prediction};
use serde_json::{Map, Value};

use super::TurnError;
use super::columns::{self, Columns};
use super::sheet::{Row, Sheet, Turn};
use super::{CommandOptions, TableInput, bare_slots, cells};
use crate::detect::open_table_as;
use crate::format::label;
use crate::options::Role;
use crate::pair::Keys;
use crate::{Error, InputOptions, InputReport};

/// A prediction row.
pub struct Response {
    pub said: Prediction,
    /// True where the row itself says that there was no response.
    pub unanswered: bool,
}

impl Response {
    /// Whether `path` is a table of predictions, and not of transcripts alone.
    pub fn are_in(path: &Path, options: &InputOptions) -> bool {
        let format = Role::Hypothesis.format(options);
        path.is_file()
            && format.is_none_or(|format| format.is_table())
            && open_table_as(path, format, &columns::known(options))
                .is_ok_and(|table| columns::has_predicted_intent(table.columns()))
    }

    /// A single row, which needs no id. `None` if it has no intent.
    pub fn of(object: &Map<String, Value>) -> Result<Option<Self>, TurnError> {
        if !columns::has_predicted_intent(&Vec::from_iter(object.keys().cloned())) {
            return Ok(None);
        }
        let mut object = object.clone();
        object.insert("id".into(), Value::Null);
        let (names, cells): (Vec<_>, Vec<_>) = object.into_iter().unzip();
        let columns = Columns::find(&names, Role::Hypothesis, &InputOptions::default())?;
        let Turn { mut said, unanswered, .. } = Row { cells: &cells, names: &names, columns: &columns }.turn(1)?;
        said.intent.take_if(|name| cells::is_no_intent(name));
        Ok(Some(Self { said, unanswered }))
    }
}

/// The row of each of `labels`, which come from `origin`, paired as `commands` pairs them.
pub fn read_responses(
    origin: &Path,
    labels: impl Iterator<Item = Label>,
    path: &Path,
    options: &CommandOptions,
) -> Result<(Vec<Option<Response>>, InputReport), Error> {
    let mut report = InputReport::default();
    let mut keys = Keys::default();
    let mut known = Sheet { label: label(origin), names_its_slots: true, ..Sheet::default() };
    for (Label { id, slots, .. }, line) in labels.zip(1..) {
        let repeated = |_| Error::file(&known.label, format!("the id {id:?} has two rows"));
        known.ids.insert(keys.of(&id), line).map_err(repeated)?;
        known.turns.push(Turn { id, line, said: Prediction { slots, ..Prediction::default() }, ..Turn::default() });
    }
    let mut sheet = Sheet::read(&TableInput::File(path.to_owned()), Role::Hypothesis, &options.input, &mut report)?;
    bare_slots::settle(&mut known, vec![&mut sheet], options, &mut report)?;
    let mut unanswered = vec![false; known.turns.len()];
    for turn in &mut sheet.turns {
        let Some(row) = known.ids.number(keys.of(&turn.id)) else { continue };
        unanswered[row] = std::mem::take(&mut turn.unanswered);
    }
    let paired = super::pair(&known, label(path), sheet, &options.input, &mut report)?.predictions;
    let responses =
        paired.into_iter().zip(unanswered).map(|(said, unanswered)| Some(Response { said: said?, unanswered }));
    Ok((responses.collect(), report))
}
