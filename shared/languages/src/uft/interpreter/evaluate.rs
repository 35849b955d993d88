//! Expressions, and what each name in a chain stands for.

use std::{ops::Range, rc::Rc};

use super::{
    Interpreter, Ran,
    builtins::{constant, fits, function},
    operators::{binary, comparison, unary},
    value::{Text, Value},
};
use crate::uft::syntax::{Chain, Expression, ExpressionKind, Part};

impl<'a> Interpreter<'a> {
    pub(super) fn evaluate(&mut self, expression: &'a Expression) -> Ran<Value> {
        let range = &expression.range;
        self.deeper(|this| match &expression.kind {
            ExpressionKind::Text(text) => {
                this.spend_bytes(text.len())?;
                Ok(Value::Text(Text::literal(text, this.span(range.start + 1..range.end - 1))))
            }
            ExpressionKind::Number(number) => Ok(Value::Number(*number)),
            ExpressionKind::Omitted => Ok(Value::Empty),
            ExpressionKind::Chain(chain) => this.chain(chain, false),
            ExpressionKind::Unary(operator, operand) => this.convert(operand, |operand| unary(operator, operand)),
            ExpressionKind::Binary(first, rest) => {
                rest.iter().try_fold(this.evaluate(first)?, |left, (operator, right)| {
                    let right = this.evaluate(right)?;
                    this.operate(operator, &left, &right, range)
                })
            }
            ExpressionKind::Unsupported(what) => Err(this.fault(range, format!("{what} cannot be run"))),
        })
    }

    pub(super) fn convert<T>(
        &mut self,
        expression: &'a Expression,
        convert: impl Fn(&Value) -> Result<T, String>,
    ) -> Ran<T> {
        let value = self.evaluate(expression)?;
        self.spend_bytes(size(&value))?;
        convert(&value).map_err(|message| self.fault(&expression.range, message))
    }

    pub(super) fn operate(&mut self, operator: &str, left: &Value, right: &Value, range: &Range<usize>) -> Ran<Value> {
        if comparison(operator).is_some() {
            self.note_comparison([left, right]);
        }
        let length = size(left) + size(right);
        self.spend_bytes(length)?;
        fits(length).and_then(|()| binary(operator, left, right)).map_err(|message| self.fault(range, message))
    }

    fn note_comparison<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        self.compared.extend(values.into_iter().filter_map(|value| value.text().ok()).flat_map(|text| text.literals));
    }

    pub(super) fn arguments(&mut self, part: &'a Part) -> Ran<Vec<Value>> {
        let values: Vec<Value> = part.arguments().iter().map(|argument| self.evaluate(argument)).collect::<Ran<_>>()?;
        self.spend(values.iter().map(|value| value.text().map_or(0, |text| text.string.len() / 16)).sum())?;
        Ok(values)
    }

    pub(super) fn chain(&mut self, chain: &'a Chain, is_statement: bool) -> Ran<Value> {
        let (head, last) = (&chain.parts[0], &chain.parts[chain.parts.len() - 1]);
        let (mut value, used) = match self.frame.with.last() {
            Some(object) if chain.in_with => (object.clone(), 0),
            None if chain.in_with => return Err(self.fault(&head.range, "only a `With` gives this dot an object")),
            _ => self.head(chain, is_statement)?,
        };
        self.spend_bytes(copied(&value))?;
        for part in &chain.parts[used..] {
            value = match value {
                Value::Object(object) => self.member(&object, part)?,
                Value::Sheet(sheet) => self.sheet_member(&sheet, part)?,
                _ => return Err(self.unknown(part, "member")),
            };
            value = self.indexed(value, part, 1)?;
            self.spend_bytes(copied(&value))?;
        }
        let is_variable = used == chain.parts.len() && self.variable(&head.name).is_some();
        let calls_nothing = is_variable || matches!(value, Value::Object(_));
        if is_statement && calls_nothing && !self.procedures.contains_key(last.name.as_str()) {
            return Err(self.fault(&last.range, "a method must follow, such as `.Click`"));
        }
        Ok(value)
    }

    /// The value that a chain starts with, and how many parts name it.
    fn head(&mut self, chain: &'a Chain, is_statement: bool) -> Ran<(Value, usize)> {
        let part = &chain.parts[0];
        let procedure = self.procedures.get(part.name.as_str()).copied();
        // Inside a function, its bare name is its result.
        let is_call = procedure.is_some() && (is_statement || !part.lists.is_empty());
        let variable = self.variable(&part.name).filter(|_| !is_call).cloned();
        let (value, lists_used) =
            if let Some(value) = variable.or_else(|| constant(&part.name).filter(|_| procedure.is_none())) {
                (value, 0)
            } else if let Some((file, procedure)) = procedure {
                (self.call(part, file, procedure)?, 1)
            } else if let Some(object) = self.object(None, part)? {
                (object, 1)
            } else if let Some(utility) = self.utility(chain)? {
                return Ok(utility);
            } else {
                let arguments = self.arguments(part)?;
                if matches!(part.name.as_str(), "instr" | "strcomp") {
                    self.note_comparison(&arguments);
                }
                let result = function(&part.name, &arguments).map_err(|message| self.fault(&part.range, message))?;
                let result = result.ok_or_else(|| self.unknown(part, "class, function or variable"))?;
                let joined = if part.name == "join" { arguments.first().map_or(0, size) } else { 0 };
                self.spend_bytes(size(&result) + joined)?;
                (self.checked_nesting(result, part)?, 1)
            };
        Ok((self.indexed(value, part, lists_used)?, 1))
    }

    fn indexed(&mut self, value: Value, part: &'a Part, lists_used: usize) -> Ran<Value> {
        part.lists.iter().skip(lists_used).try_fold(value, |value, list| match (value, &list[..]) {
            (Value::Array(items, _), [index]) => self.convert(index, |index| {
                items.get(index.count()?).cloned().ok_or_else(|| "the array has no such item".into())
            }),
            _ => Err(self.fault(&part.range, "this is no array")),
        })
    }

    pub(super) fn unknown(&self, part: &Part, what: &str) -> super::Stop {
        let written = &self.script.files()[self.frame.file].text[part.range.clone()];
        let name = written.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(written);
        let range = part.range.start..part.range.start + name.len();
        self.fault(&range, format!("`{name}` is no {what} that Restring can run, with these arguments"))
    }
}

/// The bytes that a value does not share with the variable that it came from.
fn copied(value: &Value) -> usize {
    match value {
        Value::Text(text) if Rc::strong_count(&text.string) > 1 => 0,
        Value::Array(..) => 0,
        _ => size(value),
    }
}

fn size(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.string.len(),
        Value::Keys(text) | Value::Sheet(text) => text.len(),
        Value::Object(object) => object.size,
        Value::Description(settings) => {
            settings.iter().map(|(key, value)| key.string.len() + value.string.len() + 2 * size_of::<Text>()).sum()
        }
        Value::Array(items, _) => items.len() * size_of::<Value>(),
        _ => 0,
    }
}
