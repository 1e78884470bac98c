//! A plan: what to run, on which audio, and how to score it.

mod condition;
mod draft;
mod keys;
mod layers;
mod system;
mod table;
mod vendor;
mod worker;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use condition::Condition;
pub use draft::{Draft, LoneSystem};
use keys::{ChoiceKeys, LatencyKeys, SweepKeys, TopKeys};
pub use keys::{KeyGroup, key_groups};
use misheard_core::bench::Budget;
use misheard_core::{Normalize, TextSettings};
use misheard_options::PlanOptions;
pub use misheard_store::OVERALL;
pub use system::{Kind, PlannedSystem, Stored};
pub use table::Location;
use table::{Source, Table};

use crate::{Error, Result};

const MAX_SYSTEMS: usize = 32;
const MAX_CONDITIONS: usize = 100;
const THRESHOLDS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

pub struct Plan {
    source: Arc<Source>,
    scoring: Table,
    pub sets: Vec<SetFile>,
    /// Whether each channel of a recording is a row of its own.
    pub splits_channels: bool,
    pub seed: u64,
    pub systems: Vec<PlannedSystem>,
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
    pub location: Location,
    /// Nobody in it gives a command, whatever its columns.
    pub has_no_commands: bool,
}

/// Some systems in some conditions, by their positions in the plan.
#[derive(Default)]
pub struct Choice {
    pub systems: Vec<usize>,
    pub conditions: Vec<usize>,
    pub location: Option<Location>,
}

impl Choice {
    pub fn holds(&self, system: usize, condition: usize) -> bool {
        self.systems.contains(&system) && self.conditions.contains(&condition)
    }
}

