//! The words that two texts start and end with. They are hits, so counting them can take the place of looking them up.

const CHUNK: usize = 8;

/// Both texts without those words, and how many they are. Only spaces may part the words.
pub(crate) fn without_shared_ends(texts: [&str; 2]) -> ([&str; 2], u64) {
    let [ref_side, hyp_side] = texts.map(str::as_bytes);
    let start = ref_side[..shared_start(ref_side, hyp_side)]
        .iter()
        .rposition(|&byte| byte == b' ')
        .map_or(0, |space| space + 1);
    let end = &ref_side[ref_side.len() - shared_end(&ref_side[start..], &hyp_side[start..])..];
    let end = &end[end.iter().position(|&byte| byte == b' ').unwrap_or(end.len())..];
    let opening = u64::from(ref_side[..start].first().is_some_and(|&byte| byte != b' '));
    (
        texts.map(|text| &text[start..text.len() - end.len()]),
        opening + after_spaces(&ref_side[..start]) + after_spaces(end),
    )
}

fn shared_start(one: &[u8], other: &[u8]) -> usize {
    let chunks = one.as_chunks::<CHUNK>().0.iter().zip(other.as_chunks::<CHUNK>().0);
    let whole = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(a, b)| a == b).count()
}

fn shared_end(one: &[u8], other: &[u8]) -> usize {
    let chunks = one.as_rchunks::<CHUNK>().1.iter().rev().zip(other.as_rchunks::<CHUNK>().1.iter().rev());
    let whole = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    let bytes = one.iter().rev().skip(whole).zip(other.iter().rev().skip(whole));
    whole + bytes.take_while(|(a, b)| a == b).count()
}

/// The words that come after a space.
fn after_spaces(text: &[u8]) -> u64 {
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    pairs.map(|(&before, &byte)| u32::from((before == b' ') & (byte != b' '))).sum::<u32>().into()
}
