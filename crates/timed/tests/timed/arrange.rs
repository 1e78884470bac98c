use misheard_timed::TimedFormat::{Ctm, Json, Srt, Stm};
use misheard_timed::{Arranged, Recordings, arrange, from_segments};
use serde_json::json;

use crate::fixtures::{CTM, SRT, STM};
use crate::{rows, side, turns};

fn against(stm: &str, hypothesis: Recordings) -> Arranged {
    arrange(side(Stm, stm), vec![hypothesis], false).unwrap()
}

#[test]
fn ctm_words_go_to_segments_by_midpoint() {
    let arranged = against(STM, side(Ctm, CTM));
    assert_eq!(rows(&arranged.hypotheses[0]), ["call_A_0: good {day|}", "call_B_1: yes", "call_A_4: café"]);
    assert_eq!(arranged.notes, ["words in ignored stretches are not scored: 1"]);
}

#[test]
fn a_group_goes_by_its_latest_word() {
    let ctm = "r A * * <ALT_BEGIN>\nr A 0 1 a\nr A * * <ALT>\nr A 3 1 b\nr A * * <ALT_END>";
    assert_eq!(rows(&against("r 1 s 0 2 a\nr 1 s 5 6 b", side(Ctm, ctm)).hypotheses[0]), ["r_1_0: ", "r_1_5: {a|b}"]);
}

#[test]
fn absent_channels_are_missing_and_unknown_ones_extra() {
    let arranged = against(STM, side(Ctm, "call B 1 1 yes\ncall C 1 1 who\nother A 1 1 what"));
    assert_eq!(rows(&arranged.hypotheses[0]), ["call_B_1: yes", "other: what", "call_C: who"]);
}

#[test]
fn equal_segments_are_rows() {
    let arranged = against("r 1 s 1 2.5 a\nr 1 s 2.5 3 IGNORETIMESEGMENTINSCORING\nr 1 s 3 4 b", side(Srt, SRT));
    assert_eq!(rows(&arranged.hypotheses[0]), ["r_1_1: Good morning, Ada <unk>", "r_1_3: 42"]);
    assert!(arranged.notes.is_empty());
}

#[test]
fn speakers_pair_segments_with_the_same_times() {
    let arranged = against("r 1 ada 0 1 a\nr 1 obi 0 1 b", side(Stm, "r 1 obi 0 1 b\nr 1 ada 0 1 a"));
    assert_eq!(rows(&arranged.hypotheses[0]), ["r_1_0: a", "r_1_0#2: b"]);
}

#[test]
fn one_hypothesis_cut_otherwise_makes_all_whole() {
    let arranged = arrange(side(Stm, STM), vec![side(Ctm, CTM), side(Srt, SRT)], false).unwrap();
    assert_eq!(rows(&arranged.reference), ["call: good {morning|day|} <unk> café"]);
    assert_eq!(turns(&arranged.hypotheses[0][0].transcript), ["a: good { day / @ }", "b: yes", "a: café"]);
    assert_eq!(rows(&arranged.hypotheses[1]), ["call: Good morning, Ada <unk>"]);
    assert!(arranged.notes[0].starts_with("scored per recording, since the sides do not cut `call`"));
}

#[test]
fn timed_words_of_a_text_are_dropped_in_ignored_stretches() {
    let words = [json!({"text": "good", "start": 0, "end": 1}), json!({"text": "noise", "start": 3, "end": 3.5})];
    let mut hypothesis = Recordings::default();
    hypothesis.add_text("x", from_segments(&json!([{"text": "good noise.", "words": words}]), "").unwrap()).unwrap();
    assert_eq!(rows(&against(STM, hypothesis).hypotheses[0]), ["call: good"]);
}

#[test]
fn names_must_match_unless_one_comes_from_a_lone_file() {
    assert_eq!(rows(&against("r 1 s 0 1 a", side(Json, r#"{"text":"b"}"#)).hypotheses[0]), ["r: b"]);
    assert_eq!(rows(&against("r 1 s 0 1 a", side(Ctm, "q 1 0 1 b")).hypotheses[0]), ["q: b"]);
}

#[test]
fn a_recording_given_twice_is_refused() {
    let error = side(Srt, SRT).add_text("Call.wav", Default::default()).unwrap_err();
    assert!(error.to_string().contains("given twice"));
}
