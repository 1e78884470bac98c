//! Affixes that writers set apart or not, as Persian "می روم" and "میروم". They join their word.

use serde::Deserialize;

use super::{Marks, Place, Rules, Tokens, Vocabulary};
use crate::Kind;

/// The `[joins]` table of a language file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Joins {
    prefixes: Vec<String>,
    suffixes: Vec<String>,
}

pub(super) fn rewrite(rules: &Rules, vocabulary: &mut Vocabulary, tokens: &mut Tokens) {
    let Some(joins) = &rules.language.joins else { return };
    let mut kept = 0;
    for at in 0..tokens.len() {
        let word = vocabulary.text(tokens.ids[at]);
        if kept > 0 && !tokens.places[kept - 1].marks.contains(Marks::PAUSE) {
            let before = vocabulary.text(tokens.ids[kept - 1]);
            let is_affix = joins.prefixes.iter().any(|prefix| prefix == before)
                || joins.suffixes.iter().any(|suffix| suffix == word);
            if is_affix && [before, word].iter().all(|word| word.starts_with(|c: char| !c.is_ascii())) {
                let joined = [before, word].concat();
                let whole = tokens.places[kept - 1].through(tokens.places[at]);
                let mut place = Place { kind: Kind::Content, marks: whole.marks - Marks::NUMERIC, ..whole };
                rules.describe(&joined, &mut place);
                tokens.marks |= place.marks | Marks::CHANGED_BY_STANDARD;
                tokens.ids[kept - 1] = vocabulary.id(&joined);
                tokens.places[kept - 1] = place;
                continue;
            }
        }
        tokens.ids[kept] = tokens.ids[at];
        tokens.places[kept] = tokens.places[at];
        kept += 1;
    }
    tokens.ids.truncate(kept);
    tokens.places.truncate(kept);
}
