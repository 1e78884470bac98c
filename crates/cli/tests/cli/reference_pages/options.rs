//! `docs/reference/options.md`.

use std::fmt::Write;

use clap::{Arg, Command};

use super::{in_code, markdown, table, without_default};

const PAGE: &str = "docs/reference/options.md";
const HEAD: &str = "# Commands and options

<!-- Generated. Edit the help in the source, then run: UPDATE=1 cargo test -p misheard-cli reference_pages -->

This page has the text of `misheard COMMAND --help`, which also shows examples. Options that several commands share are
listed once, under [Shared options](#shared-options). Every command takes these two:

";
/// Python declares this command's options, and `python/tests/test_train_options.py` writes the page from here on.
const TRAIN: &str = "\n## train\n";
const COLUMNS: [&str; 3] = ["Option", "Meaning", "Default"];

/// An option, and the commands that declare it alike.
struct Row {
    heading: Option<String>,
    cells: Vec<String>,
    commands: Vec<String>,
}

impl Row {
    fn shared_under(&self) -> Option<&str> {
        self.heading.as_deref().filter(|_| self.commands.len() > 1)
    }
}

fn cells(option: &Arg) -> Vec<String> {
    let takes_values = option.get_action().takes_values();
    let value = option.get_value_names().map_or(option.get_id().as_str().to_uppercase(), |names| names[0].to_string());
    let flag = option
        .get_long()
        .map(|long| format!("{}--{long}", option.get_short().map_or(String::new(), |it| format!("-{it}, "))));
    let name = Vec::from_iter(flag.into_iter().chain(takes_values.then_some(value))).join(" ");

    let help = option.get_help().unwrap_or_else(|| panic!("{name} has no help")).to_string();
    let (mut meaning, described) = without_default(&help);
    let choices =
        if takes_values && !option.is_hide_possible_values_set() { option.get_possible_values() } else { Vec::new() };
    if choices.iter().any(|choice| !help.contains(&format!("`{}`", choice.get_name()))) {
        write!(meaning, " The choices are {}.", in_code(choices.iter().map(|choice| choice.get_name()))).unwrap();
    }
    let declared = option.get_default_values().first().filter(|value| takes_values && !value.is_empty());
    let default = declared.map(|value| format!("`{}`", value.display())).or(described.map(str::to_owned));
    let default = default.unwrap_or_else(|| if option.is_required_set() { "required" } else { "" }.into());
    vec![format!("`{name}`"), meaning, default]
}

fn rows(commands: &[&Command]) -> Vec<Row> {
    let mut rows = Vec::<Row>::new();
    for command in commands {
        for option in command.get_arguments() {
            let heading = option.get_help_heading().map(str::to_owned);
            let cells = cells(option);
            let name = command.get_name().to_owned();
            match rows.iter_mut().find(|row| heading.is_some() && row.heading == heading && row.cells == cells) {
                Some(row) => row.commands.push(name),
                None => rows.push(Row { heading, cells, commands: vec![name] }),
            }
        }
    }
    rows
}

fn link(heading: &str) -> String {
    format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-"))
}

fn headings<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<&'a str> {
    let mut headings = Vec::new();
    for heading in rows.filter_map(Row::shared_under) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    headings
}

/// `built` is the whole program with its global options passed down, which a line of usage needs.
fn of_command(command: &Command, built: &mut Command, rows: &[Row]) -> String {
    let name = command.get_name();
    let usage = built.find_subcommand_mut(name).unwrap().render_usage().to_string();
    let usage = Vec::from_iter(usage.trim_start_matches("Usage:").lines().map(str::trim)).join("\n");
    let about = markdown(&command.get_about().unwrap().to_string());
    let own = || rows.iter().filter(|row| row.commands.iter().any(|command| command == name));
    let table = table(&COLUMNS, own().filter(|row| row.shared_under().is_none()).map(|row| row.cells.clone()));
    let shared = Vec::from_iter(headings(own()).into_iter().map(link)).join(", ");
    let shared = if shared.is_empty() { shared } else { format!("\nIt also takes shared options: {shared}.\n") };
    format!("\n## {name}\n\n{about}.\n\n```text\n{usage}\n```\n\n{table}{shared}")
}

fn shared(heading: &str, rows: &[Row]) -> String {
    let rows = Vec::from_iter(rows.iter().filter(|row| row.shared_under() == Some(heading)));
    let commands = |row: &Row| in_code(row.commands.iter().map(String::as_str));
    let body = if rows.iter().all(|row| row.commands == rows[0].commands) {
        format!(
            "These apply to {}.\n\n{}",
            commands(rows[0]),
            table(&COLUMNS, rows.iter().map(|row| row.cells.clone()))
        )
    } else {
        let cells = rows.iter().map(|row| [row.cells.clone(), vec![commands(row)]].concat());
        table(&[&COLUMNS[..], &["Commands"]].concat(), cells)
    };
    format!("\n### {heading}\n\n{body}")
}

#[test]
fn the_page_of_options_is_what_is_declared() {
    let program = misheard_cli::declaration();
    let commands = Vec::from_iter(program.get_subcommands().filter(|command| command.get_name() != "train"));
    let rows = rows(&commands);
    let mut built = program.clone();
    built.build();
    let mut page = HEAD.to_owned() + &table(&COLUMNS, program.get_arguments().map(cells));
    page.extend(commands.iter().map(|command| of_command(command, &mut built, &rows)));
    page += "\n## Shared options\n";
    page.extend(headings(rows.iter()).into_iter().map(|heading| shared(heading, &rows)));

    let committed = std::fs::read_to_string(format!("{}/../../{PAGE}", env!("CARGO_MANIFEST_DIR"))).unwrap_or_default();
    page += TRAIN;
    page += committed.replace("\r\n", "\n").split_once(TRAIN).map_or("", |(_, of_python)| of_python);
    crate::assert_generated(PAGE, &page);
}
