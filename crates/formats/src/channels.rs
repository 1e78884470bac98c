//! A manifest's `channel` column, which tells the sides of a call apart.

use std::collections::HashMap;

use crate::Clip;

/// A larger number is something else, such as the id of a broadcaster.
const MAX_NUMBER: usize = 64;

/// The channel that a manifest's row names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel {
    /// From 1.
    pub number: usize,
    /// Whether another row names another channel of the file. If none does, the file may hold just this one.
    pub is_shared: bool,
}

fn number(cell: &str, counts_from_zero: bool) -> Option<usize> {
    match cell.to_lowercase().as_str() {
        "a" | "l" | "left" => Some(1),
        "b" | "r" | "right" => Some(2),
        digits => whole(digits).map(|number| number + usize::from(counts_from_zero)),
    }
}

/// A column with empty cells comes out of pandas as `1.0`.
fn whole(cell: &str) -> Option<usize> {
    cell.strip_suffix(".0").unwrap_or(cell).parse().ok().filter(|&number| number <= MAX_NUMBER)
}

/// Gives each clip the channel in its cell, and says what the user should know.
pub(crate) fn assign(clips: &mut [Clip], cells: &[String], ids_are_file_names: bool) -> Option<String> {
    if let Some(other) = cells.iter().find(|cell| !cell.is_empty() && number(cell, false).is_none()) {
        // The column then means something else, such as "phone" or "web".
        let shares_audio = crate::clips::shares(clips.iter().map(|clip| (&clip.path, clip.offset.to_bits())));
        let names_some = cells.iter().any(|cell| number(cell, false).is_some());
        return (shares_audio || names_some).then(|| {
            format!(
                "the channel column is not read, as it holds {other:.40}, so the channels are mixed; \
                 give 1 and 2, A and B, or left and right"
            )
        });
    }
    let counts_from_zero = cells.iter().any(|cell| whole(cell) == Some(0));
    let numbers = Vec::from_iter(cells.iter().map(|cell| number(cell, counts_from_zero)));
    let mut files = HashMap::new();
    for (clip, &number) in clips.iter().zip(&numbers).filter(|(_, number)| number.is_some()) {
        let (first, is_shared) = files.entry(clip.path.clone()).or_insert((number, false));
        *is_shared |= *first != number;
    }
    let mut rows_of_id = HashMap::<String, usize>::new();
    clips.iter().for_each(|clip| *rows_of_id.entry(clip.id.clone()).or_default() += 1);
    for (clip, number) in clips.iter_mut().zip(numbers) {
        let Some(number) = number else { continue };
        clip.channel = Some(Channel { number, is_shared: files[&clip.path].1 });
        if ids_are_file_names && rows_of_id[&clip.id] > 1 {
            clip.id = format!("{}#{number}", clip.id);
        }
    }
    let is_doubtful = counts_from_zero && cells.iter().any(|cell| whole(cell) > Some(0));
    is_doubtful.then(|| "the channel column holds a 0, so it is read as counting from 0".into())
}
