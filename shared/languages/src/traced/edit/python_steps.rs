//! Spells a step with dogtail, in the manner of the code around it.

use std::collections::HashSet;

use restring_model::{Action, Class, PlacedStep, Role, Span, Step};
use tree_sitter::Node;

use super::{Editor, sought::Sought};
use crate::{
    SourceFile,
    python::{Code, Literal, bound_names, descendants, imports, quote},
    traced::roles::{name_of, role_named},
};

/// dogtail's methods that give one node.
pub(super) const LOOK_UPS: [&str; 12] = [
    "child",
    "button",
    "menu",
    "menuItem",
    "tab",
    "textentry",
    "childLabelled",
    "childNamed",
    "dialog",
    "window",
    "findChild",
    "find_child",
];

/// A suite's own look-up that takes a name and a role, such as `find("Save", "push button")`.
pub(super) struct Wrapper<'a> {
    pub method: &'a str,
    /// It takes the name as a regular expression.
    takes_pattern: bool,
}

pub(super) struct Manner<'a> {
    /// The expression for the application, if one is in scope.
    pub handle: Option<&'a str>,
    pub wrapper: Option<Wrapper<'a>>,
    quote_sign: char,
    file: &'a SourceFile,
    code: Option<&'a Code>,
}

impl<'a> Editor<'a> {
    /// What a call is made on, and its method.
    pub(super) fn method(&self, call: &Span) -> Option<(Node<'a>, &'a str)> {
        let function = self.node(call, "call")?.child_by_field_name("function")?;
        Some((
            function.child_by_field_name("object")?,
            &self.file(call).text[function.child_by_field_name("attribute")?.byte_range()],
        ))
    }

