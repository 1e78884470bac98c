//! Recording references: speakers read prompts that were written beforehand.

mod export;
mod routes;

use std::collections::HashMap;

use misheard_formats::Prompt;
use rusqlite::params;
use serde::Deserialize;

pub use self::export::RecordingCounts;
pub(crate) use self::routes::routes;
use crate::{Store, fields};

pub struct Recording {
    store: Store,
    /// With their keys. A prompt whose text is changed has a new key, and so no takes.
    prompts: Vec<(String, Prompt)>,
    language: Option<String>,
}

/// A speaker reads every prompt once in each condition.
#[derive(Clone, Debug, Deserialize)]
struct Reader {
    speaker: String,
    accent: String,
    condition: String,
}

#[derive(Clone, Debug)]
pub struct Take {
    pub number: i64,
    at: String,
    prompt: String,
    text: String,
    reader: Reader,
    /// `None` where the speaker withdrew their earlier takes of the prompt.
    seconds: Option<f64>,
}

impl Recording {
    /// `language` holds for every prompt, in place of the rows' own.
    pub fn new(store: Store, prompts: Vec<Prompt>, language: Option<String>) -> Self {
        // A list may ask for one phrase several times.
        let mut repeats = HashMap::<String, usize>::new();
        let keyed = prompts.into_iter().map(|prompt| {
            let key = fields::key(&[prompt.id.as_deref().unwrap_or_default(), &prompt.text]);
            let count = repeats.entry(key.clone()).or_default();
            *count += 1;
            (fields::key(&[&key, &count.to_string()]), prompt)
        });
        Self { store, prompts: keyed.collect(), language }
    }

    /// Oldest first.
    pub fn takes(&self) -> rusqlite::Result<Vec<Take>> {
        let query = "SELECT number, at, prompt, text, speaker, accent, condition, seconds FROM takes ORDER BY number";
        self.store.rows(query, [], |row| {
            Ok(Take {
                number: row.get(0)?,
                at: row.get(1)?,
                prompt: row.get(2)?,
                text: row.get(3)?,
                reader: Reader { speaker: row.get(4)?, accent: row.get(5)?, condition: row.get(6)? },
                seconds: row.get(7)?,
            })
        })
    }

    /// The last take of each prompt by each speaker in each condition, unless it was withdrawn. Oldest first.
    fn standing_takes(&self) -> rusqlite::Result<Vec<Take>> {
        let slot = |take: &Take| [&take.prompt, &take.reader.speaker, &take.reader.condition].map(String::clone);
        let last: HashMap<_, _> = self.takes()?.into_iter().map(|take| (slot(&take), take)).collect();
        let mut takes = Vec::from_iter(last.into_values().filter(|take| take.seconds.is_some()));
        takes.sort_by_key(|take| take.number);
        Ok(takes)
    }

    /// As the speaker's device sent it.
    pub fn wav(&self, take: &Take) -> rusqlite::Result<Option<Vec<u8>>> {
        self.store.connection().query_row("SELECT wav FROM takes WHERE number = ?", [take.number], |row| row.get(0))
    }

    fn values(&self, column: &'static str) -> rusqlite::Result<Vec<String>> {
        let query = format!("SELECT DISTINCT {column} FROM takes WHERE {column} != '' ORDER BY {column}");
        self.store.rows(&query, [], |row| row.get(0))
    }

    /// "Quiet" and "quiet" would be two slices of a report, so the first spelling stands.
    fn as_first_spelt(&self, reader: &Reader) -> misheard_server::Result<Reader> {
        let spelt = |column, value: String| -> rusqlite::Result<String> {
            let folded = value.to_lowercase();
            Ok(self.values(column)?.into_iter().find(|known| known.to_lowercase() == folded).unwrap_or(value))
        };
        Ok(Reader {
            speaker: spelt("speaker", fields::required("speaker", &reader.speaker)?)?,
            accent: spelt("accent", fields::optional("accent", &reader.accent)?)?,
            condition: spelt("condition", fields::optional("condition", &reader.condition)?)?,
        })
    }

    /// `audio` is its seconds and its bytes. A page that had no answer sends `request` again, which changes nothing.
    fn add(
        &self,
        request: &str,
        (key, prompt): &(String, Prompt),
        reader: &Reader,
        audio: Option<(f64, &[u8])>,
    ) -> rusqlite::Result<()> {
        let (seconds, wav) = audio.unzip();
        self.store.connection().execute(
            "INSERT INTO takes (request, prompt, text, speaker, accent, condition, seconds, wav)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (request) DO NOTHING",
            params![request, key, prompt.text, reader.speaker, reader.accent, reader.condition, seconds, wav],
        )?;
        Ok(())
    }
}
