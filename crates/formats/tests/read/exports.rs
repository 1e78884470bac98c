//! What recognisers, meeting tools and annotation tools export. The files are model-written.

use misheard_core::Transcript;
use misheard_formats::Format;

use super::*;

const SAID: &str = "The ferry leaves at noon. Bring a warm coat. We will meet by the gate.";

fn files(names: &[&str]) -> Read {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    read_paths(&Vec::from_iter(names.iter().map(|name| folder.join(name))), &InputOptions::default()).unwrap()
}

fn hypothesis(read: &Read) -> &Transcript {
    &read.rows[0].hypotheses[0].transcript
}

/// Each change of speaker as `name: text`.
fn turns(transcript: &Transcript) -> String {
    let turn = |lines: &[misheard_core::Line]| {
        let text = &transcript.text[lines[0].span.start..lines[lines.len() - 1].span.end];
        format!("{}: {}", lines[0].speaker, Vec::from_iter(text.split_whitespace()).join(" "))
    };
    Vec::from_iter(transcript.lines.chunk_by(|a, b| a.speaker == b.speaker).map(turn)).join(" | ")
}

fn beside_text(name: &str, text: &str) -> Result<Read, Error> {
    read(&[("said.txt", "good day"), (name, text)])
}

#[test]
fn only_the_speech_of_each_export_is_read() {
    for (name, text) in [
        ("zoom.vtt", SAID),
        ("otter.txt", SAID),
        ("whisper-segments.tsv", SAID),
        ("whispercpp-console.txt", SAID),
        ("hf-pipeline.json", SAID),
        ("revai.json", SAID),
        ("praat.TextGrid", SAID),
        ("elan.eaf", SAID),
        ("elevenlabs.json", &format!("{SAID} [door closes]")),
        ("youtube-rolling.vtt", &SAID.to_lowercase().replace('.', "")),
        ("split-word.json", "The catamaran sails"),
        ("cpp_server.json", "Doctor Okonkwo stopped the warfarin and started on the apixaban twice a day."),
        ("whispercpp-split-char.json", "请开窗"),
        ("whisperx-nan.json", "Gate 12 opens in 2031."),
        ("g_channels.json", include_str!("../files/g_channels.ref.txt").trim()),
        ("g2_inline.json", "good morning everyone"),
        ("g2_silence.json", ""),
        ("oai_languages.json", "Good morning everyone."),
        ("sm_attach.json", "Yes, *great for-sure & stuff"),
        ("vtt_lap.vtt", "the time 1:23.45 beat 1:24.10"),
    ] {
        let read = files(&["said.txt", name]);
        assert_eq!(hypothesis(&read).text, text, "{name}");
        assert_eq!(read.report.warnings, [""; 0], "{name}");
    }
    files(&["said.txt", "az_dual.json"]).assert_warns("channels 0 and 1 hold the same speech");
    assert_eq!(hypothesis(&files(&["said.txt", "whisper-segments.tsv"])).lines[0].start, Some(1.2));
    assert_eq!(hypothesis(&files(&["said.txt", "whispercpp-split-char.json"])).words.len(), 3);
}

