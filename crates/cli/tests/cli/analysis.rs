use serde_json::{Value, json};

use crate::{Folder, assert_near, lines_of_json};

/// The kinds of the errors, with their counts, as "date 1, name 1".
fn kinds(system: &Value) -> String {
    let kinds = system["kinds"].as_object().unwrap().iter().filter(|kind| kind.1["errors"] != 0);
    let mut kinds = Vec::from_iter(kinds.map(|(kind, figures)| format!("{kind} {}", figures["errors"])));
    kinds.sort();
    kinds.join(", ")
}

#[test]
fn each_error_has_one_kind() {
    let cases = [
        ("en", "We will meet in Ibadan at nine on Thursday,We will meet in Abaddon at 9 on Tuesday", "date 1, name 1"),
        ("en", "you can't enter,you can enter", "negation 1"),
        ("en --normalize none", "you can't enter,you can enter", "negation 1"),
        ("en --normalize whisper", "ask Dr. Lindo now,ask Dr. Linda now", "name 1"),
        ("en", "go left,go um left", "filler 1"),
        ("en", "Give fifteen units,Live fifty units", "content 1, number 1"),
        ("en", "see you in May,see you in a", "date 1"),
        ("en", "you may go,you go", "function 1"),
        ("en", "THE BIG DOG,THE BIG LOG", "content 1"),
        ("pcm", "I neva chop,I chop", "negation 1"),
        ("vi", "tôi không đi thứ hai,tôi đi thứ ba", "date 1, negation 1"),
        ("tr", "Ali gelmedi,Ali geldi", "negation 1"),
        ("tr", "buraya gelme,buraya gel", "negation 1"),
        ("tr", "o gelmedi,o gitmedi", "content 1"),
        ("gl", "non imos o luns,imos o martes", "date 1, negation 1"),
        ("es", "no voy con Ana,voy con Eva", "name 1, negation 1"),
        ("pt", "não tenho dois,tenho doze", "negation 1, number 1"),
        ("fr", "il a un chat,il a le chat", "function 1"),
        ("de", "das ist kein Haus,das ist ein Maus", "content 1, negation 1"),
    ];
    for (language, row, expected) in cases {
        assert_eq!(
            kinds(&Folder::with_pairs(row).system(&format!("score rows.csv --lang {language}"))),
            expected,
            "{row}"
        );
    }
}

#[test]
fn word_lists_and_weights_are_the_users_to_change() {
    let folder = Folder::with_pairs("sitaki chai,nataka chai");
    folder.write("words.csv", "kind,word\nnegation,sitaki\n");
    let system = folder.system("score rows.csv --lang sw --words words.csv --weight negation=5");
    assert_eq!((kinds(&system).as_str(), &system["critical_utterances"]), ("negation 1", &json!(1)));
    assert_near(&system["weighted_rate"], 2.5, 0.0);
}

#[test]
fn errors_weigh_by_what_they_cost_a_reader() {
    let heard = [
        "the doctor um is not here",
        "the docter is not here",
        "a doctor is not here",
        "the lawyer is not here",
        "the doctor is here",
    ];
    let rates = heard.map(|heard| {
        Folder::with_pairs(&format!("the doctor is not here,{heard}")).system("score rows.csv")["weighted_rate"]
            .as_f64()
    });
    assert!(rates.is_sorted_by(|a, b| a < b), "{rates:?}");
}

#[test]
fn overcorrections_are_found_wherever_the_aligner_put_them() {
    let folder = Folder::with_pairs(
        "di pipo dey come,they come\nthe people know,di pipo know\nwetin happen,what is happen\nrain fall,pain fall now",
    );
    let dialect = &folder.system("score rows.csv --dialect pcm --out run")["dialect"];
    assert_eq!(dialect["causes"], json!({"normalization": 3, "noise": 1, "phonetic": 3}));
    assert_eq!(dialect["faithful_variants"], 2);
    for (key, expected) in [
        ("raw_wer", 9.0 / 11.0),
        ("faithful_wer", 7.0 / 11.0),
        ("hallucination_rate", 7.0 / 9.0),
        ("overcorrection_rate", 3.0 / 7.0),
    ] {
        assert_near(&dialect[key], expected, 1e-12);
    }
    let first = &lines_of_json(&folder.read("run/utterances.jsonl"))[0]["alignment"][2];
    assert_eq!((&first["ref"], &first["hyp"]), (&json!("dey"), &json!("they")));
    assert!(folder.read("run/unknown_dialect_pairs.csv").contains("\n,rain,pain,1,"));
}

#[test]
fn lexicon_pairs_are_directed_whole_unchained_and_safe_from_the_normaliser() {
    let errors_left = |row: &str| {
        let folder = Folder::with_pairs(row);
        folder.write(
            "pairs.csv",
            "kind,ref_word,hyp_word\nfaithful,aa,bb\nfaithful,bb,cc\nfaithful,x y z,w\nnormalization,gonna,going to\n",
        );
        folder.system("score rows.csv --lexicon pairs.csv")["dialect"]["causes"]
            .as_object()
            .unwrap()
            .values()
            .map(|n| n.as_u64().unwrap())
            .sum::<u64>()
    };
    assert_eq!(
        ["aa,bb", "bb,aa", "aa,cc", "x y z,w", "x y z k w,k w", "gonna,going to"].map(errors_left),
        [0, 1, 1, 0, 3, 2]
    );
}

