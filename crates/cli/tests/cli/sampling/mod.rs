//! `sample` and `estimate`. The statistics are tested by simulation in `misheard-sampling`.

mod drawing;
mod estimating;
mod recordings;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{Folder, lines_of_json};

const CLIPS: usize = 600;
const WORDS: [&str; 8] = ["river", "stone", "not", "garden", "window", "seven", "yellow", "market"];

/// `truth.txt`, three systems of which `good` and `rival` are alike, and `meta.csv`, in which one clip in 30 is Scots.
fn pool() -> Folder {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut files = [(); 4].map(|()| String::new());
    let mut meta = "id,accent,duration,audio_filepath,age,day\n".to_owned();
    for clip in 0..CLIPS {
        let words = Vec::from_iter((0..random.random_range(4..20)).map(|_| WORDS[random.random_range(0..8)]));
        let difficulty = if clip % 30 == 0 { 3.0 } else { 2.0 * random.random::<f64>().powi(2) };
        for (file, (rate, wrong)) in files.iter_mut().zip([(0.0, ""), (0.06, "oak"), (0.062, "elm"), (0.25, "ash")]) {
            let written = words.iter().map(|&it| if random.random::<f64>() < rate * difficulty { wrong } else { it });
            *file += &format!("u{clip:03} {}\n", Vec::from_iter(written).join(" "));
        }
        let accent = if clip % 30 == 0 { "scots" } else { "other" };
        let day = format!("2025-03-{:02}", 3 + clip % 21);
        meta += &format!(
            "u{clip:03},{accent},{},audio/u{clip:03}.wav,{},{day}\n",
            words.len() as f64 / 2.0,
            18 + clip % 50
        );
    }
    let [truth, good, rival, poor] = &files;
    Folder::with(&[
        ("truth.txt", truth),
        ("good.txt", good),
        ("rival.txt", rival),
        ("poor.txt", poor),
        ("meta.csv", &meta),
    ])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
fn assert_covers(figures: &Value, truth: &Value) {
    let [low, high] = [0, 1].map(|end| number(&figures["interval"][end]));
    assert!((low..=high).contains(&number(truth)), "{truth} is not within {}", figures["interval"]);
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

impl Folder {
    fn rows(&self, name: &str) -> Vec<Value> {
        lines_of_json(&self.read(name))
    }

    fn write_rows(&self, name: &str, rows: &[Value]) {
        self.write(name, &String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
    }

    /// The references of a sample, as `label` exports them.
    fn labels(&self, sample: &str) -> Vec<Value> {
        let truth = self.read("truth.txt");
        let text = |id: &str| truth.lines().find_map(|line| line.strip_prefix(id)?.strip_prefix(' ')).unwrap();
        let label = |row: Value| json!({"id": row["id"], "text": text(row["id"].as_str().unwrap()), "probability": row["probability"]});
        self.rows(sample).into_iter().map(label).collect()
    }

    /// The command that the last line of a run names.
    fn next(&self, arguments: &str) -> String {
        let printed = self.printed(arguments);
        let last = printed.lines().last().filter(|line| line.starts_with("Next: "));
        last.and_then(|line| line.split_once("misheard ")).unwrap_or_else(|| panic!("{printed}")).1.to_owned()
    }
}
