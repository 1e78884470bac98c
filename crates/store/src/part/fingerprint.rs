//! Tells whether two shards read the same set. Each reads all of it, whatever it scores.

use std::io::BufWriter;

use blake3::Hasher;
use misheard_core::Row;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub rows: usize,
    /// Of the ids and references, in order.
    pub references: String,
    /// Of the speakers, languages, terms and columns.
    pub facts: String,
    /// One for each system.
    pub hypotheses: Vec<String>,
}

/// BLAKE3 is fast only on long pieces.
struct Digest(BufWriter<Hasher>);

impl Digest {
    fn new() -> Self {
        Self(BufWriter::with_capacity(1 << 16, Hasher::new()))
    }

    fn add(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut self.0, value).expect("a hasher takes any bytes");
    }

    fn finish(self) -> String {
        self.0.get_ref().clone().update(self.0.buffer()).finalize().to_hex()[..32].to_owned()
    }
}

pub(super) struct Fingerprinter {
    pub rows: usize,
    references: Digest,
    facts: Digest,
    hypotheses: Vec<Digest>,
}

impl Fingerprinter {
    pub fn new(systems: usize) -> Self {
        let hypotheses = (0..systems).map(|_| Digest::new()).collect();
        Self { rows: 0, references: Digest::new(), facts: Digest::new(), hypotheses }
    }

    /// Leaves `row` as it was.
    pub fn add(&mut self, row: &mut Row) {
        self.rows += 1;
        self.references.add(&(&row.id, &row.reference));
        // The path is absolute, and machines may keep the same set in different places.
        let audio = std::mem::take(&mut row.facts.audio);
        self.facts.add(&row.facts);
        row.facts.audio = audio;
        for (digest, hypothesis) in self.hypotheses.iter_mut().zip(&row.hypotheses) {
            digest.add(&(!hypothesis.missing).then_some(&hypothesis.transcript));
        }
    }

    pub fn finish(self) -> Fingerprint {
        Fingerprint {
            rows: self.rows,
            references: self.references.finish(),
            facts: self.facts.finish(),
            hypotheses: self.hypotheses.into_iter().map(Digest::finish).collect(),
        }
    }
}
