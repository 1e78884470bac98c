//! Scoring one shard, and saving it as a part.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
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
    let folder = DraftFolder::create(folder, &PART)?;
    let systems = rows.systems();
    let file = File::create(folder.path().join(ROWS)).map_err(|error| folder.fault(error))?;
    let mut file = BufWriter::with_capacity(1 << 16, file);
    let mut set = Fingerprinter::new(systems.len());
    let holds = |row: &mut Row| {
        set.add(row);
        shard.holds(set.rows - 1)
    };
    let save = |row: &Row, results: &Results| {
        let written = serde_json::to_writer(&mut file, &(row, results)).map_err(io::Error::from);
        written.and_then(|()| file.write_all(b"\n")).map_err(|error| folder.fault(error))?;
        sink(row, &results.scored)
    };
    let (outcome, method) = Run { keep_alignments: true, ..*run }.score_shard(rows, holds, save)?;
    file.flush().and_then(|()| file.get_ref().sync_all()).map_err(|error| folder.fault(error))?;
    Ok((outcome, DraftPart { folder, shard, systems, method, set: set.finish() }))
}

impl DraftPart {
    /// Writes the manifest and moves the part into place.
    pub fn finish(self, provenance: Provenance) -> Result<(), Error> {
        let Self { folder, shard, systems, method, set } = self;
        let write = || -> io::Result<()> {
            let format = FORMAT.tag.into();
            let checksum = checksum(&folder.path().join(ROWS))?;
            let manifest =
                Manifest { format, version: FORMAT.version, shard, systems, method, set, provenance, checksum };
            fs::write(folder.path().join(MANIFEST), serde_json::to_string_pretty(&manifest)? + "\n")
        };
        write().map_err(|error| folder.fault(error))?;
        folder.finish()
    }
}
