//! From the constants of a derived prompt to a declaration.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Declaration, Definition, Field, Type};
use crate::types::shape::{Link, Required, Shape};
use crate::types::spec::Spec;

/// Adds a prompt, and those nested in it, to `known`, unless it is there.
pub fn reflect(spec: &Spec<'_>, known: &mut Vec<Arc<Declaration>>) -> Arc<Declaration> {
    if let Some(found) = known.iter().find(|declaration| declaration.id == spec.root.id) {
        return Arc::clone(found);
    }
    let mut types =
        Types { definitions: Vec::new(), indices: HashMap::default(), nested: Vec::new(), known };
    types.define(spec.root);
    let declaration = Declaration {
        id: spec.root.id,
        name: spec.name.to_owned(),
        group: spec.group.map(str::to_owned),
        options: spec.options,
        overrides: spec.overrides,
        body: spec.body.to_owned(),
        partials: spec
            .partials
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.to_owned()))
            .collect(),
        nested: types.nested,
        definitions: types.definitions,
        footprint: spec.footprint.owned().into(),
        holds_untrusted: false,
        default: OnceLock::new(),
    };
    let declaration = Arc::new(declaration.finish());
    known.push(Arc::clone(&declaration));
    declaration
}

struct Types<'k> {
    definitions: Vec<Definition>,
    indices: HashMap<u64, usize>,
    nested: Vec<Arc<Declaration>>,
    known: &'k mut Vec<Arc<Declaration>>,
}

/// The index of `item` in `all`, which gets it if it has no equal.
pub(super) fn place<T>(all: &mut Vec<T>, item: T, is_equal: impl Fn(&T, &T) -> bool) -> usize {
    all.iter().position(|other| is_equal(other, &item)).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}

impl Types<'_> {
    fn define(&mut self, link: Link<'_>) -> usize {
        // Instances of a generic type have no id, and their addresses differ from build to build.
        if link.id == Link::ANONYMOUS {
            let definition = self.definition(link);
            return place(&mut self.definitions, definition, PartialEq::eq);
        }
        if let Some(&at) = self.indices.get(&link.id) {
            return at;
        }
        let at = self.definitions.len();
        self.indices.insert(link.id, at);
        self.definitions.push(Definition::default());
        self.definitions[at] = self.definition(link);
        at
    }

    fn definition(&mut self, link: Link<'_>) -> Definition {
        let fields = link.get().fields.iter().map(|field| Field {
            name: field.name.to_owned(),
            key: field.key.to_owned(),
            description: field.description.to_owned(),
            required: field.required != Required::No,
            #[cfg(feature = "json")]
            example: field.example.as_ref().map(example),
            ty: self.ty(&field.shape),
        });
        Definition {
            fields: fields.collect(),
            name: link.get().name.to_owned(),
            description: link.get().description.to_owned(),
        }
    }

    fn ty(&mut self, shape: &Shape<'_>) -> Type {
        match *shape {
            Shape::Bool => Type::Bool,
            Shape::Int => Type::Int,
            Shape::Float => Type::Float,
            Shape::Text => Type::Text,
            // A build with an unknown shape does not finish.
            Shape::Json | Shape::Unknown => Type::Json,
            Shape::Untrusted(_) => Type::Untrusted,
            Shape::Enum(variants)
            | Shape::Union(crate::types::shape::Union { names: variants, .. }) => Type::Enum {
                name: variants.name.to_owned(),
                variants: variants.variants.iter().map(|&name| name.to_owned()).collect(),
                is_role: variants.is_role,
            },
            Shape::Optional(inner) => Type::Optional(Box::new(self.ty(inner))),
            Shape::List(inner) => Type::List(Box::new(self.ty(inner))),
            Shape::Map(inner) => Type::Map(Box::new(self.ty(inner))),
            Shape::Tuple(parts) => Type::Tuple(parts.iter().map(|part| self.ty(part)).collect()),
            Shape::Struct(link) => Type::Struct(self.define(link)),
            Shape::Newtype(link) => Type::Newtype(self.define(link)),
            Shape::Prompt(link) => link.get().prompt.map_or(Type::Text, |spec| {
                Type::Prompt(place(&mut self.nested, reflect(spec, self.known), |a, b| {
                    a.id == b.id
                }))
            }),
        }
    }
}

#[cfg(feature = "json")]
fn example(literal: &crate::types::shape::Example<'_>) -> serde_json::Value {
    use crate::types::shape::Example;
    match *literal {
        Example::Bool(flag) => flag.into(),
        Example::Int(int) => {
            serde_json::Number::from_i128(int).map_or((int as f64).into(), Into::into)
        }
        Example::Float(float) => float.into(),
        Example::Text(text) => text.into(),
        Example::List(items) => items.iter().map(example).collect(),
    }
}
