//! Each fault is planted on purpose, and must be the one that is named.

use serde_json::{Value, json};

use super::mock::Mock;
use super::{BENCH, PARROT, PARROT_SYSTEM, TINY, references, score, with_plan};
use crate::{Folder, counts};

/// The first system's causes in a condition, which must account for all its errors.
fn causes(summary: &Value, condition: usize) -> Vec<(&str, u64)> {
    let blame = summary["conditions"][condition]["systems"][0]["blame"].as_array().unwrap();
    let causes = Vec::from_iter(blame.iter().map(|it| (it["cause"].as_str().unwrap(), it["errors"].as_u64().unwrap())));
    assert_eq!(causes.iter().map(|cause| cause.1).sum::<u64>(), score(summary, condition, 0)["errors"]);
    causes
}

#[test]
fn a_strict_voice_detector_is_blamed_for_cut_speech_and_the_sweep_shows_the_way_out() {
    let plan = format!("{TINY}vad_threshold = 0.97\nvad_lead = 0\nvad_tail = 0\n[sweep]\nthresholds = [0.3]");
    let folder = with_plan(&plan);
    let summary = folder.json(BENCH);
    assert_eq!(causes(&summary, 0)[0].0, "cut_speech", "{:?}", causes(&summary, 0));
    let [low, high] = [0, 1].map(|at| &summary["systems"][0]["sweep"][at]);
    assert_eq!(
        (&low["threshold"], &high["in_use"], counts(high)),
        (&json!(0.3), &json!(true), counts(score(&summary, 0, 0)))
    );
    assert!(high["deletions"].as_u64() > Some(low["deletions"].as_u64().unwrap() + 2));
    assert!(folder.read("study/report.html").contains("Deletions against insertions"));
}

#[test]
fn a_limit_on_tokens_is_not_blamed_on_the_voice_detector() {
    let summary = with_plan(&format!("{TINY}max_new_tokens = 5")).json(BENCH);
    assert_eq!(causes(&summary, 0)[0].0, "dropped_text");
    assert!(causes(&summary, 0).iter().all(|cause| cause.0 != "cut_speech"));
}

#[test]
fn unknown_names_are_blamed_on_vocabulary_and_the_terms_layer_fixes_them() {
    let summary =
        with_plan(&format!("terms = 'terms.txt'\n{TINY}{TINY}name = 'mended'\ncorrect = 'terms'")).json(BENCH);
    assert_eq!(causes(&summary, 0)[0].0, "vocabulary");
    let layer = &summary["systems"][1]["layers"][0];
    let [fixed, introduced] = ["fixed", "introduced"].map(|key| layer[key].as_u64().unwrap());
    let [before, after] = [0, 1].map(|system| score(&summary, 0, system)["errors"].as_u64().unwrap());
    assert!(fixed > 0 && before + introduced == after + fixed);
    assert!(layer["kinds"]["name"]["fixed"].as_u64() > Some(0));
    assert!(summary["systems"][0]["hiding"]["lines"].as_u64() >= Some(6));
}

fn piped_through(filter: &str, conditions: &str) -> Folder {
    let folder = with_plan(&format!("{PARROT_SYSTEM}{conditions}"));
    folder.write("parrot.sh", &format!("{} | sed '{filter}'", PARROT.trim_end()));
    folder
}

#[test]
fn a_system_that_tells_no_times_is_judged_by_its_words() {
    assert_eq!(causes(&piped_through(r"s/^[^ ]* [^ ]* [^ ]* //", "").json(BENCH), 0), [("cut_speech", 18)]);
    assert_eq!(causes(&piped_through("s/ will / with /; s/ most / host /", "").json(BENCH), 0), [("unexplained", 2)]);
    assert_eq!(causes(&piped_through("s/apixaban/a pick soban/", "").json(BENCH), 0), [("vocabulary", 3)]);
    let summary =
        piped_through("s/$/ thanks for watching/", "[[condition]]\nsilence = 3\n[[condition]]\nno_speech = true")
            .json(BENCH);
    assert_eq!(causes(&summary, 0), [("invented_text", 18)]);
    assert_eq!(
        (causes(&summary, 1).len(), causes(&summary, 1)[0].0, &score(&summary, 1, 0)["rate"]),
        (1, "invented_text", &Value::Null)
    );
}

#[test]
fn an_added_word_is_invented_only_if_its_time_lies_in_silence() {
    let mock = Mock::start(|number, _| {
        let text = format!("{} indeed", references()[number]["text"].as_str().unwrap());
        let start = if number < 4 { 0.5 } else { 3.0 };
        let words = text.split(' ').map(|word| json!({ "word": word, "start": start, "end": start + 0.4 }));
        ("200 OK", json!({ "words": Vec::from_iter(words), "text": text }).to_string())
    });
    let summary = with_plan(&format!("{}[[condition]]\nsilence = 2", mock.system)).json(BENCH);
    assert_eq!(causes(&summary, 0), [("invented_text", 4), ("unexplained", 2)]);
}

/// A system that gets three words of each sentence wrong if it finds the band narrow, and is else right.
fn deaf_to_the_telephone(requests_a_row: usize) -> Mock {
    Mock::start(move |number, request| {
        let reference = references()[number / requests_a_row]["text"].as_str().unwrap().to_owned();
        let is_narrow = request.audio().narrow_band;
        let words = reference
            .split(' ')
            .enumerate()
            .map(|(at, word)| if is_narrow && [0, 4, 7].contains(&at) { "hum" } else { word });
        ("200 OK", json!({ "text": Vec::from_iter(words).join(" ") }).to_string())
    })
}

