//! Dates and clock times.

use super::cursor::{Cursor, all_digits};
use super::{Found, Reader};

#[derive(Clone, Copy)]
struct Date<'a> {
    length: usize,
    month: u64,
    day: u64,
    /// Only a date in digits holds its year. After a month's name, the year is a word like any other.
    year: &'a str,
    /// Whether the day and month may be the other way round, as in "4/9".
    either_order: bool,
    in_digits: bool,
    is_written: bool,
}

fn day(at: Cursor<'_>) -> Option<u64> {
    at.count().or_else(|| at.ordinal()).filter(|day| (1..=31).contains(day) && !at.shares_raw_with_next())
}

/// "4/9", "04.09.1962", "4-9-62" or "1962-04-09".
fn in_digits(at: Cursor<'_>) -> Option<Date<'_>> {
    let word = at.word();
    let is_hyphenated = all_digits(word) && [1, 2].iter().all(|&step| at.ahead(step).gap() == "-");
    let mut parts = word.split(['/', '.', '-']);
    let (length, parts) = if is_hyphenated {
        (3, [0, 1, 2].map(|step| at.ahead(step).word()))
    } else {
        (1, [parts.next()?, parts.next()?, parts.next().or(word.contains('/').then_some(""))?])
    };
    let year_first = parts[0].len() == 4;
    let [month, day, year] = if year_first { [parts[1], parts[2], parts[0]] } else { parts };
    let is_date = matches!(year.len(), 0 | 2 | 4) && word.matches(['/', '.', '-']).count() <= 2 && at.is_written();
    let month = month.parse().ok()?;
    let day = day.parse().ok()?;
    is_date.then_some(Date { length, month, day, year, either_order: !year_first, in_digits: true, is_written: true })
}

impl Reader<'_> {
    fn month(&self, at: Cursor<'_>) -> Option<u64> {
        self.file.months.iter().position(|names| at.is_in(names)).map(|index| index as u64 + 1)
    }

    /// "April 9", "April the ninth", "9 April" or "the ninth of April".
    fn with_month_name<'t>(&self, at: Cursor<'t>) -> Option<Date<'t>> {
        let the = |at: Cursor<'_>| usize::from(at.is_in(&self.file.the));
        let (length, month, day_at) = match self.month(at).filter(|_| !at.is_figure()) {
            Some(month) => (2 + the(at.ahead(1)), month, at.ahead(1 + the(at.ahead(1)))),
            None => {
                let day_at = at.ahead(the(at));
                day(day_at)?;
                let of = usize::from(day_at.ahead(1).is_in(&self.file.of));
                (the(at) + of + 2, self.month(day_at.ahead(1 + of))?, day_at)
            }
        };
        let is_written = day_at.is_written();
        Some(Date { length, month, day: day(day_at)?, year: "", either_order: false, in_digits: false, is_written })
    }

    pub(super) fn same_date(&self, one: Cursor<'_>, other: Cursor<'_>, found: &mut Found<'_>) {
        if self.file.months.is_empty() {
            return;
        }
        let date = |at| in_digits(at).filter(|_| !self.is_fraction(at)).or_else(|| self.with_month_name(at));
        let Some(first) = date(one) else { return };
        let Some(second) = date(other) else { return };
        let is_same = (first.month, first.day) == (second.month, second.day);
        let is_swapped = (first.month, first.day) == (second.day, second.month);
        // Two dates in digits agree only as they stand, and two spoken ones only word for word.
        let may_swap = first.either_order != second.either_order;
        if !(is_same || (is_swapped && may_swap)) || !(first.is_written || second.is_written) {
            return;
        }
        let year_after = |date: Date<'_>, at: Cursor<'_>, year: &str| {
            if year.is_empty() {
                return Some(date.length);
            }
            let after = at.ahead(date.length);
            let is_full = year.len() == 2 && after.word().len() == 4 && after.word().ends_with(year);
            let length = if is_full { Some(1) } else { self.read(year, after, after) };
            length.map(|length| date.length + length)
        };
        let lengths = match (first.in_digits, second.in_digits) {
            (true, true) => {
                (first.year == second.year && !first.year.is_empty()).then_some((first.length, second.length))
            }
            (true, false) => year_after(second, other, first.year).map(|length| (first.length, length)),
            (false, _) => year_after(first, one, second.year).map(|length| (length, second.length)),
        };
        lengths.into_iter().for_each(|lengths| found.add(lengths.0, lengths.1));
    }

    /// The days of "April 9-12" and "9 and 10 April" are read as ordinals.
    pub(super) fn day_in_range(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        if written.count().is_none() || day(written).is_none() || said.ordinal() != written.count() {
            return;
        }
        let follows =
            (2..=3).any(|step| self.month(written.back(step)).is_some() && day(written.back(step - 1)).is_some());
        let leads =
            (2..=3).any(|step| self.month(written.ahead(step)).is_some() && day(written.ahead(step - 1)).is_some());
        if follows || leads {
            found.add(1, 1);
        }
    }

    /// "3:45" as "a quarter to four", "9:00" as "nine", and "09:00" as "oh nine hundred".
    pub(super) fn clock_time(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let Some((typed_hour, rest)) = written.raw().split_once(':') else { return };
        let Some(numbers) = self.numbers().filter(|_| !written.back(1).shares_raw_with_next()) else { return };
        let (Some(hour), Some(Ok(minutes))) = (written.count(), rest.get(..2).map(str::parse::<u64>)) else { return };
        let is_zero = |at: Cursor<'_>| at.is_in(numbers.zero_words()) || at.word() == "0";
        let zero = usize::from(typed_hour.starts_with('0') && is_zero(said));
        let number = said.ahead(zero);
        // "17:30" is also "five thirty pm".
        if let Some(afternoon) = numbers.half_days().get(1).filter(|_| hour > 12 && said.count() == Some(hour - 12)) {
            let length = 1 + usize::from(minutes > 0);
            if said.ahead(length).word() == afternoon && (minutes == 0 || said.ahead(1).count() == Some(minutes)) {
                found.add(2, length + 1);
            }
        }
        if minutes == 0 {
            let own = 1 + usize::from(written.ahead(1).is_in(numbers.hour_words()));
            if number.count() == Some(hour) || (number.count() == Some(hour * 100) && !number.is_written()) {
                found.add(own, zero + 1);
            }
            return;
        }
        if zero == 1 && number.count() == Some(hour) {
            found.add(1, 2);
        }

        let clock = &self.file.clock;
        let named = |phrases: &[String], minutes: u64| said.one_of(phrases).map(|length| (length, minutes));
        let counted = || said.count().map(|count| (1 + said.ahead(1).one_of(&clock.minutes).unwrap_or(0), count));
        let Some((length, count)) = named(&clock.half, 30).or_else(|| named(&clock.quarter, 15)).or_else(counted)
        else {
            return;
        };
        // "10 to 12" and "ten to twelve patients" are ranges.
        let end = said.ahead(2);
        let rises = said.count().is_some() && said.ahead(1).is_in(&self.file.range) && said.count() < end.count();
        let is_time = end.ahead(1).is_in(numbers.half_days()) || end.ahead(1).is_in(numbers.hour_words());
        if rises && !is_time && (said.is_written() || self.may_be_noun(end.ahead(1))) {
            return;
        }
        for (links, hour, minutes) in
            [(&clock.past, hour, minutes), (&clock.to, hour + 1, 60u64.saturating_sub(minutes))]
        {
            if let Some(link) = said.ahead(length).one_of(links)
                && count == minutes
                && said.ahead(length + link).count().is_some_and(|said| said <= 12 && said % 12 == hour % 12)
            {
                found.add(2, length + link + 1);
            }
        }
    }
}
