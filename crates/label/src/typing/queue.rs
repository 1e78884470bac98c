//! Who gets which clip.

use std::collections::HashSet;

use misheard_server::Result;
use serde::Serialize;

use super::history::{Action, Label, Pass, Version};
use super::{Typing, log};

/// A page renews its claims while its person works.
pub(super) const CLAIM_SECONDS: i64 = 300;
/// A page holds a few clips, so that the next is at hand at once and during a break in the connection.
const MAX_HELD: usize = 3;
/// It holds one for every so many that are left, so that at the end nobody waits for a clip that another has not begun.
const LEFT_FOR_EACH_HELD: usize = 5;
const RECENT: usize = 200;

/// A person at one browser. Two people may well give the same name.
#[derive(Debug, PartialEq)]
pub(super) struct Holder {
    pub person: String,
    pub device: String,
}

/// All that a page is told of a clip.
#[derive(Debug, Serialize)]
pub(super) struct Task {
    pub key: String,
    /// Its row in the manifest, from 1.
    pub number: usize,
    language: Option<String>,
    /// The two passes, and only for settling.
    pub passes: Vec<Label>,
    /// What this person last did with it.
    pub own: Option<Version>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Progress {
    pub done: usize,
    pub total: usize,
    /// Of the rest, those that this person can be given, those that others hold, and those that this person skipped.
    pub open: usize,
    pub held: usize,
    pub skipped: usize,
}

#[derive(Debug, Serialize)]
pub(super) struct Assignment {
    pub clips: Vec<Task>,
    /// Newest first.
    pub recent: Vec<Task>,
    /// For the first pass, the second, and settling.
    pub progress: [Progress; 3],
}

impl Typing {
    /// Gives clips that nobody else has, starting with those that `asker` holds. `now` is in seconds.
    pub(super) fn assign(&mut self, asker: &Holder, pass: Pass, now: i64) -> Result<Assignment> {
        let person = asker.person.as_str();
        let claims = log::claims(&self.store, now)?;
        let mut holders = vec![None; self.histories.len()];
        for (id, holder) in &claims {
            if let Some(index) = self.clips.index_of_id(id) {
                holders[index] = Some(holder);
            }
        }
        let mut surveys = [Pass::First, Pass::Second, Pass::Settle].map(|pass| self.survey(person, pass, &holders));
        let mut open = std::mem::take(&mut surveys[pass as usize].1);
        // A namesake's clips come last. They may be this person's own, on a device that they have left.
        let is_free = |index: &usize| holders[*index].is_none_or(|holder| holder == asker);
        if open.iter().any(is_free) {
            open.retain(is_free);
        }
        let held = open.iter().filter(|&&index| holders[index] == Some(asker)).count();
        let count = (open.len() / LEFT_FOR_EACH_HELD).max(held).clamp(1, MAX_HELD);
        // A dispute is best settled by someone who had no part in it.
        open.sort_by_key(|&index| (holders[index].is_none(), self.histories[index].was_typed_by(person)));
        open.truncate(count);
        for &index in &open {
            if pass == Pass::Settle && !self.histories[index].was_compared {
                let label = Label::default();
                self.save(index, None, Version { person: person.to_owned(), pass, action: Action::Compared, label })?;
            }
        }
        let ids = Vec::from_iter(open.iter().map(|&index| self.clips.all[index].audio.id.as_str()));
        log::claim(&self.store, asker, &ids, now + CLAIM_SECONDS)?;
        Ok(Assignment {
            clips: open.iter().map(|&index| self.task(index, pass, None)).collect(),
            recent: self.recent(person, pass),
            progress: surveys.map(|(progress, _)| progress),
        })
    }

    /// With the clips that are open to `person`, in the manifest's order.
    fn survey(&self, person: &str, pass: Pass, holders: &[Option<&Holder>]) -> (Progress, Vec<usize>) {
        let mut progress = Progress::default();
        let mut open = Vec::new();
        for (index, history) in self.histories.iter().enumerate() {
            let typists = history.typists.len();
            let (is_done, is_wanted) = match pass {
                Pass::First => (typists > 0, true),
                Pass::Second => (typists > 1, self.is_typed_twice[index]),
                Pass::Settle => (history.settled.is_some(), history.needs_settling()),
            };
            progress.done += usize::from(is_done);
            progress.total += usize::from(is_done || is_wanted);
            if is_done || !is_wanted || (pass == Pass::Second && (typists == 0 || history.was_typed_by(person))) {
                continue;
            }
            if history.was_skipped_by(person, pass) {
                progress.skipped += 1;
            } else if holders[index].is_some_and(|holder| holder.person != person) {
                progress.held += 1;
            } else {
                open.push(index);
            }
        }
        progress.open = open.len();
        (progress, open)
    }

    fn recent(&self, person: &str, pass: Pass) -> Vec<Task> {
        let mut seen = HashSet::new();
        let own = self.versions.iter().rev().filter(|(index, version)| {
            version.person == person
                && version.pass == pass
                && version.action != Action::Compared
                && seen.insert(*index)
        });
        // The page offers a skipped clip again however long ago that was.
        let shown = own.enumerate().filter(|(age, (_, version))| *age < RECENT || version.action == Action::Skipped);
        shown.map(|(_, (index, version))| self.task(*index, pass, Some(version.clone()))).collect()
    }

    fn task(&self, index: usize, pass: Pass, own: Option<Version>) -> Task {
        let clip = &self.clips.all[index];
        let typists = self.histories[index].typists.iter().filter(|_| pass == Pass::Settle);
        let passes = typists.map(|typist| typist.latest.clone()).collect();
        Task { key: clip.key.clone(), number: index + 1, language: clip.language.clone(), passes, own }
    }
}
