//! The manual's lists of flags and plan keys are made from their declarations.
//!
//! `UPDATE=1 cargo test -p misheard-cli reference_pages` writes them anew.

mod options;
mod plan_keys;

/// A help text as its sentences, and the default that it ends with, if any.
fn without_default(help: &str) -> (String, Option<&str>) {
    let help = help.trim_end_matches('.');
    match help.strip_suffix(']').and_then(|help| help.split_once(" [default: ")) {
        Some((text, default)) => (format!("{text}."), Some(default)),
        None => (format!("{help}."), None),
    }
}

/// Puts flags in code spans, where Markdown leaves their dashes alone.
fn markdown(text: &str) -> String {
    let with_flag = |word: &str| {
        let flag = word.trim_end_matches([',', '.', ';', ')']);
        if flag.starts_with("--") { format!("`{flag}`{}", &word[flag.len()..]) } else { word.to_owned() }
    };
    let prose = |part: &str| Vec::from_iter(part.split(' ').map(with_flag)).join(" ");
    let parts = text.split('`').enumerate().map(|(at, part)| if at % 2 == 0 { prose(part) } else { part.to_owned() });
    Vec::from_iter(parts).join("`")
}

fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", Vec::from_iter(cells.iter().map(|cell| markdown(cell).replace('|', "\\|"))).join(" | "))
    };
    format!(
        "| {} |\n{}|\n{}",
        head.join(" | "),
        "|---".repeat(head.len()),
        String::from_iter(rows.into_iter().map(line))
    )
}

fn in_code<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}
