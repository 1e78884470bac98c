//! Real files, from the folder that `MISHEARD_CORPORA` names. Run with `--ignored`.

use std::fs;
use std::path::{Path, PathBuf};

use misheard_timed::TimedFormat::{Ctm, Json, Nlp, Stm};
use misheard_timed::{Recordings, Sidecars, arrange, sniff};

use crate::{ALL_MARKUP, assert_valid, side, whole};

fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA is not set")).join(path)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn every_sample_is_read() {
    let folders = ["sctk", "meeteval", "earnings21", "vendor-json", "librispeech-audio"];
    for path in folders.iter().flat_map(|folder| files(&corpus(folder))) {
        let name = path.to_string_lossy();
        let format = match path.extension().and_then(|ending| ending.to_str()) {
            Some("stm") => Stm,
            Some("ctm") => Ctm,
            Some("nlp") => Nlp,
            Some("json") if name.contains("vendor-json") || name.contains("seglst") => Json,
            _ => continue,
        };
        let text = fs::read_to_string(&path).unwrap();
        assert!(sniff(&text).is_none_or(|sniffed| sniffed == format), "{name}");
        let [tags, forms] = ["wer_tag.json", "norm.json"].map(|end| fs::read_to_string(path.with_extension(end)).ok());
        let sidecars = Sidecars { entity_tags: tags.as_deref(), spoken_forms: forms.as_deref() };
        let mut side = Recordings::default();
        side.read(format, "call", &text, sidecars, ALL_MARKUP).unwrap_or_else(|e| panic!("{name}: {e}"));
        for entry in arrange(side, Vec::new(), true).unwrap().reference {
            assert_valid(&entry.transcript);
            assert!(!entry.transcript.lines.is_empty(), "{name}");
        }
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn the_earnings_references_have_all_their_tokens() {
    let calls = files(&corpus("earnings21/reference")).into_iter().filter(|path| path.extension().unwrap() == "nlp");
    let texts = calls.map(|path| whole(side(Nlp, &fs::read_to_string(path).unwrap())).text);
    assert_eq!(texts.map(|text| text.split_whitespace().count()).sum::<usize>(), 96_681);
}

/// sclite's report gives each row's count of hypothesis words, as hits, substitutions and insertions.
#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn words_fall_into_the_segments_that_sclite_gives_them() {
    let read = |name: &str| fs::read_to_string(corpus("sctk").join(name)).unwrap();
    for (stm, report) in [("lvc_ref.stm", "expected/test3.pra"), ("lvc_refe.stm", "expected/test3a.pra")] {
        let report = read(report);
        let scores = report.lines().filter_map(|line| line.strip_prefix("Scores: (#C #S #D #I) "));
        let scores = scores.map(|line| line.split(' ').map(|count| count.parse().unwrap()).collect::<Vec<usize>>());
        let expected: Vec<_> = scores.map(|counts| counts[0] + counts[1] + counts[3]).collect();
        let arranged = arrange(side(Stm, &read(stm)), vec![side(Ctm, &read("lvc_hyp.ctm"))], false).unwrap();
        let mut entries = arranged.hypotheses[0].clone();
        entries.sort_by(|a, b| a.speaker.cmp(&b.speaker));
        assert_eq!(entries.len(), expected.len());
        for (entry, words) in entries.iter().zip(expected).filter(|(entry, _)| entry.transcript.pieces.is_empty()) {
            assert_eq!(entry.transcript.words.len(), words, "{}", entry.id);
        }
    }
}
