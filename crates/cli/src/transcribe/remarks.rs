//! What to tell of the recordings, once for each kind of thing.

use misheard_formats::Tally;
use misheard_speech::{Transcript, Why};

use crate::output;

struct Kind {
    say: fn(&str),
    what: &'static str,
    applies: fn(&Transcript) -> bool,
}

const KINDS: [Kind; 6] = [
    Kind {
        say: output::note,
        what: "with narrow-band audio, as on a telephone, which costs accuracy",
        applies: |heard| heard.audio.narrow_band,
    },
    Kind { say: output::note, what: "with clipped audio", applies: |heard| heard.audio.is_clipped() },
    Kind { say: output::note, what: "with no speech found", applies: |heard| heard.text.is_empty() },
    Kind { say: output::warning, what: "with damaged audio", applies: |heard| heard.audio.damage.is_some() },
    Kind {
        say: output::warning,
        what: "with speech lost to --max-new-tokens",
        applies: |heard| heard.cut.iter().any(|cut| cut.why == Why::TokenLimit),
    },
    Kind {
        say: output::warning,
        what: "with a stretch left out, on which the model only repeated itself",
        applies: |heard| heard.cut.iter().any(|cut| cut.why == Why::Loop),
    },
];

#[derive(Default)]
pub(super) struct Remarks([Tally; KINDS.len()]);

impl Remarks {
    pub fn add(&mut self, id: &str, transcript: &Transcript) {
        let applying = self.0.iter_mut().zip(&KINDS).filter(|(_, kind)| (kind.applies)(transcript));
        applying.for_each(|(tally, _)| tally.add(id));
    }

    pub fn say(&self) {
        for (tally, kind) in self.0.iter().zip(&KINDS) {
            tally.counted(["recording", "recordings"], kind.what).inspect(|text| (kind.say)(text));
        }
    }
}
