//! Finding a few short runs of letters, such as "ae" and "yse", in a block of text.

use crate::instructions::BLOCK;

/// A block of text with the byte before it and the two after it.
pub(crate) type Around = [u8; BLOCK + 3];

/// At most eight, each of two or three small letters.
pub(crate) struct Parts {
    /// A third letter of zero fits any byte.
    pub letters: Vec<[u8; 3]>,
    /// For each of the three positions, and by the low six bits of a byte: a bit for each part that may have it there.
    #[cfg(target_arch = "x86_64")]
    pub by_byte: [[u8; BLOCK]; 3],
}

impl Parts {
    /// Only the first three letters of each count.
    pub(crate) fn new(parts: &[&str]) -> Self {
        assert!(parts.len() <= u8::BITS as usize);
        let letters = Vec::from_iter(parts.iter().map(|part| match *part.as_bytes() {
            [first, second, third, ..] => [first, second, third],
            [first, second] => [first, second, 0],
            _ => panic!("the part {part:?} is too short"),
        }));
        #[cfg(target_arch = "x86_64")]
        let by_byte = [0, 1, 2].map(|position| {
            let fits = |part: &[u8; 3], byte: usize| [0, byte as u8 | 0x60].contains(&part[position]);
            std::array::from_fn(|byte| letters.iter().fold(0, |bits, part| bits << 1 | u8::from(fits(part, byte))))
        });
        Self {
            letters,
            #[cfg(target_arch = "x86_64")]
            by_byte,
        }
    }

    pub(crate) fn are_in(&self, word: &[u8]) -> bool {
        self.letters.iter().any(|&[first, second, third]| {
            let fits = |at: usize| third == 0 || word.get(at + 2) == Some(&third);
            (0..).zip(word.array_windows()).any(|(at, &pair)| pair == [first, second] && fits(at))
        })
    }

    /// Sets the high bit of each byte of `block` at which a part starts, in any letter case.
    #[inline(always)]
    pub(crate) fn mark(&self, around: &Around, block: &mut [u8; BLOCK]) {
        let small = |at: usize| around[at] | 0x20;
        let mut least = [u8::MAX; BLOCK];
        for &[first, second, third] in &self.letters {
            let needs_third = if third == 0 { 0 } else { u8::MAX };
            for (at, least) in least.iter_mut().enumerate() {
                let rest = (small(at + 2) ^ second) | ((small(at + 3) ^ third) & needs_third);
                *least = (*least).min((small(at + 1) ^ first) | rest);
            }
        }
        for (byte, least) in block.iter_mut().zip(least) {
            *byte |= if least == 0 { 0x80 } else { 0 };
        }
    }
}
