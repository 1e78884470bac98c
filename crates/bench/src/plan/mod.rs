//! A plan: what to run, on which audio, and how to score it.

mod condition;
mod layers;
mod system;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, bail};
use clap::{Args, FromArgMatches};
pub use condition::Condition;
use misheard_core::bench::Budget;
use misheard_core::{Normalize, TextSettings};
use misheard_formats::Lines;
pub use misheard_store::OVERALL;
pub use system::{Kind, Local, Program, Server, Stored, System};
pub use table::Place;
use table::{Source, Table};

const LARGEST: u64 = 1 << 20;
const MAX_SYSTEMS: usize = 32;
const MAX_CONDITIONS: usize = 100;
const THRESHOLDS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
/// Flags of `score` and `commands`.
const SCORING_FILES: [&str; 7] = ["terms", "lexicon", "train", "meta", "grammar", "replace", "words"];
#[rustfmt::skip]
const SCORING: [&str; 23] = [
    "lang", "by", "normalize", "unit", "count_spaces", "fillers", "tags", "hyphens", "costs", "compounds", "dialect",
    "weight", "hide_below", "error_target", "success", "reject_below", "ref_column", "speaker_column", "slot_column",
    "id_column", "train_format", "train_id_column", "train_text_column",
];

pub struct Plan {
    source: Arc<Source>,
    scoring: Table,
    pub sets: Vec<SetFile>,
    pub seed: u64,
    pub systems: Vec<System>,
    pub conditions: Vec<Condition>,
    pub sweep: Choice,
    pub thresholds: Vec<f64>,
    pub streaming: Choice,
    /// Whether the plan asks about latency, so that only the conditions of `streaming` are timed.
    pub has_latency: bool,
    pub budget: Option<Budget>,
}

pub struct SetFile {
    pub path: PathBuf,
    pub place: Place,
    /// Nobody in it gives a command, whatever its columns.
    pub has_no_commands: bool,
}

/// Some systems in some conditions, by their places in the plan.
#[derive(Default)]
pub struct Choice {
    pub systems: Vec<usize>,
    pub conditions: Vec<usize>,
    pub place: Option<Place>,
}

impl Choice {
    pub fn holds(&self, system: usize, condition: usize) -> bool {
        self.systems.contains(&system) && self.conditions.contains(&condition)
    }
}

impl Plan {
    pub fn read(path: &Path) -> Result<Self> {
        if std::fs::metadata(path).is_ok_and(|about| about.len() > LARGEST) {
            bail!("{}: a plan is TOML of at most 1 MiB", path.display());
        }
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        Self::parse(path.display().to_string(), Lines::open(path)?.whole()?, folder)
    }

