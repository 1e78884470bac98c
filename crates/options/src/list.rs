//! An option that names a file of entries. Python may give the entries themselves.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Error;

/// As a key it is a path, or `{"entries": [...]}`.
#[derive(Clone, Debug, PartialEq)]
pub enum List<Entry> {
    File(PathBuf),
    Entries(Vec<Entry>),
}

impl<Entry> List<Entry> {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Entries(_) => None,
        }
    }

    /// What the list holds: the file by `read`, or else each entry by `convert`.
    pub(crate) fn read<T>(
        &self,
        read: impl FnOnce(&Path) -> Result<Vec<T>, misheard_formats::Error>,
        convert: impl Fn(&Entry) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        match self {
            Self::File(path) => Ok(read(path)?),
            Self::Entries(entries) => entries.iter().map(convert).collect(),
        }
    }
}

impl List<String> {
    pub fn terms(&self) -> Result<Vec<String>, Error> {
        self.read(misheard_formats::read_terms, |term| Ok(term.clone()))
    }
}

/// A warning, if `path` was given for terms and holds none.
pub fn no_terms(path: Option<&Path>, terms: &[String]) -> Option<String> {
    let path = path.filter(|_| terms.is_empty())?;
    Some(format!("{}: the file holds no terms, so --terms does nothing", path.display()))
}

impl<Entry> From<OsString> for List<Entry> {
    fn from(path: OsString) -> Self {
        Self::File(path.into())
    }
}

impl<'de, Entry: DeserializeOwned> Deserialize<'de> for List<Entry> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut value = Value::deserialize(input)?;
        let list = match value.get_mut("entries") {
            Some(entries) => serde_json::from_value(entries.take()).map(Self::Entries),
            None => serde_json::from_value(value).map(Self::File),
        };
        list.map_err(de::Error::custom)
    }
}
