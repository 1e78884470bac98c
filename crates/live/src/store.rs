//! One SQLite file for recordings, their logs and their audio. What a call has returned from is on disk.

use std::path::Path;
use std::sync::MutexGuard;

use misheard_server::Database;
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;

use crate::error::{ApiError, Result, StartError};
use crate::log::{Entry, EntryKind, Recording};

/// Of the tables, and of the JSON in them.
pub(crate) const VERSION: i64 = 1;
const TABLES: &str = "
    CREATE TABLE recordings (id TEXT PRIMARY KEY, about TEXT NOT NULL);
    CREATE TABLE entries (
        recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, number INTEGER NOT NULL,
        correction TEXT UNIQUE, entry TEXT NOT NULL, PRIMARY KEY (recording, number));
    CREATE TABLE audio (
        recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, first_byte INTEGER NOT NULL,
        pcm BLOB NOT NULL, PRIMARY KEY (recording, first_byte));";

pub(crate) struct Store(pub Database);

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| ApiError::internal(format!("the database holds a damaged row: {error}")))
}

impl Store {
    pub fn open_database(folder: &Path) -> Result<Database, StartError> {
        Database::open(folder, "misheard.sqlite", &[TABLES])
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.connection()
    }

    pub fn create(&self, recording: &Recording) -> Result<()> {
        let about = serde_json::to_string(recording).map_err(ApiError::internal)?;
        self.connection().execute("INSERT INTO recordings VALUES (?, ?)", [&recording.id, &about])?;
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

    pub fn delete(&self, id: &str) -> Result<()> {
        let connection = self.connection();
        connection.execute("DELETE FROM recordings WHERE id = ?", [id])?;
        Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }
}
