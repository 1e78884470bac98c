//! What the server is made of, and its start.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::serve::ListenerExt;
use misheard_correct::Suggester;
use misheard_speech::{Recognizer, Request, VoiceSettings};
use tokio::sync::Semaphore;

use crate::access::RateLimiter;
use crate::error::{ApiError, Result, StartError};
use crate::session::Sessions;
use crate::store::Store;

pub(crate) const MAX_BODY_BYTES: usize = 2 << 20;
pub(crate) const MAX_SOURCES: usize = 8;
pub(crate) const MAX_LISTENERS: usize = 5000;
/// They are transcribed one at a time, and the others wait.
pub(crate) const MAX_UPLOADS: usize = 32;

pub struct Settings {
    pub recognizer: Arc<dyn Recognizer>,
    pub voice: VoiceSettings,
    /// What a recording or an upload starts from.
    pub request: Request,
    /// The context layer, and whether it suits a language.
    pub context: Option<Arc<dyn Suggester>>,
    pub context_suits: fn(&str) -> bool,
    /// Stored with each recording.
    pub engine: serde_json::Value,
    pub token: String,
    pub threads: usize,
}

pub(crate) struct App {
    pub settings: Settings,
    pub sessions: Sessions,
    pub limiter: RateLimiter,
    pub sources: Arc<Semaphore>,
    pub listeners: Arc<Semaphore>,
    pub uploads: Semaphore,
    pub upload_turn: Arc<Semaphore>,
}

pub struct Server {
    socket: TcpListener,
    store: Store,
}

/// 128 random bits.
pub fn new_secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    format!("{:032x}", u128::from_le_bytes(bytes))
}

/// For work that waits on the disk or takes long.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)?
}

impl Server {
    /// Takes the port and the folder, so that a mistake in either shows before a model is loaded.
    pub fn bind(address: SocketAddr, folder: &Path) -> Result<Self, StartError> {
        let socket = TcpListener::bind(address).map_err(|error| StartError::Listen(address, error))?;
        Ok(Self { socket, store: Store::open(folder)? })
    }

    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Everything acknowledged is on disk, so the process may simply be ended.
    pub fn run(self, settings: Settings) -> std::io::Result<()> {
        let app = App {
            settings,
            sessions: Sessions::new(self.store),
            limiter: RateLimiter::default(),
            sources: Arc::new(Semaphore::new(MAX_SOURCES)),
            listeners: Arc::new(Semaphore::new(MAX_LISTENERS)),
            uploads: Semaphore::new(MAX_UPLOADS),
            upload_turn: Arc::new(Semaphore::new(1)),
        };
        self.socket.set_nonblocking(true)?;
        tokio::runtime::Runtime::new()?.block_on(async {
            let socket =
                tokio::net::TcpListener::from_std(self.socket)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(
                socket,
                crate::routes::router(Arc::new(app)).into_make_service_with_connect_info::<SocketAddr>(),
            )
            .await
        })
    }
}
