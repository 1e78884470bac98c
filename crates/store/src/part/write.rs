//! Scoring one shard, and saving it as a part.

use std::fs;
use std::path::Path;

use misheard_core::{Method, Outcome, Results, Row, Rows, Run, Scored};

use super::fingerprint::{Fingerprint, Fingerprinter};
use super::{FORMAT, MANIFEST, Manifest, PART, ROWS, checksum};
use crate::draft_folder::DraftFolder;
use crate::{Error, Provenance, Shard};

/// A part with all its rows. Dropping it before [`DraftPart::finish`] leaves no trace.
pub struct DraftPart {
    folder: DraftFolder,
    shard: Shard,
    systems: Vec<String>,
    method: Method,
    set: Fingerprint,
}

/// Scores the rows of `shard` for a part in `folder`, and shows `sink` each. The outcome is that of these rows alone.
pub fn score_part(
    run: &Run<'_>,
    rows: &mut impl Rows<Error = Error>,
    shard: Shard,
    folder: &Path,
    mut sink: impl FnMut(&Row, &[Scored]) -> Result<(), Error> + Send,
) -> Result<(Outcome, DraftPart), Error> {
    let mut folder = DraftFolder::create(folder, &PART)?;
    let systems = rows.systems();
    let mut set = Fingerprinter::new(systems.len());
    let holds = |row: &mut Row| {
        set.add(row);
        shard.holds(set.rows - 1)
    };
    let save = |row: &Row, results: &Results| {
        folder.add_row(&(row, results))?;
        sink(row, &results.scored)
    };
    let (outcome, method) = Run { keep_alignments: true, ..*run }.score_shard(rows, holds, save)?;
    Ok((outcome, DraftPart { folder, shard, systems, method, set: set.finish() }))
}

impl DraftPart {
    /// Writes the manifest and moves the part into place.
    pub fn finish(self, provenance: Provenance) -> Result<(), Error> {
        let Self { folder, shard, systems, method, set } = self;
        folder.finish(|new| {
            let format = FORMAT.tag.into();
            let checksum = checksum(&new.join(ROWS))?;
            let manifest =
                Manifest { format, version: FORMAT.version, shard, systems, method, set, provenance, checksum };
            fs::write(new.join(MANIFEST), serde_json::to_string_pretty(&manifest)? + "\n")
        })
    }
}
