//! Finds recordings by their titles and by what was said in them.

use crate::bodies::{Found, Listed};
use crate::error::Result;
use crate::log::{Log, Recording};
use crate::store::Store;
use crate::view::{Role, View};

/// Newest first. An empty `query` gives all.
pub(crate) fn search(store: &Store, query: &str) -> Result<Vec<Listed>> {
    let query = folded(query);
    let mut listed = Vec::new();
    for Recording { id, title, created, .. } in store.recordings()? {
        let found = if query.is_empty() { None } else { first_row_with(store, &id, &query)? };
        if found.is_some() || folded(&title).contains(&query) {
            listed.push(Listed { id, title, created, found });
        }
    }
    Ok(listed)
}

/// Without case, punctuation or spaces, since a transcript may have them otherwise than the person recalls.
fn folded(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The row in which the first match starts.
fn first_row_with(store: &Store, id: &str, query: &str) -> Result<Option<Found>> {
    let mut log = Log::default();
    log.extend(store.entries_but_drafts(id)?)?;
    let rows = View { log: &log, role: Role::Host, has_marks: false }.rows();
    let mut whole = String::new();
    let ends = Vec::from_iter(rows.iter().map(|row| {
        whole.push_str(&folded(&row.text));
        whole.len()
    }));
    let row = whole.find(query).map(|start| &rows[ends.partition_point(|&end| end <= start)]);
    Ok(row.map(|row| Found { start: row.start, text: row.text.clone() }))
}
