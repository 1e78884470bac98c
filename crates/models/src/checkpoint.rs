//! The folder of a model, whether the user's own or one in the Hugging Face cache.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Downloads, Error, hub};

pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const SHARD_INDEX: &str = "model.safetensors.index.json";

#[derive(Clone)]
pub struct Checkpoint {
    /// As the user gave it.
    pub name: String,
    pub folder: PathBuf,
    /// Of a model from the hub.
    pub commit: Option<String>,
}

#[derive(Deserialize)]
struct ShardIndex {
    weight_map: HashMap<String, String>,
}

impl Checkpoint {
    /// `name` is a folder, or `owner/model` with an optional `@revision`. Nothing is fetched that is not of `kind`.
    pub fn find(name: &str, kinds: &[&str], downloads: Option<Downloads>) -> Result<Self, Error> {
        let path = Path::new(name);
        if path.is_file() {
            return Err(Error::new(name, "give the folder that holds config.json and the weights, not a file"));
        }
        let checkpoint = match path.is_dir() {
            true => Self { name: name.to_owned(), folder: path.to_owned(), commit: None },
            false => hub::fetch(name, kinds, downloads)?,
        };
        checkpoint.check_kind(kinds)?;
        Ok(checkpoint)
    }

    pub(crate) fn check_kind(&self, kinds: &[&str]) -> Result<(), Error> {
        let config: serde_json::Value = self.json("config.json")?;
        let wanted = kinds.join(" or ");
        match config["model_type"].as_str() {
            Some(kind) if kinds.contains(&kind) => Ok(()),
            Some(kind) => Err(Error::new(&self.name, format!("it is a {kind} model, and {wanted} is needed"))),
            None => Err(Error::new(
                &self.name,
                format!("its config.json names no model_type; give a {wanted} model as Transformers saves it"),
            )),
        }
    }

    pub fn has(&self, file: &str) -> bool {
        self.folder.join(file).is_file()
    }

    pub fn error_in(&self, file: &str, cause: impl ToString) -> Error {
        Error::new(self.folder.join(file).display(), cause)
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, Error> {
        let bytes = std::fs::read(self.folder.join(file)).map_err(|error| self.error_in(file, error))?;
        serde_json::from_slice(&bytes).map_err(|error| self.error_in(file, error))
    }

    /// `Tokenizer::from_file` is generic, and would have its whole parser compiled again in each crate that calls it.
    pub fn tokenizer(&self) -> Result<tokenizers::Tokenizer, Error> {
        let json =
            std::fs::read_to_string(self.folder.join(TOKENIZER)).map_err(|error| self.error_in(TOKENIZER, error))?;
        json.parse().map_err(|error| self.error_in(TOKENIZER, error))
    }

    /// The default where there is no such file.
    pub fn optional_json<T: DeserializeOwned + Default>(&self, file: &str) -> Result<T, Error> {
        if self.has(file) { self.json(file) } else { Ok(T::default()) }
    }

    pub(crate) fn weight_files(&self) -> Result<Vec<String>, Error> {
        if self.has(WEIGHTS) {
            return Ok(vec![WEIGHTS.to_owned()]);
        }
        if !self.has(SHARD_INDEX) {
            let remedy = "a model with only pytorch_model.bin must be saved again by Transformers' save_pretrained";
            return Err(Error::new(&self.name, format!("it has no {WEIGHTS}; {remedy}")));
        }
        let files: BTreeSet<_> = self.json::<ShardIndex>(SHARD_INDEX)?.weight_map.into_values().collect();
        match files.iter().find(|file| Path::new(file).file_name() != Some(file.as_ref())) {
            Some(file) => Err(self.error_in(SHARD_INDEX, format!("{file} is not in the model's folder"))),
            None => Ok(files.into_iter().collect()),
        }
    }
}
