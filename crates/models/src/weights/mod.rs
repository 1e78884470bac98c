//! The tensors of a checkpoint, read a few rows at a time: the whole model is never in memory as f32.

mod lora;
mod packed;
mod pickle;
mod tensor;
#[cfg(test)]
mod tests;
mod torch;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use misheard_kernels::{Kernels, Matrix, Role, View};

pub(crate) use self::lora::AdapterConfig;
use self::lora::Update;
use self::packed::PackedCache;
use self::tensor::Tensor;
pub(crate) use self::tensor::holds_tensors;
use crate::{Checkpoint, Error};

/// At the end of a file. A trained layer has nothing like it.
const MAX_FINAL_ZEROS: usize = 128;
/// A smaller model is packed about as quickly as a packed copy is read.
const MIN_BYTES_TO_CACHE: u64 = 600_000_000;

pub struct Weights {
    pub kernels: Kernels,
    name: String,
    tensors: HashMap<String, Tensor>,
    updates: BTreeMap<String, Update>,
    cache: Option<PackedCache>,
    commit: Option<String>,
    /// Of each tensor read, where there is no commit to name the weights by.
    hashes: Mutex<BTreeMap<String, blake3::Hash>>,
}

impl Weights {
    /// Tensors are named without `prefix`, which only some ways of saving a model add.
    pub fn open(checkpoint: &Checkpoint, prefix: &str, kernels: Kernels) -> Result<Self, Error> {
        Self::open_tied(checkpoint, prefix, &[], kernels)
    }

    /// The same, for a model whose layers `tied` share a weight, which a file may hold under any of their names.
    pub fn open_tied(checkpoint: &Checkpoint, prefix: &str, tied: &[&str], kernels: Kernels) -> Result<Self, Error> {
        let mut tensors = HashMap::new();
        let base = checkpoint.base.as_deref().unwrap_or(checkpoint);
        for file in base.weight_files()? {
            for (name, tensor) in tensor::list(&base.folder.join(file))? {
                tensors.insert(name.strip_prefix(prefix).unwrap_or(&name).to_owned(), tensor);
            }
        }
        let is_adapter = checkpoint.base.is_some();
        let updates = if is_adapter { lora::open(checkpoint, prefix, tied, &mut tensors)? } else { BTreeMap::new() };
        // An adapter's commit says nothing of its base.
        let commit = checkpoint.commit.clone().filter(|_| !is_adapter);
        let name = checkpoint.name.clone();
        let mut weights = Self { kernels, name, tensors, updates, cache: None, commit, hashes: Mutex::default() };
        let bytes: u64 = weights.files().iter().filter_map(|file| file.metadata().ok()).map(|facts| facts.len()).sum();
        if bytes >= MIN_BYTES_TO_CACHE && kernels.path() != misheard_kernels::Path::F32 {
            weights.cache = packed::root().and_then(|root| weights.open_cache(&root));
        }
        Ok(weights)
    }

    fn files(&self) -> BTreeSet<&Path> {
        self.tensors.values().map(|tensor| &*tensor.file).chain(self.updates.values().map(Update::file)).collect()
    }

    fn open_cache(&self, root: &Path) -> Option<PackedCache> {
        let scales = Vec::from_iter(self.updates.values().map(|update| update.scale));
        PackedCache::open(root, &self.files(), &format!("{scales:?} {}", self.commit.is_some())).ok()
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.tensors.get(name).map(|tensor| &tensor.shape[..])
    }

