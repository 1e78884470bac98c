use misheard_core::Transcript;
use misheard_timed::{Markup, MarkupError, add_reading, parse_markup, strip_word_tags};

use crate::{ALL_MARKUP, assert_valid, reading};

fn parse(text: &str, markup: Markup) -> Result<Transcript, MarkupError> {
    let mut transcript = Transcript { text: text.into(), ..Transcript::default() };
    parse_markup(&mut transcript, markup).map(|()| transcript)
}

#[test]
fn reads_alternatives_however_they_are_spaced() {
    for (text, expected) in [
        ("a { b c / d / @ } e", "a {b c|d|} e"),
        ("{fi-/fig-} é{x/{y / z}w}", "{fi-|fig-} é {x|{y|z} w}"),
        ("and/or / a @ b a@b", "and/or / a b a@b"),
        ("@", ""),
        ("a (b) {(c)/d} () (e f)", "a [b] {[c]|d} () (e f)"),
    ] {
        assert_eq!(reading(&parse(text, ALL_MARKUP).unwrap()), expected);
    }
}

#[test]
fn markup_that_is_off_or_absent_leaves_no_pieces() {
    assert!(parse("a (b) a@b / c", Markup { alternatives: true, optional_words: false }).unwrap().pieces.is_empty());
    assert!(parse("{ a / @ (", Markup { alternatives: false, optional_words: true }).unwrap().pieces.is_empty());
}

#[test]
fn refuses_unbalanced_or_deep_braces() {
    assert!(parse("a { b / c", ALL_MARKUP).unwrap_err().to_string().contains("`{ b / c` is never closed"));
    assert!(parse("a } b", ALL_MARKUP).unwrap_err().to_string().contains("has no `{`"));
    assert!(parse(&"{".repeat(100_000), ALL_MARKUP).unwrap_err().to_string().contains("32 deep"));
}

#[test]
fn strips_tags_and_keeps_escaped_semicolons() {
    assert_eq!(strip_word_tags(r"a\;s;x\;y;z b;;t {c;t/d;t} ; e\f"), r"a;s b {c/d} ; e\f");
}

#[test]
fn further_readings_join_one_choice() {
    let mut transcript = parse("a b", ALL_MARKUP).unwrap();
    add_reading(&mut transcript, &parse("c {d/e}", ALL_MARKUP).unwrap());
    add_reading(&mut transcript, &Transcript::default());
    assert_eq!(reading(&transcript), "{a b|c {d|e}|}");
    assert_valid(&transcript);
}
