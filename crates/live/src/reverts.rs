//! Undoing a correction, which is a new correction.

use crate::error::{ApiError, Result};
use crate::log::{Author, Correction, Log};
use crate::new_secret;

/// Undoes every part of the change that `id` belongs to.
pub(crate) fn revert(log: &Log, id: &str) -> Result<Vec<Correction>> {
    let find = |id: &str| log.corrections().find(|(_, correction)| correction.id == id);
    let (_, target) = find(id).ok_or(ApiError::missing("correction"))?;
    let (number, _) = find(target.part_of.as_deref().unwrap_or(id)).ok_or(ApiError::missing("correction"))?;
    let parts = log.parts(number);
    let mut reverts = reversal(&parts, Author::Host, "undone by the host");
    for (revert, part) in reverts.iter_mut().zip(parts) {
        let positions = log.captions[part.seq].find(&part.added);
        revert.position = positions.ok_or_else(|| refusal(log, number, part))?.start;
    }
    Ok(reverts)
}

pub(crate) fn reversal(parts: &[&Correction], layer: Author, reason: &str) -> Vec<Correction> {
    let ids = Vec::from_iter(parts.iter().map(|_| new_secret()));
    let reverse = |(index, part): (usize, &&Correction)| Correction {
        id: ids[index].clone(),
        seq: part.seq,
        layer,
        reason: reason.to_owned(),
        position: part.position,
        removed: part.added.clone(),
        added: part.removed.clone(),
        reverts: Some(part.id.clone()),
        part_of: (index > 0).then(|| ids[0].clone()),
    };
    parts.iter().enumerate().map(reverse).collect()
}

fn refusal(log: &Log, number: usize, target: &Correction) -> ApiError {
    let took_from_target =
        |later: &Correction| later.removed.iter().any(|cell| target.added.iter().any(|own| own.origin == cell.origin));
    let later = log.corrections_of(target.seq).filter(|(later, _)| *later > number).map(|(_, correction)| correction);
    let overlapping = Vec::from_iter(later.filter(|correction| took_from_target(correction)));
    let message = match overlapping.last() {
        Some(last) if last.reverts.as_ref() == Some(&target.id) => "it has been reverted already",
        _ => "a later edit overlaps it; revert that first",
    };
    let conflicts = overlapping.iter().map(|correction| correction.id.clone()).collect();
    ApiError { conflicts, ..ApiError::conflict(message) }
}
