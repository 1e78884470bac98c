use misheard_timed::TimedFormat::Json;
use misheard_timed::{Markup, Recordings, Sidecars, from_segments, is_known_json};
use serde_json::json;

use crate::fixtures::{REPLIES, SEGLST};
use crate::{side, try_side, turns, whole};

#[test]
fn every_reply_keeps_text_times_confidence_and_speaker() {
    for (name, speaker, confidence, reply) in REPLIES {
        let mut side = Recordings::default();
        let format = side.read(Json, "call", reply, Sidecars::default(), Markup::default()).unwrap();
        assert_eq!(format, format!("{name} JSON"));
        let transcript = whole(side);
        assert_eq!(turns(&transcript), [format!("{speaker}: Good day.")], "{reply}");
        let word = &transcript.words[0];
        assert_eq!((&word.span, word.start, word.end, word.confidence), (&(0..4), Some(0.5), Some(1.0), confidence));
    }
}

#[test]
fn seglst_is_put_in_order_of_time() {
    assert_eq!(turns(&whole(side(Json, SEGLST))), ["ada: good day", "obi: yes"]);
}

#[test]
fn table_rows_are_not_replies() {
    assert!(is_known_json(&json!({"text": "a"})));
    for value in [json!([{"id": "1", "text": "a"}]), json!({"utt1": "a"}), json!({"text": "a", "pred_text": "b"})] {
        assert!(!is_known_json(&value), "{value}");
    }
}

#[test]
fn unknown_failed_and_damaged_replies_are_refused() {
    for (reply, cause) in [
        (r#"{"foo":1}"#, "AWS Transcribe, Azure, Deepgram"),
        (r#"{"status":"queued","audio_url":"a"}"#, "`queued`"),
        (r#"{"segments":[{"text":"a"},{"start":1}]}"#, "no text in `text`"),
        (r#"{"segments":[{"text":"a","start":"soon"}]}"#, "not a number"),
    ] {
        let error = try_side(Json, reply).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_text_is_scored_even_where_the_words_differ() {
    for (text, words, found) in [
        ("At 9, or one.", vec!["at", "one", "or", "one"], vec!["At", "or", "one."]),
        ("你好，世界", vec!["你好", "世界"], vec!["你好", "世界"]),
    ] {
        let words: Vec<_> = words.iter().map(|word| json!({"text": word, "confidence": 0.5})).collect();
        let transcript = from_segments(&json!([{"text": text, "words": words}]), text).unwrap();
        assert_eq!(transcript.text, text);
        assert_eq!(transcript.words.iter().map(|word| &text[word.span.clone()]).collect::<Vec<_>>(), found);
    }
}
