//! A tokenised text: ids for the aligner, and beside them where each came from.

use std::ops::Range;

use super::segments::Cut;
use crate::Kind;

bitflags::bitflags! {
    /// What the raw text showed of a token.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Marks: u16 {
        const CAPITAL = 1;
        const HAS_LOWER_CASE = 1 << 1;
        /// Punctuation follows.
        const PAUSE = 1 << 2;
        /// That punctuation ends a sentence or opens a quotation.
        const STOP = 1 << 3;
        /// It is a full stop straight after the token.
        const DOT = 1 << 4;
        /// A number phrase may start here.
        const NUMERIC = 1 << 5;
        const CHANGED_BY_BASIC = 1 << 6;
        const CHANGED_BY_STANDARD = 1 << 7;
        /// It has letters of a script written without spaces.
        const UNSPACED = 1 << 8;
        /// Its kind depends on a capital, as "May" does.
        const KIND_BY_CAPITAL = 1 << 9;
        /// It belongs to a listed term.
        const TERM = 1 << 10;
        /// It is words joined by underscores.
        const JOINED = 1 << 11;
        /// It is a title, whose full stop ends no sentence.
        const TITLE = 1 << 12;
        /// It stands in for an optional word that its side left out.
        const ABSENT = 1 << 13;
        /// It is a filler, or may end the name of a dictated mark, so a switch might drop it.
        const DROPPABLE = 1 << 14;
        /// What it stands for depends on the words around it.
        const CONTEXTUAL = 1 << 15;
    }
}

impl Marks {
    pub(crate) const FOLLOWING: Self = Self::PAUSE.union(Self::STOP).union(Self::DOT);
}

/// A token's bytes in the raw text, and what they showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub start: u32,
    pub end: u32,
    pub marks: Marks,
    pub kind: Kind,
}

impl Place {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn shifted(self, by: u32) -> Self {
        Self { start: self.start + by, end: self.end + by, ..self }
    }

    /// One place for a phrase that runs from here to `last`.
    pub(crate) fn through(self, last: Self) -> Self {
        let marks = (self.marks - Marks::FOLLOWING) | (last.marks & Marks::FOLLOWING);
        Self { end: last.end.max(self.end), marks, ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub ids: Vec<u32>,
    /// One per id, or none where only counts are wanted.
    pub places: Vec<Place>,
    /// The marks of all tokens together.
    pub marks: Marks,
    /// Whether its capitals and tags have been read.
    pub has_names_marked: bool,
    /// Where its segments start, if it was read in segments. It then has no places.
    pub cuts: Vec<Cut>,
}

impl Tokens {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.ids.clear();
        self.places.clear();
        self.cuts.clear();
        self.has_names_marked = false;
        self.marks = Marks::empty();
    }

    #[inline]
    pub(crate) fn push(&mut self, id: u32, place: Place) {
        self.ids.push(id);
        self.places.push(place);
    }

    pub(crate) fn copy(&mut self, from: &Self, range: Range<usize>) {
        self.ids.extend_from_slice(&from.ids[range.clone()]);
        self.places.extend_from_slice(from.places.get(range).unwrap_or_default());
        self.marks |= from.marks;
    }
}
