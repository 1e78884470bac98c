//! Why a job gave no result.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is at fault, be it the user's or one that misheard stored.
    #[error(transparent)]
    File(#[from] misheard_formats::Error),
    #[error(transparent)]
    Options(#[from] misheard_options::Error),
    #[error(transparent)]
    Scoring(#[from] misheard_core::Error),
    #[error(transparent)]
    Sentence(misheard_grammar::Error),
    #[error("--row: no reference has the id {0:?}")]
    NoSuchRow(String),
    #[error("{}: it is a folder; give --html a file", .0.display())]
    ReportIsFolder(PathBuf),
    #[error("{}: give --tables a file that ends in .xlsx, or a folder for CSV files", .0.display())]
    NoPlaceForTables(PathBuf),
    #[error("--fail-if-worse compares two runs, the earlier and then the later; {0} were given")]
    NotTwoRuns(usize),
    #[error("these runs have commands and no transcripts; `misheard compare` compares them")]
    OnlyCommands,
    #[error(transparent)]
    Incomparable(#[from] Box<crate::compare::Incomparable>),
    #[error(transparent)]
    Parts(#[from] crate::merge::PartsError),
    #[error(transparent)]
    Split(#[from] crate::split::SplitError),
    #[error(transparent)]
    Pool(#[from] crate::sample::PoolError),
    #[error(transparent)]
    Sample(#[from] crate::sample::SampleError),
    #[error(transparent)]
    Estimate(#[from] crate::estimate::EstimateError),
    /// [`Sink::output`](crate::Sink::output) failed.
    #[error("cannot write to standard output: {0}")]
    Output(std::io::Error),
    #[cfg(feature = "transcribe")]
    #[error(transparent)]
    Engine(#[from] misheard_engine::Error),
    #[cfg(feature = "transcribe")]
    #[error(transparent)]
    System(#[from] misheard_systems::Error),
    #[cfg(feature = "transcribe")]
    #[error(transparent)]
    Destination(#[from] crate::transcribe::DestinationError),
    #[cfg(feature = "transcribe")]
    #[error(transparent)]
    Correct(#[from] crate::correct::RequestError),
    #[cfg(feature = "bench")]
    #[error(transparent)]
    Bench(#[from] misheard_bench::Error),
    #[cfg(feature = "serve")]
    #[error(transparent)]
    Serve(#[from] crate::serve::ServeError),
    #[cfg(feature = "serve")]
    #[error(transparent)]
    Label(#[from] crate::label::LabelError),
}

impl Error {
    pub(crate) fn file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        misheard_formats::Error::file(&path.display().to_string(), cause).into()
    }
}
