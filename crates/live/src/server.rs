//! What the server is made of, and its start.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use misheard_correct::Suggester;
pub(crate) use misheard_server::blocking;
use misheard_server::{Database, Listener, Shutdown};
use misheard_speech::{Recognizer, Request, VoiceSettings};
use tokio::sync::Semaphore;

use crate::captioner;
use crate::error::StartError;
use crate::session::Sessions;
use crate::store::Store;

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
    pub address: SocketAddr,
    pub shutdown: Shutdown,
    pub captioners: Mutex<Vec<JoinHandle<()>>>,
    pub sessions: Sessions,
    pub sources: Arc<Semaphore>,
    pub listeners: Arc<Semaphore>,
    pub uploads: Semaphore,
    pub upload_turn: Arc<Semaphore>,
}

pub struct Server {
    listener: Listener,
    database: Database,
}

impl Server {
    /// Takes the folder, so that a mistake in it shows before a model is loaded.
    pub fn open(listener: Listener, folder: &Path) -> Result<Self, StartError> {
        let database = Store::open_database(folder)?;
        Ok(Self { listener, database })
    }

    /// Until Ctrl-C or SIGTERM. Everything acknowledged is on disk, so the process may also be killed.
    pub fn run(self, settings: Settings) -> std::io::Result<()> {
        let app = Arc::new(App {
            settings,
            address: self.listener.address(),
            shutdown: self.listener.shutdown(),
            captioners: Mutex::default(),
            sessions: Sessions::new(Store(self.database.clone())),
            sources: Arc::new(Semaphore::new(MAX_SOURCES)),
            listeners: Arc::new(Semaphore::new(MAX_LISTENERS)),
            uploads: Semaphore::new(MAX_UPLOADS),
            upload_turn: Arc::new(Semaphore::new(1)),
        });
        for id in app.sessions.store.uncaptioned().map_err(std::io::Error::other)? {
            // A damaged recording says so when it is opened, and must not keep the others from being served.
            if let Ok(Some(session)) = app.sessions.get(&id) {
                captioner::start(&app, &session);
            }
        }
        self.listener.serve(crate::routes::router(Arc::clone(&app)))?;
        let captioners = std::mem::take(&mut *app.captioners.lock().unwrap_or_else(PoisonError::into_inner));
        captioners.into_iter().for_each(|thread| drop(thread.join()));
        self.database.checkpoint().map_err(std::io::Error::other)
    }
}
