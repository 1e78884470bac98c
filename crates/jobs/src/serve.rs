//! Serves live captions that the host can correct, and an API for them.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use misheard_core::summary::SCHEMA;
use misheard_engine::{ContextOptions, Engine, EngineOptions, LIVE_MODEL, Loading, thread_count};
use misheard_live::{Server, Settings, new_secret};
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
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 8765)]
    pub port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub host: IpAddr,
    /// The folder of the recordings
    #[arg(long, value_name = "DIR", default_value = "misheard-data")]
    pub data: PathBuf,
    /// The host's secret [default: $MISHEARD_TOKEN, else a new one, which is printed]
    #[arg(long)]
    pub token: Option<String>,
    /// Names and terms for every recording, one a line
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    #[command(flatten)]
    pub context: ContextOptions,
    #[command(flatten)]
    pub engine: EngineOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("the token must be ASCII letters, digits or punctuation, as it travels in a header")]
    Token,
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
    /// Where it was made here, and so must be shown.
    pub token: Option<String>,
    #[serde(skip)]
    server: Server,
    #[serde(skip)]
    settings: Settings,
}

pub fn prepare(Request { options, threads }: &Request, sink: &dyn Sink) -> Result<Ready, Error> {
    let given = options.token.clone().or_else(|| std::env::var("MISHEARD_TOKEN").ok());
    if given.as_ref().is_some_and(|token| token.is_empty() || !token.chars().all(|c| c.is_ascii_graphic())) {
        return Err(ServeError::Token.into());
    }
    let request = options.engine.request(None, terms(options.terms.as_deref(), sink)?);
    let server = Server::bind(SocketAddr::new(options.host, options.port), &options.data).map_err(ServeError::Start)?;
    let threads = thread_count(*threads);
    let downloads = &|file: &str, done, size| sink.download(file, done, size);
    // Beams would cost the drafts their speed.
    let loading = Loading { default_model: LIVE_MODEL, has_terms: false, threads, downloads };
    let Engine { recognizer, voice, settings } = Engine::load(&options.engine, loading)?;
    recognizer.abilities().check_streaming().and(recognizer.check(&request)).map_err(misheard_engine::Error::from)?;
    let context = options.context.load(downloads)?;

    let mut address = server.address().map_err(ServeError::Network)?;
    if !address.ip().is_loopback() {
        sink.warning("other machines can connect, and nothing is encrypted; put a proxy with TLS in front");
    }
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let is_made_here = given.is_none();
    let token = given.unwrap_or_else(new_secret);
    let shown = is_made_here.then(|| token.clone());
    let context_suits = misheard_context::applies_to;
    let settings = Settings { recognizer, voice, request, context, context_suits, engine: settings, token, threads };
    Ok(Ready { schema: SCHEMA, url: format!("http://{address}"), token: shown, server, settings })
}

impl Ready {
    /// Until the process is stopped.
    pub fn serve(self) -> Result<(), Error> {
        Ok(self.server.run(self.settings).map_err(ServeError::Network)?)
    }
}
