//! Keys and flags give the same options.

use clap::{Command, FromArgMatches};
use misheard_options::{Args, JudgingOptions, PlanOptions, Problem, from_keys};
use serde_json::{Value, json};

fn of_flags<T: Args + FromArgMatches>(flags: &str) -> T {
    let command = T::augment_args(Command::new("test").no_binary_name(true));
    T::from_arg_matches(&command.try_get_matches_from(flags.split_whitespace()).unwrap()).unwrap()
}

fn of_keys(keys: &Value) -> Result<PlanOptions, misheard_options::KeyError> {
    from_keys(keys.as_object().unwrap())
}

#[test]
fn the_defaults_of_keys_are_those_of_flags() {
    assert_eq!(format!("{:?}", of_flags::<PlanOptions>("")), format!("{:?}", of_keys(&json!({})).unwrap()));
    assert_eq!(format!("{:?}", of_flags::<JudgingOptions>("")), format!("{:?}", JudgingOptions::default()));
}

#[test]
fn every_choice_of_every_option_can_be_a_key() {
    for key in misheard_options::keys::<PlanOptions>() {
        for choice in key.choices() {
            let flag = format!("--{} {choice}", key.name().replace('_', "-"));
            let keyed = of_keys(&json!({ key.name(): choice.to_uppercase() })).unwrap();
            assert_eq!(format!("{keyed:?}"), format!("{:?}", of_flags::<PlanOptions>(&flag)));
        }
    }
}

#[test]
fn a_key_takes_each_form_that_its_flag_does() {
    let cases = [
        (json!({"by": "accent"}), "--by accent"),
        (json!({"by": ["a,b", 2024]}), "--by a,b --by 2024"),
        (json!({"weight": "name=3,number=0.5"}), "--weight name=3 --weight number=0.5"),
        (json!({"hide_below": 0.25, "error_target": "12%"}), "--hide-below 25% --error-target 0.12"),
        (json!({"reject_below": 1}), "--reject-below 1"),
        (json!({"compounds": "true", "count_spaces": false, "lang": null}), "--compounds"),
        (json!({"terms": ["a.txt"], "lexicon": "b.csv"}), "--terms a.txt --lexicon b.csv"),
    ];
    for (keys, flags) in cases {
        assert_eq!(format!("{:?}", of_keys(&keys).unwrap()), format!("{:?}", of_flags::<PlanOptions>(flags)));
    }
}

#[test]
fn a_list_may_be_given_by_its_entries() {
    let keys = json!({"terms": {"entries": ["Okonkwo"]}, "lexicon": {"entries": [["faithful", "people", "pipo"]]}});
    let settings = of_keys(&keys).unwrap().scoring.settings().unwrap();
    assert_eq!(settings.terms, ["Okonkwo"]);
    assert!(settings.lexicon[0].faithful && settings.lexicon[0].hypothesis == "pipo");
}

#[test]
fn a_refusal_names_the_key_and_tells_type_from_value() {
    let cases = [
        (json!({"normalize": "fancy"}), false, "`normalize` cannot be fancy: give one of none, basic"),
        (json!({"normalize": false}), true, "give one of none, basic"),
        (json!({"hide_below": 60}), false, "`hide_below` cannot be 60: give a confidence from 0 to 1"),
        (json!({"weight": "name=-1"}), false, "from 0 to 1000"),
        (json!({"compounds": "yes"}), true, "give true or false"),
        (json!({"lang": ["en", "de"]}), true, "give one value"),
    ];
    for (keys, is_wrong_type, cause) in cases {
        let error = of_keys(&keys).unwrap_err();
        assert!(error.to_string().contains(cause) && error.problem.is_wrong_type() == is_wrong_type, "{error}");
    }
    assert!(matches!(of_keys(&json!({"normalise": "none"})).unwrap_err().problem, Problem::Unknown(_)));
}
