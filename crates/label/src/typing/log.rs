//! Versions and claims in the database.

use std::str::FromStr;

use rusqlite::types::Type;
use rusqlite::{Result, Row, params};

use super::history::{Action, Label, Version};
use super::queue::Holder;
use crate::Store;

fn named<T: FromStr<Err = strum::ParseError>>(row: &Row, column: usize) -> Result<T> {
    let name: String = row.get(column)?;
    name.parse().map_err(|_| rusqlite::Error::InvalidColumnType(column, name, Type::Text))
}

/// Oldest first, each with its clip's id and its time.
pub(super) fn versions(store: &Store) -> Result<Vec<(String, String, Version)>> {
    store.rows("SELECT clip, at, person, pass, action, text, mark FROM versions ORDER BY number", [], |row| {
        let mark = row.get::<_, Option<String>>(6)?.map(|_| named(row, 6)).transpose()?;
        let label = Label { text: row.get(5)?, mark };
        let version = Version { person: row.get(2)?, pass: named(row, 3)?, action: named(row, 4)?, label };
        Ok((row.get(0)?, row.get(1)?, version))
    })
}

/// The id and fingerprint of each clip that has a version.
pub(super) fn audio_of_clips(store: &Store) -> Result<Vec<(String, String)>> {
    store.rows("SELECT id, audio FROM clips", [], |row| Ok((row.get(0)?, row.get(1)?)))
}

/// False if `request` was stored before.
pub(super) fn add(
    store: &Store,
    clip: &str,
    fingerprint: Option<&str>,
    request: Option<&str>,
    Version { person, pass, action, label }: &Version,
) -> Result<bool> {
    let mut connection = store.connection();
    let transaction = connection.transaction()?;
    let added = transaction.execute(
        "INSERT INTO versions (request, clip, person, pass, action, text, mark) VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (request) DO NOTHING",
        params![
            request,
            clip,
            person,
            <&str>::from(pass),
            <&str>::from(action),
            label.text,
            label.mark.map(<&str>::from)
        ],
    )?;
    // Audio that was skipped as damaged may still be replaced.
    if let Some(fingerprint) = fingerprint.filter(|_| *action == Action::Saved) {
        transaction.execute("INSERT OR IGNORE INTO clips VALUES (?, ?)", [clip, fingerprint])?;
    }
    transaction.execute("DELETE FROM claims WHERE clip = ? AND person = ?", [clip, person])?;
    transaction.commit()?;
    Ok(added > 0)
}

/// Who has each clip, by its id. Claims are stored so that a restart gives nobody another person's clip.
pub(super) fn claims(store: &Store, now: i64) -> Result<Vec<(String, Holder)>> {
    let query = "SELECT clip, person, device FROM claims WHERE expires > ?";
    store.rows(query, [now], |row| Ok((row.get(0)?, Holder { person: row.get(1)?, device: row.get(2)? })))
}

/// In place of the holder's earlier claims.
pub(super) fn claim(store: &Store, Holder { person, device }: &Holder, clips: &[&str], expires: i64) -> Result<()> {
    let mut connection = store.connection();
    let transaction = connection.transaction()?;
    transaction.execute("DELETE FROM claims WHERE person = ? AND device = ?", [person, device])?;
    for clip in clips {
        let values = params![clip, person, device, expires];
        transaction.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)", values)?;
    }
    transaction.commit()
}
