//! Reads files made on the spot, through the public API.

#[cfg(all(feature = "parquet", feature = "xlsx"))]
mod books;
mod exports;
mod fuzz;
mod glm;
mod lists;
mod pairing;
mod systems;
mod tables;
mod text;
mod timed;

use std::path::PathBuf;

use misheard_core::{Row, Rows};
use misheard_formats::{Error, Input, InputOptions, InputReport};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

#[derive(Debug)]
struct Read {
    systems: Vec<String>,
    rows: Vec<Row>,
    report: InputReport,
}

impl Read {
    /// Each row as `id|reference|hypothesis…`, with `?` for a missing one.
    fn brief(&self) -> Vec<String> {
        let brief = |row: &Row| {
            let hypotheses = row.hypotheses.iter().map(|one| if one.missing { "?" } else { &one.transcript.text });
            [row.id.as_str(), &row.reference.text].into_iter().chain(hypotheses).collect::<Vec<_>>().join("|")
        };
        self.rows.iter().map(brief).collect()
    }

    #[track_caller]
    fn assert_warns(&self, part: &str) {
        assert!(self.report.warnings.iter().any(|warning| warning.contains(part)), "{:?}", self.report);
    }
}

fn read_paths(paths: &[PathBuf], options: &InputOptions) -> Result<Read, Error> {
    let mut input = Input::open(paths, options)?;
    let mut rows = vec![];
    let mut row = Row::default();
    while input.next_row(&mut row)? {
        rows.push(row.clone());
    }
    Ok(Read { systems: input.systems(), rows, report: input.finish()? })
}

fn read_with(files: &[(&str, &str)], options: &InputOptions) -> Result<Read, Error> {
    let folder = Folder::new();
    read_paths(&files.iter().map(|(name, text)| folder.write(name, text)).collect::<Vec<_>>(), options)
}

fn read(files: &[(&str, &str)]) -> Result<Read, Error> {
    read_with(files, &InputOptions::default())
}

fn pair(reference: &str, hypothesis: &str) -> Result<Read, Error> {
    read(&[("ref.txt", reference), ("hyp.txt", hypothesis)])
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
