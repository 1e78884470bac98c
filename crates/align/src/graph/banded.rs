//! A reference graph against a plain hypothesis, in a band and in little memory.
//!
//! A beam gives an upper bound, and the exact pass keeps only the cells that can still meet it.
//! Rows are dropped block by block unless a later block reads them; the way back fills a block
//! again when it gets there.

use super::{Problem, Role, Step, UNREACHABLE, cheaper, walk};

const BLOCK_ARCS: usize = 256;
/// How many gaps behind the cheapest cell of its row a cell may be and stay in the beam.
const BEAM_GAPS: f32 = 100.0;
/// Added to the bound, so that rounding cannot cut off the best path.
const ROUNDING: f32 = 0.5;

/// The costs after one reference arc, from column `first` on. Other columns are unreachable.
#[derive(Clone, Default)]
struct Row {
    first: usize,
    costs: Vec<f32>,
}

impl Row {
    fn end(&self) -> usize {
        self.first + self.costs.len()
    }

    fn at(&self, column: usize) -> f32 {
        self.costs.get(column.wrapping_sub(self.first)).copied().unwrap_or(UNREACHABLE)
    }
}

struct Band<'a, Same> {
    problem: &'a Problem<'a, Same>,
    tokens: Vec<u32>,
    /// Per arc, the fewest tokens that must, and the most that can, still be matched after it.
    remaining: Vec<(usize, usize)>,
    /// Per arc, the last arc that reads its row.
    last_reader: Vec<usize>,
    rows: Vec<Option<Row>>,
    /// `None` during the beam pass.
    bound: Option<f32>,
}

pub(super) fn align<Same: Fn(u32, u32) -> bool>(problem: &Problem<'_, Same>) -> Vec<Step> {
    let mut band = Band::new(problem);
    band.bound = Some(cheaper(band.sweep() + ROUNDING, f32::MAX));
    band.sweep();
    let mut filled = Vec::new();
    walk::back(problem, |arc, column| {
        if band.rows[arc].is_none() {
            // The walk looks across a block's border and back, so the last two blocks stay.
            if filled.len() == 2 {
                band.release(filled.remove(0));
            }
            filled.push(arc / BLOCK_ARCS);
            band.fill(arc / BLOCK_ARCS);
        }
        band.rows[arc].as_ref().map_or(UNREACHABLE, |row| row.at(column))
    })
}

impl<'a, Same: Fn(u32, u32) -> bool> Band<'a, Same> {
    fn new(problem: &'a Problem<'a, Same>) -> Self {
        let graph = problem.reference;
        let mut remaining = vec![(usize::MAX / 2, 0); graph.arcs.len()];
        let mut last_reader = vec![0; graph.arcs.len()];
        for &end in &graph.ends {
            remaining[end as usize].0 = 0;
            last_reader[end as usize] = usize::MAX;
        }
        for (arc, role) in graph.arcs.iter().map(|arc| arc.role).enumerate().rev() {
            let fewest = remaining[arc].0 + usize::from(matches!(role, Role::Token | Role::Exact));
            let most = remaining[arc].1 + usize::from(role != Role::Silence);
            for before in graph.before(arc).iter().map(|&before| before as usize) {
                remaining[before] = (remaining[before].0.min(fewest), remaining[before].1.max(most));
                last_reader[before] = last_reader[before].max(arc);
            }
        }
        let tokens = problem.hypothesis.arcs[1..].iter().map(|arc| arc.token).collect();
        Self { problem, tokens, remaining, last_reader, rows: vec![None; graph.arcs.len()], bound: None }
    }

    /// Runs through every block and returns the cost of the best path found.
    fn sweep(&mut self) -> f32 {
        self.rows.fill(None);
        let blocks = self.rows.len().div_ceil(BLOCK_ARCS);
        for block in 0..blocks {
            self.fill(block);
            if block + 1 < blocks {
                self.release(block);
            }
        }
        let ends = self.problem.reference.ends.iter().filter_map(|&end| self.rows[end as usize].as_ref());
        let finish = |row: &Row| {
            let inserted = (self.tokens.len() + 1 - row.end()) as f32;
            row.costs.last().map(|cost| cost + inserted * self.problem.costs.gap)
        };
        ends.filter_map(finish).fold(UNREACHABLE, cheaper)
    }

