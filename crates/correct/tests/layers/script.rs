use misheard_correct::Corrector;

use crate::{corrector, hypothesis};

const SPEECH: &str = "Good evening, and welcome to Loughborough.\n\
    - Our harbour handled fifteen ships in March.\n\
    - The new quay will increase trade with Rotterdam.\n\
    Dredging of the channel can begin when the weather allows. Their crews are ready.\n\
    Finally, I thank Mr. Okonkwo for his patience over a big project.";

fn read(lines: &[&str]) -> Vec<String> {
    let mut corrector = corrector("", SPEECH, "en");
    lines.iter().map(|line| corrector.correct_text(line).text).collect()
}

#[test]
fn misheard_words_take_the_spelling_of_the_script() {
    let lines = read(&[
        "Good evening and welcome to Lowborough!",
        "The new key will increase trade with rotter dam,",
        "and drudging of the channel can begin when the whether allows. There crews are ready.",
    ]);
    assert_eq!(lines[0], "Good evening and welcome to Loughborough!");
    assert!(lines[1].ends_with("will increase trade with Rotterdam,"), "{}", lines[1]);
    assert_eq!(lines[2], "and dredging of the channel can begin when the weather allows. Their crews are ready.");
}

#[test]
fn what_was_said_differently_stays() {
    let lines = [
        "Our harbor handled fifty ships in March.",
        "The new quay will decrease trade with Rotterdam.",
        "Dredging of a channel can't begin when, um, the weather allows.",
        "Finally, I thank mister Okonkwo for patience over a large project.",
    ];
    assert_eq!(read(&lines), lines);
}

fn between_two_passages(script_word: &str, heard: &str, confidence: Option<f64>) -> bool {
    let mut corrector = corrector("", &format!("Please tell {script_word} that the meeting has moved."), "en");
    let line = format!("Please tell {heard} that the meeting has moved.");
    !corrector.correct(&hypothesis(&line, confidence)).is_empty()
}

#[test]
fn one_unsure_word_between_two_passages_is_the_scripts() {
    for (script_word, heard) in
        [("Siobhan", "Shivorin"), ("Siobhan", "Shivon"), ("Eoghan", "Owin"), ("Loughborough", "Luffra")]
    {
        assert!(between_two_passages(script_word, heard, Some(0.2)), "{heard}");
        assert!(between_two_passages(script_word, heard, None), "{heard}");
    }
}

#[test]
fn a_departure_between_two_passages_stays() {
    assert!(!between_two_passages("Siobhan", "Shivorin", Some(0.95)));
    let departures = [
        ("Siobhan", "Margaret"),
        ("Okonkwo", "Jones"),
        ("quickly", "slowly"),
        ("begin", "start"),
        ("Siobhan", "everyone"),
        ("fifteen", "fifty"),
        ("him", "nobody"),
    ];
    for (script_word, heard) in departures {
        assert!(!between_two_passages(script_word, heard, Some(0.2)), "{heard}");
    }
}

#[test]
fn words_away_from_the_script_stay() {
    let lines =
        ["Good evening and welcome to Loughborough.", "My doctor says I should see more patients, whether or not."];
    assert_eq!(read(&lines), lines);
}

#[test]
fn the_position_follows_reading_improvising_skipping_and_going_back() {
    let mut corrector = corrector("", SPEECH, "en");
    assert_eq!(corrector.script_position(), Some(0));
    let mut last_word_after = |line| {
        corrector.correct(&hypothesis(line, None));
        SPEECH.split_whitespace().nth(corrector.script_position().unwrap() - 1).unwrap()
    };
    assert_eq!(last_word_after("good evening and"), "and");
    assert_eq!(last_word_after("welcome"), "welcome");
    assert_eq!(last_word_after("to lowborough"), "Loughborough.");
    assert_eq!(last_word_after("can you all hear me at the back of the room"), "Loughborough.");
    assert_eq!(last_word_after("dredging of the channel can begin"), "begin");
    assert_eq!(last_word_after("our harbour handled fifteen ships"), "ships");
    assert_eq!(last_word_after("for his patience over a big project"), "project.");
}

#[test]
fn a_repeated_passage_is_taken_where_the_speaker_is() {
    let script = "we shall fight on the beaches we shall fight on the landing grounds we shall fight on the hills";
    let mut corrector = corrector("", script, "en");
    let positions = ["we shall fight on the beaches", "we shall fight on"].map(|line| {
        corrector.correct(&hypothesis(line, None));
        corrector.script_position()
    });
    assert_eq!(positions, [Some(6), Some(10)]);
}

#[test]
fn without_a_script_there_is_no_position() {
    fn sendable<T: Send>(value: T) -> T {
        value
    }
    assert_eq!(sendable(Corrector::new(&[], " \n", None, None)).script_position(), None);
}
