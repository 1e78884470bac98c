//! What to tell of the recordings, once for each kind of thing.

use misheard_formats::Tally;
use misheard_speech::{CutReason, Transcription};

use crate::Sink;

struct Kind {
    is_warning: bool,
    what: &'static str,
    applies: fn(&Transcription) -> bool,
}

const KINDS: [Kind; 7] = [
    Kind {
        is_warning: false,
        what: "with narrow-band audio, as on a telephone, which costs accuracy",
        applies: |result| result.audio.narrow_band,
    },
    Kind {
        is_warning: false,
        what: "with several audio tracks, of which one is transcribed: the default, unless --track names another",
        applies: |result| result.audio.track.is_some(),
    },
    Kind { is_warning: false, what: "with clipped audio", applies: |result| result.audio.is_clipped() },
    Kind { is_warning: false, what: "with no speech found", applies: |result| result.transcript.text.is_empty() },
    Kind { is_warning: true, what: "with damaged audio", applies: |result| result.audio.damage.is_some() },
    Kind {
        is_warning: true,
        what: "with speech lost to --max-new-tokens",
        applies: |result| has_cut(result, CutReason::TokenLimit),
    },
    Kind {
        is_warning: true,
        what: "with a stretch left out, on which the model only repeated itself",
        applies: |result| has_cut(result, CutReason::Loop),
    },
];

#[derive(Default)]
pub(super) struct Remarks([Tally; KINDS.len()]);

impl Remarks {
    pub fn add(&mut self, id: &str, transcription: &Transcription) {
        let applying = self.0.iter_mut().zip(&KINDS).filter(|(_, kind)| (kind.applies)(transcription));
        applying.for_each(|(tally, _)| tally.add(id));
    }

    pub fn tell(&self, sink: &dyn Sink) {
        for (tally, kind) in self.0.iter().zip(&KINDS) {
            let Some(text) = tally.counted(["recording", "recordings"], kind.what) else { continue };
            if kind.is_warning { sink.warning(&text) } else { sink.note(&text) }
        }
    }
}

/// What one recording has lost, each in words that can follow its name.
pub fn losses(transcription: &Transcription) -> impl Iterator<Item = &str> {
    let of_cuts = [
        (CutReason::TokenLimit, "speech was lost to --max-new-tokens"),
        (CutReason::Loop, "a stretch on which the model only repeated itself was left out"),
    ];
    let of_cuts = of_cuts.into_iter().filter(|&(why, _)| has_cut(transcription, why)).map(|(_, loss)| loss);
    transcription.audio.damage.as_deref().into_iter().chain(of_cuts)
}

fn has_cut(transcription: &Transcription, why: CutReason) -> bool {
    transcription.cuts.iter().any(|cut| cut.why == why)
}
