//! One number with all that belongs to it: sign, decimals, scale, unit, cents or minutes.

use super::figure::{Figure, all_digits};
use super::written::is_symbol;
use super::{Numbers, UnitNames};
use crate::Kind;
use crate::text::basic::is_currency;
use crate::text::{Marks, Place, Vocabulary};

/// The words from some point of a text on, as far as punctuation lets a phrase run.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub ids: &'a [u32],
    pub places: &'a [Place],
    pub vocabulary: &'a Vocabulary,
    pub numbers: &'a Numbers,
}

impl<'a> Words<'a> {
    pub(super) fn get(&self, at: usize) -> Option<&'a str> {
        let id = *self.ids.get(at)?;
        (at == 0 || !self.ends_at(at - 1)).then(|| self.vocabulary.text(id))
    }

    /// Only the comma in "two thousand, three hundred" does not end a phrase.
    fn ends_at(&self, at: usize) -> bool {
        let marks = self.places[at].marks;
        marks.contains(Marks::PAUSE)
            && (marks.contains(Marks::STOP)
                || !self.numbers.file.scales.contains_key(self.vocabulary.text(self.ids[at])))
    }

    fn skip(self, count: usize) -> Self {
        let from = if count > 0 && self.get(count).is_none() { self.ids.len() } else { count };
        Self { ids: &self.ids[from..], places: &self.places[from..], ..self }
    }

    /// The length of the first of `phrases` that stands at `at`.
    fn one_of(&self, at: usize, phrases: &[String]) -> Option<usize> {
        let first = self.get(at)?;
        phrases.iter().find_map(|phrase| match phrase.strip_prefix(first)? {
            "" => Some(1),
            rest => {
                let mut words = rest.strip_prefix(' ')?.split(' ');
                words.try_fold(1, |length, word| (self.get(at + length) == Some(word)).then_some(length + 1))
            }
        })
    }
}

/// The first `length` words stand for the words of `text`.
pub(super) struct Phrase {
    pub length: usize,
    pub text: String,
    pub kind: Kind,
}

struct Number {
    length: usize,
    figure: Figure,
    suffix: String,
    spelled: bool,
}

impl Numbers {
    /// `after_number` keeps the "minus" of "ten minus six" a word.
    pub(super) fn phrase(&self, words: Words<'_>, after_number: bool) -> Option<Phrase> {
        let file = &self.file;
        let first = words.get(0)?;
        // Most of the words that come here are the article "a", with no number after it.
        let is_followed = words.places.get(1).is_some_and(|next| next.marks.contains(Marks::NUMERIC));
        if !is_followed && file.one_before_scale.iter().any(|one| one == first) && !self.cardinals.knows(first) {
            return None;
        }
        if let Some(time) = self.written_time(words).or_else(|| self.dotted_ordinal(words)) {
            return Some(time);
        }
        let negative = !after_number && file.minus.iter().any(|minus| minus == first);
        if negative && let Some(time) = self.written_time(words.skip(1)) {
            return Some(Phrase { length: time.length + 1, text: format!("-{}", time.text), ..time });
        }
        let mut at = usize::from(negative);
        let opener = words.get(at)?;
        let mut unit = self.unit_before(opener);
        at += usize::from(unit.is_some());

        let bare_decimal = || self.bare_decimal(words.skip(at)).filter(|_| !after_number);
        let Number { length, mut figure, suffix, spelled } = self.number(words.skip(at)).or_else(bare_decimal)?;
        if negative && figure.negative {
            return None;
        }
        figure.negative |= negative;
        at += length;
        if unit.is_none()
            && suffix.is_empty()
            && let Some((length, found)) = self.unit(words, at)
        {
            unit = Some(found);
            at += length;
            if words.get(at - 1).is_some_and(is_symbol) {
                at = self.scale(words, at, &mut figure);
            }
        }
        if let Some(unit) = unit {
            if !spelled && !file.money_scales.is_empty() {
                at = self.after_sum(words, at, &mut figure, unit);
            }
            return Some(self.amount(words, at, figure, unit));
        }
        // The "05" of "3 05 pm" is minutes.
        let may_be_hour = suffix.is_empty() && !(after_number && figure.whole.starts_with('0'));
        if let Some(time) = figure.count().filter(|_| may_be_hour).and_then(|hour| self.spoken_time(words, at, hour)) {
            return Some(time);
        }
        let stays = || {
            file.not_alone.iter().any(|word| word == opener)
                || (!negative && self.digits_of_kept_word(opener).is_some())
        };
        if spelled && length == 1 && stays() {
            return None;
        }
        Some(Phrase { length: at, text: figure.text(file.decimal_sign) + &suffix, kind: Kind::Number })
    }

