//! TOML tables whose keys remember their lines, so that every mistake can name one.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};
use clap::{Args, FromArgMatches};
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::de::{DeTable, DeValue};

/// A plan's text, and where it stands.
pub struct Source {
    pub name: String,
    pub text: String,
    /// Absolute. Paths in the plan start here.
    pub folder: PathBuf,
}

#[derive(Clone)]
pub struct Place {
    source: Arc<Source>,
    byte: usize,
}

impl Place {
    fn of(source: &Arc<Source>, byte: usize) -> Self {
        Self { source: Arc::clone(source), byte }
    }

    pub fn fault(&self, cause: impl Display) -> Error {
        let line = self.source.text.bytes().take(self.byte).filter(|&byte| byte == b'\n').count() + 1;
        anyhow!("{}, line {line}: {cause}", self.source.name)
    }

    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    /// A path as the plan writes it, with `~` and `${VARIABLE}` filled in.
    pub fn path(&self, written: &str) -> Result<PathBuf> {
        let filled = shellexpand::full(written)
            .map_err(|error| self.fault(format!("the environment variable {} is not set", error.var_name)))?;
        Ok(self.source.folder.join(&*filled))
    }

    pub fn existing(&self, written: &str) -> Result<PathBuf> {
        let path = self.path(written)?;
        std::fs::metadata(&path).map_err(|error| self.fault(format!("{}: {error}", path.display())))?;
        Ok(path)
    }
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub value: Value,
    pub place: Place,
    /// The value's own tables: one for `[name]`, and each of `[[name]]`.
    tables: Vec<Table>,
}

impl Entry {
    /// `what` ends the sentence "it must be".
    pub fn read<T: DeserializeOwned>(&self, what: &str) -> Result<T> {
        T::deserialize(&self.value).map_err(|_| self.must_be(what))
    }

    /// One value, or a list of them.
    pub fn list<T: DeserializeOwned>(&self, what: &str) -> Result<Vec<T>> {
        if self.value.is_array() { self.read(what) } else { Ok(vec![self.read(what)?]) }
    }

    pub fn numbers(&self, least: f64, most: f64, unit: &str) -> Result<Vec<f64>> {
        let what = format!("{unit} from {least} to {most}");
        let numbers: Vec<f64> = self.list(&what)?;
        let fits = !numbers.is_empty() && numbers.iter().all(|number| (least..=most).contains(number));
        if fits { Ok(numbers) } else { Err(self.must_be(&what)) }
    }

    pub fn number(&self, least: f64, most: f64, unit: &str) -> Result<f64> {
        match self.numbers(least, most, unit)?[..] {
            [number] => Ok(number),
            _ => Err(self.must_be("one number")),
        }
    }

    pub fn must_be(&self, what: &str) -> Error {
        self.place.fault(format!("`{}` must be {what}", self.name))
    }

    pub fn fault(&self, cause: impl Display) -> Error {
        self.place.fault(cause)
    }
}

#[derive(Clone)]
pub struct Table {
    pub place: Place,
    pub entries: Vec<Entry>,
    asked: Vec<String>,
}

impl Table {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            Place::of(source, error.span().map_or(0, |span| span.start)).fault(error.message().trim_end())
        })?;
        Self::new(table.get_ref(), Place::of(source, 0))
    }

    fn new(table: &DeTable, place: Place) -> Result<Self> {
        let mut pairs = Vec::from_iter(table);
        let mut entries = Vec::new();
        let mut names = HashSet::new();
        pairs.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in pairs {
            let at = |byte| Place::of(&place.source, byte);
            let members = value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array);
            let tables = members.iter().filter_map(|each| Some((each.get_ref().as_table()?, at(each.span().start))));
            let tables = tables.map(|(table, place)| Self::new(table, place)).collect::<Result<_>>()?;
            let name = key.get_ref().to_lowercase().replace('-', "_");
            let place = at(key.span().start);
            if !names.insert(name.clone()) {
                return Err(place.fault(format!("`{name}` is given twice")));
            }
            entries.push(Entry { name, value: plain(value.get_ref()), place, tables });
        }
        Ok(Self { place, entries, asked: Vec::new() })
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn take(&mut self, name: &str) -> Option<Entry> {
        self.asked.push(name.to_owned());
        Some(self.entries.remove(self.entries.iter().position(|entry| entry.name == name)?))
    }

    pub fn text(&mut self, name: &str) -> Result<Option<String>> {
        self.take(name).map(|entry| entry.read("text in quotes")).transpose()
    }

    pub fn switch(&mut self, name: &str) -> Result<bool> {
        self.take(name).map_or(Ok(false), |entry| entry.read("true or false"))
    }

    pub fn number(&mut self, name: &str, least: f64, most: f64, unit: &str) -> Result<Option<f64>> {
        self.take(name).map(|entry| entry.number(least, most, unit)).transpose()
    }

    /// `[name]`, or each `[[name]]`. The plural serves too.
    pub fn tables(&mut self, name: &str) -> Result<Vec<Self>> {
        let entry = self.take(&format!("{name}s"));
        self.asked.pop();
        let tables = |entry: Entry| match entry.tables.len() == entry.value.as_array().map_or(1, Vec::len) {
            true => Ok(entry.tables),
            false => Err(entry.must_be(&format!("a table, under the heading [[{name}]]"))),
        };
        Ok([self.take(name), entry].into_iter().flatten().map(tables).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Moves the entries of these names to a table of their own.
    pub fn split_off(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let entries = names.into_iter().filter_map(|name| self.take(name.as_ref())).collect();
        Self { place: self.place.clone(), entries, asked: Vec::new() }
    }

    /// Refuses what nobody has taken. The value is not shown, as it may be a secret.
    pub fn finish(&self, whose: &str) -> Result<()> {
        self.entries.first().map_or(Ok(()), |Entry { name, place, .. }| {
            // TOML gives every key after a heading to that table.
            let is_misplaced = super::is_of_the_top(name);
            let remedy = if is_misplaced {
                "write it above the first table".into()
            } else {
                format!("it has {}", self.asked.join(", "))
            };
            Err(place.fault(format!("{whose} has no key `{name}`; {remedy}")))
        })
    }

    /// Reads the entries as the flags of a command. Those named in `paths` are files.
    pub fn as_flags<T: Args + FromArgMatches>(&self, paths: &[&str]) -> Result<T> {
        let mut settings = Vec::new();
        let mut places = Vec::new();
        for entry in &self.entries {
            for value in entry.list::<Value>("a value")? {
                let text = match value {
                    Value::String(text) if paths.contains(&entry.name.as_str()) => {
                        entry.place.existing(&text)?.display().to_string()
                    }
                    Value::String(text) => text,
                    Value::Number(_) | Value::Bool(_) if !paths.contains(&entry.name.as_str()) => value.to_string(),
                    _ => return Err(entry.must_be("text in quotes")),
                };
                settings.push((entry.name.clone(), text));
                places.push(&entry.place);
            }
        }
        misheard_engine::from_settings(&settings)
            .map_err(|bad| bad.place.map_or(&self.place, |place| places[place]).fault(bad.cause))
    }
}

fn plain(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().into(),
        DeValue::Float(number) => number.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(value) => (*value).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(values) => values.iter().map(|value| plain(value.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, value)| (key.get_ref().to_string(), plain(value.get_ref()))).collect()
        }
    }
}
