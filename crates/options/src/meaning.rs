//! Loads the sentence model that the options name.

use std::sync::Arc;

use misheard_core::SentenceModel;

use crate::{AnalysisOptions, Error};

/// How a model is loaded and run. None of it changes a score.
#[derive(Clone, Copy, Default)]
pub struct Loading<'a> {
    /// All cores if `None`.
    pub threads: Option<usize>,
    pub downloads: Option<Downloads<'a>>,
}

/// Is told a file's name, the bytes that have come, and its size.
type Downloads<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);

impl AnalysisOptions {
    pub(crate) fn sentence_model(&self, loading: Loading<'_>) -> Result<Option<Arc<dyn SentenceModel>>, Error> {
        (self.meaning || self.meaning_model.is_some()).then(|| load(self.meaning_model.as_deref(), loading)).transpose()
    }
}

#[cfg(feature = "meaning")]
fn load(name: Option<&str>, loading: Loading<'_>) -> Result<Arc<dyn SentenceModel>, Error> {
    let name = name.unwrap_or(misheard_meaning::DEFAULT_MODEL);
    Ok(Arc::new(misheard_meaning::Sentences::load(name, loading.threads, loading.downloads)?))
}

#[cfg(not(feature = "meaning"))]
fn load(_: Option<&str>, _: Loading<'_>) -> Result<Arc<dyn SentenceModel>, Error> {
    Err(Error::NoModels)
}
