//! Small dense ids for strings.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Default)]
pub(crate) struct Vocabulary {
    text: String,
    spans: Vec<(usize, usize)>,
    ids: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Vocabulary {
    pub(crate) fn id(&mut self, word: &str) -> u32 {
        // The table keeps half of each hash, so that growing it reads no text.
        let short = self.hasher.hash_one(word) as u32;
        let widen = |short: u32| u64::from(short) << 32 | u64::from(short);
        if let Some(&(_, id)) = self.ids.find(widen(short), |&(hash, id)| hash == short && self.text(id) == word) {
            return id;
        }
        let id = self.spans.len() as u32;
        self.spans.push((self.text.len(), self.text.len() + word.len()));
        self.text.push_str(word);
        self.ids.insert_unique(widen(short), (short, id), |entry| widen(entry.0));
        id
    }

    pub(crate) fn text(&self, id: u32) -> &str {
        let (start, end) = self.spans[id as usize];
        &self.text[start..end]
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }
}
