//! The YAML as written. Unknown keys are refused, because a misspelt one would change results unseen.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_saphyr::{Spanned, UserMessageFormatter};

use crate::Error;
use crate::range::NumberRange;

const MAX_BYTES: usize = 4 << 20;

pub(crate) type Text = Spanned<String>;
pub(crate) type Named<T> = BTreeMap<String, Spanned<T>>;
/// A key that hassil knows, and that has no bearing on the intent or its slots.
pub(crate) type Unused = Option<IgnoredAny>;

pub(crate) fn line<T>(value: &Spanned<T>) -> usize {
    value.defined.line() as usize
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct File {
    #[serde(skip_serializing)]
    pub language: Option<Text>,
    pub intents: Named<Intent>,
    pub lists: Named<List>,
    pub expansion_rules: Named<String>,
    pub skip_words: Vec<String>,
    /// Our own key. Locks hold digests of this struct, so a key that is added must be left out while it is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub block_words: Vec<String>,
    pub settings: Settings,
    #[serde(skip_serializing)]
    responses: Unused,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub ignore_whitespace: bool,
    #[serde(skip_serializing)]
    filter_with_regex: Unused,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Intent {
    pub data: Vec<Spanned<Block>>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Block {
    pub sentences: Vec<Text>,
    pub slots: Named<serde_json::Value>,
    pub lists: Named<List>,
    pub expansion_rules: Named<String>,
    pub required_keywords: Vec<String>,
    #[serde(skip_serializing)]
    pub requires_context: Named<serde_json::Value>,
    #[serde(skip_serializing)]
    pub excludes_context: Named<serde_json::Value>,
    #[serde(skip_serializing)]
    response: Unused,
    #[serde(skip_serializing)]
    metadata: Unused,
    #[serde(skip_serializing)]
    example: Unused,
    #[serde(skip_serializing)]
    settings: Unused,
    #[serde(skip_serializing)]
    inferred_domain: Unused,
    #[serde(skip_serializing)]
    name_domains: Unused,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct List {
    pub values: Option<Vec<Spanned<Entry>>>,
    pub range: Option<NumberRange>,
    pub wildcard: bool,
}

impl List {
    /// The list that a name such as `1..100` stands for.
    pub(crate) fn inline(name: &str) -> Option<Self> {
        NumberRange::inline(name).map(|range| Self { range: Some(range), ..Self::default() })
    }
}

/// A list's value: its text alone, or a mapping with `in` and `out`.
#[derive(Serialize)]
pub(crate) struct Entry(pub InOut);

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InOut {
    #[serde(rename = "in")]
    pub said: String,
    pub out: Option<serde_json::Value>,
    #[serde(rename = "context", skip_serializing)]
    _context: Unused,
    #[serde(rename = "metadata", skip_serializing)]
    _metadata: Unused,
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = InOut;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("text (in quotes, if it looks like a number), or `in` and `out`")
            }

            fn visit_str<E>(self, text: &str) -> Result<InOut, E> {
                Ok(InOut { said: text.to_owned(), out: None, _context: None, _metadata: None })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<InOut, A::Error> {
                InOut::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

impl File {
    pub(crate) fn parse(yaml: &str) -> Result<Self, Error> {
        if yaml.len() > MAX_BYTES {
            return Err(Error::new(format!("the grammar is larger than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        // Under YAML 1.1 the values `on` and `off` would be booleans.
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        let file: Self = serde_saphyr::from_str_with_options(yaml, options).map_err(|error| {
            let message = error.render_with_formatter(&UserMessageFormatter);
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0);
            Error::at(error.location().map_or(0, |location| location.line() as usize), cause)
        })?;
        if file.intents.is_empty() {
            return Err(Error::new("the grammar has no `intents`"));
        }
        Ok(file)
    }
}

/// A slot's value as text.
pub(crate) fn slot_value(value: &serde_json::Value, line: usize) -> Result<String, Error> {
    match value {
        serde_json::Value::String(text) => Ok(text.clone()),
        serde_json::Value::Number(_) | serde_json::Value::Bool(_) => Ok(value.to_string()),
        _ => Err(Error::at(line, format!("the slot value {value} is not supported; give one text, number or boolean"))),
    }
}