#[test]
fn names_and_times_before_the_text_are_speakers_and_times() {
    let cue = |at: usize, text: &str| format!("{at}\n00:00:0{at},000 --> 00:00:0{at},900\n{text}\n\n");
    for (name, text, expected) in [
        ("a.srt", cue(1, "[SPEAKER_00]: good") + &cue(2, "day") + &cue(3, "[SPEAKER_01]: yes"), "SPEAKER_00: good day | SPEAKER_01: yes"),
        ("a.srt", cue(1, "ada: Note: good") + &cue(2, "Obi (he/him): yes") + &cue(3, "ada: day"), "ada: Note: good | Obi (he/him): yes | ada: day"),
        ("a.srt", cue(1, "Ann Lee: good") + &cue(2, "iPhone 12: day"), "Ann Lee: good | iPhone 12: day"),
        ("a.srt", cue(1, "Note: good") + &cue(2, "day") + &cue(3, "at 10:30"), ": Note: good day at 10:30"),
        ("a.txt", "[SPEAKER_00]: good day\n[SPEAKER_01]: yes\n".into(), "SPEAKER_00: good day | SPEAKER_01: yes"),
        ("a.txt", "Speaker 1: good\nday\n\nSpeaker 2: yes\n".into(), "Speaker 1: good day | Speaker 2: yes"),
        ("a.txt", "A call\nAda Eze  0:01\n10:30 is good\n\nUnknown Speaker  1:02:04\nyes\n".into(), "Ada Eze: 10:30 is good | Unknown Speaker: yes"),
        ("a.txt", "Speaker 1 (00:01):\ngood [00:00:03] day\n\nObi (00:04): yes\n".into(), "Speaker 1: good day | Obi: yes"),
        ("a.txt", "Speaker 0    00:00:01    good day\nSpeaker 1    00:00:04    yes\n".into(), "Speaker 0: good day | Speaker 1: yes"),
        ("a.txt", "[Ada Eze] 14:00:01\ngood day\n\n[Obi] 14:00:04\nyes\n".into(), "Ada Eze: good day | Obi: yes"),
        ("a.txt", "00:00:01 Ada: good day\n00:00:04 Obi: yes\n".into(), "Ada: good day | Obi: yes"),
        ("a.txt", "0:00\ngood\n0:04\nday\n".into(), ": good day"),
        ("a.txt", "Detected language: English\n[00:00.000 --> 00:02.000]  good day\ntotal time = 3 ms\n".into(), ": good day"),
        ("a.txt", "[00:00.000 --> 00:02.000] \u{1b}[38;5;71m go\u{1b}[0m\u{1b}[38;5;9mod\u{1b}[0m\n".into(), ": good"),
        ("a.txt", "[0.00s -> 2.00s]  good\n[2.00s -> 3.10s]  day\n".into(), ": good day"),
        ("a.txt", "00:00:01.000 --> 00:00:02.000 good\n00:00:02.000 --> 00:00:03.000 day\n".into(), ": good day"),
        ("a.txt", "0.500000\t1.250000\tgood\n1.250000\t2.000000\tday\n".into(), ": good day"),
        ("a.sbv", "0:00:01.000,0:00:02.000\ngood\n\n0:00:02.000,0:00:03.000\nday\n".into(), ": good day"),
        ("a.csv", "start,end,speaker,text\n0,2,ada,good day\n00:02.5,00:03,obi,yes\n".into(), "ada: good day | obi: yes"),
        ("a.rttm", "SPEAKER r 1 0 2 <NA> <NA> ada <NA>\nLEXEME r 1 0.1 0.4 good lex ada 0.9\nLEXEME r 1 0.6 0.4 yes lex obi <NA>\n".into(), "ada: good | obi: yes"),
    ] {
        assert_eq!(turns(hypothesis(&beside_text(name, &text).unwrap())), expected, "{text}");
    }
    let zoom = "Ada Example: The ferry leaves at noon. | Bo Sample: Bring a warm coat. | Ada Example: We will meet by the gate.";
    assert_eq!(["zoom.vtt", "otter.txt"].map(|name| turns(hypothesis(&files(&["said.txt", name])))), [zoom; 2]);
}

#[test]
fn speech_with_times_and_colons_stays_speech() {
    for text in [
        "10:30 is the time\n11:45 is too late\n",
        "we leave at 10:30\nand we land at 11:45\n",
        "Impression: normal\nPlan: rest\n",
        "At 10:30\nwe leave\n",
        "(1.1) open the door\n(1.2) close it\n",
    ] {
        let read = pair(text, text).unwrap();
        assert_eq!(Vec::from_iter(read.rows.iter().map(|row| &row.reference.text)), Vec::from_iter(text.lines()));
        assert_eq!(read.report.warnings, [""; 0]);
    }
}

#[test]
fn a_recogniser_that_loops_is_not_taken_for_rolling_captions() {
    for shown in ["thank you", "thank you\nthank you", "thank\nyou"] {
        let looped =
            String::from_iter((1..=6).map(|at| format!("{at}\n00:00:0{at},000 --> 00:00:0{at},900\n{shown}\n\n")));
        assert_eq!(
            hypothesis(&beside_text("a.srt", &looped).unwrap()).text.matches("thank").count(),
            looped.matches("thank").count()
        );
    }
}

