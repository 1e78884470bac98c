//! Checking that parts make one whole run, and adding their rows up again.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use misheard_core::{Merge, Method, Outcome, Results, Row, Scored};
use serde_json::json;

use super::{FORMAT, MANIFEST, Manifest, PART, ROWS, checksum};
use crate::{Error, Provenance, Shard, fault};

const DAMAGED: &str = FORMAT.remedy;

struct Part {
    folder: PathBuf,
    manifest: Manifest,
}

/// All the parts of one run, in the order of their shards.
pub struct Parts(Vec<Part>);

impl Parts {
    pub fn is_part(path: &Path) -> bool {
        [MANIFEST, ROWS].iter().any(|name| path.join(name).exists())
    }

    /// Fails unless `folders` hold each shard of one run once, undamaged.
    pub fn open(folders: &[PathBuf]) -> Result<Self, Error> {
        let mut parts = folders.iter().map(|folder| Part::open(folder)).collect::<Result<Vec<_>, _>>()?;
        parts.sort_by_key(|part| part.manifest.shard.number);
        let first = parts.first().ok_or_else(|| Error::Mismatch("there are no parts".into()))?;
        for Part { folder, manifest } in &parts {
            if let Some(cause) = difference(manifest, &first.manifest) {
                let one = folder.display();
                let other = first.folder.display();
                return Err(Error::Mismatch(format!("{one} and {other} are not parts of one run: {cause}")));
            }
        }
        Shard::check_whole(&Vec::from_iter(parts.iter().map(|part| (part.folder.as_path(), part.manifest.shard))))?;
        for Part { folder, manifest } in &parts {
            let rows = folder.join(ROWS);
            if checksum(&rows).map_err(|error| fault(&rows, error))? != manifest.checksum {
                return Err(fault(&rows, format!("this is not what shard {} wrote; {DAMAGED}", manifest.shard)));
            }
        }
        Ok(Self(parts))
    }

    pub fn systems(&self) -> &[String] {
        &self.0[0].manifest.systems
    }

    pub fn method(&self) -> &Method {
        &self.0[0].manifest.method
    }

    /// That of the first shard. The others can differ only in how their paths were spelled.
    pub fn provenance(&self) -> &Provenance {
        &self.0[0].manifest.provenance
    }

    /// Gives `sink` every row in the order of the set, as [`misheard_core::Run::score`] does.
    pub fn merge(&self, mut sink: impl FnMut(&Row, &[Scored]) -> Result<(), Error>) -> Result<Outcome, Error> {
        let open = |part: &Part| {
            let path = part.folder.join(ROWS);
            Ok((BufReader::new(File::open(&path).map_err(|error| fault(&path, error))?), path))
        };
        let mut files = self.0.iter().map(open).collect::<Result<Vec<_>, Error>>()?;
        let mut merge = Merge::new(self.method(), self.systems());
        let mut line = String::new();
        for place in 0..self.0[0].manifest.set.rows {
            let (file, path) = &mut files[place % self.0.len()];
            let damaged = |cause: &dyn std::fmt::Display| {
                Error::at(&path.to_string_lossy(), place / self.0.len() + 1, format!("{cause}; {DAMAGED}"))
            };
            line.clear();
            file.read_line(&mut line).map_err(|error| damaged(&error))?;
            let (row, results): (Row, Results) = serde_json::from_str(&line).map_err(|error| damaged(&error))?;
            merge.add(&row, &results).map_err(|error| damaged(&error))?;
            sink(&row, &results.scored)?;
        }
        for (file, path) in &mut files {
            if !file.fill_buf().map_err(|error| fault(path, error))?.is_empty() {
                return Err(fault(path, format!("there are more rows than {MANIFEST} says; {DAMAGED}")));
            }
        }
        Ok(merge.finish())
    }
}

impl Part {
    fn open(folder: &Path) -> Result<Self, Error> {
        PART.recover(folder)?;
        Ok(Self { folder: folder.to_owned(), manifest: FORMAT.read(&folder.join(MANIFEST))? })
    }
}

/// The first thing that keeps two parts from being of one run.
fn difference(one: &Manifest, other: &Manifest) -> Option<String> {
    let both = [one, other];
    let [systems, other_systems] = both.map(|part| part.systems.join(", "));
    let [signature, other_signature] = both.map(|part| &part.method.signature);
    let [asked, other_asked] = both.map(|part| json!(part.method.asked));
    let [set, other_set] = both.map(|part| &part.set);
    let setting = asked.as_object()?.iter().find(|&(name, value)| other_asked[name] != *value);
    let mut hypotheses = one.systems.iter().zip(set.hypotheses.iter().zip(&other_set.hypotheses));

    Some(if one.method.signature != other.method.signature {
        format!("their signatures differ\n  {signature}\n  {other_signature}")
    } else if let Some((name, value)) = setting {
        format!("their settings differ, with --{} {value} and {}", name.replace('_', "-"), other_asked[name])
    } else if one.systems != other.systems {
        format!("their systems differ\n  {systems}\n  {other_systems}")
    } else if set.rows != other_set.rows {
        format!("their references differ, with {} and {} rows", set.rows, other_set.rows)
    } else if set.references != other_set.references {
        "their references differ, in ids, text or order".into()
    } else if let Some((system, _)) = hypotheses.find(|(_, (one, other))| one != other) {
        format!("their hypotheses of {system} differ")
    } else if one.provenance.extra != other.provenance.extra {
        "their hypotheses differ, in the rows that have no reference".into()
    } else if set.facts != other_set.facts {
        "their speakers, languages, terms, columns or training data differ".into()
    } else if one.provenance.frozen != other.provenance.frozen {
        "their references were not frozen by the same lock".into()
    } else {
        return None;
    })
}
