use misheard_core::{Kind, LexiconPair};
use misheard_formats::{read_lexicon, read_replacements, read_terms, read_word_kinds};

use super::*;

#[test]
fn a_lexicon_takes_only_marked_rows() {
    let folder = Folder::new();
    let text = "Kind;ref_word;hyp_word;count\nFaithful;people;pipo;3\n;a;b;2\nnormalisation;'-dey;'em;1\n";
    let pair = |faithful, a: &str, b: &str| LexiconPair { faithful, reference: a.into(), hypothesis: b.into() };
    assert_eq!(
        read_lexicon(&folder.write("a.csv", text)).unwrap(),
        [pair(true, "people", "pipo"), pair(false, "-dey", "'em")]
    );
    assert_refused(read_lexicon(&folder.write("b.csv", "kind,ref_word,hyp_word\nx,a,b\n")), &["line 2", "faithful"]);
    assert_refused(read_lexicon(&folder.write("c.csv", "faithful,a,b\n")), &["kind,ref_word,hyp_word"]);
}

#[test]
fn the_other_lists_are_read() {
    let folder = Folder::new();
    assert_eq!(read_terms(&folder.write("a", "\u{feff}New York \r\n\r\nAda")).unwrap(), ["New York", "Ada"]);
    let replacements = read_replacements(&folder.write("b.txt", "from\tto\nok\tokay\num\t\n")).unwrap();
    assert_eq!(replacements, [("ok".into(), "okay".into()), ("um".into(), String::new())]);
    assert_eq!(
        read_word_kinds(&folder.write("c.csv", "word,kind\neh,Filler\n")).unwrap(),
        [("eh".into(), Kind::Filler.into())]
    );
    assert_refused(read_word_kinds(&folder.write("d.csv", "kind,word\na=b,go\n")), &["line 2", "negation"]);
    assert_refused(read_word_kinds(&folder.write("e.csv", "kind,word\nreversal,up\n")), &["line 2", "left/right"]);
    let own = read_word_kinds(&folder.write("f.csv", "kind,word\nDrug,insulin glargine\n")).unwrap();
    assert_eq!((own[0].0.as_str(), own[0].1.as_str()), ("insulin glargine", "drug"));
}
