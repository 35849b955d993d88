//! The marks that a step leaves: its effects, as whole values that two builds can be compared on.

use std::fmt;

use restring_model::{Aspect, Class, Effect, FileChange, Node, Role, Screen, States, Trace};

/// A value of a widget that a step can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A label's text, or a window's title.
    Caption,
    Value,
    Checked,
    /// A table's number of rows.
    Rows,
    /// The text of a table's cells.
    Cells,
    SelectedCells,
    Tabs,
}

impl Reading {
    pub fn of(self, node: Node<'_>) -> Vec<String> {
        let cells = |wanted: &dyn Fn(Node<'_>) -> bool| -> Vec<String> {
            let is_cell = |cell: &Node<'_>| cell.role.is_item() || cell.class() == Class::Label;
            let innermost = |cell: &Node<'_>| cell.descendants().all(|inner| inner.name.is_empty());
            let in_header = |cell: &Node<'_>| cell.ancestors().any(|above| above.role == Role::ColumnHeader);
            let cells =
                node.descendants().filter(is_cell).filter(innermost).filter(|cell| !in_header(cell) && wanted(*cell));
            // Which blank cell of a sheet is selected shows in its address.
            let by_address = |cell: &Node<'_>| cell.name.is_empty() && self == Reading::SelectedCells;
            let text =
                |cell: Node<'_>| if by_address(&cell) { &cell.description } else { &cell.name }.trim().to_owned();
            cells.map(text).filter(|text| !text.is_empty()).collect()
        };
        match self {
            Reading::Caption | Reading::Value => vec![node.value.clone().unwrap_or_else(|| node.name.trim().into())],
            Reading::Checked => vec![Aspect::Checked.of(&node)],
            Reading::Rows => vec![Aspect::Rows.of(&node)],
            Reading::Cells => cells(&|_| true),
            Reading::SelectedCells => cells(&|cell| {
                let in_row = std::iter::once(cell).chain(cell.ancestors().take_while(|&above| above != node));
                in_row.into_iter().any(|part| part.is(States::SELECTED))
            }),
            Reading::Tabs => node.children().map(|tab| tab.caption().to_owned()).collect(),
        }
    }

    /// Whether it is the user's data, and not the application's words about it.
    pub fn is_data(self) -> bool {
        !matches!(self, Reading::Caption | Reading::SelectedCells | Reading::Tabs)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Mark<'a> {
    Changed {
        reading: Reading,
        from: Node<'a>,
        to: Node<'a>,
    },
    File(&'a FileChange),
    /// A window, page or panel came into view.
    Shown(Node<'a>),
    Hidden(Node<'a>),
    /// A widget was enabled or disabled; this is its later form.
    Gated(Node<'a>),
}

impl Mark<'_> {
    /// Tells it from the step's other marks, in any recording of one build.
    pub fn key(&self) -> String {
        let place = |node: &Node<'_>| {
            let peers = node.window().descendants().filter(|peer| peer.role == node.role);
            format!("{:?} {}", node.role, peers.take_while(|peer| peer != node).count())
        };
        match self {
            Mark::Changed { reading, from, .. } => format!("{reading:?} of {}", place(from)),
            Mark::File(file) => format!("file {}", file.path),
            Mark::Shown(node) => format!("shown {}", place(node)),
            Mark::Hidden(node) => format!("hidden {}", place(node)),
            Mark::Gated(node) => format!("gated {}", place(node)),
        }
    }

    /// What it leaves behind.
    pub fn content(&self) -> Vec<String> {
        match self {
            Mark::Changed { reading, to, .. } => reading.of(*to),
            Mark::File(file) if file.is_document() => file.added_lines.clone(),
            _ => Vec::new(),
        }
    }

    pub fn is_navigation(&self) -> bool {
        matches!(self, Mark::Shown(_) | Mark::Hidden(_))
    }
}

impl fmt::Display for Mark<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Mark::Changed { reading, from, to } => {
                let subject = match (reading, from.caption()) {
                    (Reading::Tabs, _) => "the tabs".into(),
                    (_, "") => format!("a {}", from.class()),
                    (_, caption) => format!("{} {:?}", from.class(), brief(caption)),
                };
                let value = brief(&reading.of(to).join(", "));
                match reading {
                    Reading::Checked if value == "true" => write!(f, "{subject} becomes checked"),
                    Reading::Checked => write!(f, "{subject} becomes unchecked"),
                    Reading::Rows => write!(f, "{subject} has {value} rows"),
                    Reading::SelectedCells => write!(f, "{subject} has {value:?} selected"),
                    _ => write!(f, "{subject} shows {value:?}"),
                }
            }
            Mark::File(file) => Effect::File(file).fmt(f),
            Mark::Shown(node) => Effect::Appeared(node).fmt(f),
            Mark::Hidden(node) => Effect::Vanished(node).fmt(f),
            Mark::Gated(node) if node.is(States::ENABLED) => {
                write!(f, "{} {:?} is enabled", node.class(), node.caption())
            }
            Mark::Gated(node) => write!(f, "{} {:?} is disabled", node.class(), node.caption()),
        }
    }
}

