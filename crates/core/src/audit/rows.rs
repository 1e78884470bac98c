//! What the references show by themselves: repeats, empty rows and leftover tags.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::units::{Normalizers, first_reading, gap, standard};
use super::{Repeated, RowChecks, TestSet};
use crate::Error;

/// Round brackets often hold speech, so only transcribers' usual remarks count there.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        \[[^\[\]]{1,60}\] | <[^<>\s][^<>]{0,60}> | \{[^{}]{1,60}\} | \(\([^()]{0,60}\)\) | \+\+\w+\+\+ | \?{3,}
        | (?i: \( (?:inaudible|unintelligible|unclear|crosstalk|laugh|cough|noise|music|applause|silence|pause) [^()]{0,30} \) )
        | (?i: %hesitation | \bx{3,}\b )";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) fn check(set: &TestSet<'_>) -> Result<RowChecks, Error> {
    let mut normalizers = Normalizers::new(set, standard());
    let [mut ids, mut texts, mut tags] = [(); 3].map(|()| BTreeMap::<String, Vec<&str>>::new());
    for row in set.rows {
        let normalize = normalizers.of(row)?;
        let text = first_reading(&row.reference);
        let gap = gap(normalize);
        ids.entry(row.id.clone()).or_default().push(&row.id);
        texts.entry(Vec::from_iter(normalize.units(&text)).join(gap)).or_default().push(&row.id);
        // The search is slow, and most rows have nothing that could begin a tag.
        if text.contains(['[', '<', '{', '(', '+', '%']) || ["??", "xx", "XX"].iter().any(|start| text.contains(start))
        {
            for tag in TAG.find_iter(&text) {
                let rows = tags.entry(tag.as_str().to_lowercase()).or_default();
                rows.extend((rows.last() != Some(&&*row.id)).then_some(&*row.id));
            }
        }
    }
    Ok(RowChecks {
        empty_rows: texts.remove("").into_iter().flatten().map(str::to_owned).collect(),
        duplicate_ids: commonest(ids, 2).into_iter().map(|repeated| repeated.text).collect(),
        duplicate_texts: commonest(texts, 2),
        tags: commonest(tags, 1),
    })
}

fn commonest(texts: BTreeMap<String, Vec<&str>>, fewest_rows: usize) -> Vec<Repeated> {
    let kept = texts.into_iter().filter(|(_, rows)| rows.len() >= fewest_rows);
    let mut kept =
        Vec::from_iter(kept.map(|(text, rows)| Repeated { text, rows: rows.into_iter().map(str::to_owned).collect() }));
    kept.sort_by_key(|repeated| Reverse(repeated.rows.len()));
    kept
}
