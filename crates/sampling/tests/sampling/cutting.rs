//! Long recordings into clips.

use misheard_core::{Line, Transcript, Word};
use misheard_sampling::cut::{Timeline, bounds, keeping, time};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn transcript(spans: &[(f64, f64)]) -> Transcript {
    let mut transcript = Transcript::default();
    for (at, &(start, end)) in spans.iter().enumerate() {
        let first = transcript.text.len();
        transcript.text += &format!("w{at}");
        let span = first..transcript.text.len();
        transcript.words.push(Word { span, start: Some(start), end: Some(end), ..Word::default() });
        transcript.text += ", ";
    }
    transcript
}

#[test]
fn clips_last_5_to_20_seconds_cover_the_silences_and_part_no_word() {
    for seed in 0..50 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut spans = Vec::new();
        let mut now = 0.0;
        for word in 0..600 {
            now += if word == 300 { 70.0 } else { f64::from(u8::from(word % 9 == 0)) * random.random_range(0.3..1.0) };
            let length = random.random_range(0.15..0.6);
            spans.push((now, now + length));
            now += length;
        }
        let later = Vec::from_iter(spans.iter().map(|(start, end)| (start + 0.1, end + 0.1)));
        let transcripts = [transcript(&spans), transcript(&later)];
        let [a, b] = transcripts.each_ref().map(|transcript| Timeline::of(transcript).unwrap());
        let end = time(now + 33.0);
        let bounds = bounds(&[&a, &b], end);

        assert_eq!([bounds[0], bounds[bounds.len() - 1]], [0, end]);
        assert!(bounds.windows(2).all(|clip| (500..=2000).contains(&(clip[1] - clip[0]))), "{bounds:?}");
        let is_within = |&(start, end): &(f64, f64), cut: u32| time(start) + 3 < cut && cut + 3 < time(end);
        assert!(!bounds.iter().any(|&cut| spans.iter().chain(&later).any(|word| is_within(word, cut))));
        let clips = a.split(&bounds);
        assert_eq!(clips, b.split(&bounds));
        assert!(clips.iter().filter(|clip| clip.text.is_empty()).count() >= 3);
        let words = clips.iter().flat_map(|clip| clip.text.split_whitespace());
        assert!(words.eq(transcripts[0].text.split_whitespace()));
    }
}

#[test]
fn lines_with_no_times_of_words_are_never_parted() {
    let line = |span, start, end| Line { span, start: Some(start), end: Some(end), ..Line::default() };
    let lines = vec![line(0..3, 0.0, 28.0), line(4..7, 28.0, 36.0), line(8..13, 36.5, 60.0)];
    let timeline = Timeline::of(&Transcript { text: "one two three".into(), lines, ..Transcript::default() }).unwrap();
    let bounds = bounds(&[&timeline], 6000);
    assert_eq!(bounds, [0, 2800, 3625, 6000]);
    assert!(timeline.split(&bounds).iter().map(|clip| &*clip.text).eq(["one", "two", "three"]));
    assert!(Timeline::of(&Transcript { text: "no times".into(), ..Transcript::default() }).is_none());
}

#[test]
fn the_clips_of_a_sample_outlast_other_cuts() {
    assert_eq!(keeping(vec![0, 1000, 2000, 3000], &[0..1000, 2000..3000]), [0, 1000, 2000, 3000]);
    assert_eq!(keeping(vec![0, 1000, 2000, 3000], &[800..1500, 2500..3100]), [0, 800, 1500, 2000, 2500, 3100]);
}
