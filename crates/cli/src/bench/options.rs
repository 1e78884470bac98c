//! A plan's scoring keys, which are the flags of `score` and `commands`.

use anyhow::Result;
use misheard_bench::{Plan, Scoring};
use misheard_formats::Contents;
use misheard_options::{Error, PlanOptions};
use misheard_store::Lock;

pub(super) fn scoring(plan: &Plan) -> Result<Scoring> {
    let options: PlanOptions = plan.scoring()?;
    let mut settings = options.scoring.settings().map_err(|error| match error {
        Error::Dialect(_) => plan.fault_at("dialect", error),
        names_its_file => names_its_file.into(),
    })?;
    let training = options.training.training().map_err(|error| plan.fault_at("train", error))?;
    training.add_slice(&mut settings);
    let input = options.scoring.input_options(&options.pairing, &training, &settings);
    let mut success = options.rules.success;
    let mut locks = Vec::new();
    for set in plan.sets.iter().filter(|set| !set.has_no_commands) {
        locks.push(if Contents::are_labels(&set.path, &input) {
            let (rule, frozen) = Lock::check_labels(&set.path, &input, success)?;
            success = Some(rule);
            frozen
        } else {
            Lock::check_references(&set.path, &input)?
        });
    }
    // One lock says nothing of the other sets.
    let frozen = locks.pop().flatten().filter(|_| plan.sets.len() == 1);
    let (rules, grammar) = options.rules.rules(settings, success.unwrap_or_default())?;
    Ok(Scoring { rules, reading: options.rules.reading(input), training, grammar, frozen })
}
