//! Whom the reference sides with where the systems differ.
//!
//! A system that stands alone against the others is usually the one at fault. Someone who corrects its output
//! overlooks some of those faults, and they then look like places that only this system got right.

use super::places::{Lineup, Place, is_complete};
use super::units::{Normalizers, gap, standard};
use super::{AgainstSystems, Closeness, Mistake, Suspicion, TestSet};
use crate::Error;

const CONTEXT_WORDS: usize = 3;
const CONTEXT_CHARACTERS: usize = 10;
const MIN_LONE_PLACES: u64 = 30;
/// The share of its lone places in which a system may well be right. docs/measurements.md has the figures.
const USUAL_SHARE: f64 = 0.4;
/// Other systems that fail alike this often are one witness, which any better system outdoes.
const KINSHIP: f64 = 0.8;
const USUAL_SHARE_AGAINST_KIN: f64 = 0.95;
/// The normal quantile of a 99% interval.
const Z: f64 = 2.576;
/// Fewer errors than one in this many units are fewer than people make.
const UNITS_PER_ERROR_OF_A_COPY: u64 = 200;
const MIN_UNITS_OF_A_COPY: u64 = 1000;

pub(super) fn measure(set: &TestSet<'_>, names: &[String]) -> Result<AgainstSystems, Error> {
    let systems = names.iter().map(|name| Closeness { name: name.clone(), ..Closeness::default() }).collect();
    let mut against = AgainstSystems { systems, ..AgainstSystems::default() };
    let mut normalizers = Normalizers::new(set, standard());
    let mut lineup = Lineup::default();
    let mut disputed = vec![];
    for row in set.rows.iter().filter(is_complete) {
        let normalize = normalizers.of(row)?;
        lineup.set(row, normalize);
        let places = lineup.places();
        against.compared_rows += 1;
        for (system, closeness) in against.systems.iter_mut().enumerate() {
            closeness.evidence.units += lineup.reference.len() as u64;
            closeness.evidence.errors += lineup.errors[system];
            places.iter().filter(|_| names.len() > 2).for_each(|place| count(place, system, closeness));
        }
        let unanimous = |place: &&Place<'_>| {
            names.len() > 1 && place.hypothesis.iter().all(|&hypothesis| hypothesis == place.hypothesis[0])
        };
        let list =
            if places.iter().all(|place| unanimous(&place)) { &mut against.likely_mistakes } else { &mut disputed };
        list.extend(places.iter().filter(unanimous).map(|place| mistake(&row.id, &lineup, place, gap(normalize))));
    }
    against.likely_mistakes.append(&mut disputed);
    Ok(against)
}

fn count(place: &Place<'_>, system: usize, closeness: &mut Closeness) {
    let one_other = place.hypothesis[usize::from(system == 0)];
    let others_agree =
        place.hypothesis.iter().enumerate().all(|(other, &hypothesis)| other == system || hypothesis == one_other);
    if !place.hypothesis.contains(&place.reference) {
        closeness.evidence.all_wrong += 1;
        closeness.evidence.others_alike += u64::from(others_agree);
    } else if others_agree && one_other == place.reference {
        closeness.alone_wrong += 1;
    } else if others_agree {
        closeness.alone_right += 1;
    }
}

fn mistake(id: &str, lineup: &Lineup, place: &Place<'_>, gap: &str) -> Mistake {
    let context = if gap.is_empty() { CONTEXT_CHARACTERS } else { CONTEXT_WORDS };
    let before = &lineup.reference[..place.span.start];
    let after = &lineup.reference[place.span.end..];
    Mistake {
        id: id.to_owned(),
        before: lineup.text(&before[before.len().saturating_sub(context)..], gap),
        reference: lineup.text(place.reference, gap),
        hypothesis: lineup.text(place.hypothesis[0], gap),
        after: lineup.text(&after[..after.len().min(context)], gap),
    }
}

/// The low end of Wilson's interval.
fn least_share(part: u64, whole: u64) -> f64 {
    let part = part as f64;
    let whole = whole as f64;
    (part + Z * Z / 2.0 - Z * (part * (whole - part) / whole + Z * Z / 4.0).sqrt()) / (whole + Z * Z)
}

impl Closeness {
    fn lone_places(&self) -> u64 {
        self.alone_right + self.alone_wrong
    }

    fn is_favoured_beyond(&self, share: f64) -> bool {
        self.lone_places() >= MIN_LONE_PLACES && least_share(self.alone_right, self.lone_places()) > share
    }

    fn faces_kin(&self) -> bool {
        (self.evidence.others_alike + 1) as f64 / (self.evidence.all_wrong + 2) as f64 >= KINSHIP
    }

    fn is_favoured(&self) -> bool {
        self.is_favoured_beyond(if self.faces_kin() { USUAL_SHARE_AGAINST_KIN } else { USUAL_SHARE })
    }
}

pub(super) fn suspicions(against: &AgainstSystems) -> Vec<Suspicion> {
    let mut found = Vec::new();
    for system in &against.systems {
        let units = system.evidence.units;
        let errors = system.evidence.errors;
        if system.is_favoured() {
            let right = system.alone_right;
            let places = system.lone_places();
            let sign = format!(
                "where it alone differs from the other systems, they side with it in {right} of {places} places"
            );
            found.push(Suspicion::new(&system.name, "lone_agreement", &sign, "A far better system"));
        }
        if units >= MIN_UNITS_OF_A_COPY && errors * UNITS_PER_ERROR_OF_A_COPY < units {
            let sign = format!("they differ from it in only {errors} of {units} units");
            found.push(Suspicion::new(&system.name, "near_copy", &sign, "A very easy set"));
        }
    }
    found
}

impl Suspicion {
    pub(super) fn new(system: &str, code: &'static str, sign: &str, innocent: &str) -> Self {
        let text = format!(
            "the references may have been made by correcting the output of {system}, which would flatter it: {sign}. \
             {innocent} looks the same, so this is no proof; ask how they were made"
        );
        Self { system: system.to_owned(), code, text }
    }
}

/// Where the lack of a warning says nothing.
pub(super) fn blind_spots(against: &AgainstSystems) -> Vec<String> {
    let unjudged = |system: &Closeness| {
        let name = &system.name;
        if system.lone_places() < MIN_LONE_PLACES {
            return Some(format!("{name} stands alone in too few places to tell whether the references follow it"));
        }
        (system.is_favoured_beyond(USUAL_SHARE) && !system.is_favoured()).then(|| {
            format!(
                "the references often side with {name} alone, but the other systems make much the same errors, \
                 so it may just be better; add an unrelated system to tell"
            )
        })
    };
    match against.systems.len() {
        1 => {
            vec!["it takes two systems to find likely mistakes, and three to see whom the references side with".into()]
        }
        2 => vec!["it takes three systems to see whom the references side with".into()],
        _ => against.systems.iter().filter_map(unjudged).collect(),
    }
}
