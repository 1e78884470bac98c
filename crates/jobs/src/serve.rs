//! Serves live captions that the host can correct, and an API for them.

use std::io;
use std::path::PathBuf;

use clap::Args;
use misheard_core::summary::SCHEMA;
use misheard_engine::{ContextOptions, Engine, EngineOptions, LIVE_MODEL, Loading, thread_count};
use misheard_live::{Server, Settings};
use misheard_server::{AccessOptions, Listener, Token};
use serde::Serialize;

use crate::transcribe::terms;
use crate::{Error, Sink};

#[derive(Clone, Debug)]
pub struct Request {
    pub options: Options,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Debug)]
pub struct Options {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 8765)]
    pub port: u16,
    /// The folder in which recordings and captions are saved
    #[arg(long, value_name = "DIR", default_value = "misheard-data")]
    pub data: PathBuf,
    #[command(flatten)]
    pub access: AccessOptions,
    /// A file of names and terms, one on each line, that applies to every recording
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    #[command(flatten)]
    pub context: ContextOptions,
    #[command(flatten)]
    pub engine: EngineOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Start(misheard_live::StartError),
    #[error(transparent)]
    Network(io::Error),
}

/// A server that has its port and its model, and is yet to answer. Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Ready {
    schema: u32,
    pub url: String,
    /// Unless the user gave it.
    pub token: Option<String>,
    #[serde(skip)]
    server: Server,
    #[serde(skip)]
    settings: Settings,
}

pub fn prepare(Request { options, threads }: &Request, sink: &dyn Sink) -> Result<Ready, Error> {
    let request = options.engine.request(None, terms(options.terms.as_deref(), sink)?);
    let listener = Listener::bind(&options.access, options.port).map_err(ServeError::Start)?;
    let url = listener.url();
    let warning = listener.warning();
    let server = Server::open(listener, &options.data).map_err(ServeError::Start)?;
    let Token { secret: token, is_given } = options.access.token(&options.data).map_err(ServeError::Start)?;
    let threads = thread_count(*threads);
    let downloads = &|file: &str, done, size| sink.download(file, done, size);
    let loading = Loading { default_model: LIVE_MODEL, has_terms: false, streams: true, threads, downloads };
    let Engine { recognizer, voice, settings } = Engine::load(&options.engine, loading)?;
    recognizer.abilities().check_streaming().and(recognizer.check(&request)).map_err(misheard_engine::Error::from)?;
    let context = options.context.load(downloads)?;

    if let Some(warning) = warning {
        sink.warning(warning);
    }
    let shown = (!is_given).then(|| token.clone());
    let context_suits = misheard_context::applies_to;
    let settings = Settings { recognizer, voice, request, context, context_suits, engine: settings, token, threads };
    Ok(Ready { schema: SCHEMA, url, token: shown, server, settings })
}

impl Ready {
    /// Until the process is stopped.
    pub fn serve(self) -> Result<(), Error> {
        Ok(self.server.run(self.settings).map_err(ServeError::Network)?)
    }
}
