//! The correction layers of a `[[system]]`.

use anyhow::Result;
use misheard_correct::Layer;
use misheard_formats::Lines;

use super::system::located;
use super::table::Table;

#[derive(Default)]
pub struct Layers {
    /// In their order of rank.
    pub chosen: Vec<Layer>,
    pub script: String,
    pub context_model: Option<String>,
}

impl Layers {
    pub(super) fn read(table: &mut Table) -> Result<Self> {
        let correct = table.take("correct").map(|entry| entry.list("a list of \"script\", \"terms\" and \"context\""));
        let mut named: Vec<Layer> = correct.transpose()?.unwrap_or_default();
        let mut script = String::new();
        if let Some(entry) = table.take("script") {
            script = Lines::open(&entry.place.existing(&entry.read::<String>("a path")?)?)?.whole()?;
            named.push(Layer::Script);
        }
        if named.contains(&Layer::Script) && script.trim().is_empty() {
            return Err(table.place.fault("the script layer needs `script`, a file that is not empty"));
        }
        let context_model = table.text("context_model")?.map(|model| located(&table.place, model)).transpose()?;
        named.extend(context_model.as_ref().map(|_| Layer::Context));
        let chosen = [Layer::Script, Layer::Terms, Layer::Context].into_iter().filter(|layer| named.contains(layer));
        Ok(Self { chosen: chosen.collect(), script, context_model })
    }
}
