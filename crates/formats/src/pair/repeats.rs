//! Rows that share an id, of which the user has chosen one.

use foldhash::HashMap;

use super::Keys;
use crate::error::Tally;
use crate::source::{Record, Side};
use crate::{Error, InputReport, RepeatedIds};

/// Reads all of `side`, and leaves it one row for each id, where that id first came.
pub(crate) fn keep_one(
    side: &mut Side,
    which: RepeatedIds,
    mut keys: Keys,
    report: &mut InputReport,
) -> Result<(), Error> {
    let mut records: Vec<Record> = Vec::new();
    let mut places = HashMap::default();
    let mut repeated = Tally::default();
    let mut record = Record::default();
    while side.source.next(&mut record)? {
        let place = *places.entry(keys.of(&record.id).to_owned()).or_insert(records.len());
        if place == records.len() {
            records.push(std::mem::take(&mut record));
            continue;
        }
        repeated.add(&record.id);
        if which == RepeatedIds::Last {
            std::mem::swap(&mut records[place], &mut record);
        }
    }
    side.source.report(report);
    let what = format!("left out, since the {which} with each id counts");
    report.notes.extend(repeated.message(&side.label, ["row", "rows"], &what));
    side.source = Box::new(records.into_iter());
    side.plan = None;
    Ok(())
}
