//! Fetches a model into the Hugging Face cache. One that is there is used without a word to the network.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError};

use crate::checkpoint::{SHARD_INDEX, WEIGHTS};
use crate::{Checkpoint, Error};

/// Is told a file's name, the bytes that have come, and its size.
pub type Downloads = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

const TOKENIZER: &str = "tokenizer.json";
const TOKENIZER_PARTS: [&str; 3] = ["vocab.json", "merges.txt", "added_tokens.json"];

struct Repository<'a> {
    name: &'a str,
    owner: &'a str,
    model: &'a str,
    client: HFClientSync,
    downloads: Option<Downloads>,
}

pub(crate) fn fetch(name: &str, kinds: &[&str], downloads: Option<Downloads>) -> Result<Checkpoint, Error> {
    let (id, revision) = name.split_once('@').unwrap_or((name, "main"));
    let is_part = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let Some((owner, model)) = id.split_once('/').filter(|(owner, model)| is_part(owner) && is_part(model)) else {
        return Err(Error::new(name, "no such folder, and not a Hugging Face id such as openai/whisper-base"));
    };
    let client = HFClientSync::new().map_err(|error| Error::new(name, error))?;
    let repository = Repository { name, owner, model, client, downloads };
    let cached = repository.request("config.json", revision, true).ok().map(|config| repository.checkpoint(config));
    if let Some(checkpoint) = cached.filter(is_whole) {
        return Ok(checkpoint);
    }
    let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
    if std::env::var("HF_HUB_OFFLINE").is_ok_and(is_on) {
        return Err(Error::new(name, "it is not in the Hugging Face cache, and HF_HUB_OFFLINE is set"));
    }
    repository.download(revision, kinds)
}

fn is_whole(checkpoint: &Checkpoint) -> bool {
    let has_tokenizer = checkpoint.has(TOKENIZER) || TOKENIZER_PARTS.iter().all(|file| checkpoint.has(file));
    has_tokenizer && checkpoint.weight_files().is_ok_and(|files| files.iter().all(|file| checkpoint.has(file)))
}

impl Repository<'_> {
    /// The weights come last, so that a folder which has them has everything.
    fn download(&self, revision: &str, kinds: &[&str]) -> Result<Checkpoint, Error> {
        let config = self.get("config.json", revision)?;
        let checkpoint = self.checkpoint(config.ok_or_else(|| Error::new(self.name, "it has no config.json"))?);
        checkpoint.check_kind(kinds)?;
        let get = |file: &str| self.get(file, checkpoint.commit.as_deref().unwrap_or(revision));
        get("generation_config.json")?;
        if get(TOKENIZER)?.is_none() {
            TOKENIZER_PARTS.iter().try_for_each(|file| get(file).map(drop))?;
        }
        if get(WEIGHTS)?.is_none() && get(SHARD_INDEX)?.is_some() {
            checkpoint.weight_files()?.iter().try_for_each(|file| get(file).map(drop))?;
        }
        Ok(checkpoint)
    }

    /// A snapshot's folder is named after its commit.
    fn checkpoint(&self, mut config: PathBuf) -> Checkpoint {
        config.pop();
        let commit = config.file_name().map(|name| name.to_string_lossy().into_owned());
        Checkpoint { name: self.name.to_owned(), folder: config, commit }
    }

    /// `None` where the model has no such file.
    fn get(&self, file: &str, revision: &str) -> Result<Option<PathBuf>, Error> {
        let cause = match self.request(file, revision, false) {
            Ok(path) => return Ok(Some(path)),
            Err(HFError::EntryNotFound { .. }) => return Ok(None),
            Err(HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } | HFError::Forbidden { .. }) => {
                "no such folder, and the hub has no such model, or gives it only with an HF_TOKEN".to_owned()
            }
            Err(error) => format!("it is not in the Hugging Face cache, and {file} cannot be fetched: {error}"),
        };
        Err(Error::new(self.name, cause))
    }

    fn request(&self, file: &str, revision: &str, only_cached: bool) -> Result<PathBuf, HFError> {
        let watcher = self.downloads.clone().filter(|_| !only_cached);
        let progress = watcher.map(|tell| Progress::new(Watcher { file: file.to_owned(), size: 0.into(), tell }));
        let model = self.client.model(self.owner, self.model);
        model
            .download_file()
            .filename(file)
            .revision(revision)
            .local_files_only(only_cached)
            .maybe_progress(progress)
            .send()
    }
}

struct Watcher {
    file: String,
    size: AtomicU64,
    tell: Downloads,
}

impl ProgressHandler for Watcher {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        let done = match event {
            DownloadEvent::Start { total_bytes, .. } => return self.size.store(*total_bytes, Relaxed),
            DownloadEvent::Progress { files } => files.iter().map(|file| file.bytes_completed).sum(),
            DownloadEvent::AggregateProgress { bytes_completed, .. } => *bytes_completed,
            DownloadEvent::Complete => self.size.load(Relaxed),
        };
        (self.tell)(&self.file, done, self.size.load(Relaxed));
    }
}
