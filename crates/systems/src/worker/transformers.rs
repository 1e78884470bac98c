//! The worker that we ship. Its source is built in, so any Python that has Transformers can run it.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use crate::Error;
use crate::program::digest_of_files;

/// The Python package's command sets this to its own interpreter.
const PYTHON_VARIABLE: &str = "MISHEARD_PYTHON";
const PACKAGE: &str = "misheard_worker";
const FILES: [(&str, &str); 3] = [
    ("__init__.py", ""),
    ("__main__.py", include_str!("../../../../python/misheard/_transformers.py")),
    ("worker.py", include_str!("../../../../python/misheard/worker.py")),
];

#[derive(Clone)]
pub struct Transformers {
    /// A Hugging Face id with an optional `@revision`, or a folder.
    pub model: String,
    pub device: Option<String>,
    pub batch: Option<usize>,
    pub python: Option<String>,
}

impl Transformers {
    pub(super) fn python(&self) -> String {
        let of_environment = || env::var(PYTHON_VARIABLE).ok().filter(|path| !path.is_empty());
        self.python.clone().or_else(of_environment).unwrap_or("python3".into())
    }

    /// A digest of a folder's files, since training again into the same folder makes another system.
    pub(super) fn revision(&self) -> Result<Option<String>, Error> {
        let Ok(entries) = fs::read_dir(&self.model) else { return Ok(None) };
        let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
        files.sort();
        digest_of_files(files).map(Some)
    }

    /// Writes the worker into `scratch`, and has `python` run it from there.
    pub(super) fn install(&self, python: &mut Command, scratch: &Path) -> io::Result<()> {
        let package = scratch.join(PACKAGE);
        fs::create_dir(&package)?;
        FILES.iter().try_for_each(|(name, source)| fs::write(package.join(name), source))?;
        let inherited = Vec::from_iter(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
        let paths = env::join_paths([scratch.to_owned()].into_iter().chain(inherited)).map_err(io::Error::other)?;
        // A script beside the plan that is named `transformers.py` must not pass for the library.
        python.env("PYTHONPATH", paths).env("PYTHONSAFEPATH", "1");
        python.args(["-m", PACKAGE]).arg(format!("--model={}", self.model));
        python.args(self.device.as_ref().map(|device| format!("--device={device}")));
        python.args(self.batch.map(|batch| format!("--batch={batch}")));
        Ok(())
    }
}
