//! Decides how each file is read: by option, else by name, else by its first lines.

mod ids;

use std::path::{Path, PathBuf};

use misheard_timed::{NotProse, TimedFormat};

use self::ids::{FirstFields, Look};
use crate::format::{is_stdin, label};
use crate::options::Role;
use crate::source::split_trn;
use crate::table::icefall::{self, Icefall};
use crate::table::{Delimited, HEADER_LINES, JsonFile, JsonLines, Known, Table, find_header, read_json};
use crate::{Error, Format, InputOptions, Lines};

/// A file with its format decided.
#[derive(Clone)]
pub(crate) struct Plan {
    pub path: PathBuf,
    pub role: Role,
    pub format: Format,
    /// True where only the first lines told the format.
    pub guessed: bool,
    /// True where Kaldi was guessed from ids that all have digits, so that a later line with none has lost its id.
    pub ids_have_digits: bool,
}

/// A file that is looked into but not yet read.
pub(crate) struct Probe {
    pub plan: Plan,
    /// Kept, since a pipe cannot be opened again.
    lines: Option<Lines>,
    /// Present while the choice between Kaldi and plain lines waits for the other files.
    first_fields: Option<FirstFields>,
    /// Why lines that are read as they stand seem to be more than speech.
    doubt: Option<NotProse>,
}

/// What opening a table gives. JSON may turn out to be no table.
pub(crate) enum Opened {
    Table(Box<dyn Table>),
    Json(String),
}

impl Probe {
    pub fn new(path: &Path, role: Role, given: Option<Format>, known: &Known) -> Result<Self, Error> {
        let named = given.or_else(|| Format::of_path(path));
        let format = named.unwrap_or(Format::Lines);
        let plan = Plan { path: path.to_owned(), role, format, guessed: named.is_none(), ids_have_digits: false };
        let mut probe = Self::again(plan);
        if matches!(format, Format::Xlsx | Format::Parquet) {
            if is_stdin(path) {
                return Err(Error::file(&label(path), format!("{format} cannot be read from a pipe; name the file")));
            }
            return Ok(probe);
        }
        let head = probe
            .lines
            .insert(if format == Format::Json { Lines::open_reply(path) } else { Lines::open(path) }?)
            .head()?;
        let plan = &mut probe.plan;
        match named {
            Some(Format::Json | Format::Jsonl) => plan.format = json_format(&head).unwrap_or(format),
            Some(Format::Tsv) if given.is_none() && is_headless_pairs(&head, known) => {
                plan.format = Format::Kaldi;
                plan.guessed = true;
            }
            Some(_) => {}
            None => {
                match json_format(&head).map_or_else(|| sniff(&ends_of(&head), known, plan), |json| Ok(Some(json)))? {
                    Some(format) => plan.format = format,
                    None => probe.first_fields = Some(FirstFields::new(&head)),
                }
            }
        }
        if matches!(probe.plan.format, Format::Lines | Format::Kaldi | Format::Document) {
            probe.doubt = misheard_timed::not_prose(&ends_of(&head).join("\n"));
        }
        match probe.doubt {
            Some(cause @ NotProse::Document(_)) if given.is_none() => Err(Error::file(&label(path), cause)),
            _ => Ok(probe),
        }
    }

    pub fn warning(&self) -> Option<String> {
        let remedy = if self.doubt == Some(NotProse::Names) {
            format!(", with {} turns", self.plan.role.format_flag())
        } else {
            String::new()
        };
        self.doubt.map(|doubt| format!("{}: {doubt}{remedy}", label(&self.plan.path)))
    }

    pub fn again(plan: Plan) -> Self {
        Self { plan, lines: None, first_fields: None, doubt: None }
    }

    pub fn lines(&mut self) -> Result<Lines, Error> {
        self.lines.take().map_or_else(|| Lines::open(&self.plan.path), Ok)
    }

    pub fn progress(&self) -> crate::Progress {
        let streams = !matches!(self.plan.format, Format::Json | Format::Document);
        self.lines.as_ref().filter(|_| streams).map(Lines::progress).unwrap_or_default()
    }

