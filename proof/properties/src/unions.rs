//! Enums with data. All have the same names, so a guard for one is plausible for each.

use minijinja::Value;
use typed_prompt::{PromptData, Untrusted};

use crate::fields::{Draft, Found, Note};
use crate::oracle::values::Variant;
use crate::sample::{Sample, Source};

/// Declares enums with a unit variant `Done`, each with its tag and its [`Sample`] impl.
macro_rules! unions {
    ($($(#[$on_type:meta])* $name:ident, $tag:expr, {
        $($variant:ident $({ $($field:ident: $type:ty),+ })? $(($value:ident: $inner:ty))?),+
    })+) => {$(
        #[derive(Debug, PromptData)]
        $(#[$on_type])*
        pub(crate) enum $name { $($variant $({ $($field: $type),+ })? $(($inner))?,)+ Done }

        impl Sample for $name {
            fn sample(source: &mut Source) -> Self {
                let makers: &[fn(&mut Source) -> Self] = &[
                    $(|source| Self::$variant
                        $({ $($field: Sample::sample(source)),+ })? $((<$inner>::sample(source)))?,)+
                    |_| Self::Done,
                ];
                source.pick(makers)(source)
            }

            fn for_oracle(&self) -> Value {
                let (name, fields) = match self {
                    $(Self::$variant $({ $($field),+ })? $(($value))? => (stringify!($variant), vec![
                        $($((stringify!($field), $field.for_oracle())),+)?
                        $((stringify!($value), $value.for_oracle()))?
                    ]),)+
                    Self::Done => ("Done", Vec::new()),
                };
                Value::from_object(Variant { name, tag: $tag, fields })
            }
        }
    )+};
}

unions! {
    /// The enum that the following ones resemble.
    Step, None, {
        Edit { title: String, id: i64 }, Read { id: i64, title: String },
        Shell(value: String), Tool(value: Note)
    }
    /// The same names in another order, with other data.
    Redo, None, {
        Tool(value: Draft), Shell(value: i64), Read { title: String, id: i64 }, Edit { title: String }
    }
    /// The same names, with untrusted data.
    Fetch, None, {
        Edit { title: Untrusted<String>, id: i64 }, Read { id: i64, title: String },
        Shell(value: Untrusted<String>), Tool(value: Found)
    }
    /// The same names, under a tag.
    #[derive(serde::Serialize)]
    #[prompt(serde)]
    #[serde(tag = "kind")]
    Event, Some("kind"), {
        Edit { title: String, id: i64 }, Read { title: Option<String> },
        Shell { value: String }, Tool { id: i64 }
    }
}
