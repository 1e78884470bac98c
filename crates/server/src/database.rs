//! A SQLite file that one server holds. What a transaction has returned from survives a crash or a power cut.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

use crate::error::StartError;

/// A deleted row is overwritten. On macOS, only `fullfsync` empties the drive's own cache.
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;";

/// Clones share one connection.
#[derive(Clone)]
pub struct Database {
    connection: Arc<Mutex<Connection>>,
    /// Keeps a second server out. SQLite's own exclusive lock would keep readers out too.
    _lock: Option<Arc<File>>,
}

fn lock(database: &Path) -> Result<Arc<File>, StartError> {
    let path = database.with_extension("lock");
    let file = File::create(&path).map_err(|error| StartError::Folder(path.clone(), error))?;
    match file.try_lock() {
        Ok(()) => Ok(Arc::new(file)),
        Err(TryLockError::WouldBlock) => Err(StartError::InUse(database.to_owned())),
        Err(TryLockError::Error(error)) => Err(StartError::Folder(path, error)),
    }
}

impl Database {
    /// Makes the folder, for its owner alone, and the file. `migrations[n]` is the SQL that takes version `n` to
    /// `n + 1`, so the first makes the tables. Each runs in a transaction.
    pub fn open(folder: &Path, name: &str, migrations: &[&str]) -> Result<Self, StartError> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).map_err(|error| StartError::Folder(folder.to_owned(), error))?;
        let path = folder.join(name);
        Self::connect(&path, migrations, Some(lock(&path)?))
    }

    /// For reading a file that a server may be using.
    pub fn open_to_read(path: &Path, migrations: &[&str]) -> Result<Self, StartError> {
        path.metadata().map_err(|error| StartError::Folder(path.to_owned(), error))?;
        Self::connect(path, migrations, None)
    }

    fn connect(path: &Path, migrations: &[&str], mut held: Option<Arc<File>>) -> Result<Self, StartError> {
        let refusal = |error: rusqlite::Error| match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseBusy) => StartError::InUse(path.to_owned()),
            _ => StartError::Database(path.to_owned(), error),
        };
        let connection = Connection::open(path).map_err(refusal)?;
        connection.execute_batch(PRAGMAS).map_err(refusal)?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(refusal)?;
        let Some(pending) = migrations.get(version as usize..) else {
            return Err(StartError::LaterVersion(path.to_owned(), version.into()));
        };
        if held.is_none() && !pending.is_empty() {
            held = Some(lock(path)?);
        }
        for (next, sql) in (version + 1..).zip(pending) {
            let batch = format!("BEGIN; {sql}; PRAGMA user_version = {next}; COMMIT;");
            connection.execute_batch(&batch).map_err(refusal)?;
        }
        Ok(Self { connection: Arc::new(Mutex::new(connection)), _lock: held })
    }

    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves the write-ahead log into the file, so that a copy of that file alone is whole.
    pub fn checkpoint(&self) -> rusqlite::Result<()> {
        self.connection().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE t (a); INSERT INTO t VALUES (1);";
    const SECOND: &str = "ALTER TABLE t ADD b DEFAULT 2";

    #[test]
    fn an_earlier_version_is_migrated_and_a_later_one_refused() {
        let folder = tempfile::tempdir().unwrap();
        drop(Database::open(folder.path(), "a", &[FIRST]).unwrap());
        let database = Database::open(folder.path(), "a", &[FIRST, SECOND]).unwrap();
        assert_eq!(database.connection().query_row("SELECT sum(a + b) FROM t", [], |row| row.get(0)), Ok(3));
        drop(database);
        assert!(matches!(Database::open(folder.path(), "a", &[FIRST]), Err(StartError::LaterVersion(_, 2))));
    }

    #[test]
    fn a_second_server_is_refused_and_a_reader_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let _server = Database::open(folder.path(), "a", &[FIRST]).unwrap();
        assert!(matches!(Database::open(folder.path(), "a", &[FIRST]), Err(StartError::InUse(_))));
        let path = folder.path().join("a");
        let reader = Database::open_to_read(&path, &[FIRST]).unwrap();
        assert_eq!(reader.connection().query_row("SELECT a FROM t", [], |row| row.get(0)), Ok(1));
        assert!(matches!(Database::open_to_read(&path, &[FIRST, SECOND]), Err(StartError::InUse(_))));
    }

    #[test]
    fn after_a_checkpoint_the_file_alone_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(folder.path(), "a", &[FIRST]).unwrap();
        database.checkpoint().unwrap();
        std::fs::copy(folder.path().join("a"), folder.path().join("b")).unwrap();
        let copy = Connection::open(folder.path().join("b")).unwrap();
        assert_eq!(copy.query_row("SELECT a FROM t", [], |row| row.get(0)), Ok(1));
    }
}