    /// Opens the file as a table; as CSV where nothing says that it is another kind.
    pub fn table(&mut self, known: &Known) -> Result<Opened, Error> {
        Ok(Opened::Table(match self.plan.format {
            #[cfg(feature = "xlsx")]
            Format::Xlsx => Box::new(crate::table::read_xlsx(&self.plan.path, known)?),
            #[cfg(not(feature = "xlsx"))]
            Format::Xlsx => return Err(self.needs_feature("xlsx")),
            #[cfg(feature = "parquet")]
            Format::Parquet => Box::new(crate::table::Parquet::open(&self.plan.path)?),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => return Err(self.needs_feature("parquet")),
            Format::Jsonl => Box::new(JsonLines::open(self.lines()?)?),
            Format::Json => match read_json(self.lines()?, known)? {
                JsonFile::Rows(grid) => Box::new(grid),
                JsonFile::Other(text) => return Ok(Opened::Json(text)),
            },
            Format::Icefall => Box::new(Icefall::new(self.lines()?)),
            Format::Tsv => Box::new(Delimited::open(self.lines()?, known, b'\t')?),
            _ => Box::new(Delimited::open(self.lines()?, known, b',')?),
        }))
    }

    #[cfg(not(all(feature = "parquet", feature = "xlsx")))]
    fn needs_feature(&self, feature: &str) -> Error {
        let remedy = format!("build with `--features {feature}`, or save it as CSV");
        Error::file(
            &label(&self.plan.path),
            format!("it needs the feature `{feature}`, which this build lacks; {remedy}"),
        )
    }

    /// The same, of a file that can only be a table.
    pub fn only_table(&mut self, known: &Known) -> Result<Box<dyn Table>, Error> {
        match self.table(known)? {
            Opened::Table(table) => Ok(table),
            Opened::Json(_) => {
                Err(Error::file(&label(&self.plan.path), "this is not a table; give an array with an object a row"))
            }
        }
    }
}

/// Opens a file that can only be a table.
pub(crate) fn open_table(path: &Path, known: &Known) -> Result<Box<dyn Table>, Error> {
    open_table_as(path, None, known)
}

pub(crate) fn open_table_as(path: &Path, format: Option<Format>, known: &Known) -> Result<Box<dyn Table>, Error> {
    Probe::new(path, Role::Meta, format, known)?.only_table(known)
}

fn filled(head: &[String]) -> impl Iterator<Item = &str> {
    head.iter().map(|line| line.trim()).filter(|line| !line.is_empty())
}

/// Tells JSON Lines from one JSON document, whatever the file is called.
fn json_format(head: &[String]) -> Option<Format> {
    let mut lines = filled(head).filter(|line| !line.starts_with("```"));
    let first = lines.next()?;
    let second = lines.next();
    if serde_json::from_str::<serde_json::Value>(first.trim_end_matches(',')).is_ok_and(|value| value.is_object()) {
        return second.map(|_| Format::Jsonl);
    }
    let start = first.chars().chain(second.unwrap_or_default().chars()).filter(|c| !c.is_whitespace());
    let start: String = start.take(2).collect();
    (start == "[{" || (first == "{" && start == "{\"")).then_some(Format::Json)
}

/// A TSV file of `id<TAB>text` with no header.
fn is_headless_pairs(head: &[String], known: &Known) -> bool {
    find_header(head, known, b'\t').is_some_and(|header| known.count(&header.names) == 0)
        && filled(head).any(|line| line.contains('\t'))
        && filled(head).all(|line| line.matches('\t').count() <= 1)
        && matches!(FirstFields::new(head).look(), Look::Ids)
}

/// The lines, with the middle cut out of long ones: a format shows at the ends of a line.
pub(crate) fn ends_of(head: &[String]) -> Vec<String> {
    const KEPT_BYTES: usize = 2048;
    let cut = |line: &String| {
        let start = line.char_indices().nth(KEPT_BYTES).map_or(line.len(), |(at, _)| at);
        let end = line.char_indices().nth_back(KEPT_BYTES).map_or(0, |(at, _)| at).max(start);
        [&line[..start], &line[end..]].concat()
    };
    head.iter().map(|line| if line.len() > 2 * KEPT_BYTES { cut(line) } else { line.clone() }).collect()
}

