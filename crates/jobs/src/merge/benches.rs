//! Joins the folders of `bench --shard`, and scores them as one bench.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use misheard_bench::{Evaluator, Folder, Plan, Scoring, Set};
use misheard_store::{BenchManifest, Shard, refuse_to_overwrite};

use super::PartsError;
use crate::bench::{Report, report};
use crate::{Error, Sink};

pub fn run(parts: &[PathBuf], out: &Path, threads: Option<usize>, sink: &dyn Sink) -> Result<Report, Error> {
    refuse_to_overwrite(out, parts)?;
    let first_path = parts.first().ok_or(PartsError::Empty)?;
    let first = BenchManifest::read(first_path)?;
    let mut shards = Vec::new();
    for path in parts {
        let manifest = BenchManifest::read(path)?;
        let shard = manifest.shard.ok_or_else(|| Error::file(path, "this is a whole bench, not a shard"))?;
        if !manifest.complete {
            return Err(Error::file(path, format!("shard {shard} is not finished; run it again")));
        } else if manifest.plan != first.plan {
            return Err(PartsError::OtherPlan { part: path.clone(), first: first_path.clone() }.into());
        }
        shards.push((path.as_path(), shard));
    }
    Shard::check_whole(&shards)?;

    let plan = Plan::parse(first.plan_name, first.plan, first.plan_folder)?;
    let scoring = Scoring::read(&plan)?;
    let set = Set::read(&plan, &scoring)?;
    let mut evaluator = Evaluator::new(&plan, &set, &scoring, threads)?;
    evaluator.load(&|file, done, size| sink.download(file, done, size))?;
    let mut folder = Folder::open(out, &plan)?;
    folder.begin(&plan, None)?;
    for (part, shard) in shards {
        let own = set.items.iter().enumerate().filter(|(row, _)| shard.holds(*row));
        let own: HashSet<&str> = own.map(|(_, item)| &*item.clip.id).collect();
        folder.absorb(part, |id| own.contains(id))?;
    }
    report(&plan, &evaluator, &folder, false)
}
