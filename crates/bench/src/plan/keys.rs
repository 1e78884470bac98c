//! The keys of each table of a plan, beside those that are options of other commands.
//!
//! A key's doc comment is its text in `docs/reference/plan-keys.md`.
//!
//! Every key is optional here, and has a reader that says what it must be. None shows the value, which may be a secret.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use misheard_core::bench::Wait;
use misheard_correct::Layer;
use misheard_formats::Format;
use misheard_systems::{MAX_BATCH, VendorName};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};
use strum::VariantNames;

pub const COMMAND: &str =
    "a list of a program and its arguments, such as [\"./recognise\", \"{audio}\"] (it is not run by a shell)";
pub const WORKER: &str =
    "a list of a program and its arguments, such as [\"python3\", \"mine.py\"] (it is not run by a shell)";
const MAX_CONCURRENCY: usize = 256;
pub const NOISE: &str = "\"white\", \"pink\", \"brown\", or the path of a file or folder";
pub const URL: &str = "an address such as \"https://api.example.com/v1\"";

/// The keys of one struct below, for the reference of plan keys.
pub struct KeyGroup {
    pub name: &'static str,
    /// Each key's name, what its value must be, and its doc comment.
    pub keys: Vec<[String; 3]>,
}

/// Declares each struct, whose fields are keys with their help and the name of their reader.
macro_rules! groups {
    ($($group:ident { $($(#[doc = $help:literal])+ $key:ident: $type:ty = $reader:literal,)+ })+) => {
        $(
            #[derive(Default, Deserialize)]
            #[serde(default)]
            pub struct $group {
                $(#[serde(deserialize_with = $reader)] pub $key: $type,)+
            }
        )+

        pub fn key_groups() -> Vec<KeyGroup> {
            vec![$(KeyGroup {
                name: stringify!($group),
                keys: vec![$(described::<$group>(stringify!($key), concat!($($help),+))),+],
            }),+]
        }
    };
}

/// A reader says what it takes when it is given what none takes.
fn described<Group: DeserializeOwned>(key: &str, help: &str) -> [String; 3] {
    let refusal = Group::deserialize(json!({ key: [[]] })).err().map(|error| error.to_string());
    let value = refusal.as_deref().and_then(|refusal| refusal.strip_prefix("must be ")).unwrap_or("any value");
    [key, value, help.trim()].map(str::to_owned)
}

groups! {
    TopKeys {
        /// The test set, which is required. Its rows have `audio_filepath`, and `text`, or `intent` and `slots`, or
        /// both. Audio with no references may be given as a manifest or as a folder.
        set: Vec<String> = "manifests",
        /// Manifests or folders of audio in which nobody gives a command, to measure false accepts.
        non_commands: Vec<String> = "manifests",
        /// The random seed for all noise and echo [default: 0].
        seed: u64 = "seed",
        /// Makes each channel of a recording with no reference a row of its own [default: false].
        split_channels: bool = "switch",
    }

    SystemKeys {
        /// The system's name in reports [default: taken from its model, vendor, program or file].
        name: Option<String> = "text",
        /// Makes the system a worker: a program that starts once and answers many requests.
        worker: Option<Vec<String>> = "worker",
        /// Makes the system a model that Transformers runs. Give a folder, or a Hugging Face id with an optional
        /// `@revision`.
        transformers: Option<String> = "text",
        /// Makes the system a commercial service.
        vendor: Option<VendorName> = "vendor",
        /// Makes the system a server with OpenAI's transcription route. With `vendor`, it replaces the vendor's
        /// address, and an API key is then sent only if `key_env` names one.
        url: Option<String> = "url",
        /// Makes the system a program that runs once for each recording. `{audio}` stands for the path of a 16 kHz WAV
        /// file, which otherwise comes on standard input, and `{lang}` for the language.
        command: Option<Vec<String>> = "command",
        /// Makes the system a set of stored transcripts, in any format that `score` reads. A single path is for the
        /// clean condition.
        outputs: Option<Outputs> = "outputs",
        /// Change this to transcribe again after a change that misheard cannot see, such as a new model behind a
        /// server.
        version: Value = "anything",
        /// How many requests are sent at once, or how many copies of a worker run. Local models and stored outputs do
        /// not take it [default: 1].
        concurrency: Option<usize> = "concurrency",
        /// The price of an hour of audio, in any currency. Without it, no cost is reported.
        price_per_hour: Option<f64> = "price",
        /// The correction layers to apply to the system's transcripts.
        correct: Vec<Layer> = "layers",
        /// A text file of the speech or its slides. It turns on the script layer.
        script: Option<String> = "text",
        /// The masked language model of the context layer, which it turns on [default:
        /// distilbert/distilbert-base-uncased].
        context_model: Option<String> = "text",
    }

    LocalKeys {
        /// Biases recognition toward the plan's `terms` and those of each row [default: false].
        bias_terms: bool = "switch",
    }

    WorkerKeys {
        /// How long to wait for the answer to one request [default: 600].
        timeout: Option<f64> = "timeout",
        /// How long to wait for the worker to be ready [default: 600, or 3600 with `transformers`].
        start_timeout: Option<f64> = "timeout",
    }

    TransformersKeys {
        /// The PyTorch device, such as `"cpu"` or `"cuda:1"` [default: CUDA, else Apple's GPU, else the processor].
        device: Option<String> = "text",
        /// How many recordings go in one request [default: 8 on a GPU, 1 on the processor].
        batch: Option<usize> = "batch",
        /// The Python interpreter to use [default: `$MISHEARD_PYTHON`, else the one that misheard is installed in, else
        /// `python3`].
        python: Option<String> = "text",
    }

    VendorKeys {
        /// The vendor's name for the model [default: one for each vendor].
        model: Option<String> = "text",
        /// The environment variable that holds the API key [default: the vendor's usual one, such as
        /// `DEEPGRAM_API_KEY`].
        key_env: Option<String> = "text",
        /// The vendor's own parameters, which override those that misheard sets.
        options: Map<String, Value> = "options",
        /// Sends the plan's `terms` and those of each row [default: false].
        bias_terms: bool = "switch",
        /// Asks the vendor who spoke each word [default: false].
        diarize: bool = "switch",
        /// How long to wait for a request, and for a job to finish [default: 1800].
        timeout: Option<f64> = "timeout",
        /// How often a failed request is tried again [default: 2, or 8 after a rate limit].
        retries: Option<f64> = "retries",
    }

    ServerKeys {
        /// The model to ask the server for. It is required.
        model: Option<String> = "text",
        /// The environment variable that holds the API key. Without it, no key is sent.
        key_env: Option<String> = "text",
        /// The prompt to send with each recording.
        prompt: Option<String> = "text",
        /// Asks for word times, which only some models give [default: false].
        timestamps: bool = "switch",
        /// How long to wait for one request [default: 600].
        timeout: Option<f64> = "timeout",
        /// How often a failed request is tried again [default: 2].
        retries: Option<f64> = "retries",
        /// The largest WAV file to send; 25 MiB is 13 minutes. A larger one is listed as a failure [default: 25].
        max_mib: Option<f64> = "mebibytes",
    }

    ProgramKeys {
        /// How long to wait for the program to finish one recording [default: 600].
        timeout: Option<f64> = "timeout",
    }

    StoredKeys {
        /// The format of the files [default: detected from each file].
        hyp_format: Option<Format> = "format",
        /// The column that holds the transcripts [default: found by its name].
        hyp_column: Option<String> = "text",
        /// The column that holds the ids [default: found by its name].
        id_column: Option<String> = "text",
    }

    ConditionKeys {
        /// The condition's name in reports [default: made from its effects, such as `pink-5dB`].
        name: Option<String> = "text",
        /// Removes the speech, keeps the other effects, and makes the references empty. Noise is as loud as the speech
        /// was, unless `snr` is given.
        no_speech: bool = "switch",
        /// Adds this much silence before and after the recording.
        silence: Option<f64> = "silence",
        /// Mixes in a second voice. `true` takes another speaker from the test set. It needs `voice_snr`.
        voice: Option<SoundKey> = "voice",
        /// How much louder the speech is than the second voice. A list gives one condition for each level.
        voice_snr: Option<Vec<f64>> = "ratios",
        /// Adds reverberation, as strong as the direct sound, that decays by 60 dB in this time.
        echo: Option<f64> = "echo",
        /// Mixes in noise. It needs `snr`.
        noise: Option<SoundKey> = "noise",
        /// The signal-to-noise ratio of `noise`. A list gives one condition for each level.
        snr: Option<Vec<f64>> = "ratios",
        /// Changes the volume. Samples that pass full scale are clipped.
        gain: Option<f64> = "gain",
        /// Raises the peak this far above full scale, and clips it.
        clip: Option<f64> = "clip",
        /// Keeps only 300 to 3,400 Hz, and encodes the audio as 8-bit µ-law at 8 kHz.
        telephone: bool = "switch",
    }

    SweepKeys {
        /// The thresholds of voice detection to try [default: 0.1, 0.3, 0.5, 0.7, 0.9].
        thresholds: Option<Vec<f64>> = "thresholds",
    }

    LatencyKeys {
        /// The latency that the 95th percentile must stay within.
        budget: Option<f64> = "budget",
        /// Which latency the budget applies to. `"last_word"` suits voice commands [default: `"final"`].
        until: Wait = "wait",
    }

    ChoiceKeys {
        /// The local models to use [default: all of them].
        systems: Option<Vec<String>> = "names",
        /// The conditions to use [default: all for `[sweep]`, the first for `[latency]`].
        conditions: Option<Vec<String>> = "names",
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum SoundKey {
    Switch(bool),
    Named(String),
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub enum Outputs {
    Clean(String),
    ByCondition(BTreeMap<String, String>),
}

/// Declares each `name` as a function for `deserialize_with`, which hands the key's value to `read`.
macro_rules! readers {
    ($($name:ident: $type:ty = $read:expr;)*) => {$(
        fn $name<'de, D: Deserializer<'de>>(input: D) -> Result<$type, D::Error> {
            let read: fn(Value) -> Result<$type, MustBe> = $read;
            read(Value::deserialize(input)?).map_err(D::Error::custom)
        }
    )*};
}

readers! {
    anything: Value = Ok;
    text: Option<String> = |value| one(value, "text in quotes");
    switch: bool = |value| one(value, "true or false");
    seed: u64 = |value| one(value, "a whole number, 0 or more");
    url: Option<String> = |value| one(value, URL);
    command: Option<Vec<String>> = |value| one(value, COMMAND);
    worker: Option<Vec<String>> = |value| one(value, WORKER);
    concurrency: Option<usize> = |value| count(value, MAX_CONCURRENCY);
    batch: Option<usize> = |value| count(value, MAX_BATCH);
    outputs: Option<Outputs> = |value| one(value, "a path, or a table of a path for each condition");
    wait: Wait = |value| one(value, "\"first_draft\", \"final\" or \"last_word\"");
    voice: Option<SoundKey> = |value| one(value, "true, or the path of a file or folder of speech");
    noise: Option<SoundKey> = |value| one(value, NOISE);
    manifests: Vec<String> = |value| list(value, "a manifest's path, or a list of them");
    layers: Vec<Layer> = |value| list(value, "a list of \"script\", \"terms\" and \"context\"");
    names: Option<Vec<String>> = |value| list(value, "a list of names").map(Some);
    ratios: Option<Vec<f64>> = |value| numbers(value, "decibels", -30.0..=90.0).map(Some);
    thresholds: Option<Vec<f64>> = |value| numbers(value, "numbers", 0.0..=1.0).map(Some);
    echo: Option<f64> = |value| number(value, "seconds", 0.05..=5.0);
    gain: Option<f64> = |value| number(value, "decibels", -90.0..=60.0);
    clip: Option<f64> = |value| number(value, "decibels", 0.1..=60.0);
    silence: Option<f64> = |value| number(value, "seconds", 0.01..=600.0);
    timeout: Option<f64> = |value| number(value, "seconds", 0.01..=86_400.0);
    budget: Option<f64> = |value| number(value, "seconds", 0.001..=86_400.0);
    retries: Option<f64> = |value| number(value, "a number", 0.0..=10.0);
    mebibytes: Option<f64> = |value| number(value, "mebibytes", 0.01..=1024.0);
    price: Option<f64> = |value| number(value, "a number", 0.0..=1e9);
    options: Map<String, Value> = |value| one(value, "a table of the vendor's parameters, such as { numerals = true }");
    vendor: Option<VendorName> = |value| {
        let vendor = value.as_str().and_then(|name| name.parse().ok());
        vendor.map(Some).ok_or_else(|| MustBe(format!("one of {}", VendorName::VARIANTS.join(", "))))
    };
    format: Option<Format> = |value| {
        let format = value.as_str().and_then(|name| name.parse().ok());
        format.map(Some).ok_or_else(|| MustBe(format!("one of {}", Format::VARIANTS.join(", "))))
    };
}

#[derive(Debug, thiserror::Error)]
#[error("must be {0}")]
struct MustBe(String);

fn one<T: DeserializeOwned>(value: Value, what: &str) -> Result<T, MustBe> {
    T::deserialize(value).map_err(|_| MustBe(what.to_owned()))
}

/// One value, or a list of them.
fn list<T: DeserializeOwned>(value: Value, what: &str) -> Result<Vec<T>, MustBe> {
    if value.is_array() { one(value, what) } else { Ok(vec![one(value, what)?]) }
}

fn count(value: Value, max: usize) -> Result<Option<usize>, MustBe> {
    let count = value.as_u64().map(|count| count as usize).filter(|count| (1..=max).contains(count));
    count.map(Some).ok_or_else(|| MustBe(format!("a whole number from 1 to {max}")))
}

fn numbers(value: Value, unit: &str, range: RangeInclusive<f64>) -> Result<Vec<f64>, MustBe> {
    let what = format!("{unit} from {} to {}", range.start(), range.end());
    let numbers: Vec<f64> = list(value, &what)?;
    let fits = !numbers.is_empty() && numbers.iter().all(|number| range.contains(number));
    if fits { Ok(numbers) } else { Err(MustBe(what)) }
}

fn number(value: Value, unit: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, MustBe> {
    match numbers(value, unit, range)?[..] {
        [number] => Ok(Some(number)),
        _ => Err(MustBe("one number".into())),
    }
}
