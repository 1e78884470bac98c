//! Columns from Python as the rows of a run.

use std::fmt::Write;

use misheard_core::audit::{OverlapSearch, SEEN_COLUMN, Seen, TestSet};
use misheard_core::{Error, Hypothesis, Row, Rows, Settings};
use misheard_timed::Markup;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::cells::{self, Cell};
use crate::options::Options;

type Column = Vec<PyBackedStr>;

/// A `misheard._table.Table`. A column of facts is empty, or as long as the references.
#[derive(Default)]
pub(crate) struct Table {
    references: Vec<Cell>,
    systems: Vec<(String, Vec<Cell>)>,
    ids: Column,
    speakers: Column,
    recordings: Column,
    languages: Column,
    terms: Column,
    by: Vec<Vec<String>>,
    /// The columns that `by` names, but for the one that `train` makes.
    columns: Vec<(String, Column)>,
    train: Option<Column>,
    brief: bool,
}

impl Table {
    pub(crate) fn empty() -> Self {
        Self { brief: true, ..Self::default() }
    }

    pub(crate) fn read(table: &Bound<'_, PyAny>, options: &Options) -> PyResult<Self> {
        let references = cells::references(&table.getattr("references")?)?;
        let systems: Vec<(String, Bound<'_, PyAny>)> = table.getattr("systems")?.extract()?;
        let read_system = |(name, values): (String, Bound<'_, PyAny>)| {
            let cells = cells::hypotheses(&values, &name, references.len(), !options.refuse_missing)?;
            Ok((name, cells))
        };
        let systems = systems.into_iter().map(read_system).collect::<PyResult<_>>()?;
        let texts = |name: &str| cells::column(&table.getattr(name)?, |value, row| cells::text(value, name, row));
        Ok(Self {
            references,
            systems,
            ids: texts("ids")?,
            speakers: texts("speakers")?,
            recordings: texts("recordings")?,
            languages: texts("languages")?,
            terms: texts("terms")?,
            by: table.getattr("by")?.extract()?,
            columns: table.getattr("columns")?.extract()?,
            train: (!table.getattr("train")?.is_none()).then(|| texts("train")).transpose()?,
            brief: table.getattr("brief")?.extract()?,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.references.len()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.systems.iter().map(|system| system.0.clone()).collect()
    }

    /// Where `seen` lies among a row's columns, if there are training texts.
    pub(crate) fn seen_column(&self, options: &Options) -> Option<usize> {
        self.settings(options).columns().iter().position(|name| self.makes(name))
    }

    pub(crate) fn settings(&self, options: &Options) -> Settings {
        Settings { brief: self.brief, slices: self.by.clone(), ..options.settings.clone() }
    }

    /// The rows, and what the search of the training texts found if there are any.
    pub(crate) fn rows(&self, options: &Options, settings: &Settings) -> Result<(TableRows<'_>, Option<Seen>), Error> {
        let column = |name: &String| self.columns.iter().find(|column| column.0 == *name).map(|column| &column.1[..]);
        let columns = settings.columns().iter().map(|name| column(name).filter(|_| !self.makes(name))).collect();
        let mut rows = TableRows { table: self, markup: options.markup, columns, seen: Vec::new(), done: 0 };
        let Some(train) = &self.train else { return Ok((rows, None)) };

        let mut held = Vec::new();
        let mut row = Row::default();
        while rows.next_row(&mut row)? {
            held.push(row.clone());
        }
        let set = TestSet { rows: &held, has_ids: false, language: settings.language.as_deref() };
        let mut search = OverlapSearch::new(set)?;
        let mut row = Row::default();
        for (at, text) in train.iter().enumerate() {
            row.id = at.to_string();
            row.reference.set(text);
            search.add(&row, false);
        }
        let seen = search.finish(false);
        Ok((TableRows { seen: seen.values().collect(), done: 0, ..rows }, Some(seen)))
    }

    fn makes(&self, column: &str) -> bool {
        self.train.is_some() && column == SEEN_COLUMN
    }
}

pub(crate) struct TableRows<'a> {
    table: &'a Table,
    markup: Markup,
    /// In the order of [`Settings::columns`]. `None` stands for `seen`.
    columns: Vec<Option<&'a [PyBackedStr]>>,
    seen: Vec<&'static str>,
    done: usize,
}

impl Rows for TableRows<'_> {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        self.table.names()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        let table = self.table;
        let at = self.done;
        let Some(reference) = table.references.get(at) else { return Ok(false) };
        self.done += 1;
        let copy = |column: &[PyBackedStr], to: &mut String| column.get(at).map_or("", |cell| cell).clone_into(to);
        copy(&table.ids, &mut row.id);
        if row.id.is_empty() {
            write!(row.id, "{at}").expect("writing to a string cannot fail");
        }
        let fault = |cause| Error::Row { id: row.id.clone(), cause };
        reference.copy_reference_to(&mut row.reference, self.markup).map_err(|cause| fault(cause.to_string()))?;
        row.hypotheses.resize_with(table.systems.len(), Hypothesis::default);
        for (hypothesis, (_, cells)) in row.hypotheses.iter_mut().zip(&table.systems) {
            hypothesis.missing = cells[at].is_missing();
            cells[at].copy_to(&mut hypothesis.transcript);
        }
        let facts = &mut row.facts;
        copy(&table.speakers, &mut facts.speaker);
        copy(&table.recordings, &mut facts.recording);
        copy(&table.languages, &mut facts.language);
        facts.terms = table
            .terms
            .get(at)
            .map_or(Ok(Vec::new()), |cell| misheard_formats::terms_of_cell(cell))
            .map_err(|cause| fault(cause.to_string()))?;
        facts.columns.resize_with(self.columns.len(), String::new);
        for (value, column) in facts.columns.iter_mut().zip(&self.columns) {
            match column {
                Some(column) => copy(column, value),
                None => self.seen.get(at).copied().unwrap_or_default().clone_into(value),
            }
        }
        Ok(true)
    }
}
