//! How often each error was made.
//!
//! The wrong words of a large set do not fit the processor's cache. They are looked up many at a time, so that the waits
//! for memory overlap.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use misheard_words::{Key, Word, bytes_of};

use crate::compare::{Aligned, ErrorRun};
use crate::summary::Confusion;
use crate::text::{ShortWords, Vocabulary};
use crate::{Alignment, ErrorKind, Op};

const REPORTED: usize = 30;
const REPORTED_OF_KIND: usize = 10;
/// The key of the side of an error that has no word.
const NOTHING: Key = [0; 2];
/// Beside this, a key holds a long word's id in a vocabulary. No UTF-8 has these bytes.
const LONG: u64 = u64::MAX;
/// A thread hands in its errors when it has so many, unless another thread is doing that.
const BATCH: usize = 512;
/// With so many, it waits for its turn.
const MAX_PENDING: usize = 1 << 15;
/// Up to so many errors are kept without adding up those of one pair.
const MIN_UNSORTED: usize = 1 << 15;

/// Counts of pairs of ids, each pair as one number. Most are rare, and sorting now and then beats a hash table.
#[derive(Default)]
struct Pairs {
    /// In order, and distinct.
    counted: Vec<(u64, u64)>,
    /// Those that came since.
    unsorted: Vec<u64>,
}

impl Pairs {
    fn add(&mut self, [reference, hypothesis]: [u32; 2]) {
        self.unsorted.push(u64::from(reference) << 32 | u64::from(hypothesis));
        if self.unsorted.len() > MIN_UNSORTED.max(self.counted.len() / 2) {
            self.add_up();
        }
    }

    fn add_up(&mut self) {
        self.unsorted.sort_unstable();
        let new = self.unsorted.chunk_by(u64::eq).map(|same| (same[0], same.len() as u64));
        merge(&mut self.counted, &Vec::from_iter(new));
        self.unsorted.clear();
    }
}

/// Both are in order and distinct, and `counted` stays so. It is filled from its end, and so needs no second copy.
fn merge(counted: &mut Vec<(u64, u64)>, new: &[(u64, u64)]) {
    let mut old_left = counted.len();
    let mut free = old_left + new.len();
    counted.resize(free, (0, 0));
    for &(pair, mut count) in new.iter().rev() {
        while old_left > 0 && counted[old_left - 1].0 >= pair {
            old_left -= 1;
            if counted[old_left].0 == pair {
                count += counted[old_left].1;
            } else {
                free -= 1;
                counted[free] = counted[old_left];
            }
        }
        free -= 1;
        counted[free] = (pair, count);
    }
    counted.drain(old_left..free);
}

/// Errors that are not yet counted.
#[derive(Default)]
struct Batch {
    /// Two for each error.
    keys: Vec<Key>,
    long_words: Vocabulary,
    /// The system and the kind of each error.
    errors: Vec<(u32, ErrorKind)>,
}

impl Batch {
    fn long_key(&mut self, word: &str) -> Key {
        [self.long_words.id(word).into(), LONG]
    }

    #[inline(always)]
    fn push_word(&mut self, id: Option<u32>, vocabulary: &Vocabulary) {
        let key = match id {
            Some(id) => vocabulary.key(id).unwrap_or_else(|| self.long_key(vocabulary.text(id))),
            None => NOTHING,
        };
        self.keys.push(key);
    }

    fn len(&self) -> usize {
        self.errors.len()
    }
}

/// One thread's errors, on their way to the counts of all.
pub(crate) struct Pending<'a> {
    all: &'a Mutex<Confusions>,
    batch: Batch,
}

impl<'a> Pending<'a> {
    pub(super) fn new(all: &'a Mutex<Confusions>) -> Self {
        Self { all, batch: Batch::default() }
    }

