//! How often each error was made.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::compare::{Aligned, ErrorRun};
use crate::summary::Confusion;
use crate::text::Vocabulary;
use crate::{Alignment, ErrorKind, Op};

const REPORTED: usize = 30;
const REPORTED_OF_KIND: usize = 10;
const NOTHING: u32 = u32::MAX;

/// Up to so many entries are kept without adding up those of one pair.
const MIN_UNSORTED: usize = 1 << 16;

/// Counts of pairs of ids. Most pairs are rare, and sorting them now and then is quicker than a hash table.
#[derive(Clone, Default)]
struct Pairs {
    /// Both ids as one number, and a count. The first `sorted` are in order and distinct.
    entries: Vec<(u64, u64)>,
    sorted: usize,
}

impl Pairs {
    fn add(&mut self, [reference, hypothesis]: [u32; 2], count: u64) {
        self.entries.push((u64::from(reference) << 32 | u64::from(hypothesis), count));
        if self.entries.len() > 2 * self.sorted.max(MIN_UNSORTED) {
            self.add_up();
        }
    }

    fn add_up(&mut self) {
        // This sort merges the stretches that are in order already.
        self.entries.sort_by_key(|entry| entry.0);
        self.entries.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        self.sorted = self.entries.len();
    }

    /// A pair may come more than once, unless the counts have just been added up.
    fn iter(&self) -> impl Iterator<Item = ([u32; 2], u64)> + Clone {
        self.entries.iter().map(|&(pair, count)| ([(pair >> 32) as u32, pair as u32], count))
    }
}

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
    pub(super) fn add(&mut self, system: usize, aligned: &Aligned, runs: &[ErrorRun], kinds: &[ErrorKind]) {
        let mut kinds = kinds.iter();
        for run in runs {
            for (step, &kind) in aligned.steps_of(run).zip(&mut kinds) {
                let reference = step.reference().map_or(NOTHING, |at| aligned.reference.ids[at]);
                let hypothesis = step.hypothesis().map_or(NOTHING, |at| aligned.hypothesis.ids[at]);
                self.of(system, kind).add([reference, hypothesis], 1);
            }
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
        if self.counts.0.is_empty() {
            *self = Self { vocabulary: vocabulary.clone(), counts: other };
            return;
        }
        let mut own_ids = vec![NOTHING; vocabulary.len()];
        let each = other.0.into_iter().enumerate().flat_map(|(system, kinds)| std::iter::repeat(system).zip(kinds));
        for (system, (kind, counts)) in each {
            let all = self.counts.of(system, kind);
            for (pair, count) in counts.iter() {
                let pair = pair.map(|id| match own_ids.get_mut(id as usize) {
                    Some(own @ &mut NOTHING) => {
                        *own = self.vocabulary.id(vocabulary.text(id));
                        *own
                    }
                    own => own.map_or(NOTHING, |own| *own),
                });
                all.add(pair, count);
            }
        }
    }

    pub(crate) fn add(&mut self, system: usize, alignment: &Alignment) {
        for step in alignment.steps().filter(|step| step.op != Op::Hit) {
            let sides = [step.reference, step.hypothesis];
            let pair = sides.map(|side| side.map_or(NOTHING, |side| self.vocabulary.id(side.unit)));
            self.counts.of(system, step.kind.unwrap_or_default()).add(pair, 1);
        }
    }

    fn kinds(&self, system: usize) -> &[(ErrorKind, Pairs)] {
        self.counts.0.get(system).map_or(&[], Vec::as_slice)
    }

    /// One system's commonest confusions, and those of each kind.
    pub(crate) fn commonest(&self, system: usize) -> (Vec<Confusion>, BTreeMap<ErrorKind, Vec<Confusion>>) {
        // One pair of words can be of two kinds, as "may" for "way" is.
        let mut all = Pairs::default();
        let mut by_kind = BTreeMap::new();
        for (kind, pairs) in self.kinds(system) {
            let mut pairs = pairs.clone();
            by_kind.insert(*kind, self.first(&mut pairs, REPORTED_OF_KIND));
            all.entries.append(&mut pairs.entries);
        }
        (self.first(&mut all, REPORTED), by_kind)
    }

    fn first(&self, pairs: &mut Pairs, reported: usize) -> Vec<Confusion> {
        pairs.add_up();
        let counts = pairs.iter();
        let mut sizes: Vec<_> = counts.clone().map(|entry| Reverse(entry.1)).collect();
        let least = if sizes.len() > reported { sizes.select_nth_unstable(reported).1.0 } else { 0 };
        let word = |id: u32| (id != NOTHING).then(|| self.vocabulary.text(id));
        let mut all: Vec<_> =
            counts.filter(|entry| entry.1 >= least).map(|(pair, count)| (Reverse(count), pair.map(word))).collect();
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