#[test]
fn terms_are_scored_apart_and_invented_ones_count() {
    let folder =
        Folder::with_pairs("fly to port harcourt,fly to port arthur\nfly to kano,fly kano\nstay home,stay home kano");
    folder.write("terms.txt", "Port Harcourt\nKano\n");
    let system = folder.system("score rows.csv --terms terms.txt");
    for (key, expected) in [("b_wer", 2.0 / 3.0), ("u_wer", 1.0 / 6.0), ("precision", 0.5), ("recall", 0.5)] {
        assert_near(&system["terms"][key], expected, 1e-12);
    }
    assert_eq!(kinds(&system), "function 1, name 2");
}

#[test]
fn slices_add_up_and_numbers_fall_into_bands() {
    let rows =
        (0..100).map(|row| format!("{},{},a b c d,a b c {}\n", ["igbo", "hausa"][row % 2], row, ["x", "d"][row % 2]));
    let folder =
        Folder::with(&[("rows.csv", &format!("accent,age,reference,hypothesis\n{}", String::from_iter(rows)))]);
    let system = folder.system("score rows.csv --by accent --by age --by accent,age");
    let values = |by: &str| {
        Vec::from_iter(system["slices"][by].as_array().unwrap().iter().map(|slice| slice["value"].as_str().unwrap()))
    };
    assert_eq!(values("accent"), ["igbo", "hausa"]);
    assert_eq!(values("age"), ["0 to 19", "20 to 39", "40 to 59", "60 to 79", "80 to 99"]);
    let crossed = system["slices"]["accent,age"].as_array().unwrap();
    assert_eq!((crossed.len(), crossed.iter().map(|slice| slice["errors"].as_u64().unwrap()).sum::<u64>()), (10, 50));
    assert!(crossed[0]["thin"] == true && system["slices"]["accent"][0]["thin"] == false);
    assert_near(&system["slice_gaps"]["accent"]["gap"], 0.25, 0.0);
    assert!(folder.refusal("score rows.csv --by region").contains("accent"));
}

#[test]
fn each_planted_fault_is_the_one_named() {
    let cases = [
        ("alpha beta gamma delta,beta gamma", "edge_deletions"),
        ("alpha beta gamma delta,alpha delta", "deletions"),
        (",thanks for watching", "text_on_silence"),
        ("turn left,turn left turn left turn left turn left", "repetition_loops"),
        ("alpha beta gamma,alpha zeta gamma", "substitutions"),
    ];
    for (row, code) in cases {
        let system = Folder::with_pairs(&[row; 10].join("\n")).system("score rows.csv");
        assert_eq!(system["findings"][0]["code"], code);
        assert_eq!(system["findings"][0]["rows"].as_array().unwrap().len(), 5);
    }
}

#[test]
fn the_steps_of_the_normaliser_equal_runs_of_their_own() {
    let folder = Folder::with(&[(
        "rows.csv",
        "reference,hyp_a,hyp_b\nGate nine is open.,gate 9 is open,Gate nine was open.\nall is well,all is well,all is well\nNo.,no,No.\n",
    )]);
    let steps = folder.json("score rows.csv")["normalizer_steps"].take();
    for (step, order_differs) in steps.as_array().unwrap().iter().zip([true, false, false]) {
        let alone = folder.json(&format!("score rows.csv --normalize {}", step["normalizer"].as_str().unwrap()));
        assert_eq!(step["rates"], json!([alone["systems"][0]["rate"], alone["systems"][1]["rate"]]));
        assert_eq!(step["order_differs"], order_differs);
    }
}

#[test]
fn a_month_is_a_date_for_every_system() {
    let rows = "reference,hyp_a,hyp_b\nWe met Ada in March.,We met Ada in.,We met Ada in.\n";
    for system in Folder::with(&[("rows.csv", rows)]).json("score rows.csv")["systems"].as_array().unwrap() {
        assert_eq!(system["kinds"]["date"], json!({"errors": 1, "ref_len": 1, "rate": 1.0}));
        assert_eq!(system["kinds"]["name"]["ref_len"], 1);
    }
}

#[test]
fn a_list_that_adds_nothing_is_warned_of() {
    let folder = Folder::with_pairs("dem go,them go");
    folder.write("terms.txt", "\n");
    folder.write("pairs.csv", "kind,ref_word,hyp_word\n,dem,them\n");
    let warnings =
        folder.json("score rows.csv --terms terms.txt --lexicon pairs.csv --dialect pcm")["warnings"].to_string();
    assert!(
        warnings.contains("terms.txt: the file holds no terms") && warnings.contains("pairs.csv: no pair"),
        "{warnings}"
    );
}
