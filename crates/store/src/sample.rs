//! A sample's manifest: JSON Lines with a row for each clip to label. Every row also says, under `sample`, how the
//! sample was drawn, so that the file is a plain manifest to any other reader and its rows may be reordered.
//! The samples of pools that share no recording, such as each week's, may be joined into one file.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use misheard_formats::Lines;
use misheard_sampling::Budget;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, StoredFormat, fault};

const FORMAT: StoredFormat = StoredFormat {
    name: "sample",
    tag: "misheard-sample",
    version: 1,
    remedy: "give the file that misheard sample wrote",
};
const ORIGIN: &str = "sample";
/// Far more than a row has before its tag.
const OPENING_BYTES: u64 = 16 << 10;

pub struct Sample {
    /// `None` for one that was drawn by another tool, of which only ids and probabilities are needed.
    pub origin: Option<SampleOrigin>,
    pub rows: Vec<SampleRow>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct SampleRow {
    #[serde(deserialize_with = "text_or_number")]
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio_filepath: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    pub probability: f64,
    #[serde(flatten)]
    pub columns: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct SampleOrigin {
    pub pool: SampledPool,
    pub sources: PoolSources,
    /// The first draw, then each extension. None, where samples were joined.
    pub rounds: Vec<SampleRound>,
}

#[derive(Deserialize, Serialize)]
struct Header {
    format: String,
    version: u32,
    rows: usize,
    #[serde(flatten)]
    origin: SampleOrigin,
}

/// The rows of one sample in a file.
struct Part {
    stored: Option<Value>,
    header: Option<Header>,
    rows: usize,
}

/// The sum of the hashes of a pool's ids. So their order does not matter, and the digests of two pools add.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct IdsDigest(u64);

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct SampledPool {
    pub recordings: usize,
    pub ids: IdsDigest,
    /// More than `recordings` where any was cut.
    pub clips: usize,
}

/// Where the pool was read from, and how. In the file, paths start at its folder.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct PoolSources {
    pub hypotheses: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hyp_format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id_column: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hyp_column: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub name: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lang: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct SampleRound {
    pub budget: Budget,
    pub by: Vec<String>,
    pub seed: u64,
}

impl IdsDigest {
    pub fn of<'a>(ids: impl Iterator<Item = &'a str>) -> Self {
        let hash = |id: &str| *blake3::hash(id.as_bytes()).as_bytes().first_chunk().expect("a hash has 32 bytes");
        Self(ids.map(hash).map(u64::from_le_bytes).fold(0, u64::wrapping_add))
    }
}

impl TryFrom<String> for IdsDigest {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).map(Self)
    }
}

impl From<IdsDigest> for String {
    fn from(digest: IdsDigest) -> Self {
        format!("{:016x}", digest.0)
    }
}

impl Part {
    fn is_of_another_pool(&self, other: &Self) -> bool {
        self.header.as_ref().zip(other.header.as_ref()).is_some_and(|(a, b)| a.origin.pool.ids != b.origin.pool.ids)
    }
}

impl SampleOrigin {
    pub fn is_joined(&self) -> bool {
        self.rounds.is_empty()
    }

    /// If the pools overlap, no hypotheses will match the result.
    fn joined(self, other: Self) -> Self {
        let pool = SampledPool {
            recordings: self.pool.recordings.saturating_add(other.pool.recordings),
            ids: IdsDigest(self.pool.ids.0.wrapping_add(other.pool.ids.0)),
            clips: self.pool.clips.saturating_add(other.pool.clips),
        };
        let lang = self.sources.lang.filter(|lang| Some(lang) == other.sources.lang.as_ref());
        Self { pool, sources: PoolSources { lang, ..PoolSources::default() }, rounds: Vec::new() }
    }
}

impl PoolSources {
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.hypotheses.iter_mut().chain(&mut self.meta).chain(&mut self.audio)
    }
}

impl SampleRow {
    /// The keys that no other column may take.
    pub const KEYS: [&str; 6] = ["id", "audio_filepath", "offset", "duration", "probability", ORIGIN];
}

