//! The files that a run of the scorer writes: the saved run, the report and its tables.

use std::path::{Path, PathBuf};

use misheard_core::gate::Gate;
use misheard_core::{Outcome, Row, Scored, Summary};
use misheard_report::{HtmlReport, sheets};
use misheard_store::{RunWriter, refuse_to_overwrite, write_atomically};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Error, tables};

const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Where to write. What is `None` is not wanted.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// The folder of the saved run.
    pub run: Option<PathBuf>,
    pub html: Option<PathBuf>,
    /// A workbook, or a folder of CSV files.
    pub tables: Option<PathBuf>,
}

impl Outputs {
    /// Finds before the work what would stop the writing after it.
    pub(crate) fn check(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        self.html.iter().try_for_each(|report| refuse_to_overwrite(report, inputs))?;
        self.tables.iter().try_for_each(|path| tables::check(path, inputs))?;
        if let Some(folder) = self.html.as_ref().filter(|path| path.is_dir()) {
            return Err(Error::ReportIsFolder(folder.clone()));
        }
        Ok(())
    }
}

pub(crate) struct Files<'a> {
    saved: Option<RunWriter>,
    report: Option<(HtmlReport, &'a Path)>,
    tables: Option<&'a Path>,
    /// What must not be written over.
    inputs: Vec<PathBuf>,
}

impl<'a> Files<'a> {
    pub fn create(
        outputs: &'a Outputs,
        systems: &[String],
        columns: &[String],
        inputs: Vec<PathBuf>,
    ) -> Result<Self, Error> {
        outputs.check(&inputs)?;
        Ok(Self {
            saved: outputs.run.as_ref().map(|folder| RunWriter::create(folder, systems, columns)).transpose()?,
            report: outputs.html.as_deref().map(|path| (HtmlReport::new(systems, columns), path)),
            tables: outputs.tables.as_deref(),
            inputs,
        })
    }

    pub fn are_wanted(&self) -> bool {
        self.saved.is_some() || self.report.is_some()
    }

    pub fn show(&mut self, row: &Row, scored: &[Scored]) {
        self.report.iter_mut().for_each(|(report, _)| report.add(row, scored));
    }

    pub fn add(&mut self, row: &Row, scored: &[Scored]) -> Result<(), misheard_store::Error> {
        self.show(row, scored);
        self.saved.as_mut().map_or(Ok(()), |saved| saved.add(row, scored))
    }

    pub fn finish(mut self, outcome: &Outcome, inputs: &[String], has_lexicon: bool) -> Result<(), Error> {
        if let Some(saved) = self.saved.take() {
            saved.finish(&outcome.summary, inputs, has_lexicon.then_some(&outcome.unknown_pairs))?;
        }
        self.write_views(&outcome.summary, None, inputs)
    }

    /// Writes the report and the tables.
    pub fn write_views(self, summary: &Summary, gate: Option<&Gate>, inputs: &[String]) -> Result<(), Error> {
        if let Some(path) = self.tables {
            tables::write(path, &sheets(summary, gate), &self.inputs)?;
        }
        if let Some((report, path)) = self.report {
            let page = report.render_gated(summary, gate, inputs, &|audio| audio_link(audio, path));
            write_atomically(path, page.as_bytes())?;
        }
        Ok(())
    }
}

/// A link from the report to the audio, relative so that the two can move together.
pub fn audio_link(audio: &str, report: &Path) -> String {
    if audio.contains("://") {
        return audio.to_owned();
    }
    let relative = std::path::absolute(report).ok().and_then(|report| pathdiff::diff_paths(audio, report.parent()?));
    let path =
        relative.as_deref().unwrap_or(Path::new(audio)).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    utf8_percent_encode(&path, ESCAPED_IN_LINKS).to_string()
}
