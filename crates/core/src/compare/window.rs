//! The least-edit alignment of one stretch, in which phrases that agree by a reading pass as hits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::readings::TraitsOf;
use crate::Op;
use crate::text::{Agreement, Marks, Place, Reader, Side, Tokens, Traits};

/// A longer stretch is aligned in overlapping tiles of this many tokens a side, so that work grows with its length.
const TILE: usize = 96;

/// The new steps of a stretch, and the hypothesis tokens that go with them.
#[derive(Default)]
pub(super) struct Realigned {
    pub ops: Vec<Op>,
    pub hypothesis: Tokens,
    /// The tokens that are yet to get an id: wrong digits, grouped as the reference groups its own.
    pub misread: Vec<(usize, String)>,
}

#[derive(Clone, Copy)]
enum Move {
    Plain(Op),
    /// An index into the agreements of the tile.
    Reading(u32),
}

/// A cheapest-first search of one tile. It asks for readings only at the cells that it reaches, and those are few.
#[derive(Default)]
pub(super) struct Search {
    /// By row and column: the fewest errors so far, and the last move.
    cells: Vec<(u32, Move)>,
    /// Among cells of one cost, the furthest comes first.
    queue: BinaryHeap<(Reverse<u32>, u32)>,
    agreements: Vec<Agreement>,
    path: Vec<Move>,
}

pub(super) struct Window<'a> {
    pub reader: Reader<'a>,
    pub traits: TraitsOf<'a>,
    pub reference: &'a Side<'a>,
    pub hypothesis: &'a Side<'a>,
}

impl Window<'_> {
    /// `None` unless readings bring the stretch below `errors`.
    pub(super) fn align(
        &mut self,
        mut rest: [Range<usize>; 2],
        mut errors: usize,
        search: &mut Search,
    ) -> Option<Realigned> {
        let mut out = Realigned::default();
        let mut has_reading = false;
        while rest.iter().any(|side| !side.is_empty()) {
            let tile = rest.clone().map(|side| side.start..side.end.min(side.start + TILE));
            let open = [0, 1].map(|side| tile[side].end < rest[side].end);
            self.search(&tile, open, errors, search)?;
            let done = out.ops.len();
            for &step in search.path.iter().rev() {
                let starts = [rest[0].start, rest[1].start];
                let passed = match step {
                    Move::Plain(op) => self.push_plain(op, starts[1], &mut out),
                    Move::Reading(index) => self.push_reading(&search.agreements[index as usize], starts, &mut out),
                };
                has_reading |= matches!(step, Move::Reading(_));
                (0..2).for_each(|side| rest[side].start += passed[side]);
                // The far half of a tile is aligned again with what follows it.
                if open != [false; 2] && (0..2).any(|side| rest[side].start - tile[side].start >= TILE / 2) {
                    break;
                }
            }
            errors -= out.ops[done..].iter().filter(|&&op| op != Op::Hit).count();
        }
        has_reading.then_some(out)
    }

    /// Leaves in `search.path`, last first, the cheapest moves to the far corner, or to an edge that is `open`
    /// because the text goes on. `None` if they cost `limit` or more.
    fn search(&mut self, tile: &[Range<usize>; 2], open: [bool; 2], limit: usize, search: &mut Search) -> Option<()> {
        let Search { cells, queue, agreements, path } = search;
        let [reference, hypothesis] = [self.reference, self.hypothesis];
        let [rows, columns] = tile.clone().map(|side| side.len());
        let width = columns + 1;
        cells.clear();
        cells.resize((rows + 1) * width, (u32::try_from(limit).unwrap_or(u32::MAX), Move::Plain(Op::Hit)));
        cells[0].0 = 0;
        queue.clear();
        queue.push((Reverse(0), 0));
        agreements.clear();
        let mut here = loop {
            let (Reverse(cost), here) = queue.pop()?;
            let here = here as usize;
            if cost > cells[here].0 {
                continue;
            }
            let left = [rows - here / width, columns - here % width];
            if left == [0; 2] || (0..2).any(|side| open[side] && left[side] == 0) {
                break here;
            }
            let mut offer = |passed: [usize; 2], price: usize, step: Move| {
                let to = here + passed[0] * width + passed[1];
                let cost = cost + price as u32;
                if passed[0] <= left[0] && passed[1] <= left[1] && cost < cells[to].0 {
                    cells[to] = (cost, step);
                    queue.push((Reverse(cost), to as u32));
                }
            };
            let [row, column] = [0, 1].map(|side| tile[side].end - left[side]);
            let is_hit = reference.tokens.ids.get(row) == hypothesis.tokens.ids.get(column);
            offer([1, 1], usize::from(!is_hit), Move::Plain(if is_hit { Op::Hit } else { Op::Substitute }));
            let known = agreements.len();
            let traits = [self.traits.at(reference.tokens, row), self.traits.at(hypothesis.tokens, column)];
            // Without traits, only an address or a contraction can start a reading.
            let has_traits = !((traits[0] | traits[1]) - Traits::EXPANSION).is_empty();
            if has_traits || !reference.stands_alone(row) || !hypothesis.stands_alone(column) {
                self.reader.agreements([reference.at(row), hypothesis.at(column)], traits, agreements);
            }
            for (index, agreement) in agreements.iter().enumerate().skip(known) {
                offer(agreement.lengths, agreement.misread.len(), Move::Reading(index as u32));
            }
            offer([1, 0], 1, Move::Plain(Op::Delete));
            offer([0, 1], 1, Move::Plain(Op::Insert));
        };
        path.clear();
        while here > 0 {
            let step = cells[here].1;
            let passed = match step {
                Move::Plain(op) => passed_by(op),
                Move::Reading(index) => agreements[index as usize].lengths,
            };
            here -= passed[0] * width + passed[1];
            path.push(step);
        }
        Some(())
    }

    /// Returns the tokens passed on each side.
    fn push_plain(&self, op: Op, column: usize, out: &mut Realigned) -> [usize; 2] {
        let passed = passed_by(op);
        out.ops.push(op);
        out.hypothesis.copy(self.hypothesis.tokens, column..column + passed[1]);
        passed
    }

    fn push_reading(&self, agreement: &Agreement, [row, column]: [usize; 2], out: &mut Realigned) -> [usize; 2] {
        let [ref_len, hyp_len] = agreement.lengths;
        let places = &self.hypothesis.tokens.places[column..column + hyp_len];
        for (at, &id) in self.reference.tokens.ids[row..row + ref_len].iter().enumerate() {
            let place = match places {
                [] => Place { marks: Marks::ABSENT, ..Place::default() },
                _ if ref_len == hyp_len => places[at],
                [first, ..] => first.through(places[hyp_len - 1]),
            };
            let misread = agreement.misread.iter().find(|misread| misread.0 == at);
            out.misread.extend(misread.map(|misread| (out.hypothesis.len(), misread.1.clone())));
            out.ops.push(if misread.is_some() { Op::Substitute } else { Op::Hit });
            out.hypothesis.push(id, place);
        }
        agreement.lengths
    }
}

fn passed_by(op: Op) -> [usize; 2] {
    [op != Op::Insert, op != Op::Delete].map(usize::from)
}
