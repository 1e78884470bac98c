//! The rows to drop so that no two sets share a text, or a near one.

use misheard_core::audit::{OverlapSearch, TestSet};
use misheard_core::{Error, Row};

use super::{DEV, Fate, TEST, TRAIN};

/// Train gives way to both other sets, and dev to test.
pub(super) fn drop_shared(rows: &[Row], fates: &mut [Fate], language: Option<&str>) -> Result<(), Error> {
    for (lesser, greater) in [(DEV, TEST), (TRAIN, TEST), (TRAIN, DEV)] {
        drop_seen(rows, fates, [lesser, greater], language)?;
        // Nearness depends on the length of the tested text, so a few rows are near only when seen from the other side.
        drop_seen(rows, fates, [greater, lesser], language)?;
    }
    Ok(())
}

fn drop_seen(rows: &[Row], fates: &mut [Fate], [set, other]: [usize; 2], language: Option<&str>) -> Result<(), Error> {
    let of_set = |set: usize| Vec::from_iter((0..rows.len()).filter(|&row| fates[row] == Fate::In(set)));
    let numbers = of_set(set);
    let numbered = |&number: &usize| Row { id: number.to_string(), ..rows[number].clone() };
    let tested = Vec::from_iter(numbers.iter().map(numbered));
    let mut search = OverlapSearch::new(TestSet { rows: &tested, has_ids: false, language })?;
    of_set(other).into_iter().for_each(|row| search.add(&rows[row], false));
    for seen in search.finish(false).leakage.seen_rows {
        let number: usize = seen.id.parse().expect("the id is the row's number");
        fates[number] = Fate::Dropped(seen.shares[0]);
    }
    Ok(())
}
