//! Why speech could not be recognised.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Audio(#[from] misheard_audio::Error),
    /// `option` is named as in a plan.
    #[error("{model} cannot honour `{option}`; leave it out, or choose another model")]
    Unsupported { model: String, option: &'static str },
    #[error("{model} knows only English, and the language is {tag:.40}")]
    OnlyEnglish { model: String, tag: String },
    #[error("{model} does not know the language {tag:.40}. It knows: {}", known.join(" "))]
    UnknownLanguage { model: String, tag: String, known: Vec<String> },
    #[error("the prompt has {tokens} tokens, and the model takes {max_tokens}")]
    PromptTooLong { tokens: usize, max_tokens: usize },
    /// An error of the model's own.
    #[error(transparent)]
    Model(Box<dyn std::error::Error + Send + Sync>),
    #[error("{name}: {cause}")]
    InRecording { name: String, cause: Box<Self> },
}

impl Error {
    pub fn in_recording(self, name: &str) -> Self {
        Self::InRecording { name: name.to_owned(), cause: Box::new(self) }
    }
}
