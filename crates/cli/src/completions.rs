//! `misheard completions`.

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::{Status, declaration, output};

const EXAMPLES: &str = "Examples:
  misheard completions bash > ~/.local/share/bash-completion/completions/misheard
  misheard completions zsh > ~/.zfunc/_misheard
  misheard completions fish > ~/.config/fish/completions/misheard.fish";

/// Print a shell script that completes commands and options
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CompletionsArguments {
    /// The shell to write the script for
    shell: Shell,
}

pub(crate) fn run(options: &CompletionsArguments, json: bool) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut declaration(), "misheard", &mut script);
    let script = String::from_utf8(script)?;
    if json {
        let document = serde_json::json!({ "schema": 1, "shell": options.shell.to_string(), "script": script });
        output::print_json(serde_json::to_string_pretty(&document))?;
    } else {
        output::print(&script)?;
    }
    Ok(Status::Done)
}
