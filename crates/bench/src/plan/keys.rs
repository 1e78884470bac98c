//! The keys of each table of a plan, beside those that are options of other commands.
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
use serde_json::{Map, Value};
use strum::VariantNames;

pub const COMMAND: &str =
    "a list of a program and its arguments, such as [\"./recognise\", \"{audio}\"]; no shell reads it";
pub const WORKER: &str = "a list of a program and its arguments, such as [\"python3\", \"mine.py\"]; no shell reads it";
const MAX_CONCURRENCY: usize = 256;
pub const NOISE: &str = "\"white\", \"pink\", \"brown\", or the path of a file or folder";
pub const URL: &str = "an address such as \"https://api.example.com/v1\"";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TopKeys {
    #[serde(deserialize_with = "manifests")]
    pub set: Vec<String>,
    #[serde(deserialize_with = "manifests")]
    pub non_commands: Vec<String>,
    #[serde(deserialize_with = "seed")]
    pub seed: u64,
    #[serde(deserialize_with = "switch")]
    pub split_channels: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ConditionKeys {
    #[serde(deserialize_with = "text")]
    pub name: Option<String>,
    #[serde(deserialize_with = "noise")]
    pub noise: Option<SoundKey>,
    #[serde(deserialize_with = "ratios")]
    pub snr: Option<Vec<f64>>,
    #[serde(deserialize_with = "voice")]
    pub voice: Option<SoundKey>,
    #[serde(deserialize_with = "ratios")]
    pub voice_snr: Option<Vec<f64>>,
    #[serde(deserialize_with = "switch")]
    pub telephone: bool,
    #[serde(deserialize_with = "echo")]
    pub echo: Option<f64>,
    #[serde(deserialize_with = "gain")]
    pub gain: Option<f64>,
    #[serde(deserialize_with = "clip")]
    pub clip: Option<f64>,
    #[serde(deserialize_with = "silence")]
    pub silence: Option<f64>,
    #[serde(deserialize_with = "switch")]
    pub no_speech: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum SoundKey {
    Switch(bool),
    Named(String),
}

/// Of every kind of system.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SystemKeys {
    #[serde(deserialize_with = "text")]
    pub name: Option<String>,
    pub version: Value,
    #[serde(deserialize_with = "layers")]
    pub correct: Vec<Layer>,
    #[serde(deserialize_with = "text")]
    pub script: Option<String>,
    #[serde(deserialize_with = "text")]
    pub context_model: Option<String>,
    #[serde(deserialize_with = "url")]
    pub url: Option<String>,
    #[serde(deserialize_with = "command")]
    pub command: Option<Vec<String>>,
    #[serde(deserialize_with = "outputs")]
    pub outputs: Option<Outputs>,
    #[serde(deserialize_with = "worker")]
    pub worker: Option<Vec<String>>,
    #[serde(deserialize_with = "text")]
    pub transformers: Option<String>,
    #[serde(deserialize_with = "concurrency")]
    pub concurrency: Option<usize>,
    #[serde(deserialize_with = "vendor")]
    pub vendor: Option<VendorName>,
    #[serde(deserialize_with = "price")]
    pub price_per_hour: Option<f64>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub enum Outputs {
    Clean(String),
    ByCondition(BTreeMap<String, String>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LocalKeys {
    #[serde(deserialize_with = "switch")]
    pub bias_terms: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ServerKeys {
    #[serde(deserialize_with = "text")]
    pub key_env: Option<String>,
    #[serde(deserialize_with = "text")]
    pub model: Option<String>,
    #[serde(deserialize_with = "text")]
    pub prompt: Option<String>,
    #[serde(deserialize_with = "switch")]
    pub timestamps: bool,
    #[serde(deserialize_with = "timeout")]
    pub timeout: Option<f64>,
    #[serde(deserialize_with = "retries")]
    pub retries: Option<f64>,
    #[serde(deserialize_with = "mebibytes")]
    pub max_mib: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct VendorKeys {
    #[serde(deserialize_with = "text")]
    pub key_env: Option<String>,
    #[serde(deserialize_with = "text")]
    pub model: Option<String>,
    #[serde(deserialize_with = "options")]
    pub options: Map<String, Value>,
    #[serde(deserialize_with = "switch")]
    pub bias_terms: bool,
    #[serde(deserialize_with = "switch")]
    pub diarize: bool,
    #[serde(deserialize_with = "timeout")]
    pub timeout: Option<f64>,
    #[serde(deserialize_with = "retries")]
    pub retries: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProgramKeys {
    #[serde(deserialize_with = "timeout")]
    pub timeout: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WorkerKeys {
    #[serde(deserialize_with = "timeout")]
    pub timeout: Option<f64>,
    #[serde(deserialize_with = "timeout")]
    pub start_timeout: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TransformersKeys {
    #[serde(deserialize_with = "text")]
    pub device: Option<String>,
    #[serde(deserialize_with = "batch")]
    pub batch: Option<usize>,
    #[serde(deserialize_with = "text")]
    pub python: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredKeys {
    #[serde(deserialize_with = "format")]
    pub hyp_format: Option<Format>,
    #[serde(deserialize_with = "text")]
    pub hyp_column: Option<String>,
    #[serde(deserialize_with = "text")]
    pub id_column: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SweepKeys {
    #[serde(deserialize_with = "thresholds")]
    pub thresholds: Option<Vec<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LatencyKeys {
    #[serde(deserialize_with = "wait")]
    pub until: Wait,
    #[serde(deserialize_with = "budget")]
    pub budget: Option<f64>,
}

/// Of `[sweep]` and `[latency]`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChoiceKeys {
    #[serde(deserialize_with = "names")]
    pub systems: Option<Vec<String>>,
    #[serde(deserialize_with = "names")]
    pub conditions: Option<Vec<String>>,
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
