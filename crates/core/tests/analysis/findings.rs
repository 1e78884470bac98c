//! Each finding where its cause was planted, and nowhere else.

use misheard_core::summary::Finding;
use misheard_core::{Normalizer, Settings, Summary};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::{analysis, language, score};

const WORDS: &str = "the patient was seen in clinic and reports mild pain after walking we will review her tablets with \
    a nurse before she goes home blood pressure is stable lungs are clear";

type Words = Vec<&'static str>;

fn word(random: &mut Random) -> &'static str {
    Vec::from_iter(WORDS.split_whitespace()).choose(random).unwrap()
}

fn each(words: &mut Words, mut change: impl FnMut(&'static str) -> Words) {
    *words = words.iter().flat_map(|&word| change(word)).collect();
}

/// Two hundred rows of `length` words. Every system makes a few errors of each sort, and the first has `plant` too.
fn rows(length: usize, plant: impl Fn(&mut Words, &mut Words, &mut Random)) -> Vec<String> {
    let random = &mut Random::seed_from_u64(3);
    let row = |_| {
        let mut said = Vec::from_iter((0..length).map(|_| word(random)));
        let [mut first, second] = [200, 25].map(|words_per_error| {
            let mut written = said.clone();
            each(&mut written, |same| match random.random_range(0..3 * words_per_error) {
                0 => vec![],
                1 => vec![word(random)],
                2 => vec![same, word(random)],
                _ => vec![same],
            });
            written
        });
        plant(&mut said, &mut first, random);
        [said, first, second].map(|words| words.join(" ")).join("|")
    };
    (0..200).map(row).collect()
}

fn sprinkle(words: &mut Words, extra: &[&'static str], random: &mut Random) {
    each(words, |same| if random.random_bool(0.15) { vec![same, extra.choose(random).unwrap()] } else { vec![same] });
}

fn codes(summary: &Summary) -> Vec<&str> {
    analysis(summary, 0).findings.iter().map(|finding| finding.code.as_str()).collect()
}

fn finding(summary: &Summary) -> &Finding {
    &analysis(summary, 0).findings[0]
}

/// The finding is the only one, and its rates are those of a run with the switch, in which it is gone.
fn assert_answered(settings: Settings, rows: &[String], code: &str, switch: impl Fn(&mut Settings)) -> Summary {
    let (summary, _) = score(&settings, rows);
    assert_eq!(codes(&summary), [code]);
    let mut switched = settings;
    switch(&mut switched);
    let (again, _) = score(&switched, rows);
    let under = finding(&summary).under_switch.as_ref().unwrap();
    assert_eq!(under.rates, Vec::from_iter(again.systems.iter().map(|system| system.totals.rate)));
    assert!(under.rate == under.rates[0] && !codes(&again).contains(&code));
    summary
}

fn assert_order_changes(summary: &Summary) {
    let under = finding(summary).under_switch.as_ref().unwrap();
    assert!(under.order_differs && under.order == ["a", "b"], "{under:?}");
    assert!(finding(summary).evidence.contains("changes to a "), "{}", finding(summary).evidence);
}

#[test]
fn empty_outputs_are_not_lost_edges() {
    let rows = rows(12, |_, written, random| written.truncate(if random.random_bool(0.1) { 0 } else { 99 }));
    let summary = assert_answered(Settings::default(), &rows, "empty_outputs", |settings| {
        settings.skip_missing = true;
        settings.skip_empty = true;
    });
    assert_order_changes(&summary);
}

#[test]
fn fillers_are_not_lost_speech_or_background_speech() {
    let drop = |settings: &mut Settings| settings.text.drop_fillers = true;
    let anywhere = rows(12, |said, _, random| sprinkle(said, &["uh", "um"], random));
    let at_edges = rows(12, |said, _, _| said.insert(0, "uh"));
    for rows in [anywhere, at_edges] {
        let summary = assert_answered(Settings::default(), &rows, "dropped_fillers", drop);
        assert!(finding(&summary).text.starts_with("The system leaves out"));
        assert!(!finding(&summary).under_switch.as_ref().unwrap().order_differs);
    }
    let written = rows(12, |_, written, random| sprinkle(written, &["uh", "um"], random));
    let summary = assert_answered(Settings::default(), &written, "dropped_fillers", drop);
    assert!(finding(&summary).text.starts_with("The references leave out"));
    assert_order_changes(&summary);
}

#[test]
fn dictated_marks_are_not_background_speech_or_lost_edges() {
    let switch = |settings: &mut Settings| settings.text.spoken_punctuation = true;
    for length in [12, 300] {
        let written = rows(length, |_, written, random| sprinkle(written, &["comma", "full stop"], random));
        assert_order_changes(&assert_answered(Settings::default(), &written, "spoken_punctuation", switch));
    }
    let said = rows(12, |said, _, _| said.extend(["full", "stop"]));
    assert_answered(Settings::default(), &said, "spoken_punctuation", switch);
}

#[test]
fn another_script_is_not_a_bad_microphone() {
    let cases = [
        ("zh", "我们明天去银行开会|我們明天去銀行開會|我们明天去银行开花"),
        ("sr", "данас је леп дан у граду|danas je lep dan u gradu|данас је леп сан у граду"),
    ];
    for (tag, row) in cases {
        let fold = |settings: &mut Settings| settings.text.fold_script = true;
        assert_order_changes(&assert_answered(language(tag), &vec![row.to_owned(); 10], "other_script", fold));
    }
    let (summary, _) = score(&language("hi"), &["आज मौसम अच्छा है|aaj mausam accha hai"; 10]);
    assert!(codes(&summary) == ["other_script"] && finding(&summary).under_switch.is_none());

    let one_script = [
        ("zh", "我們明天去銀行開會|他們昨天去商行開會"),
        ("sr", "данас је леп дан|данас је лош сан"),
        ("ja", "今日は晴れ|きょうははれ"),
    ];
    for (tag, row) in one_script {
        assert!(!codes(&score(&language(tag), &[row; 10]).0).contains(&"other_script"), "{tag}");
    }
}

#[test]
fn each_other_cause_gives_its_finding_alone() {
    type Plant = fn(&mut Words, &mut Words, &mut Random);
    let cases: [(&str, usize, Plant); 8] = [
        ("edge_deletions", 12, |_, written, _| drop(written.drain(..2))),
        ("deletions", 12, |_, written, random| written.retain(|_| random.random_bool(0.85))),
        // Most words of a short row are at an edge.
        ("deletions", 4, |_, written, random| _ = written.remove(random.random_range(0..written.len()))),
        // Fillers and names of marks that are lost no more often than other words are not the cause.
        ("deletions", 12, |said, written, random| {
            said.extend(["uh", "comma", "um", "pain"]);
            written.extend(["uh", "comma", "um", "pain"]);
            written.retain(|_| random.random_bool(0.85));
        }),
        ("insertions", 12, |_, written, random| sprinkle(written, &["radio", "traffic", "news"], random)),
        ("substitutions", 12, |_, written, random| {
            each(written, |same| vec![if random.random_bool(0.15) { "static" } else { same }]);
        }),
        ("repetition_loops", 12, |_, written, random| {
            written.extend(["thank", "you"].repeat(if random.random_bool(0.1) { 9 } else { 0 }));
        }),
        ("text_on_silence", 12, |said, written, random| {
            if random.random_bool(0.2) {
                said.clear();
                *written = vec!["thanks", "for", "watching"];
            }
        }),
    ];
    for (at, (code, length, plant)) in cases.into_iter().enumerate() {
        assert_eq!(codes(&score(&Settings::default(), &rows(length, plant)).0), [code], "case {at}");
    }
}

#[test]
fn nothing_is_found_where_nothing_was_planted() {
    assert_eq!(codes(&score(&Settings::default(), &rows(12, |_, _, _| ())).0), [""; 0]);
    let mut as_typed = Settings::default();
    as_typed.text.normalizer = Normalizer::None;
    assert_eq!(codes(&score(&as_typed, &["Good morning, Ada.|good morning ada"; 10]).0), [""; 0]);
}

#[test]
fn rows_that_are_paired_wrongly_do_not_blame_the_microphone() {
    let shifted = rows(12, |_, written, random| each(written, |_| vec![word(random)]));
    assert!(finding(&score(&Settings::default(), &shifted).0).text.contains("paired"));
}
