//! Joins the parts of `score --shard`.

use std::path::PathBuf;

use misheard_core::Summary;
use misheard_store::{Parts, refuse_to_overwrite};

use crate::Error;
use crate::score::{Files, Outputs};

pub fn run(folders: &[PathBuf], outputs: &Outputs) -> Result<Summary, Error> {
    let parts = Parts::open(folders)?;
    let asked = &parts.method().asked;
    let provenance = parts.provenance();
    if let Some(report) = &outputs.html {
        let of_parts = folders.iter().flat_map(|part| part.read_dir().into_iter().flatten().flatten());
        let inputs = provenance.inputs.iter().map(PathBuf::from).chain(of_parts.map(|entry| entry.path()));
        refuse_to_overwrite(report, &Vec::from_iter(inputs.filter(|path| path.extension() != Some("html".as_ref()))))?;
    }
    let mut files = Files::create(outputs, parts.systems(), &asked.columns())?;
    let mut outcome = parts.merge(|row, scored| files.add(row, scored))?;
    provenance.add_to(&mut outcome.summary);
    files.finish(&outcome, &provenance.inputs, asked.lexicon)?;
    Ok(outcome.summary)
}
