//! NIST's mapping rules. `crates/cli/tests/cli/peers.rs` compares them with NIST's own tools.

use std::sync::Arc;

use super::*;

const RULES: &str = r#";; Rules for the tests.
* case_sensitive = 'F'
GONNA => GOING TO ;; anywhere, even inside a word
UH => / [ ] __ [ ]
falkner => FAULKNER / [WILLIAM ] __
[ALL RIGHT] => [ALRIGHT] / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ctm"
[HE'S] => [{HE IS / HE HAS}] / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ref"
OK => OKAY / [ ] __ [ ]
"#;

fn options(rules: &str) -> Result<InputOptions, Error> {
    let glm = misheard_formats::read_glm(&Folder::new().write("en.glm", rules))?;
    Ok(InputOptions { glm: Some(Arc::new(glm)), ..InputOptions::default() })
}

#[test]
fn rules_apply_in_their_contexts_and_sections() {
    let text = "u1 Gonna see uh huh William Falkner not Falkner all  right he's ok well-known fi- (gonna)\n";
    let read = read_with(&[("r.txt", text), ("h.txt", text)], &options(RULES).unwrap()).unwrap();
    let expected = "Going to see  huh William Faulkner not Falkner alright he's okay well known fi- (going) (to)";
    assert_eq!(read.brief(), [format!("u1|{expected}|{}", expected.replace("okay", "ok"))]);
}

#[test]
fn the_parts_of_a_timed_word_fall_to_their_own_segments() {
    let stm = "r 1 s 0 2 he has been going\nr 1 s 2 4 to all right\n";
    let ctm = "r 1 0.2 0.4 he's\nr 1 1.6 0.8 gonna\nr 1 3.0 0.2 all\nr 1 3.2 0.2 right\n";
    let read = read_with(&[("r.stm", stm), ("h.ctm", ctm)], &options(RULES).unwrap()).unwrap();
    assert_eq!(read.brief(), ["r_1_0|he has been going|{ he is / he has } going", "r_1_2|to alright|to all right"]);
}

#[test]
fn a_bad_rule_is_refused_with_its_line() {
    for (rule, cause) in [
        ("A -> B", "no `=>`"),
        ("=> B", "nothing stands before"),
        ("A => [{B / C]", "never closed"),
        ("A => B / C", "context"),
    ] {
        assert_refused(options(&format!(";;\n{rule}\n")), &["line 2", cause]);
    }
    assert_refused(options(";; nothing\n"), &["no rule"]);
}
