//! How a system's errors spread over a long row, so that a comparison can point to where two systems differ most.

use serde::{Deserialize, Serialize};

use crate::summary::PlaceInRow;
use crate::{Counts, Op};

/// In reference units.
const LENGTH: u32 = 50;

/// One stretch's errors, and the step, position and time of the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Stretch(u32, u32, u32, Option<f32>);

impl Stretch {
    fn number(&self) -> u32 {
        self.2 / LENGTH
    }
}

/// The stretches of one alignment that have errors, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stretches(Vec<Stretch>);

impl Stretches {
    /// Whether a row with these counts is too long to be read whole.
    pub fn are_needed(counts: &Counts) -> bool {
        counts.ref_len() >= 4 * u64::from(LENGTH)
    }

    /// `times` are as [`crate::Layout::times`].
    pub fn of(ops: impl Iterator<Item = Op>, times: &[(u32, f32)]) -> Self {
        let mut stretches = Vec::<Stretch>::new();
        let mut position = 0;
        for (step, op) in (0..).zip(ops) {
            match stretches.last_mut() {
                _ if op == Op::Hit => {}
                Some(last) if last.number() == position / LENGTH => last.0 += 1,
                _ => {
                    let time = times.get(times.partition_point(|mark| mark.0 <= step).saturating_sub(1));
                    stretches.push(Stretch(1, step, position, time.map(|mark| mark.1)));
                }
            }
            position += u32::from(op != Op::Insert);
        }
        Self(stretches)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first stretch in which this system has the most errors beyond `better`'s.
    pub(super) fn worst_against(&self, better: Option<&Self>, id: &str) -> Option<PlaceInRow> {
        let others = better.map_or(&[][..], |better| &better.0);
        let beside = |own: &Stretch| others.binary_search_by_key(&own.number(), Stretch::number).map(|at| others[at]);
        let excess = |own: &&Stretch| i64::from(own.0) - beside(own).map_or(0, |other| other.0.into());
        let worst = self.0.iter().rev().max_by_key(excess)?;
        let Stretch(_, step, position, seconds) = *worst;
        let seconds = seconds.or_else(|| beside(worst).ok()?.3);
        let in_hundredths = |seconds: f32| (f64::from(seconds) * 100.0).round() / 100.0;
        Some(PlaceInRow { id: id.into(), step, position: position.into(), seconds: seconds.map(in_hundredths) })
    }
}
