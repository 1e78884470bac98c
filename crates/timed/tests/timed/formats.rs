use misheard_core::Kind;
use misheard_timed::TimedFormat::{Ctm, Json, Nlp, Seglst, Srt, Stm, Vtt};
use misheard_timed::{Markup, Recordings, Sidecars, sniff};

use crate::fixtures::{CTM, ENTITY_TAGS, NLP, SEGLST, SPOKEN_FORMS, SRT, STM, VTT};
use crate::{alone, reading, rows, side, try_side, turns, whole};

#[test]
fn stm_labels_become_columns() {
    let entries = alone(side(Stm, STM)).reference;
    assert_eq!(rows(&entries), ["call_A_0: good {morning|day|}", "call_B_1: ", "call_A_4: <unk> café"]);
    let columns: Vec<_> = entries[0].columns.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(columns, ["Sex=Female", "label=<O,F>", "channel=A"]);
    assert_eq!((entries[0].speaker.as_str(), entries[0].span), ("ada", Some((0.0, 2.0))));
}

#[test]
fn a_bracketed_first_word_is_a_label_only_where_the_file_shows_it() {
    for (rests, expected) in [
        (["<o,f0> <unk> a", "<unk> b"], "<unk> a <unk> b"),
        (["<O> a", "<O> b"], "a b"),
        (["<o, f0> a", "<> b"], "a b"),
        (["<cough> a", "b"], "<cough> a b"),
        (["<sil> a <sil>", "<sil> b"], "<sil> a <sil> <sil> b"),
    ] {
        assert_eq!(whole(side(Stm, &format!("r 1 s 0 1 {}\nr 1 s 1 2 {}", rests[0], rests[1]))).text, expected);
    }
}

#[test]
fn ctm_lines_end_at_pauses_and_speakers() {
    let ctm = "r 1 0.0 0.2 a NA lex ada\nr 1 0.7 0.1 b NA lex ada\nr 1 0.8 0.1 c NA lex ada\nr 1 0.9 0.1 d NA lex obi";
    assert_eq!(turns(&whole(side(Ctm, ctm))), ["ada: a", "ada: b c", "obi: d"]);
}

#[test]
fn log_scores_are_dropped_with_a_note() {
    let arranged = alone(side(Ctm, "r 1 0 1 a -3.5\nr 1 1 1 b 0\nr 1 2 1 c -0.1"));
    assert!(arranged.reference[0].transcript.words.iter().all(|word| word.confidence.is_none()));
    assert!(arranged.notes[0].ends_with("0 to 1 are dropped: 3"));
}

#[test]
fn subtitles_lose_their_tags() {
    assert_eq!(rows(&alone(side(Srt, SRT)).reference), ["call_1: Good morning, Ada <unk>", "call_3: 42"]);
    assert_eq!(turns(&whole(side(Vtt, VTT))), ["Ada Eze: Salt & pepper", "Obi: 1 < 2 漢"]);
}

#[test]
fn srt_needs_no_blank_lines_and_bears_extra_ones() {
    for text in [SRT.replace("\n\n", "\n"), SRT.replace('\n', "\n\n"), format!("A call\n\n{SRT}")] {
        assert_eq!(whole(side(Srt, &text)), whole(side(Srt, SRT)));
    }
}

#[test]
fn nlp_takes_kinds_and_spoken_forms_from_its_sidecars() {
    let mut side = Recordings::default();
    let sidecars = Sidecars { entity_tags: Some(ENTITY_TAGS), spoken_forms: Some(SPOKEN_FORMS) };
    side.read(Nlp, "call", NLP, sidecars, Markup::default()).unwrap();
    let transcript = whole(side);
    assert_eq!(reading(&transcript), "Ada paid {$5 million|five million dollars} today");
    let mut kinds: Vec<_> = transcript.words.iter().filter_map(|word| word.kind).collect();
    kinds.dedup();
    assert_eq!(kinds, [Kind::Name, Kind::Number, Kind::Date]);
    assert_eq!(turns(&whole(crate::side(Nlp, NLP))), ["1: Ada paid", "1: $5 million", "2: today"]);
}

#[test]
fn marks_and_line_ends_change_nothing() {
    for (format, text) in [(Stm, STM), (Ctm, CTM), (Srt, SRT), (Vtt, VTT), (Nlp, NLP), (Seglst, SEGLST)] {
        for end in ["\n", "\r\n", "\r", " \r\r\n"] {
            let saved = format!("\u{feff}{}", text.replace('\n', end));
            assert_eq!(alone(side(format, &saved)), alone(side(format, text)));
            assert_eq!(sniff(&saved), Some(format).filter(|&format| format != Seglst));
        }
    }
}

#[test]
fn plain_text_is_not_sniffed() {
    for text in ["", "utt1 it is 10 20 now\n", "utt1 1 2 3 4 5\n", "1\n2\n", "id|text\n", "a,b\n1,2\n"] {
        assert_eq!(sniff(text), None, "{text}");
    }
}

#[test]
fn bad_input_names_line_and_cause() {
    for (format, text, line, cause) in [
        (Stm, "\nr 1 s 0", 2, "too few fields"),
        (Stm, "r 1 s 0 nan a", 1, "`nan` is not a time"),
        (Stm, "r 1 s 2 1 a", 1, "before it starts"),
        (Stm, "r 1 s 0 1 { a", 1, "never closed"),
        (Ctm, "r 1 0 1 new york", 1, "`york` is not a confidence"),
        (Ctm, "r 1 0 -1 a", 1, "negative"),
        (Ctm, "r 1 * * <ALT_BEGIN>\nr 1 0 1 a", 1, "no <ALT_END>"),
        (Ctm, "r 1 * * <ALT>", 1, "no <ALT_BEGIN>"),
        (Srt, "1\n00:00:01,000 -> 00:00:02,000\na", 2, "cannot be read"),
        (Srt, "1\n00:01,0 --> 00:02,0\na\n\n2\nb", 5, "has no times"),
        (Vtt, "just text", 1, "no cue"),
        (Nlp, "a|1", 1, "header"),
        (Nlp, "token|ts\na|1|2", 2, "this line has 3"),
        (Json, "{\n\"text\": }", 2, "not valid JSON"),
    ] {
        let error = try_side(format, text).unwrap_err();
        assert!(error.line == Some(line) && error.to_string().contains(cause), "{error}");
    }
}
