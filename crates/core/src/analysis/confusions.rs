//! How often each error was made.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::compare::Aligned;
use crate::summary::Confusion;
use crate::text::Vocabulary;
use crate::{Alignment, Op};

const REPORTED: usize = 30;
const NOTHING: u32 = u32::MAX;

/// Counts by system and by the ids of one vocabulary.
#[derive(Default)]
pub(crate) struct ByIds(Vec<HashMap<[u32; 2], u64>>);

impl ByIds {
    fn of(&mut self, system: usize) -> &mut HashMap<[u32; 2], u64> {
        if self.0.len() <= system {
            self.0.resize_with(system + 1, HashMap::default);
        }
        &mut self.0[system]
    }

    pub(super) fn add(&mut self, system: usize, aligned: &Aligned) {
        let counts = self.of(system);
        for step in aligned.runs().flat_map(|run| aligned.steps_of(&run)) {
            let reference = step.reference().map_or(NOTHING, |at| aligned.reference.ids[at]);
            let hypothesis = step.hypothesis().map_or(NOTHING, |at| aligned.hypothesis.ids[at]);
            *counts.entry([reference, hypothesis]).or_default() += 1;
        }
    }
}

/// The counts of all threads.
#[derive(Default)]
pub(crate) struct Confusions {
    vocabulary: Vocabulary,
    counts: ByIds,
}

impl Confusions {
    pub(crate) fn absorb(&mut self, other: ByIds, vocabulary: &Vocabulary) {
        let mut own_ids = vec![NOTHING; vocabulary.len()];
        for (system, counts) in other.0.into_iter().enumerate() {
            let all = self.counts.of(system);
            all.reserve(counts.len());
            for (pair, count) in counts {
                let pair = pair.map(|id| match own_ids.get_mut(id as usize) {
                    Some(own @ &mut NOTHING) => {
                        *own = self.vocabulary.id(vocabulary.text(id));
                        *own
                    }
                    own => own.map_or(NOTHING, |own| *own),
                });
                *all.entry(pair).or_default() += count;
            }
        }
    }

    pub(crate) fn add(&mut self, system: usize, alignment: &Alignment) {
        for step in alignment.steps().filter(|step| step.op != Op::Hit) {
            let sides = [step.reference, step.hypothesis];
            let pair = sides.map(|side| side.map_or(NOTHING, |side| self.vocabulary.id(side.unit)));
            *self.counts.of(system).entry(pair).or_default() += 1;
        }
    }

    pub(crate) fn commonest(&self, system: usize) -> Vec<Confusion> {
        let counts = self.counts.0.get(system).into_iter().flatten();
        let mut sizes: Vec<_> = counts.clone().map(|entry| Reverse(*entry.1)).collect();
        let least = if sizes.len() > REPORTED { sizes.select_nth_unstable(REPORTED).1.0 } else { 0 };
        let word = |id: u32| (id != NOTHING).then(|| self.vocabulary.text(id));
        let mut all: Vec<_> =
            counts.filter(|entry| *entry.1 >= least).map(|(pair, &count)| (Reverse(count), pair.map(word))).collect();
        all.sort_unstable();
        let owned = |word: Option<&str>| word.map(str::to_owned);
        let confusion = |(count, [ref_side, hyp_side]): (Reverse<u64>, [Option<&str>; 2])| Confusion {
            reference: owned(ref_side),
            hypothesis: owned(hyp_side),
            count: count.0,
        };
        all.into_iter().take(REPORTED).map(confusion).collect()
    }
}
