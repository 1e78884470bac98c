//! A share of a set's rows, and whether some shares make the whole.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use misheard_formats::Tally;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Every Nth row, from the Ith on. It is stored as it is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    const MAX_COUNT: usize = 10_000;

    /// Rows count from 0.
    pub fn holds(self, row: usize) -> bool {
        row % self.count + 1 == self.number
    }

    /// Fails unless `parts` are the shards of one cut, each once.
    pub fn check_whole(parts: &[(&Path, Self)]) -> Result<(), Error> {
        let Some(&(_, Self { count, .. })) = parts.first() else { return Ok(()) };
        let mut given = BTreeMap::new();
        for &(path, shard) in parts {
            shard.check_cut(path, parts[0])?;
            if let Some(other) = given.insert(shard.number, path) {
                return Err(shard.repeated([other, path]));
            }
        }
        Self::check_none_missing((1..=count).filter(|number| !given.contains_key(number)), count)
    }

    /// Fails unless both cut their set into as many shards.
    pub fn check_cut(self, path: &Path, (other_path, other): (&Path, Self)) -> Result<(), Error> {
        if self.count == other.count {
            return Ok(());
        }
        let path = path.display();
        let other_path = other_path.display();
        Err(Error::Mismatch(format!(
            "{path} is shard {self} and {other_path} is shard {other}; give every shard the same N in --shard I/N"
        )))
    }

    pub fn repeated(self, paths: [&Path; 2]) -> Error {
        let [first, second] = paths.map(Path::display);
        Error::Mismatch(format!("shard {self} is repeated, in {first} and {second}; give each shard once"))
    }

    pub fn check_none_missing(missing: impl Iterator<Item = usize>, count: usize) -> Result<(), Error> {
        let mut tally = Tally::default();
        missing.for_each(|number| tally.add(&Self { number, count }.to_string()));
        tally.counted(["shard is", "shards are"], "missing").map_or(Ok(()), |cause| Err(Error::Mismatch(cause)))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ShardError {
    #[error("give I/N with I from 1 to N, such as 1/4")]
    Form,
    #[error("the limit is {} shards", Shard::MAX_COUNT)]
    TooMany,
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let shard = text
            .split_once('/')
            .and_then(|(number, count)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? }));
        match shard.filter(|shard| (1..=shard.count).contains(&shard.number)) {
            None => Err(ShardError::Form),
            Some(shard) if shard.count > Self::MAX_COUNT => Err(ShardError::TooMany),
            Some(shard) => Ok(shard),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
