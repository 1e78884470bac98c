//! The certificates and proxies that every request uses.

use std::sync::Arc;

use ureq::Proxy;
use ureq::tls::{RootCerts, TlsConfig};

/// Trusts the system's certificate store, which is where a company's own authority is kept.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but the other provider takes minutes to build")]
pub fn tls() -> TlsConfig {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider).build()
}

/// The proxy that the environment names for the scheme of `url`. Left to itself, the client would also send plain
/// HTTP, such as audio for a server nearby, to `HTTPS_PROXY`.
pub fn proxy_for(url: &str) -> Option<Proxy> {
    let uri: ureq::http::Uri = url.parse().ok()?;
    if Proxy::try_from_env()?.is_no_proxy(&uri) {
        return None;
    }
    Proxy::new(&proxy_address(uri.scheme_str()?, |name| std::env::var(name).ok())?).ok()
}

fn proxy_address(scheme: &str, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let names = [scheme, "all"].map(|what| format!("{what}_proxy"));
    let spellings = names.into_iter().flat_map(|name| [name.to_uppercase(), name]);
    spellings.filter_map(|name| variable(&name)).find(|address| !address.is_empty())
}

#[cfg(test)]
mod tests {
    use super::proxy_address;

    #[test]
    fn a_proxy_serves_only_its_own_scheme() {
        let only = |set: &'static str| move |name: &str| (name == set).then(|| "address".to_owned());
        assert_eq!(proxy_address("http", only("HTTPS_PROXY")), None);
        for set in ["https_proxy", "HTTPS_PROXY", "ALL_PROXY"] {
            assert_eq!(proxy_address("https", only(set)).as_deref(), Some("address"));
        }
    }
}