pub fn brief(text: &str) -> String {
    const LENGTH: usize = 100;
    text.char_indices().nth(LENGTH).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The marks of one step of a trace.
pub fn marks_of(trace: &Trace, index: usize) -> Vec<Mark<'_>> {
    let record = &trace.records[index];
    let (before, outcome) = (&record.before, trace.outcome(index));
    let mut marks = Vec::new();
    let mut holders = reordered_tables(before, outcome);
    for effect in trace.effects(index) {
        let node = match effect {
            Effect::File(file) => {
                marks.push(Mark::File(file));
                continue;
            }
            Effect::Appeared(node) | Effect::Vanished(node) | Effect::Changed { to: node, .. } => node,
        };
        let mut upwards = std::iter::once(node).chain(node.ancestors());
        // Menus open and shut around steps, and tool tips come by themselves. Only a button's own pop-up counts.
        let in_menu = upwards.clone().any(|part| matches!(part.role, Role::PopupMenu | Role::Window | Role::ToolTip))
            || upwards.clone().any(|part| part.class() == Class::Menu)
            || node.ancestors().any(|above| above.class() == Class::ComboBox);
        if in_menu {
            let opened_by_button = record.target().is_some_and(|target| target.class() != Class::Menu);
            let stays_open = matches!(effect, Effect::Appeared(_)) && record.after.get(node.id).is_some();
            let offers_choices =
                node.class() == Class::Menu || node.descendants().any(|item| item.class().is_control());
            marks.extend((opened_by_button && stays_open && offers_choices).then_some(Mark::Shown(node)));
            continue;
        }
        // What a toolkit's file chooser lists is only the way to a file.
        if !node.is_window()
            && node.window().is_file_chooser()
            && record.target().is_none_or(|target| target.id != node.id || node.class() == Class::Table)
        {
            continue;
        }
        let holder =
            upwards.find(|part| part.class() == Class::Table).or(node.parent().filter(|_| node.class() == Class::Tab));
        let holder = holder.and_then(|holder| outcome.get(holder.id).and(before.get(holder.id)));
        holders.extend(holder.filter(|holder| !holders.contains(holder)));
        marks.extend(match effect {
            Effect::Changed { aspect: Aspect::Enabled, to, .. } => Some(Mark::Gated(to)),
            Effect::Changed { aspect, from, to } => {
                let counts =
                    holder.is_none() || aspect == Aspect::Checked || aspect == Aspect::Value && to.class().is_control();
                reading_of(aspect, from, to).filter(|_| counts).map(|reading| Mark::Changed { reading, from, to })
            }
            _ if holder.is_some_and(|holder| holder.class() == Class::Table) || node.role == Role::ScrollBar => None,
            Effect::Appeared(node) => Some(Mark::Shown(node)),
            _ => Some(Mark::Hidden(node)),
        });
    }
    for (from, to) in holders.into_iter().filter_map(|from| Some((from, outcome.get(from.id)?))) {
        let readings: &[Reading] = if from.class() == Class::Table {
            &[Reading::Rows, Reading::Cells, Reading::SelectedCells]
        } else {
            &[Reading::Tabs]
        };
        let changed = readings.iter().filter(|reading| reading.of(from) != reading.of(to));
        marks.extend(changed.map(|&reading| Mark::Changed { reading, from, to }));
    }
    marks
}

/// Rows that only change places are no effect on any one widget.
fn reordered_tables<'a>(before: &'a Screen, after: &Screen) -> Vec<Node<'a>> {
    let is_own = |table: &Node<'_>| {
        table.class() == Class::Table
            && !table.window().is_file_chooser()
            && table.ancestors().all(|above| above.class() != Class::ComboBox && above.role != Role::Window)
    };
    let ids = |table: Node<'_>| table.children().map(|row| row.id).collect::<Vec<_>>();
    before
        .nodes()
        .filter(is_own)
        .filter(|&table| after.get(table.id).is_some_and(|now| ids(now) != ids(table)))
        .collect()
}

fn reading_of(aspect: Aspect, from: Node<'_>, to: Node<'_>) -> Option<Reading> {
    let only_opens = to.states.intersects(States::HAS_POPUP | States::EXPANDABLE) && to.class() == Class::Button;
    match (aspect, to.class()) {
        (Aspect::Name, Class::Label | Class::Window | Class::Dialog | Class::Panel | Class::Button) => {
            Some(Reading::Caption).filter(|_| to.value.is_none())
        }
        (Aspect::Value, Class::Label) => Some(Reading::Caption),
        (Aspect::Value, Class::Field | Class::ComboBox | Class::Slider) => Some(Reading::Value),
        (Aspect::Checked, _) if !only_opens && !opened_popup(from, to) => Some(Reading::Checked),
        _ => None,
    }
}

/// A menu button is a toggle button that stays pressed while its pop-up shows.
fn opened_popup(from: Node<'_>, to: Node<'_>) -> bool {
    let others = |node: Node<'_>| node.screen().nodes().filter(|other| other.class().is_control()).count();
    to.role == Role::ToggleButton && others(from) != others(to)
}

#[cfg(test)]
mod tests {
    use restring_model::{Action, sketch};

    use super::*;

    #[test]
    fn a_table_is_one_subject_and_menus_leave_no_mark() {
        let before = "frame App\n menu Edit\n  menu-item Drop\n table T | rows=2\n  table-cell a\n  table-cell b";
        let (before, after) =
            (sketch::screen(before), sketch::screen("frame App\n menu Edit\n table T | rows=1\n  table-cell b"));
        let trace =
            Trace { records: vec![sketch::record(&before, "Drop", Action::Select, &after)], ..Trace::default() };
        let marks: Vec<String> = marks_of(&trace, 0).iter().map(Mark::to_string).collect();
        assert_eq!(marks, [r#"Table "T" has 1 rows"#, r#"Table "T" shows "b""#]);
    }
}