#[test]
fn the_folder_holds_the_audio_that_its_report_plays() {
    let conditions = "[[condition]]\n[[condition]]\ntelephone = true";
    let folder = with_plan(&format!("{}{conditions}", deaf_to_the_telephone(3).system));
    let summary = folder.json(BENCH);
    std::fs::create_dir(folder.path().join("elsewhere")).unwrap();
    std::fs::rename(folder.path().join("study"), folder.path().join("elsewhere/study")).unwrap();
    let page = folder.read("elsewhere/study/report.html");
    let played = Vec::from_iter(page.split(r#""audio":""#).skip(1).map(|rest| rest.split('"').next().unwrap()));
    assert_eq!(played.len() as u64, 2 * summary["recordings"].as_u64().unwrap());
    for link in played {
        assert!(link.starts_with("audio/") && folder.path().join("elsewhere/study").join(link).is_file(), "{link}");
    }
}

#[test]
fn loss_under_a_narrow_band_is_blamed_on_the_band() {
    let conditions = "[[condition]]\n[[condition]]\nnoise = 'pink'\nsnr = 10\n[[condition]]\ntelephone = true";
    let folder = with_plan(&format!("{}{conditions}", deaf_to_the_telephone(3).system));
    let summary = folder.json(&format!("{BENCH} --keep-audio"));
    assert_eq!([0, 1, 2].map(|at| causes(&summary, at)), [vec![], vec![], vec![("narrow_band", 18)]]);
    assert_eq!(summary["conditions"][2]["systems"][0]["loss"]["difference"], score(&summary, 2, 0)["rate"]);
    assert!(folder.printed(BENCH).contains("look first at narrow-band audio"));

    // The same, where half of the set came by telephone.
    let mut manifest = folder.read("manifest.jsonl");
    for row in &crate::lines_of_json(&folder.read("study/transcripts/telephone/mock.jsonl"))[3..] {
        let id = row["id"].as_str().unwrap();
        let hash = row["source"]["hash"].as_str().unwrap();
        manifest = manifest.replace(&format!("{id}.ogg"), &format!("study/audio/{hash}.wav"));
    }
    folder.write("manifest.jsonl", &manifest);
    super::set_plan(&folder, &deaf_to_the_telephone(1).system);
    assert_eq!(causes(&folder.json(BENCH), 0)[0].0, "narrow_band");
}

#[test]
fn heavy_noise_is_blamed_and_not_the_names_that_it_drowns() {
    let summary =
        with_plan(&format!("{TINY}vad = false\n[[condition]]\n[[condition]]\nnoise = 'white'\nsnr = -2")).json(BENCH);
    assert_eq!(causes(&summary, 1)[0].0, "noise", "{:?}", causes(&summary, 1));
}

#[test]
fn a_wrong_correction_is_blamed_on_its_layer() {
    let folder = with_plan(&format!("terms = 'terms.txt'\n{PARROT_SYSTEM}correct = 'terms'"));
    folder.write("terms.txt", "Apixabam\n");
    let summary = folder.json(BENCH);
    assert_eq!(causes(&summary, 0), [("correction", 1)]);
    let layer = &summary["systems"][0]["layers"][0];
    assert_eq!(["corrections", "fixed", "introduced"].map(|key| &layer[key]), [1, 0, 1]);
}

#[test]
fn a_failure_in_the_baseline_is_not_held_against_a_condition() {
    let folder = piped_through("s/ the / a /", "[[condition]]\n[[condition]]\ntelephone = true");
    folder.write("parrot.sh", &format!("mkdir once 2> /dev/null && exit 1\n{}", folder.read("parrot.sh")));
    let summary = folder.json(BENCH);
    assert_eq!((causes(&summary, 0)[0].0, causes(&summary, 1)[0].0), ("failure", "unexplained"));
    assert_eq!(summary["conditions"][1]["systems"][0]["loss"]["difference"], 0.0);
}

#[test]
fn a_gap_that_only_a_condition_brings_is_blamed_on_the_condition() {
    let mock = Mock::start(|number, _| {
        (
            "200 OK",
            json!({ "text": references()[number / 2]["text"].as_str().filter(|_| number % 2 == 0).unwrap_or("") })
                .to_string(),
        )
    });
    let summary =
        with_plan(&format!("{}[[condition]]\n[[condition]]\nnoise = 'pink'\nsnr = 0", mock.system)).json(BENCH);
    assert_eq!(causes(&summary, 1), [("noise", 75)]);
}

#[test]
fn a_guard_is_blamed_only_for_dropping_the_right_words() {
    let folder = with_plan("[[system]]\ncommand = ['cat', 'reply.json']");
    folder.write("manifest.jsonl", folder.read("manifest.jsonl").lines().next().unwrap());
    for (dropped, cause) in [("The weather will be cold.", "dropped_text"), ("I'm so happy.", "unexplained")] {
        let cut = json!([{ "start": 0, "end": 5, "why": "not_speech", "text": dropped }]);
        folder.write("reply.json", &json!({ "text": "", "cut": cut }).to_string());
        assert_eq!(causes(&folder.json(BENCH), 0), [(cause, 13)]);
    }
}

#[test]
fn a_listed_term_is_vocabulary_though_it_is_common_or_left_out() {
    let folder = piped_through("s/ apixaban//; s/windows/widows/", "");
    folder.write("plan.toml", &format!("terms = 'terms.txt'\n{}", folder.read("plan.toml")));
    folder.write("terms.txt", "apixaban\nwindows\n");
    assert_eq!(causes(&folder.json(BENCH), 0), [("vocabulary", 2)]);
}
