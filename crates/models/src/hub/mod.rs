//! Fetches a model into the Hugging Face cache. One that is there is used without a word to the network.

mod cache;
mod client;
mod files;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use self::cache::Cache;
use self::client::{Client, Entry, FetchError};
pub(crate) use self::files::FEATURE_SETTINGS;
use self::files::{TOKENIZER_PARTS, is_whole};
use self::settings::Settings;
use crate::checkpoint::{ADAPTER_CONFIG, ADAPTER_WEIGHTS, CONFIG, TOKENIZER, WEIGHTS};
use crate::{Checkpoint, Error};

/// Is told a file's name, the bytes that have come, and its size.
pub type Downloads<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);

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

impl Repository<'_> {
    /// The weights come last, so that a folder which has them has everything.
    fn download(&self, revision: &str, kinds: &[&str]) -> Result<Checkpoint, Error> {
        let config = self.get(CONFIG, revision)?;
        let commit = self.get(ADAPTER_CONFIG, config.as_deref().unwrap_or(revision))?.or(config).ok_or_else(|| {
            Error::new(self.name, "no such folder, and the hub has no such model, or none with a config.json")
        })?;
        let checkpoint = self.checkpoint(commit.clone());
        let get = |file: &str| Ok::<_, Error>(self.get(file, &commit)?.is_some());
        let get_first =
            |files: &[&str]| files.iter().try_fold(false, |has_one, file| Ok::<_, Error>(has_one || get(file)?));
        // The kind of an adapter is that of its base, which is not known yet.
        let own_kind = checkpoint.has(CONFIG).then(|| checkpoint.check_kind(kinds)).transpose()?;
        let kinds = own_kind.as_deref().map_or(kinds.to_vec(), |kind| vec![kind]);
        for file in BTreeSet::from_iter(kinds.into_iter().flat_map(files::settings)) {
            get(file)?;
        }
        if !get(TOKENIZER)? {
            TOKENIZER_PARTS.iter().try_for_each(|file| get(file).map(drop))?;
        }
        if own_kind.is_some() && get_first(&WEIGHTS)? {
            let files = checkpoint.weight_files()?;
            files.iter().filter(|file| !WEIGHTS.contains(&file.as_str())).try_for_each(|shard| get(shard).map(drop))?;
        } else {
            get_first(&ADAPTER_WEIGHTS)?;
        }
        Ok(checkpoint)
    }

    fn checkpoint(&self, commit: String) -> Checkpoint {
        Checkpoint {
            name: self.name.to_owned(),
            folder: self.cache.snapshot(&commit),
            commit: Some(commit),
            base: None,
        }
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
