//! Each condition is checked by measuring the audio that it gives.

use std::f64::consts::TAU;
use std::path::Path;

use misheard_audio::{Audio, RATE, Selection};
use misheard_bench::sound::{Activity, Additions, Colour, Effects, Mix, Sound, generated, speech_power};

fn speech(name: &str) -> Vec<f32> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../examples/speech/{name}.ogg"));
    let samples = Audio::open(&path, Selection::default()).unwrap().read_all().unwrap();
    // Quiet enough that nothing added has to turn it down.
    samples.iter().map(|sample| sample / 8.0).collect()
}

fn tone(hertz: f64) -> Vec<f32> {
    (0..2 * RATE).map(|at| 0.1 * (TAU * hertz * at as f64 / RATE as f64).sin() as f32).collect()
}

fn apply(effects: Effects, clean: &[f32], sound: &[f32]) -> Vec<f32> {
    effects.apply(clean, Additions { noise: sound, voice: sound }, 1, "row").unwrap().0
}

fn mix(snr: f64) -> Option<Mix> {
    Some(Mix { sound: Sound::Generated(Colour::Pink), snr })
}

fn power(samples: &[f32]) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64
}

fn decibels(power: f64, against: f64) -> f64 {
    10.0 * (power / against).log10()
}

fn less(samples: &[f32], other: &[f32]) -> Vec<f32> {
    samples.iter().zip(other).map(|(a, b)| a - b).collect()
}

