//! Small dense ids for strings.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Clone)]
pub(crate) struct Vocabulary {
    text: String,
    /// Where each word starts, and where the last ends.
    bounds: Vec<usize>,
    ids: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { text: String::new(), bounds: vec![0], ids: HashTable::new(), hasher: RandomState::default() }
    }
}

impl Vocabulary {
    pub(crate) fn id(&mut self, word: &str) -> u32 {
        // The table keeps half of each hash, so that growing it reads no text.
        let short = self.hasher.hash_one(word) as u32;
        let widen = |short: u32| u64::from(short) << 32 | u64::from(short);
        if let Some(&(_, id)) = self.ids.find(widen(short), |&(hash, id)| hash == short && self.text(id) == word) {
            return id;
        }
        let id = self.len() as u32;
        self.text.push_str(word);
        self.bounds.push(self.text.len());
        self.ids.insert_unique(widen(short), (short, id), |entry| widen(entry.0));
        id
    }

    #[inline]
    pub(crate) fn text(&self, id: u32) -> &str {
        &self.text[self.bounds[id as usize]..self.bounds[id as usize + 1]]
    }

    #[inline]
    pub(crate) fn initial_byte(&self, id: u32) -> u8 {
        self.text.as_bytes().get(self.bounds[id as usize]).copied().unwrap_or_default()
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }
}

/// A fact about each word of one vocabulary.
pub(crate) struct ByWord<T>(Vec<T>);

impl<T> Default for ByWord<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByWord<T> {
    /// By id. `find` is asked only of the words that are new since the last call.
    #[inline]
    pub(crate) fn of(&mut self, vocabulary: &Vocabulary, find: impl Fn(&str) -> T) -> &[T] {
        if self.0.len() < vocabulary.len() {
            self.learn(vocabulary, find);
        }
        &self.0
    }

    /// Those that have been found so far.
    pub(crate) fn known(&self) -> &[T] {
        &self.0
    }

    #[inline(never)]
    fn learn(&mut self, vocabulary: &Vocabulary, find: impl Fn(&str) -> T) {
        self.0.extend((self.0.len()..vocabulary.len()).map(|id| find(vocabulary.text(id as u32))));
    }
}
