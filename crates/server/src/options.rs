//! The flags that say who can reach a server.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::StartError;
use crate::token::{self, Token};

#[derive(Args, Clone, Debug)]
pub struct AccessOptions {
    /// The address to listen on. Give 0.0.0.0 to let other machines connect
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into(), help_heading = "Access")]
    pub host: IpAddr,
    /// The secret that gives access to the pages [default: `$MISHEARD_TOKEN`, else a random one that is printed and
    /// kept in --data]
    #[arg(long, help_heading = "Access")]
    pub token: Option<String>,
    /// Serve HTTPS with this PEM certificate chain. Browsers on other devices allow the microphone only over HTTPS
    #[arg(long, value_name = "FILE", requires = "key", help_heading = "Access")]
    pub cert: Option<PathBuf>,
    /// The PEM private key for --cert
    #[arg(long, value_name = "FILE", requires = "cert", help_heading = "Access")]
    pub key: Option<PathBuf>,
}

impl AccessOptions {
    /// `folder` must exist, as it does once its database is open.
    pub fn token(&self, folder: &Path) -> Result<Token, StartError> {
        match self.token.clone().or_else(|| std::env::var("MISHEARD_TOKEN").ok()) {
            Some(secret) if token::is_valid(&secret) => Ok(Token { secret, is_given: true }),
            Some(_) => Err(StartError::Token),
            None => Ok(Token { secret: token::kept_in(folder)?, is_given: false }),
        }
    }
}
