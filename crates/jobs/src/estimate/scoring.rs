//! The counts of the labelled clips, from the scorer of `score`.

use misheard_core::{Error, Facts, Hypothesis, KindCounts, Row, Rows, Run, Scored, Settings, Summary, Transcript};
use misheard_sampling::summary::BetweenPeople;
use misheard_sampling::{Observation, Selected, weighted_ratio};

use super::references::{Reference, References};
use crate::pool::{Clip, Transcribed};

/// Each list has an entry for each system.
pub(super) struct ScoredClip {
    /// The errors and N.
    pub counts: Vec<[u64; 2]>,
    pub kinds: Vec<KindCounts>,
}

pub(super) struct Scores {
    /// For each clip of the sample. `None` where it was skipped.
    pub clips: Vec<Option<ScoredClip>>,
    /// Its rates are unweighted, and so biased.
    pub summary: Summary,
}

struct InMemory {
    systems: Vec<String>,
    rows: std::vec::IntoIter<Row>,
}

impl Rows for InMemory {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        self.systems.clone()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        Ok(self.rows.next().map(|next| *row = next).is_some())
    }
}

fn plain(text: &str) -> Transcript {
    Transcript { text: text.into(), ..Transcript::default() }
}

fn row(clip: &Clip, reference: &Reference, transcript: Transcript, hypotheses: Vec<Hypothesis>) -> Row {
    let Facts { language, terms, .. } = &reference.facts;
    let language = Some(language).filter(|it| !it.is_empty()).or(clip.details().language.as_ref());
    let facts = Facts { language: language.cloned().unwrap_or_default(), terms: terms.clone(), ..Facts::default() };
    Row { id: clip.id.clone(), reference: transcript, hypotheses, facts }
}

fn score_rows(rows: Vec<Option<Row>>, systems: Vec<String>, run: &Run<'_>) -> Result<Scores, Error> {
    let has_row = Vec::from_iter(rows.iter().map(Option::is_some));
    let mut rows = InMemory { systems, rows: Vec::from_iter(rows.into_iter().flatten()).into_iter() };
    let mut scored = Vec::new();
    let outcome = run.score(&mut rows, |_, systems: &[Scored]| {
        let counts = systems.iter().map(|it| [it.counts.errors(), it.counts.ref_len()]).collect();
        scored.push(ScoredClip { counts, kinds: systems.iter().map(|it| it.kinds.clone()).collect() });
        Ok(())
    })?;
    let mut scored = scored.into_iter();
    let clips = has_row.into_iter().map(|has_row| has_row.then(|| scored.next())?).collect();
    Ok(Scores { clips, summary: outcome.summary })
}

pub(super) fn score(
    pool: &Transcribed,
    sample: &[Selected],
    references: &References,
    settings: &Settings,
    threads: Option<usize>,
) -> Result<Scores, Error> {
    let rows = sample.iter().enumerate().map(|(member, selected)| {
        let reference = references.usable(member)?;
        let clip = &pool.clips[selected.clip];
        let hypotheses = clip.outputs.iter().map(|output| Hypothesis {
            missing: output.is_none(),
            transcript: plain(output.as_ref().map_or("", |output| &output.text)),
        });
        Some(row(clip, reference, reference.transcript.clone(), hypotheses.collect()))
    });
    // Kinds are kept only with alignments.
    score_rows(rows.collect(), pool.systems.clone(), &Run { settings, threads, keep_alignments: true })
}

/// The second typist's rate against the first, where a random share of the sample was typed twice.
pub(super) fn between_people(
    pool: &Transcribed,
    sample: &[Selected],
    references: &References,
    settings: &Settings,
) -> Result<Option<BetweenPeople>, Error> {
    let rows = Vec::from_iter(sample.iter().enumerate().map(|(member, selected)| {
        let reference = references.usable(member)?;
        let [first, second] = reference.passes.as_ref()?;
        let second = Hypothesis { missing: false, transcript: plain(second) };
        Some(row(&pool.clips[selected.clip], reference, plain(first), vec![second]))
    }));
    let clips = rows.iter().flatten().count() as u64;
    if clips == 0 {
        return Ok(None);
    }
    let scores =
        score_rows(rows, vec!["second pass".into()], &Run { settings, threads: Some(1), keep_alignments: false })?;
    let counts = scores.clips.into_iter().map(|scored| Some(scored?.counts));
    let observations = Vec::from_iter(
        sample.iter().zip(counts).map(|(&selected, counts)| Observation::new(&pool.measured, selected, counts)),
    );
    let ratio = weighted_ratio(&observations, &Vec::from_iter(0..sample.len()), |_, counts| counts[0]);
    Ok(ratio.map(|ratio| BetweenPeople { clips, rate: ratio.value, interval: ratio.interval() }))
}
