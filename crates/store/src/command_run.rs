//! The outcomes of a bench's commands, which lie beside each of its runs, and setting those of several runs side by side.

use std::path::{Path, PathBuf};

use misheard_core::MAX_SYSTEMS;
use misheard_core::commands::compared::{Compared, Gate, Outcomes, Turn};
use misheard_core::commands::summary::{Comparison, Measure};
use misheard_core::summary::LEVEL;
use serde::{Deserialize, Serialize};

use crate::{Error, StoredFormat, fault, write_json};

const FORMAT: StoredFormat = StoredFormat {
    name: "run of commands",
    tag: "misheard-commands",
    version: 1,
    remedy: "run the bench again with --score-only, which writes it",
};
const FILE: &str = "commands.json";

#[derive(Deserialize, Serialize)]
pub struct CommandRun {
    format: String,
    version: u32,
    signature: String,
    /// A digest of the ids, intents and slots.
    labels: String,
    /// In the order of their ids, so that two runs line up.
    turns: Vec<Turn>,
    systems: Vec<Outcomes>,
}

impl CommandRun {
    pub fn new(signature: String, labels: String, turns: Vec<Turn>, systems: Vec<Outcomes>) -> Self {
        Self { format: FORMAT.tag.into(), version: FORMAT.version, signature, labels, turns, systems }
    }

    pub fn is_in(run: &Path) -> bool {
        run.join(FILE).is_file()
    }

    pub fn write(&self, run: &Path) -> Result<(), Error> {
        write_json(&run.join(FILE), self)
    }

    pub fn remove(run: &Path) -> Result<(), Error> {
        if Self::is_in(run) { std::fs::remove_file(run.join(FILE)).map_err(|error| fault(run, error)) } else { Ok(()) }
    }

    fn read(run: &Path) -> Result<Self, Error> {
        let path = run.join(FILE);
        let read: Self = FORMAT.read(&path)?;
        if read.systems.iter().any(|system| system.outcomes.len() != read.turns.len()) {
            return Err(fault(&path, format!("it lacks the outcomes of some turns; {}", FORMAT.remedy)));
        }
        Ok(read)
    }

    /// The parts of the signature that say what counts as right. A grammar and a threshold belong to the system.
    fn rules(&self) -> String {
        let is_shared = |part: &&str| !part.starts_with("grammar:") && !part.starts_with("reject-below:");
        Vec::from_iter(self.signature.split('|').filter(is_shared)).join("|")
    }
}

/// With a `limit`, the second run is tested against the first. Runs of one system each are paired whatever their
/// names, and others by name.
pub fn compare_commands(folders: &[PathBuf], limit: Option<f64>) -> Result<Compared, Error> {
    let runs = folders.iter().map(|folder| CommandRun::read(folder)).collect::<Result<Vec<_>, _>>()?;
    let first = runs.first().ok_or_else(|| Error::Mismatch("give runs to compare".into()))?;
    let own = Vec::from_iter(runs.iter().enumerate().flat_map(|(at, run)| run.systems.iter().map(move |it| (at, it))));
    if own.len() > MAX_SYSTEMS {
        return Err(Error::Mismatch(format!("the runs hold over {MAX_SYSTEMS} systems, the most that are compared")));
    }
    let other = folders[0].display();
    for (folder, run) in folders.iter().zip(&runs) {
        if run.rules() != first.rules() {
            let [rules, others] = [run, first].map(CommandRun::rules);
            return Err(fault(folder, format!("it is judged by other rules than {other}\n  {rules}\n  {others}")));
        } else if run.labels != first.labels || run.turns.len() != first.turns.len() {
            return Err(fault(folder, format!("its labels differ from those of {other}, in ids, intents or slots")));
        }
    }
    let named = |&(run, system): &(usize, &Outcomes)| {
        let mut system = system.clone();
        if own.iter().filter(|(_, other)| other.name == system.name).count() > 1 {
            system.name = format!("{}/{}", folders[run].display().to_string().trim_end_matches('/'), system.name);
        }
        system
    };
    let systems = Vec::from_iter(own.iter().map(named));
    let partner = |a: usize, run: usize| {
        let are_alone = first.systems.len() == 1 && runs[run].systems.len() == 1;
        own.iter().position(|(at, system)| *at == run && (are_alone || system.name == own[a].1.name)).map(|b| [a, b])
    };
    let earlier = 0..first.systems.len();
    let pairs = (1..runs.len()).flat_map(|run| earlier.clone().filter_map(move |a| partner(a, run)));
    let pairs = Vec::from_iter(pairs);
    let mut compared = Compared::new(first.rules(), &first.turns, &Vec::from_iter(&systems), &pairs);
    let Some(limit) = limit else { return Ok(compared) };
    if pairs.is_empty() {
        return Err(Error::Mismatch("--fail-if-worse pairs systems by name, and the runs share none".into()));
    }
    // Each pair is tested alone, and for two measures; Bonferroni's correction keeps the whole gate at its level.
    let tests = 2.0 * pairs.len() as f64;
    let alone = |pair: &[usize; 2]| Compared::new(String::new(), &first.turns, &pair.map(|at| &systems[at]), &[]);
    let corrected = |it: Comparison| Comparison { p_value: it.p_value.map(|p| (p * tests).min(1.0)), ..it };
    let is_worse = |it: &Comparison| {
        let sign = if it.measure == Measure::Correct { -1.0 } else { 1.0 };
        it.difference.zip(it.p_value).is_some_and(|(difference, p)| sign * difference > limit && p < LEVEL)
    };
    let regressions = Vec::from_iter(pairs.iter().flat_map(|it| alone(it).comparisons).map(corrected).filter(is_worse));
    let absent = Vec::from_iter(earlier.filter(|&a| partner(a, 1).is_none()).map(|a| own[a].1.name.clone()));
    compared.gate = Some(Gate { limit, passed: regressions.is_empty() && absent.is_empty(), regressions, absent });
    Ok(compared)
}
