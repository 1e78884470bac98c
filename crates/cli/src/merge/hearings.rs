//! Joins the folders of `bench --shard`, and scores them as one bench.

use anyhow::{Context, Result, ensure};
use misheard_bench::Plan;
use misheard_store::{BenchManifest, Shard, refuse_to_overwrite};

use super::MergeOptions;
use crate::{Status, bench};

pub(super) fn merge(options: &MergeOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let out = options.out.as_deref().context("the parts of a bench need --out, the folder for the whole")?;
    ensure!(options.html.is_none(), "the report of a bench is report.html in --out; leave --html out");
    ensure!(options.fail_above.is_none(), "a bench has no gate; give --fail-above to `score` with its transcripts");
    refuse_to_overwrite(out, &options.parts)?;
    let first = BenchManifest::read(&options.parts[0])?;
    let mut parts = Vec::new();
    for path in &options.parts {
        let manifest = BenchManifest::read(path)?;
        let name = path.display();
        let shard = manifest.shard.with_context(|| format!("{name}: this is a whole bench, and no shard"))?;
        ensure!(manifest.complete, "{name}: shard {shard} is not finished; run it again");
        ensure!(manifest.plan == first.plan, "{name} was made by another plan than {}", options.parts[0].display());
        parts.push((path.as_path(), shard));
    }
    Shard::check_whole(&parts)?;
    bench::merge(&Plan::parse(first.plan_name, first.plan, first.plan_folder)?, &parts, out, threads, json)
}
