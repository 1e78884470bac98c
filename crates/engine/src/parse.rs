//! Parsers of flags' values, and named settings read as flags.

use std::error::Error;
use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, Command, FromArgMatches};
use strum::VariantNames;

pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// A number from `least` to `most`.
pub fn within<T>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Copy + Display + FromStr + PartialOrd,
{
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a number from {least} to {most}"))
    }
}

#[derive(Debug)]
pub struct BadSetting {
    /// Its place among the settings, where one alone is at fault.
    pub place: Option<usize>,
    pub cause: String,
}

fn command<T: Args>() -> Command {
    T::augment_args(Command::new("settings").no_binary_name(true).disable_help_flag(true))
}

/// The flags of `T`, as settings spell them: `vad_threshold` for `--vad-threshold`.
pub fn setting_names<T: Args>() -> Vec<String> {
    command::<T>().get_arguments().filter_map(|flag| Some(flag.get_long()?.replace('-', "_"))).collect()
}

/// Reads pairs of name and value as the flags of `T`. A switch takes `true` or `false`, and a name may repeat where
/// its flag may.
pub fn from_settings<T: Args + FromArgMatches>(settings: &[(String, String)]) -> Result<T, BadSetting> {
    let command = command::<T>();
    let mut flags = Vec::new();
    for (place, (name, value)) in settings.iter().enumerate() {
        let bad = |cause| BadSetting { place: Some(place), cause };
        let long = name.replace('_', "-");
        let Some(flag) = command.get_arguments().find(|flag| flag.get_long() == Some(&long)) else {
            return Err(bad(format!("`{name}` is not a setting; they are {}", setting_names::<T>().join(", "))));
        };
        let is_on_or_off = flag.get_possible_values().iter().any(|possible| possible.get_name() == "on");
        match (flag.get_action().takes_values(), value.as_str()) {
            (true, "true") if is_on_or_off => flags.push(format!("--{long}=on")),
            (true, "false") if is_on_or_off => flags.push(format!("--{long}=off")),
            (true, _) => flags.push(format!("--{long}={value}")),
            (false, "true") => flags.push(format!("--{long}")),
            (false, "false") => {}
            (false, _) => return Err(bad(format!("`{name}` is true or false"))),
        }
        // What a later setting may still supply is no fault yet.
        match command.clone().try_get_matches_from(&flags) {
            Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => {
                return Err(bad(format!("`{name}` cannot be {value}: {}", cause(&error))));
            }
            _ => {}
        }
    }
    let parsed = command.try_get_matches_from(&flags).and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| BadSetting { place: None, cause: cause(&error) })
}

fn cause(error: &clap::Error) -> String {
    match (error.source(), error.get(ContextKind::ValidValue)) {
        (Some(source), _) => source.to_string(),
        (None, Some(valid)) => format!("give one of {valid}"),
        (None, None) => {
            let text = error.to_string();
            let first = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Vec::from_iter(first.split_whitespace()).join(" ")
        }
    }
}
