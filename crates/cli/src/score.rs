//! `misheard score`: wires the readers to the scorer, and the scorer to the views.

use std::path::Path;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use misheard_core::{Outcome, Row, Rows, Run, Scored, Summary};
use misheard_formats::{Input, MarkedRows, Provenance, RunWriter, score_part};
use misheard_report::HtmlReport;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::score_options::ScoreOptions;
use crate::shown_rows::ShownRows;
use crate::{Status, freeze, output};

const BAR_STEPS: u64 = 1000;
const ROWS_PER_BAR_UPDATE: u64 = 1024;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn run(options: &ScoreOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let mut settings = options.settings()?;
    let wanted = &options.output;
    let training = options.training.training();
    training.add_slice(&mut settings);
    if let Some(report) = &wanted.html {
        misheard_formats::refuse_to_overwrite(report, &options.files())?;
    }
    let bar = progress_bar()?;
    let input_options = options.input_options(&settings);
    let frozen = freeze::check(&options.paths[0], &input_options)?;
    let mut input = Input::open(&options.paths, &input_options)?;
    let systems = input.systems();
    let progress = input.progress();
    let columns = settings.columns();
    let (mut marked, seen) = MarkedRows::new(&mut input, &training, &settings)?;

    let part = wanted.shard.zip(wanted.out.as_deref());
    let saved_run = wanted.out.as_deref().filter(|_| part.is_none());
    let mut files = Files::create(saved_run, wanted.html.as_deref(), &systems, &columns)?;
    let mut shown = ShownRows::new(wanted.show.unwrap_or(0), &wanted.row);
    let run = Run { settings: &settings, threads, keep_alignments: files.are_wanted() || shown.are_wanted() };
    let mut rows = 0;
    let sink = |row: &Row, scored: &[Scored]| {
        rows += 1;
        if rows % ROWS_PER_BAR_UPDATE == 0 || rows < ROWS_PER_BAR_UPDATE {
            bar.set_position((progress.fraction().unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        }
        shown.add(row, scored);
        files.add(row, scored)
    };
    let (mut outcome, part) = match part {
        Some((shard, folder)) => {
            score_part(&run, &mut marked, shard, folder, sink).map(|(all, part)| (all, Some(part)))?
        }
        None => (run.score(&mut marked, sink)?, None),
    };
    let reading = input.finish()?;
    drop(bar);
    let (seen_notes, seen_warnings) = seen.map(|seen| (seen.notes, seen.warnings)).unwrap_or_default();
    let provenance = Provenance {
        inputs: options.paths.iter().map(|path| path.display().to_string()).collect(),
        frozen,
        extra: reading.extra,
        notes: [reading.notes, seen_notes].concat(),
        warnings: [options.idle_lists(&settings), reading.warnings, seen_warnings].concat(),
    };
    provenance.add_to(&mut outcome.summary);

    shown.print(&systems, &outcome.summary.unit)?;
    files.finish(&outcome, &provenance.inputs, !settings.lexicon.is_empty())?;
    if let Some((part, shard)) = part.zip(wanted.shard) {
        part.finish(provenance)?;
        outcome
            .summary
            .warnings
            .push(format!("these figures are of shard {shard} alone; merge gives those of the set"));
    }
    output::summary(&outcome.summary, json)?;
    Ok(gate(&outcome.summary, wanted.fail_above))
}

/// The saved run and the report, where they are wanted.
pub(crate) struct Files<'a> {
    saved: Option<RunWriter>,
    report: Option<(HtmlReport, &'a Path)>,
}

impl<'a> Files<'a> {
    pub(crate) fn create(
        out: Option<&Path>,
        html: Option<&'a Path>,
        systems: &[String],
        columns: &[String],
    ) -> Result<Self> {
        if let Some(folder) = html.filter(|path| path.is_dir()) {
            bail!("{}: it is a folder; give --html a file", folder.display());
        }
        Ok(Self {
            saved: out.map(|folder| RunWriter::create(folder, systems, columns)).transpose()?,
            report: html.map(|path| (HtmlReport::new(systems, columns), path)),
        })
    }

    fn are_wanted(&self) -> bool {
        self.saved.is_some() || self.report.is_some()
    }

    pub(crate) fn add(&mut self, row: &Row, scored: &[Scored]) -> Result<(), misheard_formats::Error> {
        self.report.iter_mut().for_each(|(report, _)| report.add(row, scored));
        self.saved.as_mut().map_or(Ok(()), |saved| saved.add(row, scored))
    }

    pub(crate) fn finish(self, outcome: &Outcome, inputs: &[String], has_lexicon: bool) -> Result<()> {
        if let Some(saved) = self.saved {
            saved.finish(&outcome.summary, inputs, has_lexicon.then_some(&outcome.unknown_pairs))?;
        }
        if let Some((report, path)) = self.report {
            let page = report.render(&outcome.summary, inputs, &|audio| audio_link(audio, path));
            misheard_formats::write_atomically(path, page.as_bytes())?;
        }
        Ok(())
    }
}

/// It draws only on a terminal, and is gone when dropped.
fn progress_bar() -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{spinner} scoring {wide_bar} {percent}% {elapsed}")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(150));
    }
    Ok(bar)
}

/// A link from the report to the audio, relative so that the two can move together.
pub(crate) fn audio_link(audio: &str, report: &Path) -> String {
    if audio.contains("://") {
        return audio.to_owned();
    }
    let relative = std::path::absolute(report).ok().and_then(|report| pathdiff::diff_paths(audio, report.parent()?));
    let path =
        relative.as_deref().unwrap_or(Path::new(audio)).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    utf8_percent_encode(&path, ESCAPED_IN_LINKS).to_string()
}

/// A system with no rate fails too, since nothing shows that it passed.
pub(crate) fn gate(summary: &Summary, limit: Option<f64>) -> Status {
    let Some(limit) = limit else { return Status::Done };
    let mut status = Status::Done;
    for system in summary.systems.iter().filter(|system| system.totals.rate.is_none_or(|rate| rate > limit)) {
        let name = &system.name;
        let (measure, units) = summary.measure();
        let why = match system.totals.rate {
            Some(rate) => {
                format!("{name} has a {measure} of {:.3}%, above the limit of {:.3}%", 100.0 * rate, 100.0 * limit)
            }
            None => format!("{name} has no {measure}, since the references have no {units}"),
        };
        output::say("failed", AnsiColor::Red, &why);
        status = Status::GateFailed;
    }
    status
}
