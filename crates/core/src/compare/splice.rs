//! Replacing many stretches of a list in place. A copy of a document's ids would be the peak of a run's memory.

use std::ops::Range;

/// Puts each slice in the place of its range. The ranges are in order and apart.
pub(super) fn splice<'a, T: Copy + 'a>(
    list: &mut Vec<T>,
    edits: impl Iterator<Item = (Range<usize>, &'a [T])> + Clone,
) {
    let Some(&filling) = edits.clone().find_map(|edit| edit.1.first()).or(list.first()) else { return };
    let growths = edits.clone().scan(0, |growth, (old, new)| {
        *growth += new.len() as isize - old.len() as isize;
        Some(*growth)
    });
    // With so much room before it, nothing is overwritten until it has been moved.
    let room = growths.fold(0, isize::max) as usize;
    let length = list.len();
    list.resize(length + room, filling);
    list.copy_within(..length, room);
    let mut read = 0;
    let mut written = 0;
    for (old, new) in edits.chain([(length..length, &[][..])]) {
        list.copy_within(room + read..room + old.start, written);
        written += old.start - read;
        list[written..written + new.len()].copy_from_slice(new);
        written += new.len();
        read = old.end;
    }
    list.truncate(written);
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_list_is_that_of_a_plain_copy(parts in vec([vec(0..99, 0..4), vec(0..99, 0..4), vec(0..99, 0..6)], 0..6)) {
            let mut list = Vec::new();
            let mut expected = Vec::<i32>::new();
            let mut edits = Vec::new();
            for [kept, old, new] in &parts {
                edits.push((list.len()..list.len() + old.len(), &new[..]));
                list.extend(old.iter().chain(kept));
                expected.extend(new.iter().chain(kept));
            }
            splice(&mut list, edits.into_iter());
            proptest::prop_assert_eq!(list, expected);
        }
    }
}
