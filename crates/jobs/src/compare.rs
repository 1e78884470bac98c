//! Compares the systems of saved runs, row by row.

use std::fmt;
use std::path::PathBuf;

use misheard_core::Summary;
use misheard_core::bench::{Difference, Setup, differences};
use misheard_core::gate::Gate;
use misheard_options::Rate;
use misheard_report::gate_warnings;
use misheard_store::{compare_runs, read_setups, saved_run_in};
use serde::Serialize;

use crate::Error;
use crate::score::{Files, Outputs};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Folders written by `score` or `bench`.
    pub runs: Vec<PathBuf>,
    /// By how much the second run may be worse than the first.
    pub fail_if_worse: Option<Rate>,
    pub html: Option<PathBuf>,
    pub tables: Option<PathBuf>,
}

pub fn run(request: &Request) -> Result<Compared, Error> {
    if request.fail_if_worse.is_some() && request.runs.len() != 2 {
        return Err(Error::NotTwoRuns(request.runs.len()));
    }
    let runs = request.runs.iter().map(|folder| saved_run_in(folder)).collect::<Result<Vec<_>, _>>()?;
    let setups = runs.iter().map(|run| read_setups(run)).collect::<Result<Vec<_>, _>>()?;
    let compared = compare_runs(&runs).map_err(|cause| Box::new(Incomparable::new(cause, &runs, &setups)))?;
    let mut summary = compared.summary.clone();
    let (gate, new) = request.fail_if_worse.map(|Rate(limit)| compared.gate(limit)).transpose()?.unzip();
    summary.warnings.extend(gate.iter().flat_map(gate_warnings));
    let unchecked = |name| format!("{name} is not in the earlier run, so the gate says nothing of it");
    summary.warnings.extend(new.into_iter().flatten().map(unchecked));

    let known: Vec<&Setup> = setups.iter().flatten().map(|(_, setup)| setup).collect();
    let names = Vec::from_iter(summary.systems.iter().map(|system| system.name.clone()));
    let differences =
        (known.len() == summary.systems.len()).then(|| differences(&Vec::from_iter(names.iter().cloned().zip(known))));

    let outputs = Outputs { run: None, html: request.html.clone(), tables: request.tables.clone() };
    let stored = runs.iter().flat_map(|run| run.read_dir().into_iter().flatten().flatten()).map(|entry| entry.path());
    let stored = stored.filter(|path| path.extension().is_some_and(|ending| ending == "json" || ending == "jsonl"));
    let mut files = Files::create(&outputs, &names, compared.columns(), stored.collect())?;
    if files.are_wanted() {
        compared.each_row(|row, scored| files.show(row, scored))?;
    }
    let inputs = Vec::from_iter(request.runs.iter().map(|run| run.display().to_string()));
    files.write_views(&summary, gate.as_ref(), &inputs)?;
    Ok(Compared { summary, differences, gate })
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
