//! Faulty, unsupported and oversized input.

use misheard_grammar::Grammar;

use crate::one_sentence;

#[track_caller]
fn assert_refused(yaml: &str, line: Option<usize>, cause: &str) {
    let error = Grammar::parse(yaml, None).map(|_| ()).unwrap_err();
    assert!(error.line == line && error.cause.contains(cause), "wanted {line:?} and {cause:?}, found {error:?}");
}

#[test]
fn faults_are_named_with_their_line() {
    for (template, rest, line, cause) in [
        ("(go", "", 4, "closing `)` is missing"),
        ("go]", "", 4, "`]` closes nothing"),
        ("{go", "", 4, "closing `}` is missing"),
        ("(a|b;c)", "", 4, "are mixed"),
        ("<verb>", "", 4, "no expansion rule <verb>"),
        ("{name}", "", 4, "no list {name}"),
        ("{9..1:n}", "", 4, "starts above its end"),
        ("{1..9,0:n}", "", 4, "step of 0"),
        ("<a>", "expansion_rules:\n  a: x <b>\n  b: '[<a>]'", 7, "<a> → <b> → <a>"),
        ("{a}", "lists:\n  a: {values: ['x {a}']}", 6, "{a} refers to itself"),
        ("{a}", "lists:\n  a: {}", 6, "needs one of"),
        ("{a}", "lists:\n  a: {values: [1]}", 6, "in quotes"),
        ("{a}", "lists:\n  a: {values: [{in: x, output: y}]}", 6, "output"),
        ("go", "skipwords: [please]", 5, "skipwords"),
        ("go", "language: '!'", 5, "not a language tag"),
        ("go", "  do:\n    data: []", 5, "duplicate"),
    ] {
        assert_refused(&one_sentence(template, rest), Some(line), cause);
    }
    assert_refused("language: en", None, "no `intents`");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (template, rest, line, cause) in [
        ("go", "        requires_context: {domain: light}", 5, "`requires_context`"),
        ("go", "        excludes_context: {domain: light}", 5, "`excludes_context`"),
        ("go", "        slots: {domain: [light, fan]}", 5, "not supported"),
        ("{n}", "lists: {n: {range: {from: 1, to: 2, words_language: de}}}", 5, "`words_language`"),
        ("{any}[s]", "lists: {any: {wildcard: true}}", 4, "wildcard inside a word"),
        ("un{any}", "lists: {any: {wildcard: true}}", 4, "wildcard inside a word"),
    ] {
        assert_refused(&one_sentence(template, rest), Some(line), cause);
    }
}

#[test]
fn limits_refuse() {
    let rules = |count: usize, body: fn(usize) -> String| {
        let rules = (0..count).map(|at| format!("r{at}: '{}', ", body(at + 1))).collect::<String>();
        one_sentence("<r0>", &format!("expansion_rules: {{{rules}r{count}: x}}"))
    };
    assert_refused(&one_sentence(&"(".repeat(100_000), ""), Some(4), "limit of 64");
    assert_refused(&rules(1000, |next| format!("<r{next}>")), Some(5), "limit of 64");
    assert_refused(&rules(40, |next| format!("<r{next}> <r{next}>")), Some(5), "parts");
    assert_refused(&one_sentence("(a;b;c;d;e;f;g;h;i)", ""), Some(4), "limit of 8");
    assert_refused(&one_sentence(&"(a|b)".repeat(60), ""), None, "too many words");
    assert_refused(&"#".repeat(5 << 20), None, "limit of 4 MiB");

    let grammar = Grammar::parse(&one_sentence("{a} {a} x", "lists: {a: {wildcard: true}}"), None).unwrap();
    for (words, cause) in [(40_000, "limit of 64 KiB"), (20_000, "steps")] {
        assert!(grammar.matcher().understand(&"a ".repeat(words)).unwrap_err().cause.contains(cause));
    }
}
