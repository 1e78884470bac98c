//! Tells slots from other columns in a table that does not mark them, such as `id,intent,distance,noise`.

use std::collections::BTreeSet;

use misheard_core::commands::same_name;

use super::CommandOptions;
use super::sheet::{Sheet, Turn};
use crate::table::names::{self, LANGUAGE, RECORDING, SPEAKER, TEXT};
use crate::{Error, InputReport};

/// Moves the cells of the columns that are slots in among each turn's slots.
pub(super) fn settle(
    labels: &mut Sheet,
    predictions: Vec<&mut Sheet>,
    options: &CommandOptions,
    report: &mut InputReport,
) -> Result<(), Error> {
    let mut chosen = options.slot_columns.clone();
    if let Some(name) = chosen.iter().find(|name| !labels.names_its_slots && !has(&labels.bare, name)) {
        let cause = format!("there is no column {name:?} for --slot-column, only {}", names::list(&labels.bare));
        return Err(Error::file(&labels.label, cause));
    }
    if chosen.is_empty() && labels.names_its_slots {
        chosen.extend(slot_names(labels));
    } else if chosen.is_empty() {
        let given = Vec::from_iter(predictions.iter().flat_map(|sheet| slot_names(sheet).chain(sheet.bare.clone())));
        let could_be_slot = |name: &&String| has(&given, name) && !describes_the_turn(labels, name);
        chosen.extend(labels.bare.iter().filter(could_be_slot).cloned());
        let others = labels.bare.iter().filter(|name| !chosen.contains(name));
        report.warnings.extend((!given.is_empty() && !labels.bare.is_empty()).then(|| {
            format!(
                "{}: no column is marked as a slot. Taken as slots: {}. Not taken: {}. To choose, give --slot-column",
                labels.label,
                names::list(&chosen),
                names::list(others)
            )
        }));
    }
    for sheet in predictions.into_iter().chain([labels]) {
        for turn in &mut sheet.turns {
            let is_chosen = |name: &str| has(&chosen, name) || has(&chosen, name.split('.').next().unwrap_or(name));
            turn.said.slots.extend(std::mem::take(&mut turn.bare).into_iter().filter(|slot| is_chosen(&slot.name)));
        }
    }
    Ok(())
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|known| same_name(known, name))
}

fn slot_names(sheet: &Sheet) -> impl Iterator<Item = String> + use<> {
    let names = sheet.turns.iter().flat_map(|turn| &turn.said.slots).map(|slot| &slot.name);
    Vec::from_iter(BTreeSet::from_iter(names).into_iter().cloned()).into_iter()
}

/// Whether the column is a usual fact, or is filled where there is no command.
fn describes_the_turn(labels: &Sheet, name: &str) -> bool {
    let is_filled = |turn: &Turn| turn.bare.iter().any(|slot| slot.name == name);
    let is_among = |usual: &[&str]| usual.contains(&names::fold(name).as_str());
    is_among(&[SPEAKER, RECORDING, LANGUAGE, TEXT].concat())
        || labels.turns.iter().any(|turn| turn.said.intent.is_none() && is_filled(turn))
        // A timer's duration is in some rows, and a recording's is in all.
        || (is_among(&["duration", "offset"]) && labels.turns.iter().all(is_filled))
}
