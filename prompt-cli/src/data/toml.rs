//! TOML as JSON. It is read with spans, so that a date stays the text that was written.

use std::ops::Range;

use prompt_core::base::diagnostic::quoted;
use serde_json::{Number, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::{Budget, number};

pub fn parse(text: &str) -> Result<Value, String> {
    let mut reader = Reader { text, budget: Budget::default() };
    let table = DeTable::parse(text).map_err(|cause| {
        let Some(span) = cause.span() else { return cause.message().to_owned() };
        let message = match text.get(span.clone()).filter(|found| !found.trim().is_empty()) {
            Some(found) => format!("{} (`{}`)", cause.message(), quoted(found)),
            None => cause.message().to_owned(),
        };
        reader.locate(&message, span)
    })?;
    reader.table(table.get_ref(), 0)
}

struct Reader<'t> {
    text: &'t str,
    budget: Budget,
}

impl Reader<'_> {
    fn table(&mut self, table: &DeTable<'_>, depth: usize) -> Result<Value, String> {
        let entry = |(key, value): (&Spanned<_>, _)| {
            Ok((ToString::to_string(key.get_ref()), self.value(value, depth + 1)?))
        };
        table.iter().map(entry).collect()
    }

    fn value(&mut self, value: &Spanned<DeValue<'_>>, depth: usize) -> Result<Value, String> {
        self.budget.value(depth).map_err(|fault| self.locate(&fault, value.span()))?;
        let scalar = match value.get_ref() {
            DeValue::Table(table) => return self.table(table, depth),
            DeValue::Array(items) => {
                return items.iter().map(|item| self.value(item, depth + 1)).collect();
            }
            DeValue::String(text) => Ok(text.as_ref().into()),
            DeValue::Boolean(flag) => Ok((*flag).into()),
            DeValue::Datetime(date) => Ok(self
                .text
                .get(value.span())
                .map_or_else(|| date.to_string(), str::to_owned)
                .into()),
            DeValue::Integer(integer) => {
                let parsed = i128::from_str_radix(integer.as_str(), integer.radix());
                number(parsed.ok().and_then(Number::from_i128))
            }
            DeValue::Float(float) => number(float.as_str().parse().ok().and_then(Number::from_f64)),
        };
        scalar.map_err(|fault| self.locate(&fault, value.span()))
    }

    fn locate(&self, message: &str, span: Range<usize>) -> String {
        let before = &self.text[..self.text.floor_char_boundary(span.start)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{message} at line {line} column {column}")
    }
}
