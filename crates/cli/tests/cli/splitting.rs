//! `split`, and `--shared-prompts`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::transcribing::examples;
use crate::{Folder, assert_near, lines_of_json};

const SETS: [&str; 3] = ["train", "dev", "test"];

/// Six words that share none with those of another number.
fn sentence(number: usize) -> String {
    let letters = String::from_iter(number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'b')));
    ["ka", "lo", "mi", "nu", "pe", "ro"].map(|start| format!("{start}{letters}q")).join(" ")
}

/// Forty speakers of ten rows, of whom four are Welsh.
fn speakers(text: impl Fn(usize) -> String) -> Folder {
    let accent = |row: usize| if row < 40 { "welsh" } else { "scots" };
    let rows = (0..400).map(|row| format!("u{row},s{},{},{}\n", row / 10, accent(row), text(row)));
    Folder::with(&[("all.csv", &format!("id,speaker,accent,text\n{}", String::from_iter(rows)))])
}

fn rows(folder: &Folder, set: &str) -> Vec<Value> {
    lines_of_json(&folder.read(&format!("sets/{set}.jsonl")))
}

fn values(folder: &Folder, set: &str, column: &str) -> BTreeSet<String> {
    rows(folder, set).iter().map(|row| row[column].as_str().unwrap().to_owned()).collect()
}

fn assert_no_leak(folder: &Folder, flags: &str) {
    for (test, train) in [("test", "train"), ("test", "dev"), ("dev", "train")] {
        let audit = folder.json(&format!("audit sets/{test}.jsonl --train sets/{train}.jsonl {flags}"));
        assert!(audit["clean"] == audit["rows"] && audit["overlap"]["speaker"].as_u64().unwrap_or(0) == 0, "{audit}");
    }
}

#[test]
fn every_group_is_in_every_set_in_about_its_share() {
    let folder = speakers(sentence);
    let mut tested = BTreeSet::new();
    for seed in 0..4 {
        let split = folder.json(&format!("split all.csv --out sets --overwrite --balance accent --seed {seed}"));
        for (set, share) in SETS.into_iter().zip([0.7, 0.1, 0.2]) {
            assert_eq!(values(&folder, set, "accent").len(), 2, "{split}");
            assert_near(&(rows(&folder, set).len() as f64 / 400.0).into(), share, 0.051);
        }
        tested.insert(values(&folder, "test", "speaker"));
    }
    assert_eq!(tested.len(), 4);
    assert_no_leak(&folder, "");
    let first = folder.read("sets/test.jsonl");
    folder.json("split all.csv --out sets --overwrite --balance accent --seed 3");
    assert_eq!(folder.read("sets/test.jsonl"), first);
}

#[test]
fn weights_lift_the_small_group_by_the_stated_exponent() {
    let folder = speakers(sentence);
    for exponent in [0.0, 0.5, 1.0] {
        folder.json(&format!("split all.csv --out sets --overwrite --balance accent --weight-exponent {exponent}"));
        let train = rows(&folder, "train");
        let of = |accent| {
            Vec::from_iter(
                train.iter().filter(|row| row["accent"] == accent).map(|row| row["weight"].as_f64().unwrap()),
            )
        };
        let [welsh, scots] = ["welsh", "scots"].map(of);
        assert_near(&(welsh[0] / scots[0]).into(), (scots.len() as f64 / welsh.len() as f64).powf(exponent), 1e-3);
        assert_near(&welsh.iter().chain(&scots).sum::<f64>().into(), train.len() as f64, 1e-2);
    }
    assert!(rows(&folder, "test").iter().all(|row| row.get("weight").is_none()));
}

#[test]
fn texts_of_another_set_are_dropped_and_every_row_is_accounted_for() {
    let folder = speakers(|row| match row % 10 {
        0 => "Thank you.".into(),
        1 => format!("{} {}", sentence(1), ["so", "then", "now", "here"][row / 10 % 4].repeat(1 + row / 40)),
        _ => sentence(row),
    });
    let split = folder.json("split all.csv --out sets");
    assert_no_leak(&folder, "");
    let kept = 400 - rows(&folder, "test").len() as u64;
    assert_eq!([&split["dropped"]["text"], &split["dropped"]["near_text"]], [kept / 10, kept / 10]);
    let ids =
        BTreeSet::from_iter(["train", "dev", "test", "dropped"].iter().flat_map(|set| values(&folder, set, "id")));
    assert_eq!(ids.len(), 400);
    assert_eq!(values(&folder, "dropped", "shares"), ["near_text", "text"].map(String::from).into());
}

#[test]
fn shared_prompts_must_be_allowed() {
    let folder = speakers(|row| sentence(row % 10));
    assert!(folder.refusal("split all.csv --out sets").contains("--shared-prompts"));
    assert!(!folder.path().join("sets").exists());
    folder.json("split all.csv --out sets --shared-prompts");
    assert_no_leak(&folder, "--shared-prompts");
    assert_eq!(folder.json("audit sets/test.jsonl --train sets/train.jsonl")["clean"], 0);
}

