//! The folder of a model, whether the user's own or one in the Hugging Face cache.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::weights::AdapterConfig;
use crate::{Downloads, Error, hub};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const ADAPTER_CONFIG: &str = "adapter_config.json";
/// In the order of preference. An index lists shards.
pub(crate) const WEIGHTS: [&str; 4] =
    ["model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"];
pub(crate) const ADAPTER_WEIGHTS: [&str; 2] = ["adapter_model.safetensors", "adapter_model.bin"];

#[derive(Clone)]
pub struct Checkpoint {
    /// As the user gave it.
    pub name: String,
    pub(crate) folder: PathBuf,
    /// Of a model from the hub.
    pub commit: Option<String>,
    /// Of an adapter: the model that it changes, which supplies each file that the adapter lacks.
    pub(crate) base: Option<Box<Self>>,
}

#[derive(Deserialize)]
struct ShardIndex {
    weight_map: HashMap<String, String>,
}

impl Checkpoint {
    /// `name` is a folder, or `owner/model` with an optional `@revision`. No model is fetched that is not of `kinds`.
    pub fn find(name: &str, kinds: &[&str], downloads: Option<Downloads>) -> Result<Self, Error> {
        let mut checkpoint = Self::find_one(name, kinds, downloads)?;
        if checkpoint.is_adapter() {
            checkpoint.base = Some(Box::new(checkpoint.find_base(kinds, downloads)?));
        }
        checkpoint.check_kind(kinds)?;
        Ok(checkpoint)
    }

    fn find_one(name: &str, kinds: &[&str], downloads: Option<Downloads>) -> Result<Self, Error> {
        let path = Path::new(name);
        if path.is_file() {
            Err(Error::new(name, "give the folder that holds config.json and the weights, not a file"))
        } else if path.is_dir() {
            Ok(Self { name: name.to_owned(), folder: path.to_owned(), commit: None, base: None })
        } else {
            hub::fetch(name, kinds, downloads)
        }
    }

    /// A base that is a folder may be given from the working folder, as PEFT does, or from the adapter's.
    fn find_base(&self, kinds: &[&str], downloads: Option<Downloads>) -> Result<Self, Error> {
        let config = AdapterConfig::read(self)?;
        let fault = |cause: &str| {
            self.error_in(
                ADAPTER_CONFIG,
                format!("{cause}; base_model_name_or_path must name the model that was tuned"),
            )
        };
        let given = config.base_model_name_or_path.filter(|name| !name.is_empty());
        let given = given.ok_or_else(|| fault("it names no base model"))?;
        let beside = self.folder.join(&given);
        let name = match config.revision {
            _ if Path::new(&given).is_dir() => given,
            _ if beside.is_dir() => beside.to_string_lossy().into_owned(),
            Some(revision) => format!("{given}@{revision}"),
            None => given,
        };
        match Self::find_one(&name, kinds, downloads) {
            Ok(base) if base.is_adapter() => Err(fault(&format!("its base {name} is an adapter too"))),
            Err(error) if !error.is_other_kind => Err(fault(&format!("its base {error}"))),
            base => base,
        }
    }

    /// A folder with a whole model is that model, whatever else it holds.
    pub(crate) fn is_adapter(&self) -> bool {
        self.has_own(ADAPTER_CONFIG) && !(self.has_own(CONFIG) && WEIGHTS.iter().any(|file| self.has_own(file)))
    }

    /// The `model_type` of its `config.json`.
    pub fn kind(&self) -> Result<Option<String>, Error> {
        Ok(self.json::<Value>(CONFIG)?["model_type"].as_str().map(str::to_owned))
    }

    pub(crate) fn check_kind(&self, kinds: &[&str]) -> Result<String, Error> {
        let wanted = match kinds {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => kinds.concat(),
        };
        match self.kind()? {
            Some(kind) if kinds.contains(&&*kind) => Ok(kind),
            Some(kind) => {
                let error = Error::new(&self.name, format!("it is a {kind} model, and {wanted} is needed"));
                Err(Error { is_other_kind: true, ..error })
            }
            None => Err(Error::new(
                &self.name,
                format!("its config.json names no model_type; give a {wanted} model as Transformers saves it"),
            )),
        }
    }

    fn has_own(&self, file: &str) -> bool {
        self.folder.join(file).is_file()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.base.as_deref().filter(|_| !self.has_own(file)).unwrap_or(self).folder.join(file)
    }

    pub fn has(&self, file: &str) -> bool {
        self.path(file).is_file()
    }

    pub fn error_in(&self, file: &str, cause: impl ToString) -> Error {
        Error::new(self.path(file).display(), cause)
    }

    /// Without the byte-order mark that an editor may have added.
    fn text(&self, file: &str) -> Result<String, Error> {
        let text = std::fs::read_to_string(self.path(file)).map_err(|error| self.error_in(file, error))?;
        Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, Error> {
        serde_json::from_str(&self.text(file)?).map_err(|error| self.error_in(file, error))
    }

    /// `Tokenizer::from_file` is generic, and would have its whole parser compiled again in each crate that calls it.
    pub fn tokenizer(&self) -> Result<tokenizers::Tokenizer, Error> {
        self.text(TOKENIZER)?.parse().map_err(|error| self.error_in(TOKENIZER, error))
    }

    /// The default where there is no such file.
    pub fn optional_json<T: DeserializeOwned + Default>(&self, file: &str) -> Result<T, Error> {
        if self.has(file) { self.json(file) } else { Ok(T::default()) }
    }

    /// The settings of its feature extractor and the file that has them, or the default if it has none.
    pub fn feature_settings<T: DeserializeOwned + Default>(&self) -> Result<(T, &'static str), Error> {
        let [nested, plain] = hub::FEATURE_SETTINGS;
        match self.optional_json::<Value>(nested)?.get("feature_extractor") {
            Some(settings) => Ok((T::deserialize(settings).map_err(|error| self.error_in(nested, error))?, nested)),
            None => Ok((self.optional_json(plain)?, plain)),
        }
    }

    pub(crate) fn weight_files(&self) -> Result<Vec<String>, Error> {
        let first = WEIGHTS.into_iter().find(|file| self.has_own(file));
        let first = first.ok_or_else(|| Error::new(&self.name, "it has no model.safetensors or pytorch_model.bin"))?;
        if !first.ends_with(".index.json") {
            return Ok(vec![first.to_owned()]);
        }
        let files: BTreeSet<_> = self.json::<ShardIndex>(first)?.weight_map.into_values().collect();
        match files.iter().find(|file| Path::new(file).file_name() != Some(file.as_ref())) {
            Some(file) => Err(self.error_in(first, format!("{file} is not in the model's folder"))),
            None => Ok(files.into_iter().collect()),
        }
    }

    pub(crate) fn adapter_file(&self) -> Result<&'static str, Error> {
        let file = ADAPTER_WEIGHTS.into_iter().find(|file| self.has_own(file));
        file.ok_or_else(|| Error::new(&self.name, "it has no adapter_model.safetensors or adapter_model.bin"))
    }
}
