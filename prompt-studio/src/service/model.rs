//! What the service answers. The doc comments here are those of the OpenAPI document.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub use prompt_sandbox::check::Validation;
pub use prompt_sandbox::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

/// An RFC 3339 time in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub SystemTime);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The formatter fails outside these years, and a database can hold anything.
        let end_of_9999 = UNIX_EPOCH + Duration::from_secs(253_402_300_799);
        let time = self.0.clamp(UNIX_EPOCH, end_of_9999);
        serializer.collect_str(&humantime::format_rfc3339_micros(time))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time = humantime::parse_rfc3339(&String::deserialize(deserializer)?);
        let help = "not a time in UTC; write it like `2030-01-31T12:00:00Z`";
        time.map(Self).map_err(|_| serde::de::Error::custom(help))
    }
}

/// `default`: the caller has no override. `custom`: theirs is used. `outdated`: it is used, but the
/// default has changed since. `broken`: it is not used. `locked`: users may not override the prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Default,
    Custom,
    Outdated,
    Broken,
    Locked,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Custom => "custom",
            Self::Outdated => "outdated",
            Self::Broken => "broken",
            Self::Locked => "locked",
        }
    }
}

/// A prompt as it stands for the caller. Under `/shared`, the override is the draft.
#[derive(Debug, Serialize, ToSchema)]
pub struct Summary {
    /// The catalog name.
    #[serde(rename = "type")]
    pub name: String,
    pub group: Option<String>,
    pub description: String,
    /// `angle`, `go` or `jinja`.
    pub syntax: &'static str,
    pub status: Status,
    /// Where the text in use comes from: `default`, `embedded`, `custom`, `folder`, `environment`,
    /// `everyone`, `team` or `user`.
    pub layer: &'static str,
    /// The text to edit: the caller's override, even if it is broken, or else the text in use.
    pub prompt: String,
    /// The revision of the caller's override, if there is one.
    pub revision: Option<u64>,
    pub created_at: Option<Time>,
    pub updated_at: Option<Time>,
    /// Under `/shared`: what is live, from the least percentage. A user gets the first that includes
    /// them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<Vec<Published>>,
    /// The row's id, by which GraphQL names it.
    #[serde(skip)]
    pub id: Option<u64>,
}

/// A revision that users have.
#[derive(Debug, Serialize, ToSchema)]
pub struct Published {
    pub revision: u64,
    pub prompt: String,
    /// `custom`, `outdated`, or else `broken` or `locked`, in which case runs skip it.
    pub status: Status,
    #[serde(flatten)]
    pub publication: Publication,
}

/// One time that a revision's share of users was set.
#[derive(Debug, Serialize, ToSchema)]
pub struct Publication {
    /// 0 if it was withdrawn.
    pub percent: u8,
    pub author: String,
    pub published_at: Time,
}

/// What runs get if there is no override.
#[derive(Debug, Serialize, ToSchema)]
pub struct Fallback {
    pub layer: &'static str,
    pub prompt: String,
}

/// A prompt with all that an editor needs.
#[derive(Debug, Serialize, ToSchema)]
pub struct Detail {
    #[serde(flatten)]
    pub summary: Summary,
    /// The compiled template.
    pub default: String,
    /// What a save counts as edited from: the published text that it replaces, or else `default`.
    pub base: String,
    pub fallback: Fallback,
    /// For a variant: the higher layer whose override of the plain prompt is used instead.
    pub hidden_by: Option<&'static str>,
    /// Its variants whose text comes from a lower layer, so that this override would be used instead.
    pub variants_below: Vec<String>,
    pub fields: Vec<Field>,
    pub functions: Vec<Function>,
    pub partials: Vec<Partial>,
    /// The data of a preview that is given none.
    #[schema(value_type = Object)]
    pub sample_data: serde_json::Value,
    /// Why the override is broken or, after a save, its warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub merge: Option<Merge>,
}

/// A field that templates may use.
#[derive(Debug, Serialize, ToSchema)]
pub struct Field {
    /// Such as `goal` or `tasks[].title`.
    pub path: String,
    /// In words, such as `optional list of text`.
    #[serde(rename = "type")]
    pub type_name: String,
    pub description: String,
    /// Whether a template must print it.
    pub required: bool,
    /// Whether a template must print it whole and unchanged, on every path.
    pub always_required: bool,
    /// Whether a template must keep it after the last message with a cache mark.
    pub volatile: bool,
    /// Its order, if it gives way to a token budget.
    pub shrink_order: Option<u32>,
    /// For a field of a variant: what each enum around it must be, outermost first.
    pub conditions: Vec<Condition>,
}

/// The variant that an enum must be for a field to exist.
#[derive(Debug, Serialize, ToSchema)]
pub struct Condition {
    /// The enum's path, such as `steps[]`.
    pub path: String,
    pub variant: String,
}

/// A function of the application that templates may call.
#[derive(Debug, Serialize, ToSchema)]
pub struct Function {
    pub name: String,
    /// Such as `numbered(text: text, from: integer) -> text`.
    pub signature: String,
    pub description: String,
}

/// A file that templates may include.
#[derive(Debug, Serialize, ToSchema)]
pub struct Partial {
    pub name: String,
    pub body: String,
}

/// The caller's edits, carried over to a `base` that has changed. It is not saved.
#[derive(Debug, Serialize, ToSchema)]
pub struct Merge {
    pub prompt: String,
    /// Whether the text has Git's conflict markers.
    pub has_conflicts: bool,
    /// The earlier `base` that the caller's override was edited from.
    pub edited_from: String,
    /// Whether that was a published text.
    pub was_published: bool,
}

/// An override of a prompt that the catalog no longer has. It is not used.
#[derive(Debug, Serialize, ToSchema)]
pub struct Orphan {
    /// The name that the prompt had.
    #[serde(rename = "type")]
    pub name: String,
    pub prompt: String,
    pub revision: u64,
    pub updated_at: Time,
}

/// What a template renders.
#[derive(Debug, Serialize, ToSchema)]
pub struct Preview {
    pub messages: Vec<Message>,
    pub tokens: super::tokens::Tokens,
    /// The template's warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// A chat message.
#[derive(Debug, Serialize, ToSchema)]
pub struct Message {
    /// `system`, `user` or `assistant`.
    pub role: &'static str,
    pub content: String,
    /// Whether it is a prompt-cache breakpoint.
    pub cache: bool,
}

/// One change to an override.
#[derive(Debug, Serialize, ToSchema)]
pub struct Revision {
    pub revision: u64,
    pub author: String,
    pub created_at: Time,
    /// Null for a reset.
    pub prompt: Option<String>,
    /// The revision that a rollback restored.
    pub restored_from: Option<u64>,
    /// Under `/shared`: each time that it was published or withdrawn, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub publications: Vec<Publication>,
}
