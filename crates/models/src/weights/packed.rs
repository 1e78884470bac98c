//! Keeps the packed matrices of a large model on disk, so that loading it again reads a quarter of the bytes.
//!
//! Each matrix is a file of its own, which appears whole and ends in a checksum. One that is missing or damaged is
//! packed again, so no failure here is an error, and the folder may be deleted at any time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use blake3::{Hash, Hasher};
use misheard_kernels::Matrix;

/// Raise it when a matrix is packed, or derived from its tensors, in another way.
pub(super) const VERSION: u32 = 1;
/// Those used longest ago are deleted.
const MAX_MODELS: usize = 6;

pub(super) struct PackedCache {
    folder: PathBuf,
}

/// `None` where `MISHEARD_CACHE` is `off`.
pub(super) fn root() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let ours = match variable("MISHEARD_CACHE") {
        Some(given) if given == Path::new("off") => return None,
        Some(given) => given,
        None => variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("misheard"),
    };
    Some(ours.join("packed"))
}

impl PackedCache {
    /// For the model in `files` as they are now. `settings` is all else that decides its weights.
    pub fn open(root: &Path, files: &BTreeSet<&Path>, settings: &str) -> io::Result<Self> {
        let mut key = Hasher::new();
        write!(key, "{VERSION} {} {settings}", env!("CARGO_PKG_VERSION"))?;
        for file in files {
            let facts = file.metadata()?;
            write!(key, "{:?} {} {:?}", file.canonicalize()?, facts.len(), facts.modified()?)?;
            // A copy can keep the time of modification, but not that of the change.
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                write!(key, "{} {}", facts.ctime(), facts.ctime_nsec())?;
            }
        }
        let folder = root.join(key.finalize().to_hex().as_str());
        if !folder.is_dir() {
            fs::create_dir_all(root)?;
            make_room(root)?;
            fs::create_dir_all(&folder)?;
        }
        // A cache that is only readable still serves.
        let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
        Ok(Self { folder })
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(blake3::hash(key.as_bytes()).to_hex().as_str())
    }

    /// Fills `matrix`, and gives the hashes of the `sources` tensors that it was made of.
    pub fn load(&self, key: &str, sources: usize, matrix: impl FnOnce() -> Matrix) -> io::Result<(Matrix, Vec<Hash>)> {
        let mut file = File::open(self.path(key))?;
        let mut matrix = matrix();
        let mut hashes = vec![[0; blake3::OUT_LEN]; sources];
        let mut checksum = Hasher::new();
        for part in matrix.bytes_mut().into_iter().chain([hashes.as_flattened_mut()]) {
            file.read_exact(part)?;
            checksum.update(part);
        }
        let mut stored = [0; blake3::OUT_LEN];
        file.read_exact(&mut stored)?;
        if checksum.finalize() != stored {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok((matrix, hashes.into_iter().map(Hash::from).collect()))
    }

    pub fn store(&self, key: &str, matrix: &mut Matrix, hashes: &[Hash]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        let mut hashes = Vec::from_iter(hashes.iter().flat_map(Hash::as_bytes).copied());
        let mut checksum = Hasher::new();
        for part in matrix.bytes_mut().into_iter().chain([&mut hashes[..]]) {
            file.write_all(part)?;
            checksum.update(part);
        }
        file.write_all(checksum.finalize().as_bytes())?;
        file.persist(self.path(key))?;
        Ok(())
    }
}

/// Deletes only folders that are named as ours are.
fn make_room(root: &Path) -> io::Result<()> {
    let entries = root.read_dir()?.flatten();
    let ours = entries.filter(|entry| Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok());
    let mut models =
        Vec::from_iter(ours.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))));
    models.sort();
    for (_, folder) in models.iter().rev().skip(MAX_MODELS - 1) {
        // Another run may be deleting it too.
        let _ = fs::remove_dir_all(folder);
    }
    Ok(())
}
