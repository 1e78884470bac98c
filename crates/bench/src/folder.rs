//! A bench's folder. The manifest and the journal are what it stores; all else in it is made from them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use misheard_core::bench::Setup;
use misheard_io::{Shard, write_atomically};
use serde::{Deserialize, Serialize};

use crate::hearing::Hearing;
use crate::plan::{Kind, OVERALL, Plan, file_name};

const FORMAT: &str = "misheard-bench";
const VERSION: u32 = 1;
const MANIFEST: &str = "bench.json";
const JOURNAL: &str = "heard.jsonl";
const SETUPS: &str = "setup.json";
const RUNS: &str = "runs";
const TRANSCRIPTS: &str = "transcripts";
/// Lists the transcripts that a bench wrote, so that it removes no others.
const WRITTEN: &str = ".written";
pub const REPORT: &str = "report.html";
pub const SUMMARY: &str = "summary.json";

#[derive(Deserialize, Serialize)]
pub struct Manifest {
    format: String,
    version: u32,
    plan_name: String,
    /// Where the plan's paths start.
    plan_folder: PathBuf,
    pub plan: String,
    pub shard: Option<Shard>,
    /// Whether everything has been heard.
    pub complete: bool,
}

fn fault(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{}: {cause}", path.display())
}

impl Manifest {
    fn new(plan: &Plan, shard: Option<Shard>, complete: bool) -> Self {
        let (plan_name, plan_folder, plan) = (plan.name().to_owned(), plan.folder().to_owned(), plan.text().to_owned());
        Self { format: FORMAT.into(), version: VERSION, plan_name, plan_folder, plan, shard, complete }
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let text = fs::read_to_string(&path).map_err(|error| fault(&path, error))?;
        let value: serde_json::Value = serde_json::from_str(&text).map_err(|error| fault(&path, error))?;
        if value["format"] != FORMAT {
            return Err(fault(&path, "this was not written by misheard bench"));
        } else if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            let cause = format!("its format version is {}, and this misheard reads up to {VERSION}", value["version"]);
            return Err(fault(&path, cause + "; upgrade it"));
        }
        serde_json::from_value(value).map_err(|error| fault(&path, error))
    }

    pub fn read_plan(&self) -> Result<Plan> {
        Plan::parse(self.plan_name.clone(), self.plan.clone(), self.plan_folder.clone())
    }
}

pub struct Folder {
    pub path: PathBuf,
    journal: File,
    /// The latest hearing of each key.
    heard: HashMap<String, Hearing>,
}

