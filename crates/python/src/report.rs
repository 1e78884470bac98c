//! Whole runs over a table: its figures, its alignments, and its page.

use anstream::adapter::strip_str;
use misheard_core::{Row, Run, Scored, Settings, Severity, Side, Summary};
use misheard_report::HtmlReport;
use pyo3::prelude::*;

use crate::errors::{bad_value, with_keywords};
use crate::options::Options;
use crate::rows::Table;

/// The `--json` document, the terminal's text, each row's value in `seen` if there is one, and each system's rows.
pub(crate) type Report = (String, String, Vec<String>, Vec<RowFigures>);

/// The operation, the reference and hypothesis as typed, and the kind of error.
pub(crate) type Steps = Vec<(&'static str, Option<String>, Option<String>, Option<String>)>;

/// A column for each figure, with `None` where the row was skipped.
#[derive(Clone, Default, IntoPyObject)]
pub(crate) struct RowFigures {
    ref_len: Vec<Option<u64>>,
    hits: Vec<Option<u64>>,
    substitutions: Vec<Option<u64>>,
    deletions: Vec<Option<u64>>,
    insertions: Vec<Option<u64>>,
    errors: Vec<Option<u64>>,
    rate: Vec<Option<f64>>,
    weighted_rate: Vec<Option<f64>>,
    severity: Vec<Option<f64>>,
}

impl RowFigures {
    fn push(&mut self, scored: &Scored) {
        let counts = (!scored.skipped).then_some(scored.counts);
        self.ref_len.push(counts.map(|counts| counts.ref_len()));
        self.hits.push(counts.map(|counts| counts.hits));
        self.substitutions.push(counts.map(|counts| counts.substitutions));
        self.deletions.push(counts.map(|counts| counts.deletions));
        self.insertions.push(counts.map(|counts| counts.insertions));
        self.errors.push(counts.map(|counts| counts.errors()));
        self.rate.push(scored.counts.rate());
        self.weighted_rate.push(scored.weighted_rate());
        self.severity.push(scored.severity.as_ref().map(Severity::total));
    }
}

pub(crate) fn missing_warning(system: &str, missing: u64, rows: u64, settings: &Settings) -> String {
    let fate = if settings.skip_missing { "are left out" } else { "count as deletions" };
    format!("{system}: the rows that are None or NaN ({missing} of {rows}) {fate}")
}

pub(crate) fn run(
    table: &Table,
    options: &Options,
    keep_alignments: bool,
    mut sink: impl FnMut(&Row, &[Scored]) + Send,
) -> PyResult<Summary> {
    let settings = table.settings(options);
    let (mut rows, seen) = table.rows(options, &settings).map_err(bad_value)?;
    let threads = if table.len() < 2 { Some(1) } else { options.threads };
    let outcome = Run { settings: &settings, threads, keep_alignments }.score(&mut rows, |row, scored| {
        sink(row, scored);
        Ok(())
    });
    let mut summary = outcome.map_err(bad_value)?.summary;
    if let Some(seen) = seen {
        summary.notes.splice(..0, seen.notes);
        summary.warnings.splice(..0, seen.warnings);
    }
    let incomplete = summary.systems.iter().filter(|system| system.missing > 0);
    let rows = table.len() as u64;
    summary
        .warnings
        .splice(..0, incomplete.map(|system| missing_warning(&system.name, system.missing, rows, &settings)));
    Ok(summary)
}

pub(crate) fn plain(styled: &str) -> String {
    strip_str(styled).to_string()
}

pub(crate) fn figures(table: &Table, options: &Options) -> PyResult<Report> {
    let mut systems = vec![RowFigures::default(); table.names().len()];
    let mut seen = Vec::new();
    let seen_at = table.seen_column(options);
    let summary = run(table, options, false, |row, scored| {
        systems.iter_mut().zip(scored).for_each(|(figures, scored)| figures.push(scored));
        seen.extend(seen_at.map(|at| row.facts.columns[at].clone()));
    })?;
    let document = serde_json::to_string(&summary).map_err(bad_value)?;
    Ok((document, plain(&misheard_report::terminal(&summary)), seen, systems))
}

pub(crate) fn alignments(table: &Table, options: &Options) -> PyResult<Vec<Vec<Steps>>> {
    let typed = |side: Option<Side<'_>>| side.map(|side| side.raw.to_owned());
    let steps = |scored: &Scored| {
        let steps = scored.alignment.steps();
        steps
            .map(|step| {
                (step.op.name(), typed(step.reference), typed(step.hypothesis), step.kind.map(|kind| kind.to_string()))
            })
            .collect()
    };
    let mut rows = Vec::new();
    run(table, options, true, |_, scored| rows.push(scored.iter().map(steps).collect()))?;
    Ok(rows)
}

/// `table` holds some of the `total` rows of the run whose JSON is `document`.
pub(crate) fn notebook(document: &str, table: &Table, total: usize, options: &Options) -> PyResult<String> {
    let summary: Summary = serde_json::from_str(document).map_err(bad_value)?;
    let mut rows = Vec::new();
    run(table, options, true, |row, scored| rows.push((row.id.clone(), scored.to_vec())))?;
    let warnings = Vec::from_iter(summary.warnings.iter().map(|warning| with_keywords(warning)));
    Ok(misheard_report::notebook(&summary, &warnings, &rows, total))
}

pub(crate) fn page(table: &Table, options: &Options) -> PyResult<String> {
    let mut page = HtmlReport::new(&table.names(), &table.settings(options).columns());
    let summary = run(table, options, true, |row, scored| page.add(row, scored))?;
    Ok(page.render(&summary, &[], &str::to_owned))
}
