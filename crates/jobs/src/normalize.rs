//! Gives each line of a file as the scorer sees it.

use std::path::Path;

use misheard_core::Normalize;
use misheard_formats::Lines;
use misheard_options::TextOptions;

use crate::Error;

/// The lines come one at a time, so a pipe of any length can pass through.
pub struct NormalizedLines {
    normalize: Normalize,
    lines: Lines,
}

pub fn open(file: &Path, options: &TextOptions) -> Result<NormalizedLines, Error> {
    let normalize = Normalize::new(&options.settings()?, options.lang.as_deref())?;
    Ok(NormalizedLines { normalize, lines: Lines::open(file)? })
}

impl NormalizedLines {
    /// The units of the next line.
    pub fn next_line(&mut self) -> Result<Option<Vec<&str>>, Error> {
        Ok(self.lines.next_line()?.map(|line| self.normalize.units(line).collect()))
    }

    /// What is counted, with `auto` resolved.
    pub fn unit(&self) -> String {
        self.normalize.unit().to_string()
    }
}