    fn number(&self, words: Words<'_>) -> Option<Number> {
        let file = &self.file;
        let mut number = self.whole(words, false)?;
        if file.paired_years
            && number.spelled
            && number.length == 1
            && number.figure.count().is_some_and(|century| (13..=20).contains(&century))
            && number.suffix.is_empty()
            && let Some(year) = self.two_digits(words.skip(1))
            && self.unit(words, 1 + year.length).is_none()
            && words
                .one_of(1 + year.length, &file.point)
                .is_none_or(|point| self.whole(words.skip(1 + year.length + point), true).is_none())
        {
            number.figure.whole += &year.figure.whole;
            return Some(Number { length: 1 + year.length, suffix: year.suffix, ..number });
        }
        if !number.suffix.is_empty() {
            return Some(number);
        }
        if file.space_groups && !number.spelled && number.figure.whole.len() <= 3 {
            while let Some(group) = words.get(number.length).and_then(|word| Figure::parse(word, file.decimal_sign))
                && number.figure.fraction.is_empty()
                && group.whole.len() == 3
                && !group.negative
            {
                number.figure.whole += &group.whole;
                number.figure.fraction = group.fraction;
                number.length += 1;
            }
        }
        if number.figure.fraction.is_empty() {
            self.decimals(words, &mut number);
        }
        if !number.spelled || !number.figure.fraction.is_empty() {
            let before_scale = number.length;
            number.length = self.scale(words, number.length, &mut number.figure);
            if number.length > before_scale {
                self.add_lower_scales(words, &mut number);
                if number.figure.fraction.is_empty() {
                    self.decimals(words, &mut number);
                }
            }
        }
        Some(number)
    }

    /// The rest of "2 lakh 50 thousand".
    fn add_lower_scales(&self, words: Words<'_>, number: &mut Number) {
        while let Some(mut part) = words.get(number.length).and_then(|word| Figure::parse(word, self.file.decimal_sign))
            && let end = self.scale(words, number.length + 1, &mut part)
            && end > number.length + 1
            && let (Some(sum), Some(more)) = (number.figure.count(), part.count())
            && part.whole.len() <= number.figure.whole.len() - number.figure.whole.trim_end_matches('0').len()
            && let Some(sum) = sum.checked_add(more)
        {
            number.figure.whole = sum.to_string();
            number.length = end;
        }
    }

    /// "Oh point five", or "point five" before a unit or scale. Without one, "point" may as well be the noun.
    fn bare_decimal(&self, words: Words<'_>) -> Option<Number> {
        let zero = words.one_of(0, &self.file.zero_digit).unwrap_or(0);
        let point = words.one_of(zero, &self.file.point).filter(|_| self.file.bare_point)?;
        let figure = Figure { whole: "0".into(), ..Figure::default() };
        let mut number = Number { length: zero, figure, suffix: String::new(), spelled: true };
        self.decimals(words, &mut number);
        let is_spelled = words.get(zero + point).is_some_and(|digits| !all_digits(digits));
        let after_digits = number.length;
        number.length = self.scale(words, after_digits, &mut number.figure);
        let is_measure = number.length > after_digits || self.unit(words, after_digits).is_some();
        (after_digits > zero && is_spelled && (zero > 0 || is_measure)).then_some(number)
    }

    /// What may follow a sum that has a currency sign: the "bn" of "$5 bn", and the "dollars" of "$5 dollars".
    fn after_sum(&self, words: Words<'_>, mut at: usize, figure: &mut Figure, unit: &UnitNames) -> usize {
        if !(0..at).filter_map(|at| words.get(at)).any(|word| word.ends_with(is_currency)) {
            return at;
        }
        let scale = words.get(at).and_then(|word| self.file.scales.get(self.file.money_scales.get(word)?));
        if let Some(&zeros) = scale {
            figure.add_zeros(zeros as usize);
            at += 1;
        }
        at + words.one_of(at, &unit.names[..2]).unwrap_or(0)
    }

    /// One word of digits, or a whole number in words.
    fn whole(&self, words: Words<'_>, small: bool) -> Option<Number> {
        if let Some(figure) = Figure::parse(words.get(0)?, self.file.decimal_sign) {
            return Some(Number { length: 1, figure, suffix: String::new(), spelled: false });
        }
        let mut cardinal = self.cardinals.read(words, small)?;
        let last = cardinal.length - 1;
        if !cardinal.suffix.is_empty() && last > 0 && self.is_measure(words, last) {
            cardinal = self.cardinals.read(Words { ids: &words.ids[..last], ..words }, small)?;
        }
        let figure = Figure { whole: cardinal.digits, ..Figure::default() };
        Some(Number { length: cardinal.length, figure, suffix: cardinal.suffix, spelled: true })
    }

