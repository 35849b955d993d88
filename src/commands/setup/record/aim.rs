//! Which widget a person means by pointing or typing.

use restring_model::{Class, Node, Role, Screen, States};

/// The deepest widget under a point, on a screen whose widgets have bounds.
pub fn under(screen: &Screen, x: i32, y: i32) -> Option<Node<'_>> {
    let holds = |node: Node<'_>| {
        node.bounds.is_some_and(|r| (r.x..r.x + r.width).contains(&x) && (r.y..r.y + r.height).contains(&y))
    };
    let scrolled_away = |node: Node<'_>| node.ancestors().any(|above| above.role == Role::ScrollPane && !holds(above));
    let front = screen.front();
    let hit = screen.nodes().filter(|&node| holds(node) && node.is_showing() && !scrolled_away(node));
    hit.max_by_key(|&node| {
        let floats = is_menu_item(node) || node.top().role == Role::Window;
        (floats, Some(node.window()) == front, control(node).class().is_control(), node.depth())
    })
}

/// The control that a widget is part of, such as a label's button or a cell's table; else the widget itself.
pub fn control(node: Node<'_>) -> Node<'_> {
    let within_window = std::iter::once(node).chain(node.ancestors()).take_while(|above| !above.is_window());
    // GTK 3 and Qt put a tab's page below the tab, whose own bounds hold none of it.
    let mut controls = within_window.filter(|&above| above.class().is_control() && !is_on_page_of(node, above));
    let combo_box = controls.clone().find(|above| above.class() == Class::ComboBox);
    match controls.next() {
        Some(field) if field.class() == Class::Field && field.is(States::EDITABLE) => field,
        nearest => combo_box.or(nearest).unwrap_or(node),
    }
}

fn is_on_page_of(node: Node<'_>, tab: Node<'_>) -> bool {
    let fits = node.bounds.zip(tab.bounds).is_some_and(|(n, t)| n.y >= t.y && n.y + n.height <= t.y + t.height);
    tab.class() == Class::Tab && node != tab && !fits
}

/// An entry of an open menu, unlike a title in the menu bar.
pub fn is_menu_item(node: Node<'_>) -> bool {
    node.class() == Class::Menu && node.parent().is_none_or(|parent| parent.role != Role::MenuBar)
}

pub fn open_menu_items(screen: &Screen) -> impl DoubleEndedIterator<Item = Node<'_>> {
    screen.nodes().filter(|&node| is_menu_item(node) && node.is_showing() && control(node) == node)
}

/// The control that has the keyboard, or else the window that has.
pub fn focused(screen: &Screen) -> Option<Node<'_>> {
    let front = screen.front()?;
    let holders = front.descendants().filter(|node| node.is(States::FOCUSED) && node.is_showing()).map(control);
    // Qt also calls the current tab and the current cell focused.
    let likeliest = holders.filter(|node| node.class().is_control()).max_by_key(|node| match node.class() {
        Class::Tab => 0,
        Class::Table => 1,
        _ => 2,
    });
    likeliest.or(Some(front))
}
