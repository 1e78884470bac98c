//! One turn's slots against its label's, exactly and with SLURP's partial credit.

use super::Success;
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
    /// Those that are not right.
    pub faults: Vec<Fault<'a>>,
    pub exact: Credit,
    /// The counts by word distance and by character distance, added.
    pub partial: Credit,
}

pub(super) struct Fault<'a> {
    pub slot: &'a Slot,
    pub verdict: Verdict,
    /// The wrong value.
    pub given: Option<&'a Slot>,
    /// The slot of another name that was given this one's value.
    pub misplaced_under: Option<&'a Slot>,
}

impl Fault<'_> {
    pub fn counts_under(&self, success: Success) -> bool {
        match success {
            Success::Intent => false,
            Success::RequiredSlots => !self.slot.optional && self.verdict != Verdict::Extra,
            Success::Exact => true,
        }
    }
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

        let (slots, faults) = verdicts(&meant, &given);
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
        Ok(Self { slots, faults, exact, partial })
    }
}

/// Equal values pair first, so the order of slots with one name does not matter.
fn verdicts<'a>(meant: &[Keyed<'a>], given: &[Keyed<'a>]) -> (Vec<(&'a Slot, Verdict)>, Vec<Fault<'a>>) {
    let mut unused = Vec::from_iter(given);
    let mut slots = Vec::new();
    let mut unmet = Vec::new();
    for meant in meant {
        match take(&mut unused, |given| given.name == meant.name && given.value == meant.value) {
            Some(_) => slots.push((meant.slot, Verdict::Right)),
            None => unmet.push(meant),
        }
    }
    // In a swap, each wrong value is also the other's misplaced one.
    let mut stray = unused.clone();
    let mut faults = Vec::new();
    for meant in unmet {
        let given = take(&mut unused, |given| given.name == meant.name);
        let misplaced_under = take(&mut stray, |given| given.value == meant.value);
        let verdict = if given.is_some() { Verdict::Wrong } else { Verdict::Missing };
        faults.push(Fault { slot: meant.slot, verdict, given, misplaced_under });
    }
    let extra =
        |given: &&Keyed<'a>| Fault { slot: given.slot, verdict: Verdict::Extra, given: None, misplaced_under: None };
    faults.extend(unused.iter().map(extra));
    slots.extend(faults.iter().map(|fault| (fault.slot, fault.verdict)));
    (slots, faults)
}

fn take<'a>(slots: &mut Vec<&Keyed<'a>>, fits: impl Fn(&Keyed) -> bool) -> Option<&'a Slot> {
    slots.iter().position(|slot| fits(slot)).map(|at| slots.remove(at).slot)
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
