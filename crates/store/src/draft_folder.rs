//! Writing a folder beside its place, and moving it there once it is whole.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::atomic::{draft, folder_of};
use crate::{Error, StoredFormat, fault};

/// One kind of folder that misheard writes.
pub(crate) struct FolderKind {
    pub format: &'static StoredFormat,
    /// The manifest comes first.
    pub files: &'static [&'static str],
}

/// Dropping it before [`DraftFolder::finish`] leaves no trace.
pub(crate) struct DraftFolder {
    kind: &'static FolderKind,
    target: PathBuf,
    draft: TempDir,
}

impl DraftFolder {
    /// `folder` must be new, empty or of the same kind, and is then replaced.
    pub fn create(folder: &Path, kind: &'static FolderKind) -> Result<Self, Error> {
        let failed = |error: io::Error| fault(folder, error);
        let exists = folder.exists();
        if exists && !folder.is_dir() {
            return Err(fault(folder, "this is a file; give --out a new or empty folder"));
        }
        let is_own = || fs::read_to_string(folder.join(kind.files[0])).is_ok_and(|text| text.contains(kind.format.tag));
        if exists && fs::read_dir(folder).map_err(failed)?.next().is_some() && !is_own() {
            let cause = format!(
                "this folder holds other files and is no {}; give --out a new or empty folder",
                kind.format.name
            );
            return Err(fault(folder, cause));
        }
        let target = if exists { folder.canonicalize().map_err(failed)? } else { folder.to_owned() };
        let draft = Self { kind, draft: draft().tempdir_in(folder_of(&target)?).map_err(failed)?, target };
        fs::create_dir(draft.path()).map_err(failed)?;
        Ok(draft)
    }

    /// Where to write. It is a folder of its own, since a temporary one is closed to other users.
    pub fn path(&self) -> PathBuf {
        self.draft.path().join("new")
    }

    pub fn fault(&self, error: io::Error) -> Error {
        fault(&self.target, error)
    }

    pub fn finish(self) -> Result<(), Error> {
        let moved = if self.target.exists() { self.replace_files() } else { fs::rename(self.path(), &self.target) };
        moved.map_err(|error| self.fault(error))
    }

    /// The folder stays, with whatever else the user keeps in it. Its manifest goes first and comes
    /// last, so that a mixture of two runs is never taken for a run.
    fn replace_files(&self) -> io::Result<()> {
        let new = self.path();
        let target = &self.target;
        let files = self.kind.files;
        for name in files.iter().filter(|name| target.join(name).exists()) {
            fs::remove_file(target.join(name))?;
        }
        let mut written = files.iter().rev().filter(|name| new.join(name).exists());
        written.try_for_each(|name| fs::rename(new.join(name), target.join(name)))
    }
}
