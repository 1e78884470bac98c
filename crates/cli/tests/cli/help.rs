//! What the binary says of itself, and what the library stands on.

use std::process::Command;

use crate::Folder;

fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.printed("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = Vec::from_iter(names.filter(|name| !["", "help"].contains(name)).map(str::to_owned));
    assert!(names.contains(&"score".into()) && names.contains(&"completions".into()), "{help}");
    names
}

#[test]
fn the_help_of_every_command_has_an_example_of_it() {
    let folder = Folder::with(&[]);
    for name in commands(&folder) {
        let help = folder.printed(&format!("{name} --help"));
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("misheard {name}")), "{help}");
    }
}

#[test]
fn each_shell_completes_every_command() {
    let folder = Folder::with(&[]);
    let commands = commands(&folder);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.printed(&format!("completions {shell}"));
        assert!(script.contains("fail-above") && commands.iter().all(|name| script.contains(name)), "{shell}");
    }
}

#[test]
fn the_scoring_library_builds_without_the_engine_or_the_server() {
    let tree = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args("tree --offline --package misheard --edges normal,build --prefix none".split(' '))
        .output()
        .unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    let crates = std::collections::BTreeSet::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
    let ours = Vec::from_iter(crates.iter().copied().filter(|name| name.starts_with("misheard")));
    assert_eq!(ours, ["misheard", "misheard-align", "misheard-core", "misheard-words"]);
    for heavy in ["axum", "hf-hub", "rusqlite", "symphonia", "tokenizers", "tokio"] {
        assert!(!crates.contains(heavy), "{heavy}");
    }
}
