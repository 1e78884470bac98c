//! Slot values in the form in which they compare, and the distance between two.

use misheard_align::Aligner;

use super::turn::{Label, Slot};
use crate::text::{DEFAULT_LANGUAGE, Vocabulary};
use crate::{Error, Normalize, Normalizer, Settings, TextSettings, Unit};

/// A value's words, or its characters in a language written without spaces.
pub(super) type Units = Vec<String>;

pub(super) struct Values<'a> {
    settings: &'a Settings,
    languages: Vec<(String, Normalize)>,
    aligner: Aligner,
}

impl<'a> Values<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, languages: Vec::new(), aligner: Aligner::default() }
    }

    /// The value of a slot of `label`'s turn.
    pub fn units(&mut self, label: &Label, slot: &Slot) -> Result<Units, Error> {
        let own = Some(label.facts.language.as_str()).filter(|tag| !tag.is_empty());
        let tag = self.settings.language.as_deref().or(own).unwrap_or(DEFAULT_LANGUAGE);
        let at = match self.languages.iter().position(|known| known.0 == tag) {
            Some(at) => at,
            None => {
                // The unit that transcripts are counted in must not change which values agree.
                let text = TextSettings { unit: Unit::Auto, count_spaces: false, ..self.settings.text.clone() };
                crate::check_language_count(self.languages.len() + 1)?;
                self.languages.push((tag.to_owned(), Normalize::with_digits(&text, tag)?));
                self.languages.len() - 1
            }
        };
        let normalize = &mut self.languages[at].1;
        let is_plain = self.settings.text.normalizer == Normalizer::None;
        let expanded = without_exponent(&slot.value).filter(|_| !is_plain);
        let value =
            if is_plain { &slot.value } else { expanded.as_deref().unwrap_or(without_empty_fraction(&slot.value)) };
        let value = if slot.is_number || expanded.is_some() || !is_plain && has_decimal_comma(value) {
            value.replace(['.', ','], &normalize.decimal_sign().to_string())
        } else {
            value.into()
        };
        let units: Units = normalize.units(&value).map(str::to_owned).collect();
        // "+" and "#" are different values, though a normaliser leaves nothing of either.
        Ok(if units.is_empty() { vec![slot.value.clone()] } else { units })
    }

    /// The word error rate of `given`, which can pass 1.
    pub fn word_distance(&mut self, meant: &Units, given: &Units) -> f64 {
        let mut words = Vocabulary::default();
        let [meant, given] = [meant, given].map(|units| Vec::from_iter(units.iter().map(|unit| words.id(unit))));
        self.aligner.distance(&meant, &given) as f64 / meant.len() as f64
    }

    /// The edits between the characters, over the longer length.
    pub fn char_distance(&mut self, meant: &Units, given: &Units) -> f64 {
        let [meant, given] = [meant, given].map(|units| Vec::from_iter(units.join(" ").chars().map(u32::from)));
        self.aligner.distance(&meant, &given) as f64 / meant.len().max(given.len()).max(1) as f64
    }
}

/// Spreadsheets write 15 as 1.50E+01. The sign tells that from a code such as 2E4.
fn without_exponent(value: &str) -> Option<String> {
    let (_, exponent) = value.split_once(['e', 'E'])?;
    value.parse::<f64>().ok().filter(|_| exponent.starts_with(['+', '-'])).map(|number| number.to_string())
}

/// A spreadsheet that parts its cells by semicolons writes 2.5 as 2,5. Three digits may be thousands, unless after a 0.
fn has_decimal_comma(value: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = value.strip_prefix('-').unwrap_or(value).split_once(',');
    parts.is_some_and(|(whole, fraction)| {
        is_digits(whole) && is_digits(fraction) && (fraction.len() != 3 || whole == "0")
    })
}

/// Tables of floats write 5 as 5.0 or 5.00. Three zeros stay, since they may be thousands.
fn without_empty_fraction(value: &str) -> &str {
    let whole = [".0", ".00", ",0", ",00"].into_iter().find_map(|ending| value.strip_suffix(ending));
    whole.filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(value)
}
