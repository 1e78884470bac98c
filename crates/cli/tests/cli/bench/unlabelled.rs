//! Sets with no references, and the sides of stereo calls.

use misheard_audio::{RATE, to_pcm, to_wav};
use serde_json::{Value, json};

use super::{BENCH, failures, score, with_plan};
use crate::{Folder, lines_of_json};

/// Each prints the file of its name and the row's id.
const TWO: &str = "--system name='one',command=['sh','say.sh','one'] --system name='two',command=['sh','say.sh','two']";

fn with_calls(said: &[(&str, &str)]) -> Folder {
    let folder = with_plan("");
    std::fs::create_dir(folder.path().join("calls")).unwrap();
    for id in ["dose", "train", "weather"] {
        std::fs::copy(folder.path().join(format!("{id}.ogg")), folder.path().join(format!("calls/{id}.ogg"))).unwrap();
    }
    folder.write("say.sh", "cat \"$1-$MISHEARD_ID\"");
    said.iter().for_each(|(file, text)| folder.write(file, text));
    folder
}

fn marked(version: &Value) -> Vec<&str> {
    let pieces = version["pieces"].as_array().unwrap().iter().filter(|piece| piece["differs"] == true);
    pieces.map(|piece| piece["text"].as_str().unwrap().trim()).collect()
}

const SAID: [(&str, &str); 5] = [
    ("one-dose", "Take two tablets <b>daily</b>."),
    ("two-dose", "take 2 tablets <b>daily</b>"),
    ("one-train", "The train can't leave now"),
    ("two-train", "The rain can leave right now, sir"),
    ("one-weather", "cold"),
];

#[test]
fn a_folder_gets_disagreement_and_no_accuracy() {
    let folder = with_calls(&SAID);
    let command = format!("bench calls {TWO} --out study");
    let summary = folder.json(&command);
    assert_eq!((&summary["overall"], failures(&summary, 0, 1)), (&json!({}), vec!["error"]));
    let found = &summary["disagreement"];
    // train / rain, not, right and sir, in the 7 words of the longer; the row that failed is left out.
    let pair = &found["pairs"][0];
    assert_eq!(["recordings", "identical", "edits"].map(|key| &pair[key]), [2, 1, 4]);
    let passage = &found["passages"][0];
    assert_eq!((found["passages"].as_array().unwrap().len(), &passage["id"]), (1, &json!("train")));
    assert_eq!([0, 1].map(|at| marked(&passage["versions"][at])), [&["train can't"][..], &["rain", "right", "sir"]]);
    let audio = passage["audio"].as_str().unwrap();
    let page = folder.read("study/report.html");
    assert!(folder.path().join("study").join(audio).is_file() && page.contains(&format!("src=\"{audio}\"")));

    let text = folder.printed(&command);
    assert_eq!(text.lines().last(), Some("Next: misheard sample study --budget-minutes 1 -o sample.jsonl"));
    assert!(text.contains("real-time factor") && text.contains("two: The [rain] can leave [right] now, [sir]"));
    assert!(["WER", "accura", "error rate"].iter().all(|word| !text.contains(word)), "{text}");
    assert!(folder.refusal("compare study study").contains("no scores"));
    assert!(folder.refusal(&format!("bench calls {TWO} --out calls/study")).contains("would become part of the set"));
    assert!(folder.refusal("bench plan.toml --model a/b --out other").contains("write them in the plan"));
}

#[test]
fn a_manifest_keeps_its_columns_for_slices_and_for_sampling() {
    let folder = with_calls(&SAID);
    folder.write("calls.csv", "Audio;Accent\r\ncalls/dose.ogg;scots\r\n\r\ncalls/train.ogg;welsh\r\n");
    let summary = folder.json(&format!("bench calls.csv {TWO} --by accent --lang en --out study"));
    let slices = &summary["disagreement"]["slices"]["accent"];
    assert_eq!(
        [0, 1].map(|at| json!([slices[at]["value"], slices[at]["edits"]])),
        [json!(["welsh", 4]), json!(["scots", 0])]
    );
    assert!(summary["notes"].to_string().contains("if one of Audio, Accent holds them"));

    let row = &lines_of_json(&folder.read("study/recordings.jsonl"))[1];
    assert_eq!(["id", "Accent", "lang"].map(|key| &row[key]), ["train", "welsh", "en"]);
    assert!(
        row["duration"].as_f64() > Some(2.0) && std::path::Path::new(row["audio_filepath"].as_str().unwrap()).is_file()
    );
    let outputs: Value = serde_json::from_str(&folder.read("study/outputs.json")).unwrap();
    assert_eq!(outputs["systems"][1], json!(["two", "transcripts/clean/two.jsonl"]));

    // References that come later cost no transcript.
    folder.write("calls.csv", "audio,text\ncalls/dose.ogg,take two\ncalls/train.ogg,the train can not leave now\n");
    std::fs::remove_file(folder.path().join("one-train")).unwrap();
    let scored = folder.json(&format!("bench calls.csv {TWO} --lang en --out study"));
    assert!(failures(&scored, 0, 0).is_empty() && scored.get("disagreement").is_none());
    assert_eq!(score(&scored, 0, 0)["ref_len"], 8);
}

