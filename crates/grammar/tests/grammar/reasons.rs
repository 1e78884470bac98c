//! Words that block a command, and what is said of each text.

use misheard_core::commands::Reason;
use misheard_grammar::{DEFAULT_REJECT_BELOW, Grammar};

use crate::drone::{ENGLISH, VIETNAMESE};
use crate::margins::motors;
use crate::{assert_decisions, one_sentence};

fn explained(yaml: &str, text: &str) -> (Reason, String) {
    let prediction = Grammar::parse(yaml, None).unwrap().matcher().predict(text).unwrap();
    (prediction.reason.unwrap(), prediction.explanation.unwrap())
}

#[track_caller]
fn assert_blocked(yaml: &str, texts: &[&str]) {
    assert_decisions(yaml, 0.0, &Vec::from_iter(texts.iter().map(|&text| (text, "-"))));
    for text in texts {
        assert_eq!(explained(yaml, text).0, Reason::Blocked, "{text}");
    }
}

#[test]
fn words_that_cancel_or_ask_block_a_command_at_any_threshold() {
    let english = [
        "cancel fly left five meters",
        "fly left five meters, scratch that",
        "Abort! Fly left five meters.",
        "why fly left five meters",
        "who set the altitude to fifty meters",
        "um, did you fly left five meters",
        "should I fly left five meters",
        "stop fly left five meters",
        "if you fly left five meters",
    ];
    assert_blocked(ENGLISH, &english);
    assert_blocked(VIETNAMESE, &["hủy bay sang trái ba mét", "huỷ bay sang trái ba mét", "khoan bay lên ba mét"]);
    let asked = ["ai tắt động cơ", "tại sao tắt động cơ", "tắt động cơ à", "tắt động cơ chưa", "đã tắt động cơ"];
    assert_blocked(&motors("vi", "tắt động cơ", "bật động cơ"), &asked);
    for (language, sentence, text) in [
        ("de-AT", "schalte den Motor aus", "warum schalte den Motor aus"),
        ("es", "apaga el motor ahora", "¿quién apaga el motor ahora?"),
        ("fr", "coupe le moteur", "qui coupe le moteur"),
        ("ru", "выключи левый задний мотор", "отмена выключи левый задний мотор"),
        ("zh", "关闭发动机", "关闭发动机吗"),
        ("ja", "モーターを止めて", "モーターを止めてキャンセル"),
        ("th", "ปิดมอเตอร์", "ใครปิดมอเตอร์"),
    ] {
        assert_blocked(&one_sentence(sentence, &format!("language: {language}")), &[text]);
    }
}

#[test]
fn such_words_still_serve_where_the_grammar_has_them() {
    let english = [("what is the batery level", "battery"), ("um, stop the vidio", "stop_recording")];
    assert_decisions(ENGLISH, DEFAULT_REJECT_BELOW, &english);
    assert_decisions(VIETNAMESE, DEFAULT_REJECT_BELOW, &[("à bay về nhà", "return_home")]);
    let yaml = one_sentence("cancel the timer", "skip_words: [wait]");
    assert_decisions(
        &yaml,
        DEFAULT_REJECT_BELOW,
        &[("wait, cancel the timmer", "do"), ("cancel cancel the timer", "-")],
    );
}

#[test]
fn a_grammar_adds_blocking_words_of_its_own() {
    let sentence = "sammuta vasen takimmainen moottori";
    let text = "peruuta sammuta vasen takimmainen moottori";
    assert_decisions(&one_sentence(sentence, "language: fi"), 0.5, &[(text, "do")]);
    assert_blocked(&one_sentence(sentence, "language: fi\nblock_words: [peruuta]"), &[text]);
}

#[test]
fn each_text_is_explained() {
    let cases = [
        ("land", Reason::ExactMatch, "It matches the grammar exactly."),
        ("start recordin", Reason::Repaired, "It was read as \"start recording\"."),
        ("…", Reason::EmptyTranscript, "The transcript has no words."),
        ("do NOT land", Reason::Blocked, "It is near \"land\", but \"NOT\" negates it."),
        ("hold on, turn left", Reason::Blocked, "It is near \"turn left\", but \"hold on\" cancels it."),
        ("fly left two hundred meters", Reason::OutOfRange, "The range of distance does not allow 200."),
        ("turn night", Reason::NoMatch, "No sentence of the grammar is near. The grammar lacks \"night\"."),
        ("who is there", Reason::NoMatch, "No sentence of the grammar is near. The grammar lacks \"who\", \"there\"."),
    ];
    for (text, reason, detail) in cases {
        assert_eq!(explained(ENGLISH, text), (reason, detail.to_owned()), "{text}");
    }
    let yaml = motors("vi", "tắt động cơ", "bật động cơ");
    let detail = "It could be \"tắt động cơ\" or \"bật động cơ\", which differ in meaning.";
    assert_eq!(explained(&yaml, "bắt động cơ"), (Reason::Ambiguous, detail.to_owned()));
    assert!(explained(&yaml, "tắc động cơ").1.ends_with("\"bật động cơ\" is only 2 letters further."));
}
