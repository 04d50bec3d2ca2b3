//! Prompts with a field of every type. Names are short so that a fuzzer's mutations find them.
//!
//! A new type needs a field here, a [`Sample`] impl, and a place in the grammars.

use std::collections::{BTreeMap, HashMap, HashSet};

use minijinja::Value;
use typed_prompt::{Prompt, PromptData, Role, Untrusted};

use crate::oracle::values::Record;
use crate::sample::{Fetched, Sample, Source};

/// Declares structs, each with its [`Sample`] impl.
macro_rules! structs {
    ($($(#[$on_type:meta])* $name:ident { $($(#[$on_field:meta])* $field:ident: $type:ty),+ $(,)? })+) => {$(
        $(#[$on_type])*
        #[derive(Debug)]
        pub struct $name { $($(#[$on_field])* $field: $type),+ }

        impl Sample for $name {
            fn sample(source: &mut Source) -> Self {
                Self { $($field: Sample::sample(source)),+ }
            }

            fn for_oracle(&self) -> Value {
                Value::from_object(Record(vec![$((stringify!($field), self.$field.for_oracle())),+]))
            }
        }
    )+};
}

/// Declares enums whose variants are named as templates see them.
macro_rules! enums {
    ($($(#[$on_type:meta])* $name:ident { $($variant:ident),+ })+) => {$(
        $(#[$on_type])*
        #[derive(Clone, Debug, PromptData)]
        #[allow(non_camel_case_types)]
        enum $name { $($variant),+ }

        impl Sample for $name {
            fn sample(source: &mut Source) -> Self {
                source.pick(&[$(Self::$variant),+])
            }

            fn for_oracle(&self) -> Value {
                format!("{self:?}").into()
            }
        }
    )+};
}

enums! {
    State { Open, Done }
    /// Shares one name with `State`.
    Phase { Done, Late }
    /// Has the names of `Role`, but may not start a message.
    Voice { system, user, assistant }
}

structs! {
    /// Recursive.
    #[derive(PromptData)]
    Task {
        id: i64,
        title: String,
        state: State,
        owner: Option<String>,
        cost: f64,
        parts: Vec<Task>,
        next: Option<Box<Task>>,
    }
    /// A turn of a chat.
    #[derive(PromptData)]
    Turn { role: Role, text: String, page: Option<Untrusted<String>> }
    /// The struct that the following ones resemble.
    #[derive(PromptData)]
    Note { title: String, id: i64 }
    /// The same fields.
    #[derive(PromptData)]
    Twin { title: String, id: i64 }
    /// The same fields in another order.
    #[derive(PromptData)]
    Swapped { id: i64, title: String }
    /// The same names, with an optional title.
    #[derive(PromptData)]
    Draft { title: Option<String>, id: i64 }
    /// The same names, with an untrusted title.
    #[derive(PromptData)]
    Found { title: Untrusted<String>, id: i64 }
    /// The same names, with a title that holds a fence.
    #[derive(PromptData)]
    Cited { title: Quote, id: i64 }
}

/// A nested prompt with a role of its own, which must not reach the outer messages.
#[derive(Debug, Prompt)]
#[prompt(source = "<<role \"system\">> You are <<.Name>>. <<cache>>")]
struct Intro {
    name: String,
}

/// A nested prompt that holds untrusted text.
#[derive(Debug, Prompt)]
#[prompt(source = "Read <<.Page>> now")]
struct Quote {
    page: Untrusted<String>,
}

macro_rules! nested_prompts {
    ($($name:ident { $field:ident }),+) => {$(
        impl Sample for $name {
            fn sample(source: &mut Source) -> Self {
                Self { $field: Sample::sample(source) }
            }

            fn for_oracle(&self) -> Value {
                self.render().into()
            }
        }
    )+};
}

nested_prompts!(Intro { name }, Quote { page });

impl Fetched for Intro {
    fn holding(name: String) -> Self {
        Self { name }
    }

    fn content(&self) -> String {
        self.render()
    }
}

/// Declares a prompt with these attributes, and with those in brackets on its field `goal`.
macro_rules! prompt {
    ($name:ident, [$($on_goal:tt)*], $($attributes:tt)*) => { structs! {
        /// A prompt with a field of every type.
        #[derive(Prompt)]
        #[prompt($($attributes)*, allow_unused)]
        $name {
            #[prompt($($on_goal)*)]
            goal: String,
            nick: Option<String>,
            n: i64,
            big: u128,
            max: Option<u8>,
            x: f64,
            ok: bool,
            tags: Vec<String>,
            ids: Vec<i64>,
            nums: Vec<Option<i64>>,
            grid: Option<Vec<Vec<f32>>>,
            seen: HashSet<String>,
            pair: (String, i64),
            env: BTreeMap<String, String>,
            jobs: HashMap<String, Task>,
            task: Task,
            lead: Option<Task>,
            tasks: Vec<Task>,
            note: Note,
            twin: Twin,
            swapped: Swapped,
            draft: Draft,
            found: Found,
            cited: Cited,
            state: State,
            phase: Phase,
            who: Role,
            voice: Voice,
            chat: Vec<Turn>,
            data: serde_json::Value,
            page: Untrusted<String>,
            mail: Option<Untrusted<String>>,
            pages: Vec<Untrusted<String>>,
            sites: BTreeMap<String, Untrusted<String>>,
            hits: Untrusted<Vec<String>>,
            relayed: Untrusted<Intro>,
            intro: Intro,
            quote: Quote,
        }
    }};
}

prompt!(Angle, [], path = "templates/angle/body");
prompt!(Go, [], path = "templates/go/body", syntax = "go", trim_blocks, trim);
prompt!(AngleRequiring, [required], path = "templates/angle/body");
prompt!(Jinja, [], path = "templates/jinja/body.j2");
prompt!(JinjaTrimmed, [], path = "templates/jinja/body.j2", trim_blocks, trim);
prompt!(JinjaRequiring, [required], path = "templates/jinja/body.j2");
