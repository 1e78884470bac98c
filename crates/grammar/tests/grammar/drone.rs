//! The example grammars, on the model-labelled sentences of `drone.tsv`.

use misheard_grammar::DEFAULT_REJECT_BELOW;

use crate::assert_decisions;

pub const ENGLISH: &str = include_str!("../../../../examples/drone/en.yaml");
pub const VIETNAMESE: &str = include_str!("../../../../examples/drone/vi.yaml");

/// The commands, and the sentences that are none, each with what it should be taken for.
pub fn sentences(language: &str) -> [Vec<(&'static str, &'static str)>; 2] {
    let rows = include_str!("drone.tsv").lines().filter_map(|row| row.strip_prefix(language)?.trim().split_once('\t'));
    let (commands, others) = rows.partition(|row| row.1 != "-");
    [commands, others]
}

#[test]
fn commands_match_exactly_and_the_rest_is_rejected() {
    for (language, yaml) in [("en", ENGLISH), ("vi", VIETNAMESE)] {
        let [commands, others] = sentences(language);
        assert!(commands.len() > 20 && others.len() > 10);
        assert_decisions(yaml, 1.0, &commands);
        assert_decisions(yaml, DEFAULT_REJECT_BELOW, &others);
    }
}
