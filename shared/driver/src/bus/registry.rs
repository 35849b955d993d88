//! The accessibility bus of one desktop, and its list of applications.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use futures_util::future::try_join_all;
use zbus::zvariant::OwnedObjectPath;

use super::{
    Address, Bus, ROOT_PATH,
    connection::{Call, CallError, DEADLINE},
};
use crate::DriverError;

const NAME: &str = "org.a11y.atspi.Registry";

/// Toolkits send only what someone has asked for. Bounds and caret moves are many, and change no screen.
const EVENTS: [&str; 12] = [
    "object:state-changed",
    "object:children-changed",
    "object:property-change",
    "object:text-changed",
    "object:selection-changed",
    "object:visible-data-changed",
    "object:model-changed",
    "object:row-inserted",
    "object:row-deleted",
    "object:row-reordered",
    "object:active-descendant-changed",
    "window:",
];

pub struct Registry {
    pub(super) bus: Arc<Bus>,
    listening: AtomicBool,
}

fn lost(_: CallError) -> DriverError {
    DriverError::DesktopLost("the accessibility bus or its registry does not answer".into())
}

impl Registry {
    pub async fn join(bus: Arc<Bus>) -> Result<Registry, DriverError> {
        for kind in ["Object", "Window"] {
            let rule = format!("type='signal',interface='org.a11y.atspi.Event.{kind}'");
            bus.ask_daemon::<()>("AddMatch", &rule).await.map_err(lost)?;
        }
        let registry = Registry { bus, listening: AtomicBool::new(false) };
        // The first call has the bus start the registry.
        registry.applications().await?;
        Ok(registry)
    }

    /// Asks applications for their signals, or stops asking.
    pub async fn listen(&self, on: bool) -> Result<(), DriverError> {
        if self.listening.swap(on, Ordering::Relaxed) == on {
            return Ok(());
        }
        let method = if on { "RegisterEvent" } else { "DeregisterEvent" };
        let call = || Call { to: NAME, path: "/org/a11y/atspi/registry", interface: NAME, method };
        try_join_all(EVENTS.iter().map(|event| self.call::<()>(call(), event, DEADLINE))).await.map(drop).map_err(lost)
    }

    pub async fn applications(&self) -> Result<Vec<Address>, DriverError> {
        let call = Call { to: NAME, path: ROOT_PATH, interface: "org.a11y.atspi.Accessible", method: "GetChildren" };
        let roots: Vec<(String, OwnedObjectPath)> = self.call(call, &(), DEADLINE).await.map_err(lost)?;
        Ok(roots.into_iter().filter_map(Address::new).collect())
    }

    /// The process behind a bus name, as this side of the sandbox numbers it.
    pub async fn process_of(&self, name: &str) -> Option<u32> {
        self.ask_daemon("GetConnectionUnixProcessID", name).await.ok()
    }

    /// The bus daemon and the registry. Toolkits pass every key through the registry before they act on it.
    pub async fn processes(&self) -> impl Iterator<Item = u32> {
        self.process_of("org.freedesktop.DBus").await.into_iter().chain(self.process_of(NAME).await)
    }
}

impl std::ops::Deref for Registry {
    type Target = Bus;

    fn deref(&self) -> &Bus {
        &self.bus
    }
}