#[test]
fn markup_and_stamps_in_prose_are_refused_or_warned_of() {
    for text in
        ["<?xml version=\"1.0\"?>\n<Trans>good day</Trans>", "{\\rtf1 good day}", "<!DOCTYPE html>\n<p>good day</p>"]
    {
        let message = beside_text("a.txt", text).unwrap_err().to_string();
        assert!(message.contains("markup would be scored") && !message.contains("--format"), "{message}");
    }
    beside_text("a.txt", "<p>good</p> <p>day</p>").unwrap().assert_warns("tags such as");
    beside_text("a.txt", "good [00:00:01] day [00:00:02] to you").unwrap().assert_warns("time stamps");
    let dialogue = "Doctor: good day\nPatient: hello\nDoctor: sit down\n";
    pair(dialogue, dialogue).unwrap().assert_warns("--hyp-format turns");
    let options = InputOptions { hyp_format: Some(Format::Turns), ..InputOptions::default() };
    let read = read_with(&[("r.txt", "good day"), ("h.txt", dialogue)], &options).unwrap();
    assert_eq!(turns(hypothesis(&read)), "Doctor: good day | Patient: hello | Doctor: sit down");
    let message = pair("good\nday\n", "17 good 00:00:01\n4 day 00:00:02\n").unwrap_err().to_string();
    assert!(message.contains("time stamps") && !message.contains("--format"), "{message}");
    assert_refused(beside_text("a.rttm", "SPEAKER r 1 0 2 <NA> <NA> ada <NA> <NA>\n"), &["who spoke when"]);
}

#[test]
fn a_folder_of_exports_is_read_as_its_files_are() {
    let folder = Folder::new();
    folder.write("said/a.txt", "good day");
    folder.write("otter/a.txt", "Ada  0:01\ngood day\n");
    folder.write("whisper/a.tsv", "start\tend\ttext\n0\t2000\tgood day\n");
    let read =
        read_paths(&["said", "otter", "whisper"].map(|name| folder.path(name)), &InputOptions::default()).unwrap();
    assert_eq!(read.brief(), ["a|good day|good day|good day"]);
}

#[test]
fn only_tiers_of_speech_are_scored() {
    let tier = |name: &str, texts: [&str; 2]| {
        format!("\"IntervalTier\"\n\"{name}\"\n0 2 2\n0 1 \"{}\"\n1 2 \"{}\" ! a \"comment\" 7\n", texts[0], texts[1])
    };
    let grid = |tiers: &[String]| {
        format!(
            "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n0 2 <exists> {}\n{}",
            tiers.len(),
            tiers.concat()
        )
    };
    let points = "\"TextTier\" \"bell\" 0 2 1 0.5 \"ding\"\n".to_owned();
    let tiers = [
        tier("ada - words", ["good", "sil"]),
        tier("ada - phones", ["g", "U"]),
        points,
        tier("obi", ["", "say \"\"yes\"\""]),
        tier("ada - utterance", ["Good.", ""]),
    ];
    let read = beside_text("a.TextGrid", &grid(&tiers)).unwrap();
    assert_eq!(turns(hypothesis(&read)), "ada: good | obi: say \"yes\"");
    assert!(read.report.notes.iter().any(|note| note.ends_with("left out are ada - phones, ada - utterance")));
    assert_refused(beside_text("a.TextGrid", &grid(&tiers[1..2])), &["only phones"]);
    assert_refused(beside_text("a.TextGrid", &grid(&tiers)[..120]), &["line 8", "cut short"]);

    let child = |name: &str, text: &str| {
        format!(
            r#"<TIER TIER_ID="{name}" PARENT_REF="ref@A" PARTICIPANT="Ada"><ANNOTATION><REF_ANNOTATION ANNOTATION_REF="a1"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>"#
        )
    };
    let ids = r#"<TIER TIER_ID="ref@A"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1"><ANNOTATION_VALUE>001</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>"#;
    let elan = format!(
        "<ANNOTATION_DOCUMENT>{ids}{}{}</ANNOTATION_DOCUMENT>",
        child("tx@A", "salt &amp; oil"),
        child("French", "sel")
    );
    assert_eq!(turns(hypothesis(&beside_text("a.xml", &elan).unwrap())), "Ada: salt & oil");
}