#[test]
fn copies_of_a_recording_stay_together_and_their_paths_still_lead_to_them() {
    let folder = examples();
    folder.write_wav("copy.wav", &folder.samples("dose.ogg")[1000..]);
    let names = ["dose.ogg", "copy.wav", "weather.ogg", "train.ogg"];
    let listed = names.iter().enumerate().map(|(row, name)| format!("{name};{}\r\n", sentence(row)));
    folder.write("all.csv", &format!("\u{feff}Path;Sentence\r\n{}", String::from_iter(listed)));
    let split = folder.json("split all.csv --out sets");
    assert!(split["warnings"].to_string().contains("name no speaker"));
    assert_eq!(values(&folder, "train", "audio_filepath"), ["../copy.wav", "../dose.ogg"].map(String::from).into());
    assert_eq!(folder.json("audit sets/test.jsonl --train sets/train.jsonl")["overlap"]["audio"], 0);
}

#[test]
fn the_audio_of_common_voice_is_found_in_its_folder_of_clips() {
    let folder = examples();
    std::fs::create_dir(folder.path().join("clips")).unwrap();
    folder.write_wav("clips/a.wav", &folder.samples("dose.ogg"));
    folder.write_wav("clips/b.wav", &folder.samples("dose.ogg")[1000..]);
    folder.write_wav("clips/c.wav", &folder.samples("weather.ogg"));
    folder.write("all.tsv", "client_id\tpath\tsentence\nx\ta.wav\tgo up\ny\tb.wav\tturn left\nz\tc.wav\tland now\n");
    folder.json("split all.tsv --out sets --dev 0");
    let copies = ["../clips/a.wav", "../clips/b.wav"];
    assert_eq!(values(&folder, "train", "audio_filepath"), copies.map(String::from).into());
    assert_eq!(folder.json("audit all.tsv --train sets/train.jsonl")["overlap"]["audio"], 2);
}

#[test]
fn the_sets_are_read_with_no_options_as_the_manifest_was_with_them() {
    let listed = (0..20).map(|row| format!("u{row},draft,{},also {row},agent,s{row}\n", sentence(row)));
    let further = (0..20).map(|row| format!("u{row},de,{row}.5,2\n"));
    let folder = Folder::with(&[
        ("all.csv", &format!("id,text,checked,other,speaker,who\n{}", String::from_iter(listed))),
        ("meta.csv", &format!("id,lang,offset,duration\n{}", String::from_iter(further))),
    ]);
    let split = "split all.csv --out sets --overwrite --meta meta.csv --speaker-column who --hold-out s0";
    folder.json(&format!("{split} --ref-column checked"));
    assert_no_leak(&folder, "");
    let expected = serde_json::json!({
        "id": "u0", "text": sentence(0), "original_text": "draft", "checked": sentence(0), "other": "also 0",
        "speaker": "s0", "original_speaker": "agent", "who": "s0", "lang": "de", "offset": 0.5, "duration": 2.0,
    });
    assert_eq!(rows(&folder, "test")[0], expected);
    folder.json(&format!("{split} --ref-column checked --ref-column other"));
    assert_eq!(rows(&folder, "test")[0]["text"], serde_json::json!([sentence(0), "also 0"]));
}

#[test]
fn a_group_with_two_speakers_goes_to_train_and_test_and_its_absence_from_dev_is_said() {
    let accents = ["greek", "american", "german", "french", "american", "german"];
    let listed = (0..60).map(|row| format!("u{row},s{},{},{}\n", row % 6, accents[row % 6], sentence(row)));
    let folder = Folder::with(&[("all.csv", &format!("id,speaker,accent,text\n{}", String::from_iter(listed)))]);
    let split = folder.json("split all.csv --out sets --balance accent");
    assert_eq!(values(&folder, "test", "accent"), ["american", "german"].map(String::from).into());
    assert!(values(&folder, "train", "accent").is_superset(&values(&folder, "test", "accent")));
    assert_eq!(rows(&folder, "dev").len(), 10);
    assert!(split["warnings"].to_string().contains("dev: 3 groups absent"), "{split}");
    for held_out in [["s1", "s2"], ["s4", "s5"]] {
        folder.json(&format!(
            "split all.csv --out sets --overwrite --balance accent --hold-out {}",
            held_out.join(" --hold-out ")
        ));
        assert_eq!(values(&folder, "test", "speaker"), held_out.map(String::from).into());
    }
    assert!(folder.refusal("split all.csv --out other --hold-out s9").contains("no row has the speaker"));
}

#[test]
fn what_cannot_be_split_is_refused() {
    let folder = Folder::with(&[("two.csv", "id,speaker,text\na,Ann,go up\nb,ann,go left\nc,bo,go down\n")]);
    assert!(folder.refusal("split two.csv --out sets").contains("these rows form only 2"));
    assert!(folder.refusal("split two.csv --out sets --test 0.95").contains("under 1"));
    assert!(folder.refusal("split two.csv --out sets --balance accent").contains("no column \"accent\""));
    folder.json("split two.csv --out sets --dev 0");
    assert!(folder.refusal("split two.csv --out sets --dev 0").contains("--overwrite"));
    assert!(folder.refusal("split sets/train.jsonl --out sets --overwrite").contains("one of the inputs"));
    assert!(folder.refusal("train sets --out adapter").contains("misheard[train]"));
}
