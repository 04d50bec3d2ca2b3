//! TOML as JSON. It is read with spans, so that a date stays the text that was written.

use serde_json::{Number, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub fn parse(text: &str) -> Result<Value, String> {
    let document = DeTable::parse(text).map_err(|cause| match cause.span() {
        Some(span) => locate(text, cause.message(), span.start),
        None => cause.message().to_owned(),
    })?;
    table(text, document.get_ref())
}

fn table(text: &str, table: &DeTable<'_>) -> Result<Value, String> {
    table.iter().map(|(key, item)| Ok((key.get_ref().to_string(), value(text, item)?))).collect()
}

fn value(text: &str, item: &Spanned<DeValue<'_>>) -> Result<Value, String> {
    let number = match item.get_ref() {
        DeValue::Table(inner) => return table(text, inner),
        DeValue::Array(items) => return items.iter().map(|item| value(text, item)).collect(),
        DeValue::String(string) => return Ok(string.as_ref().into()),
        DeValue::Boolean(flag) => return Ok((*flag).into()),
        DeValue::Datetime(_) => return Ok(text.get(item.span()).into()),
        DeValue::Integer(integer) => {
            i128::from_str_radix(integer.as_str(), integer.radix()).ok().and_then(Number::from_i128)
        }
        DeValue::Float(float) => float.as_str().parse().ok().and_then(Number::from_f64),
    };
    let message = "the number is not finite, or does not fit 64 bits";
    number.map(Value::Number).ok_or_else(|| locate(text, message, item.span().start))
}

fn locate(text: &str, message: &str, offset: usize) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("{message} at line {line} column {column}")
}
