//! The study of commands that the manual shows.

use crate::Folder;

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn corpora_coffee_orders_are_understood_and_read_sentences_ignored() {
    let studies = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/studies");
    let read = |name| std::fs::read_to_string(format!("{studies}/{name}")).unwrap();
    let folder = Folder::with(&[("coffee.yaml", &read("coffee.yaml"))]);
    // Its last system, on clean audio.
    let plan = read("coffee.toml");
    let parts = Vec::from_iter(plan.split("[[condition]]").next().unwrap().split("[[system]]"));
    folder.write("plan.toml", &[parts[0], parts[parts.len() - 1]].join("[[system]]"));
    let system = folder.json(super::BENCH)["overall"]["commands"]["systems"][0].take();
    assert_eq!(
        [&system["command_turns"], &system["non_command_turns"], &system["outcomes"]["false_accept"]],
        [20, 50, 0]
    );
    assert!(system["outcomes"]["correct"].as_u64() >= Some(17), "{}", system["outcomes"]);
}
