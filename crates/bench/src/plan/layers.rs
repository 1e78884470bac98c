//! The correction layers of a `[[system]]`.

use misheard_correct::Layer;
use misheard_formats::Lines;

use super::keys::SystemKeys;
use super::system::located;
use super::table::Table;
use crate::Result;

#[derive(Default)]
pub struct Layers {
    /// In their order of rank.
    pub chosen: Vec<Layer>,
    pub script: String,
    pub context_model: Option<String>,
}

impl Layers {
    pub(super) fn read(keys: &SystemKeys, table: &Table) -> Result<Self> {
        let mut named = keys.correct.clone();
        let mut script = String::new();
        if let Some(path) = &keys.script {
            script = Lines::open(&table.at("script").existing(path)?)?.whole()?;
            named.push(Layer::Script);
        }
        if named.contains(&Layer::Script) && script.trim().is_empty() {
            return Err(table.location.error("the script layer needs `script`, a file that is not empty"));
        }
        let context_model = keys.context_model.clone().map(|model| located(&table.location, model)).transpose()?;
        named.extend(context_model.as_ref().map(|_| Layer::Context));
        let chosen = [Layer::Script, Layer::Terms, Layer::Context].into_iter().filter(|layer| named.contains(layer));
        Ok(Self { chosen: chosen.collect(), script, context_model })
    }
}
