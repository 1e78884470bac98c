//! Python's annotations of its keywords are made from the options' declarations.
//!
//! `UPDATE=1 cargo test -p misheard-cli python_keywords` writes them anew.

use std::any::TypeId;
use std::fmt::Write;

use misheard_jobs::transcribe::TranscriberOptions;
use misheard_options::{AlignmentOptions, AnalysisOptions, JudgingOptions, ScoringOptions, TextOptions};
use misheard_options::{Bounded, Confidence, Key, List, Rate, Weight, keys};

const HEAD: &str = r#""""The keywords of the package. They are made from crates/options by crates/cli/tests/cli/python_keywords.rs."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | PathLike[str]
"#;
/// `score` has `by` as an argument, and takes no files.
const NOT_SCORING_KEYWORDS: [&str; 4] = ["by", "no_spoken_forms", "repeated_ids", "name"];

fn holds<T: 'static>(key: &Key) -> bool {
    key.flag().get_value_parser().type_id() == TypeId::of::<T>()
}

fn annotation(key: &Key) -> String {
    let choices = Vec::from_iter(key.choices().iter().map(|choice| format!("{choice:?}")));
    let value = if !key.flag().get_action().takes_values() {
        return "bool".into();
    } else if choices.len() > 8 {
        "str".into()
    } else if key.choices() == ["on", "off"] {
        format!("bool | Literal[{}]", choices.join(", "))
    } else if !choices.is_empty() {
        format!("Literal[{}]", choices.join(", "))
    } else if holds::<List<String>>(key) {
        "Path | Iterable[str]".into()
    } else if holds::<List<(String, String)>>(key) {
        "Path | Mapping[str, str]".into()
    } else if holds::<List<(String, String, String)>>(key) {
        "Path | Iterable[tuple[str, str, str]]".into()
    } else if holds::<Weight>(key) {
        "Mapping[str, float]".into()
    } else if holds::<Rate>(key)
        || holds::<Confidence>(key)
        || holds::<f64>(key)
        || holds::<Bounded<f32, 0, 1>>(key)
        || holds::<Bounded<f64, 0, 10>>(key)
    {
        "float".into()
    } else if key.flag().get_value_names().is_some_and(|names| names == ["N"]) {
        "int".into()
    } else if key.is_file() || holds::<std::path::PathBuf>(key) {
        "Path".into()
    } else if key.repeats() {
        "str | Sequence[str]".into()
    } else {
        "str".to_owned()
    };
    value + " | None"
}

/// A class with those of `all` that its bases lack.
fn class(source: &mut String, head: &str, about: &str, all: Vec<Key>, left_out: &[&str], extra: &str) {
    write!(source, "\n\nclass {head}, total=False):\n    \"\"\"{about}\"\"\"\n\n").unwrap();
    for key in all.iter().filter(|key| !left_out.contains(&key.name())) {
        writeln!(source, "    {}: {}", key.name(), annotation(key)).unwrap();
    }
    source.push_str(extra);
}

#[test]
fn python_keywords_are_those_that_are_declared() {
    let text = keys::<TextOptions>();
    let analysis = keys::<AnalysisOptions>();
    let of_text = Vec::from_iter(text.iter().map(Key::name));
    let inherited = Vec::from_iter(text.iter().chain(&analysis).map(Key::name).chain(NOT_SCORING_KEYWORDS));
    let threads = "    threads: int | None\n";
    assert!(keys::<AlignmentOptions>().iter().any(|key| key.name() == NOT_SCORING_KEYWORDS[1]));

    let mut source = HEAD.to_owned();
    class(&mut source, "TextOptions(TypedDict", "How text becomes units.", keys::<TextOptions>(), &[], "");
    let about = "What is measured besides counts and rates.";
    class(&mut source, "AnalysisOptions(TypedDict", about, keys::<AnalysisOptions>(), &NOT_SCORING_KEYWORDS, "");
    let head = "Options(TextOptions, AnalysisOptions";
    class(&mut source, head, "How rows are scored.", keys::<ScoringOptions>(), &inherited, threads);
    let about = "How voice commands are read and judged.";
    class(&mut source, "CommandOptions(TextOptions", about, keys::<JudgingOptions>(), &of_text, threads);
    let extra = format!("    terms: Path | Iterable[str] | None\n{threads}");
    let transcribing = keys::<TranscriberOptions>();
    class(&mut source, "TranscribeOptions(TypedDict", "How speech is recognised.", transcribing, &["model"], &extra);
    let sampling = keys::<misheard_jobs::sample::Options>();
    class(&mut source, "SampleOptions(TextOptions", "How a sample is drawn.", sampling, &of_text, threads);
    let estimating = keys::<misheard_jobs::estimate::Options>();
    class(&mut source, "EstimateOptions(TextOptions", "How a pool is estimated.", estimating, &of_text, threads);

    crate::assert_generated("python/misheard/_keywords.py", &source);
}
