//! A LoRA adapter as PEFT saves it, merged into the weights of its base model while they are read.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use misheard_kernels::Kernels;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::tensor::{self, Tensor};
use crate::checkpoint::ADAPTER_CONFIG;
use crate::{Checkpoint, Error};

/// Settings of variants that are more than a product added to a weight.
const UNSUPPORTED: [&str; 10] = [
    "alora_invocation_tokens",
    "arrow_config",
    "fan_in_fan_out",
    "kasa_config",
    "layer_replication",
    "lora_bias",
    "target_parameters",
    "trainable_token_indices",
    "use_bdlora",
    "use_qalora",
];
/// The others, such as PiSSA, change the base model too.
const PLAIN_INITIALISATIONS: [&str; 3] = ["gaussian", "eva", "orthogonal"];
const MERGE_IT: &str = "merge it with PEFT's merge_and_unload, and give the saved model";

#[derive(Deserialize)]
pub(crate) struct AdapterConfig {
    pub base_model_name_or_path: Option<String>,
    pub revision: Option<String>,
    peft_type: String,
    lora_alpha: Option<f32>,
    alpha_pattern: Option<Map<String, Value>>,
    use_rslora: Option<bool>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// What an adapter adds to one weight: `scale` times `b` times `a`.
pub(super) struct Update {
    a: Tensor,
    b: Tensor,
    /// Of DoRA: the length that each row is then given.
    lengths: Option<Tensor>,
    pub scale: f32,
}

impl AdapterConfig {
    pub fn read(adapter: &Checkpoint) -> Result<Self, Error> {
        let config: Self = adapter.json(ADAPTER_CONFIG)?;
        let is_set = |key: &&str| config.others.get(*key).is_some_and(|value| !value.is_null() && *value != false);
        let initialisation = config.others.get("init_lora_weights").and_then(Value::as_str);
        let cause = if config.peft_type != "LORA" {
            format!("only LoRA is merged at loading, and this is {}", config.peft_type)
        } else if let Some(key) = UNSUPPORTED.into_iter().find(is_set) {
            format!("LoRA with {key} is not merged at loading")
        } else if let Some(how) = initialisation.filter(|how| !PLAIN_INITIALISATIONS.contains(&&*how.to_lowercase())) {
            format!("LoRA that was initialised by {how} needs a changed base model")
        } else {
            return Ok(config);
        };
        Err(adapter.error_in(ADAPTER_CONFIG, format!("{cause}; {MERGE_IT}")))
    }

    fn scale(&self, module: &str, rank: usize) -> Result<f32, tensor::Fault> {
        let mut alpha = self.lora_alpha.ok_or("it has no lora_alpha")?;
        for (pattern, value) in self.alpha_pattern.iter().flatten() {
            if fancy_regex::Regex::new(&format!(r"^(.*\.)?({pattern})$"))?.is_match(module)? {
                alpha = value.as_f64().ok_or("alpha_pattern must hold numbers")? as f32;
                break;
            }
        }
        Ok(alpha / if self.use_rslora == Some(true) { (rank as f32).sqrt() } else { rank as f32 })
    }
}

/// Puts the adapter's whole tensors, such as a new output layer, among `tensors`, and gives its updates to the others.
pub(super) fn open(
    adapter: &Checkpoint,
    prefix: &str,
    tied: &[&str],
    tensors: &mut HashMap<String, Tensor>,
) -> Result<BTreeMap<String, Update>, Error> {
    let config = AdapterConfig::read(adapter)?;
    let short = |name: &str| name.strip_prefix(prefix).unwrap_or(name).to_owned();
    let mut modules = BTreeMap::<String, [Option<Tensor>; 3]>::new();
    for (name, tensor) in tensor::list(&adapter.folder.join(adapter.adapter_file()?))? {
        let name = name.strip_prefix("base_model.model.").unwrap_or(&name).replace(".base_layer.", ".");
        if tied.iter().any(|layer| short(&name).starts_with(layer)) {
            untie(tied, tensors);
        }
        let Some((module, part)) = name.split_once(".lora_") else {
            tensors.insert(short(&name), tensor);
            continue;
        };
        let at = match part {
            "A.weight" => 0,
            "B.weight" => 1,
            "magnitude_vector" | "magnitude_vector.weight" => 2,
            _ => return Err(tensor.error(&name, format!("is not merged at loading; {MERGE_IT}"))),
        };
        modules.entry(module.to_owned()).or_default()[at] = Some(tensor);
    }
    if modules.is_empty() {
        return Err(Error::new(&adapter.name, "its adapter holds no LoRA weights; it may have been saved empty"));
    }
    let mut updates = BTreeMap::new();
    for (module, parts) in modules {
        let name = short(&format!("{module}.weight"));
        let fault = |cause: &str| Error::new(&adapter.name, format!("its adapter changes {module}, {cause}"));
        let [Some(a), Some(b), lengths] = parts else { return Err(fault("and lacks lora_A or lora_B for it")) };
        let weight = tensors.get(&name).ok_or_else(|| fault(&format!("which the base model lacks; {MERGE_IT}")))?;
        let (rows, width) = weight.rows_and_width();
        let rank = a.rows_and_width().0;
        let has_lengths = lengths.as_ref().is_none_or(|lengths| lengths.shape.iter().product::<usize>() == rows);
        if rank == 0 || a.rows_and_width().1 != width || b.rows_and_width() != (rows, rank) || !has_lengths {
            return Err(fault("which has another size in the base model; check base_model_name_or_path"));
        }
        let scale = config.scale(&module, rank).map_err(|cause| adapter.error_in(ADAPTER_CONFIG, cause))?;
        updates.insert(name, Update { a, b, lengths, scale });
    }
    Ok(updates)
}

/// An adapter changes only the layer that it names, so each needs a weight of its own.
fn untie(layers: &[&str], tensors: &mut HashMap<String, Tensor>) {
    let names = layers.iter().map(|layer| format!("{layer}.weight"));
    if let Some(shared) = names.clone().find_map(|name| tensors.get(&name).cloned()) {
        names.for_each(|name| _ = tensors.entry(name).or_insert_with(|| shared.clone()));
    }
}

impl Update {
    pub fn file(&self) -> &Path {
        &self.a.file
    }

    /// A function that merges it into some rows of the weight `name`, given the number of the first.
    pub fn merger(&self, name: &str, kernels: Kernels) -> Result<impl Fn(usize, &mut [f32]), Error> {
        let whole = |tensor: &Tensor| {
            let mut values = Vec::new();
            tensor.read(name, &mut |_, rows| {
                values.extend_from_slice(rows);
                Ok(())
            })?;
            match kernels.are_finite(&values) {
                true => Ok(values),
                false => Err(tensor.error(name, "has an update with values that are not numbers")),
            }
        };
        let a = whole(&self.a)?;
        let b = whole(&self.b)?;
        let lengths = self.lengths.as_ref().map(whole).transpose()?;
        let (rank, width) = self.a.rows_and_width();
        Ok(move |first: usize, rows: &mut [f32]| {
            for (index, row) in (first..).zip(rows.chunks_exact_mut(width)) {
                for (direction, amount) in a.chunks_exact(width).zip(&b[index * rank..]) {
                    kernels.add_multiple(row, direction, self.scale * amount);
                }
                if let Some(lengths) = &lengths {
                    let factor = lengths[index] / row.iter().map(|value| value * value).sum::<f32>().sqrt();
                    row.iter_mut().for_each(|value| *value *= factor);
                }
            }
        })
    }
}
