//! A plan's scoring keys, which are the flags of `score` and `commands`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_bench::{Plan, Scoring};
use misheard_core::commands::{Rules, Success};
use misheard_formats::{CommandOptions, Contents};

use crate::commands::read_grammar;
use crate::freeze;
use crate::options::{confidence, one_of};
use crate::score_options::ScoreOptions;

#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.required(false)))]
// Some flags of `score` name this one.
#[command(arg = clap::Arg::new("json").long("json"))]
struct ScoringKeys {
    #[command(flatten)]
    score: ScoreOptions,
    #[arg(long, value_parser = one_of::<Success>())]
    success: Option<Success>,
    #[arg(long)]
    grammar: Option<PathBuf>,
    #[arg(long, value_parser = confidence)]
    reject_below: Option<f64>,
    #[arg(long)]
    slot_column: Vec<String>,
}

pub(super) fn scoring(plan: &Plan) -> Result<Scoring> {
    let ScoringKeys { score, mut success, grammar, reject_below, slot_column } = plan.scoring()?;
    let mut settings = score.settings().map_err(|error| match error.downcast::<misheard_formats::Error>() {
        Ok(names_its_file) => names_its_file.into(),
        Err(error) => plan.fault_at("dialect", error),
    })?;
    let training = score.training.training();
    training.add_slice(&mut settings);
    let input = score.input_options(&settings);
    let mut locks = Vec::new();
    for set in plan.sets.iter().filter(|set| !set.has_no_commands) {
        locks.push(if Contents::are_labels(&set.path, &input) {
            let (rule, frozen) = freeze::check_labels(&set.path, &input, success)?;
            success = Some(rule);
            frozen
        } else {
            freeze::check(&set.path, &input)?
        });
    }
    // One lock says nothing of the other sets.
    let frozen = locks.pop().flatten().filter(|_| plan.sets.len() == 1);
    let mut rules = Rules { settings, success: success.unwrap_or_default(), reject_below, grammar: None };
    let grammar = grammar.map(|path| read_grammar(&path, &mut rules)).transpose()?;
    Ok(Scoring { rules, reading: CommandOptions { input, slot_columns: slot_column }, training, grammar, frozen })
}
