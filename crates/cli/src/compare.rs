//! `misheard compare`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use misheard_bench::{read_setups, saved_run};
use misheard_core::bench::{Difference, Setup, differences};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard score ref.txt old.txt --out runs/old
  misheard score ref.txt new.txt --out runs/new
  misheard compare runs/old runs/new
  misheard compare study/runs/clean study/runs/telephone";
/// Why runs are refused.
const GROUND: [&str; 3] = ["set", "condition", "normalizer"];

/// Compare the systems of saved runs, row by row
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CompareOptions {
    /// Folders written by `score --out` or `bench`, with the same references and signature
    #[arg(value_name = "RUN", required = true, num_args = 2..)]
    runs: Vec<PathBuf>,
}

pub(crate) fn run(options: &CompareOptions, json: bool) -> Result<Status> {
    if let Some(part) = options.runs.iter().find(|folder| misheard_formats::Parts::is_part(folder)) {
        bail!("{}: this is a shard; join the shards with `misheard merge --out` first", part.display());
    }
    let runs = options.runs.iter().map(|folder| saved_run(folder)).collect::<Result<Vec<_>>>()?;
    let setups = runs.iter().map(|run| read_setups(run)).collect::<Result<Vec<_>>>()?;
    let summary = misheard_formats::compare_runs(&runs).map_err(|error| {
        let named =
            runs.iter().zip(&setups).filter_map(|(run, own)| Some((run.display().to_string(), &own.first()?.1)));
        let found =
            Vec::from_iter(differences(&Vec::from_iter(named)).into_iter().filter(|it| GROUND.contains(&&*it.what)));
        let only_conditions = matches!(&found[..], [only] if only.what == "condition");
        let remedy = if only_conditions { "\n  compare one condition of each, as in DIR/runs/clean" } else { "" };
        let line = |Difference { what, values }| {
            let values = Vec::from_iter(
                values.into_iter().map(|(run, value)| format!("{} in {run}", value.unwrap_or_default())),
            );
            format!("\n  the {what} differs: {}", values.join(", against "))
        };
        anyhow!("{error}{}{remedy}", String::from_iter(found.into_iter().map(line)))
    })?;

    // Only a bench knows how its words were made.
    let known: Vec<&Setup> = setups.iter().flatten().map(|(_, setup)| setup).collect();
    if known.len() != summary.systems.len() {
        return output::summary(&summary, json).map(|()| Status::Done);
    }
    let differences = differences(&Vec::from_iter(summary.systems.iter().map(|system| system.name.clone()).zip(known)));
    output::remarks(&summary.notes, &summary.warnings);
    if json {
        let mut document = serde_json::to_value(&summary)?;
        document["differences"] = serde_json::to_value(differences)?;
        output::print_json(serde_json::to_string_pretty(&document))?;
    } else {
        output::print(&misheard_report::terminal_with_differences(&summary, &differences))?;
    }
    Ok(Status::Done)
}
