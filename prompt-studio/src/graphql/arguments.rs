//! The arguments of a root field, refused in the studio's own form of error.

use async_graphql::Value;
use async_graphql::dynamic::ObjectAccessor;
use typed_prompt::{Catalog, DynamicPrompt};

use crate::error::{Code, Error, Result};

pub struct Arguments<'a>(pub &'a ObjectAccessor<'a>);

impl Arguments<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|found| !found.is_null())
    }

    pub fn text(&self, name: &str) -> Result<String> {
        match self.0.get(name).map(|found| found.as_value()) {
            Some(Value::String(text)) => Ok(text.clone()),
            Some(Value::Enum(name)) => Ok(name.to_string()),
            // An `ID` may be written as a number.
            Some(Value::Number(id)) if name == "promptId" => Ok(id.to_string()),
            _ => Err(Error::bad_request(format!(
                "`{name}` is missing or is not text; give it a value"
            ))),
        }
    }

    pub fn number(&self, name: &str) -> Result<u64> {
        let number = self.0.get(name).and_then(|found| found.u64().ok());
        number.ok_or_else(|| {
            Error::bad_request(format!("`{name}` must be a whole number, 0 or more"))
        })
    }

    pub fn optional_number(&self, name: &str) -> Result<Option<u64>> {
        self.has(name).then(|| self.number(name)).transpose()
    }

    /// The catalog name that `type` stands for.
    pub fn prompt<'c>(&self, catalog: &'c Catalog) -> Result<&'c str> {
        let value = self.text("type")?;
        let found = catalog.iter().map(DynamicPrompt::name).find(|name| enum_value(name) == value);
        found.ok_or_else(|| Error::new(Code::UnknownType, "`type` is no `PromptType`; pick one"))
    }
}

/// A catalog name as a legal enum value. Catalogs ignore `_` and `-`, so names stay distinct.
pub fn enum_value(name: &str) -> String {
    let spelled = |c: char| match c {
        '-' => "_".to_owned(),
        _ if c.is_ascii() && c != '@' => c.to_string(),
        _ => format!("_u{:04X}", u32::from(c)),
    };
    let name = String::from_iter(name.chars().map(spelled));
    let is_reserved = name.starts_with("__") || matches!(&*name, "true" | "false" | "null");
    if is_reserved { format!("_{}", name.trim_start_matches('_')) } else { name }
}