    fn hashes(&self) -> MutexGuard<'_, BTreeMap<String, blake3::Hash>> {
        self.hashes.lock().expect("no thread panics while inserting")
    }

    /// With fewer layers than it was trained with, a model would run, and be wrong.
    fn check_layers_used(&self) -> Result<(), Error> {
        let read = self.hashes();
        let used = layer_counts(read.keys());
        let stored = layer_counts(self.tensors.keys());
        let Some((stack, count)) = used.into_iter().find(|(stack, count)| stored[stack] > *count) else {
            return Ok(());
        };
        let cause = format!("its weights have {} of {stack}, and its config.json gives {count}", stored[stack]);
        Err(Error::new(&self.name, format!("{cause}; use the config.json that was saved with them")))
    }

    /// Ends the loading, and gives the revision: the commit on the hub, or a hash of the tensors that have been read.
    pub fn finish(self) -> Result<String, Error> {
        self.check_layers_used()?;
        Ok(self.commit.unwrap_or_else(|| {
            let mut hasher = blake3::Hasher::new();
            for hash in self.hashes.into_inner().unwrap_or_default().values() {
                hasher.update(hash.as_bytes());
            }
            format!("blake3:{}", &hasher.finalize().to_hex()[..32])
        }))
    }

    pub fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let mut values = Vec::new();
        self.read(name, shape, &mut |_, rows| values.extend_from_slice(rows))?;
        Ok(values)
    }

    /// Those of the layer `name`, or zeros if it has none.
    pub fn biases(&self, name: &str, outputs: usize) -> Result<Vec<f32>, Error> {
        let name = format!("{name}.bias");
        if self.has(&name) { self.values(&name, &[outputs]) } else { Ok(vec![0.0; outputs]) }
    }

    /// The linear layers of these names, each `[outputs, inputs]`, as one matrix. A missing bias is zero.
    pub fn linear(&self, names: &[&str], shape: [usize; 2], role: Role) -> Result<Matrix, Error> {
        let tensors = Vec::from_iter(names.iter().map(|name| format!("{name}.weight")));
        let mut matrix = self.matrix(&Vec::from_iter(tensors.iter().map(String::as_str)), shape, role)?;
        for (name, biases) in names.iter().zip(matrix.biases_mut().chunks_mut(shape[0])) {
            biases.copy_from_slice(&self.biases(name, shape[0])?);
        }
        Ok(matrix)
    }

    /// The tensors of these names, each `[outputs, inputs]`, one below the other, with no biases.
    pub fn matrix(&self, names: &[&str], [outputs, inputs]: [usize; 2], role: Role) -> Result<Matrix, Error> {
        names.iter().try_for_each(|name| self.tensor(name, &[outputs, inputs]).map(drop))?;
        self.derive(names, [names.len() * outputs, inputs], role, &|matrix| {
            names.iter().enumerate().try_for_each(|(index, name)| {
                let mut set = |row, rows: &[f32]| matrix.set(index * outputs + row, View::new(rows, inputs));
                self.read(name, &[outputs, inputs], &mut set)
            })
        })
    }

    /// A convolution, as a matrix over `taps` rows of `channels` that follow each other.
    pub fn convolution(&self, name: &str, [outputs, channels, taps]: [usize; 3], role: Role) -> Result<Matrix, Error> {
        let stored = self.values(&format!("{name}.weight"), &[outputs, channels, taps])?;
        let mut matrix = Matrix::new(self.kernels, role, outputs, taps * channels);
        for (output, by_channel) in stored.chunks(channels * taps).enumerate() {
            matrix.set(output, View::new(&crate::transposed(by_channel, taps), taps * channels));
        }
        matrix.biases_mut().copy_from_slice(&self.biases(name, outputs)?);
        Ok(matrix)
    }

    /// A matrix that `fill` computes from the tensors `sources`, all of which it reads. That of a large model is
    /// computed once, and then comes from the cache.
    pub fn derive(
        &self,
        sources: &[&str],
        [outputs, inputs]: [usize; 2],
        role: Role,
        fill: &dyn Fn(&mut Matrix) -> Result<(), Error>,
    ) -> Result<Matrix, Error> {
        let empty = || Matrix::new(self.kernels, role, outputs, inputs);
        let key = format!("{sources:?} {outputs} {inputs} {}", Matrix::layout(self.kernels, role));
        if let Some(Ok((matrix, hashes))) = self.cache.as_ref().map(|cache| cache.load(&key, sources.len(), empty)) {
            self.hashes().extend(sources.iter().map(|&name| name.to_owned()).zip(hashes));
            return Ok(matrix);
        }
        let mut matrix = empty();
        fill(&mut matrix)?;
        if let Some(cache) = &self.cache {
            let hashes = Vec::from_iter(sources.iter().map(|&name| self.hashes()[name]));
            // A full disk costs the next run its speed, and no more.
            let _ = cache.store(&key, &mut matrix, &hashes);
        }
        Ok(matrix)
    }

    /// A convolution of one tap passes for a linear layer.
    fn tensor(&self, name: &str, shape: &[usize]) -> Result<&Tensor, Error> {
        let tensor =
            self.tensors.get(name).ok_or_else(|| Error::new(&self.name, format!("it has no tensor {name}")))?;
        if shape.contains(&0) || !tensor.shape.strip_prefix(shape).is_some_and(|rest| rest.iter().all(|&n| n == 1)) {
            return Err(
                tensor.error(name, format!("has the shape {:?}, and config.json gives {shape:?}", tensor.shape))
            );
        }
        Ok(tensor)
    }

    /// Gives `take` the number of a row, and some rows from there on.
    fn read(&self, name: &str, shape: &[usize], take: &mut dyn FnMut(usize, &[f32])) -> Result<(), Error> {
        let tensor = self.tensor(name, shape)?;
        let merge = self.updates.get(name).map(|update| update.merger(name, self.kernels)).transpose()?;
        let mut hasher = blake3::Hasher::new();
        let mut final_zeros = 0;
        tensor.read(name, &mut |row, values| {
            let zeros = values.iter().rev().take_while(|&&value| value == 0.0).count();
            final_zeros = if zeros == values.len() { final_zeros + zeros } else { zeros };
            merge.iter().for_each(|merge| merge(row, values));
            if !self.kernels.are_finite(values) {
                return Err(tensor.error(name, "holds values that are not numbers"));
            }
            if self.commit.is_none() {
                hasher.update(bytemuck::cast_slice(values));
            }
            take(row, values);
            Ok(())
        })?;
        // A vocabulary may be padded with rows of zeros.
        let ends_in_zeros = tensor.ends_file && !name.contains("embed") && final_zeros > MAX_FINAL_ZEROS;
        if name.ends_with(".weight") && (final_zeros == shape.iter().product::<usize>() || ends_in_zeros) {
            let cause =
                "is filled with zeros, as after a download or a copy that stopped; delete the file and get it again";
            return Err(tensor.error(name, cause));
        }
        self.hashes().insert(name.to_owned(), hasher.finalize());
        Ok(())
    }
}

/// How many layers each stack has, by names such as `encoder.layers.3.fc1.weight`.
fn layer_counts<'a>(names: impl Iterator<Item = &'a String>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for name in names {
        let number_after = |dot: usize| name[dot + 1..].split('.').next()?.parse::<usize>().ok();
        if let Some((dot, number)) = name.match_indices('.').find_map(|(dot, _)| Some((dot, number_after(dot)?))) {
            let count = counts.entry(&name[..dot]).or_insert(0);
            *count = number.saturating_add(1).max(*count);
        }
    }
    counts
}
