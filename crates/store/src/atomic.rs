//! Writing files so that a crash leaves the old one or the whole new one.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Error, fault};

pub(crate) const DRAFT_PREFIX: &str = ".misheard-";

/// The folder that holds `path`, made if need be.
pub(crate) fn folder_of(path: &Path) -> Result<PathBuf, Error> {
    let absolute = std::path::absolute(path).map_err(|error| fault(path, error))?;
    let folder = absolute.parent().ok_or_else(|| fault(path, "nothing can be written in place of the root folder"))?;
    fs::create_dir_all(folder).map_err(|error| fault(folder, error))?;
    Ok(folder.to_owned())
}

pub(crate) fn draft() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(DRAFT_PREFIX);
    builder
}

/// Writes `path` so that a reader sees the old file or the whole new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // Renaming over a device such as /dev/stdout would replace it.
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes).map_err(|error| fault(path, error));
    }
    let mut file =
        draft().make_in(folder_of(path)?, |draft| fs::File::create_new(draft)).map_err(|error| fault(path, error))?;
    file.write_all(bytes).map_err(|error| fault(path, error))?;
    file.persist(path).map(drop).map_err(|error| fault(path, error))
}

/// Writes `value` as indented JSON, atomically.
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(value).map_err(|error| fault(path, error))?;
    write_atomically(path, (text + "\n").as_bytes())
}

/// Fails if writing `output` would destroy one of `inputs`.
pub fn refuse_to_overwrite(output: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let target = output.canonicalize().ok();
    if target.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == target) {
        return Err(fault(output, "this is one of the inputs; write to another file"));
    }
    Ok(())
}