    /// `kinds` holds the kind of each error, in order.
    pub(super) fn add(
        &mut self,
        system: usize,
        aligned: &Aligned,
        runs: &[ErrorRun],
        kinds: &[ErrorKind],
        vocabulary: &Vocabulary,
    ) {
        let mut kinds = kinds.iter();
        for run in runs {
            for (step, &kind) in aligned.steps_of(run).zip(&mut kinds) {
                self.batch.errors.push((system as u32, kind));
                self.batch.push_word(step.reference().map(|at| aligned.reference.ids[at]), vocabulary);
                self.batch.push_word(step.hypothesis().map(|at| aligned.hypothesis.ids[at]), vocabulary);
            }
            if self.batch.len() >= MAX_PENDING {
                self.hand_in();
            }
        }
        if let Some(Ok(mut all)) = (self.batch.len() >= BATCH).then(|| self.all.try_lock()) {
            all.take(&mut self.batch);
        }
    }

    pub(crate) fn hand_in(&mut self) {
        self.all.lock().unwrap_or_else(PoisonError::into_inner).take(&mut self.batch);
    }
}

/// The counts of all threads.
#[derive(Default)]
pub(crate) struct Confusions {
    /// A word's id is its place in this table.
    words: ShortWords<u32>,
    long_words: Vocabulary,
    /// By system.
    counts: Vec<Vec<(ErrorKind, Pairs)>>,
    ids: Vec<u32>,
    indexes: Vec<u32>,
}

impl Confusions {
    /// Counts the errors of `batch`, and empties it.
    fn take(&mut self, batch: &mut Batch) {
        const MISSED: u32 = u32::MAX;
        if batch.long_words.len() > 0 {
            for key in batch.keys.iter_mut().filter(|key| key[1] == LONG) {
                key[0] = self.long_words.id(batch.long_words.text(key[0] as u32)).into();
            }
            batch.long_words = Vocabulary::default();
        }
        self.words.get_most(batch.keys.iter().copied(), MISSED, &mut self.indexes, &mut self.ids);
        for (id, &key) in self.ids.iter_mut().zip(&batch.keys).filter(|(id, _)| **id == MISSED) {
            *id = self.words.get(key).unwrap_or_else(|| {
                self.words.insert(key, self.words.len() as u32);
                self.words.len() as u32 - 1
            });
        }
        for (&(system, kind), &pair) in batch.errors.iter().zip(self.ids.as_chunks().0) {
            if self.counts.len() <= system as usize {
                self.counts.resize_with(system as usize + 1, Vec::new);
            }
            let kinds = &mut self.counts[system as usize];
            let at = kinds.iter().position(|known| known.0 == kind).unwrap_or_else(|| {
                kinds.push((kind, Pairs::default()));
                kinds.len() - 1
            });
            kinds[at].1.add(pair);
        }
        batch.keys.clear();
        batch.errors.clear();
    }

    pub(crate) fn add(&mut self, system: usize, alignment: &Alignment) {
        let mut batch = Batch::default();
        for step in alignment.steps().filter(|step| step.op != Op::Hit) {
            let mut key = |unit: &str| Word::short_key(unit).unwrap_or_else(|| batch.long_key(unit));
            let keys = [step.reference, step.hypothesis].map(|side| side.map_or(NOTHING, |side| key(side.unit)));
            batch.errors.push((system as u32, step.kind.unwrap_or_default()));
            batch.keys.extend(keys);
        }
        self.take(&mut batch);
    }

    /// One system's commonest confusions, and those of each kind. Its counts are then gone.
    pub(crate) fn take_commonest(&mut self, system: usize) -> (Vec<Confusion>, BTreeMap<ErrorKind, Vec<Confusion>>) {
        let mut own = self.counts.get_mut(system).map(std::mem::take).unwrap_or_default();
        // The longest list is then merged only once.
        own.sort_by_key(|(_, pairs)| pairs.counted.len() + pairs.unsorted.len());
        // One pair of words can be of two kinds, as "may" for "way" is.
        let mut all = Vec::new();
        let mut by_kind = BTreeMap::new();
        for (kind, mut pairs) in own {
            pairs.add_up();
            by_kind.insert(kind, self.first(&pairs.counted, REPORTED_OF_KIND));
            if pairs.counted.len() > all.len() {
                std::mem::swap(&mut all, &mut pairs.counted);
            }
            merge(&mut all, &pairs.counted);
        }
        (self.first(&all, REPORTED), by_kind)
    }

