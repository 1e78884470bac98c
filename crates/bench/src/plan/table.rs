//! A plan's TOML as tables whose keys remember their lines, and reading them with serde.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use misheard_formats::Lines;
use misheard_options::{Args, Key, from_keys};
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result};

const MAX_BYTES: u64 = 1 << 20;

/// A plan's text, and where it stands.
pub struct Source {
    pub name: String,
    pub text: String,
    /// Absolute. Paths in the plan start here.
    pub folder: PathBuf,
    /// Where no user wrote the text, what messages call the part from each byte on.
    pub labels: Vec<(usize, String)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        if std::fs::metadata(path).is_ok_and(|about| about.len() > MAX_BYTES) {
            return Err(Error::file(path, "a plan is TOML of at most 1 MiB"));
        }
        let absolute = std::path::absolute(path).map_err(|error| Error::file(path, error))?;
        let folder = absolute.parent().map(Path::to_owned).unwrap_or_default();
        Ok(Self { name: path.display().to_string(), text: Lines::open(path)?.whole()?, folder, labels: Vec::new() })
    }
}

/// Where something is written in a plan.
#[derive(Clone)]
pub struct Location {
    source: Arc<Source>,
    byte: usize,
}

impl Location {
    pub fn start(source: &Arc<Source>) -> Self {
        Self { source: Arc::clone(source), byte: 0 }
    }

    fn at(&self, byte: usize) -> Self {
        Self { byte, ..self.clone() }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        if let Some((_, label)) = self.source.labels.iter().rfind(|(start, _)| *start <= self.byte) {
            return misheard_formats::Error::file(label, cause).into();
        }
        let line = self.source.text.bytes().take(self.byte).filter(|&byte| byte == b'\n').count() + 1;
        misheard_formats::Error::at(&self.source.name, line, cause).into()
    }

    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    /// A path as the plan writes it, with `~` and `${VARIABLE}` filled in.
    pub fn path(&self, written: &str) -> Result<PathBuf> {
        let filled = shellexpand::full(written)
            .map_err(|error| self.error(format!("the environment variable {} is not set", error.var_name)))?;
        Ok(self.source.folder.join(&*filled))
    }

    pub fn existing(&self, written: &str) -> Result<PathBuf> {
        let path = self.path(written)?;
        std::fs::metadata(&path).map_err(|error| self.error(format!("{}: {error}", path.display())))?;
        Ok(path)
    }
}

#[derive(Clone)]
pub struct Table {
    pub location: Location,
    /// Those not taken yet, in the order in which they are written. Names are in lower case, with `_` for `-`.
    pub keys: Map<String, Value>,
    /// Of every key, as bytes into the text.
    starts: HashMap<String, usize>,
    /// The tables under each heading: one for `[name]`, and each of `[[name]]`.
    sections: HashMap<String, Vec<Table>>,
    /// The keys that it may have.
    known: Vec<String>,
}

