//! VBScript's operators.

use std::cmp::Ordering;

use super::value::{Text, Value};

pub(super) fn unary(operator: &str, operand: &Value) -> Result<Value, String> {
    Ok(match (operator, operand) {
        ("not", Value::Number(number)) => Value::Number(!(*number as i32) as f64),
        ("not", _) => Value::Bool(!operand.truth()?),
        ("-", _) => Value::Number(0.0 - operand.number()?),
        _ => Value::Number(operand.number()?),
    })
}

/// Which orders make a comparison true.
pub(super) fn comparison(operator: &str) -> Option<fn(Ordering) -> bool> {
    Some(match operator {
        "=" => Ordering::is_eq,
        "<>" | "><" => Ordering::is_ne,
        "<" => Ordering::is_lt,
        ">" => Ordering::is_gt,
        "<=" | "=<" => Ordering::is_le,
        ">=" | "=>" => Ordering::is_ge,
        _ => return None,
    })
}

pub(super) fn binary(operator: &str, left: &Value, right: &Value) -> Result<Value, String> {
    if let Some(holds) = comparison(operator) {
        return Ok(Value::Bool(holds(compare(left, right)?)));
    }
    Ok(match (operator, left, right) {
        ("&" | "+", Value::Keys(_), _) | ("&" | "+", _, Value::Keys(_)) => Value::Keys(chords(left)? + &chords(right)?),
        ("&", ..) | ("+", Value::Text(_), Value::Text(_) | Value::Empty) | ("+", Value::Empty, Value::Text(_)) => {
            Value::Text(Text::join(&[left.text()?, right.text()?]))
        }
        ("is", ..) => Value::Bool(matches!((left, right), (Value::Empty, Value::Empty))),
        ("and" | "or" | "xor" | "eqv" | "imp", Value::Number(left), Value::Number(right)) => {
            Value::Number(logic(operator, *left as i32, *right as i32).into())
        }
        ("and" | "or" | "xor" | "eqv" | "imp", ..) => {
            Value::Bool(logic(operator, -i32::from(left.truth()?), -i32::from(right.truth()?)) != 0)
        }
        _ => Value::Number(arithmetic(operator, left.number()?, right.number()?)?),
    })
}

fn compare(left: &Value, right: &Value) -> Result<Ordering, String> {
    let has_text =
        matches!((left, right), (Value::Text(_), Value::Text(_) | Value::Empty) | (Value::Empty, Value::Text(_)));
    match (left, right, left.number(), right.number()) {
        // UFT reads a state as 1 or 0, and scripts compare it with either.
        (Value::Bool(value), other, ..) if other.truth().is_ok() => Ok(other.truth()?.cmp(value)),
        (other, Value::Bool(value), ..) if other.truth().is_ok() => Ok(value.cmp(&other.truth()?)),
        (.., Ok(left), Ok(right)) if !has_text => Ok(left.partial_cmp(&right).unwrap_or(Ordering::Less)),
        _ => Ok(left.text()?.string.cmp(&right.text()?.string)),
    }
}

fn logic(operator: &str, left: i32, right: i32) -> i32 {
    match operator {
        "and" => left & right,
        "or" => left | right,
        "xor" => left ^ right,
        "eqv" => !(left ^ right),
        _ => !left | right,
    }
}

fn arithmetic(operator: &str, left: f64, right: f64) -> Result<f64, String> {
    let result = match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "\\" => (left.round_ties_even() / right.round_ties_even()).trunc(),
        "mod" => left.round_ties_even() % right.round_ties_even(),
        _ => left.powf(right),
    };
    if result.is_finite() { Ok(result + 0.0) } else { Err(format!("{left} {operator} {right} is no number")) }
}

/// The keys that a value stands for among key constants, each chord followed by a space.
fn chords(value: &Value) -> Result<String, String> {
    if let Value::Keys(chords) = value {
        return Ok(chords.clone());
    }
    let key = |character: char| match character {
        ' ' => Ok("space ".into()),
        _ if character.is_ascii_alphanumeric() => Ok(format!("{character} ")),
        _ => Err(format!("{character:?} cannot be typed together with key constants; type it by itself")),
    };
    value.text()?.string.chars().map(key).collect()
}
