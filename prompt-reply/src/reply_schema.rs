//! The entry points: a reply's schema, and what can be done with one.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::coerce::Target;
use crate::error::{ReplyError, ReplyErrorKind, SchemaError};
use crate::format::describe;
use crate::parse::{Reply, located, parse_as};
use crate::provider::{self, OutputSetting};
use crate::schema::{Types, read_schema, schema_in_declared_order};

/// A type that a reply can be read as. Derive `Deserialize` and `JsonSchema` to get it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a reply",
    note = "derive `serde::Deserialize` and `schemars::JsonSchema` for it, and let it own its data"
)]
pub trait ReplyType: DeserializeOwned + JsonSchema + 'static {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema + 'static> ReplyType for T {}

/// Reads a model's reply as a `T`.
pub fn parse<T: ReplyType>(text: &str) -> Result<Reply<T>, ReplyError> {
    ReplySchema::of::<T>().parse_as(text, Target::Rust)
}

/// The text that tells a model how to write a `T`. It is a prompt's `reply_format`.
pub fn format<T: ReplyType>() -> &'static str {
    ReplySchema::of::<T>().format()
}

/// The schema of a reply, from a Rust type or from JSON. It is cheap to clone.
#[derive(Clone)]
pub struct ReplySchema(Arc<Inner>);

struct Inner {
    json: Value,
    /// An error only for a type whose own `JsonSchema` writes what cannot be read.
    types: Result<Types, SchemaError>,
    format: OnceLock<String>,
}

impl ReplySchema {
    fn new(json: Value) -> Self {
        Self(Arc::new(Inner { types: read_schema(&json), json, format: OnceLock::new() }))
    }

    /// The schema of a type. It is built once.
    pub fn of<T: ReplyType>() -> &'static Self {
        static BUILT: RwLock<BTreeMap<TypeId, &ReplySchema>> = RwLock::new(BTreeMap::new());
        let id = TypeId::of::<T>();
        if let Some(schema) = BUILT.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return schema;
        }
        let schema = Self::new(schema_in_declared_order::<T>());
        let mut built = BUILT.write().unwrap_or_else(PoisonError::into_inner);
        built.entry(id).or_insert_with(|| Box::leak(Box::new(schema)))
    }

    /// Reads a JSON Schema.
    pub fn from_json(json: Value) -> Result<Self, SchemaError> {
        let schema = Self::new(json);
        schema.types()?;
        Ok(schema)
    }

    /// The JSON Schema.
    pub fn json(&self) -> &Value {
        &self.0.json
    }

    /// The text that tells a model how to write its reply.
    pub fn format(&self) -> &str {
        self.0.format.get_or_init(|| match self.types() {
            Ok(types) => describe(types),
            Err(_) => format!("Answer in JSON that fits this schema:\n{}", self.json()),
        })
    }

    /// Reads a model's reply as JSON that fits the schema.
    pub fn parse(&self, text: &str) -> Result<Reply<Value>, ReplyError> {
        self.parse_as(text, Target::Json)
    }

    /// `response_format`, for OpenAI's chat completions in strict mode.
    pub fn openai(&self) -> Result<OutputSetting, SchemaError> {
        provider::openai(self.types()?)
    }

    /// `text.format`, for OpenAI's Responses in strict mode.
    pub fn responses(&self) -> Result<OutputSetting, SchemaError> {
        provider::responses(self.types()?)
    }

    /// `output_config.format`, for Anthropic's Messages.
    pub fn anthropic(&self) -> Result<OutputSetting, SchemaError> {
        provider::anthropic(self.types()?)
    }

    /// `generationConfig`, for Gemini's `generateContent`.
    pub fn gemini(&self) -> Result<OutputSetting, SchemaError> {
        provider::gemini(self.types()?)
    }

    pub(crate) fn types(&self) -> Result<&Types, SchemaError> {
        self.0.types.as_ref().map_err(SchemaError::clone)
    }

    pub(crate) fn parse_as<T: DeserializeOwned>(
        &self,
        text: &str,
        target: Target,
    ) -> Result<Reply<T>, ReplyError> {
        let unreadable = |cause| {
            let message = format!("the reply type's schema cannot be read: {cause}");
            located("", ReplyError::new(ReplyErrorKind::Schema, 0, message))
        };
        parse_as(text, self.types().map_err(unreadable)?, target)
    }
}

impl fmt::Debug for ReplySchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ReplySchema({})", self.json())
    }
}
