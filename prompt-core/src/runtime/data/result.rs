//! `Result`, which templates see as any enum with data.

use super::prompt_data::PromptData;
use crate::runtime::{Record, Scratch, Value, Variant};
use crate::types::shape::{
    self, Definition, Field, Form, Link, Shape, Spread, Tagging, Union, Variants,
};

macro_rules! variant {
    ($name:literal, $payload:ty) => {
        shape::Variant {
            form: Form::Unnamed,
            untagged: false,
            fields: Link::new(
                Link::ANONYMOUS,
                const {
                    &Definition {
                        name: $name,
                        description: "",
                        fields: &[Field {
                            spread: Spread::Payload,
                            ..Field::new("value", "value", <$payload>::SHAPE)
                        }],
                        prompt: None,
                    }
                },
            ),
        }
    };
}

impl<T: PromptData, E: PromptData> PromptData for Result<T, E> {
    const SHAPE: Shape<'static> = Shape::Union(&Union {
        names: Variants { name: "Result", variants: &["Ok", "Err"], is_role: false },
        description: "",
        tagging: Tagging::External,
        variants: &[variant!("Ok", T), variant!("Err", E)],
    });

    #[inline]
    fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
        Value::Variant(self)
    }
}

impl<T: PromptData, E: PromptData> Variant for Result<T, E> {
    #[inline]
    fn name(&self) -> &str {
        if self.is_ok() { "Ok" } else { "Err" }
    }

    #[inline]
    fn form(&self) -> Form {
        Form::Unnamed
    }

    #[inline]
    fn data(&self) -> &dyn Record {
        self
    }
}

impl<T: PromptData, E: PromptData> Record for Result<T, E> {
    fn names(&self) -> &[&str] {
        &["value"]
    }

    #[inline]
    fn field<'a>(&'a self, _: usize, scratch: &'a Scratch) -> Value<'a> {
        match self {
            Ok(value) => value.prompt_value(scratch),
            Err(error) => error.prompt_value(scratch),
        }
    }
}
