//! The commands that a build without their feature knows only by name.

use std::ffi::OsString;

use anyhow::anyhow;
use clap::Args;

/// Left out of this build
#[derive(Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Missing {
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

pub(crate) fn feature(what: &str, feature: &str) -> anyhow::Error {
    anyhow!("{what} needs the feature `{feature}`, which this build lacks; build with `--features {feature}`")
}
