//! A plan that flags or Python's arguments describe. It is written out as TOML, since the bench's folder stores that.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::table::{Source, Table};
use super::{Condition, Plan, PlannedSystem};
use crate::{Error, Result};

type Keys = Map<String, Value>;

/// Its paths start at the working folder.
pub struct Draft {
    name: String,
    text: String,
    labels: Vec<(usize, String)>,
}

impl Draft {
    /// `keys` are those above the first table.
    pub fn new(name: &str, keys: &Keys) -> Self {
        Self { name: name.to_owned(), text: lines(keys), labels: vec![(0, name.to_owned())] }
    }

    /// Adds a `[[heading]]`, which messages call `label`.
    pub fn add(&mut self, heading: &str, label: String, keys: &Keys) {
        self.text.push('\n');
        self.labels.push((self.text.len(), label));
        self.text += &format!("[[{heading}]]\n{}", lines(keys));
    }

    /// Adds a system whose keys are written on one line, with commas between them.
    pub fn add_inline_system(&mut self, inline: &str) -> Result<()> {
        let inner = inline.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(inline);
        let text = format!("system = {{ {inner} }}");
        let source = Source { name: String::new(), text, folder: PathBuf::new(), labels: Vec::new() };
        let table = Table::parse(&Arc::new(source)).map_err(|_| Error::InlineSystem)?;
        let keys = table.keys["system"].as_object().ok_or(Error::InlineSystem)?;
        self.add("system", "--system".into(), keys);
        Ok(())
    }

    fn into_source(self) -> Result<Source> {
        let folder = std::env::current_dir().map_err(|error| Error::file(".".as_ref(), error))?;
        Ok(Source { name: self.name, text: self.text, folder, labels: self.labels })
    }

    pub fn into_plan(self) -> Result<Plan> {
        Plan::of_source(Arc::new(self.into_source()?))
    }
}

/// A system for use outside a bench, with the language that its plan gives.
pub struct LoneSystem {
    pub planned: PlannedSystem,
    pub language: Option<String>,
}

impl LoneSystem {
    pub fn of_inline(inline: &str) -> Result<Self> {
        let mut draft = Draft::new("--system", &Keys::new());
        draft.add_inline_system(inline)?;
        Self::find(draft.into_source()?, None)
    }

    /// Nothing else of the plan is read, so it needs no set.
    pub fn of_plan(path: &std::path::Path, name: Option<&str>) -> Result<Self> {
        Self::find(Source::read(path)?, name)
    }

    fn find(source: Source, name: Option<&str>) -> Result<Self> {
        let mut top = Table::parse(&Arc::new(source))?;
        let language = top.keys.get("lang").and_then(Value::as_str).map(str::to_owned);
        let clean = [Condition::clean(top.location.clone())];
        let tables = top.take_sections("system")?.into_iter().filter(|table| !table.keys.contains_key("outputs"));
        let mut systems = tables.map(|table| PlannedSystem::read(table, &clean)).collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(systems.iter().map(|system| system.name.as_str())).join(", ");
        systems.retain(|system| name.is_none_or(|name| system.name == name));
        match <[_; 1]>::try_from(systems) {
            Ok([planned]) => Ok(Self { planned, language }),
            Err(_) if names.is_empty() => Err(top.location.error("there is no system here that takes audio")),
            Err(_) => Err(top.location.error(format!("give --system the name of one of these: {names}"))),
        }
    }
}

/// A key that is null keeps its default.
fn pairs(keys: &Keys) -> impl Iterator<Item = String> {
    keys.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| {
        let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        format!("{} = {}", if is_bare { name.clone() } else { toml_of(&name.as_str().into()) }, toml_of(value))
    })
}

fn lines(keys: &Keys) -> String {
    pairs(keys).map(|pair| pair + "\n").collect()
}

fn toml_of(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(toml_of)).join(", ")),
        Value::Object(keys) => format!("{{ {} }}", Vec::from_iter(pairs(keys)).join(", ")),
        // JSON writes these as TOML does, but for one character that only TOML must escape.
        plain => plain.to_string().replace('\u{7f}', "\\u007f"),
    }
}
