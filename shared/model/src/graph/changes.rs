//! The effects of one step, as facts.

use std::collections::HashMap;

use super::{Atom, Control, EventId, Fact, View};
use crate::{Class, Role};

/// The facts that hold now, and did not before the step on `target`. `menu_items` says which were enabled.
pub(super) fn changes(before: &View, menu_items: &HashMap<EventId, bool>, after: &View, target: &Control) -> Vec<Fact> {
    let mut atoms: Vec<Atom> = Vec::new();
    let mut facts: Vec<Fact> = after.screen().is_empty().then(|| Atom::Ended.into()).into_iter().collect();
    for (window, _) in before.windows().chain(after.windows()) {
        atoms.extend([Atom::Open(window), Atom::Edited(window)]);
    }
    // What comes and goes with a window, tab or menu follows from that, and would fill the model if it were listed.
    let comes_and_goes = |control: &Control, here: &View, there: &View| {
        let stays = |place: Atom| there.holds(&place) == Some(true);
        here.node(control).class() != Class::Label
            && control.menu.is_none()
            && stays(control.tab.map_or(Atom::Open(control.window), Atom::Selected))
    };
    for control in after.controls() {
        let (id, node) = (control.id, after.node(control));
        match before.control(id).map(|earlier| (earlier, before.node(earlier))) {
            Some((earlier, old))
                if old.widget() != node.widget()
                    || earlier.enabled != control.enabled
                    || node.class() == Class::Table =>
            {
                atoms.extend([Atom::Enabled(id), Atom::Checked(id)]);
                atoms.extend(matches!(node.class(), Class::Tab | Class::Table).then_some(Atom::Selected(id)));
                atoms.extend((node.class() == Class::Field).then_some(Atom::Filled(id)));
                facts.extend(((&old.value, old.rows) != (&node.value, node.rows)).then(|| Atom::Changed(id).into()));
            }
            None if menu_items.get(&id) == Some(&!control.enabled) => {
                facts.push(Fact { atom: Atom::Enabled(id), holds: control.enabled });
            }
            None if comes_and_goes(control, after, before) => atoms.push(Atom::Shown(id)),
            _ => {}
        }
    }
    let gone = before.controls().iter().filter(|c| after.control(c.id).is_none() && comes_and_goes(c, before, after));
    atoms.extend(gone.map(|control| Atom::Shown(control.id)));
    facts.extend(atoms.into_iter().filter_map(|atom| {
        let holds = after.holds(&atom)?;
        (before.holds(&atom)? != holds).then_some(Fact { atom, holds })
    }));
    // Its menu has closed, so the new state of a check item is out of sight.
    if before.node(target).role == Role::CheckMenuItem && after.control(target.id).is_none() {
        facts.extend(
            before.holds(&Atom::Checked(target.id)).map(|was| Fact { atom: Atom::Checked(target.id), holds: !was }),
        );
    }
    facts
}
