use misheard_correct::{Change, GrowingText, Revision};

use crate::{corrector, hypothesis};

const TERMS: &str = "warfarin|apixaban|Okonkwo|Loughborough|Ingersoll Rand";
/// As written, and as misheard.
const SENTENCES: [(&str, &str); 5] = [
    (
        "Doctor Okonkwo stopped the warfarin and started apixaban.",
        "Doctor Oconquo stopped the war far in and started a pixaban.",
    ),
    (
        "The next train to Loughborough leaves from platform nine.",
        "The next train to Low borough leaves from platform nine.",
    ),
    ("Please tell Siobhan that the meeting has moved.", "Please tell Shivorin that the meeting has moved."),
    ("Ingersoll Rand made the pumps.", "Ingersoll Rant made the pumps."),
    ("", "Can you all hear me at the back of the room?"),
];

#[test]
fn however_a_text_is_cut_its_changes_are_those_of_the_whole() {
    let mut state = 3_u64;
    let mut draw = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    for round in 0..6 {
        let sentences = Vec::from_iter((0..60).map(|_| SENTENCES[draw(SENTENCES.len())]));
        let script = String::from_iter(sentences.iter().filter(|_| round % 3 > 0).flat_map(|pair| [pair.0, " "]));
        let heard = String::from_iter(sentences.iter().flat_map(|pair| [pair.1, " "]));
        let words = hypothesis(&heard, Some(0.4));
        let new_corrector = || corrector(if round % 3 < 2 { TERMS } else { "" }, &script, "en");
        let mut text = GrowingText::new(new_corrector());
        let mut standing = Vec::<Change>::new();
        let mut count = 0;
        while count < words.len() {
            let next = words.len().min(count + 1 + draw(6));
            text.script_position(&words[count..next]);
            text.push(&words[count..next]);
            count = next;
            let Revision { first_word, changes } = text.revise();
            standing.retain(|change| change.words.start < first_word);
            standing.extend(changes);
            if draw(10) == 0 || count == words.len() {
                let mut whole = new_corrector();
                assert_eq!(standing, whole.correct(&words[..count]));
                assert_eq!(text.script_position(&[]), whole.script_position());
            }
        }
        assert!(standing.len() > 20, "{standing:?}");
    }
}

#[test]
fn a_draft_moves_the_position_and_leaves_no_trace() {
    let mut text = GrowingText::new(corrector("", SENTENCES[1].0, "en"));
    text.push(&hypothesis("The next train", None));
    assert_eq!(text.script_position(&hypothesis("to Loughborough leaves", None)), Some(6));
    assert_eq!(text.script_position(&[]), Some(3));
}
