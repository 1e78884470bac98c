//! Slots, in the shapes that toolkits and people write them.

use misheard_core::commands::{MAX_SLOT_BYTES, MAX_SLOTS, Slot};
use serde_json::Value;

use super::TurnError;
use super::cells::is_blank;
use crate::table::text;

const NAME_KEYS: [&str; 4] = ["name", "slot", "entity", "type"];
const VALUE_KEYS: [&str; 2] = ["value", "filler"];
pub(super) const SHAPES: &str = "write the slots as {\"name\": \"value\"}, or as name=value; other=value";

/// Adds the slots of a cell that holds them all. `tokens` are the words that SLURP's spans count.
pub(super) fn add_all(cell: &Value, tokens: &Value, slots: &mut Vec<Slot>) -> Result<(), TurnError> {
    match cell {
        Value::Object(named) => named.iter().try_for_each(|(name, value)| add(name, value, slots)),
        Value::Array(listed) => listed.iter().try_for_each(|item| add_listed(item, tokens, slots)),
        _ if is_blank(cell) || text(cell).eq_ignore_ascii_case("none") => Ok(()),
        Value::String(written) if written.trim_start().starts_with(['{', '[']) => {
            // pandas writes a dict as Python does, in single quotation marks.
            let parsed = serde_json::from_str(written).or_else(|_| serde_json::from_str(&written.replace('\'', "\"")));
            add_all(&parsed.map_err(TurnError::SlotsJson)?, tokens, slots)
        }
        _ => text(cell).split([';', '|']).filter(|pair| !pair.trim().is_empty()).try_for_each(|pair| {
            let halves = pair.split_once('=').or_else(|| pair.split_once(':')).filter(|halves| !halves.1.contains('='));
            let (name, value) = halves.ok_or_else(|| TurnError::NotOneSlot(pair.trim().to_owned()))?;
            add(name, &value.into(), slots)
        }),
    }
}

fn add_listed(item: &Value, tokens: &Value, slots: &mut Vec<Slot>) -> Result<(), TurnError> {
    let refusal = || TurnError::IncompleteSlot(item.to_string());
    let name = NAME_KEYS.iter().find_map(|key| item[key].as_str()).ok_or_else(refusal)?;
    if VALUE_KEYS.iter().any(|key| item.get(key).is_some()) {
        return add(name, item, slots);
    }
    let word = |index: &Value| Some(tokens.get(index.as_u64()? as usize)?["surface"].as_str()?.to_lowercase());
    let words: Option<Vec<String>> = item["span"].as_array().ok_or_else(refusal)?.iter().map(word).collect();
    add(name, &words.ok_or_else(|| TurnError::SlotSpan(name.to_owned()))?.join(" ").into(), slots)
}

/// Adds one named value. A list is several slots of that name, and an object's parts are `name.part`.
pub(super) fn add(name: &str, value: &Value, slots: &mut Vec<Slot>) -> Result<(), TurnError> {
    let first = slots.len();
    match value {
        Value::Array(values) => values.iter().try_for_each(|value| add(name, value, slots))?,
        Value::Object(parts) => match VALUE_KEYS.iter().find_map(|key| parts.get(*key)) {
            Some(inner) => {
                add(name, inner, slots)?;
                slots[first..].iter_mut().for_each(|slot| slot.optional |= value["optional"] == true);
                // Five metres are not five feet.
                add(&format!("{name}.unit"), &value["unit"], slots)?;
            }
            None => parts.iter().try_for_each(|(part, value)| add(&format!("{name}.{part}"), value, slots))?,
        },
        _ if is_blank(value) => {}
        _ => {
            let name = name.trim();
            let written = text(value);
            if name.is_empty() {
                return Err(TurnError::UnnamedSlot(written.into_owned()));
            }
            if first == MAX_SLOTS || name.len() + written.len() > MAX_SLOT_BYTES {
                return Err(TurnError::SlotLimit);
            }
            slots.push(Slot {
                name: name.into(),
                value: written.into(),
                is_number: value.is_number(),
                optional: false,
            });
        }
    }
    Ok(())
}
