//! Figures that are read in pieces: "407" as "four oh seven", "120/80" as "one twenty over eighty".

use super::cursor::{Cursor, all_digits};
use super::letters::is_letter;
use super::{Agreement, Found, Reader};
use crate::text::Marks;

/// So many digits in a row are a telephone or account number, which may be grouped in any way.
const LONG_STRING: usize = 7;
/// More than any card or account number has.
const MAX_DIGITS: usize = 40;

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn trailing_digits(text: &str) -> usize {
    text.bytes().rev().take_while(u8::is_ascii_digit).count()
}

/// Whether the word is plain digits, typed with no group signs, scale or unit.
fn is_bare(at: Cursor<'_>) -> bool {
    all_digits(at.word()) && at.raw() == at.word()
}

/// Whether the word is a group of a long string of typed digits.
fn in_long_string(at: Cursor<'_>) -> bool {
    let follows = |at: Cursor<'_>| is_bare(at) && is_bare(at.back(1)) && !at.gap().contains([',', ';', '/']);
    let after = (1..LONG_STRING).map(|step| at.ahead(step)).take_while(|&at| follows(at));
    let before = (1..LONG_STRING).map(|step| at.back(step)).take_while(|&at| follows(at.ahead(1)));
    is_bare(at) && after.chain(before).chain([at]).map(|at| at.word().len()).sum::<usize>() >= LONG_STRING
}

