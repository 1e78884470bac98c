//! TLS for every HTTP client of misheard.

use std::sync::Arc;

use ureq::tls::{RootCerts, TlsConfig};

/// Trusts the system's certificate store, which is where a company's own authority is kept.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but the other provider takes minutes to build")]
pub fn tls() -> TlsConfig {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider).build()
}
