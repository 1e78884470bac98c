use tempfile::TempDir;

use super::history::{Label, Mark};
use super::queue::{CLAIM_SECONDS, Holder};
use super::*;

/// A manifest of `count` clips. Their audio is never decoded here.
fn folder(count: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.wav"), "first").unwrap();
    write_manifest(&folder, count, "");
    folder
}

fn write_manifest(folder: &TempDir, count: usize, more: &str) {
    let row = |n| format!("{{\"id\": \"u{n}\", \"audio\": \"a.wav\", \"offset\": {n}, \"duration\": 1{more}}}\n");
    std::fs::write(folder.path().join("m.jsonl"), (0..count).map(row).collect::<String>()).unwrap();
}

fn open(folder: &TempDir, second_pass: f64) -> Result<Typing, Error> {
    Typing::new(Store::open(folder.path())?, Clips::read(&folder.path().join("m.jsonl"), None)?, second_pass)
}

/// Such as "ann", or "ann@phone".
fn holder(name: &str) -> Holder {
    let (person, device) = name.split_once('@').unwrap_or((name, ""));
    Holder { person: person.into(), device: device.into() }
}

fn given(typing: &mut Typing, person: &str, pass: Pass, now: i64) -> Vec<usize> {
    typing.assign(&holder(person), pass, now).unwrap().clips.iter().map(|task| task.number - 1).collect()
}

fn version(person: &str, pass: Pass, text: &str) -> Version {
    let mark = text.parse::<Mark>().ok();
    let label = Label { text: if mark.is_some() { String::new() } else { text.into() }, mark };
    Version { person: person.into(), pass, action: Action::Saved, label }
}

fn save(typing: &mut Typing, index: usize, person: &str, pass: Pass, text: &str) {
    typing.save(index, None, version(person, pass, text)).unwrap();
}

fn texts(typing: &Typing) -> Vec<String> {
    typing.export().unwrap().references.into_iter().map(|reference| reference.text).collect()
}

#[test]
fn claims_keep_people_apart_across_a_restart_until_they_expire() {
    let folder = folder(30);
    let mut typing = open(&folder, 0.0).unwrap();
    assert_eq!(given(&mut typing, "ann", Pass::First, 0), [0, 1, 2]);
    drop(typing);
    let mut typing = open(&folder, 0.0).unwrap();
    assert_eq!(given(&mut typing, "bo", Pass::First, 10), [3, 4, 5]);
    assert_eq!(given(&mut typing, "bo", Pass::First, CLAIM_SECONDS), [3, 4, 5]);
    assert_eq!(given(&mut typing, "cy", Pass::First, CLAIM_SECONDS), [0, 1, 2]);
}

#[test]
fn namesakes_get_clips_of_their_own_and_nobody_waits_for_a_device_that_they_left() {
    let folder = folder(2);
    let mut typing = open(&folder, 0.0).unwrap();
    assert_eq!(given(&mut typing, "ann@laptop", Pass::First, 0), [0]);
    assert_eq!(given(&mut typing, "ann@phone", Pass::First, 0), [1]);
    save(&mut typing, 1, "ann", Pass::First, "hello");
    assert!(given(&mut typing, "bo", Pass::First, 0).is_empty());
    assert_eq!(given(&mut typing, "ann@phone", Pass::First, 0), [0]);
}

#[test]
fn a_skipped_clip_goes_to_someone_else_and_is_counted() {
    let folder = folder(2);
    let mut typing = open(&folder, 0.0).unwrap();
    assert_eq!(given(&mut typing, "ann", Pass::First, 0), [0]);
    typing.save(0, None, Version { action: Action::Skipped, ..version("ann", Pass::First, "") }).unwrap();
    assert_eq!(given(&mut typing, "ann", Pass::First, 0), [1]);
    assert_eq!(given(&mut typing, "bo", Pass::First, 0), [0]);
    let expected = TypingCounts { clips: 2, skipped: 1, not_begun: 1, ..TypingCounts::default() };
    assert_eq!(typing.export().unwrap().counts, expected);
}

