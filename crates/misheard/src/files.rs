use std::fmt;
use std::path::Path;

use misheard_jobs::{Quiet, compare, score};

use crate::{Comparison, Options};

/// Why files could not be scored. Its message names the file, the line and the cause.
#[derive(Debug)]
pub struct FileError(misheard_jobs::Error);

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for FileError {}

/// Scores a file or folder of `references` against one of `hypotheses` for each system, as `misheard score` does.
/// With no `hypotheses`, the first file is a table that holds both sides.
///
/// ```no_run
/// let found = misheard::score_files("calls.stm", &["old.ctm", "new.ctm"], &misheard::Options::default())?;
/// for score in found.scores() {
///     println!("{}: {:?}", score.name(), score.counts().rate());
/// }
/// # Ok::<(), misheard::FileError>(())
/// ```
///
/// # Errors
/// If a file cannot be read, the files do not pair, or the references differ from their lock.
pub fn score_files<P: AsRef<Path>>(
    references: P,
    hypotheses: &[P],
    options: &Options,
) -> Result<Comparison, FileError> {
    let paths = [&references].into_iter().chain(hypotheses).map(|path| path.as_ref().to_owned()).collect();
    let mut request = score::Request { paths, threads: options.threads, ..score::Request::default() };
    request.scoring.text.normalize = options.settings.text.normalizer;
    request.scoring.text.unit = options.settings.text.unit;
    request.scoring.text.lang.clone_from(&options.settings.language);
    Ok(Comparison::of(score::run(&request, &Quiet).map_err(FileError)?.summary))
}

/// Compares the systems of folders that `misheard score --out` or `misheard bench` wrote, as `misheard compare` does.
///
/// # Errors
/// If a folder is no saved run, or the runs differ in their references or signatures, or have only commands.
pub fn compare_runs(folders: &[impl AsRef<Path>]) -> Result<Comparison, FileError> {
    let folders = Vec::from_iter(folders.iter().map(|folder| folder.as_ref().to_owned()));
    let compared = compare::run(&compare::Request { runs: folders, ..Default::default() }).map_err(FileError)?;
    compared.summary.map(Comparison::of).ok_or(FileError(misheard_jobs::Error::OnlyCommands))
}
