//! `misheard normalize`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_core::{Normalize, summary::SCHEMA};
use misheard_formats::Lines;

use crate::options::TextOptions;
use crate::{Status, output};

/// Print each line as the scorer sees it, with a space between units
#[derive(Args)]
#[command(after_help = "Example:\n  echo 'Dr. Lindo paid twenty-five dollars.' | misheard normalize")]
pub(crate) struct NormalizeOptions {
    /// A text file, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    text: TextOptions,
}

pub(crate) fn run(options: &NormalizeOptions, json: bool) -> Result<Status> {
    let settings = options.text.settings()?;
    let mut normalize = Normalize::new(&settings, options.text.lang.as_deref())?;
    let mut lines = Lines::open(&options.file)?;
    let mut out = BufWriter::new(io::stdout().lock());
    // Each line is kept as its JSON, since a string for each unit takes far more memory.
    let mut all = Vec::new();
    while let Some(line) = lines.next_line()? {
        let units = normalize.units(line);
        if json {
            all.push(serde_json::to_string(&Vec::from_iter(units))?);
            continue;
        }
        let visible = Vec::from_iter(units.map(|unit| if unit == " " { "␣" } else { unit }));
        if let Err(error) = writeln!(out, "{}", visible.join(" ")) {
            return output::unless_closed(Err(error)).map(|()| Status::Done);
        }
    }
    output::unless_closed(out.flush())?;
    if json {
        let normalizer = settings.normalizer;
        let unit = normalize.unit();
        let lines = all.join(",");
        let document =
            format!(r#"{{"schema":{SCHEMA},"normalizer":"{normalizer}","unit":"{unit}","lines":[{lines}]}}"#);
        output::print_json(Ok(document))?;
    }
    Ok(Status::Done)
}
