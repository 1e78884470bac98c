//! Whether the leader is settled, and what to do if it is not.

use misheard_sampling::summary::{Estimated, Next, Verdict};
use misheard_sampling::{Clip, Estimates};
use misheard_store::Sample;

use super::Request;
use super::figures::gap;
use crate::pool::{Transcribed, next_command};

/// The leader must beat every other system, each at the usual level. No correction for their number is needed, since
/// the claim fails if any one comparison does.
pub(super) fn verdict(pool: &Transcribed, whole: &Estimates, labelled: &[usize]) -> Option<Verdict> {
    let measured = &pool.measured;
    let rates = whole.rates.iter().map(|rate| rate.as_ref().map(|rate| rate.value)).collect::<Option<Vec<_>>>()?;
    let leader = (0..rates.len()).min_by(|&a, &b| rates[a].total_cmp(&rates[b])).filter(|_| rates.len() > 1)?;
    let mut rivals = Vec::new();
    let mut tied = Vec::new();
    let mut open = Vec::new();
    for ((a, b), difference) in
        measured.pairs().zip(&whole.differences).filter(|((a, b), _)| [*a, *b].contains(&leader))
    {
        let other = pool.systems[a + b - leader].clone();
        let gap = gap(difference);
        if gap.is_tie() {
            tied.push(other);
        } else if !gap.is_clear() {
            rivals.push(other);
            open.extend(difference);
        }
    }

    // What is left of the pool, and the share of it that the closest rival takes.
    let more = |cost: &dyn Fn(&Clip) -> f64| {
        let costs = Vec::from_iter(labelled.iter().map(|&clip| cost(&measured.clips[clip])));
        let left = measured.clips.iter().map(cost).sum::<f64>() - costs.iter().sum::<f64>();
        open.iter().map(|difference| difference.share_to_settle(&costs)).reduce(f64::max).map(|share| (left, share))
    };
    let words = more(&|clip| measured.charged_words(clip));
    Some(Verdict {
        leader: pool.systems[leader].clone(),
        settled: rivals.is_empty(),
        more_minutes: more(&|clip| measured.minutes(clip)).map(|(left, share)| rounded_up(left * share)),
        more_words: words.map(|(left, share)| rounded_up(left * share) as u64),
        needs_all: words.is_some_and(|(_, share)| share >= 1.0),
        rivals,
        tied,
    })
}

/// To a whole number of two significant figures, which is more than the forecast knows.
fn rounded_up(amount: f64) -> f64 {
    let step = 10_f64.powf(amount.log10().floor() - 1.0).max(1.0);
    (amount / step).ceil().max(1.0) * step
}

pub(super) fn next(estimated: &Estimated, request: &Request, sample: &Sample) -> Option<Next> {
    let path = request.sample.display().to_string();
    let verdict = estimated.verdict.as_ref();
    if verdict.is_some_and(|verdict| verdict.settled) {
        return None;
    }
    let unlabelled = estimated.skipped.unlabelled.len();
    if unlabelled > 0 && sample.rows.iter().all(|row| row.audio_filepath.is_some()) {
        return Some(next_command(["label", &path]));
    }
    let hypotheses = request.hypotheses.iter().map(|path| path.display().to_string());
    if unlabelled > 0 {
        let references = request.references.display().to_string();
        let first = format!("add the sample's other references to {references}");
        let command = next_command(["estimate".into(), path, references].into_iter().chain(hypotheses));
        return Some(Next { first: Some(first), ..command });
    }

    let verdict = verdict.filter(|_| estimated.sample.clips < estimated.pool.clips)?;
    let origin = sample.origin.as_ref().filter(|origin| !origin.is_joined())?;
    let budget = match estimated.pool.minutes {
        Some(_) => ["--budget-minutes".into(), verdict.more_minutes?.to_string()],
        None => ["--budget-words".into(), verdict.more_words?.to_string()],
    };
    let remembered = &origin.sources.hypotheses;
    let is_lost = remembered.is_empty() || !remembered.iter().all(|path| path.exists());
    let words = ["sample".into()].into_iter().chain(hypotheses.filter(|_| is_lost)).chain(["--extend".into(), path]);
    Some(next_command(words.chain(budget)))
}
