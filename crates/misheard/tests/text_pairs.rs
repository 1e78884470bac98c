//! Short pairs with known counts, in many languages. The pairs are model-labelled.

use misheard::Options;
use serde_json::Value;

#[test]
fn every_pair_has_its_counts() {
    let mut wrong = Vec::new();
    for line in include_str!("text-pairs.jsonl").lines() {
        let pair: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| pair[key].as_str().unwrap();
        let options = Options::default()
            .language(text("lang"))
            .unit(text("unit").parse().unwrap())
            .normalizer(text("normalize").parse().unwrap());
        let counts = misheard::count(&[text("ref")], &[text("hyp")], &options).unwrap();
        assert_eq!(misheard::score(&[text("ref")], &[text("hyp")], &options).unwrap().counts(), counts);
        let right = pair["errors"].as_u64().is_none_or(|errors| counts.errors() == errors)
            && pair["errors_min"].as_u64().is_none_or(|errors| counts.errors() >= errors)
            && pair["ref_len"].as_u64().is_none_or(|length| counts.ref_len() == length);
        if !right {
            wrong.push(format!("{}: {counts:?}", text("id")));
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
}
