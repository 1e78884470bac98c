//! Stopping in good order on Ctrl-C or SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tokio::sync::watch;

/// Tells long-lived handlers, such as WebSockets and event streams, that the server is stopping.
#[derive(Clone, Default)]
pub struct Shutdown(watch::Sender<bool>);

/// While one exists, a stopping server waits for it, within its period of grace.
pub struct ShutdownWatch(watch::Receiver<bool>);

impl Shutdown {
    pub fn watch(&self) -> ShutdownWatch {
        ShutdownWatch(self.0.subscribe())
    }

    pub fn has_begun(&self) -> bool {
        *self.0.borrow()
    }

    pub(crate) fn begin(&self) {
        self.0.send_replace(true);
    }

    pub(crate) async fn all_watches_dropped(&self) {
        self.0.closed().await;
    }
}

impl ShutdownWatch {
    /// Returns once the server has been asked to stop.
    pub async fn begun(&mut self) {
        // An error means that the server is gone, which is as good.
        let _ = self.0.wait_for(|&has_begun| has_begun).await;
    }
}

/// Resolves at the first signal. A second one ends the process at once.
pub(crate) fn on_signal() -> std::io::Result<impl Future<Output = ()>> {
    let has_come = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&has_come))?;
        flag::register(signal, Arc::clone(&has_come))?;
    }
    Ok(async move {
        while !has_come.load(Ordering::SeqCst) {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    })
}
