//! The first version of the files that a bench keeps for `sample` and for `compare`.

use std::path::{Path, PathBuf};

use misheard_store::{BenchOutputs, compare_commands};

fn bench() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bench-1")
}

#[test]
fn version_1_of_the_outputs_opens_wherever_the_folder_lies() {
    let outputs = BenchOutputs::read(&bench()).unwrap();
    assert_eq!(outputs.recordings, bench().join("recordings.jsonl"));
    assert_eq!(outputs.systems[1], ("new".into(), bench().join("transcripts/clean/new.jsonl")));
}

#[test]
fn version_1_of_a_run_of_commands_opens() {
    let compared = compare_commands(&[bench().join("runs/all")], None).unwrap();
    let counts = compared.systems.iter().map(|it| [&it.correct, &it.wrong_action].map(|rate| (rate.count, rate.of)));
    assert_eq!(Vec::from_iter(counts), [[(1, 2), (2, 3)], [(2, 2), (0, 3)]]);
}
