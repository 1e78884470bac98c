//! Finds the rows that have the same recording, under whatever name, encoding, gain or cut.

use misheard_core::Facts;

use crate::error::Tally;

/// The rows whose fingerprints are in memory at once.
pub(crate) const ROWS_AT_ONCE: usize = 256;

#[derive(Default)]
pub struct AudioIndex {
    #[cfg(feature = "audio")]
    recordings: misheard_audio::FingerprintIndex,
    /// The row of each recording.
    rows: Vec<usize>,
    threads: Option<usize>,
    unread: Tally,
}

impl AudioIndex {
    /// With `None`, all cores decode.
    pub fn new(threads: Option<usize>) -> Self {
        Self { threads, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Adds numbered rows, and tells `found` of each with the earlier ones that have its recording.
    pub fn add(&mut self, rows: &[(usize, &Facts)], mut found: impl FnMut(usize, Vec<usize>)) {
        for rows in rows.chunks(ROWS_AT_ONCE) {
            self.compare(rows, true, &mut found);
        }
    }

    /// The same without adding them. `found` is not told of a row whose audio is absent or cannot be read.
    pub fn find(&mut self, rows: &[(usize, &Facts)], mut found: impl FnMut(usize, Vec<usize>)) {
        self.compare(rows, false, &mut found);
    }

    pub fn warning(&self) -> Option<String> {
        self.unread.message("audio", ["file", "files"], "could not be read, and so not compared")
    }

    #[cfg(feature = "audio")]
    fn compare(&mut self, rows: &[(usize, &Facts)], adds: bool, found: &mut dyn FnMut(usize, Vec<usize>)) {
        use misheard_audio::{Audio, Fingerprint, Selection};

        let rows = Vec::from_iter(rows.iter().filter(|(_, facts)| !facts.audio.is_empty()));
        let fingerprint = |&&(_, facts): &&(usize, &Facts)| {
            Fingerprint::of(Audio::open(&crate::clips::located(&facts.audio), Selection::of_span(facts.audio_span))?)
        };
        let threads = misheard_core::thread_count(self.threads);
        let fingerprints: Vec<_> = std::thread::scope(|scope| {
            let shares = rows.chunks(rows.len().div_ceil(threads).max(1));
            let shares =
                Vec::from_iter(shares.map(|share| scope.spawn(|| Vec::from_iter(share.iter().map(fingerprint)))));
            let joined = shares.into_iter().map(|share| share.join());
            joined.flat_map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        for (&&(row, _), fingerprint) in rows.iter().zip(fingerprints) {
            let Ok(fingerprint) = fingerprint.inspect_err(|cause| self.unread.add(&cause.to_string())) else {
                continue;
            };
            found(row, self.recordings.find(&fingerprint).into_iter().map(|number| self.rows[number]).collect());
            if adds {
                self.recordings.add(&fingerprint);
                self.rows.push(row);
            }
        }
    }

    #[cfg(not(feature = "audio"))]
    fn compare(&mut self, rows: &[(usize, &Facts)], _adds: bool, _found: &mut dyn FnMut(usize, Vec<usize>)) {
        let _ = self.threads;
        for (_, facts) in rows.iter().filter(|(_, facts)| !facts.audio.is_empty()) {
            self.unread.add(&format!("{} (this build lacks the feature `transcribe`)", facts.audio));
        }
    }
}
