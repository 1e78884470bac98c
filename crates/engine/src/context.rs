//! The options of the context layer, and loading its model.

use std::sync::Arc;

use clap::Args;
use misheard_context::Context;
use misheard_correct::Suggester;
use misheard_kernels::Path;

use crate::{Downloads, Error, kernels};

#[derive(Args, Clone, Debug, Default)]
pub struct ContextOptions {
    /// Correct homophones that do not fit the sentence, such as "there" for "their". This works for standard English
    /// only
    #[arg(long, help_heading = "Correction by context")]
    pub context: bool,
    /// The masked language model for --context, as a folder or a Hugging Face id [default:
    /// distilbert/distilbert-base-uncased]
    #[arg(long, value_name = "ID|DIR", requires = "context", help_heading = "Correction by context")]
    pub context_model: Option<String>,
}

impl ContextOptions {
    pub fn load(&self, downloads: Downloads<'_>) -> Result<Option<Arc<dyn Suggester>>, Error> {
        self.context.then(|| load_context(self.context_model.as_deref(), downloads)).transpose()
    }
}

pub fn load_context(model: Option<&str>, downloads: Downloads<'_>) -> Result<Arc<dyn Suggester>, Error> {
    let model = model.unwrap_or(misheard_context::DEFAULT_MODEL);
    Ok(Arc::new(Context::load(model, kernels(Path::Auto)?, Some(downloads))?))
}
