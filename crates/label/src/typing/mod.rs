//! Typing references blind: a first pass, a second by another person, and settling where the two differ.
//!
//! A page learns of a clip only its number, its language and its decoded samples. An id, a file's name or its tags
//! could each hold a system's text, so none of them is sent.

mod clips;
mod export;
mod history;
mod log;
mod queue;
mod routes;
#[cfg(test)]
mod tests;

use misheard_server::{ApiError, Result};

pub use self::clips::Clips;
pub use self::export::{Pair, Reference, Typed, TypingCounts};
use self::history::{Action, History, Pass, Version};
pub(crate) use self::routes::routes;
use crate::{Error, Store, fields};

pub struct Typing {
    store: Store,
    clips: Clips,
    /// For each clip.
    histories: Vec<History>,
    is_typed_twice: Vec<bool>,
    /// Oldest first, with the index of the clip.
    versions: Vec<(usize, Version)>,
}

impl Typing {
    /// `second_pass` is the share of the clips that a second person is to type.
    pub fn new(store: Store, clips: Clips, second_pass: f64) -> Result<Self, Error> {
        clips.check_audio_is_unchanged(&log::audio_of_clips(&store)?)?;
        let versions = log::versions(&store)?;
        let mut typing = Self {
            store,
            histories: vec![History::default(); clips.all.len()],
            is_typed_twice: choose(&clips, second_pass),
            clips,
            versions: Vec::new(),
        };
        for (id, _, version) in versions {
            if let Some(index) = typing.clips.index_of_id(&id) {
                typing.remember(index, version);
            }
        }
        Ok(typing)
    }

    /// How many clips have been typed, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.histories.iter().filter(|history| history.first().is_some()).count(), self.histories.len())
    }

    fn remember(&mut self, index: usize, version: Version) {
        self.histories[index].add(&version);
        self.versions.push((index, version));
    }

    /// A page that had no answer sends its `request` again, which then changes nothing.
    fn save(&mut self, index: usize, request: Option<&str>, version: Version) -> Result<()> {
        let is_settling = version.pass == Pass::Settle && version.action != Action::Compared;
        if is_settling && !self.histories[index].was_compared {
            return Err(ApiError::bad("this clip was not given out to be settled"));
        }
        let clip = &self.clips.all[index];
        if log::add(&self.store, &clip.audio.id, clip.fingerprint().as_deref(), request, &version)? {
            self.remember(index, version);
        }
        Ok(())
    }
}

/// At random, but by the ids alone, so that a restart makes the same choice and a longer manifest much the same.
fn choose(clips: &Clips, share: f64) -> Vec<bool> {
    let count = clips.all.len();
    let mut order = Vec::from_iter(0..count);
    order.sort_by_cached_key(|&index| fields::key(&["second pass", &clips.all[index].audio.id]));
    let mut is_chosen = vec![false; count];
    // 7% of 100 is a hair over 7 in floating point.
    let wanted = (share * count as f64 - 1e-9).ceil() as usize;
    order.into_iter().take(wanted).for_each(|index| is_chosen[index] = true);
    is_chosen
}
