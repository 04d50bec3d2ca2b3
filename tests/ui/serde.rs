use serde::{Serialize, Serializer};
use typed_prompt::PromptData;

fn custom<S: Serializer>(_: &u8, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_unit()
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
struct Fields {
    #[serde(serialize_with = "custom")]
    a: u8,
    #[serde(skip)]
    #[prompt(display)]
    b: u8,
    #[serde(rename = "top-label")]
    c: u8,
    top_label: u8,
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(tag = "kind")]
enum Variants {
    #[serde(serialize_with = "custom")]
    A(u8),
    B {
        kind_: u8,
    },
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
struct Tuple(u8, #[serde(skip_serializing_if = "Option::is_none")] Option<u8>);

#[derive(Clone, PromptData, Serialize)]
#[prompt(serde)]
#[serde(into = "Option<()>")]
struct Converted {}

impl From<Converted> for Option<()> {
    fn from(_: Converted) -> Self {
        None
    }
}

#[derive(PromptData)]
#[prompt(serde = "yes")]
struct NotABoolean {}

#[derive(PromptData, Serialize)]
struct Warned {
    #[serde(skip)]
    api_key: String,
}

fn main() {}
