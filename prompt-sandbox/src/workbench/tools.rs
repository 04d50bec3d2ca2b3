//! The operator's definitions of tools, and a set's choices among them.

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use typed_prompt::__tooling::quoted;
use utoipa::ToSchema;

use super::json::{self, Members};
use super::set::PromptSet;

pub const MAX_TOOLS_BYTES: usize = 1 << 20;
const MAX_TOOLS: usize = 128;

const SHAPE: &str = r#"write a list, like [{"name": "…", "description": "…", "parameters": {…}}]"#;
const KEYS: &str = "`name`, `description`, `parameters`, `strict`, `enabled` and `options`";

/// A function that a model may ask for. The studio never runs one.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Tool {
    pub name: String,
    description: String,
    /// A JSON Schema. It stays as written, because a model fills in properties in their order.
    #[schema(value_type = Object)]
    parameters: Box<RawValue>,
    #[serde(skip)]
    strict: Option<bool>,
    /// Whether it is offered to a set that does not say.
    enabled: bool,
    /// What a set's options are merged over.
    #[schema(value_type = Object)]
    pub options: Map<String, Value>,
}

/// Reads a tools file. An error says what is wrong and how to fix it.
pub fn read(bytes: &[u8]) -> Result<Vec<Tool>, String> {
    let entries: Vec<Members> = json::read(bytes, MAX_TOOLS_BYTES, SHAPE)?;
    if entries.len() > MAX_TOOLS {
        return Err(format!("it has {} tools; keep at most {MAX_TOOLS}", entries.len()));
    }
    let mut tools = Vec::<Tool>::new();
    for (entry, number) in entries.into_iter().zip(1..) {
        let tool = Tool::read(entry).map_err(|fault| format!("tool {number}: {fault}"))?;
        if let Some(earlier) = tools.iter().position(|known| known.name == tool.name) {
            let (name, earlier) = (&tool.name, earlier + 1);
            return Err(format!("tool {number}: `{name}` also names tool {earlier}; rename one"));
        }
        tools.push(tool);
    }
    Ok(tools)
}

impl Tool {
    fn read(mut entry: Members) -> Result<Self, String> {
        let kind = entry.take_as::<String>("type", "\"function\"")?;
        if kind.is_some_and(|kind| kind != "function") {
            return Err("`type` is not \"function\"; only functions can be offered".to_owned());
        }
        let function = entry.take_as::<Members>("function", "an object with each key once")?;
        entry.0.extend(function.unwrap_or_default().0);
        let name = entry.take_as::<String>("name", "text, in quotes")?.unwrap_or_default();
        let parameters = entry.take("parameters").filter(|schema| schema.get() != "null");
        let no_parameters = || raw(&json!({"type": "object", "properties": {}}));
        let tool = Self {
            name,
            description: entry.take_as("description", "text, in quotes")?.unwrap_or_default(),
            parameters: parameters.unwrap_or_else(no_parameters),
            strict: entry.take_as("strict", "true or false")?,
            enabled: entry.take_as("enabled", "true or false")?.unwrap_or(true),
            options: entry.take_as("options", "an object")?.unwrap_or_default(),
        };
        if let Some((key, _)) = entry.0.first() {
            return Err(format!("the key `{}` is unknown or repeated; use {KEYS}", quoted(key)));
        }
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if !(1..=64).contains(&tool.name.len()) || !tool.name.bytes().all(is_allowed) {
            let fix = "use 1 to 64 ASCII letters, digits, `-` and `_`";
            return Err(format!("`name` is missing or unusable; {fix}"));
        }
        if !tool.parameters.get().starts_with('{') {
            return Err("`parameters` is not an object; give a JSON Schema".to_owned());
        }
        Ok(tool)
    }

    /// The tool as the Chat Completions API takes it.
    pub fn on_the_wire(&self) -> impl Serialize + '_ {
        #[derive(Serialize)]
        struct Wrapper<'t> {
            r#type: &'static str,
            function: Function<'t>,
        }
        #[derive(Serialize)]
        struct Function<'t> {
            name: &'t str,
            description: &'t str,
            parameters: &'t RawValue,
            #[serde(skip_serializing_if = "Option::is_none")]
            strict: Option<bool>,
        }
        let Self { name, description, parameters, strict, .. } = self;
        let function = Function { name, description, parameters, strict: *strict };
        Wrapper { r#type: "function", function }
    }
}

fn raw(value: &Value) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("a value is JSON")
}

/// The tools of one run.
pub struct Offer {
    pub tools: Vec<Tool>,
    /// Those that the set enables and the operator has not defined.
    pub unknown: Vec<String>,
}

pub fn offer(defined: &[Tool], set: &PromptSet) -> Offer {
    let settings = set.tool_settings();
    let merged = defined.iter().cloned().map(|mut tool| {
        for (key, value) in settings.get(&tool.name).into_iter().flatten() {
            match (key.as_str(), value) {
                ("enabled", Value::Bool(enabled)) => tool.enabled = *enabled,
                _ => drop(tool.options.insert(key.clone(), value.clone())),
            }
        }
        tool
    });
    let unknown = settings.iter().filter(|&(name, setting)| {
        setting.get("enabled") != Some(&Value::Bool(false))
            && defined.iter().all(|tool| tool.name != *name)
    });
    Offer {
        tools: merged.filter(|tool| tool.enabled).collect(),
        unknown: unknown.map(|(name, _)| name.clone()).collect(),
    }
}
