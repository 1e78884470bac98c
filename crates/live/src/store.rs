//! One SQLite file for recordings, their logs and their audio. What a call has returned from is on disk.

use std::path::Path;
use std::sync::MutexGuard;

use misheard_server::Database;
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;

use crate::error::{ApiError, Result, StartError};
use crate::log::{Entry, EntryKind, Recording, SettingsChange};

const TABLES: &str = "
    CREATE TABLE recordings (id TEXT PRIMARY KEY, about TEXT NOT NULL);
    CREATE TABLE entries (
        recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, number INTEGER NOT NULL,
        correction TEXT UNIQUE, entry TEXT NOT NULL, PRIMARY KEY (recording, number));
    CREATE TABLE audio (
        recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, first_byte INTEGER NOT NULL,
        pcm BLOB NOT NULL, PRIMARY KEY (recording, first_byte));";
/// Version 2, which also has kinds of entry that version 1 cannot read. `captioned` is the byte of audio at which the
/// captioner last finished. Version 1 had captioned everything, unless its last status says otherwise.
const SOURCES_AND_PROGRESS: &str = "
    CREATE TABLE sources (
        recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, name TEXT NOT NULL,
        first_byte INTEGER NOT NULL, has_finished INTEGER NOT NULL, UNIQUE (recording, name));
    CREATE INDEX key_starts ON recordings (substr(about ->> 'listenerKey', 1, 10));
    ALTER TABLE recordings ADD captioned INTEGER NOT NULL DEFAULT 0;
    UPDATE recordings
    SET captioned = (SELECT coalesce(max(first_byte + length(pcm)), 0) FROM audio WHERE recording = id)
    WHERE (SELECT entry ->> 'state' = 'idle' AND entry ->> 'message' = '' FROM entries
        WHERE recording = id AND entry ->> 'kind' = 'status' ORDER BY number DESC LIMIT 1)";

/// One sender's unbroken run of audio, over however many connections.
pub(crate) struct StoredSource {
    pub name: String,
    pub first_byte: i64,
    pub has_finished: bool,
}

pub(crate) struct Store(pub Database);

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| ApiError::internal(format!("the database holds a damaged row: {error}")))
}

impl Store {
    pub fn open_database(folder: &Path) -> Result<Database, StartError> {
        Database::open(folder, "misheard.sqlite", &[TABLES, SOURCES_AND_PROGRESS])
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.connection()
    }

    pub fn create(&self, recording: &Recording) -> Result<()> {
        let about = serde_json::to_string(recording).map_err(ApiError::internal)?;
        self.connection().execute("INSERT INTO recordings (id, about) VALUES (?, ?)", [&recording.id, &about])?;
        Ok(())
    }

    /// Newest first.
    pub fn recordings(&self) -> Result<Vec<Recording>> {
        self.rows("SELECT about FROM recordings ORDER BY rowid DESC", [])
    }

    pub fn recording(&self, id: &str) -> Result<Option<Recording>> {
        Ok(self.rows("SELECT about FROM recordings WHERE id = ?", [id])?.pop())
    }

    pub fn entries(&self, id: &str) -> Result<Vec<Entry>> {
        self.rows("SELECT entry FROM entries WHERE recording = ? ORDER BY number", [id])
    }

    /// Most entries are drafts, which the transcript does not need.
    pub fn entries_but_drafts(&self, id: &str) -> Result<Vec<Entry>> {
        let query =
            r#"SELECT entry FROM entries WHERE recording = ? AND NOT instr(entry, '"kind":"draft"') ORDER BY number"#;
        self.rows(query, [id])
    }

    /// `start` is the first ten digits of its listeners' key.
    pub fn recording_with_key(&self, start: &str) -> Result<Option<Recording>> {
        Ok(self.rows("SELECT about FROM recordings WHERE substr(about ->> 'listenerKey', 1, 10) = ?", [start])?.pop())
    }

    fn rows<T: DeserializeOwned>(&self, query: &str, values: impl rusqlite::Params) -> Result<Vec<T>> {
        let rows: Vec<String> =
            self.connection().prepare(query)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?;
        rows.iter().map(|row| parse(row)).collect()
    }

    pub fn recording_of_correction(&self, id: &str) -> Result<Option<String>> {
        Ok(self
            .connection()
            .query_row("SELECT recording FROM entries WHERE correction = ?", [id], |row| row.get(0))
            .optional()?)
    }

