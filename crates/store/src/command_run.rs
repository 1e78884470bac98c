//! Saved runs of commands, and setting several side by side. A bench keeps the outcomes alone, beside each of its runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use misheard_core::MAX_SYSTEMS;
use misheard_core::commands::compared::{Compared, Gate, Outcomes, Turn};
use misheard_core::commands::summary::{Comparison, Measure, Summary, System, TurnRecord};
use misheard_core::commands::{Label, name_key};
use misheard_core::summary::LEVEL;
use serde::{Deserialize, Serialize};

use crate::draft_folder::{DraftFolder, FolderKind};
use crate::{Error, StoredFormat, fault, has_words, write_json};

const FORMAT: StoredFormat = StoredFormat {
    name: "run of commands",
    tag: "misheard-commands",
    version: 1,
    remedy: "write it again with commands --out, or by running its bench with --score-only",
};
const FILE: &str = "commands.json";
const SUMMARY: &str = "summary.json";
const FOLDER: FolderKind = FolderKind { format: &FORMAT, manifest: FILE, rows: "turns.jsonl", others: &[SUMMARY] };

#[derive(Serialize)]
struct Line<'a> {
    system: &'a str,
    #[serde(flatten)]
    turn: &'a TurnRecord,
}

/// A folder that `commands --out` is about to write. Dropping it leaves no trace.
pub struct CommandRunWriter(DraftFolder);

impl CommandRunWriter {
    /// `folder` must be new, empty or an earlier run of commands, which is then replaced.
    pub fn create(folder: &Path) -> Result<Self, Error> {
        if has_words(folder) || folder.join(crate::SETUPS).exists() {
            return Err(fault(
                folder,
                "this folder holds a run of `score` or `bench`; give --out a new or empty folder",
            ));
        }
        DraftFolder::create(folder, &FOLDER).map(Self)
    }

    pub fn finish(self, labels: &[Label], summary: &Summary) -> Result<(), Error> {
        let Self(mut draft) = self;
        for system in &summary.systems {
            system.turns.iter().try_for_each(|turn| draft.add_row(&Line { system: &system.name, turn }))?;
        }
        draft.finish(|folder| {
            write_json(&folder.join(SUMMARY), summary).map_err(std::io::Error::other)?;
            CommandRun::new(labels, summary).write(folder).map_err(std::io::Error::other)
        })
    }
}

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
    pub fn new(labels: &[Label], summary: &Summary) -> Self {
        let mut labels = Vec::from_iter(labels);
        labels.sort_by_key(|label| &label.id);
        let meant = |label: &&Label| {
            let slots = label.slots.iter().map(|slot| (name_key(&slot.name), slot.value.clone(), slot.optional));
            let mut slots = Vec::from_iter(slots);
            slots.sort();
            (label.id.clone(), label.intent.as_deref().map(name_key), slots)
        };
        let meant = serde_json::to_vec(&Vec::from_iter(labels.iter().map(meant))).expect("it has no keys");
        let turn = |label: &&Label| Turn {
            id: label.id.clone(),
            speaker: label.facts.speaker.clone(),
            recording: label.facts.recording.clone(),
        };
        let outcomes = |system: &System| {
            let by_id = HashMap::<_, _>::from_iter(system.turns.iter().map(|turn| (&turn.id, turn.outcome)));
            let outcomes = labels.iter().map(|label| by_id.get(&label.id).copied()).collect();
            Outcomes { name: system.name.clone(), outcomes }
        };
        Self {
            format: FORMAT.tag.into(),
            version: FORMAT.version,
            signature: summary.signature.clone(),
            labels: blake3::hash(&meant).to_hex()[..32].to_owned(),
            turns: labels.iter().map(turn).collect(),
            systems: summary.systems.iter().map(outcomes).collect(),
        }
    }

    pub fn is_in(run: &Path) -> bool {
        FOLDER.recover(run).is_ok() && run.join(FILE).is_file()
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
    let outcomes = pairs.iter().flat_map(|&[a, b]| systems[a].outcomes.iter().zip(&systems[b].outcomes));
    let skipped = outcomes.filter(|(earlier, later)| earlier.is_some() && later.is_none()).count() as u64;
    let passed = regressions.is_empty() && absent.is_empty() && skipped == 0;
    compared.gate = Some(Gate { limit, passed, regressions, absent, skipped });
    Ok(compared)
}