#[test]
fn the_second_pass_is_the_chosen_share_for_another_person_and_blind() {
    let folder = folder(100);
    let mut typing = open(&folder, 0.07).unwrap();
    (0..100).for_each(|index| save(&mut typing, index, "ann", Pass::First, "the secret"));
    assert!(given(&mut typing, "ann", Pass::Second, 0).is_empty());
    let assignment = typing.assign(&holder("bo"), Pass::Second, 0).unwrap();
    assert_eq!(assignment.progress[1].open, 7);
    assert!(!serde_json::to_string(&assignment).unwrap().contains("secret"));
}

#[test]
fn only_differences_in_words_or_marks_need_settling() {
    let cases = [
        ("Well, it’s late.", "well it's late", false),
        ("well", "we'll", true),
        ("take .5 mg", "take 5 mg", true),
        ("-5", "5", true),
        ("no_speech", "unintelligible", true),
        ("no_speech", "no_speech", false),
    ];
    for (first, second, differs) in cases {
        let mut history = History::default();
        history.add(&version("ann", Pass::First, first));
        history.add(&version("bo", Pass::Second, second));
        assert_eq!(history.needs_settling(), differs, "{first} | {second}");
    }
}

#[test]
fn a_change_after_comparing_reopens_the_clip_and_leaves_the_blind_passes() {
    let folder = folder(1);
    let mut typing = open(&folder, 1.0).unwrap();
    save(&mut typing, 0, "ann", Pass::First, "a slip");
    save(&mut typing, 0, "ann", Pass::First, "a cat");
    save(&mut typing, 0, "bo", Pass::Second, "a cap");
    assert!(typing.save(0, None, version("cy", Pass::Settle, "unseen")).is_err());
    assert_eq!(texts(&typing), ["a cat"]);
    assert_eq!(given(&mut typing, "cy", Pass::Settle, 0), [0]);
    save(&mut typing, 0, "cy", Pass::Settle, "a cab");
    assert_eq!(texts(&typing), ["a cab"]);
    save(&mut typing, 0, "bo", Pass::Second, "the cab");
    drop(typing);
    let typing = open(&folder, 1.0).unwrap();
    let Typed { pairs, counts, .. } = typing.export().unwrap();
    assert_eq!([&pairs[0].first, &pairs[0].second], ["a cat", "a cap"]);
    assert_eq!((counts.settled, counts.unsettled, counts.people), (0, 1, 3));
    assert_eq!(typing.history().unwrap().len(), 6);
}

#[test]
fn a_request_that_comes_again_does_not_undo_a_later_one() {
    let folder = folder(1);
    let mut typing = open(&folder, 0.0).unwrap();
    for (request, text) in [("1", "old"), ("2", "new"), ("1", "old")] {
        typing.save(0, Some(request), version("ann", Pass::First, text)).unwrap();
    }
    assert_eq!(texts(&typing), ["new"]);
}

#[test]
fn a_grown_manifest_keeps_its_labels_and_other_audio_is_refused() {
    let folder = folder(2);
    let mut typing = open(&folder, 0.0).unwrap();
    save(&mut typing, 0, "ann", Pass::First, "hello");
    save(&mut typing, 1, "ann", Pass::First, "unintelligible");
    assert_eq!(texts(&typing), ["hello"]);
    drop(typing);
    write_manifest(&folder, 3, r#", "probability": 0.5, "pred_text": "x", "reference": "y", "sample": {}"#);
    let Typed { references, counts, .. } = open(&folder, 0.0).unwrap().export().unwrap();
    assert_eq!((counts.typed, counts.unintelligible, counts.not_begun), (1, 1, 1));
    assert_eq!(serde_json::json!(references[1].columns).to_string(), r#"{"mark":"unintelligible","probability":0.5}"#);
    std::fs::write(folder.path().join("a.wav"), "other").unwrap();
    assert!(open(&folder, 0.0).err().unwrap().to_string().contains("line 1: the labels of \"u0\" were typed from"));
}
