//! Where each provider's request takes a schema.

use super::json::{Json, OutputSetting};
use super::subset::{Provider, schema_for};
use crate::error::SchemaError;
use crate::schema::Types;

type Result<T> = std::result::Result<T, SchemaError>;

fn setting(key: &str, value: Json) -> Result<OutputSetting> {
    Ok(OutputSetting(Json::object([(key, value)])))
}

/// What both of OpenAI's APIs take. The name may have 64 letters, digits, `_` and `-`.
fn strict_schema(types: &Types) -> Result<Json> {
    let title = types.entries[types.root].name.as_deref().unwrap_or_default();
    let allowed = title.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    let name = String::from_iter(allowed.take(64));
    Ok(Json::object([
        ("name", Json::plain(if name.is_empty() { "reply" } else { &name })),
        ("strict", Json::plain(true)),
        ("schema", schema_for(types, Provider::OpenAi)?),
    ]))
}

pub fn openai(types: &Types) -> Result<OutputSetting> {
    let format = [("type", Json::plain("json_schema")), ("json_schema", strict_schema(types)?)];
    setting("response_format", Json::object(format))
}

pub fn responses(types: &Types) -> Result<OutputSetting> {
    let mut format = strict_schema(types)?;
    format.set("type", Json::plain("json_schema"));
    setting("text", Json::object([("format", format)]))
}

pub fn anthropic(types: &Types) -> Result<OutputSetting> {
    let schema = schema_for(types, Provider::Anthropic)?;
    let format = Json::object([("type", Json::plain("json_schema")), ("schema", schema)]);
    setting("output_config", Json::object([("format", format)]))
}

pub fn gemini(types: &Types) -> Result<OutputSetting> {
    let config = [
        ("responseMimeType", Json::plain("application/json")),
        ("responseJsonSchema", schema_for(types, Provider::Gemini)?),
    ];
    setting("generationConfig", Json::object(config))
}
