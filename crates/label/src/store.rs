//! The database of labels. Versions and takes are only ever added. What a call has returned from is on disk.
//!
//! Every version of its format must stay readable; `checks/label/version-1` holds one of the first.

use std::path::Path;
use std::sync::MutexGuard;

use misheard_server::{ApiError, Database, Result};
use rusqlite::Connection;

use crate::Error;

const FILE: &str = "labels.sqlite";
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE project (id TEXT NOT NULL);
    INSERT INTO project VALUES (lower(hex(randomblob(16))));
    CREATE TABLE clips (id TEXT PRIMARY KEY, audio TEXT NOT NULL);
    CREATE TABLE claims (clip TEXT PRIMARY KEY, person TEXT NOT NULL, device TEXT NOT NULL, expires INTEGER NOT NULL);
    CREATE TABLE versions (
        number INTEGER PRIMARY KEY, request TEXT UNIQUE, at TEXT NOT NULL DEFAULT (strftime('%FT%TZ')),
        clip TEXT NOT NULL, person TEXT NOT NULL, pass TEXT NOT NULL, action TEXT NOT NULL,
        text TEXT NOT NULL, mark TEXT);
    CREATE TABLE takes (
        number INTEGER PRIMARY KEY, request TEXT UNIQUE, at TEXT NOT NULL DEFAULT (strftime('%FT%TZ')),
        prompt TEXT NOT NULL, text TEXT NOT NULL, speaker TEXT NOT NULL, accent TEXT NOT NULL, condition TEXT NOT NULL,
        seconds REAL, wav BLOB)"];

#[derive(Clone)]
pub struct Store {
    pub(crate) database: Database,
    /// Tells this folder from another that is later served at the same address.
    pub(crate) project: String,
}

impl Store {
    /// For a server, which keeps others out.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::of(Database::open(folder, FILE, &MIGRATIONS)?)
    }

    /// For an export, which may run beside a server.
    pub fn open_to_read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        if !path.exists() {
            let cause = "no labels are kept here; give --data the folder that the pages were served with";
            return Err(misheard_formats::Error::file(&misheard_formats::label(folder), cause).into());
        }
        Self::of(Database::open_to_read(&path, &MIGRATIONS)?)
    }

    fn of(database: Database) -> Result<Self, Error> {
        let project = database.connection().query_row("SELECT id FROM project", [], |row| row.get(0))?;
        Ok(Self { database, project })
    }

    pub(crate) fn connection(&self) -> MutexGuard<'_, Connection> {
        self.database.connection()
    }

    pub(crate) fn rows<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        convert: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        self.connection().prepare(query)?.query_map(values, convert)?.collect()
    }

    /// A page that stayed open must not save its work among another project's.
    pub(crate) fn check_project(&self, project: &str) -> Result<()> {
        if project == self.project {
            return Ok(());
        }
        Err(ApiError::conflict("the server now has another folder of labels than the one that this page began with"))
    }
}