#[test]
fn replies_bear_what_their_makers_add() {
    for (reply, text) in [
        (r#"{"text": " Good day.", "language": "en", "x_groq": {"id": "req_1"}}"#, "Good day."),
        (
            r#"{"text": "Good day", "chunks": [{"text": " Good", "timestamp": [0, 1]}, {"text": " day", "timestamp": [1, null]}]}"#,
            "Good day",
        ),
        (
            r#"{"text": "good day", "segments": [{"text": " good", "start": 0}, {"text": "day", "start": 1}]}"#,
            "good day",
        ),
        (
            r#"{"format": "2.9", "metadata": {"language_pack_info": {"word_delimiter": ""}}, "results": [{"type": "word", "alternatives": [{"content": "你好"}]}, {"type": "word", "alternatives": [{"content": "世界"}]}]}"#,
            "你好世界",
        ),
        (
            r#"{"results": [{"alternatives": [{"transcript": "a"}], "channelTag": 1, "resultEndOffset": "3s"}, {"alternatives": [{"transcript": "c"}], "channelTag": 1, "resultEndOffset": "9s"}, {"alternatives": [{"transcript": "b"}], "channelTag": 2, "resultEndOffset": "5s"}]}"#,
            "a b c",
        ),
        (
            r#"{"transcripts": [{"language_code": "en", "channel_index": 0, "words": [{"text": "day", "start": 2, "end": 3, "type": "word"}]}, {"language_code": "en", "channel_index": 1, "words": [{"text": "good", "start": 0, "end": 1, "type": "word"}]}]}"#,
            "good day",
        ),
    ] {
        assert_eq!(hypothesis(&beside_text("a.json", reply).unwrap()).text, text, "{reply}");
    }
    let inline = |text: &str| {
        format!(
            r#"{{"inlineResult": {{"transcript": {{"results": [{{"alternatives": [{{"transcript": "{text}"}}]}}]}}}}}}"#
        )
    };
    let batch = format!(r#"{{"results": {{"gs://b/u1.wav": {}, "gs://b/u2.wav": {}}}}}"#, inline("yes"), inline(""));
    assert_eq!(read(&[("r.txt", "u1 yes\nu2 no\n"), ("h.json", &batch)]).unwrap().brief(), ["u1|yes|yes", "u2|no|"]);
    assert_refused(
        beside_text("a.json", r#"{"results": {"gs://b/a.wav": {"error": {"code": 7, "message": "denied"}}}}"#),
        &["denied"],
    );
    assert_refused(
        beside_text("a.json", r#"{"results": {"gs://b/a.wav": {"uri": "gs://b/a.json"}}}"#),
        &["not in the reply"],
    );
}

#[test]
fn nan_and_half_characters_are_for_replies_alone() {
    assert_refused(beside_text("a.json", r#"[{"id": "u1", "text": NaN}]"#), &["not valid JSON"]);
    let folder = Folder::new();
    let said = folder.write("said.txt", "good day");
    for bytes in [
        &b"{\"transcription\": [{\"offsets\": {}, \"text\": \"caf\xe9\", \"tokens\": []}]}"[..],
        b"{\"text\": \"caf\xe9\"}",
    ] {
        assert_refused(
            read_paths(&[said.clone(), folder.write("a.json", bytes)], &InputOptions::default()),
            &["line 1", "not UTF-8"],
        );
    }
}

#[test]
fn toolkits_rows_are_read() {
    assert_eq!(files(&["icefall-recogs.txt"]).brief()[1], "talk-1-1|BRING A WARM COAT|BRING A WORN COAT");
    let quoted = "u1:\tref=[\"IT'S\", 'A\\xa0\\'B\"']\nu1:\thyp=[]\nu1:\ttimestamp_hyp=[0.1]\n";
    assert_eq!(read(&[("recogs.txt", quoted)]).unwrap().brief(), ["u1|IT'S A\u{a0}'B\"|"]);
    assert_refused(read(&[("recogs.txt", "u1:\tref=['A']\nu2:\thyp=['A']\n")]), &["line 2", "not followed by its hyp"]);
    for name in ["lhotse-cuts.jsonl", "lhotse-supervisions.jsonl"] {
        let read = files(&[name, "lhotse-hyp.txt"]);
        assert_eq!(read.brief()[1], "u1|bring a warm coat|bring a worn coat");
        assert_eq!(read.rows[1].facts.speaker, "s1");
    }
    let regions = files(&["labelstudio-min.json", "labelstudio-hyp.jsonl"]);
    assert_eq!((regions.rows[0].reference.text.as_str(), regions.rows[0].reference.pieces.len()), (SAID, 0));
    let area = |start: u32, text: &str| {
        format!(
            r#"{{"type": "textarea", "from_name": "transcription", "value": {{"start": {start}, "text": ["{text}"]}}}}"#
        )
    };
    let annotations = format!(
        r#"[{{"was_cancelled": true, "result": []}}, {{"result": [{}, {}]}}]"#,
        area(4, "day"),
        area(1, "good")
    );
    let task =
        format!(r#"[{{"id": 7, "data": {{"audio": "a.wav", "text": "a draft"}}, "annotations": {annotations}}}]"#);
    assert_eq!(read(&[("tasks.json", &task), ("h.csv", "id,text\n7,good\n")]).unwrap().brief(), ["7|good day|good"]);
}
