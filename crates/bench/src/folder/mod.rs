//! A bench's folder. The manifest and the journal are what it stores; all else in it is made from them.

mod results;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use misheard_store::{BenchManifest, Shard, is_bench, write_atomically};

use crate::hearing::Hearing;
use crate::plan::{Kind, Plan, file_name};

const JOURNAL: &str = "heard.jsonl";
const TRANSCRIPTS: &str = "transcripts";
pub const REPORT: &str = "report.html";
pub const SUMMARY: &str = "summary.json";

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
            plan.systems.iter().filter_map(|it| if let Kind::Stored(own) = &it.kind { Some(&own.files) } else { None });
        let rewritten = path.join(TRANSCRIPTS).canonicalize().ok();
        let is_rewritten =
            |file: &&PathBuf| file.canonicalize().is_ok_and(|file| rewritten.iter().any(|it| file.starts_with(it)));
        if let Some(file) = stored.flatten().flatten().find(is_rewritten) {
            return Err(fault(
                file,
                "these outputs lie where the bench writes its own; move them, or give another --out",
            ));
        }
        if is_bench(path) {
            BenchManifest::read(path)?;
        } else if fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(fault(path, "this folder holds other files and is no bench; give --out a new or empty folder"));
        }
        Ok(())
    }

    /// It is locked while this lives.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self> {
        Self::check(path, plan)?;
        if !is_bench(path) {
            write_manifest(path, plan, None, false)?;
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
        write_manifest(&self.path, plan, shard, false)?;
        [REPORT, SUMMARY].iter().for_each(|name| drop(fs::remove_file(self.path.join(name))));
        Ok(())
    }

    pub fn finish(&self, plan: &Plan, shard: Option<Shard>) -> Result<()> {
        write_manifest(&self.path, plan, shard, true)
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
}

fn fault(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{}: {cause}", path.display())
}

fn write_manifest(folder: &Path, plan: &Plan, shard: Option<Shard>, complete: bool) -> Result<()> {
    let mut manifest = BenchManifest::new(plan.name(), plan.folder(), plan.text());
    manifest.shard = shard;
    manifest.complete = complete;
    Ok(manifest.write(folder)?)
}

fn audio_path(folder: &Path, hash: &str) -> PathBuf {
    folder.join("audio").join(format!("{}.wav", file_name(hash)))
}

/// With the bytes that its whole lines take: a run that was killed may leave half of one.
fn read_journal(folder: &Path) -> Result<(Vec<Hearing>, u64)> {
    let path = folder.join(JOURNAL);
    let mut file = BufReader::new(File::open(&path).map_err(|error| fault(&path, error))?);
    let mut heard = Vec::new();
    let mut whole = 0;
    let mut line = Vec::new();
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
