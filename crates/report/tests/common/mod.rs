//! Results made by hand.
#![allow(dead_code, reason = "each test file uses a part")]

use misheard_core::summary::*;
use misheard_core::{Counts, Facts, Hypothesis, Kind, Normalizer, Op, Row, Scored, Side, Step, Weights};

/// A row and its result from pairs of what was said and heard. A capital makes a name.
pub fn row_of<'a>(id: &str, slice: &str, steps: impl IntoIterator<Item = (&'a str, &'a str)>) -> (Row, Scored) {
    let facts = Facts { columns: vec![slice.into()], ..Facts::default() };
    let mut row = Row { id: id.into(), hypotheses: vec![Hypothesis::default()], facts, ..Row::default() };
    let mut scored = Scored::default();
    for (said, heard) in steps {
        let (op, count) = match (said, heard) {
            ("", _) => (Op::Insert, &mut scored.counts.insertions),
            (_, "") => (Op::Delete, &mut scored.counts.deletions),
            _ if said == heard => (Op::Hit, &mut scored.counts.hits),
            _ => (Op::Substitute, &mut scored.counts.substitutions),
        };
        *count += 1;
        let kind = if said.starts_with(char::is_uppercase) { Kind::Name } else { Kind::Content };
        let [reference, hypothesis] = [said, heard].map(|raw| (!raw.is_empty()).then_some(Side { unit: raw, raw }));
        scored.alignment.push(Step { op, reference, hypothesis, kind: (op != Op::Hit).then_some(kind.into()) });
        row.reference.text += &format!("{said} ");
        row.hypotheses[0].transcript.text += &format!("{heard} ");
    }
    (row, scored)
}

/// The same from steps such as `hit`, `said>heard`, `lost>` and `>added`.
pub fn row(id: &str, slice: &str, steps: &str) -> (Row, Scored) {
    row_of(id, slice, steps.split(' ').map(|step| step.split_once('>').unwrap_or((step, step))))
}

fn totals(errors: u64, size: u64) -> Totals {
    let mut counts = Counts::default();
    counts.deletions = errors / 5;
    counts.insertions = errors / 10;
    counts.substitutions = errors - counts.deletions - counts.insertions;
    counts.hits = size - counts.substitutions - counts.deletions;
    counts.into()
}

fn around(totals: Totals) -> Option<Interval> {
    totals.rate.map(|rate| [rate * 0.9, rate * 1.1])
}

pub fn slice(value: &str, errors: u64, size: u64) -> Slice {
    let totals = totals(errors, size);
    let interval = around(totals);
    let weighted_rate = totals.rate;
    Slice {
        value: value.into(),
        utterances: size / 10,
        totals,
        interval,
        weighted_rate,
        thin: size < 500,
        ..Slice::default()
    }
}

fn confidence() -> Confidence {
    let hiding = |hundredths: u64| Hiding {
        threshold: hundredths as f64 / 100.0,
        lines: 5_000,
        lines_hidden: hundredths * hundredths / 3,
        errors_hidden: hundredths * 20,
        right_words_hidden: hundredths * 50,
        coverage: Some(1.0 - (hundredths * hundredths) as f64 / 15_000.0),
        risk: Some(0.1 - hundredths as f64 / 1_250.0),
    };
    let bin =
        |mean_confidence: f64| ReliabilityBin { words: 900, mean_confidence, share_right: mean_confidence.powi(2) };
    Confidence {
        nce: Some(0.214),
        words: 49_500,
        reliability: [0.25, 0.45, 0.65, 0.85, 0.97].map(bin).into(),
        curve: (0..=100).map(hiding).collect(),
        hiding: hiding(60),
        error_target: Some(0.04),
        meets_target: Some(hiding(75)),
        ..Confidence::default()
    }
}

pub fn system(name: &str, errors: u64) -> System {
    let totals = totals(errors, 50_000);
    let kind = |kind: Kind, errors, ref_len| {
        (kind.into(), KindFigures { errors, ref_len, rate: Some(errors as f64 / ref_len as f64), interval: None })
    };
    let dialect = Dialect { raw_wer: totals.rate, hallucination_rate: Some(0.75), ..Dialect::default() };
    let igbo = Slice { dialect: Some(dialect.clone()), ..slice("igbo", 3_000, 20_000) };
    let gap = SliceGap {
        worst: "igbo".into(),
        worst_rate: 0.15,
        best: "hausa".into(),
        best_rate: 0.06,
        gap: 0.09,
        thin: false,
    };
    let analysis = Analysis {
        interval: around(totals),
        kinds: [kind(Kind::Name, 500, 2_000), kind(Kind::Content, errors - 500, 48_000)].into(),
        weighted_rate: Some(0.11),
        critical_utterances: 400,
        critical_utterance_rate: Some(0.08),
        confusions: vec![
            Confusion { reference: Some("dey".into()), hypothesis: Some("they".into()), count: 41 },
            Confusion { reference: Some("the".into()), hypothesis: None, count: 12 },
        ],
        findings: vec![Finding {
            under_switch: None,
            code: "edge_deletions".into(),
            text: "Voice detection may be cutting speech.".into(),
            evidence: "70% of deletions are at the edges of rows.".into(),
            rows: vec!["call 1".into(), "gone".into()],
            ..Finding::default()
        }],
        slices: [("accent".into(), vec![slice("عربي", 60, 300), igbo, slice("hausa", 1_782, 29_700)])].into(),
        slice_gaps: [("accent".into(), gap)].into(),
        dialect: Some(dialect),
        terms: Some(Terms { b_wer: Some(0.25), spoken: 80, correct: 60, ..Terms::default() }),
        confidence: (name == "baseline").then(confidence),
        ..Analysis::default()
    };
    let mer = totals.counts.mer();
    let wil = totals.counts.wil();
    System { name: name.into(), utterances: 5_000, totals, mer, wil, analysis: Some(analysis), ..System::default() }
}

/// Two systems, with every block of the analysis.
pub fn summary() -> Summary {
    let step = |normalizer, a, b| NormalizerStep { normalizer, rates: vec![Some(a), Some(b)], order_differs: a < b };
    Summary {
        signature: "v1|standard|en|word".into(),
        unit: "word".into(),
        systems: vec![system("baseline", 5_000), System { missing: 3, ..system("tuned", 4_000) }],
        comparisons: vec![Comparison {
            a: "baseline".into(),
            b: "tuned".into(),
            utterances: 5_000,
            difference: Some(-0.02),
            interval: Some([-0.025, -0.015]),
            p_value: Some(0.002),
            uncorrected_p_value: Some(0.002),
            rows: vec![DifferingRow { id: "call 1".into(), a_errors: 9, b_errors: 2, place: None }],
            ..Comparison::default()
        }],
        resampling: Some(Resampling { of: Resampled::Speakers, count: 40, draws: 2_000 }),
        weights: Some(Weights::default()),
        normalizer_steps: vec![step(Normalizer::None, 0.2, 0.3), step(Normalizer::Standard, 0.1, 0.08)],
        notes: vec!["Read as Kaldi text.".into()],
        warnings: vec!["Some ids repeat.".into()],
        ..Summary::default()
    }
}
