//! What the page holds before its script runs.

mod common;

use common::{row, summary};
use misheard_core::{Row, Scored, Summary};
use misheard_report::HtmlReport;
use serde_json::{Value, json};

fn page(rows: impl IntoIterator<Item = (Row, Scored)>) -> String {
    let mut report = HtmlReport::new(&["baseline".into()], &["accent".into()]);
    for (row, scored) in rows {
        report.add(&row, &[scored]);
    }
    report.render(&summary(), &["ref.txt".into()], &str::to_owned)
}

fn rows_in(page: &str) -> Vec<Value> {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    data["rows"].as_array().unwrap().clone()
}

#[test]
fn the_verdict_comes_first_and_the_basis_last() {
    let page = page([row("call 1", "igbo", "a>b")]);
    let mut rest = page.as_str();
    for phrase in [
        "<h1>tuned has the lowest WER, 8.00% (95% interval 7.20–8.80%).</h1>",
        "a real difference",
        "Reliability",
        "Risk and coverage",
        r##"<a href="#id=call%201">call 1</a>"##,
        "gone (not on this page)",
        "every row of the set (1)",
        "ref.txt",
        "3 missing",
        "Read as Kaldi text.",
        "Some ids repeat.",
        "v1|standard|en|word",
    ] {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("{phrase} is absent or out of order")).1;
    }
}

#[test]
fn an_empty_run_has_no_rate() {
    let summary = Summary { unit: "word".into(), ..Summary::default() };
    assert!(HtmlReport::new(&[], &[]).render(&summary, &[], &str::to_owned).contains("There is no WER"));
}

#[test]
fn a_large_set_keeps_its_worst_rows_and_some_of_each_slice() {
    let page = page((0..200_000).map(|n| match n {
        150_000 => row("rare", "hausa", "all right"),
        199_999 => row("worst", "igbo", "a>b c>d"),
        _ => row(&n.to_string(), "igbo", "a>b c"),
    }));
    let rows = rows_in(&page);
    assert_eq!((rows.len(), &rows[0]["id"], &rows[3_000]["id"]), (3_001, &json!("worst"), &json!("rare")));
    assert!(page.contains("holds 3,001 of 200,000 rows and leaves out 196,999"));
}

#[test]
fn long_calls_are_kept_under_a_cap_on_size() {
    let call = row("call", "igbo", &format!("{}a>b", "something ".repeat(15_000)));
    let page = page(std::iter::repeat_n(call, 60));
    assert!(page.len() < 13 << 20 && page.contains("of 60 rows and leaves out"));
    assert_eq!(rows_in(&page)[0]["results"][0]["steps"].as_array().unwrap().len(), 15_001);
}

#[test]
fn a_row_that_is_cut_says_so() {
    let page = page([row("book", "", &format!("{}a>b", "a ".repeat(150_009)))]);
    assert_eq!(rows_in(&page)[0]["results"][0]["cut"], 10);
    assert!(page.contains("Only the start is shown of 1 long row."));
}

#[test]
fn audio_is_a_file_or_a_web_address() {
    for (audio, expected) in [
        ("clips/a:1.wav", json!("clips/a:1.wav#t=1.500,3.000")),
        ("HTTPS://example.org/a.wav#x", json!("HTTPS://example.org/a.wav#t=1.500,3.000")),
        ("javascript:void(0)", Value::Null),
        (" Java\tScript:void(0)", Value::Null),
        ("data:text/html,x", Value::Null),
        ("", Value::Null),
    ] {
        let (mut row, scored) = row("a", "", "a");
        row.facts.audio = audio.into();
        row.facts.audio_span = Some((1.5, 3.0));
        assert_eq!(rows_in(&page([(row, scored)]))[0]["audio"], expected, "{audio}");
    }
}
