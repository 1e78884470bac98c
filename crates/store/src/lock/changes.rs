//! How a reference differs from its lock, in words.

use misheard_formats::Digests;

const SHOWN: usize = 20;

/// A line for each kind of change in the parts that `now` has.
pub(super) fn changes(frozen: &Digests, now: &Digests) -> Vec<String> {
    let mut lists: [Vec<&str>; 3] = Default::default();
    let [changed, added, removed] = &mut lists;
    let mut lines = Vec::new();
    for (part, ids) in now {
        let Some(frozen) = frozen.get(part) else {
            lines.push(format!("the rows' {part} was not frozen"));
            continue;
        };
        for (id, digest) in ids {
            match frozen.get(id) {
                None => added.push(id),
                Some(frozen) if frozen != digest => changed.push(id),
                Some(_) => {}
            }
        }
        removed.extend(frozen.keys().filter(|id| !ids.contains_key(*id)).map(String::as_str));
    }
    for (mut ids, what) in lists.into_iter().zip(["changed", "added", "removed"]).filter(|(ids, _)| !ids.is_empty()) {
        // Rows with no id are named by their number, and 9 comes before 10.
        ids.sort_unstable_by_key(|id| (id.parse::<u64>().ok(), *id));
        ids.dedup();
        let count = ids.len();
        let shown = ids[..ids.len().min(SHOWN)].join(", ");
        let more = if count > SHOWN { format!(" and {} more", count - SHOWN) } else { String::new() };
        lines.push(format!("{count} row{} {what}: {shown}{more}", if count == 1 { "" } else { "s" }));
    }
    lines
}
