//! Joins the parts of `score --shard`.

use std::path::PathBuf;

use misheard_core::Summary;
use misheard_store::Parts;

use crate::Error;
use crate::score::{Files, Outputs};

pub fn run(folders: &[PathBuf], outputs: &Outputs) -> Result<Summary, Error> {
    let parts = Parts::open(folders)?;
    let asked = &parts.method().asked;
    let provenance = parts.provenance();
    let of_parts = folders.iter().flat_map(|part| part.read_dir().into_iter().flatten().flatten());
    let of_parts = of_parts.map(|entry| entry.path()).filter(|path| path.extension() != Some("html".as_ref()));
    let inputs = provenance.inputs.iter().map(PathBuf::from).chain(of_parts).collect();
    let mut files = Files::create(outputs, parts.systems(), &asked.columns(), inputs)?;
    let mut outcome = parts.merge(|row, scored| files.add(row, scored))?;
    provenance.add_to(&mut outcome.summary);
    files.finish(&outcome, &provenance.inputs, asked.lexicon)?;
    Ok(outcome.summary)
}
