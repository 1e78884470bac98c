//! What the terminal shows.

mod common;

use anstream::adapter::strip_str;
use common::{row, slice, summary, system};
use misheard_core::Summary;
use misheard_report::{aligned_row, terminal};
use unicode_width::UnicodeWidthStr;

fn plain(summary: &Summary) -> String {
    strip_str(&terminal(summary)).to_string()
}

fn assert_says(summary: &Summary, phrases: &[&str]) {
    let text = plain(summary);
    let flowed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(flowed.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

fn aligned(steps: &str, unit: &str, width: usize) -> Vec<String> {
    let text = aligned_row("a", "b", &row("a", "", steps).1, unit, width);
    strip_str(&text).to_string().lines().skip_while(|line| !line.starts_with("REF")).map(String::from).collect()
}

#[test]
fn every_block_of_the_analysis_is_shown() {
    assert_says(
        &summary(),
        &[
            "baseline 10.00% 9.00–11.00% 5,000 / 50,000 3,500 1,000 500",
            "tuned: 5,000 rows scored; 3 missing",
            "tuned − baseline -2.00 -2.50 to -1.50 0.002",
            "tuned is 2.00 points better than baseline, a real difference.",
            "call 1 (2 v 9)",
            "resampling 40 speakers",
            "name 25.00% 500 / 2,000",
            "The weights are name 2, content 1",
            "the (deleted) 12",
            "The overall rate is 10.00%. The worst slice is igbo at 15.00%, which is 9.00 points above hausa at 6.00%.",
            "60 / 300 30 20.00% thin",
            "hallucination rate is the share of errors that are not faithful variants",
            "60 / 80",
            "A threshold of 0.60 hides 1,200 of 5,000 lines, with 1,200 errors and 3,000 right words",
            "The target of 4.00% is met from 0.75",
            "Thresholds do not carry",
            "See call 1, gone",
            "it differs under none",
        ],
    );
    let text = plain(&summary());
    assert!(text.ends_with("signature: v1|standard|en|word\n"));
    assert!(!text.contains("Kaldi") && !text.contains("ids repeat"));
}

#[test]
fn a_brief_run_has_only_its_answer_totals_and_signature() {
    let mut only = system("x", 5_000);
    only.analysis = None;
    let summary = Summary { systems: vec![only], unit: "char".into(), signature: "s".into(), ..Summary::default() };
    assert_eq!(plain(&summary).lines().count(), 10);
    assert_says(&summary, &["system CER errors / N", "the reference's characters", "signature: s"]);
}

#[test]
fn an_uncertain_difference_is_not_called_real() {
    let mut summary = summary();
    summary.comparisons[0].difference = Some(0.01);
    summary.comparisons[0].p_value = Some(0.3);
    assert_says(&summary, &["baseline is 1.00 points better than tuned, but that could be chance", "(9 v 2)"]);
}

#[test]
fn many_systems_with_long_names_fit_in_100_columns() {
    let mut summary = summary();
    summary.systems = (0..6).map(|n| system(&format!("{}{n}", "模型-large-".repeat(n * 3)), 5_000)).collect();
    let text = plain(&summary);
    assert_eq!(text.lines().find(|line| line.width() > 100), None);
    assert_eq!(text.matches("500 / 2,000").count(), 6);
}

#[test]
fn a_long_list_of_slices_loses_its_thin_ones_first_and_says_so() {
    let mut summary = summary();
    let slices = (0..30).map(|n| slice(&format!("v{n}"), 50, if n < 29 { 100 } else { 1_000 })).collect();
    summary.systems[0].analysis.as_mut().unwrap().slices.insert("accent".into(), slices);
    assert_says(&summary, &["v29 5.00%", "Showing 12 of 30 slices"]);
}

#[test]
fn control_characters_are_spelt_out() {
    let hostile = "a\x1b[2J\u{202e}\r\u{9b}b";
    let mut summary = summary();
    summary.systems[0].name = hostile.into();
    summary.signature = hostile.into();
    let (_, scored) = row("", "", &format!("{hostile}>x"));
    for text in [terminal(&summary), aligned_row(hostile, hostile, &scored, "word", 80)] {
        assert!(!text.contains("\x1b[2J") && !text.contains(['\u{202e}', '\r', '\u{9b}', '\u{2068}']));
        assert!(text.contains(r"a\u{1b}[2J\u{202e}\r\u{9b}b"));
    }
}

#[test]
fn words_line_up_over_their_marks() {
    let lines = aligned("in Ibadan>Abaddon at> nine >um", "word", 80);
    assert_eq!(lines, ["REF in Ibadan  at nine **", "HYP in Abaddon ** nine um", "       S:name  D       I"]);
}

#[test]
fn wide_characters_and_combining_marks_line_up() {
    assert_eq!(aligned("我 们>a 好>", "char", 80), ["REF 我们好", "HYP 我a **", "      S D"]);
    let thai = aligned("ท \u{e35} \u{e48}> น", "char", 80);
    assert_eq!(thai, ["REF ท\u{e35}◌\u{e48}น", "HYP ท\u{e35}*น", "     D"]);
}

#[test]
fn rows_wrap_without_losing_text() {
    let lines = aligned(&format!("{}{}>x", "word ".repeat(30), "字".repeat(50)), "word", 30);
    assert!(lines.iter().all(|line| line.width() <= 30));
    assert_eq!((lines.concat().matches("word").count(), lines.concat().matches('字').count()), (60, 50));
}
