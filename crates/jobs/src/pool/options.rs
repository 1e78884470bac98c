//! Where a pool is read from.

use std::path::{Path, PathBuf};

use clap::Args;
use misheard_formats::{Format, InputOptions, InputReport, is_stdin, name_systems, rename_systems};
use misheard_options::one_of;
use misheard_sampling::MAX_SYSTEMS;
use misheard_store::{BenchOutputs, PoolSources, is_bench};
use serde::Deserialize;

use super::PoolError;
use crate::Error;

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Input")]
#[serde(default)]
pub struct PoolOptions {
    /// A table with more columns, joined to the clips by id. A manifest also gives each clip's audio and duration
    #[arg(long, value_name = "FILE")]
    pub meta: Option<PathBuf>,
    /// The folder or manifest of the audio that was transcribed
    #[arg(long, value_name = "DIR")]
    pub audio: Option<PathBuf>,
    /// The format of the input files [default: detected from each file]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>())]
    pub format: Option<Format>,
    /// The format of the hypotheses, if it differs from --format
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(), hide_possible_values = true)]
    pub hyp_format: Option<Format>,
    /// The column that holds the id of each row [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// The column that holds the hypotheses. Repeat it for several systems [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub hyp_column: Vec<String>,
    /// A name for a system. Give it once for each system, in order [default: the name of its file or column]
    #[arg(long, value_name = "NAME")]
    pub name: Vec<String>,
}

/// What was given, and for the rest what an earlier sample remembers.
pub(crate) struct Sources(pub PoolSources);

impl std::ops::Deref for Sources {
    type Target = PoolSources;

    fn deref(&self) -> &PoolSources {
        &self.0
    }
}

pub(super) struct SystemFile {
    pub name: String,
    pub path: PathBuf,
    pub column: Option<String>,
}

pub(super) struct Files {
    pub systems: Vec<SystemFile>,
    /// Of further columns. An earlier one wins.
    pub tables: Vec<PathBuf>,
}

impl Sources {
    pub fn new(
        hypotheses: &[PathBuf],
        options: &PoolOptions,
        lang: Option<&str>,
        earlier: Option<&PoolSources>,
    ) -> Self {
        let mut earlier = earlier.cloned().unwrap_or_default();
        if !hypotheses.is_empty() {
            // Other files may be laid out otherwise, and be given on another machine.
            let [meta, audio] = [earlier.meta, earlier.audio].map(|path| path.filter(|path| path.exists()));
            earlier = PoolSources {
                hypotheses: hypotheses.to_vec(),
                meta,
                audio,
                lang: earlier.lang,
                ..PoolSources::default()
            };
        }
        let either = |given: &Vec<String>, earlier| if given.is_empty() { earlier } else { given.clone() };
        Self(PoolSources {
            hypotheses: earlier.hypotheses,
            meta: options.meta.clone().or(earlier.meta),
            audio: options.audio.clone().or(earlier.audio),
            hyp_format: options.hyp_format.or(options.format).map(|format| format.to_string()).or(earlier.hyp_format),
            id_column: options.id_column.clone().or(earlier.id_column),
            hyp_column: either(&options.hyp_column, earlier.hyp_column),
            name: either(&options.name, earlier.name),
            lang: lang.map(str::to_owned).or(earlier.lang),
        })
    }

    /// Every file or folder that is read.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.hypotheses.iter().chain(&self.meta).chain(&self.audio).cloned()
    }

    /// Without the hypotheses where they cannot be read again.
    pub fn to_remember(&self) -> PoolSources {
        let mut sources = self.0.clone();
        sources.meta.take_if(|path| !path.is_file());
        if sources.hypotheses.iter().any(|path| is_stdin(path) || !(path.is_file() || path.is_dir())) {
            sources.hypotheses.clear();
        }
        sources
    }

    pub(super) fn input_options(&self, columns: Vec<String>) -> InputOptions {
        InputOptions {
            hyp_format: self.hyp_format.as_ref().and_then(|format| format.parse().ok()),
            id_column: self.id_column.clone(),
            columns,
            ..InputOptions::default()
        }
    }

    pub(super) fn files(&self, report: &mut InputReport) -> Result<Files, Error> {
        let mut tables = Vec::from_iter(self.meta.clone());
        let mut systems = match (&self.hypotheses[..], self.hypotheses.iter().find(|path| is_bench(path))) {
            ([], _) => return Err(PoolError::NoHypotheses.into()),
            ([folder], Some(_)) => {
                let BenchOutputs { recordings, condition, systems } = BenchOutputs::read(folder)?;
                report.notes.push(format!("{}: read the transcripts of the condition {condition}", folder.display()));
                tables.push(recordings);
                systems.into_iter().map(|(name, path)| SystemFile { name, path, column: None }).collect()
            }
            (_, Some(folder)) => return Err(PoolError::BenchAmongOthers(folder.clone()).into()),
            (paths, None) => self.systems_in(paths),
        };
        if systems.len() > MAX_SYSTEMS {
            return Err(PoolError::TooManySystems(systems.len()).into());
        }
        let names = rename_systems(systems.iter().map(|system| system.name.clone()).collect(), &self.name)?;
        systems.iter_mut().zip(names).for_each(|(system, name)| system.name = name);
        Ok(Files { systems, tables })
    }

    /// Each table gives those of the columns that it has. A column that none has is left for the reader to refuse.
    fn systems_in(&self, paths: &[PathBuf]) -> Vec<SystemFile> {
        let columns_in = |path: &Path| {
            let has = |column: &&String| misheard_formats::has_column(path, column, &InputOptions::default());
            Vec::from_iter(self.hyp_column.iter().filter(has))
        };
        let mut systems = Vec::new();
        for path in paths {
            let columns = columns_in(path);
            systems.extend(columns.is_empty().then_some((path, None)));
            systems.extend(columns.into_iter().map(|column| (path, Some(column))));
        }
        let is_found = |column: &&String| systems.iter().any(|system| system.1 == Some(*column));
        let unfound = self.hyp_column.iter().find(|column| !is_found(column));
        systems.splice(..0, unfound.map(|column| (&paths[0], Some(column))));
        let names = name_systems(&systems, paths.len() == 1);
        let file = |((path, column), name): ((&PathBuf, Option<&String>), String)| SystemFile {
            name,
            path: path.clone(),
            column: column.cloned(),
        };
        systems.into_iter().zip(names).map(file).collect()
    }
}
