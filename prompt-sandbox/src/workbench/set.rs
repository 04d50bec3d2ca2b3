//! A prompt set, and its stored format.

use std::collections::{BTreeMap, HashMap};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use typed_prompt::__tooling::quoted;
use utoipa::ToSchema;

use super::json::{self, Members};

/// Room for a template of the default 1 MiB and its test data.
pub const MAX_SET_BYTES: usize = 2 << 20;

const KEYS: [&str; 9] = [
    "name",
    "system_prompt",
    "user_prompt",
    "model",
    "updated_at",
    "tools",
    "test_script",
    "catalog_prompt",
    "test_data",
];
const SHAPE: &str = r#"write one JSON object, like {"system_prompt": "…", "user_prompt": "…"}"#;

/// Two prompts, a model and tools. Any other keys are kept as they were written.
#[derive(Clone, Debug, Default, ToSchema)]
pub struct PromptSet {
    /// The file's stem. A save takes it from the path.
    #[schema(required = false)]
    pub name: String,
    /// With `catalog_prompt`, a template over that prompt's fields.
    #[schema(required = false)]
    pub system_prompt: String,
    /// The test script replaces each `{{USER_MESSAGE}}` in it, or else follows it.
    #[schema(required = false)]
    pub user_prompt: String,
    #[schema(required = false)]
    pub model: String,
    /// Unix seconds. A save sets it.
    pub updated_at: Option<i64>,
    /// For each tool's name, `enabled` and its options.
    #[schema(value_type = Object, required = false)]
    tools: Tools,
    pub test_script: Option<String>,
    /// The name of a prompt in the catalog.
    pub catalog_prompt: Option<String>,
    /// The fields of `catalog_prompt`, as JSON text. Sample data if blank.
    pub test_data: Option<String>,
    #[schema(ignore, value_type = Object)]
    unknown: Members,
}

#[derive(Clone, Debug, Default)]
struct Tools {
    written: Members,
    settings: BTreeMap<String, Map<String, Value>>,
}

impl PromptSet {
    /// Reads a set's file. An error says what is wrong and how to fix it.
    pub fn from_file(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let members: Members = json::read(bytes, MAX_SET_BYTES, SHAPE)?;
        let has_prompts = members.0.iter().any(|(key, _)| KEYS[1..3].contains(&key.as_str()));
        let set = Self::from_members(members)?;
        if !has_prompts {
            return Err(format!("it has neither `system_prompt` nor `user_prompt`; {SHAPE}"));
        }
        Ok(Self { name: name.to_owned(), ..set })
    }

    pub fn from_members(mut members: Members) -> Result<Self, String> {
        refuse_misspellings(&members)?;
        let mut text = |key| members.take_as::<String>(key, "text, in quotes");
        Ok(Self {
            name: text("name")?.unwrap_or_default(),
            system_prompt: text("system_prompt")?.unwrap_or_default(),
            user_prompt: text("user_prompt")?.unwrap_or_default(),
            model: text("model")?.unwrap_or_default(),
            test_script: text("test_script")?,
            catalog_prompt: text("catalog_prompt")?.filter(|name| !name.is_empty()),
            test_data: text("test_data")?,
            updated_at: members.take_as("updated_at", "a whole number of Unix seconds")?,
            tools: tools(members.take_as("tools", "an object with each tool's name once")?)?,
            unknown: members,
        })
    }

    /// This set with each key that `change` mentions replaced or, by null, removed.
    pub fn with(&self, change: Members) -> Result<Self, String> {
        let own = serde_json::from_slice(&self.to_file()).map_err(|cause| cause.to_string());
        let Members(mut members) = own?;
        let order = Vec::from_iter(change.0.iter().map(|(key, _)| key.clone()));
        let mut changes = HashMap::<_, _>::from_iter(change.0);
        let is_kept = |value: &RawValue| value.get() != "null";
        members.retain_mut(|(key, value)| {
            let Some(new) = changes.remove(key) else { return true };
            *value = new;
            is_kept(value)
        });
        let added = order.iter().filter_map(|key| changes.remove_entry(key));
        members.extend(added.filter(|(_, value)| is_kept(value)));
        Self::from_members(Members(members))
    }

    pub fn to_file(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(self).expect("every key is text");
        bytes.push(b'\n');
        bytes
    }

    /// Each tool that the set mentions, with `enabled` and its options.
    pub fn tool_settings(&self) -> &BTreeMap<String, Map<String, Value>> {
        &self.tools.settings
    }
}

fn looks_like(key: &str, known: &str) -> bool {
    key.replace(['_', '-', ' '], "").eq_ignore_ascii_case(&known.replace('_', ""))
}

/// `systemPrompt` would otherwise be kept as an unknown key, and the prompt read as empty.
fn refuse_misspellings(members: &Members) -> Result<(), String> {
    let keys = || members.0.iter().map(|(key, _)| key);
    for known in KEYS.into_iter().filter(|known| keys().all(|key| key != known)) {
        if let Some(key) = keys().find(|key| looks_like(key, known)) {
            return Err(format!("the key `{}` is misspelt; write `{known}`", quoted(key)));
        }
    }
    Ok(())
}

fn tools(written: Option<Members>) -> Result<Tools, String> {
    let written = written.unwrap_or_default();
    let settings = written.0.iter().map(|(name, value)| {
        let setting = serde_json::from_str::<Map<String, Value>>(value.get()).ok();
        let is_usable = |setting: &Map<_, _>| {
            setting.get("enabled").is_none_or(Value::is_boolean)
                && setting.keys().all(|key| key == "enabled" || !looks_like(key, "enabled"))
        };
        let fix = r#"write {"enabled": true} or {"enabled": false}, with any options beside it"#;
        let refusal = || format!("in `tools`, `{}` is no tool's setting; {fix}", quoted(name));
        Ok((name.clone(), setting.filter(is_usable).ok_or_else(refusal)?))
    });
    Ok(Tools { settings: settings.collect::<Result<_, String>>()?, written })
}

impl Serialize for PromptSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("system_prompt", &self.system_prompt)?;
        map.serialize_entry("user_prompt", &self.user_prompt)?;
        map.serialize_entry("model", &self.model)?;
        map.serialize_entry("updated_at", &self.updated_at.unwrap_or_default())?;
        map.serialize_entry("tools", &self.tools.written)?;
        let optional = [
            ("test_script", &self.test_script),
            ("catalog_prompt", &self.catalog_prompt),
            ("test_data", &self.test_data),
        ];
        for (key, value) in optional.into_iter().filter(|(_, value)| value.is_some()) {
            map.serialize_entry(key, value)?;
        }
        for (key, value) in &self.unknown.0 {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}
