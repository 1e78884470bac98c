//! The commands that follow serving the pages, and exporting their work.

use std::path::Path;

use super::Options;
use crate::pool::next_command;

pub(super) fn after_serving(options: &Options, is_sample: bool) -> String {
    let references = if options.record { "recorded.jsonl" } else { "references.jsonl" };
    let manifest = options.manifest.to_string_lossy();
    let data = options.data.as_deref().map(Path::to_string_lossy);
    let mut words = vec!["label", &manifest];
    words.extend(options.record.then_some("--record"));
    words.extend(data.iter().flat_map(|folder| ["--data", folder]));
    words.extend(options.text.lang.iter().flat_map(|tag| ["--lang", tag]));
    words.extend(["--export", references]);
    let export = next_command(words).command;
    // Only a sample names its systems, so only its next step can be run as it stands.
    if is_sample { format!("{export} && {}", after_export(options, Path::new(references), true)) } else { export }
}

pub(super) fn after_export(options: &Options, references: &Path, is_sample: bool) -> String {
    let references = references.to_string_lossy();
    if is_sample {
        next_command(["estimate", &options.manifest.to_string_lossy(), &references]).command
    } else {
        next_command(["bench", &references, "--model", "openai/whisper-base", "--out", "study"]).command
    }
}
