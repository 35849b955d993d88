//! Accessibility roles, and the script classes that group them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The accessibility roles that Restring tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Frame,
    /// An undecorated top-level window: a pop-up or a tool tip.
    Window,
    Dialog,
    Alert,
    FileChooser,
    PopupMenu,
    MenuBar,
    Menu,
    MenuItem,
    CheckMenuItem,
    RadioMenuItem,
    PushButton,
    ToggleButton,
    Text,
    Entry,
    PasswordText,
    SpinButton,
    Terminal,
    EditBar,
    Label,
    Static,
    StatusBar,
    CheckBox,
    Switch,
    RadioButton,
    ComboBox,
    Slider,
    PageTab,
    PageTabList,
    Table,
    TreeTable,
    Tree,
    List,
    ListBox,
    ListItem,
    TreeItem,
    TableRow,
    TableCell,
    ColumnHeader,
    ToolBar,
    ToolTip,
    ScrollPane,
    ScrollBar,
    ProgressBar,
    Separator,
    Icon,
    Link,
    Panel,
    #[default]
    Other,
}

impl Role {
    /// The class by which a script names a widget of this role inside a window.
    pub fn class(self) -> Class {
        use Role::*;
        match self {
            Menu | MenuItem | CheckMenuItem | RadioMenuItem => Class::Menu,
            PushButton | ToggleButton => Class::Button,
            Text | Entry | PasswordText | SpinButton | Terminal | EditBar => Class::Field,
            Label | Static | StatusBar => Class::Label,
            CheckBox | Switch => Class::CheckBox,
            RadioButton => Class::RadioButton,
            ComboBox => Class::ComboBox,
            Slider => Class::Slider,
            PageTab => Class::Tab,
            Table | TreeTable | Tree | List | ListBox => Class::Table,
            _ => Class::Panel,
        }
    }

    pub fn is_dialog(self) -> bool {
        matches!(self, Role::Dialog | Role::Alert | Role::FileChooser)
    }

    /// A row or cell of a table, list or tree.
    pub fn is_item(self) -> bool {
        matches!(self, Role::ListItem | Role::TreeItem | Role::TableRow | Role::TableCell)
    }
}

/// What a script calls a widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Class {
    Window,
    Dialog,
    Menu,
    Button,
    Field,
    Label,
    CheckBox,
    RadioButton,
    ComboBox,
    Slider,
    Tab,
    Table,
    Panel,
}

impl Class {
    pub const ALL: [Class; 13] = {
        use Class::*;
        [Window, Dialog, Menu, Button, Field, Label, CheckBox, RadioButton, ComboBox, Slider, Tab, Table, Panel]
    };

    pub fn is_window(self) -> bool {
        matches!(self, Class::Window | Class::Dialog)
    }

    /// Whether a user can act on widgets of this class.
    pub fn is_control(self) -> bool {
        !matches!(self, Class::Window | Class::Dialog | Class::Label | Class::Panel)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
