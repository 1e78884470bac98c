//! Each part of the format, matched exactly.

use misheard_grammar::Grammar;

use crate::{assert_decisions, one_sentence};

#[track_caller]
fn exact(template: &str, rest: &str, cases: &[(&str, &str)]) {
    assert_decisions(&one_sentence(template, rest), 1.0, cases);
}

#[test]
fn choices_work_between_and_inside_words() {
    exact("(dim|lower) [the ]light[s]", "", &[("Dim the lights.", "do"), ("lower light", "do"), ("dim light s", "-")]);
    exact("what['s| is] the colo[u]r", "", &[("what’s the color", "do"), ("what is the colour", "do")]);
    exact("(red;green;[blue])", "", &[("green blue red", "do"), ("green red", "do"), ("red red", "-"), ("", "-")]);
    exact(r"a \(b\) c|d", "", &[("a (b) c", "do"), ("d", "do")]);
    exact("{room}licht an", "language: de\nlists: {room: {values: [Bad, Flur]}}", &[("Flurlicht an", "do room=Flur")]);
    exact("ouvre (la |l'){it}", "language: fr\nlists: {it: {values: [entrée]}}", &[("ouvre l'entrée", "do it=entrée")]);
}

#[test]
fn lists_give_their_out_or_their_own_spelling() {
    let lists =
        "lists: {it: {values: [Mr. Coffee, 'fan[s]', {in: lit, out: on}, {in: half, out: 0.5}, twenty five oz]}}";
    let cases = [
        ("mister coffee", "do it=Mr. Coffee"),
        ("FANS", "do it=fans"),
        ("lit", "do it=on"),
        ("half", "do it=0.5"),
        ("25 oz", "do it=twenty five oz"),
    ];
    exact("{it}", lists, &cases);
    exact("{it:z} or {it:a} {@it}", lists, &[("fan or lit half", "do a=on z=fan")]);
}

#[test]
fn ranges_keep_their_bounds_steps_and_fractions() {
    let cases = [("twenty five percent", "do n=25"), ("100%", "do n=100"), ("26%", "-"), ("105%", "-")];
    exact("{0..100,5:n}(%| percent)", "", &cases);
    exact("{1..99:n} km", "", &[("twenty five km", "do n=25"), ("25km", "do n=25"), ("first km", "-")]);
    exact("{1..2000000000:n}", "", &[("1,500,000,000", "do n=1500000000")]);
    let range = |fields: &str| format!("lists: {{n: {{range: {{from: -5, to: 5, {fields}}}}}}}");
    exact("{n}", &range("fractions: halves"), &[("minus two point five", "do n=-2.5"), ("2.4", "-"), ("-6", "-")]);
    exact("{n}", &range("fractions: tenths"), &[("2.4", "do n=2.4"), ("2.45", "-")]);
    exact("{n}", &range("multiplier: 0.1"), &[("three", "do n=0.3"), ("2.5", "-")]);
    exact("{n}", &range("words: false"), &[("3", "do n=3"), ("three", "-")]);
    exact("{n}", &range("digits: false"), &[("3", "-"), ("three", "do n=3")]);
}

#[test]
fn numbers_are_read_in_the_grammars_language() {
    for (language, text) in
        [("de", "einundzwanzig"), ("fr", "vingt et un"), ("vi", "hai mươi mốt"), ("tr", "yirmi bir")]
    {
        exact("{1..30:n}", &format!("language: {language}"), &[(text, "do n=21")]);
    }
    let yaml = one_sentence("go", "language: de");
    assert_eq!(Grammar::parse(&yaml, None).unwrap().language(), "de");
    assert_eq!(Grammar::parse(&yaml, Some("vi")).unwrap().language(), "vi");
}

#[test]
fn a_block_has_its_own_lists_rules_slots_and_keywords() {
    let block = "        lists: {it: {values: [near]}}
        expansion_rules: {verb: 'go|walk'}
        slots: {it: home, fast: true}
        required_keywords: [Go]
        response: ok
lists: {it: {values: [far]}}
expansion_rules: {verb: run}";
    let cases = [("go near", "do fast=true it=near"), ("go", "do fast=true it=home"), ("go far", "-"), ("walk", "-")];
    exact("<verb> [{it}]", block, &cases);
}

#[test]
fn wildcards_take_what_nothing_else_does() {
    let rest = "lists: {any: {wildcard: true}}\nskip_words: [please, I want]";
    let cases = [
        ("Please play Hey Jude by the Beatles!", "do artist=the Beatles song=Hey Jude"),
        ("play Please Please Me by them", "do artist=them song=Please Please Me"),
        ("play", "-"),
    ];
    exact("play {any:song} by {any:artist}", rest, &cases);
    exact("play ({any}|{any} loudly|jazz)", rest, &[("play jazz", "do"), ("play it loudly", "do any=it")]);
    exact("I want tea", rest, &[("I want tea please", "do"), ("tea", "-")]);
}

#[test]
fn spaces_do_not_matter_in_unspaced_scripts() {
    let rest = "language: zh\nlists: {room: {values: [厨房]}, any: {wildcard: true}}\nskip_words: [请]";
    exact("打开{room}[的]灯", rest, &[("请打开厨房的灯。", "do room=厨房"), ("打开 厨房 灯", "do room=厨房")]);
    exact("播放{any}{1..9:n}次", rest, &[("播放月亮3次", "do any=月亮 n=3")]);
    exact("불 켜", "language: ko\nsettings: {ignore_whitespace: true}", &[("불켜", "do")]);
}

#[test]
fn a_grammar_of_countless_sentences_is_not_expanded() {
    exact(&"(a|b) [c] ".repeat(200), "", &[(&"a b c ".repeat(100), "do"), (&"a ".repeat(199), "-")]);
    exact("(a;b;c;d;e;f;g;h)", "", &[("h a g b f c e d", "do")]);
}

#[test]
fn the_digest_follows_content_and_not_layout() {
    let digest = |yaml: &str| Grammar::parse(yaml, None).unwrap().digest().to_owned();
    let plain = one_sentence("go", "");
    let saved_again = "\u{FEFF}---\r\n# mine\r\nlanguage: en\r\n\r\nintents: {do: {data: [{sentences: [go]}]}}\r\n";
    assert_eq!(digest(&plain), digest(saved_again));
    assert_ne!(digest(&plain), digest(&one_sentence("stop", "")));
    assert_ne!(digest(&plain), digest(&one_sentence("go", "language: de")));
}
