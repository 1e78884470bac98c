//! The line that says what a figure depends on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::method::UsedLanguage;
use crate::text::{Rules, SOUND_EVENTS, SPOKEN_PUNCTUATION};
use crate::{Hyphens, Normalizer, Settings, Unit};

/// Goes up whenever the same input and settings would give other counts.
const SCORING_VERSION: u32 = 2;

fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string()).collect::<BTreeSet<_>>()).join("+")
}

/// Vietnamese puts spaces between syllables, unless underscores have joined them into words.
pub(super) fn unit(languages: &[UsedLanguage], underscored: bool) -> String {
    joined(languages.iter().map(|language| match language.unit {
        Unit::Word if language.underscores_join && !underscored => "syllable".to_owned(),
        unit => unit.to_string(),
    }))
}

/// Eight hex digits for a list, whatever its order. An empty list has none.
fn hash<T: AsRef<str>>(entries: impl Iterator<Item = T>) -> Option<String> {
    let hashes: BTreeSet<[u8; 32]> = entries.map(|entry| blake3::hash(entry.as_ref().as_bytes()).into()).collect();
    (!hashes.is_empty()).then(|| blake3::hash(Vec::from_iter(hashes).as_flattened()).to_hex()[..8].to_owned())
}

pub(super) fn of(settings: &Settings, rules: &[Arc<Rules>]) -> String {
    let Settings { text, weights, .. } = settings;
    let language = |rules: &Arc<Rules>| {
        let general = text.normalizer == Normalizer::Standard && !rules.language.has_rules;
        format!("{}{}", rules.language.label, if general { "(general-rules)" } else { "" })
    };
    let switch = |on: bool, value: &str| on.then(|| value.to_owned());
    let parts = [
        ("misheard", Some(SCORING_VERSION.to_string())),
        ("norm", Some(text.normalizer.to_string())),
        ("lang", Some(joined(rules.iter().map(language)))),
        ("unit", Some(joined(rules.iter().map(|rules| rules.unit)))),
        ("costs", Some(settings.costs.to_string())),
        ("spaces", switch(text.count_spaces, "count")),
        ("hyphens", switch(text.hyphens != Hyphens::Split, &text.hyphens.to_string())),
        ("fillers", switch(text.drop_fillers, "drop")),
        ("tags", switch(text.drop_tags, "drop")),
        ("sound-events", hash([SOUND_EVENTS].iter().filter(|_| text.drop_tags))),
        ("spoken-punctuation", hash([SPOKEN_PUNCTUATION].iter().filter(|_| text.spoken_punctuation))),
        ("punctuation", switch(settings.punctuation, "score")),
        ("glm", hash(settings.glm.iter())),
        ("script", switch(text.fold_script, "fold")),
        ("compounds", switch(settings.compounds, "merge")),
        ("fragments", switch(settings.fragments, "match")),
        ("speakers", switch(settings.permute_speakers, if settings.collar.is_some() { "tcp" } else { "cp" })),
        ("collar", settings.collar.map(|seconds| seconds.to_string())),
        ("missing", switch(settings.skip_missing, if settings.skip_empty { "skip-empty" } else { "skip" })),
        ("markup", Some(joined(&settings.markup)).filter(|markup| !markup.is_empty())),
        ("lists", hash(rules.iter().flat_map(|rules| &rules.language.sources))),
        ("replace", hash(text.replacements.iter().map(|(from, to)| format!("{from}\0{to}")))),
        ("words", hash(text.word_kinds.iter().map(|(word, kind)| format!("{word}\0{kind}")))),
        (
            "lexicon",
            hash(
                settings
                    .lexicon
                    .iter()
                    .map(|pair| format!("{}\0{}\0{}", pair.faithful, pair.reference, pair.hypothesis)),
            ),
        ),
        ("terms", hash(settings.terms.iter())),
        ("meaning", settings.meaning.as_ref().map(|model| model.name().to_owned())),
        ("weights", weights.signed()),
        ("critical", Some(joined(settings.made_critical())).filter(|kinds| !kinds.is_empty())),
    ];
    Vec::from_iter(parts.into_iter().filter_map(|(key, value)| Some(format!("{key}:{}", value?)))).join("|")
}
