//! Alternatives, speakers and confidences, from file to figure.

use serde_json::json;

use crate::{Folder, assert_near, counts};

#[test]
fn the_reading_that_fits_best_gives_the_denominator() {
    let score = |row: &str| counts(&Folder::with_pairs(row).system("score rows.csv --alternatives"));
    assert_eq!(score("it is { quite good / fine / @ } now,it is fine now"), [4, 0, 0, 0]);
    assert_eq!(score("it is { quite good / fine / @ } now,it is now"), [3, 0, 0, 0]);
    assert_eq!(score("well (you) know,well know"), [3, 0, 0, 0]);
    assert_eq!(score("pay twenty { five / six } dollars,pay $26"), [3, 0, 0, 0]);
    assert_ne!(counts(&Folder::with_pairs("{ yes / yeah },yes").system("score rows.csv")), [1, 0, 0, 0]);
}

#[test]
fn a_row_may_have_several_whole_references() {
    let folder = Folder::with(&[("rows.csv", "one,two,hypothesis\nsee you soon,bye for now then,bye for now\n")]);
    assert_eq!(counts(&folder.system("score rows.csv --ref-column one --ref-column two")), [4, 0, 1, 0]);
}

#[test]
fn sclites_costs_fold_case_and_prefer_gaps_around_a_hit() {
    let folder = Folder::with_pairs("PACK bags,Bags tonight");
    assert_eq!(counts(&folder.system("score rows.csv --normalize none --costs sclite")), [2, 0, 1, 1]);
    assert_eq!(
        counts(&Folder::with_pairs("fi- -ing,fine thing").system("score rows.csv --normalize none --fragments")),
        [2, 0, 0, 0]
    );
}

#[test]
fn cpwer_finds_which_speaker_is_which() {
    let folder = Folder::with(&[
        ("ref.stm", "call 1 ann 0 2 good morning\ncall 1 bob 2 4 hello there\ncall 1 ann 4 6 sit down\n"),
        ("hyp.stm", "call 1 y 0 2 good morning\ncall 1 x 2 5 hello there sit\ncall 1 y 5 6 down\ncall 1 z 6 7 bye\n"),
    ]);
    assert_eq!(counts(&folder.system("score ref.stm hyp.stm --speakers cp")), [6, 0, 1, 2]);
    assert!(Folder::with_pairs("a,a").refusal("score rows.csv --speakers cp").contains("speakers"));
}

#[test]
fn confidences_are_judged_and_hiding_is_priced() {
    let folder = Folder::with(&[
        ("ref.stm", "call 1 ann 0 2 good morning\ncall 1 ann 2 4 sit down\n"),
        ("hyp.ctm", "call 1 0 1 good 0.9\ncall 1 1 1 morning 0.9\ncall 1 2 1 sit 0.5\ncall 1 3 1 town 0.5\n"),
    ]);
    let confidence = folder.system("score ref.stm hyp.ctm --error-target 10%")["confidence"].take();
    let constant = -(3.0 * 0.75f64.log2() + 0.25f64.log2());
    assert_near(&confidence["nce"], 1.0 - (2.0 - 2.0 * 0.9f64.log2()) / constant, 1e-9);
    assert_near(&confidence["ece"], 0.05, 1e-9);
    assert_near(&confidence["auroc"], 2.5 / 3.0, 1e-9);
    let hiding = json!({"threshold": 0.6, "lines": 2, "lines_hidden": 1, "errors_hidden": 1, "right_words_hidden": 1, "coverage": 0.5, "risk": 0.0});
    assert_eq!((&confidence["hiding"], &confidence["meets_target"]["threshold"]), (&hiding, &json!(0.51)));
}
