//! What a split came to, and what its reader must know.

use std::collections::{BTreeMap, HashSet};

use misheard_core::Row;
use misheard_core::split::{BalancedGroup, Split, SplitSet};
use misheard_formats::Tally;

use super::links::folded;
use super::{DEV, Fate, Groups, NAMES, Request, TEST, TRAIN};

/// Fewer speakers say little about people in general.
const FEW_SPEAKERS: u64 = 5;

pub(super) fn summarise(request: &Request, rows: &[Row], fates: &[Fate], groups: &Groups) -> Split {
    let options = &request.options;
    let of_set = |set: usize| {
        let rows = rows.iter().zip(fates).filter(|entry| *entry.1 == Fate::In(set)).map(|entry| entry.0);
        let speakers = rows.clone().map(|row| folded(&row.facts.speaker)).filter(|speaker| !speaker.is_empty());
        let path = options.file(NAMES[set]).display().to_string();
        let speakers = HashSet::<_>::from_iter(speakers).len() as u64;
        SplitSet { name: NAMES[set], path, rows: rows.count() as u64, speakers }
    };
    let mut counts = vec![[0; 3]; groups.values.len()];
    let mut dropped = BTreeMap::new();
    for (fate, &group) in fates.iter().zip(&groups.of_row) {
        match *fate {
            Fate::In(set) => counts[group][set] += 1,
            Fate::Dropped(reason) => *dropped.entry(reason).or_default() += 1,
        }
    }
    let weights = weights(&Vec::from_iter(counts.iter().map(|rows| rows[TRAIN])), options.weight_exponent);
    let group = |((value, rows), weight): ((&String, &[u64; 3]), Option<f64>)| BalancedGroup {
        value: value.clone(),
        train: rows[TRAIN],
        dev: rows[DEV],
        test: rows[TEST],
        weight,
    };
    let mut split = Split {
        schema: misheard_core::summary::SCHEMA,
        rows: rows.len() as u64,
        seed: options.seed,
        shared_prompts: options.shared_prompts,
        weight_exponent: options.weight_exponent,
        sets: [TRAIN, DEV, TEST].map(of_set).into(),
        balance: options.balance.clone(),
        groups: groups.values.iter().zip(&counts).zip(weights).map(group).collect(),
        dropped,
        notes: Vec::new(),
        warnings: Vec::new(),
    };

    for set in [TRAIN, DEV, TEST].into_iter().filter(|&set| split.sets[set].rows > 0) {
        let mut lacking = Tally::default();
        let values = groups.values.iter().zip(&counts).filter(|(_, rows)| rows[set] == 0);
        values.for_each(|(value, _)| lacking.add(if value.is_empty() { "(none)" } else { value }));
        split.warnings.extend(lacking.message(
            NAMES[set],
            ["group", "groups"],
            "absent, because there are too few speakers or texts",
        ));
    }
    let unnamed = rows.iter().filter(|row| row.facts.speaker.trim().is_empty()).count();
    if unnamed > 0 {
        split.warnings.push(format!(
            "{unnamed} of {} rows name no speaker, so one person may be in several sets; give --speaker-column",
            rows.len()
        ));
    } else if split.sets[TEST].speakers < FEW_SPEAKERS {
        split
            .notes
            .push(format!("the test set has under {FEW_SPEAKERS} speakers, so it says little about other speakers"));
    }
    if options.shared_prompts {
        split
            .notes
            .push("the sets may share their texts, so they can show how new voices fare, but not new words".into());
    }
    split
}

/// A group's rows to the power of minus `exponent`, scaled so that the mean over rows is 1.
fn weights(rows: &[u64], exponent: f64) -> Vec<Option<f64>> {
    let present = || rows.iter().filter(|&&rows| rows > 0).map(|&rows| rows as f64);
    let scale = present().sum::<f64>() / present().map(|rows| rows.powf(1.0 - exponent)).sum::<f64>();
    let weight = |rows: u64| (scale * (rows as f64).powf(-exponent) * 1e6).round() / 1e6;
    rows.iter().map(|&rows| (rows > 0).then(|| weight(rows))).collect()
}
