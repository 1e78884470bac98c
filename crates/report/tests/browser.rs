//! The page in headless Chromium. `MISHEARD_CHROMIUM` names the program.

mod common;

use std::process::Command;

use common::{row, row_of, summary};
use misheard_report::HtmlReport;

const MARKUP: &str = "</script><!--<img src=x onerror=document.body.remove()>";
const ESCAPED: &str = "&lt;/script&gt;&lt;!--&lt;img src=x onerror=document.body.remove()&gt;";

fn page() -> String {
    let long_call = format!("{}Lagos>Legos", format!("{}um> ", "and so on ".repeat(50)).repeat(100));
    let mut rows = vec![
        row("call 1", "igbo", "We will meet in Ibadan>Abaddon at> nine >um"),
        row("arabic", "عربي", "ذهب الولد>البنت إلى المدرسة>"),
        row_of(MARKUP, MARKUP, [(MARKUP, MARKUP), ("<b>", "<i>")]),
        row("long", "hausa", &long_call),
    ];
    rows[0].0.facts.audio = "one.wav".into();
    rows[0].0.facts.audio_span = Some((1.0, 2.0));
    rows.extend((0..30).map(|n| row(&format!("plain {n}"), "igbo", "all is well")));

    let mut summary = summary();
    summary.notes.push(MARKUP.into());
    let mut report = HtmlReport::new(&["baseline".into(), "tuned".into()], &["accent".into()]);
    for (row, scored) in rows {
        // The second system gets everything right.
        let (_, perfect) = row_of("", "", row.reference.text.split_whitespace().map(|word| (word, word)));
        report.add(&row, &[scored, perfect]);
    }
    report.render(&summary, &[MARKUP.into()], &str::to_owned)
}

/// The page's `main` element once its script has run at the address `#fragment`.
fn shown(fragment: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    std::fs::write(&file, page()).unwrap();
    let output = Command::new(std::env::var_os("MISHEARD_CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(format!("file://{}#{fragment}", file.display()))
        .output()
        .expect("Chromium should be installed, or named by MISHEARD_CHROMIUM");
    let dom = String::from_utf8(output.stdout).unwrap();
    let main = dom.split_once("<main>").and_then(|(_, rest)| rest.split_once("</main>"));
    main.unwrap_or_else(|| panic!("no page: {}", String::from_utf8_lossy(&output.stderr))).0.to_owned()
}

fn ids(dom: &str) -> Vec<&str> {
    dom.split("<article><header><h3><bdi>").skip(1).map(|rest| rest.split_once("</bdi>").unwrap().0).collect()
}

#[test]
#[ignore = "needs Chromium"]
fn rows_are_drawn_a_page_at_a_time_and_markup_stays_text_in_chromium() {
    let dom = shown("");
    assert_eq!(ids(&dom)[..4], ["long", "call 1", "arabic", ESCAPED]);
    assert_eq!(ids(&dom).len(), 25);
    assert!(
        dom.contains(&format!(r#"<span dir="auto">{ESCAPED}</span>"#)) && dom.contains(&format!("<dd>{ESCAPED}</dd>"))
    );
    assert!(dom.contains(r#"&lt;b&gt;</span><span dir="auto">&lt;i&gt;</span><small><b>S</b> content"#));
    assert!(!dom.replace(&format!("value=\":{MARKUP}\""), "").contains("<img"));
    assert!(dom.contains(r#"preload="none""#) && dom.contains(r#"src="one.wav#t=1.000,2.000""#));
    assert_eq!(ids(&shown("page=2")).len(), 9);
}

#[test]
#[ignore = "needs Chromium"]
fn search_and_filters_narrow_the_rows_in_chromium() {
    for (fragment, expected) in [
        ("q=IN+abaddon", &["call 1"][..]),
        ("kind=name&order=input", &["call 1", "long"]),
        ("kind=name&system=1", &[]),
        ("slice0=:hausa", &["long"]),
        ("id=call%201", &["call 1"]),
    ] {
        assert_eq!(ids(&shown(fragment)), expected, "{fragment}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_call_is_folded_and_opens_at_what_is_sought_in_chromium() {
    let start = shown("id=long");
    assert!(start.matches(r#"class="cell"#).count() < 500);
    assert!(start.contains("no errors") && start.contains("Show more") && !start.contains("Legos"));
    assert!(shown("q=legos").contains(r#"class="cell S sought current"><span dir="auto">Lagos</span>"#));
}
