//! `misheard serve`.

use anyhow::Result;
use clap::Args;
use misheard_jobs::serve::{self, Options, Request};

use crate::terminal::Terminal;
use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard serve
  misheard serve --lang en --terms names.txt --data captions";

/// Serve live captions that a host can correct, with an HTTP API
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ServeArguments {
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: ServeArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let request = Request { options: arguments.options, threads };
    let ready = serve::prepare(&request, &Terminal::default())?;
    // Each listener is an open file, and the usual allowance is 1,024 or less.
    let _ = rlimit::increase_nofile_limit(16_384);
    let url = &ready.url;
    match &ready.token {
        _ if json => output::print_json(serde_json::to_string(&ready))?,
        Some(token) => output::print(&format!("The host's page: {url}/#{token}\nToken: {token}\n"))?,
        None => output::print(&format!("The host's page: {url}/\n"))?,
    }
    output::note(&format!("recordings are kept in {}; Ctrl-C stops the server", request.options.data.display()));
    ready.serve()?;
    Ok(Status::Done)
}
