//! Compares the systems of saved runs, row by row.

use std::fmt;
use std::path::PathBuf;

use misheard_core::bench::{Difference, Setup, differences};
use misheard_core::gate::Gate;
use misheard_core::summary::SCHEMA;
use misheard_core::{Summary, commands};
use misheard_options::Rate;
use misheard_report::{compared_commands_html, compared_commands_sheets, gate_warnings};
use misheard_store::{
    CommandRun, compare_commands, compare_runs, has_words, read_setups, saved_run_in, write_atomically,
};
use serde::Serialize;

use crate::score::{Files, Outputs};
use crate::{Error, tables};

/// The parts of a setup that must be equal for runs to compare.
const COMMON_GROUND: [&str; 3] = ["set", "condition", "normalizer"];

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Compared {
    /// `None` where the runs have only commands.
    #[serde(flatten)]
    pub summary: Option<Summary>,
    /// Only where there is no summary to say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<commands::compared::Compared>,
    /// How the systems were set up differently. Only a bench knows how its hypotheses were made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differences: Option<Vec<Difference>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Folders written by `score`, `commands` or `bench`.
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
    let incomparable = |cause| Box::new(Incomparable::new(cause, &runs, &setups));
    let limit = request.fail_if_worse.map(|Rate(limit)| limit);
    let has_commands = runs.iter().all(|run| CommandRun::is_in(run));
    let commands = has_commands.then(|| compare_commands(&runs, limit)).transpose().map_err(incomparable);
    let known: Vec<&Setup> = setups.iter().flatten().map(|(_, setup)| setup).collect();
    let differences_of = |names: &[String]| {
        (known.len() == names.len()).then(|| differences(&Vec::from_iter(names.iter().cloned().zip(known.clone()))))
    };
    let stored = runs.iter().flat_map(|run| run.read_dir().into_iter().flatten().flatten()).map(|entry| entry.path());
    let stored = Vec::from_iter(stored.filter(|path| path.extension().is_some_and(|it| it == "json" || it == "jsonl")));
    let inputs = Vec::from_iter(request.runs.iter().map(|run| run.display().to_string()));
    let outputs = Outputs { run: None, html: request.html.clone(), tables: request.tables.clone() };
    if has_commands && !runs.iter().all(|run| has_words(run)) {
        let commands = commands?.expect("every run has commands");
        let differences = differences_of(&Vec::from_iter(commands.systems.iter().map(|system| system.name.clone())));
        outputs.check(&stored)?;
        if let Some(path) = &outputs.tables {
            tables::write(path, &compared_commands_sheets(&commands), &stored)?;
        }
        if let Some(path) = &outputs.html {
            write_atomically(path, compared_commands_html(&commands, differences.as_deref(), &inputs).as_bytes())?;
        }
        return Ok(Compared { summary: None, schema: Some(SCHEMA), commands: Some(commands), differences, gate: None });
    } else if let Some(run) = runs.iter().find(|run| CommandRun::is_in(run) && !has_words(run)) {
        return Err(Error::file(run, "it has only commands, and another of the runs has none"));
    }

    let compared = compare_runs(&runs).map_err(incomparable)?;
    let mut summary = compared.summary.clone();
    let (gate, new) = limit.map(|limit| compared.gate(limit)).transpose()?.unzip();
    summary.warnings.extend(gate.iter().flat_map(gate_warnings));
    let unchecked = |name| format!("{name} is not in the earlier run, so --fail-if-worse does not check it");
    summary.warnings.extend(new.into_iter().flatten().map(unchecked));
    // The words can be compared even where the commands cannot.
    let commands = commands.unwrap_or_else(|cause| {
        summary.warnings.push(format!("the commands are not compared: {cause}"));
        None
    });

    let names = Vec::from_iter(summary.systems.iter().map(|system| system.name.clone()));
    let mut files = Files::create(&outputs, &names, compared.columns(), stored)?;
    if files.are_wanted() {
        compared.each_row(|row, scored| files.show(row, scored))?;
    }
    files.write_views(&summary, gate.as_ref(), &inputs)?;
    Ok(Compared { summary: Some(summary), schema: None, commands, differences: differences_of(&names), gate })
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
