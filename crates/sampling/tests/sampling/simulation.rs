//! Many samples of one pool, and how their estimates compare with the truth.

use misheard_core::{Counter, Normalizer, Settings, TextSettings, Transcript};
use misheard_sampling::{Budget, Design, Estimates, Estimator, Observation, Output, Outputs, Pool, Predictors};
use misheard_sampling::{Round, Selected, measure};

pub const SEEDS: u64 = 1000;

pub struct Known {
    pub pool: Pool,
    pub predictors: Predictors,
    /// By clip and system.
    pub counts: Vec<Vec<[u64; 2]>>,
}

impl Known {
    pub fn new(references: &[String], systems: &[&[String]]) -> Self {
        Self::with_confidences(references, systems, |_| None)
    }

    pub fn with_confidences(references: &[String], systems: &[&[String]], of: impl Fn(usize) -> Option<f32>) -> Self {
        let text = TextSettings { normalizer: Normalizer::None, ..TextSettings::default() };
        let output = |clip: usize, it: &[String]| Some(Output { text: it[clip].as_str().into(), confidence: of(clip) });
        let clips = (0..references.len()).map(|clip| Vec::from_iter(systems.iter().map(|it| output(clip, it))));
        let clips = Vec::from_iter(clips);
        let outputs = clips.iter().map(|by_system| Outputs { by_system, language: None, seconds: None, is_cut: false });
        let pool = measure(systems.len(), &Vec::from_iter(outputs), &text, 1).unwrap();

        let mut counter = Counter::new(&Settings { text, ..Settings::default() }).unwrap();
        let plain = |text: &String| Transcript { text: text.clone(), ..Transcript::default() };
        let mut count = |reference, hypothesis| counter.errors(&plain(reference), &plain(hypothesis)).unwrap().into();
        let rows = references.iter().enumerate();
        let counts = rows.map(|(clip, it)| systems.iter().map(|system| count(it, &system[clip])).collect()).collect();
        Self { predictors: Predictors::of(&pool), pool, counts }
    }

    pub fn design(&self, words: f64) -> Design {
        Design::new(&self.pool, &[Round { budget: Budget::Words(words), strata: Vec::new() }])
    }

    pub fn label(&self, sample: &[Selected]) -> Vec<Observation> {
        sample
            .iter()
            .map(|&selected| Observation::new(&self.pool, selected, Some(self.counts[selected.clip].clone())))
            .collect()
    }

    pub fn estimate(&self, sample: &[Observation]) -> Estimates {
        let all = Vec::from_iter(0..sample.len());
        Estimator::new(&self.pool, &self.predictors, sample).estimate(Some(&self.predictors.whole), &all)
    }

    /// Each system's errors in a clip, then each pair's difference.
    fn figures(&self, clip: usize) -> Vec<f64> {
        let errors = Vec::from_iter(self.counts[clip].iter().map(|counts| counts[0] as f64));
        errors.iter().copied().chain(self.pool.pairs().map(|(a, b)| errors[b] - errors[a])).collect()
    }

    pub fn truth(&self, clips: &[usize]) -> Vec<f64> {
        let words: f64 = clips.iter().map(|&clip| self.counts[clip][0][1] as f64).sum();
        let total = |figure: usize| clips.iter().map(|&clip| self.figures(clip)[figure]).sum::<f64>();
        (0..self.figures(0).len()).map(|figure| total(figure) / words).collect()
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.counts.len()).collect()
    }

    /// The reference words that simple random sampling of clips, without replacement, needs for each squared error.
    fn random_words(&self, squared_errors: &[f64]) -> Vec<f64> {
        let clips = self.counts.len() as f64;
        let length = |clip: usize| self.counts[clip][0][1] as f64;
        let mean_length = self.all().into_iter().map(length).sum::<f64>() / clips;
        let needed = |(figure, truth): (usize, &f64)| {
            let squares =
                self.all().into_iter().map(|clip| (self.figures(clip)[figure] - truth * length(clip)).powi(2));
            let variance = squares.sum::<f64>() / (clips - 1.0) / mean_length.powi(2);
            mean_length / (squared_errors[figure] / variance + 1.0 / clips)
        };
        self.truth(&self.all()).iter().enumerate().map(needed).collect()
    }

    /// With how many times the words simple random sampling needs, for rates and for differences.
    pub fn simulate(&self, name: &str, words: f64) -> (Outcome, [f64; 2]) {
        let design = self.design(words);
        let mut spent = 0.0;
        let outcome = Outcome::of(&self.truth(&self.all()), |seed| {
            let sample = design.draw(&[], seed);
            spent += sample.iter().map(|it| self.counts[it.clip][0][1] as f64).sum::<f64>() / SEEDS as f64;
            self.estimate(&self.label(&sample))
        });
        let needed = self.random_words(&outcome.squared_errors);
        let (rates, differences) = needed.split_at(self.pool.systems);
        let gain = |all: &[f64]| (all.iter().map(|it| (it / spent).ln()).sum::<f64>() / all.len() as f64).exp();
        let gains = [gain(rates), gain(differences)];
        println!(
            "{name}, {words} words ({spent:.0} spent): gains {gains:.2?}, mean coverage {:.3} of {:.3?}, bias {:.1?}",
            outcome.mean_coverage(),
            outcome.coverage,
            outcome.bias
        );
        (outcome, gains)
    }
}

/// For each system, then for each pair.
#[derive(Debug)]
pub struct Outcome {
    pub coverage: Vec<f64>,
    /// The mean error, in standard errors of that mean.
    pub bias: Vec<f64>,
    pub squared_errors: Vec<f64>,
    /// The mean half width of the intervals.
    pub margins: Vec<f64>,
}

impl Outcome {
    pub fn of(truth: &[f64], mut estimate: impl FnMut(u64) -> Estimates) -> Self {
        let mut means = vec![[0.0; 4]; truth.len()];
        for seed in 0..SEEDS {
            let Estimates { rates, differences } = estimate(seed);
            let rates = rates.into_iter().map(Option::unwrap).map(|it| (it.value, it.interval()));
            let differences = differences.into_iter().map(Option::unwrap).map(|it| (it.value, it.interval()));
            for (((value, interval), truth), means) in rates.chain(differences).zip(truth).zip(&mut means) {
                let [low, high] = interval.unwrap();
                let is_covered = (low - 1e-12..=high + 1e-12).contains(truth);
                let figures =
                    [f64::from(u8::from(is_covered)), value - truth, (value - truth).powi(2), (high - low) / 2.0];
                means.iter_mut().zip(figures).for_each(|(mean, figure)| *mean += figure / SEEDS as f64);
            }
        }
        let column = |at: usize| means.iter().map(|means| means[at]).collect();
        let bias = means.iter().map(|it| it[1] / (it[2].max(1e-20) / SEEDS as f64).sqrt()).collect();
        Self { coverage: column(0), bias, squared_errors: column(2), margins: column(3) }
    }

    pub fn mean_coverage(&self) -> f64 {
        self.coverage.iter().sum::<f64>() / self.coverage.len() as f64
    }

    /// By chance, one figure in 2,000 is further from the truth than 3.5 standard errors.
    #[track_caller]
    pub fn assert_valid(&self) {
        assert!(self.coverage.iter().all(|&coverage| coverage >= 0.91), "{self:?}");
        assert!(self.bias.iter().all(|bias| bias.abs() < 3.5), "{self:?}");
    }

    #[track_caller]
    pub fn assert_calibrated(&self) {
        self.assert_valid();
        assert!((0.93..=0.97).contains(&self.mean_coverage()), "{self:?}");
    }
}
