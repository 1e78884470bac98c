//! The lock beside a reference: what its rows held when it was frozen.
//!
//! It keeps a digest of each row and none of the text, so it can be published where the references cannot.
//! Every version ever released must stay readable; the command's `tests/fixtures` holds one of each.

mod changes;
mod system;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use misheard_core::commands::Success;
use misheard_core::summary::Frozen;
use misheard_formats::{Contents, Digests, InputOptions, Lines, digest_of_all, is_stdin, label};
use serde::{Deserialize, Serialize};

use self::changes::changes;
pub use self::system::SystemSettings;
use crate::{Error, StoredFormat, write_json};

const FORMAT: StoredFormat = StoredFormat {
    name: "lock",
    tag: "misheard-lock",
    version: 2,
    remedy: "restore it, or delete it and freeze again",
};

/// Only a lock with a grammar or a threshold is of version 2, so that an earlier release refuses it and reads the rest.
const WITHOUT_SYSTEM: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    date: String,
    /// The dates of the locks that this one replaced.
    earlier: Vec<String>,
    made: Option<String>,
    /// Earlier releases pass over it, so it needs no new version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    rule: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    system: Option<SystemSettings>,
    rows: Digests,
}

/// How `misheard label` had the references made. Unlike `made`, it cannot be set from the command line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    TypedBlind,
    ReadFromPrompts,
}

/// The lock of a frozen reference.
pub struct Lock {
    reference: String,
    stored: Stored,
}

/// What freezing did.
pub struct Freezing {
    pub path: PathBuf,
    pub frozen: Frozen,
    /// False where the lock that was there already said the same.
    pub written: bool,
    /// How the reference differs from the lock that was replaced, a line for each kind of change.
    pub changes: Vec<String>,
}

impl Lock {
    /// The lock beside `reference`. Where there is none, this costs one look at the folder.
    pub fn beside(reference: &Path) -> Result<Option<Self>, Error> {
        let Some(path) = lock_path(reference).filter(|path| path.symlink_metadata().is_ok()) else { return Ok(None) };
        let stored = FORMAT.parse(&path, &Lines::open(&path)?.whole()?)?;
        Ok(Some(Self { reference: label(reference), stored }))
    }

    /// What the lock beside `reference` says, if it has one. Fails if their texts differ.
    pub fn check_references(reference: &Path, options: &InputOptions) -> Result<Option<Frozen>, Error> {
        let Some(lock) = Self::beside(reference)? else { return Ok(None) };
        let (contents, _) = Contents::of_references(reference, options)?;
        lock.check(&contents, None).map(Some)
    }

    /// The success rule that applies, and what the lock beside `labels` says. Fails if the labels, the rule or a frozen
    /// part of the system differ.
    pub fn check_labels(
        labels: &Path,
        options: &InputOptions,
        given: Option<Success>,
        system: &SystemSettings,
    ) -> Result<(Success, Option<Frozen>), Error> {
        let lock = Self::beside(labels)?;
        let success = Self::success(given, lock.as_ref());
        let Some(lock) = lock else { return Ok((success, None)) };
        let (mut contents, _) = Contents::of_labels(labels, options)?;
        contents.rule = Some(success.to_string());
        Ok((success, Some(lock.check(&contents, Some(system))?)))
    }

    /// The rule that was given, else the frozen one, else the default.
    pub fn success(given: Option<Success>, lock: Option<&Self>) -> Success {
        given.or_else(|| lock?.rule()?.parse().ok()).unwrap_or_default()
    }

    pub fn origin(&self) -> Option<Origin> {
        self.stored.origin
    }

    /// The success rule that was frozen with the rows, if any was.
    fn rule(&self) -> Option<&str> {
        self.stored.rule.as_deref()
    }

    /// Refuses `contents` that differ from the lock. Only the parts that they have are compared, and the rule only
    /// if they have one: scoring the text of a label file does not depend on its intents.
    fn check(&self, contents: &Contents, system: Option<&SystemSettings>) -> Result<Frozen, Error> {
        let changes = self.changes(&contents.digests(), contents.rule.as_deref(), system);
        if changes.is_empty() {
            return Ok(self.stored.frozen());
        }
        let reference = &self.reference;
        let date = &self.stored.date;
        let changes = changes.join("\n  ");
        let given = system.zip(self.stored.system.as_ref()).map(|(given, frozen)| given.clone().or(frozen));
        let flags = given.map(|given| given.flags()).unwrap_or_default();
        let cause = format!(
            "this differs from what was frozen on {date}\n  {changes}\n\
             Restore it, and read it with the options that it was frozen with. \
             If the change is meant, freeze it again: misheard freeze {reference}{flags}"
        );
        Err(Error::file(reference, cause))
    }

