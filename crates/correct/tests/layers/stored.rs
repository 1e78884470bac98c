use misheard_correct::{Corrected, correct_segments};
use misheard_transcript::row::from_segments;
use serde_json::json;

use crate::corrector;

fn undo(corrected: &Corrected) -> String {
    let mut text = Vec::from_iter(corrected.text.chars());
    for correction in corrected.corrections.iter().rev() {
        let replaced = String::from_iter(text.splice(correction.start..correction.end, correction.from.chars()));
        assert_eq!(replaced, correction.to);
    }
    String::from_iter(text)
}

#[test]
fn any_text_can_be_corrected_and_put_back() {
    let pieces = Vec::from_iter(
        "warfrin|a pixaban|Oconquo's|d'Oconquo|—|'|İ|e\u{301}|\u{301}|北京|C++|c|(|5.5|ß|the dose of|\n|  |’s|U.S.|."
            .split('|'),
    );
    let mut state = 7_u64;
    let mut text = |max: usize| {
        let mut draw = |below: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % below
        };
        String::from_iter((0..draw(max)).flat_map(|_| [pieces[draw(pieces.len())], ["", " ", " ", " "][draw(4)]]))
    };
    let mut made = 0;
    for round in 0..400 {
        let terms = format!("warfarin|apixaban|Okonkwo|{}", text(4));
        let script = text(60);
        let mut corrector = corrector(&terms, &script, ["en", "fr", "tr", "??"][round % 4]);
        for original in [text(30), script.replace("fr", "phr"), text(30)] {
            let corrected = corrector.correct_text(&original);
            assert_eq!(undo(&corrected), original);
            assert!(corrector.script_position() <= Some(script.split_whitespace().count()));
            let words = Vec::from_iter(original.split_whitespace().map(|word| json!({ "text": word })));
            let mut segments = [json!({ "text": original, "words": words })];
            assert!(correct_segments(&mut segments, &original, &corrected));
            assert_eq!(segments[0]["text"], corrected.text);
            made += corrected.corrections.len();
        }
    }
    assert!(made > 400, "{made}");
}

#[test]
fn new_words_share_the_time_of_the_old() {
    let word =
        |text, start, end, confidence| json!({ "text": text, "start": start, "end": end, "confidence": confidence });
    let original = "Take a pixaban. Ingersolrand pays.";
    let mut segments = [
        json!({ "text": "Take a pixaban.", "words": [word("Take", 0.0, 1.0, 0.9), word("a", 1.0, 1.2, 0.8), word("pixaban.", 1.2, 2.0, 0.4)] }),
        json!({ "text": "Ingersolrand pays.", "words": [word("Ingersolrand", 3.0, 4.3, 0.5), word("pays.", 4.3, 5.0, 0.9)] }),
    ];
    let corrected = corrector("apixaban|Ingersoll Rand", "", "en").correct_text(original);
    assert!(!correct_segments(&mut segments[..1], original, &corrected));
    assert!(correct_segments(&mut segments, original, &corrected));
    let expected = [
        json!({ "text": "Take apixaban.", "words": [word("Take", 0.0, 1.0, 0.9), word("apixaban.", 1.0, 2.0, 0.4)] }),
        json!({ "text": "Ingersoll Rand pays.", "words": [word("Ingersoll", 3.0, 3.9, 0.5), word("Rand", 3.9, 4.3, 0.5), word("pays.", 4.3, 5.0, 0.9)] }),
    ];
    assert_eq!(segments, expected);
}

#[test]
fn a_corrected_transcript_keeps_its_speakers_and_times() {
    let words = json!([{ "text": "Take" }, { "text": "a", "start": 1.0 }, { "text": "pixaban.", "end": 2.0 }]);
    let segments = [
        json!({ "text": "Take a pixaban.", "speaker": "doctor", "channel": 1, "words": words }),
        json!({ "text": "I will.", "speaker": "patient", "channel": 2 }),
    ];
    let original = from_segments("Take a pixaban. I will.".into(), &segments);
    let transcript = corrector("apixaban", "", "en").correct_transcript(&original).transcript(&original);
    let lines = transcript.lines.iter().map(|line| (&transcript.text[line.span.clone()], &*line.speaker, line.channel));
    assert_eq!(Vec::from_iter(lines), [("Take apixaban.", "doctor", Some(1)), ("I will.", "patient", Some(2))]);
    assert_eq!([transcript.words[1].start, transcript.words[1].end], [Some(1.0), Some(2.0)]);
}