impl Plan {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of_source(Arc::new(Source::read(path)?))
    }

    /// False for a set, which is a folder, or a file with an ending of its own that is not TOML.
    pub fn is_at(path: &Path) -> bool {
        let is_toml =
            || Source::read(path).is_ok_and(|it| Table::parse(&Arc::new(it)).is_ok_and(|it| !it.keys.is_empty()));
        !path.is_dir() && (path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("toml")) || is_toml())
    }

    pub fn parse(name: String, text: String, folder: PathBuf) -> Result<Self> {
        Self::of_source(Arc::new(Source { name, text, folder, labels: Vec::new() }))
    }

    fn of_source(source: Arc<Source>) -> Result<Self> {
        let mut top = Table::parse(&source)?;
        let keys: TopKeys = top.take()?;
        let sets = read_sets(&keys, &top)?;
        let seed = keys.seed;
        let scoring = top.take_options(&PlanOptions::keys());
        if let Some(tag) = scoring.keys.get("lang") {
            let tag = tag.as_str().ok_or_else(|| scoring.must_be("lang", "a language tag in quotes"))?;
            Normalize::new(&TextSettings::default(), Some(tag)).map_err(|error| scoring.at("lang").error(error))?;
        }
        let systems = top.take_sections("system")?;
        let conditions = top.take_sections("condition")?;
        let sweep = top.take_sections("sweep")?;
        let latency = top.take_sections("latency")?;
        top.finish("a plan")?;
        if !sets.iter().any(|set| !set.has_no_commands) {
            return Err(top
                .location
                .error("the plan names no test set; add set = \"manifest.jsonl\" above its tables"));
        } else if systems.is_empty() {
            return Err(top.location.error("the plan has no [[system]]"));
        }

        let mut conditions = conditions.into_iter().map(Condition::read).collect::<Result<Vec<_>>>()?.concat();
        if conditions.is_empty() {
            conditions.push(Condition::clean(top.location.clone()));
        }
        check_names("condition", MAX_CONDITIONS, conditions.iter().map(|each| (&each.name, &each.location)))?;
        let mut systems =
            systems.into_iter().map(|table| PlannedSystem::read(table, &conditions)).collect::<Result<Vec<_>>>()?;
        check_names("system", MAX_SYSTEMS, systems.iter().map(|each| (&each.name, &each.location)))?;
        PlannedSystem::part_twins(&mut systems);
        let mut plan = Self {
            source,
            scoring,
            sets,
            splits_channels: keys.split_channels,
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
            return Err(plan.conditions[at].location.error("no system has outputs for this condition"));
        } else if !(0..plan.conditions.len()).any(|at| plan.is_shared(at)) {
            return Err(plan.systems[0].location.error("no condition has the outputs of every system"));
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

    /// The keys that are options of `score` and `commands`.
    pub(crate) fn scoring_options(&self) -> Result<PlanOptions> {
        self.scoring.located_options()
    }

    /// An error at the line of a scoring key, or else at that of the set.
    pub(crate) fn error_at(&self, key: &str, cause: impl Display) -> Error {
        if self.scoring.keys.contains_key(key) {
            self.scoring.at(key).error(cause)
        } else {
            self.sets[0].location.error(cause)
        }
    }

    fn read_sweep(&mut self, mut table: Table) -> Result<()> {
        if let SweepKeys { thresholds: Some(thresholds) } = table.take()? {
            self.thresholds = thresholds;
        }
        self.sweep = self.choose(&mut table, self.conditions.len())?;
        if self.sweep.systems.is_empty() {
            return Err(table.location.error("a sweep needs a local model, whose voice detection it can change"));
        }
        table.finish("[sweep]")
    }

    fn read_latency(&mut self, mut table: Table) -> Result<()> {
        let LatencyKeys { until, budget } = table.take()?;
        self.budget = budget.map(|seconds| Budget { seconds, until });
        self.streaming = self.choose(&mut table, 1)?;
        table.finish("[latency]")
    }

    /// Unless the table says otherwise: every local model, in so many of the first conditions.
    fn choose(&self, table: &mut Table, default_conditions: usize) -> Result<Choice> {
        let keys: ChoiceKeys = table.take()?;
        if keys.conditions.as_ref().is_some_and(Vec::is_empty) {
            return Err(table.must_be("conditions", "at least one name"));
        }
        let find = |key: &str, given: Option<Vec<String>>, names: Vec<Option<&str>>, default: usize| -> Result<_> {
            let Some(given) = given else {
                return Ok(Vec::from_iter((0..default).filter(|&at| names[at].is_some())));
            };
            if let Some(name) = given.iter().find(|name| !names.contains(&Some(name))) {
                let known = Vec::from_iter(names.iter().flatten().copied()).join(", ");
                return Err(table
                    .at(key)
                    .error(format!("{name:?} is not among the {key} that can be used here: {known}")));
            }
            Ok(Vec::from_iter((0..names.len()).filter(|&at| given.iter().any(|name| names[at] == Some(name)))))
        };
        let local = self.systems.iter().map(|system| system.local().map(|_| system.name.as_str()));
        let systems = find("systems", keys.systems, local.collect(), self.systems.len())?;
        let conditions = self.conditions.iter().map(|condition| Some(condition.name.as_str()));
        let conditions = find("conditions", keys.conditions, conditions.collect(), default_conditions)?;
        Ok(Choice { systems, conditions, location: Some(table.location.clone()) })
    }
}

fn is_top_level(key: &str) -> bool {
    ["set", "non_commands", "seed", "split_channels"].contains(&key)
        || PlanOptions::keys().iter().any(|option| option.name() == key)
}

fn read_sets(keys: &TopKeys, top: &Table) -> Result<Vec<SetFile>> {
    let mut sets = Vec::new();
    for (key, paths, has_no_commands) in [("set", &keys.set, false), ("non_commands", &keys.non_commands, true)] {
        for path in paths {
            sets.push(SetFile { path: top.at(key).existing(path)?, location: top.at(key), has_no_commands });
        }
    }
    Ok(sets)
}

fn only_one(mut tables: Vec<Table>) -> Result<Option<Table>> {
    tables.get(1).map_or(Ok(()), |second| Err(second.location.error("there can be only one such table in a plan")))?;
    Ok(tables.pop())
}

/// A name as part of a path.
pub fn file_name(name: &str) -> String {
    let safe = name.chars().take(60).map(|c| if c.is_alphanumeric() || "-_.+".contains(c) { c } else { '_' });
    let safe = String::from_iter(safe);
    if safe.starts_with('.') { format!("_{safe}") } else { safe }
}

fn check_names<'a>(what: &str, max: usize, named: impl Iterator<Item = (&'a String, &'a Location)>) -> Result<()> {
    let mut files = Vec::new();
    for (name, location) in named {
        let file = file_name(name).to_lowercase();
        if files.len() == max {
            return Err(location.error(format!("a plan may have {max} {what}s at most")));
        } else if name.trim().is_empty() || (what == "condition" && file == OVERALL) {
            return Err(location.error(format!("a {what} cannot be named {name:?}")));
        } else if files.contains(&file) {
            return Err(location.error(format!("another {what} is named like {name:?}; give each its own `name`")));
        }
        files.push(file);
    }
    Ok(())
}
