use std::sync::{Arc, Mutex};

use misheard_core::{SentenceModel, Settings, Unit};

use crate::{analysis, language, score};

fn severities(settings: &Settings, row: &str) -> Vec<f64> {
    score(settings, &[row]).1[0].iter().map(|scored| scored.severity.as_ref().unwrap().total()).collect()
}

#[test]
fn a_critical_error_outranks_an_article_and_any_other_word() {
    let cases = [
        (
            "en",
            "Tell Ada the dose was not increased to 2 tablets internationally",
            &[("not ", ""), ("increased", "decreased"), ("2", "3"), ("Ada", "Ida")][..],
            &[("the", "a"), ("the ", ""), (" internationally", "")][..],
        ),
        (
            "en",
            "tell john that an afebrile patient needs no more than fifteen",
            &[("no ", ""), ("afebrile", "febrile"), ("fifteen", "fifty"), ("john", "joan")],
            &[("an ", "the "), ("an ", "")],
        ),
        (
            "fr",
            "Il est pas possible de voir Anne dans les deux salles",
            &[("pas ", ""), ("possible", "impossible"), ("deux", "douze"), ("Anne", "Anna")],
            &[("les", "des"), ("les ", "")],
        ),
        ("de", "er gibt einem Kind nie 2 Tabletten", &[("nie ", ""), ("2", "3")], &[("einem", "das")]),
    ];
    for (tag, said, critical, lesser) in cases {
        let severity = |(from, to): &(&str, &str)| {
            severities(&language(tag), &format!("{said}|{}", said.replacen(from, to, 1)))[0]
        };
        for (worse, better) in critical.iter().flat_map(|worse| lesser.iter().map(move |better| (worse, better))) {
            assert!(severity(worse) > severity(better) && severity(better) > 0.0, "{said}: {worse:?} {better:?}");
        }
    }
}

#[test]
fn a_word_that_looks_like_the_right_one_outranks_an_article_and_a_misspelling_does_not() {
    let severity = |tag: &str, pair: &str| {
        let (said, written) = pair.split_once('/').unwrap();
        severities(&language(tag), &format!("x {said} y|x {written} y"))[0]
    };
    let english = "prednisone/prednisolone dysphagia/dysphasia ileum/ilium ureter/urethra quinine/quinidine leg/peg";
    for (tag, pairs, article) in
        [("en", english, "the/an"), ("es", "prednisona/prednisolona", "los/una"), ("fr", "poisson/poison", "les/un")]
    {
        for pair in pairs.split(' ') {
            assert!(severity(tag, article) < severity(tag, pair) && severity(tag, pair) < 8.0, "{pair}");
        }
    }
    assert!(severity("en", "amoxicillin/amoxicilin") < severity("en", "the/a"));
}

#[test]
fn rows_add_up_and_so_do_the_reasons() {
    let rows = ["we did not go|we did go", "all is well|all is well", "|thanks", "uh the big box|the big boxes"];
    let (summary, scored) = score(&Settings::default(), &rows);
    let each = Vec::from_iter(scored.iter().map(|row| row[0].severity.clone().unwrap()));
    let whole = analysis(&summary, 0);
    let total = whole.severity.unwrap();
    assert!((each.iter().map(|row| row.total()).sum::<f64>() - total).abs() < 1e-9);
    assert!((whole.severity_parts.values().sum::<f64>() - total).abs() < 1e-9);
    assert_eq!(whole.severity_rate, Some(total / 11.0));
    assert!(each[0].parts().keys().eq(["letters", "negation"]));
    assert!(each[1].total() == 0.0 && each[2].total() > 0.0);
    // The filler's letters are none: only "box" gained two.
    assert!((each[3].parts()["letters"] / each[0].parts()["letters"] - 2.0 / 3.0).abs() < 1e-9);

    let brief = score(&Settings { brief: true, ..Settings::default() }, &rows).1;
    assert!(brief[0][0].severity.is_none());
}

/// Texts of even and of odd length are at right angles.
#[derive(Debug, Default)]
struct Parity(Mutex<Vec<String>>);

impl SentenceModel for Parity {
    fn name(&self) -> &str {
        "parity"
    }

    fn embed(&self, text: &str) -> Vec<f32> {
        self.0.lock().unwrap().push(text.into());
        if text.len().is_multiple_of(2) { vec![1.0, 0.0] } else { vec![0.0, 1.0] }
    }
}

/// The texts that the model was given for `row`, and each system's points of meaning.
fn meaning(mut settings: Settings, row: &str) -> (Vec<String>, Vec<f64>) {
    let model = Arc::new(Parity::default());
    settings.meaning = Some(model.clone());
    let (summary, scored) = score(&settings, &[row]);
    assert!(summary.signature.contains("|meaning:parity"));
    let points = scored[0].iter().map(|each| each.severity.as_ref().unwrap().parts().remove("meaning").unwrap_or(0.0));
    (model.0.lock().unwrap().clone(), points.collect())
}

#[test]
fn the_model_reads_each_normalised_text_once() {
    let row = "The big, uh, dog.|the big dog|The BIG dogs!|the big dogs|the big log|";
    let (texts, points) = meaning(Settings::default(), row);
    assert_eq!(texts, ["the big dog", "the big dogs", "the big log"]);
    assert!(points[1] > 0.0);
    assert_eq!(points, [0.0, points[1], points[1], 0.0, points[1]]);

    let mut by_letter = Settings::default();
    by_letter.text.unit = Unit::Char;
    assert_eq!(meaning(by_letter, "big dog|big log").0, ["big dog", "big log"]);
    assert_eq!(meaning(language("zh"), "我们 去北京|我们去南京").0, ["我们去北京", "我们去南京"]);
}

#[test]
fn of_a_long_row_the_model_reads_only_the_passages_with_errors() {
    let said = Vec::from_iter(
        (0..400u32).map(|at| format!("x{}{}x", char::from(b'a' + (at / 20) as u8), char::from(b'a' + (at % 20) as u8))),
    )
    .join(" ");
    let row = format!("{said}|{} end", said.replace("xcfx ", ""));
    let texts = meaning(Settings::default(), &row).0;
    let shapes = Vec::from_iter(texts.iter().map(|text| (&text[..4], text.split(' ').count())));
    assert_eq!(shapes, [("xcax", 40), ("xcax", 39), ("xsax", 40), ("xsax", 41)]);
}
