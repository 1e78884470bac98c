//! What a run would send to each system, and what that would cost. Nothing is loaded, sent or written.

use std::collections::HashSet;
use std::ops::ControlFlow;

use misheard_core::bench::{DryRun, Outstanding};
use misheard_core::summary::SCHEMA;
use misheard_systems::{Mode, Remaining, System, Vendor, setup_of};

use super::prepare::Prepared;
use super::{Host, Runner};
use crate::plan::Kind;
use crate::recognition::{Recognition, Task};
use crate::{Error, Folder, Plan, PlannedSystem, Result, Scoring, Set};

/// For the items with these numbers. `watcher` is told how many of them are done and their seconds, and may break off.
pub fn dry_run(
    plan: &Plan,
    set: &Set,
    scoring: &Scoring,
    host: Host<'_>,
    items: &[usize],
    watcher: &dyn Fn(u64, f64) -> ControlFlow<()>,
) -> Result<DryRun> {
    let mut warnings = Vec::new();
    let runner = Runner::starting(plan, set, scoring, |planned| start(planned, host, &mut warnings))?;
    let journal = host.folder.map(Folder::read_journal).transpose()?.unwrap_or_default();
    let fresh = |planned: &PlannedSystem| Outstanding {
        name: planned.name.clone(),
        price_per_hour: planned.price_per_hour,
        ..Outstanding::default()
    };
    let takes_audio = (0..plan.systems.len()).filter(|&at| plan.systems[at].takes_audio());
    let mut shares = Vec::from_iter(takes_audio.map(|at| (at, fresh(&plan.systems[at]))));
    let mut seen = HashSet::new();
    let mut seconds = 0.0;
    let items = if shares.is_empty() { &[] } else { items };
    for (done, (item, condition, audio)) in runner.prepared(items, 0..plan.conditions.len()).enumerate() {
        if watcher((done / plan.conditions.len()) as u64, seconds).is_break() {
            return Err(Error::Stopped);
        }
        seconds += audio.facts.seconds;
        for (at, share) in &mut shares {
            let task = runner.task(*at, condition, item);
            let system = runner.systems[*at].as_deref();
            for mode in runner.modes(*at, condition) {
                let key = task.key(mode);
                let known = journal.get(&key);
                match if seen.insert(key) { remaining(task, mode, system, &audio, known) } else { Remaining::Nothing } {
                    Remaining::Send => {
                        share.to_send += 1;
                        share.hours += audio.facts.seconds / 3600.0;
                    }
                    Remaining::Fetch => share.to_fetch += 1,
                    Remaining::Nothing => share.reused += 1,
                    Remaining::Unusable => share.unusable += 1,
                }
            }
        }
    }
    for (at, share) in &mut shares {
        share.cost = share.price_per_hour.map(|price| price * share.hours);
        if share.cost.is_none() && share.to_send > 0 && matches!(plan.systems[*at].kind, Kind::Vendor(_)) {
            warnings.push(format!("{} has no `price_per_hour`, so its cost is not counted", share.name));
        }
    }
    let systems = Vec::from_iter(shares.into_iter().map(|(_, share)| share));
    let cost = systems.iter().filter_map(|share| share.cost).fold(0.0, |sum, cost| sum + cost);
    Ok(DryRun { schema: SCHEMA, systems, cost, notes: Vec::new(), warnings })
}

/// A local model would have to be fetched. A missing key or program is no reason to withhold the cost.
fn start(planned: &PlannedSystem, host: Host<'_>, warnings: &mut Vec<String>) -> Result<Option<Box<dyn System>>> {
    if planned.local().is_some() {
        return Ok(None);
    }
    planned.start(host).or_else(|error| {
        warnings.push(format!("the run would not start: {error}"));
        let Kind::Vendor(settings) = &planned.kind else { return Ok(None) };
        let receipts = host.folder.map(Folder::receipts);
        let vendor = Vendor::without_key(settings.clone(), setup_of(&planned.identity), receipts.as_deref());
        Ok(Some(Box::new(vendor.map_err(|error| planned.location.error(error))?) as Box<dyn System>))
    })
}

/// A system that is not started is taken to be as it was.
fn remaining(
    task: Task<'_>,
    mode: Mode,
    system: Option<&dyn System>,
    audio: &Prepared,
    known: Option<&Recognition>,
) -> Remaining {
    let Ok(file) = &audio.file else { return Remaining::Unusable };
    let known = known.filter(|known| system.is_none_or(|system| system.setup(mode) == known.settings));
    if known.is_some_and(|known| known.answers(&audio.facts)) {
        return Remaining::Nothing;
    }
    system.map_or(Remaining::Send, |system| system.remaining(&task.input(file)))
}
