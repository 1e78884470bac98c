//! Small dense ids for strings.
//!
//! The words of a large set do not fit the processor's cache, and no rule or list knows most of them. A vocabulary may
//! give those plain words ids that last for one row only.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use misheard_words::{Filter, Key, RowIds, Word};

pub(crate) struct Vocabulary {
    text: String,
    /// Where each word starts, and where the last ends. The ids of `row` have empty words here.
    bounds: Vec<usize>,
    ids: HashTable<(u32, u32)>,
    hasher: RandomState,
    row: Option<RowIds>,
    /// Whether this row's plain words get its ids.
    uses_row: bool,
    /// By lasting id. It ends at the last plain word.
    is_plain: Vec<bool>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
            ids: HashTable::new(),
            hasher: RandomState::default(),
            row: None,
            uses_row: false,
            is_plain: Vec::new(),
        }
    }
}

impl Vocabulary {
    /// From now on, only the words so far and those that are `listed`, or have one of the `parts`, need lasting ids.
    pub(super) fn add_row_ids<'a>(&mut self, listed: impl Iterator<Item = &'a str>, parts: &[&str]) {
        let known = (0..self.len() as u32).map(|id| self.text(id));
        let row = RowIds::new(Filter::new(known.chain(listed.map(|word| -> &str { word })), parts), self.len() as u32);
        self.bounds.resize(row.ids().end as usize + 1, self.text.len());
        self.row = Some(row);
    }

    pub(super) fn has_row_ids(&self) -> bool {
        self.row.is_some()
    }

    /// The last row's ids lose their meaning.
    #[inline]
    pub(super) fn start_row(&mut self, is_short: bool) {
        self.uses_row = is_short && self.row.is_some();
        self.row.iter_mut().for_each(RowIds::start_row);
    }

    /// `None` where every word of this row gets a lasting id.
    #[inline]
    pub(super) fn row_ids(&mut self) -> Option<&mut RowIds> {
        self.row.as_mut().filter(|_| self.uses_row)
    }

    /// Whether `id` lasts for this row only. Its word is then one that nothing lists.
    #[inline]
    pub(crate) fn is_of_row(&self, id: u32) -> bool {
        self.row.as_ref().is_some_and(|row| row.ids().contains(&id))
    }

    pub(crate) fn id(&mut self, word: &str) -> u32 {
        let in_row = self.row_ids().filter(|row| row.is_plain(word)).and_then(|row| row.id(word));
        in_row.unwrap_or_else(|| self.lasting_id(word))
    }

    /// What [`Self::id`] gives for the word of a lasting id.
    #[inline]
    pub(super) fn in_row(&mut self, lasting: u32) -> u32 {
        if !(self.uses_row && self.is_plain.get(lasting as usize) == Some(&true)) {
            return lasting;
        }
        let span = self.span(lasting);
        self.row.as_mut().and_then(|row| row.id(&self.text[span])).unwrap_or(lasting)
    }

    /// For a cache, which must pass it through [`Self::in_row`] at each use.
    pub(super) fn lasting_id(&mut self, word: &str) -> u32 {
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
        if self.row.as_ref().is_some_and(|row| row.is_plain(word)) {
            self.is_plain.resize(id as usize, false);
            self.is_plain.push(true);
        }
        id
    }

    #[inline]
    pub(crate) fn text(&self, id: u32) -> &str {
        self.row.as_ref().and_then(|row| row.text(id)).unwrap_or_else(|| self.lasting_text(id))
    }

    /// Empty for an id of the row.
    #[inline]
    fn lasting_text(&self, id: u32) -> &str {
        &self.text[self.span(id)]
    }

    #[inline]
    fn span(&self, id: u32) -> Range<usize> {
        self.bounds[id as usize]..self.bounds[id as usize + 1]
    }

    /// As [`Word::short_key`].
    #[inline(always)]
    pub(crate) fn key(&self, id: u32) -> Option<Key> {
        self.row.as_ref().and_then(|row| row.key(id)).or_else(|| Word::short_key(self.lasting_text(id)))
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }
}

/// A fact about each word of one vocabulary. The ids of a row have that of the empty word, which nothing lists either.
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
        self.0.extend((self.0.len()..vocabulary.len()).map(|id| find(vocabulary.lasting_text(id as u32))));
    }
}
