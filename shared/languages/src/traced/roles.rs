//! The names by which dogtail knows accessibility roles.

use restring_model::Role;

/// Where a role has several names, the first is written.
const NAMES: [(&str, Role); 52] = [
    ("frame", Role::Frame),
    ("window", Role::Window),
    ("dialog", Role::Dialog),
    ("alert", Role::Alert),
    ("file chooser", Role::FileChooser),
    ("popup menu", Role::PopupMenu),
    ("menu bar", Role::MenuBar),
    ("menu", Role::Menu),
    ("menu item", Role::MenuItem),
    ("check menu item", Role::CheckMenuItem),
    ("radio menu item", Role::RadioMenuItem),
    ("push button", Role::PushButton),
    ("button", Role::PushButton),
    ("toggle button", Role::ToggleButton),
    ("text", Role::Text),
    ("entry", Role::Entry),
    ("password text", Role::PasswordText),
    ("spin button", Role::SpinButton),
    ("terminal", Role::Terminal),
    ("edit bar", Role::EditBar),
    ("label", Role::Label),
    ("static", Role::Static),
    ("status bar", Role::StatusBar),
    ("check box", Role::CheckBox),
    ("switch", Role::Switch),
    ("radio button", Role::RadioButton),
    ("combo box", Role::ComboBox),
    ("slider", Role::Slider),
    ("page tab", Role::PageTab),
    ("page tab list", Role::PageTabList),
    ("table", Role::Table),
    ("tree table", Role::TreeTable),
    ("tree", Role::Tree),
    ("list", Role::List),
    ("list box", Role::ListBox),
    ("list item", Role::ListItem),
    ("tree item", Role::TreeItem),
    ("table row", Role::TableRow),
    ("table cell", Role::TableCell),
    ("table column header", Role::ColumnHeader),
    ("tool bar", Role::ToolBar),
    ("tool tip", Role::ToolTip),
    ("scroll pane", Role::ScrollPane),
    ("scroll bar", Role::ScrollBar),
    ("progress bar", Role::ProgressBar),
    ("separator", Role::Separator),
    ("icon", Role::Icon),
    ("link", Role::Link),
    ("panel", Role::Panel),
    ("filler", Role::Panel),
    ("viewport", Role::Other),
    ("layered pane", Role::Other),
];

pub fn role_named(name: &str) -> Option<Role> {
    NAMES.iter().find(|(known, _)| *known == name).map(|&(_, role)| role)
}

pub(super) fn name_of(role: Role) -> Option<&'static str> {
    NAMES.iter().find(|&&(_, known)| known == role && role != Role::Other).map(|&(name, _)| name)
}
