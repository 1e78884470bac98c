//! Reads the TOML files that are built in.
//!
//! They go by way of a JSON value. TOML's own deserialisers expand into so much code for each type that they would be
//! a third of this crate.

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) const CHECKED: &str = "built-in files are checked by the tests";

pub(crate) fn parse<T: DeserializeOwned>(toml: &str) -> T {
    T::deserialize(toml::from_str::<Value>(toml).expect(CHECKED)).expect(CHECKED)
}