    /// Whether the word at `at` is the "second" of "a twenty second delay".
    fn is_measure(&self, words: Words<'_>, at: usize) -> bool {
        let nouns = words.get(at).and_then(|ordinal| self.file.measured_nouns.get(ordinal));
        let next = words.get(at + 1).map(|noun| noun.strip_suffix('s').unwrap_or(noun));
        nouns.is_some_and(|nouns| nouns.iter().any(|noun| Some(noun.as_str()) == next))
    }

    /// "Eighty four" or "oh five", as the end of a year or the minutes of a time.
    fn two_digits(&self, words: Words<'_>) -> Option<Number> {
        let zero = words.one_of(0, &self.file.zero_digit).unwrap_or(0);
        let mut number = self.whole(words.skip(zero), false).filter(|number| number.spelled)?;
        number.figure.whole.insert_str(0, &"0".repeat(zero));
        number.length += zero;
        (number.figure.whole.len() == 2).then_some(number)
    }

    fn decimals(&self, words: Words<'_>, number: &mut Number) {
        if let Some(length) = words.one_of(number.length, &self.file.half) {
            // "A million and a half" has half a million more.
            let zeros = number.length.checked_sub(1).and_then(|last| self.file.scales.get(words.get(last)?));
            match zeros.and_then(|&zeros| number.figure.count()?.checked_add(10u64.pow(zeros) / 2)) {
                Some(sum) => number.figure.whole = sum.to_string(),
                None => number.figure.fraction.push('5'),
            }
            number.length += length;
        } else if let Some(point) = words.one_of(number.length, &self.file.point) {
            let mut at = number.length + point;
            loop {
                if let Some(length) = words.one_of(at, &self.file.zero_digit) {
                    number.figure.fraction.push('0');
                    at += length;
                } else if let Some(digits) = self.whole(words.skip(at), true)
                    && digits.suffix.is_empty()
                    && digits.figure.count().is_some()
                    && (number.figure.fraction.bytes().all(|digit| digit == b'0')
                        || (digits.spelled && digits.figure.whole.len() == 1))
                {
                    number.figure.fraction += &digits.figure.whole;
                    at += digits.length;
                } else {
                    break;
                }
                number.length = at;
            }
        }
    }

    /// Applies the "hundred" or "million" at `at`, and returns the position after it.
    fn scale(&self, words: Words<'_>, mut at: usize, figure: &mut Figure) -> usize {
        let hundred = |word: &str| (self.file.multipliers.get(word) == Some(&100)).then_some(2);
        let mut last = 0;
        while let Some(zeros) =
            words.get(at).and_then(|word| self.file.scales.get(word).copied().or_else(|| hundred(word)))
            && zeros > last
        {
            figure.add_zeros(zeros as usize);
            last = zeros;
            at += 1;
        }
        at
    }

    fn unit_before(&self, word: &str) -> Option<&UnitNames> {
        let is_symbol = is_symbol(word);
        let stands_before = |unit: &&UnitNames| {
            unit.before.as_deref() == Some(word) || (is_symbol && unit.names.iter().any(|name| name == word))
        };
        self.file.units.iter().find(stands_before)
    }

    fn unit(&self, words: Words<'_>, at: usize) -> Option<(usize, &UnitNames)> {
        let names = self.unit_names.get(words.get(at)?)?;
        let found = |(name, index): &(String, usize)| {
            Some((words.one_of(at, std::slice::from_ref(name))?, &self.file.units[*index]))
        };
        // Spanish "por cien" is no unit in "por cien mil".
        let starts_number = |length: usize| length > 1 && words.get(at + length).is_some_and(|it| self.is_scale(it));
        names.iter().find_map(found).filter(|found| !starts_number(found.0))
    }

