//! An alignment as shards store it: a plain hit is its word, and any other step is `[op, kind, reference, hypothesis]`.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Alignment, ErrorKind, Op, Side, Step};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Op")]
enum Letter {
    #[serde(rename = "H")]
    Hit,
    #[serde(rename = "S")]
    Substitute,
    #[serde(rename = "D")]
    Delete,
    #[serde(rename = "I")]
    Insert,
}

/// The unit, and how it was typed.
type StoredSide<'a> = Option<[Cow<'a, str>; 2]>;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredStep<'a> {
    Plain(#[serde(borrow)] Cow<'a, str>),
    Full(#[serde(with = "Letter")] Op, Option<ErrorKind>, StoredSide<'a>, StoredSide<'a>),
}

impl<'a> StoredStep<'a> {
    fn of(Step { op, reference, hypothesis, kind }: Step<'a>) -> Self {
        let stored = |side: Option<Side<'a>>| side.map(|side| [side.unit.into(), side.raw.into()]);
        match reference {
            Some(ref_side) if op == Op::Hit && reference == hypothesis && ref_side.unit == ref_side.raw => {
                Self::Plain(ref_side.unit.into())
            }
            _ => Self::Full(op, kind, stored(reference), stored(hypothesis)),
        }
    }

    fn step(&self) -> Step<'_> {
        match self {
            Self::Plain(word) => {
                let side = Some(Side { unit: word, raw: word });
                Step { op: Op::Hit, reference: side, hypothesis: side, kind: None }
            }
            Self::Full(op, kind, ref_side, hyp_side) => {
                let [reference, hypothesis] =
                    [ref_side, hyp_side].map(|side| side.as_ref().map(|[unit, raw]| Side { unit, raw }));
                Step { op: *op, reference, hypothesis, kind: *kind }
            }
        }
    }
}

impl Serialize for Alignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.steps().map(StoredStep::of))
    }
}

impl<'de> Deserialize<'de> for Alignment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut alignment = Self::default();
        Vec::<StoredStep<'de>>::deserialize(deserializer)?.iter().for_each(|stored| alignment.push(stored.step()));
        Ok(alignment)
    }
}
