//! The layer on LibriSpeech test-other. Speakers take turns, by number, in the half that chose the thresholds and
//! the half that is held out. `MISHEARD_CONTEXT_EVERY=1` measures every row; `MISHEARD_CONTEXT_MODEL` another model.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use misheard_align::Aligner;
use misheard_context::{Context, DEFAULT_MODEL};
use misheard_correct::{HypothesisWord, Suggester};
use misheard_kernels::{Kernels, Path};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Common homophones, written down apart from the layer's own list.
const SWAPS: &str = "their/there/they're to/too/two your/you're its/it's know/no knew/new hear/here right/write \
    see/sea one/won would/wood for/four by/buy be/bee our/hour whole/hole piece/peace weather/whether where/wear \
    which/witch through/threw son/sun night/knight made/maid meet/meat week/weak way/weigh wait/weight road/rode \
    passed/past some/sum seen/scene great/grate whose/who's red/read blue/blew tale/tail sail/sale plain/plane \
    pair/pear dear/deer heard/herd eight/ate break/brake flower/flour mail/male rain/reign sent/cent not/knot so/sew";
/// A swap costs far more time than an untouched row.
const SWAP_EVERY: usize = 7;

type Words = Vec<String>;

fn librispeech(file: &str) -> BTreeMap<String, Words> {
    let folder = std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA names the data folder");
    let text = std::fs::read_to_string(PathBuf::from(folder).join(format!("librispeech-text/{file}.txt"))).unwrap();
    let rows = text.lines().map(|line| line.split_whitespace().map(str::to_owned));
    rows.map(|mut words| (words.next().unwrap(), words.collect())).collect()
}

fn corrected(context: &Context, words: &Words) -> Words {
    let mut corrected = words.clone();
    for change in
        context.suggest(&words.iter().map(|text| HypothesisWord { text, confidence: None }).collect::<Vec<_>>())
    {
        corrected[change.words.start] = change.to;
    }
    corrected
}

fn errors(reference: &Words, hypothesis: &Words) -> usize {
    let id = |word: &String| reference.iter().position(|other| other == word).unwrap_or(reference.len()) as u32;
    let ids = |words: &Words| words.iter().map(id).collect::<Vec<_>>();
    Aligner::default().distance(&ids(reference), &ids(hypothesis))
}

/// The row with one homophone swapped, and its place.
fn swapped(words: &Words, seed: usize) -> Option<(Words, usize)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
    let group = |at: usize| SWAPS.split_whitespace().find(|group| group.split('/').any(|word| word == words[at]));
    let &at = (0..words.len()).filter(|&at| group(at).is_some()).collect::<Vec<_>>().choose(&mut random)?;
    let others: Vec<_> = group(at)?.split('/').filter(|&word| word != words[at]).collect();
    let mut words = words.clone();
    words[at] = others.choose(&mut random)?.to_string();
    Some((words, at))
}

fn measure_row(context: &Context, number: usize, reference: &Words, baseline: &Words) -> Vec<(&'static str, usize)> {
    let differences =
        |one: &Words, other: &Words| (0..one.len()).filter(|&at| one[at] != other[at]).collect::<Vec<_>>();
    let untouched = corrected(context, reference);
    let mut counts = vec![("words", reference.len()), ("changed", differences(reference, &untouched).len())];
    let better = if baseline == reference { untouched } else { corrected(context, baseline) };
    for at in differences(baseline, &better) {
        let mut alone = baseline.clone();
        alone[at].clone_from(&better[at]);
        let outcome = errors(reference, &alone).cmp(&errors(reference, baseline));
        counts.push((["fixed", "still wrong", "broken"][(outcome as isize + 1) as usize], 1));
    }
    if let Some((words, at)) = swapped(reference, number).filter(|_| number.is_multiple_of(SWAP_EVERY)) {
        let restored = corrected(context, &words);
        let besides = differences(reference, &restored).iter().filter(|&&other| other != at).count();
        counts.extend([("swapped", 1), ("restored", usize::from(restored[at] == reference[at])), ("besides", besides)]);
    }
    counts
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn it_restores_swaps_and_leaves_the_corpora_alone() {
    let every = std::env::var("MISHEARD_CONTEXT_EVERY").map_or(6, |every| every.parse().unwrap());
    let model = std::env::var("MISHEARD_CONTEXT_MODEL").unwrap_or(DEFAULT_MODEL.to_owned());
    let context = Context::load(&model, Kernels::new(Path::Auto).unwrap(), None).unwrap();
    let references = librispeech("reference");
    let baseline = librispeech("baseline");
    let speaker = |id: &str| id.split('-').next().unwrap().parse::<u32>().unwrap();
    let speakers: BTreeSet<_> = references.keys().map(|id| speaker(id)).collect();
    let mut totals: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for (number, (id, reference)) in references.iter().enumerate().step_by(every) {
        let half = ["tuning", "held out"][speakers.range(..speaker(id)).count() % 2];
        let counts = measure_row(&context, number, reference, &baseline[id]);
        println!("{id} ({half}): {counts:?}");
        for (name, count) in counts {
            for part in [half, "all"] {
                *totals.entry(part).or_default().entry(name).or_default() += count;
            }
        }
    }
    println!("{totals:#?}");
    let total = |part: &str, name: &str| totals[part].get(name).copied().unwrap_or(0);
    // The sample of the held-out half is small, so its bounds are wider.
    for (part, min_percent_restored, min_words_a_change) in [("all", 70, 5000), ("held out", 65, 2500)] {
        assert!(total(part, "swapped") >= 15, "{part}");
        assert!(total(part, "restored") * 100 >= total(part, "swapped") * min_percent_restored, "{part}");
        assert!(total(part, "changed") * min_words_a_change < total(part, "words"), "{part}");
    }
    assert!(total("all", "fixed") > total("all", "broken"));
    assert!(total("held out", "fixed") >= total("held out", "broken"));
}