    /// All or none. Gives the entries as they will be read back, with their numbers rounded.
    pub fn append(&self, id: &str, count_before: usize, entries: &[Entry]) -> Result<Vec<Entry>> {
        let mut connection = self.connection();
        let mut stored = Vec::new();
        let transaction = connection.transaction()?;
        for (number, entry) in (count_before as i64 + 1..).zip(entries) {
            let correction =
                if let EntryKind::Correction(correction) = &entry.kind { Some(&correction.id) } else { None };
            let json = serde_json::to_string(entry).map_err(ApiError::internal)?;
            transaction.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", params![id, number, correction, json])?;
            // The list of recordings reads no logs.
            if let EntryKind::Settings { change: SettingsChange { title: Some(title), .. }, .. } = &entry.kind {
                let rename = "UPDATE recordings SET about = json_set(about, '$.title', ?) WHERE id = ?";
                transaction.execute(rename, [title, id])?;
            }
            stored.push(parse(&json)?);
        }
        transaction.commit()?;
        Ok(stored)
    }

    pub fn audio_bytes(&self, id: &str) -> Result<i64> {
        let query = "SELECT first_byte + length(pcm) FROM audio WHERE recording = ? ORDER BY first_byte DESC LIMIT 1";
        Ok(self.connection().query_row(query, [id], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    pub fn add_audio(&self, id: &str, first_byte: i64, pcm: &[u8]) -> Result<()> {
        self.connection().execute("INSERT INTO audio VALUES (?, ?, ?)", params![id, first_byte, pcm])?;
        Ok(())
    }

    /// The rest of the piece that holds this byte.
    pub fn audio(&self, id: &str, first_byte: i64) -> Result<Vec<u8>> {
        let query = "SELECT substr(pcm, ?2 - first_byte + 1) FROM audio WHERE recording = ?1 AND first_byte <= ?2
            ORDER BY first_byte DESC LIMIT 1";
        Ok(self.connection().query_row(query, params![id, first_byte], |row| row.get(0))?)
    }

    pub fn captioned_bytes(&self, id: &str) -> Result<i64> {
        Ok(self.connection().query_row("SELECT captioned FROM recordings WHERE id = ?", [id], |row| row.get(0))?)
    }

    pub fn set_captioned_bytes(&self, id: &str, bytes: i64) -> Result<()> {
        self.connection().execute("UPDATE recordings SET captioned = ? WHERE id = ?", params![bytes, id])?;
        Ok(())
    }

    /// The ids of the recordings whose captioner was stopped before the end of their audio.
    pub fn uncaptioned(&self) -> Result<Vec<String>> {
        let query = "SELECT id FROM recordings WHERE captioned <
            (SELECT first_byte + length(pcm) FROM audio WHERE recording = id ORDER BY first_byte DESC LIMIT 1)";
        Ok(self.connection().prepare(query)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn last_source(&self, id: &str) -> Result<Option<StoredSource>> {
        let query =
            "SELECT name, first_byte, has_finished FROM sources WHERE recording = ? ORDER BY rowid DESC LIMIT 1";
        let source = |row: &rusqlite::Row| {
            Ok(StoredSource { name: row.get(0)?, first_byte: row.get(1)?, has_finished: row.get(2)? })
        };
        Ok(self.connection().query_row(query, [id], source).optional()?)
    }

    pub fn has_source(&self, id: &str, name: &str) -> Result<bool> {
        Ok(self.connection().prepare("SELECT 1 FROM sources WHERE recording = ? AND name = ?")?.exists([id, name])?)
    }

    /// One that comes back keeps its first byte.
    pub fn begin_source(&self, id: &str, name: &str, first_byte: i64) -> Result<()> {
        let upsert = "INSERT INTO sources VALUES (?, ?, ?, 0) ON CONFLICT DO UPDATE SET has_finished = 0";
        self.connection().execute(upsert, params![id, name, first_byte])?;
        Ok(())
    }

    pub fn finish_source(&self, id: &str, name: &str) -> Result<()> {
        self.connection()
            .execute("UPDATE sources SET has_finished = 1 WHERE recording = ? AND name = ?", [id, name])?;
        Ok(())
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        let connection = self.connection();
        connection.execute("DELETE FROM recordings WHERE id = ?", [id])?;
        Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }
}
