//! `misheard score`: wires the readers to the scorer, and the scorer to the views.

use std::path::Path;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use misheard_core::{Outcome, Row, Rows, Run, Scored, Summary};
use misheard_io::{Input, MarkedRows, RunWriter};
use misheard_report::HtmlReport;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::score_options::ScoreOptions;
use crate::shown_rows::ShownRows;
use crate::{Status, freeze, output};

const BAR_STEPS: u64 = 1000;
const ROWS_PER_BAR_UPDATE: u64 = 1024;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn run(options: &ScoreOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let (mut settings, wanted, training) = (options.settings()?, &options.output, options.training.training());
    training.add_slice(&mut settings);
    if let Some(report) = &wanted.html {
        misheard_io::refuse_to_overwrite(report, &[&options.paths[..], &training.paths].concat())?;
    }
    let bar = progress_bar()?;
    let input_options = options.input_options(&settings);
    let frozen = freeze::check(&options.paths[0], &input_options)?;
    let mut input = Input::open(&options.paths, &input_options)?;
    let (systems, progress, columns) = (input.systems(), input.progress(), settings.columns());
    let (mut marked, seen) = MarkedRows::new(&mut input, &training, &settings)?;

    let mut saved = wanted.out.as_deref().map(|folder| RunWriter::create(folder, &systems, &columns)).transpose()?;
    let mut report = wanted.html.as_ref().map(|_| HtmlReport::new(&systems, &columns));
    let mut shown = ShownRows::new(wanted.show.unwrap_or(0), &wanted.row);
    let keep_alignments = saved.is_some() || report.is_some() || shown.are_wanted();
    let mut rows = 0;
    let sink = |row: &Row, scored: &[Scored]| {
        rows += 1;
        if rows % ROWS_PER_BAR_UPDATE == 0 || rows < ROWS_PER_BAR_UPDATE {
            bar.set_position((progress.fraction().unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        }
        shown.add(row, scored);
        report.iter_mut().for_each(|report| report.add(row, scored));
        saved.as_mut().map_or(Ok(()), |saved| saved.add(row, scored))
    };
    let Outcome { mut summary, unknown_pairs } =
        Run { settings: &settings, threads, keep_alignments }.score(&mut marked, sink)?;
    let reading = input.finish()?;
    drop(bar);
    summary.frozen = frozen;
    summary.systems.iter_mut().zip(reading.extra).for_each(|(system, extra)| system.extra = extra);
    if let Some(seen) = seen {
        summary.notes.splice(..0, seen.notes);
        summary.warnings.splice(..0, seen.warnings);
    }
    summary.notes.splice(..0, reading.notes);
    summary.warnings.splice(..0, reading.warnings);

    shown.print(&systems, &summary.unit)?;
    let inputs = Vec::from_iter(options.paths.iter().map(|path| path.display().to_string()));
    if let Some(saved) = saved {
        saved.finish(&summary, &inputs, (!settings.lexicon.is_empty()).then_some(&unknown_pairs))?;
    }
    if let Some((report, path)) = report.zip(wanted.html.as_deref()) {
        misheard_io::write_atomically(
            path,
            report.render(&summary, &inputs, &|audio| audio_link(audio, path)).as_bytes(),
        )?;
    }
    output::summary(&summary, json)?;
    Ok(wanted.fail_above.map_or(Status::Done, |limit| gate(&summary, limit)))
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
fn gate(summary: &Summary, limit: f64) -> Status {
    let mut status = Status::Done;
    for system in summary.systems.iter().filter(|system| system.totals.rate.is_none_or(|rate| rate > limit)) {
        let (name, (measure, units)) = (&system.name, summary.measure());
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