impl Folder {
    /// `path` must be new, empty or an earlier bench.
    pub fn check(path: &Path, plan: &Plan) -> Result<()> {
        let stored =
            plan.systems.iter().filter_map(|it| if let Kind::Stored(files) = &it.kind { Some(files) } else { None });
        let rewritten = path.join(TRANSCRIPTS).canonicalize().ok();
        let is_rewritten =
            |file: &&PathBuf| file.canonicalize().is_ok_and(|file| rewritten.iter().any(|it| file.starts_with(it)));
        if let Some(file) = stored.flatten().flatten().find(is_rewritten) {
            return Err(fault(
                file,
                "these outputs lie where the bench writes its own; move them, or give another --out",
            ));
        }
        if Manifest::is_in(path) {
            Manifest::read(path)?;
        } else if fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(fault(path, "this folder holds other files and is no bench; give --out a new or empty folder"));
        }
        Ok(())
    }

    /// It is locked while this lives.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self> {
        Self::check(path, plan)?;
        if !Manifest::is_in(path) {
            write_json(&path.join(MANIFEST), &Manifest::new(plan, None, false))?;
        }
        let name = path.join(JOURNAL);
        let journal = File::options().create(true).append(true).open(&name).map_err(|error| fault(&name, error))?;
        // A file system without locks is no reason to stop.
        if let Err(fs::TryLockError::WouldBlock) = journal.try_lock() {
            bail!("{}: another bench is writing here; give each shard its own --out", path.display());
        }
        let (heard, whole) = read_journal(path)?;
        journal.set_len(whole).map_err(|error| fault(&name, error))?;
        Ok(Self {
            path: path.to_owned(),
            journal,
            heard: heard.into_iter().map(|each| (each.key.clone(), each)).collect(),
        })
    }

    /// Marks it as unfinished. An earlier report goes, as it would pass for this plan's if the run were stopped.
    pub fn begin(&self, plan: &Plan, shard: Option<Shard>) -> Result<()> {
        write_json(&self.path.join(MANIFEST), &Manifest::new(plan, shard, false))?;
        [REPORT, SUMMARY].iter().for_each(|name| drop(fs::remove_file(self.path.join(name))));
        Ok(())
    }

    pub fn finish(&self, plan: &Plan, shard: Option<Shard>) -> Result<()> {
        write_json(&self.path.join(MANIFEST), &Manifest::new(plan, shard, true))
    }

    /// Removes what a bench made of an earlier plan, so that no figure is stale. The user's own files stay.
    pub(crate) fn clear(&self, plan: &Plan, has_runs: bool) -> Result<()> {
        let wanted =
            Vec::from_iter(plan.conditions.iter().map(|it| &*it.name).chain([OVERALL]).map(|name| self.run(name)));
        for run in fs::read_dir(self.path.join(RUNS)).into_iter().flatten().flatten().map(|run| run.path()) {
            if run.join(SETUPS).is_file() && !(has_runs && wanted.contains(&run)) {
                fs::remove_dir_all(&run).map_err(|error| fault(&run, error))?;
            }
        }
        let (folder, list) = (self.path.join(TRANSCRIPTS), self.path.join(TRANSCRIPTS).join(WRITTEN));
        for (condition, file) in
            fs::read_to_string(&list).unwrap_or_default().lines().filter_map(|it| it.split_once('/'))
        {
            let folder = folder.join(file_name(condition));
            let _ = fs::remove_file(folder.join(file_name(file) + ".jsonl")).and_then(|()| fs::remove_dir(folder));
        }
        let names = plan.conditions.iter().flat_map(|condition| {
            plan.systems.iter().map(|system| format!("{}/{}\n", file_name(&condition.name), file_name(&system.name)))
        });
        Ok(write_atomically(&list, String::from_iter(names).as_bytes())?)
    }

    pub(crate) fn write_transcripts(&self, condition: &str, system: &str, rows: &str) -> Result<()> {
        let path = self.path.join(TRANSCRIPTS).join(file_name(condition)).join(file_name(system) + ".jsonl");
        Ok(write_atomically(&path, rows.as_bytes())?)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Hearing> {
        self.heard.get(key)
    }

    pub(crate) fn add(&mut self, hearing: &Hearing) -> Result<()> {
        let line = serde_json::to_string(hearing)? + "\n";
        self.journal.write_all(line.as_bytes()).map_err(|error| fault(&self.path.join(JOURNAL), error))?;
        // As it will be read back, so that scoring it again gives the same figures.
        self.heard.insert(hearing.key.clone(), serde_json::from_str(&line)?);
        Ok(())
    }

    /// Takes over a shard's hearings of the rows that `is_its_own`, and the audio that it kept.
    pub fn absorb(&mut self, part: &Path, is_its_own: impl Fn(&str) -> bool) -> Result<()> {
        for hearing in read_journal(part)?.0.iter().filter(|hearing| is_its_own(&hearing.id)) {
            self.add(hearing)?;
            let kept = audio_path(part, &hearing.source.hash);
            if kept.is_file() {
                write_atomically(
                    &self.audio(&hearing.source.hash),
                    &fs::read(&kept).map_err(|error| fault(&kept, error))?,
                )?;
            }
        }
        Ok(())
    }

    pub(crate) fn audio(&self, hash: &str) -> PathBuf {
        audio_path(&self.path, hash)
    }

    pub(crate) fn run(&self, condition: &str) -> PathBuf {
        self.path.join(RUNS).join(file_name(condition))
    }

    pub(crate) fn write_setups(&self, condition: &str, setups: &[(String, Setup)]) -> Result<()> {
        write_json(&self.run(condition).join(SETUPS), &serde_json::json!({ "version": VERSION, "systems": setups }))
    }
}

fn audio_path(folder: &Path, hash: &str) -> PathBuf {
    folder.join("audio").join(format!("{}.wav", file_name(hash)))
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    Ok(write_atomically(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())?)
}

/// With the bytes that its whole lines take: a run that was killed may leave half of one.
fn read_journal(folder: &Path) -> Result<(Vec<Hearing>, u64)> {
    let path = folder.join(JOURNAL);
    let mut file = BufReader::new(File::open(&path).map_err(|error| fault(&path, error))?);
    let (mut heard, mut whole, mut line) = (Vec::new(), 0, Vec::new());
    while file.read_until(b'\n', &mut line).map_err(|error| fault(&path, error))? > 0 && line.ends_with(b"\n") {
        let hearing = serde_json::from_slice(&line).map_err(|error| {
            let line = heard.len() + 1;
            anyhow!("{}, line {line}: it is damaged ({error}); delete the line to hear it again", path.display())
        })?;
        heard.push(hearing);
        whole += line.len() as u64;
        line.clear();
    }
    Ok((heard, whole))
}

/// A bench's folder stands for its run of all conditions.
pub fn saved_run(folder: &Path) -> Result<PathBuf> {
    let is_bench = Manifest::is_in(folder);
    let (bench, run) = if is_bench {
        (folder.to_owned(), folder.join(RUNS).join(OVERALL))
    } else {
        (folder.join("../.."), folder.to_owned())
    };
    if is_bench || (run.join(SETUPS).is_file() && Manifest::is_in(&bench)) {
        let manifest = Manifest::read(&bench)?;
        if manifest.shard.is_some() {
            return Err(fault(folder, "this is a shard; join the shards with `misheard merge --out` first"));
        } else if !manifest.complete {
            return Err(fault(folder, "this bench is not finished; run it again"));
        } else if !run.is_dir() {
            return Err(fault(folder, "its set has no transcripts; compare its transcripts/ with `misheard commands`"));
        }
    }
    Ok(run)
}

/// Each system's name and setup in the run's order, where a bench made the run.
pub fn read_setups(run: &Path) -> Result<Vec<(String, Setup)>> {
    #[derive(Deserialize)]
    struct Setups {
        systems: Vec<(String, Setup)>,
    }
    let path = run.join(SETUPS);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let text = fs::read_to_string(&path).map_err(|error| fault(&path, error))?;
    Ok(serde_json::from_str::<Setups>(&text).map_err(|error| fault(&path, error))?.systems)
}