    fn wrapper(&self, step: &PlacedStep, link: usize) -> Option<Wrapper<'a>> {
        let sources = self.sources(step, Some(link));
        let (call, [name, role]) = (sources.call?, &sources.literals[..]) else { return None };
        let (_, method) = self.method(call)?;
        let is_plain = self.text(call).ends_with(&format!("({}, {})", self.text(name), self.text(role)))
            && role_named(&self.value(role)).is_some();
        // A call that is a whole statement acts as well as finds.
        let gives_node = self.node(call, "expression_statement").is_none();
        let takes_pattern = step.step.locator()?.0[link].terms.first()?.to_string().contains(":=(?:");
        (is_plain && gives_node && !LOOK_UPS.contains(&method)).then_some(Wrapper { method, takes_pattern })
    }

    /// The expressions that may stand for the application: what steps first search below, and what is set to one.
    fn find_handles(&self) -> Vec<Span> {
        let is_name = |node: &Node<'_>| matches!(node.kind(), "identifier" | "attribute");
        let first_receiver = |step: &PlacedStep| {
            let (link, call) =
                self.link_sources(step).iter().enumerate().find_map(|(link, source)| Some((link, source.call?)))?;
            let (receiver, method) = self.method(call).filter(|(receiver, _)| is_name(receiver))?;
            let looks_up = LOOK_UPS.contains(&method) || self.wrapper(step, link).is_some();
            looks_up.then(|| self.file(call).span(receiver.byte_range()))
        };
        let mut handles: Vec<Span> =
            self.proposal.iter().filter_map(|change| first_receiver(change.old_step()?)).collect();
        for (_, file, code) in self.suite.units(self.script.files()) {
            let assigned = descendants(code.root()).filter(|node| node.kind() == "assignment").filter_map(|node| {
                let function = node.child_by_field_name("right")?.child_by_field_name("function")?;
                node.child_by_field_name("left").filter(|_| file.text[function.byte_range()].ends_with(".application"))
            });
            handles.extend(assigned.filter(is_name).map(|name| file.span(name.byte_range())));
        }
        let mut known = HashSet::new();
        handles.retain(|handle| known.insert((handle.file.clone(), self.text(handle))));
        handles
    }

    /// Whether the variable that an expression starts with has a value at this place.
    fn is_in_scope(&self, expression: &Span, at: &Span) -> bool {
        let Some(code) = self.code(at).filter(|_| expression.file == at.file) else { return false };
        let name = self.text(expression).split(['.', '(']).next().unwrap_or_default();
        let scope = code.scope(at.start..at.end);
        let parameters = scope.child_by_field_name("parameters");
        let is_local = |value: Node<'_>| value.end_byte() < at.start && code.scope(value.byte_range()) == scope;
        let is_global = |value: Node<'_>| code.scope(value.byte_range()) == code.root();
        parameters.is_some_and(|list| bound_names(&self.file(at).text, list).contains(&name))
            || code.values_of(name, scope).any(is_local)
            || scope != code.root() && code.values_of(name, code.root()).any(is_global)
    }

    pub(super) fn manner(&self, at: &Span, beside: &PlacedStep) -> Manner<'a> {
        let sources = self.link_sources(beside);
        let handles = self.handles.get_or_init(|| self.find_handles());
        let literal =
            sources.iter().flat_map(|source| &source.literals).find_map(|literal| Literal::parse(self.text(literal)));
        Manner {
            handle: handles.iter().find(|handle| self.is_in_scope(handle, at)).map(|handle| self.text(handle)),
            wrapper: (0..sources.len()).rev().find_map(|link| self.wrapper(beside, link)),
            quote_sign: literal.map_or('"', |literal| literal.quote_sign()),
            file: self.file(at),
            code: self.code(at),
        }
    }

    pub(super) fn python_lines(&self, step: &Step, manner: &Manner<'_>) -> Option<Vec<String>> {
        let sought = self.sought(step);
        let (target, node) = (sought.last()?, || manner.chain(&sought));
        let mut lines = Vec::new();
        for opened in (1..sought.len()).filter(|&count| sought[count - 1].class == Class::Menu) {
            lines.push(format!("{}.click()", manner.chain(&sought[..opened])?));
        }
        let focus =
            || if target.class.is_window() { Some(None) } else { Some(Some(format!("{}.grabFocus()", node()?))) };
        match (&step.action, target.class) {
            (Action::Click | Action::Select, _) | (Action::Set(_), Class::CheckBox | Class::Button) => {
                lines.push(format!("{}.click()", node()?))
            }
            (Action::RightClick, _) => lines.push(format!("{}.click(3)", node()?)),
            (Action::DoubleClick, _) => lines.push(format!("{}.doubleClick()", node()?)),
            (Action::Set(number), Class::Slider) => {
                lines.push(format!("{}.value = {}", node()?, number.parse::<f64>().ok()?))
            }
            (Action::Set(text), _) => lines.push(format!("{}.text = {}", node()?, manner.string(text))),
            (Action::SelectItem(item), class) => {
                lines.extend((class == Class::ComboBox).then_some(format!("{}.click()", node()?)));
                let method = if class == Class::ComboBox { "menuItem" } else { "child" };
                lines.push(format!("{}.{method}({}).click()", node()?, manner.string(item)));
            }
            (Action::Type(text), _) => lines.extend(focus()?.into_iter().chain(manner.raw_input("typeText", text))),
            (Action::Key(chords), _) => {
                lines.extend(focus()?);
                lines.extend(chords.split_whitespace().flat_map(|chord| manner.raw_input("keyCombo", &combo(chord))));
            }
            (Action::Close, class) => lines.extend(manner.raw_input("keyCombo", closing_key(class))),
            _ => return None,
        }
        // A second import, in a function, would hide the first from all of that function.
        let lacks_root = || manner.handle.is_none() && !manner.imports("dogtail.tree", "root");
        if lines.iter().any(|line| line.starts_with("root.")) && lacks_root() {
            lines.insert(0, "from dogtail.tree import root".into());
        }
        Some(lines)
    }
}

