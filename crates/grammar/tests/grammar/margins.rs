//! Confidence follows the margin to the nearest other meaning.

use misheard_grammar::{DEFAULT_REJECT_BELOW, Grammar};
use serde_json::json;

use crate::generated::{Generated, Random};
use crate::{assert_decisions, one_sentence, shown};

pub fn motors(language: &str, off: &str, on: &str) -> String {
    let intent = |sentence| json!({"data": [{"sentences": [sentence]}]});
    json!({"language": language, "intents": {"motor_off": intent(off), "motor_on": intent(on)}}).to_string()
}

#[test]
fn a_slip_between_opposites_is_rejected_and_a_clear_one_is_not() {
    let yaml = motors("vi", "tắt động cơ", "bật động cơ");
    assert_decisions(&yaml, 0.0, &[("bắt động cơ", "-"), ("tật động cơ", "-"), ("động cơ", "-")]);
    let clear = [("tắc động cơ", "motor_off"), ("tắt đông cơ", "motor_off"), ("bật động co", "motor_on")];
    assert_decisions(&yaml, DEFAULT_REJECT_BELOW, &clear);
    let yaml = motors("en", "switch the main motor off", "switch the main motor on");
    assert_decisions(&yaml, 0.0, &[("switch the main motor of", "-"), ("switch the main motor", "-")]);
}

#[test]
fn the_same_slip_is_surer_the_further_the_other_meaning_is() {
    let confidence = |other: &str| {
        let grammar =
            Grammar::parse(&motors("en", "please marker the spot", &format!("please {other} the spot")), None);
        grammar.unwrap().matcher().understand("please markel the spot").unwrap().map_or(0.0, |found| found.confidence)
    };
    let confidences = ["barkel", "barkex", "borkex", "boxxex"].map(confidence);
    assert!(confidences[0] == 0.0 && confidences.is_sorted_by(|nearer, further| nearer < further), "{confidences:?}");
}

#[test]
fn synonyms_and_orders_of_one_meaning_do_not_hide_another() {
    let lists = "language: vi\nlists:\n  \
        state: {values: [{in: tắt, out: 0}, {in: bật, out: 1}]}\n  \
        what: {values: [{in: 'động (cơ|cô|cở|cờ)', out: motor}]}";
    let yaml = one_sentence("({state};{what})", lists);
    assert_decisions(&yaml, 0.0, &[("bắt động cơ", "-"), ("tắc động cơ", "do state=0 what=motor")]);
}

#[test]
fn the_ends_of_a_wildcard_are_no_other_meaning() {
    let yaml = one_sentence("start playing the song {title}", "lists: {title: {wildcard: true}}");
    assert_decisions(&yaml, DEFAULT_REJECT_BELOW, &[("start playng the song a day", "do title=a day")]);
}

/// The plain twin lists every sentence, and counts the letters from the text to each.
#[test]
fn a_text_as_near_to_two_meanings_is_rejected() {
    let mut ties = 0;
    let mut recovered = 0;
    for seed in 0..300 {
        let mut random = Random(seed);
        let Generated { yaml, sentences } = Generated::new(&mut random);
        let grammar = Grammar::parse(&yaml, None).unwrap();
        let mut matcher = grammar.matcher();
        for _ in 0..40 {
            let mut text = random.one_of(&sentences).0.clone();
            for _ in 0..=random.below(2) {
                text = random.slip(&text);
            }
            let distances =
                Vec::from_iter(sentences.iter().map(|(said, meant)| (strsim::levenshtein(&text, said), meant)));
            let &(least, nearest) = distances.iter().min().unwrap();
            if least == 0 {
                continue;
            }
            let is_tie = distances.iter().any(|&(distance, meant)| distance == least && meant != nearest);
            let found = matcher.understand(&text).unwrap().as_ref().map(shown);
            assert!(found.as_ref().is_none_or(|found| !is_tie && found == nearest), "{text:?} is {found:?} in {yaml}");
            ties += usize::from(is_tie);
            recovered += usize::from(found.is_some());
        }
    }
    assert!(ties > 500 && recovered > 1500, "{ties} ties and {recovered} recovered: both must be well tried");
}