    /// Writes the lock of `reference`, in place of any that says otherwise. `made` and each part of `system` are
    /// kept unless they are given anew.
    pub fn freeze(
        reference: &Path,
        contents: &Contents,
        made: Option<&str>,
        system: SystemSettings,
    ) -> Result<Freezing, Error> {
        Self::write(reference, contents, made, None, system)
    }

    /// As [`Self::freeze`], for what `misheard label` has just written.
    pub fn freeze_export(reference: &Path, contents: &Contents, origin: Origin, made: &str) -> Result<Freezing, Error> {
        Self::write(reference, contents, Some(made), Some(origin), SystemSettings::default())
    }

    fn write(
        reference: &Path,
        contents: &Contents,
        made: Option<&str>,
        origin: Option<Origin>,
        system: SystemSettings,
    ) -> Result<Freezing, Error> {
        let path = lock_path(reference).filter(|_| reference.is_file() || reference.is_dir());
        let path = path.ok_or_else(|| Error::file(&label(reference), "only a file or a folder can be frozen"))?;
        let earlier = Self::beside(reference)?;
        let kept = earlier.as_ref().and_then(|lock| lock.stored.system.clone()).unwrap_or_default();
        let system = Some(system.or(&kept)).filter(|system| *system != SystemSettings::default());
        let mut stored = Stored {
            format: FORMAT.tag.to_owned(),
            version: if system.is_some() { FORMAT.version } else { WITHOUT_SYSTEM },
            date: today(),
            earlier: Vec::new(),
            made: made.map(str::to_owned),
            origin,
            rule: contents.rule.clone(),
            system,
            rows: contents.digests(),
        };
        let mut changes = Vec::new();
        if let Some(lock) = earlier {
            changes = lock.changes(&stored.rows, stored.rule.as_deref(), stored.system.as_ref());
            let old = lock.stored;
            // Whoever edited an export may have seen a system's text, so the new lock cannot vouch for it.
            if old.origin.is_none() || stored.rows == old.rows {
                stored.made = stored.made.or(old.made.clone());
                stored.origin = stored.origin.or(old.origin);
            }
            stored.earlier.clone_from(&old.earlier);
            if (&stored.rows, &stored.rule, &stored.system) != (&old.rows, &old.rule, &old.system) {
                stored.earlier.push(old.date);
            } else if (&stored.made, stored.origin) == (&old.made, old.origin) {
                return Ok(Freezing { path, frozen: old.frozen(), written: false, changes });
            } else {
                stored.date = old.date;
            }
        }
        write_json(&path, &stored)?;
        Ok(Freezing { path, frozen: stored.frozen(), written: true, changes })
    }

    fn changes(&self, rows: &Digests, rule: Option<&str>, system: Option<&SystemSettings>) -> Vec<String> {
        let mut lines = changes(&self.stored.rows, rows);
        if let Some(rule) = rule.filter(|&rule| Some(rule) != self.rule()) {
            lines.push(format!("the success rule was {}, and is now {rule}", self.rule().unwrap_or("not frozen")));
        }
        lines.extend(self.stored.system.iter().zip(system).flat_map(|(frozen, now)| frozen.changes(now)));
        lines
    }
}

impl Stored {
    fn frozen(&self) -> Frozen {
        let system = self.system.clone().unwrap_or_default();
        let rule = self.rule.as_deref().map(|rule| system.after(rule));
        Frozen {
            date: self.date.clone(),
            revision: self.earlier.len() as u64 + 1,
            made: self.made.clone(),
            rule: self.rule.clone(),
            grammar: system.grammar,
            reject_below: system.reject_below.and_then(serde_json::Number::from_f64),
            digest: digest_of_all(&self.rows, rule.as_deref()),
        }
    }
}

/// `ref.txt` has `ref.txt.lock`, and the folder `refs/` has `refs.lock`.
fn lock_path(reference: &Path) -> Option<PathBuf> {
    if is_stdin(reference) {
        return None;
    }
    let named = if reference.file_name().is_some() { reference.to_owned() } else { reference.canonicalize().ok()? };
    let mut name = named.file_name()?.to_owned();
    name.push(".lock");
    Some(named.with_file_name(name))
}

/// In UTC.
fn today() -> String {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    chrono::DateTime::from_timestamp(seconds as i64, 0).unwrap_or_default().date_naive().to_string()
}