impl Sample {
    /// Whether `misheard sample` wrote this file. Only its opening is read.
    pub fn is_at(path: &Path) -> bool {
        let mut opening = Vec::new();
        let read = |file: File| file.take(OPENING_BYTES).read_to_end(&mut opening);
        path.is_file()
            && File::open(path).and_then(read).is_ok()
            && String::from_utf8_lossy(&opening).contains(FORMAT.tag)
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let label = path.display().to_string();
        let mut lines = Lines::open(path)?;
        let mut rows = Vec::new();
        let mut first_lines = HashMap::new();
        let mut parts = Vec::<Part>::new();
        while let Some(text) = lines.next_line()? {
            if text.trim().is_empty() {
                continue;
            }
            let row = serde_json::from_str::<Map<String, Value>>(text);
            let line = lines.number();
            let at = |cause: String| Error::at(&label, line, cause);
            let damaged = |why| at(format!("this is not a row of a sample ({why}); {}", FORMAT.remedy));
            let mut row = row.map_err(damaged)?;
            let stored = row.shift_remove(ORIGIN);
            if let Some(part) = parts.iter_mut().find(|part| part.stored == stored) {
                part.rows += 1;
            } else {
                let header = stored.as_ref().map(|stored| FORMAT.parse(path, &stored.to_string())).transpose()?;
                let part = Part { stored, header, rows: 1 };
                if !parts.iter().all(|earlier| earlier.is_of_another_pool(&part)) {
                    let remedy = "add to the sample of one pool with misheard sample --extend";
                    return Err(at(format!("this row is of another sample; {remedy}")));
                }
                parts.push(part);
            }
            let row: SampleRow = serde_json::from_value(row.into()).map_err(damaged)?;
            if !(f64::EPSILON..=1.0).contains(&row.probability) {
                return Err(at(format!("the probability is {}, and must be above 0 and at most 1", row.probability)));
            } else if let Some(first) = first_lines.insert(row.id.clone(), line) {
                return Err(at(format!("the id {:?} is on line {first} too", row.id)));
            }
            rows.push(row);
        }
        if rows.is_empty() {
            return Err(fault(path, "there are no rows"));
        }
        for Part { header, rows, .. } in &parts {
            if let Some(drawn) = header.as_ref().map(|header| header.rows).filter(|drawn| drawn != rows) {
                let remedy = "restore it, and skip a clip by leaving it out of the references";
                return Err(fault(path, format!("{drawn} clips were drawn, and this has {rows}; {remedy}")));
            }
        }
        let mut origin = parts.into_iter().filter_map(|part| Some(part.header?.origin)).reduce(SampleOrigin::joined);
        let folder = path.parent().unwrap_or(Path::new(""));
        origin.iter_mut().flat_map(|origin| origin.sources.paths()).for_each(|path| *path = folder.join(&path));
        Ok(Self { origin, rows })
    }

    /// The rows as they are stored at `path`. What lies under its folder is named from there, so that the folder can
    /// move, and all else by its absolute path.
    pub fn to_json(&self, path: Option<&Path>) -> Vec<Value> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let file = path.map(absolute);
        let stored = |path: &Path| {
            let whole = absolute(path);
            let within = file.as_deref().and_then(Path::parent).and_then(|folder| whole.strip_prefix(folder).ok());
            within.unwrap_or(&whole).to_string_lossy().into_owned()
        };
        let header = self.origin.clone().map(|mut origin| {
            origin.sources.paths().for_each(|path| *path = stored(path).into());
            let header = Header { format: FORMAT.tag.into(), version: FORMAT.version, rows: self.rows.len(), origin };
            serde_json::json!(header)
        });
        let as_stored = |row: &SampleRow| {
            let mut row = row.clone();
            let audio = row.audio_filepath.iter_mut().filter(|audio| !audio.contains("://"));
            audio.for_each(|audio| *audio = stored(Path::new(audio)));
            row.columns.extend(header.clone().map(|header| (ORIGIN.to_owned(), header)));
            serde_json::json!(row)
        };
        self.rows.iter().map(as_stored).collect()
    }
}

/// pandas turns ids that are all digits into numbers.
fn text_or_number<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(serde::de::Error::custom("the id must be text")),
    }
}
