//! Serves the pages on which people type or record references, and exports what they made.

mod between_people;
mod export;
mod next;

use std::path::{Path, PathBuf};

use clap::Args;
use misheard_core::summary::SCHEMA;
use misheard_formats::{Lines, lacks_column, read_prompts};
use misheard_label::{Clips, Recording, Settings, Store, Typing, Work};
use misheard_options::{Rate, TextOptions};
use misheard_server::{AccessOptions, Listener, Token};
use serde::Serialize;

pub use self::between_people::BetweenPeople;
pub use self::export::{Exported, Made, export};
use crate::{Error, Sink};

const MAX_CONVENTIONS_BYTES: usize = 100_000;

#[derive(Args, Clone, Debug)]
pub struct Options {
    /// A sample, another manifest, or a folder of audio. With --record, the list of prompts
    #[arg(value_name = "MANIFEST")]
    pub manifest: PathBuf,
    /// Record speakers reading prompts aloud. MANIFEST then has one prompt on each line, or is a table with a `text`
    /// column
    #[arg(long)]
    pub record: bool,
    /// The folder in which the work is saved [default: MANIFEST's name followed by `-labels`, in the current folder]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Write the references to this JSON Lines file and lock them, instead of serving the page
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// With --export, also write every version or take that was ever saved to this file
    #[arg(long, value_name = "FILE", requires = "export")]
    pub history: Option<PathBuf>,
    /// The share of the clips that a second person also types, given as 0.1 or 10%
    #[arg(long, value_name = "SHARE", default_value = "10%", conflicts_with = "record")]
    pub second_pass: Rate,
    /// A text file of your team's transcription conventions, which the page shows instead of its own
    #[arg(long, value_name = "FILE")]
    pub conventions: Option<PathBuf>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 8766)]
    pub port: u16,
    #[command(flatten)]
    pub access: AccessOptions,
    #[command(flatten)]
    pub text: TextOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum LabelError {
    #[error(transparent)]
    Pages(#[from] misheard_label::Error),
    #[error("--second-pass is a share of the clips, and cannot pass 100%")]
    Share,
    #[error(
        "{0}\nIf these are prompts to read aloud, add --record. If this is a sample, draw it again with the audio's paths."
    )]
    NoAudio(misheard_formats::Error),
}

impl From<misheard_label::Error> for Error {
    fn from(error: misheard_label::Error) -> Self {
        LabelError::Pages(error).into()
    }
}

impl Options {
    /// Each manifest has a folder of its own, since labels are kept by id.
    pub fn folder(&self) -> PathBuf {
        self.data.clone().unwrap_or_else(|| {
            let named = self.manifest.file_stem().is_some().then(|| self.manifest.clone());
            let path = named.or_else(|| self.manifest.canonicalize().ok()).unwrap_or_default();
            let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
            format!("{}-labels", name.unwrap_or_default().display()).into()
        })
    }

    /// Reads the manifest before `open` makes a folder for it.
    fn load(&self, open: fn(&Path) -> Result<Store, misheard_label::Error>, sink: &dyn Sink) -> Result<Loaded, Error> {
        let language = self.text.lang.as_deref();
        misheard_core::Normalize::new(&self.text.settings()?, language)?;
        if self.record {
            let prompts = read_prompts(&self.manifest)?;
            let store = open(&self.folder())?;
            let work = Work::Recording(Recording::new(store.clone(), prompts, self.text.lang.clone()));
            return Ok(Loaded { store, work, is_sample: false });
        }
        let Rate(share @ ..=1.0) = self.second_pass else { return Err(LabelError::Share.into()) };
        let clips = Clips::read(&self.manifest, language).map_err(|error| self.explain(error))?;
        clips.warnings.iter().for_each(|warning| sink.warning(warning));
        if self.export.is_none() {
            clips.check_files()?.inspect(|warning| sink.warning(warning));
        }
        let is_sample = clips.are_a_sample();
        let store = open(&self.folder())?;
        let work = Work::Typing(Typing::new(store.clone(), clips, share)?);
        Ok(Loaded { store, work, is_sample })
    }

    fn explain(&self, error: misheard_formats::Error) -> Error {
        let lacks = |name: &&str| lacks_column(&self.manifest, name, &Default::default());
        let names_no_audio = ["audio_filepath", "audio", "path", "file"].iter().all(lacks);
        if names_no_audio { LabelError::NoAudio(error).into() } else { error.into() }
    }

    fn read_conventions(&self) -> Result<Option<String>, Error> {
        let Some(path) = &self.conventions else { return Ok(None) };
        let text = Lines::open(path)?.whole()?;
        if text.len() > MAX_CONVENTIONS_BYTES {
            return Err(Error::file(path, format!("it is over the limit of {} kB", MAX_CONVENTIONS_BYTES / 1000)));
        }
        Ok(Some(text))
    }
}

struct Loaded {
    store: Store,
    work: Work,
    is_sample: bool,
}

/// A server that has its port and its folder, and is yet to answer. Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Ready {
    schema: u32,
    pub url: String,
    /// Unless the user gave it.
    pub token: Option<String>,
    pub data: String,
    /// What to run once the work is done.
    #[serde(skip)]
    pub next: String,
    #[serde(skip)]
    parts: (Listener, Store, Work, Settings),
}

/// The server keeps `sink`, for audio that turns out to be unreadable.
pub fn prepare(options: &Options, sink: impl Sink + Send + 'static) -> Result<Ready, Error> {
    let conventions = options.read_conventions()?;
    let listener = Listener::bind(&options.access, options.port).map_err(misheard_label::Error::from)?;
    let Loaded { store, work, is_sample } = options.load(Store::open, &sink)?;
    let folder = options.folder();
    let Token { secret, is_given } = options.access.token(&folder).map_err(misheard_label::Error::from)?;
    listener.warning().inspect(|warning| sink.warning(warning));
    let data = folder.display().to_string();
    sink.note(&match &work {
        Work::Typing(typing) => {
            let (done, total) = typing.progress();
            format!("the labels are kept in {data}, and cover {done} of the {total} clips")
        }
        Work::Recording(_) => format!("the takes are kept in {data}"),
    });
    if options.access.host.is_unspecified() {
        sink.note("on other devices, put this machine's name or address in the link in place of 127.0.0.1");
    }
    let token = (!is_given).then(|| secret.clone());
    let settings = Settings { token: secret, conventions, warn: Box::new(move |text| sink.warning(text)) };
    let next = next::after_serving(options, is_sample);
    Ok(Ready { schema: SCHEMA, url: listener.url(), token, data, next, parts: (listener, store, work, settings) })
}

impl Ready {
    /// Until Ctrl-C or SIGTERM.
    pub fn serve(self) -> Result<(), Error> {
        let (listener, store, work, settings) = self.parts;
        Ok(misheard_label::serve(listener, &store, work, settings)?)
    }
}
