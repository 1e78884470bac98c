//! Whose spellings the reference has, where several are right: "colour", "can't", "e-mail", "25".
//!
//! Nobody corrects what is not wrong, so these survive from the draft that a reference began as. Letter case and
//! punctuation are left out, since they only tell which systems write them at all.

use foldhash::HashMap;

use super::places::{Lineup, is_complete};
use super::units::{Normalizers, standard};
use super::{Closeness, Suspicion, TestSet};
use crate::{Error, Hyphens, Normalizer, TextSettings, Unit};

const MIN_SPELLINGS: u64 = 5;
const MIN_PLACES: u64 = 20;
/// One system must share at least the first share of the spellings, and every other at most the second.
const SHARES: [f64; 2] = [0.8, 0.5];
/// All numbers are one habit.
const NUMBER: &str = "0";

pub(super) fn measure(set: &TestSet<'_>, systems: &mut [Closeness]) -> Result<(), Error> {
    let as_spelt = TextSettings { normalizer: Normalizer::Basic, hyphens: Hyphens::Keep, ..standard() };
    let mut spelling = Normalizers::new(set, as_spelt);
    let mut meaning = Normalizers::new(set, standard());
    let mut lineup = Lineup::default();
    // For each word and system, how many more times it is spelt as in the reference than otherwise.
    let mut habits: HashMap<String, Vec<i64>> = HashMap::default();
    let mut places = 0;
    for row in set.rows.iter().filter(is_complete) {
        let meaning = meaning.of(row)?;
        if meaning.unit() != Unit::Word {
            continue;
        }
        lineup.set(row, spelling.of(row)?);
        let mut letters = |units: &[u32]| String::from_iter(meaning.units(&lineup.text(units, " ")));
        for place in lineup.places() {
            let word = letters(place.reference);
            if place.hypothesis.iter().all(|hypothesis| letters(hypothesis) == word) {
                let word = if word.contains(char::is_numeric) { NUMBER.to_owned() } else { word };
                let leads = habits.entry(word).or_insert_with(|| vec![0; systems.len()]);
                leads
                    .iter_mut()
                    .zip(&place.hypothesis)
                    .for_each(|(lead, &hypothesis)| *lead += if hypothesis == place.reference { 1 } else { -1 });
                places += 1;
            }
        }
    }
    for (system, closeness) in systems.iter_mut().enumerate() {
        closeness.spellings = habits.len() as u64;
        closeness.spellings_shared = habits.values().filter(|leads| leads[system] > 0).count() as u64;
        closeness.evidence.spelling_places = places;
    }
    Ok(())
}

pub(super) fn suspicion(systems: &[Closeness]) -> Option<Suspicion> {
    let mut ranked = Vec::from_iter(systems);
    ranked.sort_by_key(|system| system.spellings_shared);
    let [.., next, closest] = ranked[..] else { return None };
    let all = closest.spellings;
    let shared = closest.spellings_shared;
    let by_next = next.spellings_shared;
    let enough = all >= MIN_SPELLINGS && closest.evidence.spelling_places >= MIN_PLACES;
    (enough && shared as f64 >= SHARES[0] * all as f64 && by_next as f64 <= SHARES[1] * all as f64).then(|| {
        let sign = format!(
            "of {all} words with several right spellings they spell {shared} as it does, and at most {by_next} as another system"
        );
        Suspicion::new(&closest.name, "spelling_habits", &sign, "A system trained to the same style guide")
    })
}
