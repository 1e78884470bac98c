use misheard_core::summary::Unchecked;
use misheard_core::{ErrorKind, Normalizer, Settings, Unit};

use crate::{analysis, language, score, try_score};

/// The kinds of each system's errors, in order.
fn kinds_by_system(settings: &Settings, row: &str) -> Vec<String> {
    let kinds = |scored: &misheard_core::Scored| {
        Vec::from_iter(scored.alignment.steps().filter_map(|step| Some(step.kind?.to_string()))).join(" ")
    };
    score(settings, &[row]).1[0].iter().map(kinds).collect()
}

fn kinds(settings: &Settings, row: &str) -> String {
    kinds_by_system(settings, row).remove(0)
}

/// Each `said/written` in a sentence of its own, both ways round.
fn rows_of(pairs: &str) -> Vec<String> {
    let pairs = pairs.split_whitespace().map(|pair| pair.replace('_', " "));
    let rows = |pair: String| {
        let (one, other) = pair.split_once('/').unwrap();
        [(one, other), (other, one)].map(|(said, written)| format!("x {said} y|x {written} y"))
    };
    pairs.flat_map(rows).collect()
}

/// The rows of `pairs` for which `holds`, given the heaviest error's weight and whether any is a reversal, is false.
fn failing(tag: &str, pairs: &str, holds: impl Fn(f64, bool) -> bool) -> Vec<String> {
    let rows = rows_of(pairs);
    let scored = score(&language(tag), &rows).1;
    let fails = |(_, scored): &(String, Vec<misheard_core::Scored>)| {
        let is_reversal =
            scored[0].alignment.steps().any(|step| step.kind.is_some_and(|kind| kind.as_str() == "reversal"));
        !holds(scored[0].weight.unwrap() / scored[0].counts.errors() as f64, is_reversal)
    };
    rows.into_iter().zip(scored).filter(fails).map(|row| row.0).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn opposites_are_reversals() {
    let cases = [
        (
            "en",
            "hypotension/hypertension hypotensive/hypertension afebrile/febrile increased/decreased increases/decrease
             rose/fell higher/lower larger/smaller left/right benign/malignant tachycardia/bradycardia abduction/adduction
             asymptomatic/symptomatic anicteric/icteric irregular/regular unremarkable/remarkable nontender/tender
             preoperative/postoperative intubated/extubated painful/painless on/off up/down before/after bought/sold
             profits/losses disagreed/agreed hypokalemia/hyperkalemia non-invasive/invasive atypical/a_typical
             outperformed/underperformed overestimated/underestimated",
        ),
        ("fr", "possible/impossible hypotension/hypertension augmenté/diminué gauche/droite normal/anormal"),
        ("es", "posible/imposible hipotensión/hipertensión subir/bajar aumentado/disminuido legal/ilegal"),
        ("pt", "possível/impossível hipotensão/hipertensão esquerda/direita"),
        ("de", "möglich/unmöglich links/rechts einschalten/ausschalten sinnvoll/sinnlos"),
    ];
    for (tag, pairs) in cases {
        assert_eq!(failing(tag, pairs, |_, is_reversal| is_reversal), NONE);
    }
}

#[test]
fn letters_that_look_like_an_affix_reverse_nothing() {
    let english = "along/long away/way around/round inside/side into/to income/come income/outcome indeed/deed
        discovered/covered display/play until/til unless/less another/other improve/prove inflammable/flammable
        intend/extend infer/defer here/there arose/rose awaited/waited nonrecurring/non_recurring anew/new awhile/while atopic/topic";
    assert_eq!(failing("en", english, |_, is_reversal| !is_reversal), NONE);
    assert_eq!(failing("fr", "information/formation avoir/voir amener/mener", |_, is_reversal| !is_reversal), NONE);
}

#[test]
fn a_prefix_that_stands_apart_reverses_only_the_word_that_it_belongs_to() {
    assert_eq!(failing("en", "un-happy/happy un_able/able non_cash/cash", |_, is_reversal| is_reversal), NONE);
    let slips =
        "un_the/the un-_usual/usual un_unusual/unusual un,_clear/clear un_revenue/revenue non-_non-cash/non-cash";
    assert_eq!(failing("en", slips, |_, is_reversal| !is_reversal), NONE);
}

#[test]
fn a_near_miss_is_a_misspelling_or_an_inflection() {
    let english =
        "doctor/docter receive/recieve amoxicillin/amoxicilin hydroxyzine/hydroxizine tablet/tablets walked/walking
        hoped/hopes stopped/stop company/companies company's/companies began/begun woman/women a_lot/alot box/boxes
        agreed/agree tried/tries used/uses";
    assert_eq!(failing("en", english, |weight, _| weight == 0.25), NONE);
    assert_eq!(
        failing("fr", "centre/centres parlé/parler national/nationaux nucléaire/nucléare", |weight, _| weight
            == 0.25),
        NONE
    );
    assert_eq!(failing("es", "casa/casas hablar/hablado", |weight, _| weight == 0.25), NONE);
}

#[test]
fn another_word_is_never_a_near_miss() {
    let english = "hydroxyzine/hydralazine prednisone/prednisolone clonidine/clonazepam lamotrigine/lamivudine
        vinblastine/vincristine dopamine/dobutamine chlorpromazine/chlorpropamide cycloserine/cyclosporine
        quinine/quinidine ileum/ilium dysphagia/dysphasia perineal/peroneal ureter/urethra affect/effect
        hoping/hopping seed/see evening/even news/new contract/contact statue/statute trial/trail expected/accepted";
    assert_eq!(failing("en", english, |weight, _| weight >= 1.0), NONE);
    assert_eq!(failing("fr", "poisson/poison dessert/désert", |weight, _| weight >= 1.0), NONE);
    assert_eq!(failing("es", "caballo/cabello hombre/hambre", |weight, _| weight >= 1.0), NONE);
    assert_eq!(failing("sw", "kupiga/kupika", |weight, _| weight >= 1.0), NONE);
}

#[test]
fn a_plural_s_on_a_french_scale_is_no_wrong_number() {
    assert_eq!(kinds(&language("fr"), "en deux mille sept|en deux milles sept"), "");
}

#[test]
fn the_capitals_of_a_hypothesis_change_no_kind() {
    let rows = [
        ("The lungs are clear today.", "The lungs are Clare today."),
        ("We sold the old stock.", "We sold the Gold Rock."),
        ("You may go now.", "You May go in March now."),
        ("We met Ada there.", "We met Ada Will there."),
        ("we sold it", "We sold Paris"),
    ];
    for normalizer in [Normalizer::Standard, Normalizer::Basic, Normalizer::Whisper] {
        let mut settings = Settings::default();
        settings.text.normalizer = normalizer;
        for (said, written) in rows {
            let row = format!("{said}|{written}|{}|{}", written.to_lowercase(), written.to_uppercase());
            let kinds = kinds_by_system(&settings, &row);
            assert!(!kinds[0].is_empty() && kinds.iter().all(|each| *each == kinds[0]), "{row}: {kinds:?}");
        }
    }
}

#[test]
fn not_every_capital_marks_a_name() {
    let english = Settings::default();
    assert_eq!(kinds(&english, "Well then I'll go|Well then I go"), "function");
    assert_eq!(kinds(&english, "It is good, Yeah, we like it|It is good we like it"), "function");
    assert_eq!(kinds(&english, "we made 13 million|we may 13 million"), "content");
    assert_eq!(kinds(&english, "Take this one and one more|Take this and more"), "function number");
    assert_eq!(kinds(&english, "We saw a Dec- decline|We saw a decline"), "filler");
    assert_eq!(kinds(&english, "Then we asked Will about it|Then we asked about it"), "name");
}

#[test]
fn what_only_a_verbatim_reference_holds_is_a_filler() {
    let english = Settings::default();
    for (row, expected) in [
        ("It is, you know, late|it is late", "filler filler"),
        ("I mean, it is late|it is late", "filler filler"),
        ("As you know, it is late|as it is late", "function content"),
        ("It is <inaudible> late|it is late", "filler"),
        ("Then w- uh we left|then uh we left", "filler"),
        ("The pre- and postoperative dose|the and postoperative dose", "content"),
        ("We make G- CAS units|we make cas units", "name"),
        ("Hi Ada, Good morning|hi ada morning", "content"),
    ] {
        assert_eq!(kinds(&english, row), expected, "{row}");
    }
}

#[test]
fn names_are_found_in_one_letter_case() {
    let english = Settings::default();
    assert_eq!(kinds(&english, "we flew to chicago with peter|we flew to cargo with pita"), "name name");
    assert_eq!(kinds(&english, "WE SAW MISTER THORNLEY'S DOG|WE SAW MISTER THORN DOG"), "name");
    assert_eq!(kinds(&english, "Nigeria won the game.|Algeria won the game."), "name");
    assert_eq!(kinds(&english, "pay the bill and mark it|pay the pill and park it"), "content content");
    assert_eq!(kinds(&english, "see you on monday|see you on"), "date");
}

#[test]
fn the_summary_says_what_was_not_looked_for() {
    let unchecked = |settings: &Settings, rows: &[&str]| {
        Vec::from_iter(score(settings, rows).0.not_looked_for.iter().map(|each| (each.what, each.utterances)))
    };
    let english = Settings::default();
    assert_eq!(unchecked(&english, &["We met Ada.|we met"]), []);
    assert_eq!(unchecked(&english, &["We met Ada.|we met", "we met ada|we met"]), [(Unchecked::UnlistedNames, 1)]);
    assert_eq!(unchecked(&language("de"), &["Das ist Ada.|das ist"]), [(Unchecked::Names, 1)]);

    let mut lao = language("lo");
    let row = "ບໍ່ກິນ|ກິນ";
    let lacking = unchecked(&lao, &[row]);
    for what in [Unchecked::Names, Unchecked::Negations, Unchecked::Reversals, Unchecked::Dates] {
        assert!(lacking.contains(&(what, 1)), "{what:?}");
    }
    lao.text.word_kinds = vec![("ບໍ່".into(), kind("negation"))];
    assert!(!unchecked(&lao, &[row]).contains(&(Unchecked::Negations, 1)));

    // Listed words are found inside text without spaces too.
    let thai = language("th");
    let row = "ฉันไม่กิน|ฉันกิน";
    assert!(!unchecked(&thai, &[row]).contains(&(Unchecked::Negations, 1)));
    assert_eq!(kinds(&thai, row), "negation negation negation");
}

fn kind(name: &str) -> ErrorKind {
    name.parse().unwrap()
}

fn with_drugs() -> Settings {
    let mut settings = Settings::default();
    let words = [("Lipitor", "drug"), ("insulin glargine", "drug"), ("statin", "drug"), ("stent", "device")];
    settings.text.word_kinds = words.iter().map(|&(word, name)| (word.into(), kind(name))).collect();
    settings
}

#[test]
fn the_users_kinds_have_their_own_figures() {
    let rows =
        ["We gave Lipitor today|we gave lip today", "give insulin glargine|give insulin", "no insulin|no statin"];
    let mut settings = with_drugs();
    let (summary, _) = score(&settings, &rows);
    let figures = &analysis(&summary, 0).kinds;
    assert_eq!([figures[&kind("drug")].errors, figures[&kind("drug")].ref_len], [3, 3]);
    assert_eq!([figures[&kind("device")].ref_len, figures[&kind("name")].ref_len], [0, 0]);
    assert_eq!(figures.values().map(|each| each.errors).sum::<u64>(), 3);
    assert_eq!(analysis(&summary, 0).critical_utterances, 0);

    settings.critical = vec![kind("drug")];
    let (critical, _) = score(&settings, &rows);
    assert_eq!(analysis(&critical, 0).critical_utterances, 3);
    assert_eq!(analysis(&critical, 0).weighted_rate, Some(6.0 / 9.0));
    assert!(critical.signature.contains("|critical:drug") && critical.critical_kinds.contains(&kind("drug")));

    *settings.weights.by_name("drug").unwrap() = 9.0;
    assert_eq!(analysis(&score(&settings, &rows).0, 0).weighted_rate, Some(3.0));
}

#[test]
fn by_letter_a_listed_word_is_not_found_inside_another() {
    let mut settings = with_drugs();
    settings.text.unit = Unit::Char;
    assert_eq!(kinds(&settings, "a statin|a satin"), "drug");
    assert_eq!(kinds(&settings, "a stating|a sating"), "content");
}

#[test]
fn the_users_opposites_are_reversals() {
    let mut settings = language("sw");
    settings.text.word_kinds = vec![("Kushoto/kulia".into(), kind("reversal"))];
    assert_eq!(kinds(&settings, "geuka kulia|geuka kushoto"), "reversal");
}

#[test]
fn a_kind_that_no_list_has_is_refused() {
    let refusal = |settings: &Settings| try_score(settings, &["a|b"]).err().unwrap().to_string();
    let misspelt = Settings { critical: vec![kind("drugs")], ..with_drugs() };
    assert!(refusal(&misspelt).contains("drugs is called critical, and is no kind: the kinds are device, drug, name"));
    let mut weighed = Settings::default();
    *weighed.weights.by_name("nmae").unwrap() = 3.0;
    assert!(refusal(&weighed).contains("nmae is given a weight"));
    for name in ["", "a,b", "=x", "near-miss", &"x".repeat(31)] {
        assert!(name.parse::<ErrorKind>().is_err(), "{name}");
    }
}

#[test]
fn the_one_of_no_one_is_no_number_even_where_a_replacement_wrote_it() {
    let mut settings = Settings::default();
    settings.text.replacements.push(("won".into(), "one".into()));
    for row in ["no one came|no man came", "no won came|no man came"] {
        assert_eq!(kinds(&settings, row), "function", "{row}");
    }
}