impl Table {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let start = Location::start(source);
        let table = DeTable::parse(&source.text)
            .map_err(|error| start.at(error.span().map_or(0, |span| span.start)).error(error.message().trim_end()))?;
        Self::new(table.get_ref(), start)
    }

    fn new(parsed: &DeTable, location: Location) -> Result<Self> {
        let mut pairs = Vec::from_iter(parsed);
        pairs.sort_by_key(|(key, _)| key.span().start);
        let mut table =
            Self { location, keys: Map::new(), starts: HashMap::new(), sections: HashMap::new(), known: Vec::new() };
        for (key, value) in pairs {
            let name = key.get_ref().to_lowercase().replace('-', "_");
            if table.starts.insert(name.clone(), key.span().start).is_some() {
                return Err(table.at(&name).error(format!("`{name}` is given twice")));
            }
            let members = value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array);
            let section = |member: &Spanned<DeValue>| {
                Some(Self::new(member.get_ref().as_table()?, table.location.at(member.span().start)))
            };
            if let Some(sections) = members.iter().map(section).collect::<Option<Result<Vec<_>>>>() {
                table.sections.insert(name.clone(), sections?);
            }
            table.keys.insert(name, to_json(value.get_ref()));
        }
        Ok(table)
    }

    /// Where `key` is written, or else the table's heading.
    pub fn at(&self, key: &str) -> Location {
        self.location.at(self.starts.get(key).copied().unwrap_or(self.location.byte))
    }

    /// `what` ends the sentence. The value is not shown, as it may be a secret.
    pub fn must_be(&self, key: &str, what: &str) -> Error {
        self.at(key).error(format!("`{key}` must be {what}"))
    }

    /// Takes out the keys that are the fields of the struct `T`, all of which must have defaults.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut key = "";
        let read = T::deserialize(Fields { table: self, current: &mut key });
        read.map_err(|cause| self.at(key).error(format!("`{key}` {cause}")))
    }

    /// Takes out `[name]`, or each `[[name]]`. The plural serves too.
    pub fn take_sections(&mut self, name: &str) -> Result<Vec<Self>> {
        self.known.push(name.to_owned());
        let mut all = Vec::new();
        for key in [name.to_owned(), format!("{name}s")] {
            if self.keys.shift_remove(&key).is_some() {
                let sections = self.sections.remove(&key);
                all.extend(
                    sections.ok_or_else(|| self.must_be(&key, &format!("a table, under the heading [[{name}]]")))?,
                );
            }
        }
        Ok(all)
    }

    /// Moves the keys of these options to a table of their own.
    pub fn take_options(&mut self, options: &[Key]) -> Self {
        self.known.extend(options.iter().map(|option| option.name().to_owned()));
        let keys = options.iter().filter_map(|option| self.keys.shift_remove_entry(option.name())).collect();
        Self { keys, ..self.clone() }
    }

    /// Reads all its keys as options, with paths as they are written.
    pub fn options<T: Args + DeserializeOwned>(&self) -> Result<T> {
        from_keys(&self.keys).map_err(|error| self.at(&error.key).error(error))
    }

    /// The same with each file found from the plan's folder.
    pub fn located_options<T: Args + DeserializeOwned>(&self) -> Result<T> {
        let mut located = self.clone();
        for option in misheard_options::keys::<T>().iter().filter(|option| option.is_file()) {
            let paths = match located.keys.get_mut(option.name()) {
                Some(Value::Array(paths)) => &mut paths[..],
                path => path.map_or(&mut [][..], std::slice::from_mut),
            };
            for path in paths {
                let written = path.as_str().ok_or_else(|| self.must_be(option.name(), "text in quotes"))?;
                *path = self.at(option.name()).existing(written)?.display().to_string().into();
            }
        }
        located.options()
    }

    /// Refuses what nobody has taken.
    pub fn finish(&self, whose: &str) -> Result<()> {
        let Some(key) = self.keys.keys().next() else { return Ok(()) };
        // TOML gives every key after a heading to that table.
        let remedy = if super::is_top_level(key) {
            "write it above the first table".into()
        } else {
            format!("its keys are {}", self.known.join(", "))
        };
        Err(self.at(key).error(format!("{whose} has no key `{key}`; {remedy}")))
    }
}

/// Hands a struct the keys that it names, and notes which one it is reading.
struct Fields<'a> {
    table: &'a mut Table,
    current: &'a mut &'static str,
}

impl<'de> Deserializer<'de> for Fields<'_> {
    type Error = serde_json::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.table.known.extend(fields.iter().map(|&field| field.to_owned()));
        let given = fields.iter().filter_map(|&field| Some((field, self.table.keys.shift_remove(field)?)));
        visitor.visit_map(MapDeserializer::new(given.inspect(|(field, _)| *self.current = field)))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(serde_json::Error::custom("can only be read into a struct"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// What JSON has no form for, such as a date or `nan`, becomes text. Null would pass for a key left out.
fn to_json(value: &DeValue) -> Value {
    let number = |number: Option<Value>, written: &str| number.filter(Value::is_number).unwrap_or(written.into());
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(it) => number(i64::from_str_radix(it.as_str(), it.radix()).ok().map(Value::from), it.as_str()),
        DeValue::Float(it) => number(it.as_str().parse::<f64>().ok().map(Value::from), it.as_str()),
        DeValue::Boolean(value) => (*value).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Array(values) => values.iter().map(|value| to_json(value.get_ref())).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, value)| (key.get_ref().to_string(), to_json(value.get_ref()))).collect()
        }
    }
}
