//! Statements: branches, loops, assignments and calls of the script's own procedures.

use std::{mem::replace, rc::Rc};

use super::{Frame, Interpreter, Ran, Stop, builtins::fits, value::Value};
use crate::uft::syntax::{Chain, Condition, Expression, ExpressionKind, Part, Procedure, Statement, StatementKind};

const MAX_ARRAY_NESTING: usize = 16;

impl<'a> Interpreter<'a> {
    /// Runs the top level of a file.
    pub(super) fn run_module(&mut self, file: usize) -> Ran<()> {
        let Some(module) = self.program.module(file) else { return Ok(()) };
        self.spend(module.procedures.len())?;
        self.procedures.extend(module.procedures.iter().map(|(name, procedure)| (name.as_str(), (file, procedure))));
        let outer =
            (replace(&mut self.frame, Frame { file, ..Frame::default() }), replace(&mut self.in_procedure, false));
        let result = self.block(&module.body);
        (self.frame, self.in_procedure) = outer;
        result
    }

    fn block(&mut self, block: &'a [Statement]) -> Ran<()> {
        block.iter().try_for_each(|statement| {
            let outer = replace(&mut self.frame.statement, statement.range.clone());
            let result = self.deeper(|this| this.statement(statement));
            self.frame.statement = outer;
            result
        })
    }

    fn statement(&mut self, statement: &'a Statement) -> Ran<()> {
        use StatementKind::*;
        match &statement.kind {
            Call(chain) => self.chain(chain, true).map(drop),
            Assign(target, value) => self.evaluate(value).and_then(|value| self.assign(target, value)),
            Dim(variables) => variables.iter().try_for_each(|variable| self.dim(variable)),
            Const(constants) => constants
                .iter()
                .try_for_each(|(name, value)| self.evaluate(value).map(|value| self.declare(name, value))),
            If(branches, otherwise) => {
                for (test, block) in branches {
                    if self.convert(test, Value::truth)? {
                        return self.block(block);
                    }
                }
                self.block(otherwise)
            }
            Select(subject, cases, otherwise) => {
                let subject = self.evaluate(subject)?;
                for (label, block) in
                    cases.iter().flat_map(|(labels, block)| labels.iter().map(move |label| (label, block)))
                {
                    let value = self.evaluate(label)?;
                    if matches!(self.operate("=", &subject, &value, &label.range)?, Value::Bool(true)) {
                        return self.block(block);
                    }
                }
                self.block(otherwise)
            }
            For { variable, from, to, step, body } => {
                left_by("for", self.count(variable, [from, to], step.as_ref(), body))
            }
            ForEach(variable, list, body) => {
                let Value::Array(items, _) = self.evaluate(list)? else {
                    return Err(self.fault(&list.range, "expected an array"));
                };
                let mut passes = items.iter();
                left_by("for", passes.try_for_each(|item| self.pass(variable, item.clone(), body)))
            }
            Loop { before, body, after } => left_by("do", self.repeat(before.as_ref(), body, after.as_ref())),
            With(object, body) => {
                let object = self.evaluate(object)?;
                self.frame.with.push(object);
                let result = self.block(body);
                self.frame.with.pop();
                result
            }
            Exit(what) => Err(Stop::Exit(what)),
            Declaration => Ok(()),
            Unsupported(what) => Err(self.fault(&statement.range, format!("{what} cannot be run"))),
        }
    }

    fn count(
        &mut self,
        variable: &str,
        [from, to]: [&'a Expression; 2],
        step: Option<&'a Expression>,
        body: &'a [Statement],
    ) -> Ran<()> {
        let (mut counter, last) = (self.convert(from, Value::number)?, self.convert(to, Value::number)?);
        let step = step.map_or(Ok(1.0), |step| self.convert(step, Value::number))?;
        while if step < 0.0 { counter >= last } else { counter <= last } {
            self.pass(variable, Value::Number(counter), body)?;
            let current = self.variable(variable).map_or(Ok(counter), |value| value.number());
            counter = current.map_err(|message| self.fault(&from.range, message))? + step;
        }
        self.store(variable, Value::Number(counter));
        Ok(())
    }

    fn pass(&mut self, variable: &str, value: Value, body: &'a [Statement]) -> Ran<()> {
        self.spend(1)?;
        self.store(variable, value);
        self.block(body)
    }

    fn repeat(
        &mut self,
        before: Option<&'a Condition>,
        body: &'a [Statement],
        after: Option<&'a Condition>,
    ) -> Ran<()> {
        let goes_on = |this: &mut Self, condition: Option<&'a Condition>| {
            this.spend(1)?;
            condition
                .map_or(Ok(true), |condition| Ok(this.convert(&condition.test, Value::truth)? == condition.goes_on))
        };
        while goes_on(self, before)? {
            self.block(body)?;
            if !goes_on(self, after)? {
                break;
            }
        }
        Ok(())
    }