fn band_power(samples: &[f32], low: usize, high: usize) -> f64 {
    let fft = misheard_audio::fft::forward(samples.len());
    let mut spectrum = fft.make_output_vec();
    fft.process(&mut samples.to_vec(), &mut spectrum).unwrap();
    spectrum[low * samples.len() / RATE..high * samples.len() / RATE].iter().map(|bin| f64::from(bin.norm_sqr())).sum()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[test]
fn noise_lies_the_stated_decibels_under_the_speech() {
    let clean = speech("garden");
    let recorded = tone(700.0)[..1000].to_vec();
    for sound in [generated(Colour::Pink, 1), generated(Colour::White, 1), recorded] {
        for snr in [20.0, 5.0, -5.0] {
            let added = less(&apply(Effects { noise: mix(snr), ..Effects::default() }, &clean, &sound), &clean);
            assert_near(decibels(speech_power(&clean), power(&added)), snr, 0.05);
        }
    }
}

#[test]
fn the_level_of_speech_ignores_its_pauses() {
    let paused = [vec![1e-4; 20 * RATE], tone(500.0), vec![0.0; 20 * RATE]].concat();
    assert_near(decibels(speech_power(&paused), 0.1 * 0.1 / 2.0), 0.0, 0.05);
}

#[test]
fn loud_speech_is_turned_down_with_its_noise_and_not_clipped() {
    let loud = Vec::from_iter(tone(500.0).iter().map(|sample| sample * 9.9));
    let noisy = apply(Effects { noise: mix(0.0), ..Effects::default() }, &loud, &generated(Colour::White, 1));
    assert!(noisy.iter().all(|sample| sample.abs() < 0.96));
    let own = band_power(&noisy, 499, 501);
    assert_near(decibels(own, band_power(&noisy, 0, 8000) - own), 0.0, 0.1);
}

#[test]
fn each_colour_has_its_slope() {
    for (colour, an_octave) in [(Colour::White, 3.0), (Colour::Pink, 0.0), (Colour::Brown, -3.0)] {
        let noise = generated(colour, 1);
        assert_near(decibels(band_power(&noise, 2000, 4000), band_power(&noise, 250, 500)), 3.0 * an_octave, 0.2);
    }
}

#[test]
fn a_second_voice_lies_the_stated_decibels_under_the_first() {
    let clean = speech("garden");
    let effects = Effects { voice: mix(6.0), ..Effects::default() };
    let (mixed, activity) = effects.apply(&clean, Additions { voice: &speech("train"), noise: &[] }, 1, "row").unwrap();
    assert_near(decibels(speech_power(&clean), speech_power(&less(&mixed, &clean))), 6.0, 0.05);
    assert!(activity.silence.is_empty());
}

#[test]
fn the_telephone_passes_its_band_and_no_other() {
    let telephone = Effects { telephone: true, ..Effects::default() };
    let gain = |hertz| decibels(power(&apply(telephone.clone(), &tone(hertz), &[])[2000..30_000]), power(&tone(hertz)));
    [400.0, 1000.0, 3200.0].into_iter().for_each(|hertz| assert_near(gain(hertz), 0.0, 0.2));
    [100.0, 3600.0, 6000.0].into_iter().for_each(|hertz| assert!(gain(hertz) < -50.0, "{hertz} Hz"));
    // Eight bits of µ-law leave noise some 38 dB down, and nothing is delayed.
    let error = less(&apply(telephone.clone(), &tone(997.0), &[]), &tone(997.0));
    assert_near(decibels(power(&tone(997.0)), power(&error[2000..30_000])), 38.0, 3.0);
}

#[test]
fn an_echo_falls_sixty_decibels_in_the_stated_time() {
    let click = [vec![0.9], vec![0.0; RATE]].concat();
    for seconds in [0.3, 1.0] {
        let hypothesis = apply(Effects { echo: Some(seconds), ..Effects::default() }, &click, &[]);
        // Schroeder's method: the energy still to come falls from −5 to −25 dB in a third of the time.
        let energy = |from: usize| power(&hypothesis[from..]) * (hypothesis.len() - from) as f64;
        let reaches =
            |level: f64| (1..hypothesis.len()).step_by(8).find(|&at| decibels(energy(at), energy(1)) < level).unwrap();
        assert_near(3.0 * (reaches(-25.0) - reaches(-5.0)) as f64 / RATE as f64, seconds, 0.1 * seconds);
        assert_near(decibels(energy(0), 0.81), 0.0, 0.1);
    }
}

#[test]
fn gain_changes_the_level_and_clipping_flattens_the_peaks() {
    let quiet = apply(Effects { gain: Some(-20.0), ..Effects::default() }, &tone(440.0), &[]);
    assert_near(decibels(power(&quiet), power(&tone(440.0))), -20.0, 0.05);
    // A sine driven 6 dB over is past full scale for two thirds of the time.
    for effects in
        [Effects { clip: Some(6.02), ..Effects::default() }, Effects { gain: Some(26.02), ..Effects::default() }]
    {
        let clipped = apply(effects, &tone(441.0), &[]);
        assert_near(
            clipped.iter().filter(|sample| sample.abs() > 0.999).count() as f64 / clipped.len() as f64,
            2.0 / 3.0,
            0.01,
        );
    }
}

#[test]
fn added_silence_moves_the_speech_and_is_known_as_silence() {
    let clean = speech("garden");
    let effects = Effects { silence: Some(3.0), ..Effects::default() };
    let (padded, activity) = effects.apply(&clean, Additions::default(), 1, "row").unwrap();
    assert_eq!(padded.len(), clean.len() + 6 * RATE);
    assert!(power(&padded[..3 * RATE]) == 0.0 && power(&less(&padded[3 * RATE..], &clean)) < 1e-9);
    assert!(activity.is_silent([0.0, 3.0]) && !activity.is_silent([3.5, 4.5]));
    assert_near(activity.speech_within([3.0, 99.0]), Activity::of(&clean).speech_within([0.0, 99.0]), 0.05);
    assert!(activity.speech_within([3.0, 99.0]) > 2.0);
}

#[test]
fn without_the_speech_only_the_noise_is_left() {
    let clean = speech("garden");
    let noise = generated(Colour::Pink, 1);
    assert_eq!(apply(Effects { no_speech: true, ..Effects::default() }, &clean, &[]), vec![0.0; clean.len()]);
    let [alone, under] = [true, false]
        .map(|no_speech| apply(Effects { no_speech, noise: mix(10.0), ..Effects::default() }, &clean, &noise));
    assert!(power(&alone) > 1e-6 && power(&less(&less(&under, &clean), &alone)) < 1e-9);
}

#[test]
fn the_seed_and_the_id_decide_every_sample() {
    let clean = speech("garden");
    let noise = generated(Colour::Pink, 1);
    let effects = Effects { noise: mix(10.0), echo: Some(0.4), ..Effects::default() };
    let made = |seed, id| effects.apply(&clean, Additions { noise: &noise, voice: &[] }, seed, id).unwrap().0;
    assert!(made(1, "a") == made(1, "a") && made(1, "a") != made(2, "a") && made(1, "a") != made(1, "b"));
    assert!(noise == generated(Colour::Pink, 1) && noise != generated(Colour::Pink, 2));
}
