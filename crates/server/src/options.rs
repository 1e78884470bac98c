//! The flags that say who can reach a server.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::StartError;
use crate::token::{self, Token};

#[derive(Args, Clone, Debug)]
pub struct AccessOptions {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub host: IpAddr,
    /// The secret that opens the pages [default: $MISHEARD_TOKEN, else one that is kept in --data and printed]
    #[arg(long)]
    pub token: Option<String>,
    /// Serve HTTPS with this certificate chain, in PEM form; other devices give a microphone only over HTTPS
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// The private key of --cert, in PEM form
    #[arg(long, value_name = "FILE", requires = "cert")]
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
