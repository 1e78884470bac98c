//! How often each error was made.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::compare::Aligned;
use crate::summary::Confusion;
use crate::text::Vocabulary;
use crate::{Alignment, ErrorKind, Op};

const REPORTED: usize = 30;
const REPORTED_OF_KIND: usize = 10;
const NOTHING: u32 = u32::MAX;

type Pairs = HashMap<[u32; 2], u64>;

/// Counts by system, by kind and by the ids of one vocabulary.
#[derive(Default)]
pub(crate) struct ByIds(Vec<Vec<(ErrorKind, Pairs)>>);

impl ByIds {
    fn of(&mut self, system: usize, kind: ErrorKind) -> &mut Pairs {
        if self.0.len() <= system {
            self.0.resize_with(system + 1, Vec::new);
        }
        let kinds = &mut self.0[system];
        let at = kinds.iter().position(|known| known.0 == kind).unwrap_or_else(|| {
            kinds.push((kind, Pairs::default()));
            kinds.len() - 1
        });
        &mut kinds[at].1
    }

    /// `kinds` holds the kind of each error, in order.
    pub(super) fn add(&mut self, system: usize, aligned: &Aligned, kinds: &[ErrorKind]) {
        for (step, &kind) in aligned.runs().flat_map(|run| aligned.steps_of(&run)).zip(kinds) {
            let reference = step.reference().map_or(NOTHING, |at| aligned.reference.ids[at]);
            let hypothesis = step.hypothesis().map_or(NOTHING, |at| aligned.hypothesis.ids[at]);
            *self.of(system, kind).entry([reference, hypothesis]).or_default() += 1;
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
        let each = other.0.into_iter().enumerate().flat_map(|(system, kinds)| std::iter::repeat(system).zip(kinds));
        for (system, (kind, counts)) in each {
            let all = self.counts.of(system, kind);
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
            *self.counts.of(system, step.kind.unwrap_or_default()).entry(pair).or_default() += 1;
        }
    }

    fn kinds(&self, system: usize) -> &[(ErrorKind, Pairs)] {
        self.counts.0.get(system).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn commonest(&self, system: usize) -> Vec<Confusion> {
        // One pair of words can be of two kinds, as "may" for "way" is.
        let mut all = Pairs::default();
        all.reserve(self.kinds(system).iter().map(|kind| kind.1.len()).sum());
        for (&pair, count) in self.kinds(system).iter().flat_map(|kind| &kind.1) {
            *all.entry(pair).or_default() += count;
        }
        self.first(&all, REPORTED)
    }

    pub(crate) fn commonest_by_kind(&self, system: usize) -> BTreeMap<ErrorKind, Vec<Confusion>> {
        self.kinds(system).iter().map(|(kind, pairs)| (*kind, self.first(pairs, REPORTED_OF_KIND))).collect()
    }

    fn first(&self, pairs: &Pairs, reported: usize) -> Vec<Confusion> {
        let counts = pairs.iter();
        let mut sizes: Vec<_> = counts.clone().map(|entry| Reverse(*entry.1)).collect();
        let least = if sizes.len() > reported { sizes.select_nth_unstable(reported).1.0 } else { 0 };
        let word = |id: u32| (id != NOTHING).then(|| self.vocabulary.text(id));
        let mut all: Vec<_> =
            counts.filter(|entry| *entry.1 >= least).map(|(pair, &count)| (Reverse(count), pair.map(word))).collect();
        if all.len() > reported {
            all.select_nth_unstable(reported);
            all.truncate(reported);
        }
        all.sort_unstable();
        let owned = |word: Option<&str>| word.map(str::to_owned);
        let confusion = |(count, [ref_side, hyp_side]): (Reverse<u64>, [Option<&str>; 2])| Confusion {
            reference: owned(ref_side),
            hypothesis: owned(hyp_side),
            count: count.0,
        };
        all.into_iter().map(confusion).collect()
    }
}
