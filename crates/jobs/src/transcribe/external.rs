//! Gives the transcript of a worker, a server or a command the lines and the clock that a local model's has.

use misheard_speech::{Word, into_lines};
use misheard_transcript::{Format, Line, Transcript, to_thousandths};

/// `offset` is where the audio that the system was sent begins in its file, from which rows count time.
pub(super) fn complete(transcript: &mut Transcript, offset: f64) {
    let of_words = transcript.words.iter_mut().flat_map(|word| [&mut word.start, &mut word.end]);
    let of_lines = transcript.lines.iter_mut().flat_map(|line| [&mut line.start, &mut line.end]);
    of_words.chain(of_lines).flatten().for_each(|time| *time = to_thousandths(*time + offset));

    let whole = Line { span: 0..transcript.text.len(), ..Line::default() };
    let lines = match &transcript.lines[..] {
        [] if transcript.text.is_empty() => Vec::new(),
        [] => vec![whole],
        given => given.to_vec(),
    };
    transcript.lines = lines.into_iter().flat_map(|line| by_words(transcript, &line).unwrap_or(vec![line])).collect();
}

/// A line with no times of its own, cut to the size of captions by the times of its words.
fn by_words(transcript: &Transcript, line: &Line) -> Option<Vec<Line>> {
    let own = &transcript.words[misheard_transcript::words_of(transcript, line)];
    if line.start.is_some() || own.is_empty() {
        return None;
    }
    let timed = |word: &misheard_transcript::Word| {
        let text = transcript.text[word.span.clone()].to_owned();
        Some(Word { text, start: word.start?, end: word.end?, confidence: 0.0, joined: false })
    };
    let mut taken = 0;
    let mut from = line.span.start;
    let cut = |cut: misheard_speech::Line| {
        taken += cut.words.len();
        let next = own.get(taken).map_or(line.span.end, |word| word.span.start);
        let span = from..from + transcript.text[from..next].trim_end().len();
        from = next;
        Line { span, start: Some(cut.start), end: Some(cut.end), ..line.clone() }
    };
    Some(into_lines(&own.iter().map(timed).collect::<Option<Vec<_>>>()?).into_iter().map(cut).collect())
}

/// Why `format` would leave words out, if it would.
pub(super) fn loss_in(format: Format, transcript: &Transcript) -> Option<String> {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let is_timed = |times: [Option<f64>; 2]| times.iter().all(Option::is_some);
    let spans: Vec<_> = match format {
        Format::Jsonl | Format::Txt => return None,
        Format::Ctm => transcript.words.iter().filter(|it| is_timed([it.start, it.end])).map(|it| &it.span).collect(),
        _ => transcript.lines.iter().filter(|it| is_timed([it.start, it.end])).map(|it| &it.span).collect(),
    };
    let timed: usize = spans.into_iter().map(|span| letters(&transcript.text[span.clone()])).sum();
    let cause = || format!("{format} needs times, and the system gave words without them; use jsonl or txt");
    (timed < letters(&transcript.text)).then(cause)
}
