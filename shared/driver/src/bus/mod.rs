//! AT-SPI over D-Bus, with raw pipelined calls: a generated proxy sends `GetAll`, which kills Qt.

mod cache;
mod connection;
mod object;
mod peer;
mod registry;
mod socket;

pub use cache::Item;
pub use connection::{Bus, Signal};
pub use object::{Address, Object, Summary};
pub use peer::Peer;
pub use registry::Registry;

pub const ROOT_PATH: &str = "/org/a11y/atspi/accessible/root";
