//! Writing a folder so that a process which is stopped at any moment leaves the old one or the new one.
//!
//! The rows go to a file with no name, which the system removes whatever happens. Only at the end is there a draft
//! beside the folder, and one rename then puts it in place, or inside the folder that is there already.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::atomic::{DRAFT_PREFIX, draft, folder_of};
use crate::{Error, StoredFormat, fault};

/// Inside a folder, the whole of its next version, of which some files may have been moved out already.
const PENDING: &str = ".misheard-pending";
/// In a draft, the file that its process keeps locked.
const IN_USE: &str = "in-use";

/// One kind of folder that misheard writes.
pub(crate) struct FolderKind {
    pub format: &'static StoredFormat,
    pub manifest: &'static str,
    /// The file with a line of JSON for each row.
    pub rows: &'static str,
    pub others: &'static [&'static str],
}

impl FolderKind {
    /// Completes a replacement of `folder` that was stopped half way. Readers call it too.
    pub fn recover(&self, folder: &Path) -> Result<(), Error> {
        let pending = folder.join(PENDING);
        // The manifest moves last, so files that wait without it belong to another kind of folder.
        let is_own = pending.join(self.manifest).exists() || pending.read_dir().is_ok_and(|rest| rest.count() == 0);
        if is_own { self.move_files(&pending, folder).map_err(|error| fault(folder, error)) } else { Ok(()) }
    }

    /// The folder stays, with whatever else the user keeps in it. The manifest goes before any file is replaced and
    /// comes last, so a mixture of two runs is never taken for a run, and the steps can be taken up anywhere.
    fn move_files(&self, new: &Path, folder: &Path) -> io::Result<()> {
        if new.join(self.manifest).exists() && folder.join(self.manifest).exists() {
            let stale = self.others.iter().filter(|name| !new.join(name).exists() && folder.join(name).exists());
            stale.chain([&self.manifest]).try_for_each(|name| fs::remove_file(folder.join(name)))?;
        }
        let written = self.others.iter().chain([&self.rows, &self.manifest]).filter(|name| new.join(name).exists());
        for name in written {
            fs::rename(new.join(name), folder.join(name))?;
        }
        fs::remove_dir(new)
    }
}

/// Dropping it before [`DraftFolder::finish`] leaves no trace.
pub(crate) struct DraftFolder {
    kind: &'static FolderKind,
    target: PathBuf,
    rows: BufWriter<File>,
}

impl DraftFolder {
    /// `folder` must be new, empty or of the same kind, and is then replaced.
    pub fn create(folder: &Path, kind: &'static FolderKind) -> Result<Self, Error> {
        let failed = |error: io::Error| fault(folder, error);
        let exists = folder.exists();
        if exists && !folder.is_dir() {
            return Err(fault(folder, "this is a file; give --out a new or empty folder"));
        }
        kind.recover(folder)?;
        let StoredFormat { name, tag, .. } = kind.format;
        let is_own = || fs::read_to_string(folder.join(kind.manifest)).is_ok_and(|text| text.contains(tag));
        if exists && fs::read_dir(folder).map_err(failed)?.next().is_some() && !is_own() {
            let cause = format!("this folder holds other files and is not a {name}; give --out a new or empty folder");
            return Err(fault(folder, cause));
        }
        let target = if exists { folder.canonicalize().map_err(failed)? } else { folder.to_owned() };
        let parent = folder_of(&target)?;
        remove_abandoned_drafts(&parent);
        let rows = BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(parent).map_err(failed)?);
        Ok(Self { kind, target, rows })
    }

    pub fn add_row(&mut self, row: &impl Serialize) -> Result<(), Error> {
        let written = serde_json::to_writer(&mut self.rows, row).map_err(io::Error::from);
        written.and_then(|()| self.rows.write_all(b"\n")).map_err(|error| fault(&self.target, error))
    }

    /// `write` adds the manifest and the other files to the folder that it is given, which holds the rows.
    pub fn finish(self, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Error> {
        let Self { kind, target, rows } = self;
        let parent = folder_of(&target)?;
        let put_in_place = || -> io::Result<()> {
            let draft = draft().tempdir_in(parent)?;
            let in_use = File::create(draft.path().join(IN_USE))?;
            // Without locks, nobody can take the draft for abandoned either.
            let _ = in_use.lock();
            // A folder of its own, since a temporary one is closed to other users.
            let new = draft.path().join("new");
            fs::create_dir(&new)?;
            let mut rows = rows.into_inner()?;
            rows.rewind()?;
            let mut named = File::create(new.join(kind.rows))?;
            io::copy(&mut rows, &mut named)?;
            named.sync_all()?;
            drop(named);
            write(&new)?;
            fs::rename(new, if target.exists() { target.join(PENDING) } else { target.clone() })
        };
        put_in_place().map_err(|error| fault(&target, error))?;
        kind.recover(&target)
    }
}

/// Removes the drafts of processes that were killed in their last moments. A draft that stays does no harm.
fn remove_abandoned_drafts(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)) {
        // The lock is taken before anything else is put in a draft.
        let is_begun = entry.path().join("new").exists();
        if is_begun && File::open(entry.path().join(IN_USE)).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
