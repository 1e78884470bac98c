//! Further columns for rows that have no references, joined as `--meta` joins them.

use std::path::Path;

use misheard_core::Facts;

use crate::detect::Probe;
use crate::meta::Meta;
use crate::options::Role;
use crate::pair::Keys;
use crate::table::{Known, names};
use crate::{Error, InputOptions};

/// A table of further columns, held in memory.
pub struct JoinedTable(Meta);

impl JoinedTable {
    pub fn read(path: &Path, options: &InputOptions) -> Result<Self, Error> {
        Meta::read(path, options, Keys::default()).map(Self)
    }

    /// Fills in what a row does not know of itself, and returns its values in [`InputOptions::columns`].
    /// They are none where the table does not list the row.
    pub fn join(&mut self, id: &str, facts: &mut Facts) -> &[String] {
        self.0.join(id, facts)
    }
}

/// Whether `path` is a file that holds a table with the column `name`. A pipe is left unread.
pub fn has_column(path: &Path, name: &str, options: &InputOptions) -> bool {
    let known = Known::transcripts(options).and(&[name]);
    let probe = path.is_file().then(|| Probe::new(path, Role::Meta, None, &known).ok()).flatten();
    let table = probe.filter(|probe| probe.plan.format.is_table()).map(|mut probe| probe.only_table(&known));
    matches!(table, Some(Ok(table)) if names::wanted(table.columns(), name).is_some())
}
