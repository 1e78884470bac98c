//! Rows of toolkits that keep the text deep inside: lhotse's cuts and Label Studio's tasks.

use serde_json::{Map, Value};

use super::names::{self, fold};

type Row = Map<String, Value>;

/// Gives such a row the usual columns, and leaves any other as it is.
pub(super) fn flatten(row: &mut Row) {
    // Each of these rows has a list, so most others cost no look-up.
    if !row.values().any(Value::is_array) {
        return;
    }
    if row.get("type").and_then(Value::as_str).is_some_and(|kind| kind.ends_with("Cut"))
        || row.contains_key("supervisions")
    {
        lhotse_cut(row);
    } else if row.get("data").is_some_and(Value::is_object) && row.get("annotations").is_some_and(Value::is_array) {
        label_studio_task(row);
    } else if row.contains_key("annotation_id") {
        label_studio_min(row);
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The texts in order of their starts, as one.
fn in_order(mut texts: Vec<(f64, &Value)>) -> Value {
    texts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let lines =
        texts.iter().flat_map(|(_, text)| if text.is_array() { items(text) } else { std::slice::from_ref(*text) });
    Vec::from_iter(lines.filter_map(Value::as_str)).join(" ").into()
}

fn seconds(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn lhotse_cut(row: &mut Row) {
    let cut = Value::Object(row.clone());
    let mut supervisions = Vec::new();
    gather_supervisions(&cut, 0.0, &mut supervisions);
    let mut set = |name: &str, value: Value| _ = row.entry(name).or_insert(value);
    // A cut with no supervision is silence, and one whose supervisions have no text was not transcribed.
    if supervisions.is_empty() || supervisions.iter().any(|(_, one)| one["text"].is_string()) {
        set("text", in_order(supervisions.iter().map(|&(start, one)| (start, &one["text"])).collect()));
    }
    for name in ["speaker", "language", "gender"] {
        let first = supervisions.first().map_or(&Value::Null, |(_, first)| &first[name]);
        if !first.is_null() && supervisions.iter().all(|(_, other)| other[name] == *first) {
            set(name, first.clone());
        }
    }
    if let [source] = items(&cut["recording"]["sources"])
        && source["type"] == "file"
    {
        set("audio_filepath", source["source"].clone());
        set("offset", cut["start"].clone());
    }
    if cut["recording"].is_object() {
        row.insert("recording".into(), cut["recording"]["id"].clone());
    }
}

/// A mixed cut has tracks, each with a cut of its own.
fn gather_supervisions<'a>(cut: &'a Value, offset: f64, found: &mut Vec<(f64, &'a Value)>) {
    found.extend(items(&cut["supervisions"]).iter().map(|one| (offset + seconds(&one["start"]), one)));
    items(&cut["tracks"])
        .iter()
        .for_each(|track| gather_supervisions(&track["cut"], offset + seconds(&track["offset"]), found));
}

/// Each annotation of the full export is one right reading.
fn label_studio_task(row: &mut Row) {
    let kept = items(&row["annotations"]).iter().filter(|annotation| annotation["was_cancelled"] != true);
    let reading = |annotation: &Value| {
        let areas = Vec::from_iter(items(&annotation["result"]).iter().filter(|result| result["type"] == "textarea"));
        // A form may have a box for comments too.
        let is_text = |area: &&&Value| area["from_name"].as_str().is_some_and(is_text_column);
        let control = areas.iter().find(is_text).or(areas.first()).map(|area| &area["from_name"]);
        let own = areas.iter().filter(|area| Some(&area["from_name"]) == control);
        in_order(own.map(|area| (seconds(&area["value"]["start"]), &area["value"]["text"])).collect())
    };
    let mut readings = Vec::from_iter(kept.map(reading));
    let text = if readings.len() > 1 { Value::Array(readings) } else { readings.pop().unwrap_or_default() };
    // What the task was given to show, such as a draft, is no reference.
    let is_fact = |(name, _): &(String, Value)| name != "id" && !is_text_column(name);
    let data = row["data"].as_object().cloned().unwrap_or_default();
    let id = row.remove("id").map(|id| ("id".to_owned(), id));
    *row = id.into_iter().chain(data.into_iter().filter(is_fact)).chain([("transcription".to_owned(), text)]).collect();
}

/// JSON-MIN lists a text for each region, and the regions beside them, both in the order in which they were drawn.
fn label_studio_min(row: &mut Row) {
    let is_regions = |value: &&Value| value[0].get("start").is_some();
    let starts = Vec::from_iter(
        row.values().find(is_regions).map_or(&[][..], items).iter().map(|region| seconds(&region["start"])),
    );
    for (_, value) in row.iter_mut().filter(|(name, value)| value.is_array() && is_text_column(name)) {
        let texts = items(value);
        let start = |at: usize| if starts.len() == texts.len() { starts[at] } else { 0.0 };
        *value = in_order(texts.iter().enumerate().map(|(at, text)| (start(at), text)).collect());
    }
}

fn is_text_column(name: &str) -> bool {
    [names::TEXT, names::REFERENCE].concat().contains(&fold(name).as_str())
}