#[test]
fn of_a_long_recording_the_passage_alone_is_shown_and_played() {
    let transcript = |odd: &str| {
        let word =
            |at: usize| if at == 100 { odd.to_owned() } else { format!("word{}", char::from(b'a' + at as u8 % 26)) };
        let timed = |at: usize| json!({ "word": word(at), "start": at as f64 / 2.0, "end": at as f64 / 2.0 + 0.5 });
        json!({ "text": Vec::from_iter((0..200).map(word)).join(" "), "words": Vec::from_iter((0..200).map(timed)) })
    };
    let folder =
        with_calls(&[("one-long", &transcript("yes").to_string()), ("two-long", &transcript("no").to_string())]);
    std::fs::write(folder.path().join("long.wav"), to_wav(&vec![0.1; 100 * RATE])).unwrap();
    let passage = folder.json(&format!("bench long.wav {TWO} --out study"))["disagreement"]["passages"][0].take();
    assert_eq!((&passage["span"], marked(&passage["versions"][1])), (&json!([44.5, 60.5]), vec!["no"]));
    let size = folder.path().join("study").join(passage["audio"].as_str().unwrap()).metadata().unwrap().len();
    assert_eq!(size, 44 + 16 * 2 * RATE as u64);
}

/// `call.wav` has a steady level of 1000 on the left and 2000 on the right, and `mono.wav` of 3000. The system says which.
fn with_stereo() -> Folder {
    let folder = Folder::with(&[("level.sh", "od -An -td2 -j1000 -N2 \"$1\"")]);
    let levels = |levels: &[f32]| Vec::from_iter(levels.iter().map(|level| level / 32768.0).cycle().take(RATE));
    let mut stereo = to_wav(&levels(&[1000.0, 2000.0]));
    stereo[22] = 2;
    stereo[28..34].copy_from_slice(&[&64_000_u32.to_le_bytes()[..], &[4, 0]].concat());
    assert_eq!(stereo[44..48], to_pcm(&levels(&[1000.0, 2000.0]))[..4]);
    std::fs::write(folder.path().join("call.wav"), stereo).unwrap();
    std::fs::write(folder.path().join("mono.wav"), to_wav(&levels(&[3000.0]))).unwrap();
    folder
}

#[test]
fn each_side_of_a_call_is_scored_as_its_own_speaker() {
    let folder = with_stereo();
    folder.write(
        "plan.toml",
        "set = 'set.csv'\nby = ['speaker', 'channel']\n[[system]]\ncommand = ['sh', 'level.sh', '{audio}']",
    );
    for [left, right] in [["1", "2"], ["0", "1"], ["A", "b"], ["left", "Right"]] {
        // A mono file that is marked as the second side was split before.
        let rows = format!("audio,channel,text\ncall.wav,{left},1000\ncall.wav,{right},2000\nmono.wav,{right},3000\n");
        folder.write("set.csv", &rows);
        let summary = folder.json(BENCH);
        let system = score(&summary, 0, 0);
        assert_eq!([&system["ref_len"], &system["errors"]], [3, 0], "{left}");
        let speakers = system["slices"]["speaker"].to_string();
        assert!(speakers.contains("\"call#1\"") && speakers.contains("\"call#2\""), "{speakers}");
    }
    folder.write("set.csv", "audio,channel,text\nmono.wav,1,3000\nmono.wav,2,3000\n");
    assert_eq!(failures(&folder.json(BENCH), 0, 0), ["bad_audio"]);
}

#[test]
fn a_stereo_file_can_be_split_with_no_manifest() {
    let folder = with_stereo();
    let system = "--system command=['sh','level.sh','{audio}']";
    let said = |rows: &str| Vec::from_iter(lines_of_json(rows).iter().map(|row| json!([row["id"], row["text"]])));
    let sides = [json!(["call#1", "1000"]), json!(["call#2", "2000"])];
    let rows = said(&folder.printed(&format!("transcribe call.wav mono.wav --split-channels {system}")));
    assert_eq!((&rows[..2], &rows[2]), (&sides[..], &json!(["mono", "3000"])));
    folder.json(&format!("bench call.wav --split-channels --by channel {system} --out study"));
    assert_eq!(said(&folder.read("study/transcripts/clean/sh.jsonl")), sides);
    assert_eq!(lines_of_json(&folder.read("study/recordings.jsonl"))[1]["channel"], 2);
}
