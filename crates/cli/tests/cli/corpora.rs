//! Published and measured figures on public data, from the folder in `MISHEARD_CORPORA`.

use std::path::PathBuf;

use serde_json::Value;

use crate::{Folder, assert_near, counts, json_in, lines_of_json};

pub(crate) fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA names the data folder")).join(name)
}

fn systems(name: &str, arguments: &str) -> Vec<Value> {
    json_in(&corpus(name), &format!("score {arguments}"))["systems"].as_array().unwrap().clone()
}

fn errors(systems: &[Value]) -> Vec<[u64; 2]> {
    systems.iter().map(|system| ["errors", "ref_len"].map(|key| system[key].as_u64().unwrap())).collect()
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn librispeech() {
    let expected = [
        ([52_343, 3919, 555, 555], 0.3056, 0.0722),
        ([52_343, 3476, 535, 493], 0.2219, 0.0706),
        ([52_343, 2233, 492, 340], 0.1415, 0.0491),
    ];
    let systems = systems("librispeech-text", "reference.jsonl baseline.txt wfst.txt deep-bias.txt --normalize none");
    for (system, (split, b_wer, u_wer)) in systems.iter().zip(expected) {
        assert_eq!(counts(system), split);
        assert_near(&system["terms"]["b_wer"], b_wer, 0.0015);
        assert_near(&system["terms"]["u_wer"], u_wer, 0.0015);
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn thai() {
    for (file, by_char, by_word) in [("result_cv70.csv", 2031, 2119), ("result_bing.csv", 3622, 1955)] {
        assert_eq!(errors(&systems("thai", &format!("{file} --normalize none --lang th"))), [[by_char, 72_200]]);
        let words = format!("{file} --normalize none --ref-column sentence_tok --hyp-column pred_sentence_tok");
        assert_eq!(errors(&systems("thai", &words)), [[by_word, 15_542]]);
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn earnings() {
    let vendors =
        |options: &str| systems("earnings21", &format!("reference google amazon microsoft --brief {options}"));
    // These figures were measured with PyPI's whisper-normalizer, which adds four replacements to OpenAI's.
    let added = "from,to\nkinda,kind of\nsorta,sort of\ndunno,do not know\ncause,because\n";
    let folder = Folder::with(&[("added.csv", added)]);
    assert_eq!(
        errors(&vendors(&format!(
            "--no-spoken-forms --normalize whisper --replace {}/added.csv",
            folder.path().display()
        ))),
        [[14_152, 95_618], [15_002, 95_618], [12_668, 95_618]]
    );
    for side in ["reference", "google", "amazon", "microsoft"] {
        std::fs::create_dir(folder.path().join(side)).unwrap();
        let files = corpus("earnings21").join(side).read_dir().unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.extension().unwrap() == "nlp") {
            let lower_cased = std::fs::read_to_string(&file).unwrap().to_lowercase();
            folder.write(&format!("{side}/{}", file.file_name().unwrap().display()), &lower_cased);
        }
    }
    let lower_cased = folder.json("score reference google amazon microsoft --brief --normalize none");
    assert_eq!(
        errors(lower_cased["systems"].as_array().unwrap()),
        [[19_154, 96_681], [18_601, 96_681], [19_854, 96_681]]
    );

    let with_forms = vendors("--normalize basic");
    with_forms
        .iter()
        .zip([0.185, 0.180, 0.162])
        .for_each(|(system, published)| assert_near(&system["rate"], published, 0.015));
    assert!(with_forms.is_sorted_by(|a, b| a["rate"].as_f64() > b["rate"].as_f64()));
}

/// Google keeps `%` in the punctuation column. Dropping it would charge most percentages.
#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn percent_signs_among_the_punctuation_are_no_number_errors() {
    assert_near(&systems("earnings21", "reference google")[0]["kinds"]["number"]["rate"], 0.11, 0.005);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn sctk() {
    let table = [
        ("csrnab.ref csrnab.hyp", [1406, 131, 12, 26]),
        ("lvc_ref.stm lvc_hyp.ctm", [1779, 540, 226, 171]),
        ("lvc_refe.stm lvc_hyp.ctm", [1672, 503, 212, 165]),
        ("lvc_ref.stm lvc_hypc.ctm", [1779, 540, 226, 171]),
        ("tests.ref tests.hyp --fragments --optional-words", [266, 75, 13, 33]),
        ("test.cantonese.stm test.cantonese.ctm", [34, 5, 6, 5]),
        ("test.turkish.ref test.turkish.hyp --lang tr", [14, 0, 7, 7]),
        ("test.vietnamese.ref.trn test.vietnamese.hyp.trn", [760, 0, 136, 208]),
    ];
    let score = |files: &str| systems("sctk", &format!("{files} --costs sclite --normalize none")).remove(0);
    assert_eq!(table.map(|(files, _)| (files, counts(&score(files)))), table);
    assert_near(&score(table[3].0)["confidence"]["nce"], 0.205, 0.0005);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn meeteval() {
    for files in ["ref.stm hyp.stm", "ref.seglst.json hyp.seglst.json"] {
        assert_eq!(errors(&systems("meeteval", &format!("{files} --speakers cp --normalize none"))), [[25, 92]]);
        assert_eq!(
            counts(&systems("meeteval", &format!("{files} --speakers tcp --normalize none"))[0]),
            [92, 2, 15, 8]
        );
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn naija() {
    let models = "--hyp-column whisper-large-v3 --hyp-column whisper-small --hyp-column naija-finetuned";
    let systems = systems(
        "naija",
        &format!("sample15.csv {models} --lexicon dialect_pairs.csv --normalize basic --hyphens join"),
    );
    assert_eq!(errors(&systems), [[93, 264], [109, 264], [23, 264]]);
    for (system, (variants, floor)) in systems.iter().zip([(0, 24), (0, 22), (3, 6)]) {
        assert!(
            system["dialect"]["faithful_variants"] == variants
                && system["dialect"]["overcorrections"].as_u64() >= Some(floor),
            "{}",
            system["dialect"]
        );
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn weighted_rate_sides_with_people() {
    let table = std::fs::read_to_string(corpus("hats/preferences.tsv")).unwrap();
    let folder = Folder::with(&[("hats.tsv", &table)]);
    folder.json("score hats.tsv --lang fr --out run");
    let rows = lines_of_json(&folder.read("run/utterances.jsonl"));
    let agrees = |(line, systems): &(&str, &[Value])| {
        let cells: Vec<&str> = line.trim_end().split('\t').collect();
        let votes = cells[2].parse::<u32>().unwrap().cmp(&cells[4].parse().unwrap());
        votes.is_ne()
            && systems[1]["weighted_rate"].as_f64().partial_cmp(&systems[0]["weighted_rate"].as_f64()) == Some(votes)
    };
    let agreed = table.lines().skip(1).zip(rows.chunks(2)).filter(agrees).count();
    println!("{agreed} of 500");
    assert!(agreed >= 325);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn slurp() {
    let run = "commands test.jsonl multi_slurp_hermit_predictions.jsonl google_hermit_predictions.jsonl";
    let published = json_in(&corpus("slurp"), &format!("{run} --missing skip --normalize none"));
    let whole = json_in(&corpus("slurp"), run);
    for (at, (missing, figures, over_all)) in
        [(7, [0.7833, 0.6416, 0.7083], 0.7829), (685, [0.7341, 0.58, 0.66], 0.6957)].into_iter().enumerate()
    {
        for (key, figure) in ["intent_accuracy", "slot_f1", "slu_f1"].into_iter().zip(figures) {
            assert_near(&published["systems"][at][key], figure, 0.00005);
        }
        let system = &whole["systems"][at];
        assert_eq!([&system["command_turns"], &system["outcomes"]["no_response"]], [13_078, missing]);
        assert_near(&system["intent_accuracy"], over_all, 0.00005);
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn an_audio_manifest_serves_as_labels() {
    let result = json_in(&corpus("coffee-orders"), "commands manifest.jsonl manifest.jsonl");
    assert_eq!([&result["systems"][0]["outcomes"]["correct"], &result["systems"][0]["command_turns"]], [20, 20]);
    assert_eq!(result["systems"][0]["slot_f1"], 1.0);
}
