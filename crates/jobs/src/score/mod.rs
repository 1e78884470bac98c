//! Scores files of transcripts against their references.

mod files;
mod shown_rows;

use std::path::{Path, PathBuf};

use misheard_core::{Row, Rows, Run, Scored, Settings, Summary};
use misheard_formats::{Input, MarkedRows};
use misheard_options::{Loading, PairingOptions, Rate, ScoringOptions, TrainingOptions};
use misheard_store::{Lock, Provenance, Shard, score_part};

pub(crate) use self::files::Files;
pub use self::files::{Outputs, audio_link};
use self::shown_rows::ShownRows;
pub use self::shown_rows::{Show, ShownRow};
use crate::{Error, Progress, Sink};

const ROWS_PER_PROGRESS: u64 = 1024;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The references, then a file or folder for each system; or one table with both.
    pub paths: Vec<PathBuf>,
    pub pairing: PairingOptions,
    pub scoring: ScoringOptions,
    pub training: TrainingOptions,
    /// Stops at counts and rates.
    pub brief: bool,
    pub outputs: Outputs,
    /// Makes the saved run a part for `merge`, with only these rows.
    pub shard: Option<Shard>,
    pub show: Show,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

pub struct Scores {
    pub summary: Summary,
    /// The rows that [`Request::show`] asked for.
    pub shown: Vec<ShownRow>,
}

impl Request {
    /// Every file or folder that is read.
    fn inputs(&self) -> Vec<PathBuf> {
        let own = self.paths.iter().chain(&self.pairing.meta).chain(&self.training.train);
        own.cloned().chain(self.scoring.files()).collect()
    }

    fn part(&self) -> Option<(Shard, &Path)> {
        self.shard.zip(self.outputs.run.as_deref())
    }
}

pub fn run(request: &Request, sink: &dyn Sink) -> Result<Scores, Error> {
    let Request { paths, scoring, outputs, .. } = request;
    let training = misheard_formats::Training { threads: request.threads, ..request.training.training()? };
    let downloads = |file: &str, done, size| sink.download(file, done, size);
    let loading = Loading { threads: request.threads, downloads: Some(&downloads) };
    let mut settings = Settings { brief: request.brief, ..scoring.settings_with(loading)? };
    training.add_slice(&mut settings);

    sink.progress(Progress::Scoring(0.0));
    let mut input_options = scoring.input_options(&request.pairing, &training, &settings);
    input_options.take_glm(&mut settings);
    let frozen = paths.first().map(|path| Lock::check_references(path, &input_options)).transpose()?.flatten();
    let mut input = Input::open(paths, &input_options)?;
    let systems = input.systems();
    let progress = input.progress();
    let (mut rows, seen) = MarkedRows::new(&mut input, &training, &settings)?;

    // The folder of a shard holds a part in place of a saved run.
    let outputs = Outputs { run: outputs.run.clone().filter(|_| request.shard.is_none()), ..outputs.clone() };
    let mut files = Files::create(&outputs, &systems, &settings.columns(), request.inputs())?;
    let mut shown = ShownRows::new(&request.show);
    let keep_alignments = files.are_wanted() || shown.are_wanted();
    let run = Run { settings: &settings, threads: request.threads, keep_alignments };
    let mut count = 0;
    let add = |row: &Row, scored: &[Scored]| {
        count += 1;
        if count % ROWS_PER_PROGRESS == 0 || count < ROWS_PER_PROGRESS {
            sink.progress(Progress::Scoring(progress.fraction().unwrap_or(0.0)));
        }
        shown.add(row, scored);
        files.add(row, scored)
    };
    let (mut outcome, part) = match request.part() {
        Some((shard, folder)) => {
            score_part(&run, &mut rows, shard, folder, add).map(|(all, part)| (all, Some(part)))?
        }
        None => (run.score(&mut rows, add)?, None),
    };
    let reading = input.finish()?;
    sink.progress(Progress::Finished);

    let (seen_notes, seen_warnings) = seen.map(|seen| (seen.notes, seen.warnings)).unwrap_or_default();
    let sampled = crate::sample::bias_warning(paths, &input_options, reading.extra.iter().any(|&extra| extra > 0));
    let provenance = Provenance {
        inputs: paths.iter().map(|path| path.display().to_string()).collect(),
        frozen,
        extra: reading.extra,
        notes: [reading.notes, seen_notes].concat(),
        warnings: [scoring.unused_lists(&settings), reading.warnings, seen_warnings, Vec::from_iter(sampled)].concat(),
    };
    provenance.add_to(&mut outcome.summary);
    let shown = shown.finish()?;
    files.finish(&outcome, &provenance.inputs, !settings.lexicon.is_empty())?;
    let mut summary = outcome.summary;
    if let Some((part, shard)) = part.zip(request.shard) {
        part.finish(provenance)?;
        summary
            .warnings
            .push(format!("these figures are of shard {shard} alone; `misheard merge` gives those of the whole set"));
    }
    Ok(Scores { summary, shown })
}

/// Why each system fails a gate on its rate. One with no rate fails too, since nothing shows that it passed.
pub fn gate(summary: &Summary, Rate(limit): Rate) -> Vec<String> {
    let (measure, units) = summary.measure();
    let failures = summary.systems.iter().filter_map(|system| {
        let name = &system.name;
        match system.totals.rate {
            Some(rate) if rate <= limit => None,
            Some(rate) => Some(format!(
                "{name} has a {measure} of {:.3}%, above the limit of {:.3}%",
                100.0 * rate,
                100.0 * limit
            )),
            None => Some(format!("{name} has no {measure}, since the references have no {units}")),
        }
    });
    failures.collect()
}