    pub fn parse(name: String, text: String, folder: PathBuf) -> Result<Self> {
        let source = Arc::new(Source { name, text, folder });
        let mut top = Table::parse(&source)?;
        let sets = read_sets(&mut top)?;
        let seed = top.take("seed").map_or(Ok(0), |entry| entry.read("a whole number, 0 or more"))?;
        let scoring = top.split_off(SCORING_FILES.iter().chain(&SCORING));
        if let Some(entry) = scoring.get("lang") {
            let tag: String = entry.read("a language tag in quotes")?;
            Normalize::new(&TextSettings::default(), Some(&tag)).map_err(|error| entry.fault(error))?;
        }
        let systems = top.tables("system")?;
        let conditions = top.tables("condition")?;
        let sweep = top.tables("sweep")?;
        let latency = top.tables("latency")?;
        top.finish("a plan")?;
        if !sets.iter().any(|set| !set.has_no_commands) {
            return Err(top.place.fault("the plan names no test set; add set = \"manifest.jsonl\" above its tables"));
        } else if systems.is_empty() {
            return Err(top.place.fault("the plan has no [[system]]"));
        }

        let mut conditions = conditions.into_iter().map(Condition::read).collect::<Result<Vec<_>>>()?.concat();
        if conditions.is_empty() {
            conditions.push(Condition::clean(top.place.clone()));
        }
        check_names("condition", MAX_CONDITIONS, conditions.iter().map(|each| (&each.name, &each.place)))?;
        let mut systems =
            systems.into_iter().map(|table| System::read(table, &conditions)).collect::<Result<Vec<_>>>()?;
        check_names("system", MAX_SYSTEMS, systems.iter().map(|each| (&each.name, &each.place)))?;
        System::part_twins(&mut systems);
        let mut plan = Self {
            source,
            scoring,
            sets,
            seed,
            systems,
            conditions,
            sweep: Choice::default(),
            thresholds: THRESHOLDS.to_vec(),
            streaming: Choice::default(),
            has_latency: !latency.is_empty(),
            budget: None,
        };
        if let Some(at) = (0..plan.conditions.len()).find(|&at| !plan.systems.iter().any(|system| system.runs_in(at))) {
            return Err(plan.conditions[at].place.fault("no system has outputs for this condition"));
        } else if !(0..plan.conditions.len()).any(|at| plan.is_shared(at)) {
            return Err(plan.systems[0].place.fault("no condition has the outputs of every system"));
        }
        only_one(sweep)?.map(|table| plan.read_sweep(table)).transpose()?;
        only_one(latency)?.map(|table| plan.read_latency(table)).transpose()?;
        Ok(plan)
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    /// Whether every system is run in a condition.
    pub fn is_shared(&self, condition: usize) -> bool {
        self.systems.iter().all(|system| system.runs_in(condition))
    }

    /// The keys that are flags of `score` and `commands`.
    pub fn scoring<T: Args + FromArgMatches>(&self) -> Result<T> {
        self.scoring.as_flags(&SCORING_FILES)
    }

    /// An error at the line of a scoring key, or else at that of the set.
    pub fn fault_at(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        self.scoring.get(key).map_or(&self.sets[0].place, |entry| &entry.place).fault(cause)
    }

    /// An error at the line of the key that names a column which `cause` does not find.
    pub fn fault_of_column(&self, cause: &str) -> Option<Error> {
        let is_unfound = |name: &String| cause.contains(&format!("there is no column {name:?}"));
        let keys = ["id_column", "ref_column", "speaker_column", "slot_column"].into_iter();
        let mut entries = keys.filter_map(|key| self.scoring.get(key));
        let entry = entries.find(|entry| entry.list::<String>("").is_ok_and(|names| names.iter().any(is_unfound)));
        entry
            .or(self.scoring.get("by").filter(|_| cause.contains("there is no column")))
            .map(|entry| entry.fault(cause))
    }

    fn read_sweep(&mut self, mut table: Table) -> Result<()> {
        if let Some(entry) = table.take("thresholds") {
            self.thresholds = entry.numbers(0.0, 1.0, "numbers")?;
        }
        self.sweep = self.choose(&mut table, self.conditions.len())?;
        if self.sweep.systems.is_empty() {
            return Err(table.place.fault("a sweep needs a local model"));
        }
        table.finish("[sweep]")
    }

    fn read_latency(&mut self, mut table: Table) -> Result<()> {
        let until = table.take("until").map(|entry| entry.read("\"first_draft\", \"final\" or \"last_word\""));
        let until = until.transpose()?.unwrap_or_default();
        self.budget = table.number("budget", 0.001, 86_400.0, "seconds")?.map(|seconds| Budget { seconds, until });
        self.streaming = self.choose(&mut table, 1)?;
        table.finish("[latency]")
    }

    /// Unless the table says otherwise: every local model, in so many of the first conditions.
    fn choose(&self, table: &mut Table, usual_conditions: usize) -> Result<Choice> {
        let mut find = |key: &str, names: Vec<Option<&str>>, usual: usize| -> Result<Vec<usize>> {
            let Some(entry) = table.take(key) else {
                return Ok((0..usual).filter(|&at| names[at].is_some()).collect());
            };
            let place = |name: String| {
                names.iter().position(|known| *known == Some(&name)).ok_or_else(|| {
                    let known = Vec::from_iter(names.iter().flatten().copied()).join(", ");
                    entry.fault(format!("{name:?} is not among the {key} that can stand here: {known}"))
                })
            };
            let mut places = entry.list("a list of names")?.into_iter().map(place).collect::<Result<Vec<_>>>()?;
            places.sort_unstable();
            places.dedup();
            if places.is_empty() && key == "conditions" { Err(entry.must_be("at least one name")) } else { Ok(places) }
        };
        let local = self.systems.iter().map(|system| system.local().map(|_| system.name.as_str()));
        let systems = find("systems", local.collect(), self.systems.len())?;
        let conditions = self.conditions.iter().map(|condition| Some(condition.name.as_str()));
        let conditions = find("conditions", conditions.collect(), usual_conditions)?;
        Ok(Choice { systems, conditions, place: Some(table.place.clone()) })
    }
}

fn is_of_the_top(key: &str) -> bool {
    ["set", "non_commands", "seed"].iter().chain(&SCORING_FILES).chain(&SCORING).any(|known| *known == key)
}

fn read_sets(top: &mut Table) -> Result<Vec<SetFile>> {
    let mut sets = Vec::new();
    for (key, has_no_commands) in [("set", false), ("non_commands", true)] {
        let Some(entry) = top.take(key) else { continue };
        for path in entry.list::<String>("a manifest's path, or a list of them")? {
            sets.push(SetFile { path: entry.place.existing(&path)?, place: entry.place.clone(), has_no_commands });
        }
    }
    Ok(sets)
}

fn only_one(mut tables: Vec<Table>) -> Result<Option<Table>> {
    tables.get(1).map_or(Ok(()), |second| Err(second.place.fault("there can be only one such table")))?;
    Ok(tables.pop())
}

/// A name as part of a path.
pub fn file_name(name: &str) -> String {
    let safe = name.chars().take(60).map(|c| if c.is_alphanumeric() || "-_.+".contains(c) { c } else { '_' });
    let safe = String::from_iter(safe);
    if safe.starts_with('.') { format!("_{safe}") } else { safe }
}

fn check_names<'a>(what: &str, most: usize, named: impl Iterator<Item = (&'a String, &'a Place)>) -> Result<()> {
    let mut files = Vec::new();
    for (name, place) in named {
        let file = file_name(name).to_lowercase();
        if files.len() == most {
            return Err(place.fault(format!("a plan may have {most} {what}s")));
        } else if name.trim().is_empty() || (what == "condition" && file == OVERALL) {
            return Err(place.fault(format!("a {what} cannot be named {name:?}")));
        } else if files.contains(&file) {
            return Err(place.fault(format!("another {what} is named like {name:?}; give each its own `name`")));
        }
        files.push(file);
    }
    Ok(())
}
