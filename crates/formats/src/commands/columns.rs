//! Which column of a table of commands holds what.

use misheard_core::commands::Moment;

use super::TurnError;
use crate::InputOptions;
use crate::options::Role;
use crate::source::{FactColumns, Layout, given};
use crate::table::Known;
use crate::table::names::{self, Names, fold};

const LABEL_INTENT: Names =
    &["expectedintent", "trueintent", "goldintent", "refintent", "intent", "intentname", "command"];
const PREDICTED_INTENT: Names = &["predictedintent", "predintent", "intent", "intentname", "command"];
const LABEL_SLOTS: Names = &["expectedslots", "slots", "entities"];
const PREDICTED_SLOTS: Names = &["predictedslots", "predslots", "slots", "entities"];
const PREDICTED_TEXT: Names = &["hypothesis", "hyp", "hyptext", "predtext", "predictedtext", "asr", "asrtext"];
const OPTIONAL: Names = &["optionalslots", "optional"];
const CONFIDENCE: Names = &["confidence", "intentconfidence", "conf", "probability"];
const DECISION: Names = &["decision"];

pub(super) fn known(options: &InputOptions) -> Known {
    Known::transcripts(options).and(&[LABEL_INTENT, PREDICTED_INTENT, LABEL_SLOTS, CONFIDENCE, DECISION].concat())
}

pub(super) fn has_predicted_intent(columns: &[String]) -> bool {
    let has = |wanted: Names| names::first(columns, wanted).is_some();
    has(PREDICTED_INTENT) || (has(&["scenario"]) && has(&["action"]) && has(&["entities"]))
}

pub(super) enum Intent {
    Column(usize),
    /// SLURP's scorer joins `scenario` and `action`. Its `intent` column says otherwise in some rows.
    Joined([usize; 2]),
}

/// A time's column, and how many of its units make a second.
pub(super) struct TimeColumn {
    pub moment: Moment,
    pub column: usize,
    pub per_second: f64,
}

pub(super) struct Columns {
    pub id: Layout,
    pub intent: Intent,
    pub text: Option<usize>,
    /// All slots in one cell.
    pub slots: Option<usize>,
    /// Columns such as `slot_distance`, with the slot's name.
    pub slot_columns: Vec<(usize, String)>,
    pub optional: Option<usize>,
    pub confidence: Option<usize>,
    pub decision: Option<usize>,
    pub times: Vec<TimeColumn>,
    /// SLURP's labels list a sentence's recordings, and give slots as spans of its tokens.
    pub recordings: Option<usize>,
    pub tokens: Option<usize>,
    pub facts: FactColumns,
    /// The columns with no other use here, which may be slots.
    pub bare: Vec<usize>,
}

impl Columns {
    pub fn find(columns: &[String], role: Role, options: &InputOptions) -> Result<Self, TurnError> {
        let is_label = role == Role::Reference;
        let first = |names: Names| only(columns, names);
        let intent = match (first(&["scenario"])?, first(&["action"])?, first(&["entities"])?) {
            (Some(scenario), Some(action), Some(_)) => Intent::Joined([scenario, action]),
            _ => Intent::Column(first(if is_label { LABEL_INTENT } else { PREDICTED_INTENT })?.ok_or_else(|| {
                let remedy = if is_label { "" } else { "; for transcripts give --grammar" };
                TurnError::NoIntentColumn { remedy, columns: names::list(columns) }
            })?),
        };
        let is_slurp = is_label && matches!(intent, Intent::Joined(_));
        let recordings = first(&["recordings"])?.filter(|_| is_slurp && options.id_column.is_none());
        let mut id = Layout::find(columns, Role::Meta, options)?;
        if let Some(name) = options.id_column.as_ref().filter(|_| is_label) {
            given(columns, name, "--id-column")?;
        }
        if recordings.is_some() || id.id.is_none() {
            id.id = first(&["slurpid"])?.or(id.id);
            id.id_is_audio = false;
        }
        if id.id.is_none() {
            return Err(TurnError::NoIdColumn(names::list(columns)));
        }
        let (chosen, flag, usual) = if is_label {
            (&options.ref_columns, "--ref-column", names::REFERENCE)
        } else {
            (&options.hyp_columns, "--hyp-column", PREDICTED_TEXT)
        };
        let own_text = match &chosen[..] {
            [] => first(usual)?,
            [name] => Some(given(columns, name, flag)?),
            _ => return Err(TurnError::SeveralTexts(flag)),
        };
        let mut found = Self {
            id,
            intent,
            text: own_text.or(first(names::TEXT)?).or(first(&["utterance"])?),
            slots: first(if is_label { LABEL_SLOTS } else { PREDICTED_SLOTS })?,
            slot_columns: (0..).zip(columns).filter_map(|(at, name)| Some((at, slot_name(name)?.to_owned()))).collect(),
            optional: first(OPTIONAL)?.filter(|_| is_label),
            confidence: first(CONFIDENCE)?.filter(|_| !is_label),
            decision: first(DECISION)?.filter(|_| !is_label),
            times: time_columns(columns),
            recordings,
            tokens: first(&["tokens"])?.filter(|_| is_slurp),
            facts: FactColumns::find(columns, options),
            bare: Vec::new(),
        };
        if !found.names_its_slots() {
            let Self { id, text, optional, confidence, decision, facts, times, .. } = &found;
            let mut used = vec![id.id, *text, *optional, *confidence, *decision, facts.audio, facts.segments];
            used.extend(times.iter().map(|time| time.column).chain(found.intent_columns().iter().copied()).map(Some));
            found.bare =
                (0..columns.len()).filter(|&at| !used.contains(&Some(at)) && !columns[at].is_empty()).collect();
        }
        Ok(found)
    }

