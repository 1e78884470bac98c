//! `misheard score`.

use std::num::ParseIntError;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Id};
use misheard_jobs::score::{self, Outputs, Request, Scores, Show};
use misheard_options::{AnalysisOptions, PairingOptions, Rate, ScoringOptions, TrainingOptions, keys};
use misheard_store::Shard;

use crate::terminal::Terminal;
use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard score reference.txt old.txt new.txt
  misheard score results.csv --by accent --html report.html
  misheard score calls.stm calls.ctm --costs sclite --normalize none";
const WIDTH_OFF_TERMINAL: usize = 100;

/// Score transcripts against their references, and explain the errors
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "misheard score [OPTIONS] REF HYP...\n       misheard score [OPTIONS] TABLE")]
pub(crate) struct ScoreArguments {
    /// The references, then one file or folder of hypotheses for each system; or one table that holds both. `-` is
    /// standard input
    #[arg(value_name = "FILES", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    pairing: PairingOptions,
    #[command(flatten)]
    scoring: ScoringOptions,
    #[command(flatten)]
    training: TrainingOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct OutputArguments {
    /// Report only counts and rates, without intervals or error analysis. This is much faster
    #[arg(long, conflicts_with = "train", conflicts_with_all = analysis_flags())]
    brief: bool,
    /// Print the alignments of the N rows with the most severe errors; `all` prints every row in order
    #[arg(long, value_name = "N", value_parser = count_or_all, conflicts_with = "json")]
    show: Option<usize>,
    /// Print the alignment of the row with this id (repeatable)
    #[arg(long, value_name = "ID", conflicts_with = "json")]
    row: Vec<String>,
    /// Write the report as one HTML page, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write every table of the report to an .xlsx file, or to a folder of CSV files
    #[arg(long, value_name = "PATH")]
    tables: Option<PathBuf>,
    /// Save the run in this folder, with every row's alignment, for `misheard compare` and your own scripts
    #[arg(short, long, alias = "output", value_name = "DIR")]
    out: Option<PathBuf>,
    /// Score only every Nth row, starting at the Ith, and save that part in --out for `misheard merge`
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["html", "tables", "fail_above", "row"])]
    shard: Option<Shard>,
    /// Exit with status 1 if any system's error rate is above this, given as 0.12 or 12%
    #[arg(long, value_name = "RATE")]
    fail_above: Option<Rate>,
}

fn analysis_flags() -> Vec<Id> {
    keys::<AnalysisOptions>().iter().map(|key| key.flag().get_id().clone()).collect()
}

#[derive(Debug, thiserror::Error)]
#[error("give a number of rows, or all")]
struct BadCount(#[from] ParseIntError);

fn count_or_all(text: &str) -> Result<usize, BadCount> {
    Ok(if text == "all" { usize::MAX } else { text.parse()? })
}

pub(crate) fn run(arguments: ScoreArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let ScoreArguments { paths, output, pairing, scoring, training } = arguments;
    let request = Request {
        paths,
        pairing,
        scoring,
        training,
        brief: output.brief,
        outputs: Outputs { run: output.out, html: output.html, tables: output.tables },
        shard: output.shard,
        show: Show { worst: output.show.unwrap_or(0), ids: output.row },
        threads,
    };
    let scores = score::run(&request, &Terminal::default())?;
    if request.show.worst > 0 && scores.shown.is_empty() {
        output::note("no row has an error, so --show prints none");
    }
    print_rows(&scores)?;
    output::summary(&scores.summary, json)?;
    Ok(output::gate(output.fail_above.map(|limit| score::gate(&scores.summary, limit))))
}

fn print_rows(Scores { summary, shown }: &Scores) -> Result<()> {
    let width = terminal_size::terminal_size().map_or(WIDTH_OFF_TERMINAL, |(width, _)| width.0.into());
    for row in shown {
        for (system, scored) in summary.systems.iter().zip(&row.scored) {
            let block = misheard_report::aligned_row(&row.id, &system.name, scored, &summary.unit, width);
            let is_empty = !scored.skipped && scored.alignment.steps().len() == 0;
            output::print(&(block + if is_empty { "Both sides are empty.\n\n" } else { "\n" }))?;
        }
    }
    Ok(())
}
