//! `docs/reference/plan-keys.md`.

use std::fmt::Write;

use misheard_jobs::bench::{KeyGroup, key_groups};
use misheard_jobs::transcribe::TranscriberOptions;
use misheard_options::{Key, PlanOptions, RuleOptions, keys};

use super::{in_code, table, without_default};

const HEAD: &str = "# Plan keys

<!-- Generated. Edit crates/bench/src/plan/keys.rs, then run: UPDATE=1 cargo test -p misheard-cli reference_pages -->

A plan is a TOML file that tells `misheard bench` which systems to run, on which audio, and under which conditions.
[Run a bench](../how-to/run-a-bench.md) has an example. Paths are relative to the plan's folder, and may contain `~` and
`${VARIABLE}`.
";
/// Each section's heading and introduction, and the groups of keys in its table.
const SECTIONS: [(&str, &str, &[&str]); 12] = [
    ("## Top-level keys", "These go above the plan's first table.", &["TopKeys"]),
    (
        "## Systems",
        "Each `[[system]]` table describes one system. Its kind is set by one of `model`, `worker`, `transformers`, \
         `vendor`,\n`url`, `command` and `outputs`, and each kind has the further keys of its section below. `--system` \
         takes the same keys\non one line.",
        &["SystemKeys"],
    ),
    (
        "### Local models",
        "A system with `model`, and no key of another kind, is run by misheard itself.",
        &["LocalKeys"],
    ),
    ("### Workers", "These apply to a system with `worker` or `transformers`.", &["WorkerKeys"]),
    ("### Transformers models", "These apply to a system with `transformers`.", &["TransformersKeys"]),
    (
        "### Vendors",
        "These apply to a system with `vendor`. [Vendors](vendors.md) has each one's defaults.",
        &["VendorKeys"],
    ),
    ("### Servers", "These apply to a system with `url` and no `vendor`.", &["ServerKeys"]),
    ("### Commands", "This applies to a system with `command`.", &["ProgramKeys"]),
    ("### Stored outputs", "These apply to a system with `outputs`.", &["StoredKeys"]),
    (
        "## Conditions",
        "Each `[[condition]]` table describes a change to the audio, and the first is the baseline for the others. A \
         condition with\nno effect is clean, and a plan with no condition has only that one. Effects are applied in the \
         order of this table.",
        &["ConditionKeys"],
    ),
    (
        "## Sweep",
        "A `[sweep]` table runs local models at several thresholds of voice detection, to show how deletions trade \
         against\ninsertions.",
        &["SweepKeys", "ChoiceKeys"],
    ),
    (
        "## Latency",
        "A `[latency]` table also runs local models as a stream, and checks every system against a budget.",
        &["LatencyKeys", "ChoiceKeys"],
    ),
];

fn rows(group: &KeyGroup) -> impl Iterator<Item = Vec<String>> {
    group.keys.iter().map(|[name, value, help]| {
        let (meaning, default) = without_default(help);
        vec![format!("`{name}`"), meaning, value.clone(), default.unwrap_or_default().to_owned()]
    })
}

/// The keys of a group's table that are options of a command, and are described there.
fn options_of(group: &str) -> String {
    let of = |command: &str, keys: &[&Key]| {
        format!("- of [`{command}`](options.md#{command}): {}\n", in_code(keys.iter().map(|key| key.name())))
    };
    let list = match group {
        "TopKeys" => {
            let rules = keys::<RuleOptions>();
            let all = PlanOptions::keys();
            let (of_commands, of_score): (Vec<_>, Vec<_>) =
                all.iter().partition(|key| rules.iter().any(|rule| rule.name() == key.name()));
            of("score", &of_score) + &of("commands", &of_commands)
        }
        "LocalKeys" => {
            // Those that pick a channel or a track have no heading, and belong to the set.
            let all = keys::<TranscriberOptions>();
            of("transcribe", &Vec::from_iter(all.iter().filter(|key| key.flag().get_help_heading().is_some())))
        }
        _ => return String::new(),
    };
    format!(
        "\nThese options are keys here too, with `_` in place of `-`. A list stands for a repeated option.\n\n{list}"
    )
}

#[test]
fn the_page_of_plan_keys_is_what_is_declared() {
    let groups = key_groups();
    for KeyGroup { name, .. } in &groups {
        assert!(SECTIONS.iter().any(|section| section.2.contains(name)), "{name} has no section");
    }
    let mut page = HEAD.to_owned();
    for (heading, introduction, names) in SECTIONS {
        let own = names.iter().map(|&name| groups.iter().find(|group| group.name == name).unwrap());
        let table = table(&["Key", "Meaning", "Value", "Default"], own.flat_map(rows));
        write!(page, "\n{heading}\n\n{introduction}\n\n{table}{}", options_of(names[0])).unwrap();
    }
    crate::assert_generated("docs/reference/plan-keys.md", &page);
}
