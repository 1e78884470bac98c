//! The result in a few sentences.

use misheard_sampling::summary::{Estimated, Verdict};

use super::sections::in_brackets;
use crate::words::{counted, listed, name, percent};

/// A rate from fewer clips can be wrong many times over, so it does not lead.
const MIN_CLIPS: u64 = 10;

fn names(systems: &[String]) -> String {
    listed(&Vec::from_iter(systems.iter().map(|system| name(system))), 4)
}

pub(super) fn sentences(estimated: &Estimated) -> Vec<String> {
    let measure = estimated.measure;
    let verdict = estimated.verdict.as_ref();
    let is_unfinished = !estimated.skipped.unlabelled.is_empty() && !verdict.is_some_and(|verdict| verdict.settled);
    if is_unfinished && estimated.labelled.clips < MIN_CLIPS {
        let [labelled, all] = [&estimated.labelled, &estimated.sample].map(|amount| amount.clips);
        return vec![format!(
            "It is too early for a {measure}: the references cover only {labelled} of the sample's {}. Label the rest \
             before you rely on the figures below.",
            counted(all, "clip")
        )];
    }
    let leader = estimated.systems.iter().find(|system| verdict.is_none_or(|verdict| verdict.leader == system.name));
    let Some((leader, rate)) = leader.and_then(|leader| Some((leader, leader.figures.rate?))) else {
        return vec![format!("There is no {measure}: nothing is said in the labelled clips.")];
    };
    let standing = match verdict {
        None => format!("has an estimated {measure} of"),
        Some(verdict) if !verdict.tied.is_empty() => {
            format!("ties with {} for the lowest {measure},", names(&verdict.tied))
        }
        Some(_) => format!("has the lowest estimated {measure},"),
    };
    let lead = format!("{} {standing} {}{}.", name(&leader.name), percent(rate), in_brackets(leader.figures.interval));
    [lead].into_iter().chain(verdict.map(|verdict| certainty(verdict, estimated))).collect()
}

fn certainty(verdict: &Verdict, estimated: &Estimated) -> String {
    if verdict.tied.len() + 1 == estimated.systems.len() {
        return "The tie is settled: no further label could separate them.".into();
    } else if verdict.settled {
        return "The lead is settled: it is larger than chance allows, and no more labels are needed.".into();
    }
    let minutes = counted(verdict.more_minutes.unwrap_or_default() as u64, "more minute");
    let words = counted(verdict.more_words.unwrap_or_default(), "word");
    let pace = if estimated.pool.minutes.is_none() { ", at 150 a minute" } else { "" };
    let remedy = match verdict.needs_all {
        _ if estimated.sample.clips == estimated.pool.clips && estimated.skipped.unlabelled.is_empty() => {
            "Only the skipped clips are left, so no more labels can settle it.".into()
        }
        true => format!("So small a gap would take the rest of the pool: about {minutes} of labels ({words}{pace})."),
        false => format!("If the gap is as it seems, about {minutes} of labels ({words}{pace}) would settle it."),
    };
    format!("The lead is not settled: {} may be as good or better. {remedy}", names(&verdict.rivals))
}
