//! JSON Lines, and JSON files that hold rows.

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::{Grid, Known, Table, names, toolkits};
use crate::{Error, Lines};

/// Stops a file whose keys are data from growing a column for each.
const MAX_KEYS: usize = 2000;

#[derive(Debug, thiserror::Error)]
enum JsonRowError {
    #[error("this is not valid JSON: {} at column {}", without_position(.0), .0.column())]
    Syntax(serde_json::Error),
    #[error("each line of JSON Lines must be an object, such as {{\"id\": \"u1\", \"text\": \"yes\"}}")]
    NotAnObject,
    #[error("the rows have more than {MAX_KEYS} different keys")]
    TooManyKeys,
}

/// The columns met so far. Keys that differ only in case or separators are one column.
#[derive(Default)]
struct Keys {
    columns: Vec<String>,
    places: HashMap<String, usize>,
}

impl Keys {
    fn spread(&mut self, mut object: Map<String, Value>, cells: &mut Vec<Value>) -> Result<(), JsonRowError> {
        toolkits::flatten(&mut object);
        cells.clear();
        cells.resize(self.columns.len(), Value::Null);
        for (key, value) in object {
            let place = match self.places.get(&key) {
                Some(&place) => place,
                None if self.places.len() == MAX_KEYS => {
                    return Err(JsonRowError::TooManyKeys);
                }
                None => {
                    let alike = names::typed(&self.columns, &key).into_iter().find(|&place| cells[place].is_null());
                    let place = alike.unwrap_or_else(|| {
                        self.columns.push(key.trim().to_owned());
                        cells.push(Value::Null);
                        cells.len() - 1
                    });
                    self.places.insert(key, place);
                    place
                }
            };
            cells[place] = value;
        }
        Ok(())
    }
}

fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

pub(crate) struct JsonLines {
    lines: Lines,
    keys: Keys,
}

impl JsonLines {
    pub fn open(mut lines: Lines) -> Result<Self, Error> {
        let mut keys = Keys::default();
        for (index, line) in lines.head()?.iter().enumerate() {
            Self::parse(&mut keys, line, &mut vec![]).map_err(|cause| Error::at(lines.label(), index + 1, cause))?;
        }
        if keys.columns.is_empty() {
            return Err(Error::file(lines.label(), "there are no rows"));
        }
        Ok(Self { lines, keys })
    }

    /// Returns false for a line that holds no row.
    fn parse(keys: &mut Keys, line: &str, cells: &mut Vec<Value>) -> Result<bool, JsonRowError> {
        if line.trim().is_empty() || line.starts_with("```") {
            return Ok(false);
        }
        match serde_json::from_str(line.trim_end().trim_end_matches(',')) {
            Ok(Value::Object(object)) => keys.spread(object, cells).map(|()| true),
            Ok(_) => Err(JsonRowError::NotAnObject),
            Err(error) => Err(JsonRowError::Syntax(error)),
        }
    }
}

impl Table for JsonLines {
    fn columns(&self) -> &[String] {
        &self.keys.columns
    }

    fn next(&mut self, cells: &mut Vec<Value>) -> Result<Option<usize>, Error> {
        while let Some((number, line)) = self.lines.next_numbered()? {
            if Self::parse(&mut self.keys, line, cells).map_err(|cause| self.lines.error(cause))? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }
}

/// What a JSON file turns out to hold.
pub(crate) enum JsonFile {
    Rows(Grid),
    /// The text of a recogniser's reply, or of a shape that the timed readers will refuse.
    Other(String),
}

/// Reads an array of objects, or objects one after another, as rows.
pub(crate) fn read_json(lines: Lines, known: &Known) -> Result<JsonFile, Error> {
    let label = lines.label().to_owned();
    let text = lines.whole_reply()?;
    let values: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    if values.is_err() && misheard_timed::parse_reply(&text).is_ok_and(|reply| misheard_timed::is_known_json(&reply)) {
        return Ok(JsonFile::Other(text));
    }
    let mut values = values.map_err(|error| Error::at(&label, error.line(), JsonRowError::Syntax(error)))?;
    match values.as_mut_slice() {
        [value] if misheard_timed::is_known_json(value) => return Ok(JsonFile::Other(text)),
        [Value::Array(rows)] => values = std::mem::take(rows),
        [Value::Object(object)] => {
            // A reply names its language too.
            let is_text =
                |(key, value): &(&String, &Value)| value.is_string() && !names::LANGUAGE.contains(&&*names::fold(key));
            let text_keys = object.iter().filter(is_text).map(|(key, _)| key.clone());
            if known.count(&text_keys.collect::<Vec<_>>()) < 2 {
                return Ok(JsonFile::Other(text));
            }
        }
        _ => {}
    }
    let object = |value| if let Value::Object(object) = value { Some(object) } else { None };
    let Some(objects) = values.into_iter().map(object).collect::<Option<Vec<_>>>() else {
        return Ok(JsonFile::Other(text));
    };
    Ok(JsonFile::Rows(Grid::of_objects(&label, row_lines(&text).zip(objects))?))
}

/// The line on which each outermost object of valid JSON begins.
fn row_lines(text: &str) -> impl Iterator<Item = usize> {
    let mut rest = text;
    let mut line = 1;
    std::iter::from_fn(move || {
        let start = rest.find('{')?;
        let mut objects = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<serde::de::IgnoredAny>();
        objects.next()?.ok()?;
        let end = start + objects.byte_offset();
        let first_line = line + rest[..start].matches('\n').count();
        line += rest[..end].matches('\n').count();
        rest = &rest[end..];
        Some(first_line)
    })
}

impl Grid {
    /// Objects that are in memory, each with the number that stands for its line.
    pub fn of_objects(label: &str, objects: impl Iterator<Item = (usize, Map<String, Value>)>) -> Result<Self, Error> {
        let mut keys = Keys::default();
        let mut rows = vec![];
        for (line, object) in objects {
            let mut cells = vec![];
            keys.spread(object, &mut cells).map_err(|cause| Error::at(label, line, cause))?;
            rows.push((line, cells));
        }
        if rows.is_empty() {
            return Err(Error::file(label, "there are no rows"));
        }
        Ok(Self { columns: keys.columns, rows: rows.into_iter() })
    }
}
