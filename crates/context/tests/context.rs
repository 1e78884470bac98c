//! The layer as its callers use it: the usual model on sentences, and small random models for loading.

use std::fs;
use std::sync::LazyLock;

use misheard_context::{Context, DEFAULT_MODEL, applies_to};
use misheard_correct::{Change, HypothesisWord, Layer, Suggester};
use misheard_kernels::{Kernels, Path};
use tempfile::TempDir;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

static USUAL: LazyLock<Context> = LazyLock::new(|| load(DEFAULT_MODEL).unwrap());

fn load(name: &str) -> Result<Context, String> {
    Context::load(name, Kernels::new(Path::Auto).unwrap(), None).map_err(|error| error.to_string())
}

fn changes(context: &Context, text: &str) -> Vec<Change> {
    context.suggest(&text.split(' ').map(|text| HypothesisWord { text, confidence: None }).collect::<Vec<_>>())
}

fn corrected(text: &str) -> String {
    let mut words: Vec<_> = text.split(' ').map(str::to_owned).collect();
    for change in changes(&USUAL, text) {
        words[change.words.start] = change.to;
    }
    words.join(" ")
}

#[test]
fn a_change_says_where_and_why() {
    let [change] = &changes(&USUAL, "The children left there coats in the hall.")[..] else { panic!("not one change") };
    assert_eq!((change.words.clone(), change.to.as_str(), change.layer), (3..4, "their", Layer::Context));
    assert!(
        change.reason.starts_with("\"their\" sounds like \"there\" and fits the sentence better"),
        "{}",
        change.reason
    );
}

#[test]
fn slips_are_mended_in_the_way_the_line_is_written() {
    for (hypothesis, reference) in [
        ("Their is nothing left to eat.", "There is nothing left to eat."),
        ("She asked, \"What are you doing hear?\"", "She asked, \"What are you doing here?\""),
        ("I DO NOT NO WHAT HE WANTS", "I DO NOT KNOW WHAT HE WANTS"),
        ("we walked threw the forest last knight", "we walked through the forest last night"),
        ("The dog wagged it’s tail at me.", "The dog wagged its tail at me."),
        ("I don’t think your going to like it.", "I don’t think you’re going to like it."),
    ] {
        assert_eq!(corrected(hypothesis), reference);
        assert_eq!(corrected(reference), reference);
    }
}

#[test]
fn names_spellings_and_unfinished_lines_stay() {
    for text in [
        "We stayed up all Knight to finish the work.",
        "The grey cheque lay on the kerb.",
        "it was very kind of you and i would like to",
        "Two.",
    ] {
        assert_eq!(corrected(text), text);
    }
}

#[test]
fn a_long_text_is_mended_all_through() {
    let between = ["afterwards everybody went outside because the afternoon was warm"; 25].join(" ");
    let hypothesis = ["i do not no what he wants", "we waited for an our and a half", "and we walked threw the forest"];
    let reference =
        ["i do not know what he wants", "we waited for an hour and a half", "and we walked through the forest"];
    let text = |parts: [&str; 3]| parts.join(&format!(" {between} "));
    assert_eq!(corrected(&text(hypothesis)), text(reference));
}

#[test]
fn any_text_gives_changes_in_order_and_in_range() {
    let long = "to-".repeat(500);
    let odd =
        ["", "to", "[MASK]", "…", "there", "\u{200b}", "İ", "日本語", "two too", &long, "they're", "🙂", "((((to))))"];
    for kind in ["bert", "distilbert"] {
        let context = load(&format!("{DATA}/{kind}")).unwrap();
        for count in [0, 1, 2, 5, 700] {
            let words: Vec<_> =
                odd.iter().cycle().take(count).map(|text| HypothesisWord { text, confidence: None }).collect();
            let changes = context.suggest(&words);
            assert!(changes.is_sorted_by(|one, next| one.words.end <= next.words.start));
            assert!(changes.iter().all(|change| change.words.len() == 1 && change.words.end <= count));
        }
    }
}

#[test]
fn only_standard_english_applies() {
    for tag in ["en", "EN", "en-US", "en_GB", "eng", "en-NG"] {
        assert!(applies_to(tag), "{tag}");
    }
    for tag in ["", "pcm", "pcm-NG", "jam", "sco", "enm", "de", "en-scotland", "en-GB-scouse", "en-x-aave"] {
        assert!(!applies_to(tag), "{tag}");
    }
}

#[test]
fn the_revision_is_the_commit_or_a_hash_of_the_weights() {
    assert_eq!(USUAL.revision().len(), 40);
    let [bert, distilbert] = ["bert", "distilbert"].map(|kind| load(&format!("{DATA}/{kind}")).unwrap());
    assert!(bert.revision().starts_with("blake3:"));
    assert_ne!(bert.revision(), distilbert.revision());
}

/// The error from a copy of the small BERT in which `file` has `from` replaced by `to`, or is missing.
fn refusal(file: &str, replacement: Option<(&str, &str)>) -> String {
    let folder = TempDir::new().unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        fs::copy(format!("{DATA}/bert/{name}"), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join(file);
    match replacement {
        Some((from, to)) => {
            let bytes = fs::read(&path).unwrap();
            let at = bytes.windows(from.len()).position(|part| part == from.as_bytes()).unwrap();
            fs::write(path, [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()).unwrap();
        }
        None => fs::remove_file(path).unwrap(),
    }
    load(folder.path().to_str().unwrap()).err().expect("a refusal")
}

#[test]
fn a_model_that_cannot_serve_is_refused_with_the_reason() {
    for (file, replacement, reason) in [
        ("config.json", Some(("\"bert\"", "\"whisper\"")), "it is a whisper model, and bert or distilbert is needed"),
        ("config.json", Some(("\"gelu\"", "\"relu\"")), "only the activation gelu"),
        ("config.json", Some(("heads\": 2", "heads\": 0")), "attention heads"),
        ("config.json", Some(("embeddings\": 128", "embeddings\": 64")), "reads 64 tokens at once"),
        ("config.json", Some(("hidden_size\": 16", "hidden_size\": 32")), "has the shape"),
        ("model.safetensors", Some(("cls.predictions.bias", "cls.classifiers.bias")), "no layer that predicts words"),
        ("model.safetensors", None, "it has no model.safetensors"),
        ("tokenizer.json", None, "it has no tokenizer.json"),
        ("tokenizer.json", Some(("\"too\":13", "\"too\":99")), "does not belong to this model"),
        ("tokenizer.json", Some(("\".\":5", "\",\":5")), "it has no token ."),
    ] {
        let error = refusal(file, replacement);
        assert!(error.contains(reason), "{error}");
    }
}
