//! Numbers inside one written word: group signs, glued symbols and suffixes.

use super::Numbers;
use super::figure::{Figure, all_digits};
use crate::text::basic::is_currency;

pub(super) fn is_symbol(name: &str) -> bool {
    name.ends_with(|c| is_currency(c) || c == '%')
}

/// What stands before the figure in `word`, the figure, and what stands after.
fn around_figure(word: &str) -> Option<(&str, &str, &str)> {
    let first_digit = word.find(|c: char| c.is_ascii_digit())?;
    let before = word[..first_digit].strip_suffix('.').unwrap_or(&word[..first_digit]);
    let rest = &word[before.len()..];
    let end = rest.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ',' | ':')).unwrap_or(rest.len());
    Some((before, &rest[..end], &rest[end..]))
}

impl Numbers {
    /// Turns "1,000.5" into "1000.5", and leaves "1,5" and "1,2,3" alone.
    pub(in crate::text) fn drop_group_signs(&self, word: &mut String) {
        let group_sign = if self.file.decimal_sign == '.' { ',' } else { '.' };
        let Some((before, figure, after)) = around_figure(word).filter(|parts| parts.1.contains(group_sign)) else {
            return;
        };
        let whole = figure.split(self.file.decimal_sign).next().unwrap_or(figure);
        let groups: Vec<&str> = whole.split(group_sign).collect();
        let [first, middle @ .., last] = &groups[..] else { return };
        // India groups by two above the thousands.
        let even = |size: usize| first.len() <= size && middle.iter().all(|group| group.len() == size);
        if groups.iter().all(|group| all_digits(group))
            && !first.starts_with('0')
            && last.len() == 3
            && (even(3) || even(2))
        {
            *word = [before, &groups.concat(), &figure[whole.len()..], after].concat();
        }
    }

    /// The words that "$5k" or "3pm" are made of. A unit goes after its number.
    pub(in crate::text) fn split(&self, word: &str) -> Option<Vec<String>> {
        let Some((before, figure, after)) = around_figure(word) else { return self.split_compound(word) };
        let file = &self.file;
        let symbol = before.trim_matches('-');
        let signed = if symbol == before { figure.to_owned() } else { format!("-{figure}") };
        let is_unit = |name: &str| self.unit_names.contains_key(name);
        let words = |rest: &[&str]| Some([signed.as_str()].iter().chain(rest).map(|&word| word.to_owned()).collect());

        if !symbol.is_empty() {
            let known = is_symbol(symbol) && is_unit(symbol) && Figure::parse(figure, file.decimal_sign).is_some();
            return match file.money_scales.get(after) {
                Some(scale) if known => words(&[symbol, scale]),
                None if known && after.is_empty() => words(&[symbol]),
                _ => None,
            };
        }
        if let Some(suffix) = file.same_suffix.get(after) {
            return Some(vec![signed + suffix]);
        }
        if is_unit(after) || file.clock.half_days.iter().chain(&file.clock.hour).any(|name| name == after) {
            return words(&[after]);
        }
        if let Some(scale) =
            after.strip_prefix('°').filter(|scale| is_unit("°") && scale.chars().all(char::is_alphabetic))
        {
            return words(&["°", scale]);
        }
        let minutes =
            file.clock.hour.iter().find_map(|hour| after.strip_prefix(hour.as_str()).filter(|rest| all_digits(rest)));
        minutes.map(|minutes| vec![format!("{signed}:{minutes}")])
    }

    /// Vietnamese "hai_mươi", where underscores join syllables into words.
    fn split_compound(&self, word: &str) -> Option<Vec<String>> {
        let is_number = word.contains('_') && word.split('_').all(|part| self.cardinals.has_part(part));
        is_number.then(|| word.split('_').map(str::to_owned).collect())
    }
}
