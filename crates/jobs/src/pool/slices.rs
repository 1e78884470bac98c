//! The slices that one `--by` makes of some clips.

use std::collections::BTreeMap;

use misheard_core::{GroupedColumn, Period};
use misheard_options::crossed;
use misheard_sampling::Strata;

use super::PoolError;

/// The columns that any of `by` names, each once.
pub(crate) fn columns_of(by: &[String]) -> Vec<String> {
    misheard_core::Settings { slices: crossed(by), ..Default::default() }.columns()
}

pub(crate) struct Slicing {
    pub name: String,
    pub values: Vec<String>,
    pub strata: Strata,
    /// Where it is of one column of dates: their period, and the number of each slice's.
    pub periods: Option<(Period, Vec<Option<u32>>)>,
    pub warnings: Vec<String>,
}

impl Slicing {
    /// `cells` gives each clip's value in a column, if the column is there.
    pub fn new<'a>(by: &str, cells: impl Fn(&str) -> Option<Vec<&'a str>>) -> Result<Self, PoolError> {
        let names = crossed(&[by.to_owned()]).concat();
        let column = |by: &String| {
            let (name, _) = Period::split(by);
            cells(name).map(|cells| GroupedColumn::new(by, &cells)).ok_or_else(|| PoolError::NoColumn(name.into()))
        };
        let columns = names.iter().map(column).collect::<Result<Vec<_>, _>>()?;
        let mut slices = BTreeMap::<_, Vec<usize>>::new();
        for clip in 0..columns[0].label_of_row.len() {
            let labels = columns.iter().map(|column| &column.labels[column.label_of_row[clip] as usize]);
            slices.entry(Vec::from_iter(labels)).or_default().push(clip);
        }
        let period = columns[0].period.filter(|_| columns.len() == 1);
        let numbers = || slices.keys().map(|labels| labels[0].0.map(|number| number as u32)).collect();
        let values = slices.keys().map(|labels| Vec::from_iter(labels.iter().map(|label| label.1.as_str())).join(", "));
        Ok(Self {
            name: names.join(","),
            values: values.collect(),
            periods: period.map(|period| (period, numbers())),
            warnings: columns.iter().flat_map(|column| column.warnings.clone()).collect(),
            strata: Strata { members: slices.into_values().collect() },
        })
    }

    /// For each slice, the places in `clips` of those that it holds.
    pub fn among(&self, clips: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let places: foldhash::HashMap<usize, usize> = clips.zip(0..).collect();
        let held = |clips: &Vec<usize>| clips.iter().filter_map(|clip| places.get(clip).copied()).collect();
        self.strata.members.iter().map(held).collect()
    }
}
