//! One application on the accessibility bus.

use std::{
    collections::HashMap,
    path::Path,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::Semaphore;
use zbus::zvariant::{DynamicType, Type};

use super::{
    Address, Bus, Item, Object, Registry, cache,
    connection::{Call, CallError, socket_path},
};
use crate::{lock, toolkit::Toolkit};

const CALLS_IN_FLIGHT: usize = 192;

pub struct Peer {
    pub root: Address,
    pub pid: Option<u32>,
    toolkit: OnceLock<&'static Toolkit>,
    bus: Arc<Bus>,
    direct: OnceLock<Bus>,
    in_flight: Semaphore,
    deadline: Mutex<Duration>,
    silent: AtomicBool,
}

impl Peer {
    /// `runtime` is the one folder in which the application may offer a socket of its own.
    pub async fn meet(registry: &Registry, root: Address, runtime: &Path, deadline: Duration) -> Arc<Peer> {
        let peer = Arc::new(Peer {
            pid: registry.process_of(&root.name).await,
            root,
            toolkit: OnceLock::new(),
            bus: registry.bus.clone(),
            direct: OnceLock::new(),
            in_flight: Semaphore::new(CALLS_IN_FLIGHT),
            deadline: Mutex::new(deadline),
            silent: AtomicBool::new(false),
        });
        let (name, version) = peer.root_object().toolkit_name_and_version().await;
        if peer.toolkit.get_or_init(|| Toolkit::named(&name, &version)).reads_directly
            && let Some(address) = peer.root_object().direct_address().await
            && socket_path(&address)
                .and_then(|socket| socket.canonicalize().ok())
                .is_some_and(|socket| socket.starts_with(runtime))
            && let Some(direct) = Bus::connect_directly(&address).await
        {
            let _ = peer.direct.set(direct);
        }
        peer
    }

    pub fn root_object(self: &Arc<Self>) -> Object {
        Object { peer: self.clone(), address: self.root.clone() }
    }

    pub fn toolkit(&self) -> &'static Toolkit {
        self.toolkit.get().unwrap_or(&&crate::toolkit::UNKNOWN)
    }

    /// Whether a call has gone unanswered. From then on all calls fail at once, until it is forgiven.
    pub fn is_silent(&self) -> bool {
        self.silent.load(Ordering::Relaxed)
    }

    pub fn forgive(&self, deadline: Duration) {
        self.silent.store(false, Ordering::Relaxed);
        *lock(&self.deadline) = deadline;
    }

    /// Goes by the bus, as signals do: once it returns, all that the application has sent has arrived.
    pub async fn ping(&self) -> bool {
        let (to, path) = (&*self.root.name, &*self.root.path);
        let call = Call { to, path, interface: "org.a11y.atspi.Accessible", method: "GetRole" };
        self.call_on::<u32>(&self.bus, call, &()).await.is_some()
    }

    pub async fn cached_items(&self) -> HashMap<Address, Item> {
        let call = Call {
            to: &self.root.name,
            path: "/org/a11y/atspi/cache",
            interface: "org.a11y.atspi.Cache",
            method: "GetItems",
        };
        cache::index(self.call(call, &()).await.unwrap_or_default())
    }

    pub(super) async fn call<R: DeserializeOwned + Type>(
        &self,
        call: Call<'_>,
        arguments: &(impl Serialize + DynamicType + Sync),
    ) -> Option<R> {
        let direct = self.direct.get().filter(|_| call.to == &*self.root.name);
        self.call_on(direct.unwrap_or(&self.bus), call, arguments).await
    }

    async fn call_on<R: DeserializeOwned + Type>(
        &self,
        bus: &Bus,
        call: Call<'_>,
        arguments: &(impl Serialize + DynamicType + Sync),
    ) -> Option<R> {
        let _turn = self.in_flight.acquire().await;
        if self.is_silent() {
            return None;
        }
        let deadline = *lock(&self.deadline);
        let reply = bus.call(call, arguments, deadline).await;
        if matches!(reply, Err(CallError::Silent)) {
            self.silent.store(true, Ordering::Relaxed);
        }
        reply.ok()
    }
}
