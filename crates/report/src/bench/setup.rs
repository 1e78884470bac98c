//! What differs between the systems that are compared.

use misheard_core::bench::Difference;

use crate::layout::{Block, Cell, Section, Table};
use crate::words::name;

pub(super) fn differences(differences: &[Difference]) -> Option<Section> {
    let block = match differences.first() {
        None => Block::Text("Nothing that was recorded differs.".into()),
        Some(first) => {
            let head = ["setting".to_owned()].into_iter().chain(first.values.iter().map(|value| name(&value.0)));
            let row = |Difference { what, values }: &Difference| {
                let values = values.iter().map(|value| value.1.as_deref().map_or("–", short));
                [&**what].into_iter().chain(values).map(Cell::name).collect()
            };
            Block::Table(Table::new(head, differences.iter().map(row)))
        }
    };
    Section::of("What differs", [vec![block].into()])
}

/// A commit is known by its start.
fn short(value: &str) -> &str {
    if value.len() == 40 && value.bytes().all(|byte| byte.is_ascii_hexdigit()) { &value[..12] } else { value }
}
