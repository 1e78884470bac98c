//! What made the figures, and the check that one thing did.

use std::collections::{BTreeMap, BTreeSet};

use misheard_core::bench::{Setup, differences};
use misheard_correct::Layer;
use misheard_systems::{Mode, setup_of};

use super::Evaluator;
use crate::folder::Folder;
use crate::plan::{Kind, PlannedSystem};
use crate::{Error, Result, digest};

/// Processors of several kinds may share a run. Their words can differ a little.
const KERNELS: &str = "kernels";

pub struct Setups {
    pub systems: Vec<Setup>,
    /// A digest of the recordings, if any system was given them.
    audio: Option<String>,
    /// By condition, a digest of the audio where a file was mixed in, as the recipe gives only its name.
    mixtures: BTreeMap<usize, String>,
}

fn short(content: &impl serde::Serialize) -> String {
    digest(content)[..12].to_owned()
}

impl Evaluator<'_> {
    /// Fails unless every recording was transcribed, by each system with the same settings and as the same audio.
    pub(super) fn setups(&self, folder: &Folder, warnings: &mut Vec<String>) -> Result<Setups> {
        let mut systems = Vec::new();
        let mut audio = BTreeMap::new();
        for (at, system) in self.plan.systems.iter().enumerate() {
            let mut setup = None::<Setup>;
            let mut kernels = BTreeSet::new();
            let conditions = (0..self.plan.conditions.len()).filter(|_| !matches!(system.kind, Kind::Stored(_)));
            for (condition, item) in
                conditions.flat_map(|condition| self.set.items.iter().map(move |item| (condition, item)))
            {
                let recognition = self.recognition(folder, self.task(at, condition, item), Mode::Batch)?;
                let mut own = recognition.settings.clone();
                let hashes = (&recognition.original, &recognition.source.hash);
                kernels.extend(own.remove(KERNELS));
                let first = setup.get_or_insert_with(|| own.clone());
                if let Some(difference) = differences(&[(String::new(), first), (String::new(), &own)]).first() {
                    let id = item.clip.id.clone();
                    return Err(Error::MixedSetups {
                        system: system.name.clone(),
                        id,
                        setting: difference.what.clone(),
                    });
                } else if *audio.entry((condition, &item.clip.id)).or_insert(hashes) != hashes {
                    return Err(Error::MixedAudio(item.clip.id.clone()));
                }
            }
            let mut setup = setup.unwrap_or_else(|| {
                let replies = Vec::from_iter(self.stored.range((at, 0)..(at + 1, 0)).map(|(_, replies)| replies));
                setup_of(&system.identity).into_iter().chain([("revision".into(), short(&replies))]).collect()
            });
            if kernels.len() > 1 {
                warnings.push(format!("{} ran on processors of several kinds, whose words can differ", system.name));
            }
            setup.extend(
                kernels.into_iter().reduce(|all, one| format!("{all}, {one}")).map(|all| (KERNELS.into(), all)),
            );
            setup.extend(self.layer_setup(system));
            systems.push(setup);
        }
        let audio_in = |condition: usize| audio.iter().filter(move |(key, _)| key.0 == condition).map(|each| each.1);
        let originals = Vec::from_iter(audio_in(0).map(|hashes| hashes.0));
        let mixed = (0..self.plan.conditions.len())
            .filter(|&at| !audio.is_empty() && self.plan.conditions[at].effects.mixes_a_file());
        let mixtures = mixed.map(|at| (at, short(&Vec::from_iter(audio_in(at).map(|hashes| hashes.1))))).collect();
        Ok(Setups { systems, audio: (!originals.is_empty()).then(|| short(&originals)), mixtures })
    }

    fn layer_setup(&self, system: &PlannedSystem) -> Setup {
        let layers = &system.layers;
        let terms = &self.scoring.rules.settings.terms;
        let has = |layer| layers.chosen.contains(&layer);
        let uses_terms = has(Layer::Terms) || system.biases_terms();
        let context_model = layers.context_model.as_deref().unwrap_or(misheard_context::DEFAULT_MODEL);
        setup_of(&serde_json::json!({
            "correct": Vec::from_iter(layers.chosen.iter().map(super::layers::name)).join(", "),
            "terms": (uses_terms && !terms.is_empty()).then(|| short(terms)),
            "script": has(Layer::Script).then(|| short(&layers.script)),
            "context_model": has(Layer::Context).then_some(context_model),
        }))
    }

    /// Beside a saved run, so that `compare` can say what differed.
    pub(super) fn write_setups(
        &self,
        folder: &Folder,
        run: &str,
        conditions: &[usize],
        systems: &[usize],
        setups: &Setups,
    ) -> Result<()> {
        if !self.set.has_references() {
            return Ok(());
        }
        let effects = Vec::from_iter(conditions.iter().map(|&at| &self.plan.conditions[at].effects));
        let references =
            BTreeMap::from_iter(self.set.items.iter().map(|item| (&item.row.id, &item.row.reference.text)));
        let mixtures = Vec::from_iter(conditions.iter().filter_map(|at| setups.mixtures.get(at).cloned()));
        let shared = setup_of(&serde_json::json!({
            "set": format!("{} rows, {}", references.len(), short(&references)),
            "audio": setups.audio,
            "mixed_audio": mixtures.join(", "),
            "condition": Vec::from_iter(effects.iter().map(ToString::to_string)).join("; "),
            "seed": effects.iter().any(|effects| effects.is_random()).then_some(self.plan.seed),
            "normalizer": self.scoring.rules.settings.text.normalizer.to_string(),
        }));
        let whole = |&at: &usize| {
            (self.plan.systems[at].name.clone(), setups.systems[at].clone().into_iter().chain(shared.clone()).collect())
        };
        folder.write_setups(run, &Vec::from_iter(systems.iter().map(whole)))
    }
}
