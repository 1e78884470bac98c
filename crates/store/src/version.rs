//! The name and version with which each of our formats begins.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, fault};

/// One of the formats that misheard writes.
pub struct StoredFormat {
    /// What users call it.
    pub name: &'static str,
    /// The value of its key `format`.
    pub tag: &'static str,
    /// The version that is written, and the latest that is read.
    pub version: u32,
    /// What to do with a damaged one.
    pub remedy: &'static str,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl StoredFormat {
    /// Reads the JSON in `text`, which came from `path`. The version is checked first, since a later one may have
    /// any other keys.
    pub fn parse<T: DeserializeOwned>(&self, path: &Path, text: &str) -> Result<T, Error> {
        let Self { name, tag, version: latest, remedy } = self;
        let damaged =
            |why: String| fault(path, format!("this is not a {name} as misheard writes it ({why}); {remedy}"));
        let Header { format, version } = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        if format != *tag {
            return Err(damaged(format!("its format is {format:?}")));
        }
        if version > *latest {
            let cause = format!("this {name} has format version {version}, and this misheard reads up to {latest}");
            return Err(fault(path, cause + "; upgrade it"));
        }
        serde_json::from_str(text).map_err(|error| damaged(error.to_string()))
    }

    /// As [`Self::parse`], from the file itself.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Error> {
        let text = std::fs::read_to_string(path).map_err(|error| fault(path, format!("{error}; {}", self.remedy)))?;
        self.parse(path, &text)
    }
}
