//! Keywords as options. Their names, values and defaults are those that `misheard-options` declares.

use misheard_core::Settings;
use misheard_options::{Args, KeyError, Loading, Missing, Problem, ScoringOptions, from_keys};
use misheard_timed::Markup;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::errors::bad_value;

/// Far more than any option has, and it ends a list that holds itself.
const MAX_DEPTH: usize = 8;

/// How a `Scorer` scores.
pub(crate) struct Options {
    pub settings: Settings,
    pub markup: Markup,
    pub refuse_missing: bool,
    pub threads: Option<usize>,
}

impl Options {
    pub(crate) fn read(keywords: &Bound<'_, PyDict>, threads: Option<usize>) -> PyResult<Self> {
        let scoring: ScoringOptions = from_keywords(keywords)?;
        Ok(Self {
            settings: scoring.settings_with(Loading { threads, downloads: None }).map_err(bad_value)?,
            markup: scoring.markup(),
            refuse_missing: scoring.missing == Missing::Error,
            threads,
        })
    }
}

/// A keyword that is `None` keeps its default.
pub(crate) fn from_keywords<T: Args + DeserializeOwned>(keywords: &Bound<'_, PyDict>) -> PyResult<T> {
    from_keys(&as_keys(keywords)?).map_err(|KeyError { key, problem, .. }| match problem {
        Problem::Unknown(_) => PyTypeError::new_err(format!("there is no option {key:?}")),
        Problem::Type(cause) => PyTypeError::new_err(refusal(keywords, &key, &cause)),
        Problem::Value(cause) => PyValueError::new_err(refusal(keywords, &key, &cause)),
    })
}

pub(crate) fn as_keys(keywords: &Bound<'_, PyDict>) -> PyResult<Map<String, Value>> {
    let mut keys = Map::new();
    for (name, value) in keywords {
        let name: String = name.extract()?;
        let no_such_type = || PyTypeError::new_err(refusal(keywords, &name, "no option takes this type"));
        let value = json(&value, 0).ok_or_else(no_such_type)?;
        keys.insert(name, value);
    }
    Ok(keys)
}

fn refusal(keywords: &Bound<'_, PyDict>, name: &str, cause: &str) -> String {
    let given = keywords.as_any().get_item(name).and_then(|value| value.repr());
    format!("{name} cannot be {:.60}: {cause}", given.map(|text| text.to_string()).unwrap_or_default())
}

fn json(value: &Bound<'_, PyAny>, depth: usize) -> Option<Value> {
    let inner = |item: Bound<'_, PyAny>| json(&item, depth + 1);
    if depth > MAX_DEPTH {
        None
    } else if value.is_none() {
        Some(Value::Null)
    } else if value.is_instance_of::<PyString>() {
        value.extract::<String>().ok().map(Value::from)
    } else if let Ok(switch) = value.extract::<bool>() {
        Some(switch.into())
    } else if let Ok(number) = value.extract::<i64>() {
        Some(number.into())
    } else if let Ok(number) = value.extract::<f64>() {
        // JSON would make null of a NaN, which would pass for the default.
        Some(if number.is_finite() { number.into() } else { number.to_string().into() })
    } else if let Ok(members) = value.cast::<PyDict>() {
        members.iter().map(|(name, item)| Some((name.extract::<String>().ok()?, inner(item)?))).collect()
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        value.try_iter().ok()?.map(|item| inner(item.ok()?)).collect()
    } else {
        value.extract::<std::path::PathBuf>().ok()?.to_str().map(Value::from)
    }
}
