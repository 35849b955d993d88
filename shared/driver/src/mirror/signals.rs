//! What signals tell: which widgets to doubt, and which pop-ups have opened outside the tree.

use futures_util::future::join_all;
use restring_model::Role;

use super::{Mirror, roles::role_of};
use crate::bus::{Object, Signal};

impl Mirror {
    /// Doubts what the signals name. Returns the sources that may be pop-ups outside the tree.
    pub(super) fn note(&mut self, signals: Vec<Signal>) -> Vec<Object> {
        let mut unknown = Vec::new();
        for Signal { source, member } in signals {
            if let Some(id) = self.id_of(&source) {
                self.doubt(id);
            }
            let peer = self.peers.iter().find(|peer| peer.root.name == source.name && peer.toolkit().hides_popups);
            if let Some(peer) = peer.filter(|_| member == "StateChanged") {
                unknown.push(Object { peer: peer.clone(), address: source });
            }
        }
        unknown
    }

    /// Returns whether any of them is a pop-up.
    pub(super) async fn adopt_strays(&mut self, mut sources: Vec<Object>) -> bool {
        let strays = std::mem::take(&mut self.strays);
        self.strays = strays.into_iter().filter(|&id| self.entry(id).is_showing()).collect();
        sources.retain(|source| !self.id_of(&source.address).is_some_and(|id| self.entry(id).is_showing()));
        let roles = join_all(sources.iter().map(Object::role)).await;
        let before = self.strays.len();
        for (source, role) in sources.into_iter().zip(roles) {
            if role.map(role_of) == Some(Role::PopupMenu) {
                let id = self.admit(source);
                self.strays.push(id);
            }
        }
        self.strays.len() > before
    }
}
