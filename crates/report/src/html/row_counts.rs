//! How many rows of the whole set pass each filter, for a page that holds only some of them.

use std::collections::{BTreeMap, HashMap};

use misheard_core::{ErrorKind, Scored};
use serde::Serialize;

/// Counts that outgrow this are dropped, and the page says that it counted only its own rows.
const MAX_CELLS: usize = 20_000;

/// The rows by their values in some columns, by system (`None` for any) and by the kinds of their errors.
struct Counts {
    columns: Vec<usize>,
    values: HashMap<Vec<String>, u32>,
    cells: BTreeMap<(u32, Option<usize>, u32), u64>,
}

#[derive(Serialize)]
pub(super) struct PageCounts<'a> {
    columns: &'a [usize],
    values: Vec<&'a [String]>,
    cells: Vec<(u32, Option<usize>, u32, u64)>,
}

pub(super) struct RowCounts {
    /// The kinds of error met, in the order of their bits.
    pub kinds: Vec<ErrorKind>,
    /// By no column, by each, and by all.
    all: Vec<Counts>,
}

impl RowCounts {
    pub fn new(columns: usize) -> Self {
        let each = (0..columns).map(|column| vec![column]);
        let sets = [Vec::new()].into_iter().chain(each).chain((columns > 1).then(|| (0..columns).collect()));
        let all = sets.map(|columns| Counts { columns, values: HashMap::new(), cells: BTreeMap::new() }).collect();
        Self { kinds: Vec::new(), all }
    }

    pub fn add(&mut self, values: &[String], scored: &[Scored]) {
        let bits = Vec::from_iter(scored.iter().map(|scored| self.bits(scored)));
        // The script finds a row of several speakers under each of them, which these counts know nothing of.
        let has_turns = scored.iter().any(|scored| !scored.lines.is_empty());
        let has_room = self.kinds.len() <= u32::BITS as usize;
        self.all.retain_mut(|counts| {
            let own = Vec::from_iter(counts.columns.iter().map(|&at| values.get(at).cloned().unwrap_or_default()));
            if has_turns && own.iter().any(String::is_empty) {
                return false;
            }
            let next = counts.values.len() as u32;
            let id = *counts.values.entry(own).or_insert(next);
            let of_any = (None, bits.iter().fold(0, |all, own| all | own));
            let of_each = bits.iter().enumerate().map(|(system, &own)| (Some(system), own));
            for (system, kinds) in of_each.chain([of_any]) {
                *counts.cells.entry((id, system, kinds)).or_default() += 1;
            }
            has_room && counts.cells.len() <= MAX_CELLS
        });
    }

    fn bits(&mut self, scored: &Scored) -> u32 {
        let mut bits = 0;
        for kind in scored.alignment.steps().filter_map(|step| step.kind) {
            let bit = self.kinds.iter().position(|&known| known == kind).unwrap_or_else(|| {
                self.kinds.push(kind);
                self.kinds.len() - 1
            });
            bits |= 1u32.checked_shl(bit as u32).unwrap_or(0);
        }
        bits
    }

    pub fn for_page(&self) -> Vec<PageCounts<'_>> {
        self.all.iter().map(Counts::for_page).collect()
    }
}

impl Counts {
    fn for_page(&self) -> PageCounts<'_> {
        let mut values = vec![&[][..]; self.values.len()];
        self.values.iter().for_each(|(own, &id)| values[id as usize] = own);
        let cells = self.cells.iter().map(|(&(id, system, kinds), &rows)| (id, system, kinds, rows)).collect();
        PageCounts { columns: &self.columns, values, cells }
    }
}
