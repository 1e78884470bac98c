//! Sums, measures and fractions.

use super::abbreviations::was_typed;
use super::cursor::{Cursor, all_digits};
use super::table::Position;
use super::{Found, Reader};
use crate::text::basic::is_currency;
use crate::text::numbers::Numbers;

/// Whether the amount was typed with its unit as a sign.
fn has_sign(at: Cursor<'_>) -> bool {
    at.raw().contains(|c| c == '%' || c == '°' || is_currency(c))
}

/// `figure` times ten to the power of `zeros`, if that is a whole number.
fn scaled(figure: &str, zeros: u32) -> Option<u64> {
    let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
    let digits: u64 = [whole, fraction].concat().parse().ok()?;
    digits.checked_mul(10u64.checked_pow(zeros.checked_sub(fraction.len() as u32)?)?)
}

impl Reader<'_> {
    /// `written` is a figure that was typed in digits.
    pub(super) fn amount(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let Some(numbers) = self.numbers() else { return };
        let figure = written.word();
        let next = written.ahead(1);
        if written.shares_raw_with_next() && self.is_unit(next) {
            self.price(numbers, written, said, found);
            // "$1" is "a dollar".
            if figure == "1" && said.is_in(&self.file.one) && self.names_unit(said.ahead(1), next.word()) {
                found.add(1, 1);
            }
            // "6.40%" is "six point four percent". Version 3.10 has no unit, and is not 3.1.
            let short = figure.trim_end_matches('0').trim_end_matches(numbers.decimal_sign());
            if figure.contains(numbers.decimal_sign()) && short != figure && said.word() == short {
                found.add(1, 1);
            }
        }
        if !said.is_figure() || figure == said.word() {
            return;
        }
        // "5k" is five thousand, but a "10-K" is not ten.
        if let Some(zeros) = numbers.short_scale(next.word())
            && !next.gap().contains('-')
            && said.count().is_some_and(|count| Some(count) == scaled(figure, zeros))
        {
            found.add(2, 1);
        }
        if said.is_written() {
            return;
        }
        let Some(count) = written.count() else { return };
        // "A 30 second clip" has been read as "32nd", and "100 and 20" as "120".
        let sum = |more: Option<u64>| more.and_then(|more| more.checked_add(count));
        if !next.is_written() && said.ordinal().is_some_and(|ordinal| Some(ordinal) == sum(next.ordinal())) {
            found.add(2, 1);
        }
        if numbers.joiners().any(|joiner| joiner == next.word() && said.raw().split(' ').any(|word| word == joiner))
            && said.count().is_some_and(|total| Some(total) == sum(written.ahead(2).count()))
            && count % 100 == 0
        {
            found.add(3, 1);
        }
    }

    /// "Ten k" as the reading of "$10k", which has become 10000.
    pub(super) fn spelled_scale(&self, spelled: Cursor<'_>, other: Cursor<'_>, found: &mut Found<'_>) {
        let scale = spelled.ahead(1).word();
        if let Some(zeros) = self.numbers().and_then(|numbers| numbers.short_scale(scale))
            && other.count().is_some_and(|count| Some(count) == scaled(spelled.word(), zeros))
            && was_typed(scale, other)
        {
            found.add(2, 1);
        }
    }

    fn names_unit(&self, said: Cursor<'_>, unit: &str) -> bool {
        let names = self.numbers().and_then(|numbers| numbers.unit_named(unit)).unwrap_or_default();
        said.is_in(names) || self.readings.entries(unit).any(|entry| said.is_in(&entry.readings))
    }

    /// "$3.50" as "three fifty", "three dollars fifty" or "three bucks and fifty cents".
    fn price(&self, numbers: &Numbers, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let Some((whole, cents)) = written.word().split_once(numbers.decimal_sign()).filter(|it| it.1.len() == 2)
        else {
            return;
        };
        let unit = written.ahead(1).word();
        let Some(cent_names) = numbers.cents_of(unit) else { return };
        let is_cents = |at: Cursor<'_>| at.count().is_some() && at.count() == cents.parse().ok() && !has_sign(at);
        if whole == "0" && is_cents(said) && said.ahead(1).is_in(cent_names) {
            return found.add(2, 2);
        }
        if self.is_paired(said) && said.word().strip_prefix(whole) == Some(cents) {
            return found.add(2, 1);
        }
        let article = (whole == "1" && said.is_in(&self.file.one)).then_some(1);
        let Some(mut length) = article.or_else(|| self.read(whole, written, said)) else { return };
        let has_unit = self.names_unit(said.ahead(length), unit);
        length += usize::from(has_unit);
        length += usize::from(has_unit && numbers.joiners().any(|joiner| joiner == said.ahead(length).word()));
        let has_zero = cents.starts_with('0') && said.ahead(length).is_in(numbers.zero_words());
        length += usize::from(has_zero);
        let last = said.ahead(length);
        let is_spoken_pair = article.is_none() && !last.is_written() && (has_zero || last.word() == cents);
        if !is_cents(last) || !(has_unit || is_spoken_pair) {
            return;
        }
        if last.ahead(1).is_in(cent_names) {
            found.add(2, length + 2);
        } else if !last.shares_raw_with_next() {
            found.add(2, length + 1);
        }
    }

    /// "$10 to $15" and "$10-15" are both "ten to fifteen dollars". `unit` is the first one's.
    pub(super) fn unit_of_range(&self, unit: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        if !(unit.back(1).shares_raw_with_next() && said.back(1).is_figure() && has_sign(unit) && self.is_unit(unit)) {
            return;
        }
        let link = |at: Cursor<'_>| at.one_of(&self.file.range).or_else(|| at.one_of(self.file.between.get(1..)?));
        let own_link = link(unit.ahead(1));
        let end = unit.ahead(1 + own_link.unwrap_or(0));
        let said_end = said.ahead(link(said).unwrap_or(0));
        let names = self.numbers().and_then(|numbers| numbers.unit_named(unit.word())).unwrap_or_default();
        if !end.is_figure() || !said_end.is_figure() || (own_link.is_none() && !end.gap().contains(['-', '–', '—']))
        {
            return;
        }
        if end.ahead(1).is_in(names) {
            found.add(1, 0);
        } else if said_end.word() == end.word() && said_end.ahead(1).is_in(names) {
            found.add(2 + own_link.unwrap_or(0), 2 + link(said).unwrap_or(0));
        }
    }

    /// "Rs. 200" and "USD 5" are read with the currency last.
    pub(super) fn currency_code(&self, code: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let sum = code.ahead(1);
        if !sum.is_figure() || !said.is_figure() {
            return;
        }
        for entry in self.readings.entries(code.word()).filter(|entry| entry.position == Position::BeforeSum) {
            // A sum such as "2.50" has lost its last zero where it has a unit, or gained one.
            let is_same =
                sum.word().contains('.') && sum.word().trim_end_matches('0') == said.word().trim_end_matches('0');
            let length = if is_same { Some(1) } else { self.read(sum.word(), sum, said) };
            if let Some(length) = length
                && let Some(name) = said.ahead(length).one_of(&entry.readings)
                && entry.spellings.iter().any(|spelling| was_typed(spelling, code))
            {
                // "US$5" has its unit already.
                let has_unit =
                    sum.shares_raw_with_next() && sum.ahead(1).word() == said.ahead(length + name - 1).word();
                found.add(2 + usize::from(has_unit), length + name);
            }
        }
    }

    /// "3/4" as "three quarters", "1 1/2" as "one and a half", and "500,000" as "half a million".
    pub(super) fn fraction(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let figure = written.word();
        if written.ahead(1).word() == "1/2" && said.word().strip_suffix(".5") == Some(figure) {
            found.add(2, 1);
        }
        let parts = match figure {
            "0.5" => Some(("1", "2")),
            "0.25" => Some(("1", "4")),
            "0.75" => Some(("3", "4")),
            _ => figure.split_once('/').filter(|(above, below)| all_digits(above) && all_digits(below)),
        };
        if let Some((above, below)) = parts {
            let joins = |numbers: &Numbers| numbers.joiners().any(|joiner| joiner == said.word());
            let joiner = usize::from(written.back(1).is_figure() && self.numbers().is_some_and(joins));
            let Some(length) = self.said_fraction(above, below, said.ahead(joiner)).map(|it| it + joiner) else {
                return;
            };
            found.add(1, length);
            // "Half a cup", "a quarter of an inch".
            let of = said.ahead(length).one_of(&self.file.of).unwrap_or(0);
            if said.ahead(length + of).is_in(&self.file.one) {
                found.add(1, length + of + 1);
            }
        } else if let Some(count) = written.count().filter(|_| figure.ends_with("00000") || figure.ends_with("50000")) {
            for (above, below) in [(1, 2), (1, 4), (3, 4)] {
                let Some(length) = self.said_fraction(&above.to_string(), &below.to_string(), said) else { continue };
                let of = said.ahead(length).one_of(&self.file.of).unwrap_or(0);
                if said
                    .ahead(length + of)
                    .count()
                    .is_some_and(|whole| whole % below == 0 && whole / below * above == count)
                {
                    found.add(1, length + of + 1);
                }
            }
        }
    }

    fn said_fraction(&self, above: &str, below: &str, said: Cursor<'_>) -> Option<usize> {
        let has_count = said.word() == above || (above == "1" && said.is_in(&self.file.one));
        let name = said.ahead(usize::from(has_count));
        let is_named = self.file.fractions.get(below).is_some_and(|names| name.is_in(names));
        let is_ordinal = has_count && below != "2" && name.ordinal().is_some() && name.ordinal() == below.parse().ok();
        ((is_named && (has_count || above == "1")) || is_ordinal).then_some(1 + usize::from(has_count))
    }
}
