//! What the versions of one clip add up to.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, Deserialize, EnumString, IntoStaticStr, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Pass {
    First,
    Second,
    Settle,
}

#[derive(Clone, Copy, Debug, Deserialize, EnumString, IntoStaticStr, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Action {
    Saved,
    /// The person leaves the clip to others.
    Skipped,
    /// Both passes were shown to someone, so no later version is blind to the other.
    #[serde(skip_deserializing)]
    Compared,
}

#[derive(Clone, Copy, Debug, Deserialize, EnumString, IntoStaticStr, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Mark {
    NoSpeech,
    Unintelligible,
    WrongLanguage,
}

/// What a person made of a clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Label {
    pub text: String,
    pub mark: Option<Mark>,
}

impl Label {
    /// Whether a system can be scored against it.
    pub fn is_usable(&self) -> bool {
        matches!(self.mark, None | Some(Mark::NoSpeech))
    }

    /// Capitals, and punctuation around words, are not worth a third person's time.
    fn agrees_with(&self, other: &Self) -> bool {
        self.mark == other.mark && (!self.is_usable() || words(&self.text).eq(words(&other.text)))
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let is_punctuation = |c: char| ",;:!?\"“”„«»…¿¡،؛؟।。、，！？".contains(c);
    // A point before a word may be a decimal one.
    let bare =
        move |word| str::trim_start_matches(word, is_punctuation).trim_end_matches(|c| is_punctuation(c) || c == '.');
    text.split(' ').map(bare).filter(|word| !word.is_empty()).map(|word| word.to_lowercase().replace('’', "'"))
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Version {
    pub person: String,
    pub pass: Pass,
    pub action: Action,
    #[serde(flatten)]
    pub label: Label,
}

#[derive(Clone, Debug)]
pub(super) struct Typist {
    pub person: String,
    /// Their last version before anyone saw the two passes together.
    pub blind: Label,
    pub latest: Label,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The first two people to save, whichever pass they were given the clip for. A third is only in the log.
    pub typists: Vec<Typist>,
    pub settled: Option<Label>,
    pub was_compared: bool,
    pub skips: Vec<(String, Pass)>,
}

impl History {
    pub fn add(&mut self, Version { person, pass, action, label }: &Version) {
        match action {
            Action::Compared => self.was_compared = true,
            Action::Skipped => self.skips.push((person.clone(), *pass)),
            Action::Saved if *pass == Pass::Settle => self.settled = Some(label.clone()),
            Action::Saved => self.add_typed(person, label),
        }
    }

    fn add_typed(&mut self, person: &str, label: &Label) {
        let Some(typist) = self.typists.iter_mut().find(|typist| typist.person == person) else {
            if self.typists.len() < 2 {
                self.typists.push(Typist { person: person.to_owned(), blind: label.clone(), latest: label.clone() });
            }
            return;
        };
        // What was settled no longer stands once a typist has heard something new.
        if !typist.latest.agrees_with(label) {
            self.settled = None;
        }
        typist.latest = label.clone();
        if !self.was_compared {
            typist.blind = label.clone();
        }
    }

    pub fn first(&self) -> Option<&Label> {
        self.typists.first().map(|typist| &typist.latest)
    }

    pub fn was_typed_by(&self, person: &str) -> bool {
        self.typists.iter().any(|typist| typist.person == person)
    }

    pub fn was_skipped_by(&self, person: &str, pass: Pass) -> bool {
        self.skips.iter().any(|skip| skip.0 == person && skip.1 == pass)
    }

    pub fn needs_settling(&self) -> bool {
        self.settled.is_none()
            && matches!(&self.typists[..], [first, second] if !first.latest.agrees_with(&second.latest))
    }

    pub fn reference(&self) -> Option<&Label> {
        self.settled.as_ref().or(self.first())
    }
}
