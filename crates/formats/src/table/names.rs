//! The usual names of columns. Lists are in folded form, likeliest first.

pub(crate) type Names = &'static [&'static str];

#[rustfmt::skip]
pub(crate) const ID: Names = &[
    "id", "uttid", "utteranceid", "sampleid", "segmentid", "segid", "clipid", "audioid", "utt", "uid", "key", "fileid",
];
#[rustfmt::skip]
pub(crate) const AUDIO: Names = &[
    "audiofilepath", "audiopath", "audiofile", "audio", "path", "filepath", "file", "filename", "wav", "wavpath",
    "wavfilename", "audiourl",
];
#[rustfmt::skip]
pub(crate) const REFERENCE: Names = &[
    "reference", "references", "ref", "refs", "reftext", "referencetext", "referencetranscript", "groundtruth", "truth",
    "gt", "target", "targettext", "gold", "goldtext", "expected",
];
#[rustfmt::skip]
pub(crate) const HYPOTHESIS: Names = &[
    "hypothesis", "hypotheses", "hyp", "hyps", "hypo", "hyptext", "hypothesistext", "predtext", "prediction",
    "predictions", "pred", "predicted", "predictedtext", "predsentence", "predstr", "output", "asr", "asroutput",
    "asrtext", "asrtranscript",
];
/// Names that either side may have.
pub(crate) const TEXT: Names = &["text", "sentence", "transcript", "transcription"];
pub(crate) const SPEAKER: Names = &["speaker", "speakerid", "clientid", "spk", "spkid"];
pub(crate) const RECORDING: Names = &["recording", "recordingid", "recid", "sessionid"];
pub(crate) const LANGUAGE: Names = &["lang", "language", "locale"];
pub(crate) const START: Names = &["start", "starttime", "begintime", "begin"];
pub(crate) const END: Names = &["end", "endtime"];
pub(crate) const TERMS: Names = &["terms"];

const SYSTEM_PREFIXES: Names = &["hypothesis", "hyp", "prediction", "pred", "output", "asr"];
/// `hyp_len` and `asr_confidence` describe a hypothesis, and are not one.
#[rustfmt::skip]
const MEASURES: Names = &[
    "len", "length", "wer", "cer", "errors", "conf", "confidence", "score", "prob", "logprob", "lang", "language",
    "count", "words", "id", "time", "duration", "latency", "model", "name", "path", "file", "speaker", "intent",
];

/// A name without letter case or separators, so that `Pred Text` is `pred_text`.
pub(crate) fn fold(name: &str) -> String {
    name.chars().filter(|c| !c.is_whitespace() && !"_-".contains(*c)).flat_map(char::to_lowercase).collect()
}

/// What to do where no table has the column `name`.
pub fn remedy_for_column(name: &str) -> &'static str {
    match name.contains(':') {
        true => "a column of dates can be grouped by day, week or month, as in date:month",
        false => "a table given with --meta can add it",
    }
}

/// Every column that has one of the names.
pub(crate) fn all(columns: &[String], names: &[&str]) -> Vec<usize> {
    (0..columns.len()).filter(|&column| names.contains(&fold(&columns[column]).as_str())).collect()
}

/// The column with the likeliest of the names.
pub(crate) fn first(columns: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| columns.iter().position(|column| fold(column) == *name))
}

/// The columns that a name typed by the user means: those spelt just so, else those that fold alike.
pub(crate) fn typed(columns: &[String], name: &str) -> Vec<usize> {
    let exact: Vec<_> = (0..columns.len()).filter(|&column| columns[column] == name.trim()).collect();
    if exact.is_empty() { all(columns, &[&fold(name)]) } else { exact }
}

/// As [`typed`], but `speaker`, `lang` and `recording` are found under their other names too.
pub(crate) fn wanted(columns: &[String], name: &str) -> Option<usize> {
    typed(columns, name).first().copied().or_else(|| {
        let name = fold(name);
        first(columns, [SPEAKER, LANGUAGE, RECORDING].iter().find(|names| names.contains(&name.as_str()))?)
    })
}

/// Whether the name is such as `hyp_whisper`, `hypB` or `pred2`.
pub(crate) fn is_system(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    let is_measure = name.rsplit(['_', '-', ' ', '.']).next().is_some_and(|last| MEASURES.contains(&last));
    let is_label = |rest: &str| match rest.strip_prefix(' ') {
        Some(word) => !word.contains(' '),
        None => rest.len() == 1 || rest.starts_with(|c: char| c.is_ascii_digit() || "_-.".contains(c)),
    };
    !is_measure && SYSTEM_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix)).any(is_label)
}

/// The names for a message.
pub(crate) fn list<'a>(columns: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = columns.into_iter().filter(|name| !name.is_empty()).map(|name| format!("{name:.60}")).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