impl Reader<'_> {
    /// The digits that the word adds to a string of them. "Double" adds one of the next.
    fn piece<'t>(&self, at: Cursor<'t>) -> Option<&'t str> {
        if at.is_figure() {
            return Some(at.word());
        }
        let is_zero = |at: Cursor<'_>| self.numbers().is_some_and(|numbers| at.is_in(numbers.zero_words()));
        let is_digit_word = |at: Cursor<'_>| at.is_figure() || is_zero(at) || self.file.repeats.contains_key(at.word());
        if is_zero(at) {
            let is_point = self.file.between_figures.get(&'.').is_some_and(|names| at.ahead(1).is_in(names));
            let leads = (is_digit_word(at.ahead(1)) || is_point) && !at.has(Marks::PAUSE);
            let follows = is_digit_word(at.back(1)) && !at.back(1).has(Marks::PAUSE);
            return (leads || follows).then_some("0");
        }
        let more = self.file.repeats.get(at.word())? - 1;
        let digit = if is_zero(at.ahead(1)) { b'0' } else { *at.ahead(1).word().as_bytes().first()? };
        let copies = "000111222333444555666777888999".get(usize::from(digit.checked_sub(b'0')?) * 3..)?;
        copies.get(..more.min(3))
    }

    /// Whether the word is a year that was made of two pairs, such as "nineteen ninety".
    pub(super) fn is_paired(&self, at: Cursor<'_>) -> bool {
        let Some(numbers) = self.numbers().filter(|numbers| numbers.pairs_years()) else { return false };
        at.word().len() == 4
            && !at.is_written()
            && !at.raw().split(|c: char| !c.is_alphabetic()).any(|word| numbers.is_scale(&word.to_lowercase()))
    }

    pub(super) fn figure(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        if let Some(length) = self.read(written.word(), written, said).filter(|_| written.word() != said.word()) {
            found.add(1, length);
        }
        // "Twenty twenty" has been taken for a year, and is "20/20".
        if let Some((front, back)) = written.word().split_once(['/', ':']).filter(|parts| parts.0.len() == 2)
            && said.word().strip_prefix(front) == Some(back)
            && self.is_paired(said)
        {
            found.add(1, 1);
        }
        for (ending, phrases) in &self.file.endings {
            if let Some(front) = written.word().strip_suffix(ending.as_str()) {
                if ending.len() == 1 && self.is_decade(written) {
                    continue;
                }
                let is_said = said.word() == front;
                // "100s" is also plain "hundreds".
                let length = said
                    .ahead(usize::from(is_said))
                    .one_of(phrases)
                    .filter(|_| is_said || (front == "1" && ending.len() > 1));
                length.into_iter().for_each(|length| found.add(1, length + usize::from(is_said)));
            }
        }
    }

    /// "Point five percent" has been taken for 0.5, and the other text has "point, 5%".
    pub(super) fn spelled_decimal(&self, spelled: Cursor<'_>, other: Cursor<'_>, found: &mut Found<'_>) {
        if let Some(fraction) = spelled.word().strip_prefix("0.")
            && self.numbers().is_some_and(|numbers| other.is_in(numbers.point_words()))
            && spelled.raw().get(..other.word().len()).is_some_and(|first| first.eq_ignore_ascii_case(other.word()))
            && other.ahead(1).word() == fraction
        {
            found.add(1, 2);
        }
    }

    /// The number of words at `said` that read `figure` aloud. It was typed at `written`.
    pub(super) fn read(&self, figure: &str, written: Cursor<'_>, said: Cursor<'_>) -> Option<usize> {
        let mut rest = figure;
        let mut length = 0;
        let mut is_padded = false;
        if figure.starts_with("0.")
            && self.piece(said).is_none()
            && !said.has(Marks::PAUSE)
            && !self.is_point_in_time(said)
        {
            rest = &figure[1..];
        }
        while let Some(first) = rest.chars().next() {
            let at = said.ahead(length);
            let done = &figure[..figure.len() - rest.len()];
            if let Some(piece) = self.piece(at)
                && let Some(after) = rest.strip_prefix(piece)
            {
                let is_cut = trailing_digits(done) > 0 && leading_digits(rest) > 0 && !is_padded;
                if is_cut && !self.may_cut([done, rest], written, at) {
                    return None;
                }
                rest = after;
                length += 1;
                is_padded = false;
            } else if first == '0' && figure.contains('/') && trailing_digits(done) == 0 && leading_digits(rest) == 2 {
                // The zeros of "05/06/2019" need not be said.
                rest = &rest[1..];
                is_padded = true;
            } else if first.is_ascii_digit() {
                return None;
            } else {
                rest = &rest[first.len_utf8()..];
                length += self.separator(first, [done, rest], written, at)?;
            }
        }
        (length > 0).then_some(length)
    }

    /// The number of words at `said` for the mark that stands between `done` and `rest` in a figure.
    fn separator(&self, mark: char, [done, rest]: [&str; 2], written: Cursor<'_>, said: Cursor<'_>) -> Option<usize> {
        let numbers = self.numbers();
        if done.is_empty() {
            return said.one_of(numbers.filter(|_| mark == '-')?.minus_words());
        }
        if let Some(length) = self.file.between_figures.get(&mark).and_then(|names| said.one_of(names)) {
            return Some(length);
        }
        let may_be_silent = match mark {
            // "24/7", but not "1/2".
            '/' => done.len() + rest.len() > 2,
            ':' | '\'' | '-' => true,
            // "202.555.0118" is a telephone number, and "3.30 pm" a time.
            '.' if leading_digits(rest) > 2 && written.word().matches('.').count() > 1 => true,
            '.' => rest.len() == 2 && numbers.is_some_and(|numbers| written.ahead(1).is_in(numbers.half_days())),
            _ => false,
        };
        // Another mark in its place says something else, as in "3-16" for "3/16".
        let is_blank = !said.is_written() || said.gap().trim().is_empty();
        (may_be_silent && is_blank && !rest.is_empty()).then_some(0)
    }

    /// Whether the digits `done` and `rest` are one figure, though a new word starts between them at `right`.
    fn may_cut(&self, [done, rest]: [&str; 2], written: Cursor<'_>, right: Cursor<'_>) -> bool {
        let left = right.back(1);
        let left_digits = trailing_digits(left.word());
        let right_digits = leading_digits(right.word());
        if in_long_string(written) {
            return [left, right]
                .iter()
                .all(|&at| if at.is_written() { is_bare(at) } else { at.word().len() <= 4 || !at.is_figure() })
                && !(left.is_written() && right.gap().contains([',', ';', '/']));
        }
        let is_single = |at: Cursor<'_>| at.word().len() == 1 && is_bare(at) && !left.has(Marks::PAUSE);
        if ![left, right].into_iter().all(|at| !at.is_written() || is_single(at)) {
            return false;
        }
        let front = &done[done.len() - trailing_digits(done)..];
        if done[..done.len() - front.len()].ends_with('.') {
            return true;
        }
        if left.is_figure() && left.word() != "0" && self.is_size_after_count(written, right) {
            return false;
        }
        // "One two" is a range more often than 12, unless it is part of a code.
        if front.len() + leading_digits(rest) == 2 {
            let before = written.back(1);
            let in_code = self.file.labels.has(before.word())
                || before.is_figure()
                || written.ahead(1).is_figure()
                || before.shares_raw_with_next() && is_letter(before.word());
            return front == "0"
                || in_code
                || done.len() + rest.len() > 2 && rest.contains([':', '/']) && !left.is_written();
        }
        // "One fifty million" has its pair before the scale, and "twenty, five" is no 205.
        let is_scaled = (front.len() == 1 || !left.is_figure()) && front.len() + right_digits % 3 == 3;
        let is_scaled = is_scaled || front == "0";
        let is_tens = left_digits == 2 && left.word().ends_with('0') && right_digits == 1 && right.word() != "0";
        (left_digits <= 2 || self.is_paired(left))
            && (right_digits <= 2 || is_scaled || self.is_paired(right))
            && !is_tens
    }

    /// The same digits in other groups, with several words on both sides or none that was typed.
    pub(super) fn regrouped(&self, one: Cursor<'_>, other: Cursor<'_>, found: &mut Found<'_>) {
        if one.word() == other.word() {
            return;
        }
        let sides = [one, other];
        let mut lengths = [0; 2];
        let mut rest = [""; 2];
        let mut is_parted = false;
        while lengths[0] + lengths[1] < MAX_DIGITS {
            for side in 0..2 {
                if rest[side].is_empty() {
                    let Some(piece) = self.piece(sides[side].ahead(lengths[side])).filter(|it| all_digits(it)) else {
                        return;
                    };
                    rest[side] = piece;
                    lengths[side] += 1;
                }
            }
            // In a telephone number, "eight hundred five" is 800 and then 5.
            let [one, other] = [0, 1].map(|side| sides[side].ahead(lengths[side] - 1));
            for (side, spelled, typed) in [(0, one, other), (1, other, one)] {
                if let ([hundreds, ..], [typed_hundreds, b'0', b'0', ..]) =
                    (rest[side].as_bytes(), rest[1 - side].as_bytes())
                    && hundreds == typed_hundreds
                    && rest[side].len() == 3
                    && !rest[side].ends_with("00")
                    && rest[side] == spelled.word()
                    && !spelled.is_written()
                    && in_long_string(typed)
                {
                    rest[side] = rest[side][1..].trim_start_matches('0');
                    rest[1 - side] = &rest[1 - side][3..];
                    is_parted = true;
                }
            }
            let common = rest[0].len().min(rest[1].len());
            if rest[0][..common] != rest[1][..common] {
                return;
            }
            rest = rest.map(|rest| &rest[common..]);
            let Some(cut) = rest.iter().position(|rest| !rest.is_empty()) else {
                return found.add(lengths[0], lengths[1]);
            };
            let [word, facing] = [cut, 1 - cut].map(|side| sides[side].ahead(lengths[side] - 1));
            let is_half = rest[cut].len() == 2 && word.word().len() == 4;
            let after_zero = rest[cut].len() == 1 && word.word().bytes().nth_back(1) == Some(b'0');
            let may_cut = if !word.is_figure() || std::mem::take(&mut is_parted) {
                true
            } else if !word.is_written() {
                (self.is_paired(word) && (is_half || after_zero)) || word.word().starts_with('0')
            } else if facing.is_written() {
                // Some recognisers write the year "twenty twenty one" as "20 21".
                let is_year =
                    is_half && matches!(facing.word(), "19" | "20") && is_bare(facing) && facing.ahead(1).gap() == " ";
                (is_year && is_bare(word) && is_bare(facing.ahead(1)))
                    || (in_long_string(word) && in_long_string(facing))
            } else {
                (in_long_string(word) && facing.word().len() <= 4) || (is_half && self.is_paired(facing))
            };
            if !may_cut {
                return;
            }
        }
    }

    /// A typed figure against spoken digits of which some are wrong. Only those are errors.
    pub(super) fn misread_digits(&self, sides: [Cursor<'_>; 2]) -> Option<Agreement> {
        let typed = sides.iter().position(|&at| (3..=MAX_DIGITS).contains(&at.word().len()) && is_bare(at))?;
        let digits = sides[typed].word();
        let mut pieces = Vec::new();
        let mut count = 0;
        while count < digits.len() {
            let at = sides[1 - typed].ahead(pieces.len());
            let piece = self.piece(at).filter(|piece| piece.len() <= 2 && all_digits(piece) && !at.is_written())?;
            count += piece.len();
            pieces.push(piece);
        }
        let said = pieces.concat();
        let wrong = said.bytes().zip(digits.bytes()).filter(|pair| pair.0 != pair.1).count();
        if count > digits.len() || wrong == 0 || wrong * 2 > count {
            return None;
        }
        if typed == 0 {
            return Some(Agreement { lengths: [1, pieces.len()], misread: vec![(0, said)] });
        }
        let mut rest = digits;
        let facing = pieces.iter().enumerate().filter_map(|(at, piece)| {
            let (own, after) = rest.split_at(piece.len());
            rest = after;
            (own != *piece).then(|| (at, own.to_owned()))
        });
        Some(Agreement { misread: facing.collect(), lengths: [pieces.len(), 1] })
    }
}
