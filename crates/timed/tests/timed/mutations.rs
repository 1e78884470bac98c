//! Damaged files give an error or a valid transcript. `PROPTEST_CASES` lengthens the search.

use misheard_timed::TimedFormat::{self, Ctm, Json, Nlp, Srt, Stm, Vtt};
use misheard_timed::{Recordings, Sidecars, add_reading, arrange, sniff};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::fixtures::{CTM, ENTITY_TAGS, NLP, REPLIES, SEGLST, SPOKEN_FORMS, SRT, STM, VTT};
use crate::{ALL_MARKUP, assert_valid, side};

const INSERTS: &str = "~ ~\n~\r~\n\n~{~}~/~@~(~)~(é)~<~>~<>~,~.~;~\\~|~\"~*~-~0~9~1e308~:~-->~é~漢~İ~\u{a0}~\u{2003}~\u{feff}~&#0;~<v x>~null~[]";

fn damaged() -> impl Strategy<Value = (TimedFormat, String)> {
    let by_line = select(vec![(Stm, STM), (Ctm, CTM), (Srt, SRT), (Vtt, VTT), (Nlp, NLP)]);
    let json = select(REPLIES.iter().map(|reply| (Json, reply.3)).chain([(Json, SEGLST)]).collect::<Vec<_>>());
    let edit = (any::<Index>(), select(vec![0, 0, 0, 1, 2, 9]), select(INSERTS.split('~').collect::<Vec<_>>()));
    (prop_oneof![by_line, json], prop::collection::vec(edit, 1..5)).prop_map(|((format, text), edits)| {
        let mut chars: Vec<_> = text.chars().collect();
        for (place, removed, insert) in edits {
            let start = place.index(chars.len());
            chars.splice(start..chars.len().min(start + removed), insert.chars());
        }
        (format, chars.into_iter().collect())
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_damage_panics_or_breaks_a_span((format, text) in damaged(), whole: bool) {
        sniff(&text);
        let mut damaged = Recordings::default();
        let sidecars = Sidecars { entity_tags: Some(ENTITY_TAGS), spoken_forms: Some(SPOKEN_FORMS) };
        if let Err(error) = damaged.read(format, "call", &text, sidecars, ALL_MARKUP) {
            prop_assert!(error.line.is_none_or(|line| (1..=text.len()).contains(&line)));
            return Ok(());
        }
        for (reference, hypothesis) in
            [(side(Stm, STM), damaged.clone()), (damaged.clone(), side(Ctm, CTM)), (damaged.clone(), damaged)]
        {
            let arranged = arrange(reference, vec![hypothesis], whole).unwrap();
            for entries in [&arranged.reference, &arranged.hypotheses[0]] {
                let ids: std::collections::HashSet<_> = entries.iter().map(|entry| &entry.id).collect();
                prop_assert_eq!(ids.len(), entries.len());
                for entry in entries {
                    let mut doubled = entry.transcript.clone();
                    add_reading(&mut doubled, &entry.transcript);
                    let mut again = Recordings::default();
                    again.add_text("call", entry.transcript.clone()).unwrap();
                    [&entry.transcript, &doubled, &crate::whole(again)].into_iter().for_each(assert_valid);
                }
            }
        }
    }
}
