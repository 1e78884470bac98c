//! Small dense ids for strings.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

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

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }
}
