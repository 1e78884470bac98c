//! The formats, and what a file's name says.

use std::path::Path;

use misheard_timed::TimedFormat;

/// A way of laying out transcripts in a file.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, strum::EnumString, strum::Display, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Kaldi,
    Lines,
    Document,
    Trn,
    Csv,
    Tsv,
    Jsonl,
    Json,
    Xlsx,
    Parquet,
    Stm,
    Ctm,
    Seglst,
    Srt,
    Vtt,
    Nlp,
    Rttm,
    TextGrid,
    Eaf,
    Turns,
    Icefall,
}

const TIMED: [(Format, TimedFormat); 11] = [
    (Format::Stm, TimedFormat::Stm),
    (Format::Ctm, TimedFormat::Ctm),
    (Format::Seglst, TimedFormat::Seglst),
    (Format::Srt, TimedFormat::Srt),
    (Format::Vtt, TimedFormat::Vtt),
    (Format::Nlp, TimedFormat::Nlp),
    (Format::Rttm, TimedFormat::Rttm),
    (Format::TextGrid, TimedFormat::TextGrid),
    (Format::Eaf, TimedFormat::Elan),
    (Format::Turns, TimedFormat::Turns),
    (Format::Json, TimedFormat::Json),
];

impl Format {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "ndjson" | "jsonlines" => Some(Self::Jsonl),
            "xlsm" => Some(Self::Xlsx),
            other => other.parse().ok(),
        }
    }

    pub(crate) fn of_timed(timed: TimedFormat) -> Option<Self> {
        TIMED.iter().find(|pair| pair.1 == timed).map(|pair| pair.0)
    }

    pub(crate) fn timed(self) -> Option<TimedFormat> {
        TIMED.iter().find(|pair| pair.0 == self).map(|pair| pair.1)
    }

    pub(crate) fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Json | Self::Xlsx | Self::Parquet | Self::Icefall)
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn without_gzip(path: &Path) -> &Path {
    path.file_stem().filter(|_| is_gzip(path)).map_or(path, Path::new)
}

/// In lower case, and looking past `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    without_gzip(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn stem(path: &Path) -> String {
    if is_stdin(path) {
        return "stdin".to_owned();
    }
    without_gzip(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file's name in messages.
pub fn label(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}
