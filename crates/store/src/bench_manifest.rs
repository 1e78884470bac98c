//! What a bench's folder says of itself: `bench.json`, and the setup of the systems in each of its saved runs.

use std::fs;
use std::path::{Path, PathBuf};

use misheard_core::bench::Setup;
use serde::{Deserialize, Serialize};

use crate::{Error, Parts, Shard, StoredFormat, fault, write_json};

const FORMAT: StoredFormat = StoredFormat {
    name: "bench",
    tag: "misheard-bench",
    version: 1,
    remedy: "give a folder that misheard bench wrote",
};
const IS_SHARD: &str = "this is a shard; join the shards with `misheard merge --out` first";
const MANIFEST: &str = "bench.json";
pub const SETUPS: &str = "setup.json";
/// The folder of a bench's saved runs, which has one for each condition.
pub const RUNS: &str = "runs";
/// The name of the run that holds every condition's rows.
pub const OVERALL: &str = "all";

/// The plan, and how far its run has come.
#[derive(Deserialize, Serialize)]
pub struct BenchManifest {
    format: String,
    version: u32,
    pub plan_name: String,
    /// Where the plan's paths start.
    pub plan_folder: PathBuf,
    pub plan: String,
    pub shard: Option<Shard>,
    /// Whether everything has been transcribed.
    pub complete: bool,
}

pub fn is_bench(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

impl BenchManifest {
    /// That of a whole bench which is not finished.
    pub fn new(plan_name: &str, plan_folder: &Path, plan: &str) -> Self {
        Self {
            format: FORMAT.tag.into(),
            version: FORMAT.version,
            plan_name: plan_name.into(),
            plan_folder: plan_folder.into(),
            plan: plan.into(),
            shard: None,
            complete: false,
        }
    }

    pub fn read(folder: &Path) -> Result<Self, Error> {
        FORMAT.read(&folder.join(MANIFEST))
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        write_json(&folder.join(MANIFEST), self)
    }
}

#[derive(Deserialize, Serialize)]
struct Setups {
    #[serde(default)]
    version: u32,
    systems: Vec<(String, Setup)>,
}

/// Each system's name and setup in the run's order, where a bench made the run.
pub fn read_setups(run: &Path) -> Result<Vec<(String, Setup)>, Error> {
    let path = run.join(SETUPS);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let text = fs::read_to_string(&path).map_err(|error| fault(&path, error))?;
    Ok(serde_json::from_str::<Setups>(&text).map_err(|error| fault(&path, error))?.systems)
}

pub fn write_setups(run: &Path, systems: &[(String, Setup)]) -> Result<(), Error> {
    write_json(&run.join(SETUPS), &Setups { version: FORMAT.version, systems: systems.to_vec() })
}

/// The saved run that `folder` is or stands for. A bench stands for its run of all conditions.
pub fn saved_run_in(folder: &Path) -> Result<PathBuf, Error> {
    if Parts::is_part(folder) {
        return Err(fault(folder, IS_SHARD));
    }
    let (bench, run) = if is_bench(folder) {
        (folder.to_owned(), folder.join(RUNS).join(OVERALL))
    } else {
        (folder.join("../.."), folder.to_owned())
    };
    if is_bench(folder) || (run.join(SETUPS).is_file() && is_bench(&bench)) {
        check_whole(&bench, folder)?;
        if !run.is_dir() {
            let cause = "it has no scores to compare; if its set has references, run it again with --score-only";
            return Err(fault(folder, cause));
        }
    }
    Ok(run)
}

/// Refuses a shard, and a bench that was stopped. `given` is the folder that the user named.
pub(crate) fn check_whole(bench: &Path, given: &Path) -> Result<(), Error> {
    match BenchManifest::read(bench)? {
        BenchManifest { shard: Some(_), .. } => Err(fault(given, IS_SHARD)),
        BenchManifest { complete: false, .. } => Err(fault(given, "this bench is not finished; run it again")),
        _ => Ok(()),
    }
}