    fn arcs_of(&self, block: usize) -> std::ops::Range<usize> {
        block * BLOCK_ARCS..self.rows.len().min((block + 1) * BLOCK_ARCS)
    }

    fn fill(&mut self, block: usize) {
        for arc in self.arcs_of(block) {
            if self.rows[arc].is_none() {
                let row = if arc == 0 { Row { first: 0, costs: vec![0.0] } } else { self.pass(arc) };
                self.rows[arc] = Some(self.trim(arc, row));
            }
        }
    }

    fn release(&mut self, block: usize) {
        let arcs = self.arcs_of(block);
        for arc in arcs.clone().filter(|&arc| self.last_reader[arc] < arcs.end) {
            self.rows[arc] = None;
        }
    }

    /// The row after `arc`, from the rows of the arcs that lead to it.
    fn pass(&self, arc: usize) -> Row {
        let Problem { reference, costs, same, .. } = self.problem;
        let rows = reference.before(arc).iter().filter_map(|&before| self.rows[before as usize].as_ref());
        let above = rows.filter(|row| !row.costs.is_empty());
        let Some(first) = above.clone().map(|row| row.first).min() else { return Row::default() };
        let end = above.clone().map(Row::end).max().unwrap_or(first).min(self.tokens.len()) + 1;

        let token = reference.arcs[arc].token;
        let role = reference.arcs[arc].role;
        let skip = costs.skip(role);
        let mismatch = costs.mismatch(role);
        let mut cells = vec![UNREACHABLE; end - first];
        for row in above {
            let cells = &mut cells[row.first - first..];
            for (cell, &cost) in cells.iter_mut().zip(&row.costs) {
                *cell = cheaper(*cell, cost + skip);
            }
            if role != Role::Silence {
                for ((cell, &cost), &hypothesis) in cells[1..].iter_mut().zip(&row.costs).zip(&self.tokens[row.first..])
                {
                    *cell = cheaper(*cell, cost + if same(token, hypothesis) { 0.0 } else { mismatch });
                }
            }
        }
        // Insertions seldom win, so each search is long and its steps do not wait for one another.
        let mut at = 0;
        while let Some(ahead) = cells[at..].windows(2).position(|pair| pair[0] + costs.gap < pair[1]) {
            at += ahead + 1;
            cells[at] = cells[at - 1] + costs.gap;
        }
        Row { first, costs: cells }
    }

    /// Extends `row` by the insertions that are worth keeping, and cuts its hopeless ends.
    fn trim(&self, arc: usize, mut row: Row) -> Row {
        let gap = self.problem.costs.gap;
        let (fewest, most) = self.remaining[arc];
        let beam = match self.bound {
            None => row.costs.iter().copied().fold(f32::MAX, cheaper) + BEAM_GAPS * gap,
            Some(_) => 0.0,
        };
        let viable = |column: usize, cost: f32| match self.bound {
            None => cost <= beam,
            Some(bound) => {
                let unread = self.tokens.len() - column;
                let gaps = fewest.saturating_sub(unread) + unread.saturating_sub(most);
                cost + gaps as f32 * gap <= bound
            }
        };
        while let Some(&last) = row.costs.last()
            && row.end() <= self.tokens.len()
            && viable(row.end(), last + gap)
        {
            row.costs.push(last + gap);
        }
        while row.costs.last().is_some_and(|&last| !viable(row.end() - 1, last)) {
            row.costs.pop();
        }
        let hopeless = row.costs.iter().zip(row.first..).take_while(|&(&cost, column)| !viable(column, cost)).count();
        row.costs.drain(..hopeless);
        row.first += hopeless;
        row
    }
}
