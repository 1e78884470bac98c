//! A `[[system]]` with the key `vendor`.

use std::time::Duration;

use misheard_systems::{SettingsError, VendorName, VendorSettings};
use serde_json::Value;

use super::keys::VendorKeys;
use super::system::{Described, Kind, check_key_variable, is_secret, must_hold_no_key, parse_address};
use super::table::Table;
use crate::Result;

pub(super) fn vendor(vendor: VendorName, url: Option<&str>, table: &mut Table) -> Result<Described> {
    let url = url.map(|url| parse_address(url, table)).transpose()?;
    let keys: VendorKeys = table.take()?;
    check_key_variable(keys.key_env.as_deref(), table)?;
    if keys.options.iter().any(holds_key) {
        return Err(table.at("options").error(must_hold_no_key("`options`")));
    }
    let plain = VendorSettings::plain(vendor);
    let settings = VendorSettings {
        vendor,
        url,
        key_env: keys.key_env,
        model: keys.model,
        options: keys.options,
        diarize: keys.diarize,
        bias_terms: keys.bias_terms,
        timeout: keys.timeout.map_or(plain.timeout, Duration::from_secs_f64),
        retries: keys.retries.map(|retries| retries as u32),
    };
    let settings = settings.checked().map_err(|error| {
        table.at(if matches!(error, SettingsError::BadName(_)) { "options" } else { "vendor" }).error(error)
    })?;
    Ok(Described { default_name: vendor.to_string(), identity: settings.identity(), kind: Kind::Vendor(settings) })
}

/// Vendors call their lists of names `keyterms` and `keywords`.
fn holds_key((name, value): (&String, &Value)) -> bool {
    let name = name.to_lowercase().replace("keyterm", "").replace("keyword", "");
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let is_named_so = is_secret(&name) || name.contains("auth") || name.contains("password");
    (is_named_so && values.iter().any(Value::is_string))
        || values.iter().filter_map(Value::as_object).flatten().any(holds_key)
}
