//! An Ogg file does not declare its length, so only its last page tells whether it is whole.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

const LARGEST_PAGE: u64 = 65_307;
const ENDS_STREAM: u8 = 4;

/// By RFC 3533, section 6. False for any other format. Leaves the file at its start.
pub(crate) fn is_cut_short(mut file: &File) -> std::io::Result<bool> {
    let mut magic = Vec::new();
    let mut tail = Vec::new();
    file.take(4).read_to_end(&mut magic)?;
    if magic == b"OggS" {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LARGEST_PAGE)))?;
        file.read_to_end(&mut tail)?;
    }
    file.rewind()?;
    let is_whole_last_page = |page: &[u8]| {
        let sizes = page.get(27..27 + usize::from(*page.get(26)?))?;
        let length = 27 + sizes.len() + sizes.iter().map(|&size| usize::from(size)).sum::<usize>();
        Some(page[5] & ENDS_STREAM != 0 && page.len() >= length)
    };
    let last = tail.windows(5).rposition(|bytes| bytes == b"OggS\0");
    Ok(last.is_some_and(|last| is_whole_last_page(&tail[last..]) != Some(true)))
}
