//! Punctuation that is read aloud: the "dot" of an address, and the "to" of a range.

use super::cursor::Cursor;
use super::roman::follows_numeral;
use super::{Found, Reader};
use crate::Kind;

/// The longest word that a hyphen after it may give a sign, such as "HER2".
const MAX_SIGNED_BYTES: usize = 4;

fn plain(mark: char) -> char {
    match mark {
        '‐' | '‑' | '‒' | '–' | '—' | '−' | '~' | '～' | '〜' => '-',
        '’' => '\'',
        '”' => '"',
        _ => mark,
    }
}

impl Reader<'_> {
    /// The words at `said` name the marks before `written`, which has no word for them.
    pub(super) fn mark(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let gap = written.gap();
        let marks = gap.trim();
        let Some(first) = marks.chars().next().map(plain) else { return };
        let before = written.back(1);
        // A mark is read once, so its name must not follow another.
        let mut offer = |names: Option<&[String]>| {
            let names = names.filter(|names| !said.back(1).is_in(names));
            names.and_then(|names| said.one_of(names)).into_iter().for_each(|length| found.add(0, length));
        };

        let is_alone = marks.chars().all(|mark| plain(mark) == first);
        let is_dated = |at| self.kind(at) == Some(Kind::Date) || self.file.months.iter().any(|names| at.is_in(names));
        let joins_figures = (written.is_written() && before.is_written()) || follows_numeral(written);
        // A full stop and a space end a sentence.
        if is_alone && joins_figures && (gap == marks || matches!(first, '-' | '/')) {
            offer(self.file.between_figures.get(&first).map(|names| &names[..]));
        }
        if is_alone
            && first == '-'
            && (joins_figures
                || self.ends_range_of_days(written)
                || (is_dated(written) && (is_dated(before) || before.is_written())))
        {
            offer(Some(&self.file.range));
            if before.count().is_some_and(|count| written.count() == count.checked_add(1)) {
                offer(Some(&self.file.or));
            }
            if let [opener, link] = &self.file.between[..]
                && (2..=4).any(|step| written.back(step).word() == opener)
            {
                offer(Some(std::slice::from_ref(link)));
            }
        }
        if before.is_figure() && before.is_written() && !gap.starts_with(char::is_whitespace) {
            offer(self.file.after_digits.get(&first).map(|names| &names[..]));
        }
        let is_trailing = gap.starts_with(['-', '–']) && (gap != marks || written.word().is_empty() || !is_alone);
        let is_leading = first == '-' && is_alone && written.is_figure() && !before.is_figure();
        if is_leading || (is_trailing && (1..=MAX_SIGNED_BYTES).contains(&before.raw().len()) && !before.is_figure()) {
            offer(self.numbers().map(|numbers| numbers.minus_words()));
        }
        if !written.word().is_empty() {
            self.marks_of_address(gap.rsplit(char::is_whitespace).next().unwrap_or_default(), said, found);
        }
    }

    /// Each of the `marks` that touch a word may be named, as in "colon slash slash".
    fn marks_of_address(&self, marks: &str, said: Cursor<'_>, found: &mut Found<'_>) {
        let names = || marks.chars().filter_map(|mark| self.file.marks.get(&mark));
        if names().any(|names| said.back(1).is_in(names)) || marks.contains("..") || marks.contains("--") {
            return;
        }
        let length = names().fold(0, |length, names| length + said.ahead(length).one_of(names).unwrap_or(0));
        if length > 0 {
            found.add(0, length);
        }
    }

    /// The hyphen of "A- a thing" breaks a word off, and is no minus.
    pub(super) fn false_start(&self, minus: Cursor<'_>, found: &mut Found<'_>) {
        let stem = minus.back(1);
        let next = minus.ahead(1);
        if !(stem.shares_raw_with_next() && minus.raw().ends_with('-')) {
            return;
        }
        // "The A- the answer" starts again one word earlier.
        if next.word() == stem.back(1).word()
            && next.ahead(1).word().len() > stem.word().len()
            && next.ahead(1).word().starts_with(stem.word())
        {
            return found.add(1, 0);
        }
        if !next.word().starts_with(stem.word()) {
            return;
        }
        let is_common = matches!(self.kind(next), Some(Kind::Function | Kind::Filler));
        if next.word() == stem.word() || (is_common && (stem.opens_sentence() || !stem.is_cased())) {
            found.add(1, 0);
        }
    }
}
