//! Reading audio as people store it.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use misheard_audio::{Audio, AudioFacts, RATE, Selection, VoiceModel};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tempfile::TempDir;

fn fixtures() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read_part(path: &Path, selection: Selection) -> Result<(Vec<f32>, AudioFacts), String> {
    let mut audio = Audio::open(path, selection).map_err(|error| error.to_string())?;
    Ok((audio.read_all().map_err(|error| error.to_string())?, audio.facts()))
}

fn read(path: &Path) -> (Vec<f32>, AudioFacts) {
    read_part(path, Selection::default()).unwrap()
}

/// Two seconds of `sample(time, channel)`.
fn wav(folder: &TempDir, rate: u32, channels: u16, sample: impl Fn(f32, u16) -> f32) -> PathBuf {
    let path = folder.path().join("a.wav");
    let spec =
        hound::WavSpec { channels, sample_rate: rate, bits_per_sample: 32, sample_format: hound::SampleFormat::Float };
    let mut writer = hound::WavWriter::create(&path, spec).unwrap();
    for frame in 0..2 * rate {
        (0..channels).for_each(|channel| writer.write_sample(sample(frame as f32 / rate as f32, channel)).unwrap());
    }
    writer.finalize().unwrap();
    path
}

fn tone(hertz: f32, time: f32) -> f32 {
    0.5 * (TAU * (f64::from(hertz) * f64::from(time)).fract() as f32).sin()
}

