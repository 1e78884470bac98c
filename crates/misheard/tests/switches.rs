//! Tags, dictated marks, and the scoring of punctuation and of speakers. The pairs are model-labelled.

use misheard_core::{
    Counter, Hypothesis, Line, Piece, Row, Rows, Run, Settings, Summary, TextSettings, Transcript, Word,
};
use serde_json::Value;

struct One(Option<Row>);

impl Rows for One {
    type Error = misheard_core::Error;

    fn systems(&self) -> Vec<String> {
        vec!["system".into()]
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Self::Error> {
        Ok(self.0.take().map(|own| *row = own).is_some())
    }
}

fn plain(text: &str) -> Transcript {
    Transcript { text: text.into(), ..Transcript::default() }
}

/// The summary, and the reference as the views show it.
fn try_score(
    settings: &Settings,
    reference: Transcript,
    hypothesis: Transcript,
) -> Result<(Summary, String), misheard_core::Error> {
    let hypotheses = vec![Hypothesis { missing: false, transcript: hypothesis }];
    let mut rows = One(Some(Row { id: "u1".into(), reference, hypotheses, ..Row::default() }));
    let mut shown = String::new();
    let outcome = Run { settings, threads: Some(1), keep_alignments: true }.score(&mut rows, |_, scored| {
        shown = Vec::from_iter(scored[0].alignment.steps().filter_map(|step| Some(step.reference?.raw))).join(" ");
        Ok(())
    })?;
    Ok((outcome.summary, shown))
}

fn score(settings: &Settings, reference: Transcript, hypothesis: Transcript) -> Summary {
    try_score(settings, reference, hypothesis).unwrap().0
}

fn under(normalizer: &str) -> Settings {
    Settings {
        text: TextSettings { normalizer: normalizer.parse().unwrap(), ..TextSettings::default() },
        ..Settings::default()
    }
}

#[test]
fn every_pair_has_its_counts() {
    let mut wrong = Vec::new();
    for line in include_str!("switch-pairs.jsonl").lines() {
        let pair: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| pair[key].as_str().unwrap();
        let mut settings = Settings { language: Some(text("lang").into()), ..under(text("normalize")) };
        settings.text.drop_tags = text("options") == "--tags drop";
        settings.text.drop_fillers = text("options") == "--fillers drop";
        settings.text.spoken_punctuation = text("options") == "--spoken-punctuation";
        let [reference, hypothesis] = ["ref", "hyp"].map(|side| plain(text(side)));
        let quick = Counter::new(&settings).unwrap().errors(&reference, &hypothesis).unwrap();
        let totals = score(&settings, reference, hypothesis).systems[0].totals;
        assert_eq!(quick, (totals.errors, totals.ref_len), "{line}");
        if pair["errors"] != totals.errors || pair["ref_len"].as_u64().is_some_and(|length| length != totals.ref_len) {
            wrong.push(format!("{line}: {:?}", totals.counts));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn dictation_in_a_language_without_names_for_marks_is_warned_of() {
    let mut settings = Settings { language: Some("sw".into()), ..Settings::default() };
    settings.text.spoken_punctuation = true;
    let summary = score(&settings, plain("habari"), plain("habari koma"));
    assert!(summary.warnings.iter().any(|warning| warning.contains("known for sw")), "{:?}", summary.warnings);
    assert!(summary.signature.contains("|spoken-punctuation:"));
}

#[test]
fn marks_and_capitals_are_scored_apart_from_words() {
    // Hits, S, D and I of the marks; then the words with wrong capitals, and those compared.
    for (reference, hypothesis, marks, capitals) in [
        ("Yes, I can. Can you?", "Yes, I can. Can you?", [3, 0, 0, 0], [0, 5]),
        ("Yes, I can. Can you?", "yes I can, can, you?", [1, 1, 1, 1], [2, 5]),
        ("We met Ada. She left.", "We met either. She left.", [2, 0, 0, 0], [0, 4]),
        ("It costs twenty five. Good.", "It costs 25. Good.", [2, 0, 0, 0], [0, 3]),
        (
            "Dr. Eze of the U.S. team paid 3.50, at 10:30.",
            "Dr Eze of the US team paid 3.50, at 10:30.",
            [2, 0, 0, 0],
            [0, 8],
        ),
        ("Wait... NASA's here?!", "Wait… Nasa's here?", [2, 0, 0, 0], [1, 3]),
        ("你好，世界。", "你好, 世界", [1, 0, 1, 0], [0, 0]),
        ("Go home.", "", [0, 0, 1, 0], [0, 0]),
    ] {
        for normalizer in ["none", "standard", "whisper"] {
            let settings = Settings { punctuation: true, ..under(normalizer) };
            let system = score(&settings, plain(reference), plain(hypothesis)).systems.remove(0);
            let counts = system.punctuation.unwrap().counts;
            assert_eq!([counts.hits, counts.substitutions, counts.deletions, counts.insertions], marks, "{hypothesis}");
            assert_eq!(system.capitals.map(|found| [found.errors, found.words]), Some(capitals), "{hypothesis}");
            assert_eq!(system.totals, score(&under(normalizer), plain(reference), plain(hypothesis)).systems[0].totals);
        }
    }
}

#[test]
fn each_mark_has_its_own_figures_and_dictated_marks_count() {
    let mut settings = Settings { punctuation: true, ..Settings::default() };
    settings.text.spoken_punctuation = true;
    let summary = score(&settings, plain("Red, green, blue. Done."), plain("red comma green blue comma done period"));
    let punctuation = summary.systems[0].punctuation.clone().unwrap();
    assert_eq!(punctuation.rate, Some(0.5));
    assert_eq!((punctuation.marks[","].precision, punctuation.marks[","].recall), (Some(0.5), Some(0.5)));
    assert_eq!((punctuation.marks["."].precision, punctuation.marks["."].recall), (Some(1.0), Some(0.5)));
    assert_eq!(summary.systems[0].capitals.unwrap().rate, Some(0.5));
    assert_eq!(summary.warnings, [""; 0]);

    let warnings = score(&settings, plain("red green"), plain("Red, green.")).warnings.join("\n");
    assert!(warnings.contains("no punctuation") && warnings.contains("one letter case"), "{warnings}");
}

#[test]
fn a_percent_sign_kept_beside_its_word_is_scored_under_standard_alone() {
    let mut hypothesis = plain("up 12 now");
    hypothesis.words.push(Word { span: 3..5, punctuation: "%,".into(), ..Word::default() });
    let standard = score(&under("standard"), plain("up 12% now"), hypothesis.clone());
    assert_eq!(
        Vec::from_iter(standard.normalizer_steps.iter().map(|step| step.rates[0] == Some(0.0))),
        [false, false, true]
    );
    assert_eq!(standard.warnings, [""; 0]);
    let basic = score(&under("basic"), plain("up 12% now"), hypothesis);
    assert_eq!(basic.systems[0].totals.errors, 1);
    assert!(basic.warnings[0].contains("% in the punctuation column"));
}

#[test]
fn a_number_that_runs_through_a_choice_is_shown_whole() {
    let mut reference = plain("was negative { 2.6 / two point six } billion then");
    let choice = Piece::Choice(vec![vec![Piece::Text(15..18)], vec![Piece::Text(21..34)]]);
    reference.pieces = vec![Piece::Text(0..12), choice, Piece::Text(37..49)];
    let (_, shown) = try_score(&Settings::default(), reference, plain("was lost then")).unwrap();
    assert_eq!(shown, "was negative 2.6 billion then");
}

fn meeting(turns: &[(&str, f64, f64, &str)]) -> Transcript {
    let mut transcript = Transcript::default();
    for &(speaker, start, end, text) in turns {
        let span = transcript.text.len()..transcript.text.len() + text.len();
        transcript.text.extend([text, " "]);
        transcript.lines.push(Line {
            span,
            start: Some(start),
            end: Some(end),
            speaker: speaker.into(),
            ..Line::default()
        });
    }
    transcript
}

#[test]
fn tcp_charges_right_words_at_the_wrong_time() {
    let reference = meeting(&[("ada", 0.0, 2.0, "good day"), ("obi", 2.0, 4.0, "twenty five cats")]);
    let hypothesis = meeting(&[("1", 0.0, 2.0, "good day"), ("2", 12.0, 14.0, "25 cats")]);
    for (collar, measure, errors) in [(None, "cpWER", 0), (Some(5.0), "tcpWER", 4), (Some(10.0), "tcpWER", 0)] {
        for brief in [false, true] {
            let settings = Settings { permute_speakers: true, collar, brief, compounds: true, ..Settings::default() };
            let summary = score(&settings, reference.clone(), hypothesis.clone());
            assert_eq!((summary.measure().0, summary.systems[0].totals.errors), (measure, errors));
            assert_eq!(summary.warnings, [""; 0]);
        }
    }
    let settings = Settings { permute_speakers: true, collar: Some(5.0), ..Settings::default() };
    assert!(try_score(&settings, reference, plain("good day")).unwrap_err().to_string().contains("needs times"));
}

#[test]
fn a_system_with_one_speaker_is_warned_of() {
    let reference = meeting(&[("ada", 0.0, 2.0, "good day"), ("obi", 2.0, 4.0, "hello")]);
    let summary =
        score(&Settings { permute_speakers: true, ..Settings::default() }, reference, plain("good day hello"));
    assert!(summary.warnings[0].starts_with("system has only one speaker in 1 of the 1"), "{:?}", summary.warnings);
}
