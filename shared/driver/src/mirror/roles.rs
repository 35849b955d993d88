//! From AT-SPI's role numbers to Restring's roles. Names differ between releases; numbers do not.

use restring_model::Role;

/// Newer than the `atspi` crate.
const SWITCH: u32 = 130;

pub fn role_of(number: u32) -> Role {
    use atspi::Role as Theirs;
    let Ok(role) = Theirs::try_from(number) else { return if number == SWITCH { Role::Switch } else { Role::Other } };
    match role {
        Theirs::Frame => Role::Frame,
        Theirs::Window => Role::Window,
        Theirs::Dialog => Role::Dialog,
        Theirs::Alert => Role::Alert,
        Theirs::FileChooser => Role::FileChooser,
        Theirs::PopupMenu => Role::PopupMenu,
        Theirs::MenuBar => Role::MenuBar,
        Theirs::Menu => Role::Menu,
        Theirs::MenuItem => Role::MenuItem,
        Theirs::CheckMenuItem => Role::CheckMenuItem,
        Theirs::RadioMenuItem => Role::RadioMenuItem,
        Theirs::Button | Theirs::PushButtonMenu => Role::PushButton,
        Theirs::ToggleButton => Role::ToggleButton,
        Theirs::Text => Role::Text,
        Theirs::Entry => Role::Entry,
        Theirs::PasswordText => Role::PasswordText,
        Theirs::SpinButton => Role::SpinButton,
        Theirs::Terminal => Role::Terminal,
        Theirs::Editbar => Role::EditBar,
        Theirs::Label => Role::Label,
        Theirs::Static => Role::Static,
        Theirs::StatusBar => Role::StatusBar,
        Theirs::CheckBox => Role::CheckBox,
        Theirs::RadioButton => Role::RadioButton,
        Theirs::ComboBox => Role::ComboBox,
        Theirs::Slider => Role::Slider,
        Theirs::PageTab => Role::PageTab,
        Theirs::PageTabList => Role::PageTabList,
        Theirs::Table => Role::Table,
        Theirs::TreeTable => Role::TreeTable,
        Theirs::Tree => Role::Tree,
        Theirs::List => Role::List,
        Theirs::ListBox => Role::ListBox,
        Theirs::ListItem => Role::ListItem,
        Theirs::TreeItem => Role::TreeItem,
        Theirs::TableRow => Role::TableRow,
        Theirs::TableCell => Role::TableCell,
        Theirs::ColumnHeader | Theirs::TableColumnHeader => Role::ColumnHeader,
        Theirs::ToolBar => Role::ToolBar,
        Theirs::ToolTip => Role::ToolTip,
        Theirs::ScrollPane => Role::ScrollPane,
        Theirs::ScrollBar => Role::ScrollBar,
        Theirs::ProgressBar | Theirs::LevelBar => Role::ProgressBar,
        Theirs::Separator => Role::Separator,
        Theirs::Icon | Theirs::Image => Role::Icon,
        Theirs::Link => Role::Link,
        Theirs::Panel | Theirs::Filler | Theirs::Grouping | Theirs::Viewport | Theirs::SplitPane => Role::Panel,
        _ => Role::Other,
    }
}
