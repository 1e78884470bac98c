//! The options of the recogniser and the voice detector, and loading them.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum, value_parser};
use misheard_audio::VoiceModel;
use misheard_context::Context;
use misheard_correct::Suggester;
use misheard_kernels::{Kernels, Path};
use misheard_models::Downloads;
use misheard_speech::{Request, VoiceSettings};
use misheard_whisper::{Decoding, Model, Padding, Whisper};
use serde_json::{Value, json};

use crate::parse::{one_of, within};

pub const USUAL_MODEL: &str = "openai/whisper-small";
/// The largest that keeps up with speech on two cores.
pub const LIVE_MODEL: &str = "openai/whisper-base";
/// Greedy search cannot take back a term that it began by mistake.
const BEAMS_WITH_TERMS: u8 = 5;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Recognition")]
pub struct EngineOptions {
    /// A Whisper model: a folder, or a Hugging Face id with an optional @revision [default: openai/whisper-small;
    /// live, openai/whisper-base]
    #[arg(long, value_name = "ID|DIR")]
    pub model: Option<String>,
    /// The language, as a BCP 47 tag, or auto [default: the row's `lang` column, else auto]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// How many readings the search keeps; 1 is greedy [default: 1; with terms, 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=32))]
    beams: Option<u8>,
    /// Never write the same N tokens twice in a window; 0 allows it
    #[arg(long, value_name = "N", default_value_t = 0)]
    no_repeat_ngram: usize,
    /// Stop a window after this many tokens; the rest of it is listed as cut
    #[arg(long, value_name = "N")]
    max_new_tokens: Option<NonZeroUsize>,
    /// Text that the model takes to have come before, which sets style and spelling
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prompt: String,
    /// How the silence that fills a window to 30 s is computed; full is the original, and slower
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Padding>())]
    padding: Padding,
    /// The instructions to compute with; f32 is the unquantised reference
    #[arg(long, value_name = "PATH", default_value_t, value_parser = one_of::<Path>())]
    kernels: Path,
    /// Whether stretches without a voice are left out
    #[arg(long, value_name = "on|off", default_value = "on", hide_possible_values = true, help_heading = "Voice")]
    vad: Switch,
    /// How likely a voice must be, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = VoiceSettings::default().threshold, value_parser = within(0.0, 1.0_f32), help_heading = "Voice")]
    vad_threshold: f32,
    /// Seconds kept before a voice
    #[arg(long, value_name = "S", default_value_t = VoiceSettings::default().lead, value_parser = within(0.0, 10.0), help_heading = "Voice")]
    vad_lead: f64,
    /// Seconds kept after a voice
    #[arg(long, value_name = "S", default_value_t = VoiceSettings::default().tail, value_parser = within(0.0, 10.0), help_heading = "Voice")]
    vad_tail: f64,
    /// A Silero model in ONNX, in place of the built-in detector
    #[arg(long, value_name = "FILE", help_heading = "Voice")]
    vad_model: Option<PathBuf>,
}

pub struct Engine {
    pub whisper: Whisper,
    pub voice: VoiceSettings,
    /// Everything that decides the words.
    pub settings: Value,
}

pub fn thread_count(given: Option<usize>) -> usize {
    given.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?)
}

fn kernels(path: Path) -> Result<Kernels> {
    Kernels::new(path).ok_or_else(|| {
        let available: Vec<_> = Kernels::available().iter().map(|kernels| kernels.path().to_string()).collect();
        anyhow!("this processor cannot run the {path} kernels; it has {}", available.join(", "))
    })
}

impl EngineOptions {
    /// `None` asks for detection. The flag wins over a row's own language.
    fn language(&self, of_row: Option<&String>) -> Option<String> {
        self.lang.as_ref().or(of_row).filter(|tag| !tag.eq_ignore_ascii_case("auto")).cloned()
    }

    /// `None` where the detector cuts nothing.
    pub fn voice_threshold(&self) -> Option<f32> {
        (self.vad == Switch::On).then_some(self.vad_threshold)
    }

    pub fn request(&self, language_of_row: Option<&String>, terms: Vec<String>) -> Request {
        Request { language: self.language(language_of_row), terms, prompt: self.prompt.clone(), ..Request::default() }
    }

    pub fn load(&self, usual_model: &str, has_terms: bool, threads: usize, downloads: Downloads) -> Result<Engine> {
        let voice = VoiceSettings {
            is_on: self.vad == Switch::On,
            model: self.vad_model.as_deref().map(VoiceModel::silero).transpose()?.unwrap_or_default(),
            threshold: self.vad_threshold,
            lead: self.vad_lead,
            tail: self.vad_tail,
        };
        let decoding = Decoding {
            beams: self.beams.unwrap_or(if has_terms { BEAMS_WITH_TERMS } else { 1 }).into(),
            no_repeat_ngram: self.no_repeat_ngram,
            max_new_tokens: self.max_new_tokens.map(usize::from),
            padding: self.padding,
        };
        let name = self.model.as_deref().unwrap_or(usual_model);
        let kernels = kernels(self.kernels)?;
        let model = thread_pool(threads)?.install(|| Model::load(name, kernels, Some(downloads)))?;
        let settings = json!({
            "misheard": env!("CARGO_PKG_VERSION"),
            "model": model.name,
            "revision": model.revision,
            "kernels": kernels.path().to_string(),
            "padding": decoding.padding.to_string(),
            "lang": self.lang,
            "beams": decoding.beams,
            "no_repeat_ngram": decoding.no_repeat_ngram,
            "max_new_tokens": decoding.max_new_tokens,
            "prompt": self.prompt,
            "vad": voice.is_on,
            "vad_model": voice.model.name(),
            "vad_threshold": (f64::from(voice.threshold) * 1e6).round() / 1e6,
            "vad_lead": voice.lead,
            "vad_tail": voice.tail,
        });
        Ok(Engine { whisper: Whisper::new(Arc::new(model), decoding), voice, settings })
    }
}

#[derive(Args)]
pub struct ContextOptions {
    /// Mend words that fit the sound but not the sentence, such as their and there; standard English only
    #[arg(long)]
    context: bool,
    /// The masked language model for --context: a folder, or a Hugging Face id
    #[arg(long, value_name = "ID|DIR", default_value = misheard_context::USUAL_MODEL, requires = "context")]
    context_model: String,
}

impl ContextOptions {
    pub fn load(&self, downloads: Downloads) -> Result<Option<Arc<dyn Suggester>>> {
        if !self.context {
            return Ok(None);
        }
        Ok(Some(Arc::new(load_context(&self.context_model, downloads)?)))
    }
}

pub fn load_context(model: &str, downloads: Downloads) -> Result<Context> {
    Ok(Context::load(model, kernels(Path::Auto)?, Some(downloads))?)
}
