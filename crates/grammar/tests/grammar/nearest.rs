//! What the nearest match recovers, and what it must never do.

use misheard_grammar::DEFAULT_REJECT_BELOW;

use crate::drone::{ENGLISH, VIETNAMESE};
use crate::{assert_decisions, one_sentence};

#[track_caller]
fn assert_rejected(yaml: &str, reject_below: f64, texts: &[&str]) {
    assert_decisions(yaml, reject_below, &Vec::from_iter(texts.iter().map(|&text| (text, "-"))));
}

#[test]
fn slight_errors_are_recovered_but_are_not_exact() {
    let english = [
        ("takeoff", "take_off"),
        ("um, land", "land"),
        ("take photo", "take_photo"),
        ("take the photo", "take_photo"),
        ("turn turn left", "turn direction=left"),
        ("move foreward five meters", "move direction=forward distance=5"),
        ("move for ward five meters", "move direction=forward distance=5"),
        ("set the attitude to fifty meters", "set_altitude altitude=50"),
    ];
    let vietnamese = [("cất cảnh", "take_off"), ("bay sang trai ba mét", "move direction=left distance=3")];
    for (yaml, cases) in [(ENGLISH, &english[..]), (VIETNAMESE, &vietnamese)] {
        assert_decisions(yaml, DEFAULT_REJECT_BELOW, cases);
        assert_rejected(yaml, 1.0, &Vec::from_iter(cases.iter().map(|case| case.0)));
    }
}

#[test]
fn another_ending_is_forgiven_only_in_a_longer_command() {
    let yaml = one_sentence("make a {kind} tea please", "lists: {kind: {values: [medium, strong]}}");
    let cases = [("make a media tea please", "do kind=medium"), ("make a stronger tea please", "do kind=strong")];
    assert_decisions(&yaml, DEFAULT_REJECT_BELOW, &cases);
    assert_rejected(&yaml, 0.0, &["make a strongest tea please", "make a meadow tea please"]);
    assert_rejected(ENGLISH, DEFAULT_REJECT_BELOW, &["landed", "turned left"]);
}

#[test]
fn a_negation_is_never_dropped_supplied_or_respelt() {
    assert_rejected(ENGLISH, 0.0, &["do not land", "don't move forward five meters", "land not", "no take off now"]);
    assert_rejected(VIETNAMESE, 0.0, &["đừng hạ cánh", "đừng lại", "không bay sang trái ba mét"]);
    assert_rejected(&one_sentence("do not open the garage door", ""), 0.0, &["do open the garage door"]);
    assert_rejected(&one_sentence("öffne das große Tor", "language: de"), 0.0, &["öffne das große Tor nicht"]);
}

#[test]
fn a_slot_value_is_never_invented_or_changed() {
    let texts = [
        "turn ninety degrees",
        "move forward meters",
        "move forward five hundred meters",
        "move forward minus five meters",
        "move forward five five meters",
        "move forward five feet",
        "move forward five kilometers",
        "set the altitude to fifty point five meters",
        "move left right five meters",
        "turn night",
    ];
    assert_rejected(ENGLISH, 0.0, &texts);
    let only_left = one_sentence("swing the camera slowly {side}", "lists: {side: {values: [left]}}");
    assert_rejected(&only_left, 0.0, &["swing the camera slowly right", "swing the camera slowly"]);
    assert_rejected(
        &one_sentence("make the big lamp red", "        slots: {colour: red}"),
        0.0,
        &["make the big lamp"],
    );
}

#[test]
fn an_opposite_is_rejected_even_if_the_grammar_lacks_it() {
    for (template, text) in [
        ("turn on the kitchen ceiling light", "turn off the kitchen ceiling light"),
        ("lock the big front door", "unlock the big front door"),
        ("increase the volume a little bit", "decrease the volume a little bit"),
        ("swing the camera to the left", "swing the camera to the right"),
        ("fly over the bridge", "cancel fly over the bridge"),
    ] {
        assert_rejected(&one_sentence(template, ""), DEFAULT_REJECT_BELOW, &[text]);
    }
}

#[test]
fn a_text_between_two_meanings_is_rejected() {
    let yaml = one_sentence("call my friend {name}", "lists: {name: {values: [Maria, Marie, Peter]}}");
    let cases = [("call my friend mario", "-"), ("call my friend petar", "do name=Peter")];
    assert_decisions(&yaml, 0.0, &cases);
}
