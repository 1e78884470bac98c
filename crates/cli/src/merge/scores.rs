//! Joins the parts of `score --shard`.

use std::path::PathBuf;

use anyhow::Result;
use misheard_formats::{Parts, refuse_to_overwrite};

use super::MergeOptions;
use crate::score::{Files, gate};
use crate::{Status, output};

pub(super) fn merge(options: &MergeOptions, json: bool) -> Result<Status> {
    let parts = Parts::open(&options.parts)?;
    let asked = &parts.method().asked;
    let provenance = parts.provenance();
    if let Some(report) = &options.html {
        let of_parts = options.parts.iter().flat_map(|part| part.read_dir().into_iter().flatten().flatten());
        let inputs = provenance.inputs.iter().map(PathBuf::from).chain(of_parts.map(|entry| entry.path()));
        refuse_to_overwrite(report, &Vec::from_iter(inputs.filter(|path| path.extension() != Some("html".as_ref()))))?;
    }
    let mut files = Files::create(options.out.as_deref(), options.html.as_deref(), parts.systems(), &asked.columns())?;
    let mut outcome = parts.merge(|row, scored| files.add(row, scored))?;
    provenance.add_to(&mut outcome.summary);
    files.finish(&outcome, &provenance.inputs, asked.lexicon)?;
    output::summary(&outcome.summary, json)?;
    Ok(gate(&outcome.summary, options.fail_above))
}
