//! The keys of `#[prompt(..)]`: where each goes, and what it takes.

use proc_macro2::Ident;
use prompt_core::base::names::nearest;

use crate::errors::{Errors, one_of};

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Prompt,
    PromptField,
    /// One name in a prompt's `computed(..)`.
    PromptComputed,
    Data,
    DataField,
    DataComputed,
    UnnamedField,
    Enum,
    Variant,
    Functions,
    /// Inside `shrink(..)`.
    Shrink,
    /// Inside `variant(..)`.
    PromptVariant,
}

/// What follows a key, with a sample of it.
#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    Value(&'static str),
    OptionalValue(&'static str),
    List(&'static str),
    OptionalList(&'static str),
}

pub struct Key {
    pub name: &'static str,
    pub takes: Takes,
    places: &'static [Place],
    /// Its places, in words.
    goes_on: &'static str,
}

#[rustfmt::skip]
const KEYS: &[Key] = {
    use Place::*;
    use Takes::{List, Nothing, OptionalList, OptionalValue, Value};
    type Places = (&'static [Place], &'static str);
    const fn key(name: &'static str, takes: Takes, (places, goes_on): Places) -> Key {
        Key { name, takes, places, goes_on }
    }
    const PROMPT: Places = (&[Prompt], "a struct that derives `Prompt`");
    const TEMPLATE: Places = (&[Prompt, PromptVariant], PROMPT.1);
    const TYPE: Places = (&[Prompt, Data, Enum], "the type");
    const FIELD: Places = (&[PromptField, DataField, UnnamedField], "a field");
    const OWN_FIELD: Places = (&[PromptField, PromptComputed], "one of a `Prompt`'s own fields");
    const SHRINK: Places = (&[Shrink], "a field, inside `shrink(..)`");
    &[
        key("path",         Value("\"prompts/plan.tmpl\""), TEMPLATE),
        key("source",       Value("\"Hello, <<.Name>>\""),  TEMPLATE),
        key("name",         Value("\"plan\""),              TEMPLATE),
        key("group",        Value("\"Agents\""),            PROMPT),
        key("syntax",       Value("\"go\""),                PROMPT),
        key("trim_blocks",  Nothing,                        PROMPT),
        key("trim",         Nothing,                        PROMPT),
        key("overrides",    Value("\"operator\""),          PROMPT),
        key("variant",      List("name = \"claude\", path = \"plan.claude.tmpl\""), PROMPT),
        key("functions",    Value("Helpers"),               PROMPT),
        key("reply",        Value("Verdict"),               PROMPT),
        key("native_reply", Nothing,                        PROMPT),
        key("allow_unused", Nothing,
            (&[Prompt, PromptField], "a `Prompt`, or one of its own fields")),
        key("required",     OptionalValue("\"always\""),    OWN_FIELD),
        key("volatile",     Nothing,                        OWN_FIELD),
        key("shrink",       OptionalList("keep = \"first\", order = 1"), OWN_FIELD),
        key("keep",         Value("\"last\""),              SHRINK),
        key("order",        Value("1"),                     SHRINK),
        key("min",          Value("1"),                     SHRINK),
        key("step",         Value("8"),                     SHRINK),
        key("skip",         Nothing,                        FIELD),
        key("display",      Nothing,                        FIELD),
        key("json",         Nothing,                        FIELD),
        key("with",         Value("function_name"),         FIELD),
        key("flatten",      Nothing,                        (&[PromptField, DataField], "a named field")),
        key("example",      Value("\"some text\""),
            (&[PromptField, DataField, UnnamedField, PromptComputed, DataComputed], "a field")),
        key("rename",       Value("\"other_name\""),
            (&[PromptField, DataField, PromptComputed, DataComputed, Variant], "a named field or a variant")),
        key("rename_all",   Value("\"snake_case\""),        TYPE),
        key("computed",     List("method_name"),            (&[Prompt, Data], "a struct with named fields")),
        key("serde",        OptionalValue("false"),         TYPE),
        key("crate",        Value("my_name::for_typed_prompt"),
            (&[Prompt, Data, Enum, Functions], "the type")),
    ]
};

impl Key {
    /// A misspelled key is reported and then read as meant, so that its absence causes no more
    /// errors.
    pub fn find(written: &Ident, place: Place, errors: &mut Errors) -> Option<&'static Self> {
        let named = |name: &str| KEYS.iter().find(|key| key.name == name);
        let name = written.to_string();
        if let Some(key) = named(&name) {
            if !key.places.contains(&place) {
                let help = format!("it goes on {}", key.goes_on);
                errors.at(written, format!("`{name}` cannot be used here"), help);
                return None;
            }
            return Some(key);
        }
        let near = nearest(&name, place.keys());
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("here you can write {}", one_of(place.keys())),
        };
        errors.at(written, format!("there is no setting `{name}`"), help);
        named(near?)
    }

    pub fn usage(&self) -> String {
        let name = self.name;
        match self.takes {
            Takes::Nothing => format!("write `{name}` alone, or leave it out"),
            Takes::Value(sample) => format!("write it as `{name} = {sample}`"),
            Takes::OptionalValue(sample) => format!("write it as `{name}` or `{name} = {sample}`"),
            Takes::List(sample) | Takes::OptionalList(sample) => {
                format!("write it as `{name}({sample})`")
            }
        }
    }
}

impl Place {
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        KEYS.iter().filter(move |key| key.places.contains(&self)).map(|key| key.name)
    }
}
