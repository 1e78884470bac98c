//! The analysis of errors, from rows to the summary.

mod findings;
mod kinds;
mod row_ids;
mod severity;

use misheard_core::summary::Analysis;
use misheard_core::{Error, Hypothesis, Row, Rows, Run, Scored, Settings, Summary};

/// Each row is a reference and then its hypotheses.
struct Texts(std::vec::IntoIter<Vec<String>>, usize);

impl Rows for Texts {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        ('a'..).take(self.1).map(String::from).collect()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Some(texts) = self.0.next() else { return Ok(false) };
        *row = Row { id: self.0.len().to_string(), ..Row::default() };
        row.reference.set(&texts[0]);
        row.hypotheses.resize(self.1, Hypothesis::default());
        row.hypotheses.iter_mut().zip(&texts[1..]).for_each(|(hypothesis, text)| hypothesis.transcript.set(text));
        Ok(true)
    }
}

/// Each row has `|` between its texts.
fn try_score(settings: &Settings, rows: &[impl AsRef<str>]) -> Result<(Summary, Vec<Vec<Scored>>), Error> {
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.as_ref().split('|').map(String::from))));
    let systems = rows[0].len() - 1;
    let mut all = Vec::new();
    let run = Run { settings, threads: Some(1), keep_alignments: true };
    let outcome = run.score(&mut Texts(rows.into_iter(), systems), |_, scored| {
        all.push(scored.to_vec());
        Ok(())
    })?;
    Ok((outcome.summary, all))
}

fn score(settings: &Settings, rows: &[impl AsRef<str>]) -> (Summary, Vec<Vec<Scored>>) {
    try_score(settings, rows).unwrap()
}

fn language(tag: &str) -> Settings {
    Settings { language: Some(tag.into()), ..Settings::default() }
}

fn analysis(summary: &Summary, system: usize) -> &Analysis {
    summary.systems[system].analysis.as_ref().unwrap()
}
