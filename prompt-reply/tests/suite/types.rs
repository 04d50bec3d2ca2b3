//! The reply types that the tests share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Note {
    /// Think here first.
    pub text: String,
    pub count: Option<u8>,
    #[serde(default)]
    pub done: bool,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    /// Sent in bulk.
    Spam,
    Ham,
    Refund,
    PartialRefund,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub enum External {
    Stop,
    Say(String),
    Move(i32, i32),
    Edit { path: String },
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "type")]
pub enum Internal {
    Stop,
    Write(Note),
    Edit { path: String },
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "op", content = "args")]
pub enum Adjacent {
    Number(f64),
    Sum(Vec<Adjacent>),
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Untagged {
    Range { from: i64, to: i64 },
    Point { from: i64 },
    Count(i64),
    Word(String),
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Everything {
    pub label: Label,
    pub external: Vec<External>,
    pub adjacent: Adjacent,
    pub untagged: Untagged,
    pub scores: BTreeMap<u32, String>,
    #[serde(flatten)]
    pub internal: Internal,
    pub next: Option<Box<Everything>>,
}
