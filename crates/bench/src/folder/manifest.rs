//! `bench.json`: the format's version, the plan, and how far the run has come.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use misheard_formats::Shard;
use serde::{Deserialize, Serialize};

use super::{VERSION, fault, write_json};
use crate::plan::Plan;

const FORMAT: &str = "misheard-bench";
const MANIFEST: &str = "bench.json";

#[derive(Deserialize, Serialize)]
pub struct Manifest {
    format: String,
    version: u32,
    plan_name: String,
    /// Where the plan's paths start.
    plan_folder: PathBuf,
    pub plan: String,
    pub shard: Option<Shard>,
    /// Whether everything has been heard.
    pub complete: bool,
}

impl Manifest {
    pub(super) fn write(folder: &Path, plan: &Plan, shard: Option<Shard>, complete: bool) -> Result<()> {
        let plan_name = plan.name().to_owned();
        let plan_folder = plan.folder().to_owned();
        let plan = plan.text().to_owned();
        let manifest = Self { format: FORMAT.into(), version: VERSION, plan_name, plan_folder, plan, shard, complete };
        write_json(&folder.join(MANIFEST), &manifest)
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let text = fs::read_to_string(&path).map_err(|error| fault(&path, error))?;
        let value: serde_json::Value = serde_json::from_str(&text).map_err(|error| fault(&path, error))?;
        if value["format"] != FORMAT {
            return Err(fault(&path, "this was not written by misheard bench"));
        } else if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            let cause = format!("its format version is {}, and this misheard reads up to {VERSION}", value["version"]);
            return Err(fault(&path, cause + "; upgrade it"));
        }
        serde_json::from_value(value).map_err(|error| fault(&path, error))
    }

    pub fn read_plan(&self) -> Result<Plan> {
        Plan::parse(self.plan_name.clone(), self.plan.clone(), self.plan_folder.clone())
    }
}
