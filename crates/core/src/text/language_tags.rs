//! Language tags, from the names and other codes that people and data sets give.

/// A line for each tag: the tag, then its other codes and names, each followed by a tab.
const NAMES: &str = include_str!("../../data/unicode/language-names.tsv");
/// Two-letter codes that ISO has replaced, and Whisper's for Javanese.
const REPLACED: [&str; 5] = ["in", "iw", "ji", "jw", "mo"];

/// The BCP 47 tag for a language's name or other code: `de` for "German", "Deutsch" and `deu`, and `zh-hans-cn` for
/// `cmn_hans_cn`. Anything else is returned as it is, but for `_` and the case of the language.
pub fn language_tag(given: &str) -> String {
    let given = given.trim();
    let (primary, rest) = given.split_once(['-', '_']).unwrap_or((given, ""));
    let mut tag = primary.to_lowercase();
    if tag.len() != 2 || REPLACED.contains(&tag.as_str()) {
        // Locales are often listed as "Chinese (Taiwan)" or "Chinese, Mandarin".
        let name = given.to_lowercase().replace(['-', '_'], " ");
        let without_place = name.split_once(['(', ',']).map(|parts| parts.0.trim_end());
        if let Some(named) = named(&name).or_else(|| named(without_place?)) {
            let is_swiss = named == "de" && ["switzerland", "(ch)"].iter().any(|place| name.contains(place));
            return if is_swiss { "de-CH" } else { named }.to_owned();
        }
        tag = named(&tag).map_or(tag, str::to_owned);
    }
    if rest.is_empty() { tag } else { format!("{tag}-{}", rest.replace('_', "-")) }
}

fn named(name: &str) -> Option<&'static str> {
    let at = NAMES.find(&format!("\t{name}\t")).filter(|_| !name.contains(char::is_control))?;
    NAMES[..at].rsplit('\n').next()?.split('\t').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_other_codes_become_tags() {
        let cases = "English=en|german=de|Deutsch=de|FRANÇAIS=fr|русский=ru|中文=zh|Haitian Creole=ht|haitian_creole=ht|\
            Brazilian Portuguese=pt-BR|English (US)=en|Chinese, Mandarin=zh|German (Switzerland)=de-CH|Mandarin=zh|\
            cmn_hans_cn=zh-hans-cn|deu=de|rus=ru|iw=he|Lao=lo|Ewe=ee|ga=ga|yue=yue|fil=fil|tagalog=tl|pt_BR=pt-BR|\
            EN-us=en-us|en-scotland=en-scotland|english-us=en-us|Nigerian Pidgin=pcm|auto=auto|Elvish=elvish";
        for (given, tag) in cases.split('|').filter_map(|case| case.split_once('=')) {
            assert_eq!(language_tag(given), tag, "{given}");
        }
    }
}
