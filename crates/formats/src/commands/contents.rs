//! What a lock holds of a file of labels.

use std::path::Path;

use misheard_core::commands::{Slot, name_key};

use super::TableInput;
use super::columns::{self, Columns};
use super::sheet::Sheet;
use crate::contents::{Contents, Part};
use crate::detect::open_table_as;
use crate::options::Role;
use crate::{Error, InputOptions, InputReport};

impl Contents {
    /// Whether `path` is a table of intents.
    pub fn are_labels(path: &Path, options: &InputOptions) -> bool {
        let is_table = path.is_file() && options.format.is_none_or(|format| format.is_table());
        is_table
            && open_table_as(path, options.format, &columns::known(options))
                .is_ok_and(|table| Columns::find(table.columns(), Role::Reference, options).is_ok())
    }

    /// The text, intent and slots of each label.
    pub fn of_labels(path: &Path, options: &InputOptions) -> Result<(Self, InputReport), Error> {
        let options = Self::reading(options);
        let mut report = InputReport::default();
        let mut sheet = Sheet::read(&TableInput::File(path.to_owned()), Role::Reference, &options, &mut report)?;
        sheet.mark_optional_slots()?;
        let mut contents = Self::default();
        for turn in &sheet.turns {
            // Which plain columns are slots depends on the predictions, so all of them are held.
            let mut slots = Vec::from_iter(turn.said.slots.iter().chain(&turn.bare).map(spell_slot));
            slots.sort();
            let [text, intent] = [&turn.said.text, &turn.said.intent].map(|cell| cell.as_deref().unwrap_or_default());
            let content = format!("{text} \u{1} {} \u{1} {}", name_key(intent), slots.join(" \u{1} "));
            contents.add(Part::Command, &turn.id, &content);
        }
        Ok((contents, report))
    }
}

/// Locks hold digests of this, so it must never change.
fn spell_slot(slot: &Slot) -> String {
    let value = slot.value.trim();
    // A spreadsheet may save 2 as 2.0.
    let whole = value.strip_suffix(".0").filter(|digits| digits.parse::<i64>().is_ok());
    format!("{}{} {}", name_key(&slot.name), if slot.optional { "?" } else { "=" }, whole.unwrap_or(value))
}
