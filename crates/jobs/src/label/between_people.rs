//! How far two people differ on the same clips. A system's rate below that says little.

use misheard_core::{Hypothesis, Row, Rows, Run, Settings};
use misheard_label::Pair;
use misheard_options::TextOptions;
use serde::Serialize;

use crate::Error;

/// The second pass scored against the first, each as it was before anyone saw them together.
#[derive(Debug, Serialize)]
pub struct BetweenPeople {
    pub clips: usize,
    pub errors: u64,
    pub rate: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// Such as "WER".
    pub measure: &'static str,
    pub signature: String,
}

struct Passes<'a>(std::slice::Iter<'a, Pair>);

impl Rows for Passes<'_> {
    type Error = misheard_core::Error;

    fn systems(&self) -> Vec<String> {
        vec!["second pass".into()]
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Self::Error> {
        let Some(pair) = self.0.next() else { return Ok(false) };
        *row = Row { id: pair.id.clone(), hypotheses: vec![Hypothesis::default()], ..Row::default() };
        row.facts.language = pair.language.clone().unwrap_or_default();
        row.reference.set(&pair.first);
        row.hypotheses[0].transcript.set(&pair.second);
        Ok(true)
    }
}

pub(super) fn measure(pairs: &[Pair], text: &TextOptions) -> Result<Option<BetweenPeople>, Error> {
    if pairs.is_empty() {
        return Ok(None);
    }
    let settings = Settings { text: text.settings()?, language: text.lang.clone(), ..Settings::default() };
    let run = Run { settings: &settings, threads: Some(1), keep_alignments: false };
    let summary = run.score(&mut Passes(pairs.iter()), |_, _| Ok(()))?.summary;
    let system = &summary.systems[0];
    Ok(Some(BetweenPeople {
        clips: pairs.len(),
        errors: system.totals.counts.errors(),
        rate: system.totals.rate,
        interval: system.analysis.as_ref().and_then(|analysis| analysis.interval),
        measure: summary.measure().0,
        signature: summary.signature.clone(),
    }))
}
