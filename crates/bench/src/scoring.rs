//! A plan's scoring keys, which are the options of `score` and `commands`.

use misheard_core::commands::Rules;
use misheard_core::commands::summary::Confusables;
use misheard_core::summary::Frozen;
use misheard_formats::{CommandOptions, Contents, Training};
use misheard_grammar::Grammar;
use misheard_options::Error;
use misheard_store::{Lock, SystemSettings};

use crate::{Plan, Result};

pub struct Scoring {
    pub rules: Rules,
    pub reading: CommandOptions,
    pub training: Training,
    pub grammar: Option<Grammar>,
    pub confusable: Option<Confusables>,
    pub frozen: Option<Frozen>,
}

impl Scoring {
    /// Reads the files that the keys name, and checks the locks of the sets.
    pub fn read(plan: &Plan) -> Result<Self> {
        let options = plan.scoring_options()?;
        let mut settings = options.scoring.settings().map_err(|error| match error {
            Error::Dialect(_) => plan.error_at("dialect", error),
            names_its_file => names_its_file.into(),
        })?;
        let training = options.training.training().map_err(|error| plan.error_at("train", error))?;
        training.add_slice(&mut settings);
        let input = options.scoring.input_options(&options.pairing, &training, &settings);
        let mut success = options.rules.success;
        let grammar = options.rules.read_grammar(settings.language.as_deref())?;
        let mut system = SystemSettings {
            grammar: grammar.as_ref().map(|grammar| grammar.content_digest().to_owned()),
            reject_below: options.rules.reject_below.map(|confidence| confidence.0),
        };
        let mut locks = Vec::new();
        for set in plan.sets.iter().filter(|set| !set.has_no_commands) {
            locks.push(if Contents::are_labels(&set.path, &input) {
                let (rule, frozen) = Lock::check_labels(&set.path, &input, success, &system)?;
                success = Some(rule);
                system.reject_below = system.reject_below.or_else(|| frozen.as_ref()?.reject_below.as_ref()?.as_f64());
                frozen
            } else {
                Lock::check_references(&set.path, &input)?
            });
        }
        let with_threshold = locks.iter().flatten().find(|frozen| frozen.reject_below.is_some());
        let rules = options.rules.rules(settings, success.unwrap_or_default(), grammar.as_ref(), with_threshold)?;
        let confusable = grammar.as_ref().map(Grammar::confusables);
        // One lock says nothing of the other sets.
        let frozen = locks.pop().flatten().filter(|_| plan.sets.len() == 1);
        Ok(Self { rules, reading: options.rules.reading(input), training, grammar, confusable, frozen })
    }
}
