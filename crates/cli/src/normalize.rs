//! `misheard normalize`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_core::summary::SCHEMA;
use misheard_jobs::normalize;
use misheard_options::TextOptions;

use crate::{Status, output};

/// Print each line of text after normalising, as the scorer sees it
#[derive(Args)]
#[command(after_help = "Example:\n  echo 'Dr. Lindo paid twenty-five dollars.' | misheard normalize")]
pub(crate) struct NormalizeArguments {
    /// A text file, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    text: TextOptions,
}

pub(crate) fn run(arguments: &NormalizeArguments, json: bool) -> Result<Status> {
    let mut lines = normalize::open(&arguments.file, &arguments.text)?;
    let mut out = BufWriter::new(io::stdout().lock());
    // Each line is kept as its JSON, since a string for each unit takes far more memory.
    let mut all = Vec::new();
    while let Some(units) = lines.next_line()? {
        if json {
            all.push(serde_json::to_string(&units)?);
            continue;
        }
        let visible = Vec::from_iter(units.into_iter().map(|unit| if unit == " " { "␣" } else { unit }));
        if let Err(error) = writeln!(out, "{}", visible.join(" ")) {
            return output::unless_closed(Err(error)).map(|()| Status::Done);
        }
    }
    output::unless_closed(out.flush())?;
    if json {
        let normalizer = arguments.text.normalize;
        let unit = lines.unit();
        let lines = all.join(",");
        let document =
            format!(r#"{{"schema":{SCHEMA},"normalizer":"{normalizer}","unit":"{unit}","lines":[{lines}]}}"#);
        output::print_json(Ok(document))?;
    }
    Ok(Status::Done)
}
