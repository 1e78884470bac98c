//! Slices too small to support a claim. The references are scored against themselves, so that `score` and `audit`
//! cannot disagree on where bands are cut or on what is thin.

use super::units::first_reading;
use super::{TestSet, ThinSlice};
use crate::{Error, Hypothesis, Row, Rows, Run, Settings};

/// A column with one value. No user's column has this name, since names are cut at commas.
const WHOLE_SET: &str = ",";

struct Echo<I>(I);

impl<I: Iterator<Item = Row> + Send> Rows for Echo<I> {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        vec![String::new()]
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        Ok(self.0.next().map(|next| *row = next).is_some())
    }
}

pub(super) fn slices(set: &TestSet<'_>, by: &[Vec<String>]) -> Result<Vec<ThinSlice>, Error> {
    let mut settings =
        Settings { language: set.language.map(str::to_owned), slices: by.to_vec(), ..Settings::default() };
    settings.slices.push(vec![WHOLE_SET.to_owned()]);
    let echo = |row: &Row| {
        let mut facts = row.facts.clone();
        facts.terms.clear();
        let mut hypothesis = Hypothesis::default();
        hypothesis.transcript.set(&first_reading(&row.reference));
        Row { id: row.id.clone(), reference: hypothesis.transcript.clone(), hypotheses: vec![hypothesis], facts }
    };
    let run = Run { settings: &settings, threads: Some(1), keep_alignments: false };
    let mut summary = run.score(&mut Echo(set.rows.iter().map(echo)), |_, _| Ok(()))?.summary;
    let mut thin = Vec::new();
    for (column, slices) in summary.systems.remove(0).analysis.unwrap_or_default().slices {
        let is_part = column != WHOLE_SET;
        thin.extend(slices.into_iter().filter(|slice| slice.thin).map(|slice| ThinSlice {
            column: is_part.then(|| column.clone()),
            value: is_part.then_some(slice.value),
            utterances: slice.utterances,
            ref_len: slice.totals.ref_len,
        }));
    }
    Ok(thin)
}