/// dogtail cannot close a window, and a window manager's shortcut is less sure than a dialog's own key.
pub(super) fn closing_key(class: Class) -> &'static str {
    if class == Class::Dialog { "Escape" } else { "<Alt>F4" }
}

/// `ctrl+a` as dogtail spells it: `<Ctrl>a`.
pub(super) fn combo(chord: &str) -> String {
    let (modifiers, key) = chord.rsplit_once('+').unwrap_or(("", chord));
    let bracketed =
        |modifier: &str| modifier.split_at_checked(1).map(|(first, rest)| format!("<{}{rest}>", first.to_uppercase()));
    modifiers.split('+').filter_map(bracketed).collect::<String>() + key
}

impl Manner<'_> {
    fn string(&self, text: &str) -> String {
        quote(text, self.quote_sign)
    }

    fn imports(&self, module: &str, name: &str) -> bool {
        self.code.is_some_and(|code| imports(self.file, code, module, name))
    }

    /// The look-ups from the application to the last widget. A window is named only if it is that widget.
    pub fn chain(&self, sought: &[Sought]) -> Option<String> {
        let named = sought.iter().enumerate().filter(|(at, widget)| {
            at + 1 == sought.len()
                || (widget.class != Class::Window && (widget.class != Class::Dialog || widget.caption().is_some()))
        });
        let calls = named.map(|(_, widget)| self.look_up(widget));
        Some(self.handle.unwrap_or("root").to_owned() + &calls.collect::<Option<String>>()?)
    }

    fn look_up(&self, widget: &Sought) -> Option<String> {
        let role = widget.role.filter(|&role| role != Role::Panel).and_then(name_of).map(|role| self.string(role));
        let with_role = |first: String| {
            format!(".child({first}{})", role.as_ref().map_or(String::new(), |role| format!(", roleName={role}")))
        };
        let lasting = widget.pattern.as_ref().filter(|_| widget.class.is_window() || widget.name.is_empty());
        let name = self.string(lasting.map_or(&widget.name, |pattern| pattern.as_str()));
        if let Some(index) = widget.index {
            let named = if widget.name.is_empty() { String::new() } else { format!(" and node.name == {name}") };
            let is_told_apart = !widget.name.is_empty() || widget.caption().is_none();
            return is_told_apart.then_some(format!(
                ".findChildren(lambda node: node.roleName == {}{named} and node.showing)[{index}]",
                role?
            ));
        }
        Some(match (&self.wrapper, widget.role) {
            _ if widget.name.is_empty() && !widget.label.is_empty() => {
                format!(".childLabelled({})", self.string(&widget.label))
            }
            _ if widget.name.is_empty() && lasting.is_none() => {
                with_role(format!("description={}", self.string(widget.caption()?)))
            }
            (Some(wrapper), _) if role.is_some() => {
                let escapes = wrapper.takes_pattern && lasting.is_none();
                let name = if escapes { self.string(&restring_model::Pattern::escape(&widget.name)) } else { name };
                format!(".{}({name}, {})", wrapper.method, role?)
            }
            (_, Some(Role::PushButton)) => format!(".button({name})"),
            (_, Some(Role::Menu)) => format!(".menu({name})"),
            (_, Some(Role::MenuItem)) => format!(".menuItem({name})"),
            _ => with_role(name),
        })
    }

    /// A call of one of `dogtail.rawinput`'s functions as the file can make it, or else after an import.
    fn raw_input(&self, function: &str, argument: &str) -> Vec<String> {
        let call = format!("{function}({})", self.string(argument));
        match () {
            _ if self.imports("dogtail.rawinput", function) => {
                vec![call]
            }
            _ if self.imports("dogtail", "rawinput") => vec![format!("rawinput.{call}")],
            _ if self.imports("", "dogtail.rawinput") => vec![format!("dogtail.rawinput.{call}")],
            _ => vec!["from dogtail import rawinput".into(), format!("rawinput.{call}")],
        }
    }
}
