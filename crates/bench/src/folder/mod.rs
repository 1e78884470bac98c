//! A bench's folder. The manifest, the journal and vendors' receipts are what it stores; all else in it is made from them.

mod results;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use misheard_store::{BenchManifest, Journal, Shard, is_bench, write_atomically};

use crate::plan::{Kind, Plan, file_name};
use crate::recognition::Recognition;
use crate::{Error, Result};

const JOURNAL: &str = "heard.jsonl";
const RECEIPTS: &str = "receipts";
const TRANSCRIPTS: &str = "transcripts";
/// Marks the folder in which Python saves a set that it was given in memory, before the bench begins.
const OWN_SET: &str = ".misheard-set";
pub const REPORT: &str = "report.html";
pub const SUMMARY: &str = "summary.json";

pub struct Folder {
    pub path: PathBuf,
    journal: Journal<Recognition>,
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
            return Err(Error::file(
                file,
                "these stored outputs are where the bench writes its own files; move them, or give another --out",
            ));
        }
        let absolute = std::path::absolute(path).map_err(|error| Error::file(path, error))?;
        let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let holds_it = |folder: &Path| folder.canonicalize().is_ok_and(|folder| existing.starts_with(folder));
        if plan.sets.iter().any(|set| !set.has_no_commands && holds_it(&set.path)) {
            let cause = "this is inside the set's folder, so the report's audio would become part of the set; give --out a folder outside it";
            return Err(Error::file(path, cause));
        } else if is_bench(path) {
            BenchManifest::read(path)?;
        } else if fs::read_dir(path).is_ok_and(|all| all.flatten().any(|entry| !entry.path().join(OWN_SET).is_file())) {
            return Err(Error::file(
                path,
                "this folder holds other files and is not a bench; give --out a new or empty folder",
            ));
        }
        Ok(())
    }

    /// It is locked while this lives.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self> {
        Self::check(path, plan)?;
        if !is_bench(path) {
            write_manifest(path, plan, None, false)?;
        }
        Ok(Self { path: path.to_owned(), journal: Journal::open(&path.join(JOURNAL), &parse)? })
    }

    /// By key, without locking or changing anything.
    pub(crate) fn read_journal(path: &Path) -> Result<HashMap<String, Recognition>> {
        let journal = path.join(JOURNAL);
        let all = if journal.exists() { Journal::read(&journal, &parse)? } else { Vec::new() };
        Ok(all.into_iter().map(|recognition| (recognition.key.clone(), recognition)).collect())
    }

    pub(crate) fn receipts(path: &Path) -> PathBuf {
        path.join(RECEIPTS)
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

    pub(crate) fn get(&self, key: &str) -> Option<&Recognition> {
        self.journal.get(key)
    }

    pub(crate) fn add(&mut self, recognition: &Recognition) -> Result<()> {
        let line = serde_json::to_string(recognition).expect("every key is a string");
        // As it will be read back, so that scoring it again gives the same figures.
        let stored = serde_json::from_str(&line).map_err(|error| Error::file(self.journal.path(), error))?;
        Ok(self.journal.append(stored, &line)?)
    }

    /// Takes over a shard's recognitions of the rows that `is_its_own`, and the audio that it kept.
    pub fn absorb(&mut self, part: &Path, is_its_own: impl Fn(&str) -> bool) -> Result<()> {
        for recognition in Journal::read(&part.join(JOURNAL), &parse)?.iter().filter(|it| is_its_own(&it.id)) {
            self.add(recognition)?;
            let kept = audio_path(part, &recognition.source.hash);
            if kept.is_file() {
                let file = fs::read(&kept).map_err(|error| Error::file(&kept, error))?;
                write_atomically(&self.audio(&recognition.source.hash), &file)?;
            }
        }
        Ok(())
    }

    pub(crate) fn audio(&self, hash: &str) -> PathBuf {
        audio_path(&self.path, hash)
    }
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

#[derive(Debug, thiserror::Error)]
#[error("it is damaged ({0}); delete the line to transcribe it again")]
struct Damaged(#[from] serde_json::Error);

fn parse(line: &[u8]) -> Result<Recognition, Damaged> {
    Ok(serde_json::from_slice(line)?)
}
