//! Rolling captions, in which each cue shows the line before again while it adds the next.

/// A cue this short only holds the screen between two others.
const HOLD_SECONDS: f64 = 0.1;

/// A cue's lines as shown, and how long it shows.
pub(super) struct Shown {
    pub lines: Vec<String>,
    pub seconds: f64,
}

/// For each cue, how many of its first lines were shown before. `None` unless the captions roll.
///
/// A recogniser that loops repeats whole cues, and those are errors to count. Captions that roll keep a part of the
/// cue before and add to it.
pub(super) fn repeated_lines(cues: &[Shown]) -> Option<Vec<usize>> {
    let mut repeated = vec![0];
    let mut rolls = 0;
    let mut jumps = 0;
    for pair in cues.windows(2) {
        let before = &pair[0].lines;
        let Shown { lines, seconds } = &pair[1];
        let most = if *seconds > HOLD_SECONDS && lines.len() > 1 { lines.len() - 1 } else { lines.len() };
        let kept = (1..=most).rev().find(|&count| before.ends_with(&lines[..count])).unwrap_or(0);
        rolls += usize::from(kept > 0 && kept < lines.len() && lines != before);
        jumps += usize::from(kept == 0 && !lines.is_empty() && !before.is_empty());
        repeated.push(kept);
    }
    (rolls > jumps).then_some(repeated)
}