/// Every format but Kaldi, plain lines and well-formed JSON.
fn sniff(head: &[String], known: &Known, plan: &Plan) -> Result<Option<Format>, Error> {
    let starts_object = |line: &str| line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    if filled(head).next().is_some_and(|line| starts_object(line) && line.contains(':')) {
        return Ok(Some(Format::Json));
    }
    if filled(head).next().and_then(icefall::split).is_some() {
        return Ok(Some(Format::Icefall));
    }
    // A table's rows may start with times too, so its header comes before turns.
    let timed = misheard_timed::sniff(&(head.join("\n") + "\n"));
    if let Some(timed) = timed.filter(|&timed| timed != TimedFormat::Turns) {
        return Ok(Format::of_timed(timed));
    }
    let has_separator = head.iter().take(HEADER_LINES).any(|line| line.contains([',', '\t', ';', '|']));
    let header = has_separator.then(|| find_header(head, known, b',')).flatten();
    if let Some(header) = header.filter(|header| known.count(&header.names) >= 2) {
        // "Text, audio, and video" is a sentence.
        let all_known = known.count(&header.names) == header.names.len();
        if header.separator != b',' || all_known || !head[header.line].contains(", ") {
            return Ok(Some(if header.separator == b'\t' { Format::Tsv } else { Format::Csv }));
        }
    }
    if timed.is_some() {
        return Ok(Some(Format::Turns));
    }
    let rows = || (1..).zip(head).filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with(";;"));
    let ids: Vec<_> = rows().filter_map(|(_, line)| split_trn(line)).map(|(id, _)| id).collect();
    // "(laughs)" at the end of a line is no id.
    let marked = ids.iter().filter(|id| id.contains(|c: char| c.is_ascii_digit() || "-_".contains(c))).count();
    if marked * 2 <= rows().count() {
        return Ok(None);
    }
    match rows().find(|(_, line)| split_trn(line).is_none()) {
        None => Ok(Some(Format::Trn)),
        Some((number, _)) => {
            let flag = plan.role.format_flag();
            let cause = format!("most lines end in an (id), but not this one; correct it, or give {flag} lines");
            Err(Error::at(&label(&plan.path), number, cause))
        }
    }
}

/// Chooses between Kaldi and plain lines, for all the files that left it open.
pub(crate) fn settle(probes: &mut [&mut Probe]) -> Result<(), Error> {
    // Advice to choose between them would have the stamps or tags scored.
    let doubt = probes.iter().find(|probe| probe.doubt.is_some()).and_then(|probe| probe.warning());
    choose_kaldi_or_lines(probes).map_err(|unclear| doubt.map_or(unclear, Error::Mismatch))
}

fn choose_kaldi_or_lines(probes: &mut [&mut Probe]) -> Result<(), Error> {
    let mut open: Vec<_> = probes
        .iter_mut()
        .filter_map(|probe| Some((probe.first_fields.take().filter(|fields| !fields.is_empty())?, &mut probe.plan)))
        .collect();
    let looks: Vec<_> = open.iter().map(|(fields, _)| fields.look()).collect();
    if open.len() > 1 && open.iter().all(|(fields, _)| !fields.has_text()) {
        return Ok(());
    }
    let with_ids = looks.iter().position(|look| matches!(look, Look::Ids)).map(|index| &open[index]);
    for ((fields, plan), look) in open.iter().zip(&looks) {
        let (line, cause) = match (look, with_ids) {
            (Look::Ids, _) => continue,
            (_, Some((other, _))) if fields.is_among(other) => continue,
            (Look::Unclear(line, cause), _) => (*line, (*cause).to_owned()),
            (Look::Words, Some((_, other))) => {
                let cause = format!("the lines of {} begin with ids, but this one seems not to", label(&other.path));
                (fields.first_without_id(), cause)
            }
            (Look::Words, None) => match fields.first_moved_from(&open[0].0) {
                Some(line) => {
                    (line, "the files' lines begin with the same words in another order, as ids would".into())
                }
                None => continue,
            },
        };
        let remedy = "give --format kaldi if every line begins with an id, or --format lines if none does \
                      (--hyp-format if the hypotheses differ)";
        return Err(Error::at(&label(&plan.path), line, format!("{cause}; {remedy}")));
    }
    if with_ids.is_some() {
        for (fields, plan) in &mut open {
            plan.format = Format::Kaldi;
            plan.ids_have_digits = fields.all_have_digits();
        }
    }
    Ok(())
}

/// Refuses options that no file could use, since ignoring them would score other text than was meant.
pub(crate) fn check_column_options(plan: &Plan, options: &InputOptions) -> Result<(), Error> {
    if plan.role == Role::Both && !plan.format.is_table() {
        let cause = "a single file must be a table with both sides, references and hypotheses; \
                     otherwise give two files, as in misheard score REF HYP";
        return Err(Error::file(&label(&plan.path), cause));
    }
    let (names, flag) = match plan.role {
        Role::Hypothesis => (&options.hyp_columns, "--hyp-column"),
        _ => (&options.ref_columns, "--ref-column"),
    };
    let is_for_others = plan.role == Role::Hypothesis && options.spreads_hyp_columns;
    if !plan.format.is_table() && !names.is_empty() && !is_for_others {
        let format = plan.format;
        let remedy = plan.role.format_flag();
        let cause = format!("{flag} needs a table, and this is read as {format}; if it is a table, give {remedy}");
        return Err(Error::file(&label(&plan.path), cause));
    }
    Ok(())
}
