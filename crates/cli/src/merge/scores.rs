//! Joins the parts of `score --shard`.

use anyhow::Result;
use misheard_io::Parts;

use super::MergeOptions;
use crate::score::{Files, gate};
use crate::{Status, output};

pub(super) fn merge(options: &MergeOptions, json: bool) -> Result<Status> {
    let parts = Parts::open(&options.parts)?;
    let (asked, provenance) = (&parts.method().asked, parts.provenance());
    let mut files = Files::create(options.out.as_deref(), options.html.as_deref(), parts.systems(), &asked.columns())?;
    let mut outcome = parts.merge(|row, scored| files.add(row, scored))?;
    provenance.add_to(&mut outcome.summary);
    files.finish(&outcome, &provenance.inputs, asked.lexicon)?;
    output::summary(&outcome.summary, json)?;
    Ok(gate(&outcome.summary, options.fail_above))
}
