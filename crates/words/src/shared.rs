//! The ends that two texts have in common. A hypothesis is mostly right, so about half of a row needs no comparing.

const STEP: usize = size_of::<u128>();

/// How many bytes the texts share at their starts, and then at their ends. Each part stops at a blank.
#[inline]
pub fn shared_bytes(one: &str, other: &str) -> [usize; 2] {
    let [one, other] = [one, other].map(str::as_bytes);
    let is_blank = |byte: &u8| *byte <= b' ';
    let start = one[..shared_start(one, other)].iter().rposition(is_blank).map_or(0, |at| at + 1);
    let end = &one[one.len() - shared_end(&one[start..], &other[start..])..];
    [start, end.iter().position(is_blank).map_or(0, |at| end.len() - at)]
}

#[inline]
fn shared_start(one: &[u8], other: &[u8]) -> usize {
    let mut length = 0;
    for (&one, &other) in one.as_chunks::<STEP>().0.iter().zip(other.as_chunks().0) {
        if one != other {
            return length + (u128::from_le_bytes(one) ^ u128::from_le_bytes(other)).trailing_zeros() as usize / 8;
        }
        length += STEP;
    }
    length + one[length..].iter().zip(&other[length..]).take_while(|(one, other)| one == other).count()
}

#[inline]
fn shared_end(one: &[u8], other: &[u8]) -> usize {
    let mut length = 0;
    for (&one, &other) in one.as_rchunks::<STEP>().1.iter().rev().zip(other.as_rchunks().1.iter().rev()) {
        if one != other {
            return length + (u128::from_le_bytes(one) ^ u128::from_le_bytes(other)).leading_zeros() as usize / 8;
        }
        length += STEP;
    }
    let [one, other] = [one, other].map(|text| text[..text.len() - length].iter().rev());
    length + one.zip(other).take_while(|(one, other)| one == other).count()
}
