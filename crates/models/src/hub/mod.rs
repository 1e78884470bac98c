//! Fetches a model into the Hugging Face cache. One that is there is used without a word to the network.

mod cache;
mod client;
mod settings;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use self::cache::Cache;
use self::client::{Client, Entry, FetchError};
use self::settings::Settings;
use crate::checkpoint::{SHARD_INDEX, TOKENIZER, WEIGHTS};
use crate::{Checkpoint, Error, bert};

/// Is told a file's name, the bytes that have come, and its size.
pub type Downloads<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);

const CONFIG: &str = "config.json";
const TOKENIZER_PARTS: [&str; 3] = ["vocab.json", "merges.txt", "added_tokens.json"];
/// What sentence-transformers keeps beside an encoder.
const SENTENCE_SETTINGS: [&str; 3] = ["modules.json", "1_Pooling/config.json", "sentence_bert_config.json"];
/// Before the second and the third attempt.
const WAITS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

struct Repository<'a> {
    name: &'a str,
    id: &'a str,
    cache: Cache,
    client: Client<'a>,
    downloads: Option<Downloads<'a>>,
}

pub(crate) fn fetch(name: &str, kinds: &[&str], downloads: Option<Downloads>) -> Result<Checkpoint, Error> {
    fetch_with(&Settings::from_variables(&|name| std::env::var(name).ok()), name, kinds, downloads)
}

fn fetch_with(
    settings: &Settings,
    name: &str,
    kinds: &[&str],
    downloads: Option<Downloads>,
) -> Result<Checkpoint, Error> {
    let (id, revision) = name.split_once('@').unwrap_or((name, "main"));
    let is_part = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if !id.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model)) {
        return Err(Error::new(name, "no such folder, and not a Hugging Face id such as openai/whisper-base"));
    }
    if revision.split(['/', '\\']).any(|part| ["", ".", ".."].contains(&part)) {
        return Err(Error::new(name, "what follows the @ must be a branch, a tag or a commit"));
    }
    let cache = Cache::new(&settings.cache, id);
    let repository = Repository { name, id, cache, client: Client::new(settings), downloads };
    let cached = repository.checkpoint(repository.cache.commit(revision));
    if is_whole(&cached) {
        return Ok(cached);
    }
    if settings.is_offline {
        return Err(Error::new(name, "it is not whole in the Hugging Face cache, and HF_HUB_OFFLINE is set"));
    }
    repository.download(revision, kinds)
}

fn is_whole(checkpoint: &Checkpoint) -> bool {
    let is_json = |file| fs::read(checkpoint.folder.join(file)).is_ok_and(|bytes| bytes.trim_ascii().starts_with(b"{"));
    let has_tokenizer = checkpoint.has(TOKENIZER) || TOKENIZER_PARTS.iter().all(|file| checkpoint.has(file));
    let has_weights = |files: Vec<String>| files.iter().all(|file| is_safetensors(&checkpoint.folder.join(file)));
    is_json(CONFIG) && has_tokenizer && checkpoint.weight_files().is_ok_and(has_weights)
}

/// A careless client may have stored an error page under the name of the weights, and it is then fetched again.
fn is_safetensors(path: &Path) -> bool {
    let mut start = [0; 9];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start.ends_with(b"\0\0\0\0{")
}

impl Repository<'_> {
    /// The weights come last, so that a folder which has them has everything.
    fn download(&self, revision: &str, kinds: &[&str]) -> Result<Checkpoint, Error> {
        let commit = self.get(CONFIG, revision)?.ok_or_else(|| {
            Error::new(self.name, "no such folder, and the hub has no such model, or none with a config.json")
        })?;
        let checkpoint = self.checkpoint(commit.clone());
        checkpoint.check_kind(kinds)?;
        let get = |file: &str| self.get(file, &commit);
        let settings: &[&str] = if kinds == bert::KINDS { &SENTENCE_SETTINGS } else { &["generation_config.json"] };
        settings.iter().try_for_each(|file| get(file).map(drop))?;
        if get(TOKENIZER)?.is_none() {
            TOKENIZER_PARTS.iter().try_for_each(|file| get(file).map(drop))?;
        }
        if get(WEIGHTS)?.is_none() && get(SHARD_INDEX)?.is_some() {
            checkpoint.weight_files()?.iter().try_for_each(|file| get(file).map(drop))?;
        }
        Ok(checkpoint)
    }

    fn checkpoint(&self, commit: String) -> Checkpoint {
        Checkpoint { name: self.name.to_owned(), folder: self.cache.snapshot(&commit), commit: Some(commit) }
    }

    /// The commit whose snapshot now has the file, or `None` where the model has no such file.
    fn get(&self, file: &str, revision: &str) -> Result<Option<String>, Error> {
        let mut waits = WAITS.into_iter();
        loop {
            let cause = match self.attempt(file, revision) {
                Ok(commit) => return Ok(Some(commit)),
                Err(FetchError::NoFile) => return Ok(None),
                Err(error @ (FetchError::NoModel | FetchError::NoRevision)) => error.to_string(),
                Err(error) => {
                    if let Some(wait) = waits.next().filter(|_| error.is_passing()) {
                        std::thread::sleep(wait);
                        continue;
                    }
                    format!("it is not in the Hugging Face cache, and {file} cannot be fetched: {error}")
                }
            };
            return Err(Error::new(self.name, cause));
        }
    }

    fn attempt(&self, file: &str, revision: &str) -> Result<String, FetchError> {
        let entry = self.client.entry(&self.client.url(self.id, revision, file))?;
        let _lock = self.cache.lock(&entry.etag)?;
        let is_there = |path: &Path| path.metadata().is_ok_and(|it| entry.size.is_none_or(|size| size == it.len()));
        if !is_there(&self.cache.snapshot(&entry.commit).join(file)) {
            if !is_there(&self.cache.blob(&entry.etag)) {
                self.store(file, &entry)?;
            }
            self.cache.link(&entry.etag, &entry.commit, file)?;
        }
        self.cache.set_commit(revision, &entry.commit)?;
        Ok(entry.commit)
    }

    /// The blob gets its name only once it is checked.
    fn store(&self, file: &str, entry: &Entry) -> Result<(), FetchError> {
        let blob = self.cache.blob(&entry.etag);
        cache::create_parent(&blob)?;
        // The name is fixed, so that what an interrupted run leaves is overwritten by the next.
        let draft = tempfile::TempPath::try_from_path(blob.with_extension("incomplete"))?;
        let mut out = File::create(&draft)?;
        let tell = |done| self.downloads.iter().for_each(|tell| tell(file, done, entry.size.unwrap_or(done)));
        self.client.download(&self.client.url(self.id, &entry.commit, file), entry, &mut out, &tell)?;
        out.sync_all()?;
        Ok(draft.persist(blob).map_err(|error| error.error)?)
    }
}
