//! Number words reach a range in every language, even where scoring keeps them as words.

use crate::{assert_decisions, one_sentence};

fn assert_values(language: &str, template: &str, cases: &[(&str, &str)]) {
    let lists = "lists:\n  n:\n    range: {from: 0, to: 1000, fractions: halves}\n";
    assert_decisions(&one_sentence(template, &format!("language: {language}\n{lists}")), 1.0, cases);
}

#[test]
fn everyday_vietnamese_numbers_have_values() {
    let cases = [
        ("bay ba nhăm mét", "do n=35"),
        ("bay năm tư mét", "do n=54"),
        ("bay một chục mét", "do n=10"),
        ("bay trăm rưỡi mét", "do n=150"),
        ("bay hai trăm mốt mét", "do n=210"),
        ("bay một mét rưỡi", "do n=1.5"),
        ("bay nửa mét", "do n=0.5"),
        ("bay hai ba mét", "-"),
    ];
    assert_values("vi", "bay {n} mét", &cases);
}

#[test]
fn an_inflected_number_has_its_value() {
    let cases = [("таймер на две минуты", "do n=2"), ("таймер на двадцать одну минуты", "do n=21")];
    assert_values("Russian", "таймер на {n} минуты", &cases);
}

#[test]
fn numbers_inside_words_have_values() {
    let cases = [("温度调到二十五度", "do n=25"), ("温度调到25度", "do n=25"), ("温度调到二十点五度", "do n=20.5")];
    assert_values("zh", "温度调到{n}度", &cases);
    assert_values("ja", "音量を{n}にして", &[("音量を三十にして", "do n=30")]);
    assert_values("th", "ตั้งเวลา{n}นาที", &[("ตั้งเวลายี่สิบเอ็ดนาที", "do n=21")]);
    assert_values("ko", "온도 {n}도", &[("온도 이십오도", "do n=25"), ("온도 25도", "do n=25")]);
}
