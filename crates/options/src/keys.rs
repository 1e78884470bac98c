//! Options by name, as a plan's keys and Python's keywords give them.

use std::fmt;

use clap::{Arg, ArgAction, Args, Command};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::ValueError;

/// One option, as its declaration describes it.
pub struct Key(Arg);

/// The options of `T`, in the order of their declaration.
pub fn keys<T: Args>() -> Vec<Key> {
    let command = T::augment_args(Command::new("options"));
    command.get_arguments().cloned().map(Key).collect()
}

impl Key {
    /// The name of the field, such as `count_spaces`.
    pub fn name(&self) -> &str {
        self.0.get_id().as_str()
    }

    /// Whether its value is a path, which a plan takes from its own folder.
    pub fn is_file(&self) -> bool {
        self.0.get_value_names().is_some_and(|names| names.iter().any(|name| name == "FILE"))
    }

    /// Whether it takes several values.
    pub fn repeats(&self) -> bool {
        matches!(self.0.get_action(), ArgAction::Append)
    }

    pub fn flag(&self) -> &Arg {
        &self.0
    }

    /// Empty unless its values are a few names.
    pub fn choices(&self) -> Vec<String> {
        if !self.0.get_action().takes_values() {
            return Vec::new();
        }
        self.0.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect()
    }

    /// The values that `given` holds. One value and a list of one are the same.
    fn items(&self, given: &Value) -> Vec<Value> {
        let items = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        let split = |item: &Value| match (item.as_str(), self.0.get_value_delimiter()) {
            (Some(text), Some(delimiter)) => text.split(delimiter).map(Value::from).collect(),
            _ => vec![item.clone()],
        };
        items.iter().flat_map(split).collect()
    }

    /// `item` as the type of this key takes it.
    fn checked<T: DeserializeOwned>(&self, item: Value) -> Result<Value, Problem> {
        let choices = self.choices();
        if !choices.is_empty() {
            return self.chosen(&item, choices);
        }
        let fits = |item: Value| {
            let value = if self.repeats() { Value::Array(vec![item.clone()]) } else { item.clone() };
            serde_json::from_value::<T>(Map::from_iter([(self.name().to_owned(), value)]).into()).map(|_| item)
        };
        // A flag knows no difference between 5 and "5", so neither does a key.
        let other_form = match &item {
            Value::Number(_) | Value::Bool(_) => Some(Value::from(item.to_string())),
            Value::String(text) => text.parse().ok().filter(|value: &Value| value.is_number() || value.is_boolean()),
            _ => None,
        };
        let problem = match fits(item).map_err(Problem::of) {
            Ok(item) => return Ok(item),
            Err(problem) => problem,
        };
        let is_switch = !self.0.get_action().takes_values();
        let problem = if is_switch { Problem::Type("give true or false".into()) } else { problem };
        match other_form.filter(|_| problem.is_wrong_type()).map(|item| fits(item).map_err(Problem::of)) {
            None | Some(Err(Problem::Type(_))) => Err(problem),
            Some(other) => other,
        }
    }

    fn chosen(&self, item: &Value, choices: Vec<String>) -> Result<Value, Problem> {
        let name = match item {
            Value::String(name) => name.as_str(),
            Value::Bool(is_on) if choices == ["on", "off"] => ["off", "on"][usize::from(*is_on)],
            _ => return Err(Problem::Type(ValueError::Choice(choices).to_string())),
        };
        let found = self.0.get_possible_values().into_iter().find(|choice| choice.matches(name, true));
        found.map(|choice| choice.get_name().into()).ok_or(Problem::Value(ValueError::Choice(choices).to_string()))
    }

    fn read<T: DeserializeOwned>(&self, given: &Value) -> Result<Option<Value>, Problem> {
        let items = self.items(given).into_iter().map(|item| self.checked::<T>(item));
        let mut items = items.collect::<Result<Vec<_>, _>>()?;
        match items.len() {
            _ if self.repeats() => Ok(Some(items.into())),
            0 | 1 => Ok(items.pop()),
            _ => Err(Problem::Type("give one value".into())),
        }
    }
}

/// What is wrong with a key.
#[derive(Debug)]
pub enum Problem {
    /// There is no such option. These are the names that there are.
    Unknown(Vec<String>),
    /// Such as a table where text is needed. The text says what to give.
    Type(String),
    /// Of the right type, and not allowed.
    Value(String),
}

impl Problem {
    fn of(error: serde_json::Error) -> Self {
        let cause = error.to_string();
        // Serde tells the two apart only by these words.
        if cause.starts_with("invalid type") { Self::Type(cause) } else { Self::Value(cause) }
    }

    pub fn is_wrong_type(&self) -> bool {
        matches!(self, Self::Type(_))
    }
}

#[derive(Debug)]
pub struct KeyError {
    pub key: String,
    /// The value, as a message quotes it.
    pub given: String,
    pub problem: Problem,
}

impl fmt::Display for KeyError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        let given = &self.given;
        match &self.problem {
            Problem::Unknown(names) => write!(out, "`{key}` is not a setting; the settings are {}", names.join(", ")),
            Problem::Type(cause) | Problem::Value(cause) => write!(out, "`{key}` cannot be {given:.60}: {cause}"),
        }
    }
}

impl std::error::Error for KeyError {}

/// Reads options from their names and values. A name that is absent or null keeps its default, so `T` needs
/// `#[serde(default)]`, as does each struct that is flattened into it.
pub fn from_keys<T: Args + DeserializeOwned>(given: &Map<String, Value>) -> Result<T, KeyError> {
    let keys = keys::<T>();
    let mut checked = Map::new();
    for (name, value) in given {
        let quoted = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let error = |problem| KeyError { key: name.clone(), given: quoted(), problem };
        let Some(key) = keys.iter().find(|key| key.name() == name) else {
            return Err(error(Problem::Unknown(keys.iter().map(|key| key.name().to_owned()).collect())));
        };
        if !value.is_null() {
            checked.extend(key.read::<T>(value).map_err(error)?.map(|value| (name.clone(), value)));
        }
    }
    Ok(serde_json::from_value(checked.into()).expect("each key was read alone, and no key depends on another"))
}
