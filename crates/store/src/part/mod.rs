//! A part: the folder that `score --shard` writes, with each of its rows' results and all else that `merge` needs.
//!
//! Every version ever released must stay readable; `crates/cli/tests/fixtures` holds one of each.

mod fingerprint;
mod read;
mod write;

use misheard_core::Method;
use serde::{Deserialize, Serialize};

use self::fingerprint::Fingerprint;
pub use self::read::Parts;
pub use self::write::score_part;
use crate::draft_folder::FolderKind;
use crate::{Provenance, Shard, StoredFormat};

const FORMAT: StoredFormat = StoredFormat {
    name: "part",
    tag: "misheard-part",
    version: 1,
    remedy: "the part was cut short or edited; score that shard again",
};
const MANIFEST: &str = "part.json";
/// A line is `[row, results]`.
const ROWS: &str = "rows.jsonl";
const PART: FolderKind = FolderKind { format: &FORMAT, manifest: MANIFEST, rows: ROWS, others: &[] };

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: String,
    version: u32,
    shard: Shard,
    systems: Vec<String>,
    method: Method,
    set: Fingerprint,
    provenance: Provenance,
    /// Of [`ROWS`], by BLAKE3.
    checksum: String,
}

fn checksum(rows: &std::path::Path) -> std::io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(std::fs::File::open(rows)?)?.finalize().to_string())
}
