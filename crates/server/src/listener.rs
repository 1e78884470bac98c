//! A bound port, and answering on it until the process is asked to stop.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use tokio_rustls::TlsAcceptor;

use crate::error::StartError;
use crate::options::AccessOptions;
use crate::shutdown::{self, Shutdown};
use crate::tls::{self, TlsListener};

/// How long a stopping server waits for the requests under way.
const GRACE: Duration = Duration::from_secs(5);

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    shutdown: Shutdown,
}

impl Listener {
    pub fn bind(options: &AccessOptions, port: u16) -> Result<Self, StartError> {
        let files = options.cert.as_deref().zip(options.key.as_deref());
        let tls = files.map(|(cert, key)| tls::acceptor(cert, key)).transpose()?;
        let wanted = SocketAddr::new(options.host, port);
        let refusal = |error| StartError::Listen(wanted, error);
        let socket = TcpListener::bind(wanted).map_err(refusal)?;
        let address = socket.local_addr().map_err(refusal)?;
        Ok(Self { socket, address, tls, shutdown: Shutdown::default() })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// As this machine reaches it, with no slash at the end.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("{}://{address}", if self.tls.is_some() { "https" } else { "http" })
    }

    pub fn warning(&self) -> Option<&'static str> {
        (self.tls.is_none() && !self.address.ip().is_loopback()).then_some(
            "other machines can connect, and nothing is encrypted; give --cert and --key, without which their \
            browsers also refuse the microphone",
        )
    }

    pub fn shutdown(&self) -> Shutdown {
        self.shutdown.clone()
    }

    /// Returns after Ctrl-C or SIGTERM, once the requests under way have ended or had their period of grace.
    pub fn serve(self, router: Router) -> io::Result<()> {
        let signal = shutdown::on_signal()?;
        let shutdown = self.shutdown();
        let deadline = async {
            signal.await;
            shutdown.begin();
            tokio::time::sleep(GRACE).await;
        };
        let runtime = tokio::runtime::Runtime::new()?;
        let outcome = runtime.block_on(async {
            tokio::select! {
                outcome = self.answer(router) => outcome,
                () = deadline => Ok(()),
            }
        });
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome
    }

    async fn answer(self, router: Router) -> io::Result<()> {
        self.socket.set_nonblocking(true)?;
        let socket = tokio::net::TcpListener::from_std(self.socket)?;
        let service = router.into_make_service_with_connect_info::<SocketAddr>();
        let mut watch = self.shutdown.watch();
        let begun = async move { watch.begun().await };
        match self.tls {
            Some(acceptor) => {
                let socket = TlsListener::new(socket, acceptor).tap_io(|tls| drop(tls.get_ref().0.set_nodelay(true)));
                axum::serve(socket, service).with_graceful_shutdown(begun).await?;
            }
            None => {
                let socket = socket.tap_io(|stream| drop(stream.set_nodelay(true)));
                axum::serve(socket, service).with_graceful_shutdown(begun).await?;
            }
        }
        self.shutdown.all_watches_dropped().await;
        Ok(())
    }
}
