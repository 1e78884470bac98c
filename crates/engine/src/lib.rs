//! The options of local models, and loading one. Which family it is of is told by its `config.json`.
#![doc(hidden)]
#![allow(missing_docs)]

mod context;
mod engine;
mod family;
mod options;

pub use context::{ContextOptions, load_context};
pub use engine::{Engine, Loading};
pub use family::{FAMILIES, Family, Loaded, Search};
pub use misheard_core::thread_count;
use misheard_kernels::{Kernels, Path};
pub use misheard_models::Downloads;
pub use options::{DEFAULT_MODEL, EngineOptions, LIVE_MODEL};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Model(#[from] misheard_models::Error),
    #[error(transparent)]
    VoiceModel(#[from] misheard_audio::Error),
    #[error(transparent)]
    Request(#[from] misheard_speech::Error),
    #[error("this processor cannot run the {wanted} kernels; give --kernels one of {}", available.join(", "))]
    Kernels { wanted: Path, available: Vec<String> },
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?)
}

fn kernels(wanted: Path) -> Result<Kernels, Error> {
    Kernels::new(wanted).ok_or_else(|| {
        let available = Kernels::available().iter().map(|kernels| kernels.path().to_string()).collect();
        Error::Kernels { wanted, available }
    })
}
