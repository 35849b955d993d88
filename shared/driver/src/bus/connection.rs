//! One connection, with replies routed to their callers and signals kept in order.

use std::{
    collections::{HashMap, HashSet},
    num::NonZeroU32,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{net::UnixStream, sync::oneshot, task::JoinHandle, time::timeout};
use zbus::{
    Connection, Message, MessageStream,
    connection::Builder,
    message::Type as MessageType,
    zvariant::{DynamicType, Type},
};

use super::{Address, socket::Batching};
use crate::{DriverError, lock};

/// For the desktop's own servers.
pub const DEADLINE: Duration = Duration::from_secs(15);
const DBUS: &str = "org.freedesktop.DBus";

/// An object said that something about it changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signal {
    pub source: Address,
    pub member: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallError {
    /// The object has gone or lacks the method, or the connection has closed.
    Refused,
    Silent,
}

pub struct Call<'a> {
    pub to: &'a str,
    pub path: &'a str,
    pub interface: &'a str,
    pub method: &'a str,
}

#[derive(Default)]
struct Inbox {
    waiting: HashMap<NonZeroU32, oneshot::Sender<Message>>,
    signals: HashSet<Signal>,
    closed: bool,
}

pub struct Bus {
    connection: Connection,
    inbox: Arc<Mutex<Inbox>>,
    reader: JoinHandle<()>,
}

impl Bus {
    pub async fn connect(address: &str) -> Result<Bus, DriverError> {
        Bus::open(address, false)
            .await
            .map_err(|error| DriverError::DesktopLost(format!("a bus does not answer ({error})")))
    }

    /// A connection straight to one application.
    pub async fn connect_directly(address: &str) -> Option<Bus> {
        timeout(DEADLINE, Bus::open(address, true)).await.ok()?.ok()
    }

    async fn open(address: &str, direct: bool) -> zbus::Result<Bus> {
        let builder = match socket_path(address) {
            Some(path) => Builder::socket(Batching(UnixStream::connect(path).await?)),
            None => Builder::address(address)?,
        };
        Ok(Bus::new(if direct { builder.p2p() } else { builder }.build().await?))
    }

    fn new(connection: Connection) -> Bus {
        let inbox = Arc::default();
        let reader = tokio::spawn(route(MessageStream::from(&connection), Arc::clone(&inbox)));
        Bus { connection, inbox, reader }
    }

    pub async fn call<R: DeserializeOwned + Type>(
        &self,
        call: Call<'_>,
        arguments: &(impl Serialize + DynamicType + Sync),
        deadline: Duration,
    ) -> Result<R, CallError> {
        let message = Message::method_call(call.path, call.method)
            .and_then(|builder| builder.destination(call.to)?.interface(call.interface)?.build(arguments))
            .map_err(|_| CallError::Refused)?;
        let (sender, reply) = oneshot::channel();
        {
            let mut inbox = lock(&self.inbox);
            if inbox.closed {
                return Err(CallError::Refused);
            }
            inbox.waiting.insert(message.primary_header().serial_num(), sender);
        }
        let exchange = async {
            self.connection.send(&message).await.ok()?;
            reply.await.ok().filter(|reply| reply.message_type() == MessageType::MethodReturn)
        };
        let reply = timeout(deadline, exchange).await.map_err(|_| CallError::Silent)?.ok_or(CallError::Refused)?;
        reply.body().deserialize().map_err(|_| CallError::Refused)
    }

    /// Calls the bus daemon itself.
    pub async fn ask_daemon<R: DeserializeOwned + Type>(&self, method: &str, argument: &str) -> Result<R, CallError> {
        self.call(Call { to: DBUS, path: "/org/freedesktop/DBus", interface: DBUS, method }, &argument, DEADLINE).await
    }

    /// Where the accessibility bus listens, once this session bus knows.
    pub async fn accessibility_address(&self) -> Option<String> {
        let call = Call { to: "org.a11y.Bus", path: "/org/a11y/bus", interface: "org.a11y.Bus", method: "GetAddress" };
        self.call(call, &(), DEADLINE).await.ok()
    }

    pub fn take_signals(&self) -> Vec<Signal> {
        lock(&self.inbox).signals.drain().collect()
    }

    pub fn has_signals(&self) -> bool {
        !lock(&self.inbox).signals.is_empty()
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.inbox).closed
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        self.reader.abort();
    }
}

pub fn socket_path(address: &str) -> Option<&Path> {
    address.strip_prefix("unix:path=")?.split(',').next().map(Path::new)
}

/// One reader for both kinds, so that a reply proves that every signal sent before it has been kept.
async fn route(mut messages: MessageStream, inbox: Arc<Mutex<Inbox>>) {
    while let Some(Ok(message)) = messages.next().await {
        let header = message.header();
        if let Some(serial) = header.reply_serial() {
            if let Some(caller) = lock(&inbox).waiting.remove(&serial) {
                let _ = caller.send(message.clone());
            }
        } else if let (Some(sender), Some(path), Some(member)) = (header.sender(), header.path(), header.member()) {
            let source = Address { name: sender.as_str().into(), path: path.as_str().into() };
            lock(&inbox).signals.insert(Signal { source, member: member.to_string() });
        }
    }
    let mut inbox = lock(&inbox);
    inbox.closed = true;
    inbox.waiting.clear();
}
