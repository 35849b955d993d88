//! A private desktop on which steps are performed and observed. Knows nothing of script text or graphs.
//!
//! Input goes through XTEST, as a user's would. The widget tree is read through AT-SPI into a mirror.

mod app;
mod bus;
mod desktop;
mod error;
mod geometry;
mod home;
mod idle;
mod lacks;
mod mirror;
mod pool;
mod process;
mod sandbox;
mod secrets;
mod session;
mod slots;
mod toolkit;
mod x11;

pub use app::{App, Containment, Hooks};
pub use error::DriverError;
pub use lacks::{Lack, explain, find_on_path, lacks};
pub use pool::Desktops;
pub use session::{Camera, Ending, Patience, Session};

/// Locks a mutex whose data stays whole even if a holder panicked.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
