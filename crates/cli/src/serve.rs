//! `misheard serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, bail};
use clap::Args;
use misheard_live::{Server, Settings, new_secret};
use misheard_speech::Recognizer;

use crate::{Status, output};
use misheard_engine::{ContextOptions, EngineOptions, LIVE_MODEL, thread_count};

const EXAMPLES: &str = "Examples:
  misheard serve
  misheard serve --lang en --terms names.txt --data captions";

/// Serve live captions that the host can correct, and an API for them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ServeOptions {
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 8765)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The folder of the recordings
    #[arg(long, value_name = "DIR", default_value = "misheard-data")]
    data: PathBuf,
    /// The host's secret [default: $MISHEARD_TOKEN, else a new one, which is printed]
    #[arg(long)]
    token: Option<String>,
    /// Names and terms for every recording, one a line
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    #[command(flatten)]
    context: ContextOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(crate) fn run(options: &ServeOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let given = options.token.clone().or_else(|| std::env::var("MISHEARD_TOKEN").ok());
    if given.as_ref().is_some_and(|token| token.is_empty() || !token.chars().all(|c| c.is_ascii_graphic())) {
        bail!("the token must be ASCII letters, digits or punctuation, as it travels in a header");
    }
    let terms = output::terms(options.terms.as_deref())?;
    let server = Server::bind(SocketAddr::new(options.host, options.port), &options.data)?;
    let threads = thread_count(threads);
    let request = options.engine.request(None, terms);
    // Beams would cost the drafts their speed.
    let engine = options.engine.load(LIVE_MODEL, false, threads, output::downloads())?;
    engine.whisper.check(&request).map_err(Error::msg)?;
    let context = options.context.load(output::downloads())?;
    // Each listener is an open file, and the usual allowance is 1,024 or less.
    let _ = rlimit::increase_nofile_limit(16_384);

    let mut address = server.address()?;
    if !address.ip().is_loopback() {
        output::warning("other machines can connect, and nothing is encrypted; put a proxy with TLS in front");
    }
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let url = format!("http://{address}");
    let shown = given.is_none().then(new_secret);
    match &shown {
        _ if json => {
            output::print_json(serde_json::to_string(&serde_json::json!({ "schema": 1, "url": url, "token": shown })))?
        }
        Some(token) => output::print(&format!("The host's page: {url}/#{token}\nToken: {token}\n"))?,
        None => output::print(&format!("The host's page: {url}/\n"))?,
    }
    output::note(&format!("recordings are kept in {}; Ctrl-C stops the server", options.data.display()));
    server.run(Settings {
        recognizer: Arc::new(engine.whisper),
        voice: engine.voice,
        request,
        context,
        context_suits: misheard_context::applies_to,
        engine: engine.settings,
        token: given.or(shown).unwrap_or_else(new_secret),
        threads,
    })?;
    Ok(Status::Done)
}