    pub fn names_its_slots(&self) -> bool {
        self.slots.is_some() || !self.slot_columns.is_empty()
    }

    fn intent_columns(&self) -> &[usize] {
        match &self.intent {
            Intent::Column(column) => std::slice::from_ref(column),
            Intent::Joined(columns) => columns,
        }
    }

    /// Which columns are read, in words.
    pub fn describe(&self, columns: &[String]) -> String {
        let slots = Vec::from_iter(self.slots.into_iter().chain(self.slot_columns.iter().map(|slot| slot.0)));
        let id = self.recordings.or(self.id.id);
        let parts = [
            ("id", id.as_slice()),
            ("intent", self.intent_columns()),
            ("slots", &slots),
            ("text", self.text.as_slice()),
        ];
        let parts = parts.iter().filter(|(_, found)| !found.is_empty());
        let parts = parts.map(|(what, found)| format!("{what}: {}", names::list(found.iter().map(|&at| &columns[at]))));
        Vec::from_iter(parts).join("; ")
    }
}

/// The column with the likeliest of the names, which must not be there twice.
fn only(columns: &[String], wanted: Names) -> Result<Option<usize>, TurnError> {
    match names::first(columns, wanted) {
        Some(at) if names::all(columns, &[&fold(&columns[at])]).len() > 1 => {
            Err(TurnError::RepeatedColumn(columns[at].clone()))
        }
        found => Ok(found),
    }
}

/// `distance`, of `slot_distance`, `slots.distance` or `Slot: distance`.
fn slot_name(column: &str) -> Option<&str> {
    let is_separator = |c: char| "_.:- ".contains(c);
    let (prefix, name) = column.split_once(is_separator)?;
    let name = name.trim_start_matches(is_separator);
    (["slot", "slots"].contains(&fold(prefix).as_str()) && !name.is_empty()).then_some(name)
}

pub(super) fn time_columns(columns: &[String]) -> Vec<TimeColumn> {
    let find = |moment: Moment| {
        [("", 1.0), ("s", 1.0), ("ms", 1000.0)].into_iter().find_map(|(unit, per_second)| {
            let name = fold(&format!("{moment}{unit}"));
            Some(TimeColumn { moment, column: columns.iter().position(|column| fold(column) == name)?, per_second })
        })
    };
    Moment::STARTS.into_iter().chain(Moment::ENDS).filter_map(find).collect()
}

/// A warning for a time that does not say what it measures.
pub(super) fn unnamed_latency(columns: &[String]) -> Option<String> {
    let column = columns.iter().find(|column| fold(column).contains("latency"))?;
    time_columns(columns).is_empty().then(|| {
        format!(
            "{column} is not read, since it names no start and end; give speech_start or audio_arrival, \
            and transcript_ready, intent_ready or decision_ready"
        )
    })
}
