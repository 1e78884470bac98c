//! The options of the recogniser and the voice detector: flags, keys of a plan's `[[system]]`, and Python's keywords.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use misheard_audio::VoiceModel;
use misheard_kernels::Path;
use misheard_options::{Bounded, from_text, one_of};
use misheard_speech::{Request, VoiceSettings};
use misheard_whisper::Padding;
use serde::Deserialize;

use crate::{Error, Search};

pub const DEFAULT_MODEL: &str = "openai/whisper-small";
/// The largest that keeps up with speech on two cores.
pub const LIVE_MODEL: &str = "openai/whisper-base";
/// Greedy search cannot take back a term that it began by mistake. In a stream, beams win back some of what the lack
/// of later audio costs, and add little work, since each pass decodes only a few words.
const WIDE_BEAMS: u8 = 5;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Switch {
    On,
    Off,
}

#[derive(Args, Clone, Debug, Deserialize)]
#[command(next_help_heading = "Recognition")]
#[serde(default)]
pub struct EngineOptions {
    /// A Whisper, Parakeet TDT or wav2vec2 model, or a LoRA adapter for one. Give a folder, or a Hugging Face id with
    /// an optional `@revision` [default: openai/whisper-small; openai/whisper-base for live captions]
    #[arg(long, value_name = "ID|DIR")]
    pub model: Option<String>,
    /// The language, as a BCP 47 tag, or `auto` to detect it [default: the row's `lang` column, else the model's own,
    /// else auto]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// The beam size of the search, up to 32; 1 is greedy search. wav2vec2 has no beams [default: 1, or 5 with terms,
    /// with --stream and in `serve`]
    #[arg(long, value_name = "N")]
    beams: Option<Bounded<u8, 1, 32>>,
    /// Whisper only: forbid repeating any sequence of N tokens within a window; 0 allows repeats
    #[arg(long, value_name = "N", default_value_t)]
    no_repeat_ngram: usize,
    /// Whisper only: stop decoding a window after this many tokens, and list the rest of it under `cut`
    #[arg(long, value_name = "N")]
    max_new_tokens: Option<NonZeroUsize>,
    /// Whisper only: text that the model treats as coming before the audio, which guides style and spelling
    #[arg(long, value_name = "TEXT", default_value_t, hide_default_value = true)]
    pub(crate) prompt: String,
    /// Whisper only: how the silence that pads a window to 30 s is encoded. `full` encodes all of it, as the original
    /// does, and is slower
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Padding>())]
    #[serde(deserialize_with = "from_text")]
    padding: Padding,
    /// The processor instructions to compute with. `auto` is the fastest available, `portable` the fastest without
    /// AVX-512, and `f32` the unquantised reference
    #[arg(long, value_name = "SET", default_value_t, value_parser = one_of::<Path>())]
    #[serde(deserialize_with = "from_text")]
    pub(crate) kernels: Path,
    /// Whether voice detection removes the audio in which nobody speaks
    #[arg(
        long,
        value_name = "on|off",
        default_value = "on",
        hide_possible_values = true,
        help_heading = "Voice detection"
    )]
    vad: Switch,
    /// The probability, from 0 to 1, above which audio counts as speech
    #[arg(long, value_name = "P", default_value_t = Self::default().vad_threshold, help_heading = "Voice detection")]
    vad_threshold: Bounded<f32, 0, 1>,
    /// How many seconds to keep before detected speech, up to 10
    #[arg(long, value_name = "SECONDS", default_value_t = Self::default().vad_lead, help_heading = "Voice detection")]
    vad_lead: Bounded<f64, 0, 10>,
    /// How many seconds to keep after detected speech, up to 10
    #[arg(long, value_name = "SECONDS", default_value_t = Self::default().vad_tail, help_heading = "Voice detection")]
    vad_tail: Bounded<f64, 0, 10>,
    /// A Silero model in ONNX format, to use instead of the built-in voice detector
    #[arg(long, value_name = "FILE", help_heading = "Voice detection")]
    vad_model: Option<PathBuf>,
}

impl Default for EngineOptions {
    fn default() -> Self {
        let voice = VoiceSettings::default();
        Self {
            model: None,
            lang: None,
            beams: None,
            no_repeat_ngram: 0,
            max_new_tokens: None,
            prompt: String::new(),
            padding: Padding::default(),
            kernels: Path::default(),
            vad: Switch::On,
            vad_threshold: Bounded(voice.threshold),
            vad_lead: Bounded(voice.lead),
            vad_tail: Bounded(voice.tail),
            vad_model: None,
        }
    }
}

impl EngineOptions {
    /// `None` where the detector cuts nothing.
    pub fn voice_threshold(&self) -> Option<f32> {
        (self.vad == Switch::On).then_some(self.vad_threshold.0)
    }

    /// The option wins over a row's own language, and `auto` in either asks for detection.
    pub fn request(&self, language_of_row: Option<&String>, terms: Vec<String>) -> Request {
        let language = self.lang.as_ref().or(language_of_row).filter(|tag| !tag.eq_ignore_ascii_case("auto"));
        // A name becomes a tag. A code stays as given, since the user's own program may want just that one.
        let is_code =
            |given: &str| given.split(['-', '_']).next().is_some_and(|code| code.len() <= 3 && code.is_ascii());
        let language =
            language.map(|given| if is_code(given) { given.clone() } else { misheard_core::language_tag(given) });
        Request { language, terms, prompt: self.prompt.clone() }
    }

    pub(crate) fn voice(&self) -> Result<VoiceSettings, Error> {
        Ok(VoiceSettings {
            is_on: self.vad == Switch::On,
            model: self.vad_model.as_deref().map(VoiceModel::silero).transpose()?.unwrap_or_default(),
            threshold: self.vad_threshold.0,
            lead: self.vad_lead.0,
            tail: self.vad_tail.0,
        })
    }

    pub(crate) fn search(&self, is_wide: bool) -> Search {
        let default_beams = if is_wide { WIDE_BEAMS } else { 1 };
        Search {
            beams: self.beams.map_or(default_beams, |beams| beams.0).into(),
            no_repeat_ngram: self.no_repeat_ngram,
            max_new_tokens: self.max_new_tokens.map(usize::from),
            padding: self.padding,
            detect_language: self.lang.as_ref().is_some_and(|tag| tag.eq_ignore_ascii_case("auto")),
        }
    }

    /// The name of each option that a family may lack, and whether the user asks for anything by it.
    pub(crate) fn search_options(&self) -> [(&'static str, bool); 4] {
        [
            ("beams", self.beams.is_some_and(|beams| beams.0 > 1)),
            ("no_repeat_ngram", self.no_repeat_ngram > 0),
            ("max_new_tokens", self.max_new_tokens.is_some()),
            ("padding", self.padding != Padding::default()),
        ]
    }
}