    fn first(&self, counts: &[(u64, u64)], reported: usize) -> Vec<Confusion> {
        // The largest counts, largest first.
        let mut largest = vec![0; reported];
        for &(_, count) in counts {
            if count > largest[reported - 1] {
                largest.insert(largest.partition_point(|&known| known >= count), count);
                largest.pop();
            }
        }
        let candidates = counts.iter().filter(|entry| entry.1 >= largest[reported - 1]);
        let words = |pair: u64| [(pair >> 32) as u32, pair as u32].map(|id| self.spelling(id));
        let mut all = Vec::from_iter(candidates.map(|&(pair, count)| (Reverse(count), words(pair))));
        if all.len() > reported {
            all.select_nth_unstable(reported);
            all.truncate(reported);
        }
        all.sort_unstable();
        let confusion = |(count, words): (Reverse<u64>, [Spelling<'_>; 2])| {
            let [reference, hypothesis] = words.map(Spelling::word);
            Confusion { reference, hypothesis, count: count.0 }
        };
        all.into_iter().map(confusion).collect()
    }

    fn spelling(&self, id: u32) -> Spelling<'_> {
        match self.words.key_at(id as usize) {
            [long, LONG] => {
                let long = self.long_words.text(long as u32);
                Spelling { start: bytes_of(Word::of(long).key), long }
            }
            key => Spelling { start: bytes_of(key), long: "" },
        }
    }
}

/// A word in a form that sorts as its text does, and needs no allocation. Thousands may tie for the last place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Spelling<'a> {
    start: [u8; size_of::<Key>()],
    /// The whole word, unless `start` holds it.
    long: &'a str,
}

impl Spelling<'_> {
    fn word(self) -> Option<String> {
        let word = match self.long {
            "" => String::from_utf8_lossy(&self.start).trim_end_matches('\0').to_owned(),
            long => long.to_owned(),
        };
        Some(word).filter(|word| !word.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kind, Side, Step};

    proptest::proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn the_commonest_are_those_of_a_plain_count(
            errors in proptest::collection::vec(("(|sixteen_in_common)[abé\0]{0,2}", "[ab]{0,2}", 0..3usize), 0..300),
        ) {
            let kinds = [Kind::Content, Kind::Name, Kind::Date].map(ErrorKind::from);
            let mut confusions = Confusions::default();
            let mut plain = BTreeMap::<_, u64>::new();
            for (at, (said, written, kind)) in errors.iter().enumerate() {
                let words = [said, written].map(|word| Some(word.as_str()).filter(|word| !word.is_empty()));
                let [reference, hypothesis] = words.map(|word| word.map(|unit| Side { unit, raw: unit }));
                let mut alignment = Alignment::default();
                alignment.push(Step { op: Op::Substitute, reference, hypothesis, kind: Some(kinds[*kind]) });
                confusions.add(0, &alignment);
                if at % 50 == 0 {
                    confusions.counts[0].iter_mut().for_each(|(_, pairs)| pairs.add_up());
                }
                *plain.entry(words).or_default() += 1;
            }
            let mut expected = Vec::from_iter(plain.into_iter().map(|(words, count)| (Reverse(count), words)));
            expected.sort_unstable();
            expected.truncate(REPORTED);
            let found = confusions.take_commonest(0).0;
            let found = found.iter().map(|it| (Reverse(it.count), [it.reference.as_deref(), it.hypothesis.as_deref()]));
            proptest::prop_assert_eq!(Vec::from_iter(found), expected);
        }
    }
}
