//! Compares the systems of saved runs, row by row.

use std::fmt;
use std::path::PathBuf;

use misheard_core::Summary;
use misheard_core::bench::{Difference, Setup, differences};
use misheard_store::{compare_runs, read_setups, saved_run_in};
use serde::Serialize;

use crate::Error;

/// The parts of a setup that must be equal for runs to compare.
const COMMON_GROUND: [&str; 3] = ["set", "condition", "normalizer"];

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Compared {
    #[serde(flatten)]
    pub summary: Summary,
    /// How the systems were set up differently. Only a bench knows how its hypotheses were made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differences: Option<Vec<Difference>>,
}

/// `folders` were written by `score` or `bench`.
pub fn run(folders: &[PathBuf]) -> Result<Compared, Error> {
    let runs = folders.iter().map(|folder| saved_run_in(folder)).collect::<Result<Vec<_>, _>>()?;
    let setups = runs.iter().map(|run| read_setups(run)).collect::<Result<Vec<_>, _>>()?;
    let summary = compare_runs(&runs).map_err(|cause| Box::new(Incomparable::new(cause, &runs, &setups)))?;

    let known: Vec<&Setup> = setups.iter().flatten().map(|(_, setup)| setup).collect();
    let names = summary.systems.iter().map(|system| system.name.clone());
    let differences = (known.len() == summary.systems.len()).then(|| differences(&Vec::from_iter(names.zip(known))));
    Ok(Compared { summary, differences })
}

/// Why runs cannot be compared, with what their benches say of it.
#[derive(Debug)]
pub struct Incomparable {
    cause: misheard_store::Error,
    differences: Vec<Difference>,
}

impl Incomparable {
    fn new(cause: misheard_store::Error, runs: &[PathBuf], setups: &[Vec<(String, Setup)>]) -> Self {
        let named = runs.iter().zip(setups).filter_map(|(run, own)| Some((run.display().to_string(), &own.first()?.1)));
        let mut differences = differences(&Vec::from_iter(named));
        differences.retain(|difference| COMMON_GROUND.contains(&difference.what.as_str()));
        Self { cause, differences }
    }
}

impl fmt::Display for Incomparable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.cause)?;
        for Difference { what, values } in &self.differences {
            let values = values.iter().map(|(run, value)| format!("{} in {run}", value.as_deref().unwrap_or_default()));
            write!(out, "\n  the {what} differs: {}", Vec::from_iter(values).join(", against "))?;
        }
        if matches!(&self.differences[..], [only] if only.what == "condition") {
            write!(out, "\n  compare one condition of each, as in DIR/runs/clean")?;
        }
        Ok(())
    }
}

impl std::error::Error for Incomparable {}