/// The peak of a sine with the same power.
fn level(samples: &[f32]) -> f32 {
    (2.0 * samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

#[test]
fn every_container_gives_the_tone_at_its_time() {
    assert_eq!(fixtures().len(), 9);
    for path in fixtures() {
        let (samples, facts) = read(&path);
        let onset = samples.iter().position(|sample| sample.abs() > 0.15).unwrap() as f64 / RATE as f64;
        assert!((onset - 0.5).abs() < 0.03 && (facts.seconds - 1.5).abs() < 0.06, "{path:?}: {onset} {facts:?}");
        let steady = &samples[9600..14_400];
        let crossings = steady.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!(
            crossings.abs_diff(300) <= 1 && (0.3..0.55).contains(&level(steady)) && facts.damage.is_none(),
            "{path:?}"
        );
    }
}

#[test]
fn any_rate_keeps_length_level_and_phase_and_nothing_folds_down() {
    let folder = TempDir::new().unwrap();
    for rate in [8000, 11_025, 16_000, 22_050, 44_100, 44_101, 96_000] {
        let (samples, _) = read(&wav(&folder, rate, 3, |time, _| tone(200.0, time)));
        let errors: Vec<f32> =
            samples.iter().enumerate().map(|(at, sample)| sample - tone(200.0, at as f32 / 16e3)).collect();
        assert!(samples.len() == 2 * RATE && level(&errors[500..31_500]) < 0.04, "{rate}: {}", level(&errors));
        if rate > 20_000 {
            assert!(level(&read(&wav(&folder, rate, 1, |time, _| tone(8300.0, time))).0[500..31_500]) < 3e-3, "{rate}");
            assert!(level(&read(&wav(&folder, rate, 1, |time, _| tone(7400.0, time))).0) > 0.45, "{rate}");
        }
    }
}

#[test]
fn channels_are_mixed_or_chosen_and_opposite_phase_does_not_cancel() {
    let folder = TempDir::new().unwrap();
    let opposed = wav(&folder, 16_000, 2, |time, channel| tone(300.0, time) * [1.0, -1.0][usize::from(channel)]);
    assert!(level(&read(&opposed).0) > 0.49);
    let right_only = wav(&folder, 16_000, 2, |time, channel| tone(300.0, time) * f32::from(channel));
    let of = |channel| {
        read_part(&right_only, Selection { channel, ..Selection::default() })
            .map(|read| (level(&read.0) * 100.0).round())
    };
    assert_eq!([of(None), of(Some(1)), of(Some(2))], [Ok(25.0), Ok(0.0), Ok(50.0)]);
    assert!(of(Some(3)).unwrap_err().contains("no channel 3"));
}

#[test]
fn a_part_is_exact_and_must_be_there() {
    let folder = TempDir::new().unwrap();
    let path = wav(&folder, 16_000, 1, |time, _| time / 2.0);
    let part = |offset, duration| read_part(&path, Selection { offset, duration, ..Selection::default() });
    assert_eq!(part(0.5, Some(1.0)).unwrap().0, read(&path).0[8000..24_000]);
    assert!(part(1.5, Some(1.0)).unwrap_err().contains("2.00 s long") && part(3.0, None).is_err());
}

#[test]
fn a_narrow_band_and_clipping_are_noted() {
    let folder = TempDir::new().unwrap();
    let facts = |sample: &dyn Fn(f32) -> f32| read(&wav(&folder, 48_000, 1, |time, _| sample(time))).1;
    let wide = facts(&|time| tone(1000.0, time) + tone(6000.0, time) / 100.0);
    assert!(!wide.narrow_band && !wide.is_clipped());
    assert!(facts(&|time| tone(1000.0, time)).narrow_band);
    assert!(facts(&|time| (tone(1000.0, time) * 4.0).clamp(-1.0, 1.0)).is_clipped());
}

#[test]
fn what_is_cut_short_or_is_no_audio_says_so() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("bad");
    for name in ["tone.flac", "tone.mp3", "alaw.wav"] {
        let bytes = std::fs::read(fixtures().into_iter().find(|path| path.ends_with(name)).unwrap()).unwrap();
        std::fs::write(&path, &bytes[..bytes.len() * 3 / 4]).unwrap();
        assert!(read(&path).1.damage.is_some_and(|damage| damage.contains("1.5 s")), "{name}");
    }
    let ogg = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/speech/train.ogg")).unwrap();
    std::fs::write(&path, &ogg[..12_000]).unwrap();
    assert!(read(&path).1.damage.is_some_and(|damage| damage.contains("cut short")));
    for (text, cause) in [("", "empty"), ("<html>Not found</html>", "not audio")] {
        std::fs::write(&path, text).unwrap();
        assert!(read_part(&path, Selection::default()).unwrap_err().contains(cause));
    }
    assert!(VoiceModel::silero(&path).err().unwrap().cause.contains("not a Silero"));
    let not_numbers = wav(&folder, 16_000, 1, |time, _| if time > 1.0 { f32::NAN } else { 0.0 });
    assert!(read_part(&not_numbers, Selection::default()).unwrap_err().contains("not a number"));
}

#[test]
fn a_wav_header_that_was_never_finished_loses_nothing() {
    let folder = TempDir::new().unwrap();
    let path = wav(&folder, 16_000, 1, |time, _| tone(300.0, time));
    let whole = read(&path).0;
    let mut bytes = std::fs::read(&path).unwrap();
    let size = bytes.windows(4).position(|tag| tag == b"data").unwrap() + 4;
    for placeholder in [u32::MAX, 0x7FFF_F000, 0] {
        bytes[size..size + 4].copy_from_slice(&placeholder.to_le_bytes());
        bytes[4..8].copy_from_slice(&placeholder.saturating_add(size as u32 - 4).to_le_bytes());
        std::fs::write(&path, &bytes).unwrap();
        let (samples, facts) = read(&path);
        assert!(samples == whole && facts.damage.is_none(), "{placeholder}: {} {facts:?}", samples.len());
    }
}

#[test]
fn damaged_bytes_give_samples_or_an_error_that_names_the_file() {
    let folder = TempDir::new().unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let path = folder.path().join("damaged");
    for original in fixtures() {
        for _ in 0..20 {
            let mut bytes = std::fs::read(&original).unwrap();
            for reach in [100, 1000, bytes.len()] {
                bytes[random.random_range(0..reach)] = random.random();
            }
            std::fs::write(&path, bytes).unwrap();
            match read_part(&path, Selection::default()) {
                Ok((samples, _)) => assert!(samples.iter().all(|sample| sample.is_finite())),
                Err(error) => assert!(error.contains("damaged: ")),
            }
        }
    }
}
