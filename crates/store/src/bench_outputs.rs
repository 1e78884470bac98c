//! Where a bench's folder keeps its recordings and what each system wrote of them, for those who sample from it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::bench_manifest::check_whole;
use crate::{Error, StoredFormat, write_json};

const FORMAT: StoredFormat = StoredFormat {
    name: "list of a bench's outputs",
    tag: "misheard-bench-outputs",
    version: 1,
    remedy: "run the bench again with --score-only, which writes it",
};
const FILE: &str = "outputs.json";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct BenchOutputs {
    /// A manifest of the set, without its references.
    pub recordings: PathBuf,
    /// The first clean one that every system has, or else the first that every system has.
    pub condition: String,
    /// Each one's name and its transcripts in that condition.
    pub systems: Vec<(String, PathBuf)>,
}

#[derive(Serialize)]
struct Stored<'a> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    outputs: &'a BenchOutputs,
}

impl BenchOutputs {
    /// Its paths begin with `folder`.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        check_whole(folder, folder)?;
        let Self { recordings, condition, systems } = FORMAT.read(&folder.join(FILE))?;
        let systems = systems.into_iter().map(|(name, file)| (name, folder.join(file))).collect();
        Ok(Self { recordings: folder.join(recordings), condition, systems })
    }

    /// Its paths must start at `folder`, so that the folder can move.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        write_json(&folder.join(FILE), &Stored { format: FORMAT.tag, version: FORMAT.version, outputs: self })
    }
}