    fn amount<'a>(
        &'a self,
        words: Words<'_>,
        mut length: usize,
        mut figure: Figure,
        mut unit: &'a UnitNames,
    ) -> Phrase {
        let file = &self.file;
        if let Some(cents) =
            unit.cents.as_ref().and_then(|name| file.units.iter().find(|other| other.names[1] == *name))
        {
            let joiner = words.one_of(length, &file.cents_joiners).or_else(|| words.one_of(length, &file.joiners));
            let at = length + joiner.unwrap_or(0);
            if figure.fraction.is_empty()
                && words.get(length).is_some()
                && let Some(number) = self.whole(words.skip(at), true)
                && let Some(count @ ..100) = number.figure.count()
                && let Some((name_length, _)) =
                    self.unit(words, at + number.length).filter(|found| found.1.names == cents.names)
            {
                figure.fraction = format!("{count:02}");
                length = at + number.length + name_length;
            }
            match figure.fraction.as_str() {
                "0" | "00" => figure.fraction.clear(),
                tenths if tenths.len() == 1 => figure.fraction.push('0'),
                _ => {}
            }
            // Bare cents are those of the first currency that has them, or $0.50 would equal €0.50.
            let is_first = file
                .units
                .iter()
                .find(|other| other.cents == unit.cents)
                .is_some_and(|first| first.names == unit.names);
            if figure.whole == "0" && figure.fraction.len() == 2 && is_first {
                figure.add_zeros(2);
                unit = cents;
            }
        }
        let name = &unit.names[usize::from(figure.count() != Some(1))];
        Phrase { length, text: figure.text(file.decimal_sign) + " " + name, kind: Kind::Number }
    }

    /// "3:05", with any "o'clock" or "pm" after it.
    fn written_time(&self, words: Words<'_>) -> Option<Phrase> {
        let (hour, minutes) = words
            .get(0)?
            .split_once(':')
            .filter(|(hour, minutes)| all_digits(hour) && all_digits(minutes) && minutes.len() == 2)?;
        let (hour @ ..=24, minutes @ ..60) = (hour.parse().ok()?, minutes.parse().ok()?) else { return None };
        let length = 1 + words.one_of(1, &self.file.clock.hour).unwrap_or(0);
        // Before a unit it is a ratio, and before a point the minutes would take the decimals.
        let goes_on = self.unit(words, length).is_some() || words.one_of(length, &self.file.point).is_some();
        (!goes_on).then(|| self.time(words, length, hour, minutes))
    }

    /// What follows `hour` at `at` if it makes a time: "o'clock", "pm", "oh five", "Uhr dreißig".
    fn spoken_time(&self, words: Words<'_>, at: usize, hour: u64) -> Option<Phrase> {
        let clock = &self.file.clock;
        if hour > 24 {
            return None;
        }
        let plain = |number: Number| {
            Some((number.length, number.figure.count().filter(|&count| count < 60 && number.suffix.is_empty())?))
        };
        if let Some(length) = words.one_of(at, &clock.hour) {
            let minutes = clock.between.then(|| self.whole(words.skip(at + length), false)).flatten().and_then(plain);
            let (more, minutes) = minutes.unwrap_or((0, 0));
            return Some(self.time(words, at + length + more, hour, minutes));
        }
        let (more, minutes) = self.two_digits(words.skip(at)).and_then(plain).unwrap_or((0, 0));
        let goes_on = words.one_of(at + more, &self.file.point).is_some() || self.unit(words, at + more).is_some();
        // Where a word stands between hours and minutes, "two oh five" is no time.
        let is_time =
            ((1..10).contains(&minutes) && !goes_on && !clock.between) || self.half_day(words, at + more).is_some();
        is_time.then(|| self.time(words, at + more, hour, minutes))
    }

    fn half_day(&self, words: Words<'_>, at: usize) -> Option<(usize, &str)> {
        let first = words.get(at)?;
        self.file.clock.half_days.iter().find_map(|name| match name.strip_prefix(first)? {
            "" => Some((1, name.as_str())),
            rest => {
                (words.ids.get(at + 1).map(|&id| words.vocabulary.text(id)) == Some(rest)).then_some((2, name.as_str()))
            }
        })
    }

    /// Hours and minutes are two words, so that "three thirty" agrees without being known as a time.
    fn time(&self, words: Words<'_>, length: usize, hour: u64, minutes: u64) -> Phrase {
        let clock = &self.file.clock;
        let half_day = self.half_day(words, length);
        let mut parts = vec![hour.to_string()];
        if clock.between || (minutes == 0 && half_day.is_none()) {
            parts.extend(clock.hour.first().cloned());
        }
        parts.extend((minutes > 0).then(|| format!("{minutes:02}")));
        parts.extend(half_day.map(|found| found.1.to_owned()));
        Phrase { length: length + half_day.map_or(0, |found| found.0), text: parts.join(" "), kind: Kind::Number }
    }

    /// "3." is an ordinal before a small letter or a month, and else ends a sentence.
    fn dotted_ordinal(&self, words: Words<'_>) -> Option<Phrase> {
        let digits = words.get(0)?;
        let next = words.places.get(1)?;
        let is_ordinal = self.file.ordinal_dot
            && all_digits(digits)
            && digits.len() < 4
            && words.places[0].marks.contains(Marks::DOT)
            && (next.kind == Kind::Date
                || (next.marks & (Marks::CAPITAL | Marks::HAS_LOWER_CASE)) == Marks::HAS_LOWER_CASE);
        is_ordinal.then(|| Phrase { length: 1, text: format!("{digits}."), kind: Kind::Number })
    }
}
