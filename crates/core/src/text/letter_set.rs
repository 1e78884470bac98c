//! A quick way to rule out the letters that are no key of a table.

/// It holds the letters that it was given, and those whose low bits are the same.
pub(super) struct LetterSet([u64; 64]);

impl LetterSet {
    #[inline]
    pub(super) fn may_have(&self, letter: char) -> bool {
        self.0[letter as usize / 64 % 64] >> (letter as usize % 64) & 1 == 1
    }
}

impl FromIterator<char> for LetterSet {
    fn from_iter<Letters: IntoIterator<Item = char>>(letters: Letters) -> Self {
        let mut bits = [0; 64];
        letters.into_iter().for_each(|letter| bits[letter as usize / 64 % 64] |= 1 << (letter as usize % 64));
        Self(bits)
    }
}
