//! One model's folder in the cache that Python shares: `blobs/ETAG`, `snapshots/COMMIT/FILE` and `refs/REVISION`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Cache {
    folder: PathBuf,
    locks: PathBuf,
}

impl Cache {
    pub fn new(root: &Path, id: &str) -> Self {
        let name = format!("models--{}", id.replace('/', "--"));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    /// The commit that a branch or tag had when it was last fetched. Any other revision is taken for a commit.
    pub fn commit(&self, revision: &str) -> String {
        let commit = fs::read_to_string(self.folder.join("refs").join(revision));
        commit.as_deref().map_or(revision, str::trim).to_owned()
    }

    pub fn set_commit(&self, revision: &str, commit: &str) -> io::Result<()> {
        if self.commit(revision) == commit {
            return Ok(());
        }
        let _lock = self.lock("refs")?;
        let path = self.folder.join("refs").join(revision);
        let draft = self.folder.join("refs.incomplete");
        create_parent(&path)?;
        fs::write(&draft, commit)?;
        fs::rename(draft, path)
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub fn blob(&self, etag: &str) -> PathBuf {
        self.folder.join("blobs").join(etag)
    }

    /// Waits for whoever else, here or in Python, is fetching the same blob. The lock goes with the file.
    pub fn lock(&self, etag: &str) -> io::Result<File> {
        fs::create_dir_all(&self.locks)?;
        let file = File::options().create(true).append(true).open(self.locks.join(format!("{etag}.lock")))?;
        match file.lock() {
            // Some clusters' file systems have no locks. A blob still appears whole or not at all.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    }

    /// Makes the blob a file of the snapshot.
    pub fn link(&self, etag: &str, commit: &str, file: &str) -> io::Result<()> {
        let path = self.snapshot(commit).join(file);
        let blob = self.blob(etag);
        if path.canonicalize().ok() == Some(blob.canonicalize()?) {
            return Ok(());
        }
        create_parent(&path)?;
        if path.symlink_metadata().is_ok() {
            fs::remove_file(&path)?;
        }
        #[cfg(unix)]
        if std::os::unix::fs::symlink(format!("{}../blobs/{etag}", "../".repeat(file.split('/').count())), &path)
            .is_ok()
        {
            return Ok(());
        }
        fs::rename(blob, path)
    }
}

pub(super) fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
