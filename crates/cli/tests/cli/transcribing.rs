//! Speech through whisper-tiny, which is fetched on first use.

use std::path::Path;

use misheard_audio::{Audio, RATE, Selection, to_wav};
use serde_json::Value;

use crate::Folder;

const TINY: &str = "transcribe --model openai/whisper-tiny";

pub(crate) fn examples() -> Folder {
    copy_of("../../examples/speech")
}

fn copy_of(path: &str) -> Folder {
    let folder = Folder::with(&[]);
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join(path).read_dir().unwrap().flatten() {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

impl Folder {
    pub(crate) fn samples(&self, name: &str) -> Vec<f32> {
        Audio::open(&self.path().join(name), Selection::default()).unwrap().read_all().unwrap()
    }

    pub(crate) fn write_wav(&self, name: &str, samples: &[f32]) {
        std::fs::write(self.path().join(name), to_wav(samples)).unwrap();
    }
}

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Rounding decides single words, so there are 21 terms, and each kind of arithmetic must gain several.
#[test]
fn score_reads_the_transcripts_and_terms_help() {
    let folder = copy_of("tests/fixtures/terms");
    for kernels in ["auto", "portable", "f32"] {
        let scored = |flags: &str| {
            folder.printed(&format!(
                "{TINY} manifest.jsonl --lang en --kernels {kernels} --overwrite -o out.jsonl {flags}"
            ));
            folder.system("score manifest.jsonl out.jsonl --terms terms.txt")
        };
        let plain = scored("");
        let biased = scored("--terms terms.txt");
        let gain = |rate: &str| plain["terms"][rate].as_f64().unwrap() - biased["terms"][rate].as_f64().unwrap();
        assert!(plain["confidence"]["auroc"].as_f64().unwrap() > 0.7, "{kernels}: {plain}");
        assert!(gain("b_wer") > 0.14 && gain("u_wer") > -0.04, "{kernels}: {} {}", plain["terms"], biased["terms"]);
    }
}

#[test]
fn thinned_padding_gives_the_words_and_confidences_of_full_padding() {
    let folder = examples();
    let [thinned, full] = ["thinned", "full"].map(|padding| {
        folder.printed(&format!("{TINY} manifest.jsonl --lang en --padding {padding} -o {padding}.jsonl"));
        assert!(folder.system(&format!("score manifest.jsonl {padding}.jsonl"))["rate"].as_f64().unwrap() < 0.25);
        rows(&folder.read(&format!("{padding}.jsonl")))
    });
    assert!(folder.system("score full.jsonl thinned.jsonl")["rate"].as_f64().unwrap() < 0.08);
    let words = |row: &Value| -> Vec<Value> {
        row["segments"].as_array().unwrap().iter().flat_map(|line| line["words"].as_array().unwrap().clone()).collect()
    };
    let pairs = thinned.iter().zip(&full).flat_map(|(thinned, full)| words(thinned).into_iter().zip(words(full)));
    let pairs = Vec::from_iter(pairs.filter(|(thinned, full)| thinned["text"] == full["text"]));
    let mean_difference = |key: &str| {
        let differences = pairs.iter().map(|(a, b)| (a[key].as_f64().unwrap() - b[key].as_f64().unwrap()).abs());
        differences.sum::<f64>() / pairs.len() as f64
    };
    let [confidence, start] = ["confidence", "start"].map(mean_difference);
    assert!(pairs.len() > 50 && confidence < 0.03 && start < 0.02, "{} {confidence} {start}", pairs.len());
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_track_is_chosen_in_a_file_made_with_ffmpeg() {
    let folder = examples();
    let arguments = "-v error -i weather.ogg -i garden.ogg -map 0 -map 1 -c copy \
        -disposition:a:0 0 -disposition:a:1 default two.mkv";
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    assert!(ffmpeg.args(arguments.split_whitespace()).current_dir(folder.path()).status().unwrap().success());
    let run = format!("{TINY} two.mkv --lang en -o out.jsonl");
    for (flags, number, words) in [("", 2, "the river"), ("--track 1", 1, "the windows")] {
        folder.printed(&format!("{run} --overwrite {flags}"));
        let row = &rows(&folder.read("out.jsonl"))[0];
        assert!(row["source"]["track"]["number"] == number && row["text"].as_str().unwrap().contains(words), "{row}");
    }
    assert!(folder.refusal(&format!("{run} --track 2")).contains("made with track 1"));
}

#[test]
fn a_long_pause_is_cut_and_times_stay_on_the_original_timeline() {
    let folder = examples();
    folder.write_wav("long.wav", &[vec![0.0; 40 * RATE], folder.samples("weather.ogg"), vec![0.0; 5 * RATE]].concat());
    folder.write_wav("silence.wav", &[0.0; RATE]);
    let [long, silence] = &rows(&folder.printed(&format!("{TINY} long.wav silence.wav")))[..] else { panic!() };
    assert!((40.1..40.7).contains(&long["segments"][0]["start"].as_f64().unwrap()), "{long}");
    assert!(long["cut"][0]["end"].as_f64().unwrap() > 39.0 && long["heard_language"] == "en" && silence["text"] == "");
    assert_eq!(rows(&folder.printed(&format!("{TINY} silence.wav --vad off")))[0]["text"], "");
    folder.write("said.txt", &format!("long {}", long["text"].as_str().unwrap()));
    for format in ["srt", "vtt", "ctm"] {
        folder.printed(&format!("{TINY} long.wav -o long.{format}"));
        assert_eq!(
            folder.system(&format!("score said.txt long.{format} --format kaldi --hyp-format {format}"))["errors"],
            0
        );
    }
    let short = &rows(&folder.printed(&format!("{TINY} long.wav --max-new-tokens 3")))[0];
    assert!(short["text"] == "The weather will" && short["cut"][1]["why"] == "token_limit", "{short}");
}

#[test]
fn a_run_goes_on_past_a_bad_file_and_after_an_interruption() {
    let folder = examples();
    let run = format!("{TINY} manifest.jsonl --shard 1/2 -o out.jsonl");
    folder.printed(&format!("{run} --threads 3"));
    let whole = folder.read("out.jsonl");
    assert_eq!(Vec::from_iter(rows(&whole).iter().map(|row| &row["id"])), ["weather", "train", "garden"]);
    folder.write("out.jsonl", &whole[..whole.len() - 100]);
    let train = std::fs::read(folder.path().join("train.ogg")).unwrap();
    std::fs::remove_file(folder.path().join("train.ogg")).unwrap();
    assert!(folder.refusal(&run).contains("manifest.jsonl, line 3: train.ogg: "));
    assert_eq!(folder.read("out.jsonl"), whole);
    std::fs::write(folder.path().join("train.ogg"), train).unwrap();
    assert_eq!(folder.json(&format!("{run} --threads 1"))["resumed"], 3);
    assert!(folder.refusal(&format!("{run} --beams 2")).contains("made with beams 1"));
    assert!(folder.refusal(&format!("{TINY} weather.ogg -o terms.txt --format jsonl")).contains("--overwrite"));
    assert_eq!(folder.read("out.jsonl"), whole);
}

#[test]
fn a_row_of_version_1_is_scored_and_taken_up() {
    let folder = examples();
    folder.write("out.jsonl", include_str!("../fixtures/transcript-1.jsonl"));
    assert_eq!(folder.json(&format!("{TINY} weather.ogg -o out.jsonl"))["resumed"], 1);
    assert_eq!(folder.system("score manifest.jsonl out.jsonl --missing skip")["errors"], 0);
}

#[test]
fn a_stream_shows_drafts_and_ends_in_its_final_lines() {
    let folder = examples();
    let events = rows(&folder.printed(&format!("{TINY} weather.ogg --stream --pace fast -o out.jsonl")));
    let finals = events.iter().filter(|event| event["type"] == "transcript.committed");
    let text = Vec::from_iter(finals.map(|event| event["text"].as_str().unwrap())).join(" ");
    assert!(events[0]["type"] == "transcript.draft" && rows(&folder.read("out.jsonl"))[0]["text"] == text);
    assert_eq!(rows(&folder.read("out.jsonl"))[0]["settings"]["beams"], 5);
    assert!(folder.system("score manifest.jsonl out.jsonl --missing skip")["errors"].as_u64() <= Some(2), "{text}");
}

#[test]
fn merged_shards_are_the_rows_of_one_process() {
    let folder = examples();
    let run = format!("{TINY} weather.ogg train.ogg meeting.ogg");
    let whole = folder.printed(&run);
    // Rows that were made for no shard are taken up, not heard again.
    for (number, row) in (1..=4).zip(whole.split_inclusive('\n').chain([""])) {
        folder.write(&format!("{number}.jsonl"), row);
        let taken_up = folder.json(&format!("{run} --shard {number}/4 -o {number}.jsonl"));
        assert_eq!(taken_up["resumed"], taken_up["recordings"]);
    }
    assert_eq!(folder.printed("merge 3.jsonl 4.jsonl 1.jsonl 2.jsonl"), whole);

    folder.write("a.jsonl", &folder.printed(&format!("{run} --shard 1/2")));
    folder.printed(&format!("{run} --shard 2/2 -o b.jsonl"));
    for (out, file) in [("all.jsonl", "all.jsonl"), ("all", "all/transcripts.jsonl")] {
        assert_eq!(folder.json(&format!("merge b.jsonl a.jsonl --out {out}"))["recordings"], 3);
        assert_eq!(folder.read(file), whole);
    }
}

#[test]
fn shards_of_other_audio_under_the_same_ids_are_refused() {
    let folder = examples();
    for (number, audio) in [(1, "dose.ogg"), (2, "train.ogg")] {
        folder.write("set.csv", &format!("id,audio\na,weather.ogg\nb,{audio}\n"));
        folder.printed(&format!("{TINY} set.csv --shard {number}/2 -o {number}.jsonl"));
    }
    assert!(folder.refusal("merge 1.jsonl 2.jsonl").contains("another list of recordings"));
}

#[test]
fn shards_of_version_1_merge_only_if_they_make_the_whole() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/transcript-shards-1");
    let [a, b] = ["1.jsonl", "2.jsonl"].map(|name| std::fs::read_to_string(fixture.join(name)).unwrap());
    let folder = Folder::with(&[("a", &a), ("b", &b)]);
    let merged = rows(&folder.printed("merge b a"));
    assert_eq!(Vec::from_iter(merged.iter().map(|row| &row["id"])), ["weather", "train", "meeting"]);

    assert!(folder.refusal("merge a").contains("1 shard is missing: 2/2"));
    assert!(folder.refusal("merge a b b").contains("shard 2/2 is repeated"));
    assert!(folder.refusal("merge a b --out a").contains("one of the inputs"));
    assert!(folder.refusal("merge a b --out all.srt").contains("ends in .jsonl"));
    folder.write("manifest.jsonl", r#"{"id": "a", "text": "mine"}"#);
    assert!(folder.refusal("merge a b --out manifest.jsonl").contains("other than transcripts"));
    assert!(folder.refusal("merge a b --fail-above 1%").contains("need scores"));
    for (text, cause) in [
        (&a[..a.len() - 50], "a, line 2: the row is cut short"),
        (a.lines().next().unwrap(), "shard 1/2 is unfinished: recording 3"),
        (&a.replace("\"beams\":1", "\"beams\":2"), "made with beams 2"),
        (&a.replace("\"set\":\"", "\"set\":\"0"), "another list of recordings"),
        (include_str!("../fixtures/transcript-1.jsonl"), "names no shard"),
        ("u1 good morning", "not a row"),
    ] {
        folder.write("a", text);
        assert!(folder.refusal("merge b a").contains(cause), "{cause}");
    }
}

#[test]
fn subtitles_are_replaced_only_when_asked() {
    let folder = examples();
    std::fs::create_dir(folder.path().join("all")).unwrap();
    for (file, out) in [("weather.srt", "weather.srt"), ("all/weather.srt", "all --format srt")] {
        folder.write(file, "mended by hand");
        assert!(folder.refusal(&format!("{TINY} weather.ogg -o {out}")).contains("--overwrite"));
        assert_eq!(folder.read(file), "mended by hand");
    }
    folder.printed(&format!("{TINY} weather.ogg -o weather.srt --overwrite"));
    assert!(folder.read("weather.srt").contains("windows open"));
}

#[test]
fn a_run_in_which_every_recording_fails_keeps_the_rows_of_earlier_ones() {
    let folder = examples();
    let row = include_str!("../fixtures/transcript-1.jsonl");
    folder.write("out.txt.unfinished.jsonl", row);
    folder.write("set.csv", "id,audio\nweather,out-of-reach.ogg\n");
    folder.refusal(&format!("{TINY} set.csv -o out.txt"));
    assert_eq!(folder.read("out.txt.unfinished.jsonl"), row);
    folder.refusal(&format!("{TINY} set.csv -o new.txt"));
    assert!(!folder.path().join("new.txt.unfinished.jsonl").exists());
}

#[test]
fn a_row_goes_when_its_audio_is_replaced_by_a_bad_file() {
    let folder = examples();
    let row = include_str!("../fixtures/transcript-1.jsonl");
    let whole = std::fs::read(folder.path().join("library.ogg")).unwrap();
    for bad in [&b"no audio"[..], &whole[..whole.len() / 2]] {
        std::fs::write(folder.path().join("weather.ogg"), bad).unwrap();
        folder.write("out.jsonl", row);
        let refusal = folder.refusal(&format!("{TINY} weather.ogg -o out.jsonl"));
        assert!(refusal.contains("the earlier row of weather is removed"), "{refusal}");
        assert_eq!(folder.read("out.jsonl"), "");
    }
    folder.write("out.txt.unfinished.jsonl", row);
    folder.refusal(&format!("{TINY} weather.ogg train.ogg -o out.txt"));
    assert!(folder.read("out.txt").starts_with("train\t"));
    assert_eq!(rows(&folder.read("out.txt.unfinished.jsonl")).len(), 1);
}

#[test]
fn an_id_cannot_steer_the_terminal() {
    let folder = examples();
    let row = |id: &str| format!("{}\n", serde_json::json!({ "id": id, "audio": "train.ogg" }));
    folder.write("set.jsonl", &(row("a\u{1b}[2J") + &row("b\u{9b}1m\u{7}")));
    for format in ["txt", "ctm"] {
        let printed = folder.printed(&format!("{TINY} set.jsonl --format {format}"));
        assert!(printed.starts_with("a_[2J") && printed.contains("\nb_1m_"), "{printed}");
    }
}
