//! The rows that are kept to be shown with their alignments.

use misheard_core::{Row, Scored};

use crate::Error;

/// Which rows to keep.
#[derive(Clone, Debug, Default)]
pub struct Show {
    /// So many of those of highest severity. `usize::MAX` keeps every row, in order.
    pub worst: usize,
    pub ids: Vec<String>,
}

pub struct ShownRow {
    severity: f64,
    pub id: String,
    /// One for each system.
    pub scored: Vec<Scored>,
}

pub(super) struct ShownRows<'a> {
    show: &'a Show,
    named: Vec<ShownRow>,
    worst: Vec<ShownRow>,
    /// A row must be worse than this to be among the worst so far.
    floor: Option<f64>,
}

impl<'a> ShownRows<'a> {
    pub fn new(show: &'a Show) -> Self {
        Self { show, named: Vec::new(), worst: Vec::new(), floor: None }
    }

    pub fn are_wanted(&self) -> bool {
        self.show.worst > 0 || !self.show.ids.is_empty()
    }

    pub fn add(&mut self, row: &Row, scored: &[Scored]) {
        if !self.are_wanted() {
            return;
        }
        let severity = scored.iter().map(Scored::badness).sum();
        let is_wanted = self.show.worst == usize::MAX || scored.iter().any(|scored| scored.counts.errors() > 0);
        let kept = || ShownRow { severity, id: row.id.clone(), scored: scored.to_vec() };
        if self.show.ids.contains(&row.id) {
            self.named.push(kept());
        } else if self.show.worst > 0 && is_wanted && Some(severity) > self.floor {
            self.worst.push(kept());
            if self.worst.len() / 2 >= self.show.worst {
                self.keep_worst();
                self.floor = self.worst.last().map(|last| last.severity);
            }
        }
    }

    fn keep_worst(&mut self) {
        if self.show.worst != usize::MAX {
            self.worst.sort_by(|a, b| b.severity.total_cmp(&a.severity));
            self.worst.truncate(self.show.worst);
        }
    }

    /// The rows that were named, then the worst.
    pub fn finish(mut self) -> Result<Vec<ShownRow>, Error> {
        if let Some(id) = self.show.ids.iter().find(|&id| !self.named.iter().any(|kept| kept.id == *id)) {
            return Err(Error::NoSuchRow(id.clone()));
        }
        self.keep_worst();
        self.named.append(&mut self.worst);
        Ok(self.named)
    }
}
