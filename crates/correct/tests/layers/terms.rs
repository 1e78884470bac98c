use std::sync::Arc;

use misheard_correct::{Change, Corrector, HypothesisWord, Layer, Suggester};

use crate::{corrector, hypothesis};

/// Each case is terms, what was recognised, and what it must become; without that it must stay.
#[track_caller]
fn check(language: &str, cases: &[&str]) {
    let wrong = cases.iter().filter_map(|case| {
        let parts = Vec::from_iter(case.split(" > "));
        let text = corrector(parts[0], "", language).correct_text(parts[1]).text;
        (text != parts[parts.len() - 1]).then(|| format!("{case}: got {text}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn terms_win_by_sound_and_across_words() {
    check(
        "en",
        &[
            "warfarin > She takes warfrin daily. > She takes warfarin daily.",
            "apixaban > Switch to a pixaban, please. > Switch to apixaban, please.",
            "Okonkwo > Ask Doctor Oconquo. > Ask Doctor Okonkwo.",
            "Kubernetes > It runs on cooper netties now. > It runs on Kubernetes now.",
            "Ingersoll Rand > We met Ingersolrand today. > We met Ingersoll Rand today.",
            "Rebecca Kujawa > Over to Rebecca Kuyava. > Over to Rebecca Kujawa.",
        ],
    );
}

#[test]
fn punctuation_and_endings_stay() {
    check(
        "en",
        &[
            "warfarin > (\"Warfrin?\") he said > (\"Warfarin?\") he said",
            "Okonkwo > That is Oconquo's chart. > That is Okonkwo's chart.",
            "Okonkwo > That is Okonkwo’s chart.",
            "Welltower > All is well. Tower two is open.",
            "Coca-Cola > We sell Coca Cola.",
        ],
    );
    check("fr", &["Okonkwo > le dossier d'Oconquo. > le dossier d'Okonkwo."]);
}

#[test]
fn what_was_recognised_right_stays() {
    check(
        "en",
        &[
            "Shell|Gail|Markit > The market shall fail, and a shell will not.",
            "Mark Miller > I spoke to Mike Miller.",
            "Celexa|Celebrex > He takes Celexa.",
            "Zyntrex 200 > Take Zyntrex 300 at night.",
            "Florida Public Service Commission > Ask the Public Service Commission.",
        ],
    );
}

#[test]
fn capitals_follow_the_term_where_it_has_its_own() {
    check(
        "en",
        &[
            "Okonkwo > ask okonkwo > ask Okonkwo",
            "warfarin > Warfarin thins blood.",
            "warfarin > SHE TAKES WARFRIN DAILY > SHE TAKES WARFARIN DAILY",
            "OKONKWO|NEW YORK|BARCLAYS > Ask Oconquo. > Ask Okonkwo.",
            "JPMORGAN|NEW YORK|BARCLAYS > Ask JP Morgan. > Ask JPMorgan.",
            "OKONKWO|NEW YORK|BARCLAYS > ask oconquo > ask okonkwo",
        ],
    );
}

#[test]
fn other_languages_use_their_own_sounds_and_words() {
    check("de", &["Wojtowitz > Frau Voitowiz kommt. > Frau Wojtowitz kommt.", "Weitzer > Wir machen weiter."]);
    check("es-MX", &["Echevarría > Habla el señor Echebarria. > Habla el señor Echevarría.", "Cassa > Voy a casa."]);
    check("ru", &["Шереметьево > рейс из Шириметьево > рейс из Шереметьево", "Екатеринбург > живу в Екатеринбурге"]);
    check("zh", &["北京大学 > 我在 南京大学 读书"]);
}

#[test]
fn an_unsure_word_gives_way_where_a_sure_one_stays() {
    let changes =
        |confidence| corrector("Mueller", "", "en").correct(&hypothesis("thanks to Miller", Some(confidence))).len();
    assert_eq!([changes(0.1), changes(1.0)], [1, 0]);
}

#[test]
fn context_gets_only_the_words_that_no_other_layer_settled() {
    struct Everything;
    impl Suggester for Everything {
        fn suggest(&self, words: &[HypothesisWord]) -> Vec<Change> {
            let change =
                |at| Change { words: at..at + 1, to: "x".into(), layer: Layer::Context, reason: String::new() };
            (0..=words.len()).map(change).collect()
        }
    }
    let mut corrector = Corrector::new(&["warfarin".into()], "", None, Some(Arc::new(Everything)));
    let changes = corrector.correct(&hypothesis("take warfrin as warfarin", None));
    let made = Vec::from_iter(changes.iter().map(|change| (change.words.start, change.layer)));
    assert_eq!(made, [(0, Layer::Context), (1, Layer::Terms), (2, Layer::Context)]);
}
