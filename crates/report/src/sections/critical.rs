//! What the share of critical rows counts, and what it could not see.

use misheard_core::Summary;
use misheard_core::summary::{Unchecked, UncheckedRows};

use crate::words::{count, joined, name, percent};

pub(super) fn critical_kinds(summary: &Summary, conjunction: &str) -> String {
    // A run that was saved without them had these.
    if summary.critical_kinds.is_empty() {
        return format!("name, number, negation {conjunction} date");
    }
    joined(&Vec::from_iter(summary.critical_kinds.iter().map(|kind| name(kind.as_str()))), conjunction)
}

pub(super) fn not_looked_for(summary: &Summary) -> Option<String> {
    unchecked_in_words(&summary.not_looked_for, summary.systems.iter().map(|system| system.utterances).max()?)
}

pub(crate) fn unchecked_in_words(unchecked: &[UncheckedRows], rows: u64) -> Option<String> {
    let in_words = |unchecked: &UncheckedRows| {
        let what = match unchecked.what {
            Unchecked::Names => "names",
            Unchecked::UnlistedNames => "names that the built-in list lacks",
            Unchecked::NumberWords => "numbers in words",
            Unchecked::Negations => "negations",
            Unchecked::Reversals => "reversals",
            Unchecked::Dates => "dates",
        };
        match unchecked.utterances < rows {
            true => format!("{what} (in {} of {} rows)", count(unchecked.utterances), count(rows)),
            false => what.to_owned(),
        }
    };
    let all = Vec::from_iter(unchecked.iter().map(in_words));
    (!all.is_empty()).then(|| format!("Not looked for: {}.", joined(&all, "and")))
}

/// For the headline, after a sentence that names the system.
pub(super) fn in_words(share: f64, summary: &Summary) -> String {
    let figure = format!("{} of its rows have a critical error ({}).", percent(share), critical_kinds(summary, "or"));
    Vec::from_iter([figure].into_iter().chain(not_looked_for(summary))).join(" ")
}
