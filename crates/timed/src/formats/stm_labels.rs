//! STM's labels, such as `<O,F,WA>`, and the comments that declare them.

use std::collections::{HashMap, HashSet};

use super::lines;

struct Category {
    title: String,
    /// The short title of each label, by its id in lower case.
    labels: HashMap<String, String>,
}

#[derive(Default)]
pub(super) struct Labels {
    categories: Vec<Category>,
    /// Ids that are declared, or that occur in a list with commas.
    known: HashSet<String>,
    /// Ids that every labelled segment has, such as "overall".
    universal: HashSet<String>,
    /// Bracketed words that occur inside a text.
    words: HashSet<String>,
    /// Whether an unknown `<x>` in the label's place is a label.
    undeclared: bool,
}

impl Labels {
    /// `texts` holds what follows the times in each segment.
    pub fn new(file: &str, texts: &[&str]) -> Self {
        let mut labels = Self::default();
        lines(file).filter_map(|(_, line)| line.strip_prefix(";;")).for_each(|comment| labels.declare(comment));
        let firsts: Vec<_> = texts.iter().filter_map(|text| bracketed(text)).collect();
        let with_text = texts.iter().filter(|text| !text.is_empty()).count();
        labels.undeclared = labels.known.is_empty() && firsts.len() * 2 > with_text;
        labels.known.extend(firsts.iter().filter(|first| first.contains(',')).flat_map(|first| ids(first)));
        let inside = texts.iter().flat_map(|text| text.split_whitespace().skip(1)).filter_map(bracketed);
        labels.words = inside.chain(["<unk>"]).map(str::to_lowercase).collect();
        let used = firsts.iter().filter(|first| labels.is_label(first)).map(|label| ids(label).collect());
        labels.universal = used.reduce(|all: HashSet<_>, next| &all & &next).unwrap_or_default();
        labels
    }

    /// The label, which may be empty, and the text after it.
    pub fn split<'a>(&self, rest: &'a str) -> (&'a str, &'a str) {
        rest.split_at(bracketed(rest).filter(|first| self.is_label(first)).map_or(0, str::len))
    }

    pub fn columns(&self, label: &str) -> Vec<(String, String)> {
        let by_category = self.categories.iter().filter(|category| !category.title.is_empty()).map(|category| {
            let mut found: Vec<_> = ids(label).filter(|id| category.labels.contains_key(id)).collect();
            if found.iter().any(|id| !self.universal.contains(id)) {
                found.retain(|id| !self.universal.contains(id));
            }
            let titles: Vec<_> = found.iter().map(|id| category.labels[id].as_str()).collect();
            (category.title.clone(), titles.join(" + "))
        });
        by_category.chain([("label".to_owned(), label.to_owned())]).collect()
    }

    fn is_label(&self, first: &str) -> bool {
        ids(first).all(|id| self.known.contains(&id)) || self.undeclared && !self.words.contains(&first.to_lowercase())
    }

    fn declare(&mut self, comment: &str) {
        let mut parts = comment.split('"').map(str::trim);
        let (Some(keyword), Some(id), Some(title)) = (parts.next(), parts.next(), parts.nth(1)) else { return };
        if keyword.eq_ignore_ascii_case("CATEGORY") {
            let names = self.categories.iter().map(|category| category.title.as_str());
            let taken = !title.is_empty() && names.chain(["label", "channel"]).any(|n| n.eq_ignore_ascii_case(title));
            let title = if taken { format!("{title} {id}") } else { title.to_owned() };
            self.categories.push(Category { title, labels: HashMap::new() });
        } else if keyword.eq_ignore_ascii_case("LABEL") {
            self.known.insert(id.to_lowercase());
            if let Some(category) = self.categories.last_mut() {
                category.labels.insert(id.to_lowercase(), if title.is_empty() { id } else { title }.to_owned());
            }
        }
    }
}

/// The `<…>` that a text starts with. Only a list may have spaces in it.
fn bracketed(text: &str) -> Option<&str> {
    let first = &text[..text.strip_prefix('<')?.find('>')? + 2];
    first.split(',').all(|id| !id.trim().contains(char::is_whitespace)).then_some(first)
}

fn ids(label: &str) -> impl Iterator<Item = String> {
    label.trim_matches(['<', '>']).split(',').map(|id| id.trim().to_lowercase()).filter(|id| !id.is_empty())
}