    fn dim(&mut self, variable: &'a Part) -> Ran<()> {
        let value = match variable.arguments() {
            [] => Value::Empty,
            [last] => {
                let length = self.convert(last, |last| last.count().and_then(|last| fits(last).map(|()| last + 1)))?;
                self.spend(length)?;
                Value::array(vec![Value::Empty; length])
            }
            _ => return Err(self.fault(&variable.range, "an array of several dimensions cannot be run")),
        };
        // A plain `Dim` takes effect before the script starts, and so never empties a variable.
        let scope = if self.in_procedure { &self.frame.variables } else { &self.globals };
        if !variable.lists.is_empty() || !scope.contains_key(&variable.name) {
            self.declare(&variable.name, value);
        }
        Ok(())
    }

    fn declare(&mut self, name: &str, value: Value) {
        let scope = if self.in_procedure { &mut self.frame.variables } else { &mut self.globals };
        scope.insert(name.into(), value);
    }

    pub(super) fn variable(&mut self, name: &str) -> Option<&mut Value> {
        self.frame.variables.get_mut(name).or_else(|| self.globals.get_mut(name))
    }

    fn store(&mut self, name: &str, value: Value) {
        match self.variable(name) {
            Some(variable) => *variable = value,
            None => self.declare(name, value),
        }
    }

    fn assign(&mut self, target: &'a Chain, value: Value) -> Ran<()> {
        let (head, last) = (&target.parts[0], &target.parts[target.parts.len() - 1]);
        let keys = self.arguments(if head.lists.is_empty() { last } else { head })?;
        let names: Vec<&str> = target.parts.iter().filter(|_| !target.in_with).map(|part| part.name.as_str()).collect();
        let stored = match (&names[..], &keys[..], self.variable(&head.name)) {
            ([name], [], _) => {
                self.store(name, value);
                Ok(())
            }
            ([_], [_], Some(Value::Array(..))) if value.depth() >= MAX_ARRAY_NESTING => {
                Err("arrays nest too deep".into())
            }
            ([_], [index], Some(Value::Array(items, depth))) => {
                *depth = (*depth).max(value.depth() + 1);
                let copied = if Rc::strong_count(items) > 1 { items.len() } else { 0 };
                let item = index.count().ok().and_then(|index| Rc::make_mut(items).get_mut(index));
                let stored = item.map(|item| *item = value).ok_or("the array has no such item".into());
                self.spend(copied)?;
                stored
            }
            ([_] | [_, "value"], [key], Some(Value::Description(settings))) => key.text().and_then(|key| {
                settings.retain(|(other, _)| !other.string.eq_ignore_ascii_case(&key.string));
                settings.push((key, value.text()?));
                if settings.len() > 64 { Err("a description has too many properties".into()) } else { Ok(()) }
            }),
            (["environment"] | ["environment", "value"], [name], _) => {
                name.text().map(|name| drop(self.environment.insert(name.string.to_lowercase(), value)))
            }
            (["datatable"] | ["datatable", "value"], [column, sheet @ ..], _) => {
                self.set_cell(column, sheet.first(), value)
            }
            _ => Err("this cannot be assigned to".into()),
        };
        stored.map_err(|message| self.fault(&(head.range.start..last.range.end), message))
    }

    pub(super) fn checked_nesting(&self, value: Value, part: &Part) -> Ran<Value> {
        if value.depth() > MAX_ARRAY_NESTING { Err(self.fault(&part.range, "arrays nest too deep")) } else { Ok(value) }
    }

    pub(super) fn call(&mut self, part: &'a Part, file: usize, procedure: &'a Procedure) -> Ran<Value> {
        let (values, parameters) = (self.arguments(part)?, &procedure.parameters);
        if values.len() != parameters.len() {
            return Err(
                self.fault(&part.range, format!("this takes {} arguments, not {}", parameters.len(), values.len()))
            );
        }
        let variables = parameters.iter().map(|(name, _)| name.clone()).zip(values);
        let variables = variables.chain([(part.name.clone(), Value::Empty)]).collect();
        self.callers.push(self.span(self.frame.statement.clone()));
        let caller = replace(&mut self.frame, Frame { file, variables, ..Frame::default() });
        let was_in_procedure = replace(&mut self.in_procedure, true);
        let result = left_by("procedure", self.block(&procedure.body));
        let mut variables = replace(&mut self.frame, caller).variables;
        self.in_procedure = was_in_procedure;
        self.callers.pop();
        result?;
        for (argument, (name, _)) in
            part.arguments().iter().zip(parameters).filter(|(_, (_, by_reference))| *by_reference)
        {
            if let ExpressionKind::Chain(Chain { in_with: false, parts }) = &argument.kind
                && let [Part { name: passed, lists, .. }] = &parts[..]
                && let (true, Some(variable), Some(value)) =
                    (lists.is_empty(), self.variable(passed), variables.remove(name))
            {
                *variable = value;
            }
        }
        Ok(variables.remove(&part.name).unwrap_or_default())
    }
}

fn left_by(block: &str, result: Ran<()>) -> Ran<()> {
    match result {
        Err(Stop::Exit(left)) if left == block => Ok(()),
        other => other,
    }
}
