//! Charges to a condition the errors that it adds to the baseline's, and to a narrow band those that narrow
//! recordings have beyond the others. Both are net figures, since any change also fixes a few errors by chance.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use misheard_core::bench::{Blame, Cause};

pub const EXAMPLE_ROWS: usize = 4;
/// Of each band, for the two to be compared.
const MIN_ROWS: usize = 3;

/// A row's errors by the evidence in that row.
pub struct Charges {
    pub id: String,
    pub words: u64,
    pub is_narrow: bool,
    /// False where cut speech is only guessed from a gap in the words.
    pub tells_cuts: bool,
    pub errors: BTreeMap<Cause, u64>,
}

impl Charges {
    fn of(&self, cause: Cause) -> u64 {
        self.errors.get(&cause).copied().unwrap_or(0)
    }

    /// Those that bad sound could explain as well.
    fn open(&self) -> u64 {
        self.of(Cause::Unexplained) + self.guessed(Cause::Vocabulary) + self.guessed(Cause::CutSpeech)
    }

    /// Those that are charged to `cause` by the words alone.
    fn guessed(&self, cause: Cause) -> u64 {
        let is_a_guess = cause == Cause::Vocabulary || (cause == Cause::CutSpeech && !self.tells_cuts);
        if is_a_guess { self.of(cause) } else { 0 }
    }
}

/// `baseline` has the same rows in the first condition, and `condition` is what sets this one apart.
pub fn blame(rows: &[Charges], baseline: &[Charges], condition: Cause) -> Vec<Blame> {
    // A row that failed on either side says nothing of the condition.
    let has_failed = |row: &Charges| row.errors.contains_key(&Cause::Failure);
    let pairs = rows.iter().zip(baseline);
    let baseline =
        &Vec::from_iter(pairs.map(|(row, first)| if has_failed(row) || has_failed(first) { row } else { first }));
    let charge = |cause, errors, weight: &dyn Fn(usize) -> u64| {
        let mut worst = Vec::from_iter((0..rows.len()).filter(|&at| weight(at) > 0));
        worst.sort_by_key(|&at| Reverse(weight(at)));
        Blame { cause, errors, rows: worst.iter().take(EXAMPLE_ROWS).map(|&at| rows[at].id.clone()).collect() }
    };
    let shown = [Cause::Failure, Cause::CutSpeech, Cause::DroppedText, Cause::InventedText, Cause::Correction];
    let mut all = Vec::from(shown.map(|cause| {
        let told = |at: usize| rows[at].of(cause) - rows[at].guessed(cause);
        charge(cause, (0..rows.len()).map(told).sum(), &told)
    }));

    // A hard word or a stretch that is right in the baseline is within the system's reach, so the condition lost it.
    let mut standing = 0;
    for cause in [Cause::Vocabulary, Cause::CutSpeech] {
        let in_both = |at: usize| rows[at].guessed(cause).min(baseline[at].guessed(cause));
        let errors = (0..rows.len()).map(in_both).sum::<u64>();
        all.push(charge(cause, errors, &in_both));
        standing += errors;
    }
    let open = rows.iter().map(Charges::open).sum::<u64>() - standing;
    let inherited = open.min(baseline.iter().map(|row| row.open()).sum::<u64>() - standing);
    let narrow = inherited.min(lost_to_narrow_recordings(baseline));
    all.extend([
        charge(condition, open - inherited, &|at| rows[at].open().saturating_sub(baseline[at].open())),
        charge(Cause::NarrowBand, narrow, &|at| u64::from(baseline[at].is_narrow) * rows[at].open()),
        charge(Cause::Unexplained, inherited - narrow, &|at| rows[at].of(Cause::Unexplained).min(baseline[at].open())),
    ]);
    sum(all)
}

/// Nothing unless it is twice what chance would give, as these are other recordings and not the same ones in another band.
fn lost_to_narrow_recordings(rows: &[&Charges]) -> u64 {
    let [wide, narrow] = [false, true].map(|is_narrow| {
        let own = rows.iter().filter(|row| row.is_narrow == is_narrow && row.words > 0 && row.of(Cause::Failure) == 0);
        own.fold((0, 0.0, 0.0), |sum, row| {
            (sum.0 + 1, sum.1 + row.of(Cause::Unexplained) as f64, sum.2 + row.words as f64)
        })
    });
    if wide.0.min(narrow.0) < MIN_ROWS {
        return 0;
    }
    let excess = narrow.1 - wide.1 / wide.2 * narrow.2;
    let chance = (narrow.1 + wide.1 * (narrow.2 / wide.2).powi(2)).sqrt();
    if excess > 2.0 * chance { excess as u64 } else { 0 }
}

/// One for each cause that has errors, most first; what is unexplained comes last.
pub fn sum(mut parts: Vec<Blame>) -> Vec<Blame> {
    parts.retain(|part| part.errors > 0);
    parts.sort_by_key(|part| (part.cause, Reverse(part.errors)));
    parts.dedup_by(|next, kept| {
        let is_same = next.cause == kept.cause;
        if is_same {
            kept.errors += next.errors;
            kept.rows.extend(Vec::from_iter(next.rows.drain(..).filter(|id| !kept.rows.contains(id))));
            kept.rows.truncate(EXAMPLE_ROWS);
        }
        is_same
    });
    parts.sort_by_key(|part| (part.cause == Cause::Unexplained, Reverse(part.errors)));
    parts
}
