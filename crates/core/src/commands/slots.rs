//! One turn's slots against its label's, exactly and with SLURP's partial credit.

use super::turn::{Label, Slot, name_key};
use super::values::{Units, Values};
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Right,
    Wrong,
    Missing,
    Extra,
}

/// True positives, and false positives and negatives together, which is all that F1 needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Credit {
    pub found: f64,
    pub errors: f64,
}

pub(super) struct SlotMatch<'a> {
    /// The label's slots, then the extra ones.
    pub slots: Vec<(&'a Slot, Verdict)>,
    pub exact: Credit,
    /// The counts by word distance and by character distance, added.
    pub partial: Credit,
}

struct Keyed<'a> {
    slot: &'a Slot,
    name: String,
    value: Units,
}

impl<'a> SlotMatch<'a> {
    pub fn new(label: &'a Label, given: &'a [Slot], values: &mut Values<'_>) -> Result<Self, Error> {
        let mut keyed = |slots: &'a [Slot]| -> Result<Vec<Keyed<'a>>, Error> {
            let keyed = |slot| Ok(Keyed { slot, name: name_key(&slot.name), value: values.units(label, slot)? });
            slots.iter().map(keyed).collect()
        };
        let mut meant = keyed(&label.slots)?;
        let given = keyed(given)?;
        // Where a name repeats, required slots get the first pick.
        meant.sort_by_key(|meant| meant.slot.optional);

        let slots = verdicts(&meant, &given);
        let mut exact = Credit::default();
        for (slot, verdict) in &slots {
            match verdict {
                Verdict::Right => exact.found += 1.0,
                Verdict::Wrong => exact.errors += 2.0,
                Verdict::Missing if slot.optional => {}
                Verdict::Missing | Verdict::Extra => exact.errors += 1.0,
            }
        }
        let words = by_distance(&meant, &given, |meant, given| values.word_distance(meant, given));
        let chars = by_distance(&meant, &given, |meant, given| values.char_distance(meant, given));
        let partial = Credit { found: words.found + chars.found, errors: words.errors + chars.errors };
        Ok(Self { slots, exact, partial })
    }
}

/// Equal values pair first, so the order of slots with one name does not matter.
fn verdicts<'a>(meant: &[Keyed<'a>], given: &[Keyed<'a>]) -> Vec<(&'a Slot, Verdict)> {
    let mut unused = Vec::from_iter(given);
    let mut slots = Vec::from_iter(meant.iter().map(|meant| (meant.slot, Verdict::Missing)));
    for verdict in [Verdict::Right, Verdict::Wrong] {
        for (meant, slot) in meant.iter().zip(&mut slots).filter(|(_, slot)| slot.1 == Verdict::Missing) {
            let fits =
                |given: &&Keyed| given.name == meant.name && (verdict == Verdict::Wrong || given.value == meant.value);
            if let Some(at) = unused.iter().position(fits) {
                unused.remove(at);
                slot.1 = verdict;
            }
        }
    }
    slots.extend(unused.iter().map(|given| (given.slot, Verdict::Extra)));
    slots
}

/// Each given slot in turn takes the nearest unused one of its name, as SLURP's scorer does.
fn by_distance(meant: &[Keyed<'_>], given: &[Keyed<'_>], mut distance: impl FnMut(&Units, &Units) -> f64) -> Credit {
    let mut unused = Vec::from_iter(meant);
    let mut credit = Credit::default();
    for given in given {
        let named = unused.iter().enumerate().filter(|(_, meant)| meant.name == given.name);
        match named.map(|(at, meant)| (at, distance(&meant.value, &given.value))).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, distance)) => {
                unused.remove(at);
                credit.found += 1.0;
                credit.errors += 2.0 * distance;
            }
            None => credit.errors += 1.0,
        }
    }
    credit.errors += unused.iter().filter(|meant| !meant.slot.optional).count() as f64;
    credit
}
