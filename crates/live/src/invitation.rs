//! How an audience joins: a code that is short enough to type, an address that phones can reach, and its QR code.

use std::fmt::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::http::Uri;
use qrcodegen::{QrCode, QrCodeEcc};

use crate::bodies::Invitation;
use crate::error::{ApiError, Result};

/// Crockford's base 32, which leaves out the letters that look like digits.
const DIGITS: &str = "0123456789abcdefghjkmnpqrstvwxyz";
const CODE_DIGITS: usize = 8;
/// A code spells this many hexadecimal digits from the start of the listeners' key: 40 bits.
const KEY_DIGITS: usize = 10;
/// The white border that a QR code needs, in modules.
const BORDER: i32 = 4;

fn code_of(listener_key: &str) -> Option<String> {
    let bits = u64::from_str_radix(listener_key.get(..KEY_DIGITS)?, 16).ok()?;
    let digit = |at: usize| char::from(DIGITS.as_bytes()[(bits >> (5 * at)) as usize % 32]);
    let code = String::from_iter((0..CODE_DIGITS).rev().map(digit));
    Some(format!("{}-{}", &code[..CODE_DIGITS / 2], &code[CODE_DIGITS / 2..]))
}

/// The start of the listeners' key, from a code as people type it.
pub(crate) fn key_start(code: &str) -> Option<String> {
    let code = code.to_ascii_lowercase().replace(['-', ' '], "").replace('o', "0").replace(['i', 'l'], "1");
    let code = Some(code).filter(|code| code.len() == CODE_DIGITS)?;
    let bits = code.chars().try_fold(0, |bits, digit| Some(bits << 5 | DIGITS.find(digit)? as u64))?;
    Some(format!("{bits:0KEY_DIGITS$x}"))
}

/// `origin` is the server as the asking page reaches it, and `bound` the address that the server listens on.
pub(crate) fn invitation(listener_key: &str, origin: &str, bound: SocketAddr) -> Result<Invitation> {
    let uri = origin.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let parts = uri.as_ref().and_then(|uri| uri.scheme_str().zip(uri.authority()));
    let (scheme, authority) = parts.ok_or_else(|| ApiError::bad("origin must be such as https://example.org"))?;
    let host = authority.host().trim_matches(['[', ']']);
    let is_loopback =
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified());
    let on_network = (is_loopback && bound.ip().is_unspecified()).then(own_address).flatten();
    let authority = on_network.map_or(authority.to_string(), |ip| format!("{ip}:{}", bound.port()));
    let code = code_of(listener_key).ok_or_else(|| ApiError::internal("the database holds a damaged key"))?;
    let url = format!("{scheme}://{authority}/j/{code}");
    Ok(Invitation { qr_code: qr_code(&url)?, url, local_only: is_loopback && on_network.is_none() })
}

fn own_address() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    likeliest(interfaces.iter().filter(|interface| interface.is_oper_up()).map(if_addrs::Interface::ip))
}

/// Wi-Fi is mostly in 192.168, and containers' bridges in 172.
fn likeliest(addresses: impl Iterator<Item = IpAddr>) -> Option<Ipv4Addr> {
    let usable = addresses.filter_map(|address| match address {
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(ip),
        _ => None,
    });
    usable.min_by_key(|ip| match ip.octets() {
        [192, 168, ..] => 0,
        [10, ..] => 1,
        [172, 17, ..] => 3,
        _ => 2,
    })
}

/// As SVG.
fn qr_code(text: &str) -> Result<String> {
    let code = QrCode::encode_text(text, QrCodeEcc::Medium).map_err(|_| ApiError::bad("origin is too long"))?;
    let mut path = String::new();
    for (x, y) in (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y))) {
        if code.get_module(x, y) {
            write!(path, "M{},{}h1v1h-1z", x + BORDER, y + BORDER).expect("a string takes any text");
        }
    }
    let side = code.size() + 2 * BORDER;
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" shape-rendering="crispEdges"><rect width="{side}" height="{side}" fill="#fff"/><path d="{path}"/></svg>"##
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "00443214c7ffffffffffffffffffffff";

    #[test]
    fn a_code_is_read_however_it_is_typed() {
        assert_eq!(code_of(KEY).unwrap(), "0123-4567");
        for typed in ["0123-4567", "O1234567", "ol23 4567"] {
            assert_eq!(key_start(typed).unwrap(), KEY[..KEY_DIGITS]);
        }
        assert_eq!(key_start(&code_of(&"f".repeat(32)).unwrap().to_uppercase()).unwrap(), "ffffffffff");
        assert!(["", "0123456", "0123456u", "012345é"].into_iter().all(|typed| key_start(typed).is_none()));
    }

    #[test]
    fn an_address_that_only_this_machine_reaches_is_said_to_be_so() {
        let invite = |origin| invitation(KEY, origin, (Ipv4Addr::LOCALHOST, 8765).into());
        assert!(invite("http://localhost:8765").unwrap().local_only && invite("http://[::1]:1").unwrap().local_only);
        let public = invite("https://talk.example").unwrap();
        assert_eq!((&*public.url, public.local_only), ("https://talk.example/j/0123-4567", false));
        assert!(invite("talk.example").is_err());
    }

    #[test]
    fn the_address_on_wi_fi_goes_before_a_bridge() {
        let addresses = [[127, 0, 0, 1], [172, 17, 0, 1], [192, 168, 1, 20]].map(IpAddr::from);
        assert_eq!(likeliest(addresses.into_iter()), Some([192, 168, 1, 20].into()));
        assert_eq!(likeliest(addresses.into_iter().take(1)), None);
    }
}
