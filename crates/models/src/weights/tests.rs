//! PyTorch's files, which `scripts/fixtures/families_reference.py` writes, and the cache of packed matrices.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;

fn data(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

fn save(folder: &TempDir, bytes: &[u8]) {
    fs::write(folder.path().join("pytorch_model.bin"), bytes).unwrap();
}

fn open(folder: &TempDir) -> Result<Weights, Error> {
    let checkpoint = Checkpoint { name: "mine".into(), folder: folder.path().into(), commit: None, base: None };
    Weights::open(&checkpoint, "", Kernels::new(misheard_kernels::Path::Auto).unwrap())
}

fn folder_with(bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    save(&folder, bytes);
    folder
}

#[test]
fn each_format_of_pytorch_gives_its_tensors_with_their_views_and_types() {
    let grid = Vec::from_iter((1..=24).map(|number| number as f32));
    for file in ["archive.bin", "protocol-4.bin", "sequence.bin"] {
        let folder = folder_with(&data(file));
        let weights = open(&folder).unwrap();
        for name in ["whole", "brain", "parameter"] {
            assert_eq!(weights.values(name, &[2, 3, 4]).unwrap(), grid, "{file} {name}");
        }
        assert_eq!(weights.values("view", &[2, 4]).unwrap(), grid[16..]);
        assert_eq!(weights.values("turned", &[4, 2, 3]).unwrap(), crate::transposed(&grid, 4));
        assert!(weights.values("num_batches_tracked", &[]).unwrap_err().to_string().contains("is I64"));
    }
}

#[test]
fn a_file_with_anything_but_weights_is_refused_by_what_it_holds() {
    for (bytes, cause) in [
        (data("object.bin"), "more than weights (argparse.Namespace), and nothing in it is run"),
        (data("nested.bin"), "its entry \"model\" is not a tensor"),
        (b"version https://git-lfs".to_vec(), "git lfs pull"),
        (Vec::new(), "not a file that PyTorch saved"),
    ] {
        let message = open(&folder_with(&bytes)).err().unwrap().to_string();
        assert!(message.contains("pytorch_model.bin: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_no_changed_byte_panics() {
    let folder = TempDir::new().unwrap();
    for whole in [data("archive.bin"), data("sequence.bin")] {
        for at in (0..whole.len()).step_by(3) {
            save(&folder, &whole[..at]);
            assert!(open(&folder).is_err(), "{at}");
            let mut changed = whole.clone();
            changed[at] ^= 1 << (at % 8);
            save(&folder, &changed);
            if let Ok(weights) = open(&folder) {
                weights.tensors.iter().for_each(|(name, tensor)| drop(weights.values(name, &tensor.shape)));
            }
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Whether the matrix had to be packed, its bytes, and the revision.
fn load(folder: &TempDir, root: &Path) -> (bool, Vec<u8>, String) {
    let mut weights = open(folder).unwrap();
    weights.cache = weights.open_cache(root);
    let is_packed = Cell::new(false);
    let fill = |matrix: &mut Matrix| {
        is_packed.set(true);
        matrix.set(0, View::new(&weights.values("view", &[2, 4])?, 4));
        Ok(())
    };
    let bytes = weights.derive(&["view"], [2, 4], Role::Bulk, &fill).unwrap().bytes_mut().concat();
    (is_packed.get(), bytes, weights.finish().unwrap())
}

#[test]
fn the_cache_gives_the_same_matrix_and_revision_unless_it_is_damaged_or_the_weights_change() {
    let root = TempDir::new().unwrap();
    let folder = folder_with(&data("archive.bin"));
    let (is_packed, bytes, revision) = load(&folder, root.path());
    assert!(is_packed);
    let [cached, packed] = [false, true].map(|is_packed| (is_packed, bytes.clone(), revision.clone()));
    assert_eq!(load(&folder, root.path()), cached);
    let entry = &entries(&entries(root.path())[0])[0];
    let whole = fs::read(entry).unwrap();
    for damaged in [&whole[..whole.len() - 1], &[&[!whole[0]], &whole[1..]].concat()] {
        fs::write(entry, damaged).unwrap();
        assert_eq!(load(&folder, root.path()), packed);
        assert_eq!(load(&folder, root.path()), cached);
    }
    save(&folder, &data("sequence.bin"));
    assert_eq!(load(&folder, root.path()), packed);
    // A cache that cannot be made is done without.
    assert_eq!(load(&folder, entry), packed);
}

/// If this fails, raise `VERSION` in `packed.rs`, and write the fixture again with `UPDATE=1`.
#[test]
fn a_matrix_is_stored_as_this_version_of_the_cache_has_it() {
    let root = TempDir::new().unwrap();
    let folder = folder_with(&data("archive.bin"));
    let mut weights = open(&folder).unwrap();
    weights.kernels = Kernels::new(misheard_kernels::Path::Plain).unwrap();
    weights.cache = weights.open_cache(root.path());
    weights.matrix(&["view"], [2, 4], Role::Bulk).unwrap();
    let stored = fs::read(&entries(&entries(root.path())[0])[0]).unwrap();
    let fixture = format!("packed-{}.bin", packed::VERSION);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(&fixture), &stored).unwrap();
    }
    assert_eq!(stored, data(&fixture));
}

#[test]
fn the_cache_keeps_six_models_and_deletes_nothing_else() {
    let root = TempDir::new().unwrap();
    fs::create_dir(root.path().join("notes")).unwrap();
    for _ in 0..8 {
        load(&folder_with(&data("archive.bin")), root.path());
    }
    assert_eq!(entries(root.path()).len(), 7);
    assert!(root.path().join("notes").is_dir());
}
