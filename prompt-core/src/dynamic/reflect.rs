//! From the constants of a derived prompt to a declaration.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashMap;

use super::declaration::Declaration;
use super::model::{Definition, Field, Function, Keys, Type, Types, Union, Variant, intern, owned};
use crate::types::message::{MEDIA, MESSAGES};
use crate::types::shape::{self, Link, Shape, Tagging};
use crate::types::spec::{self, Spec};

/// Adds a prompt, and those nested in it, to `known`, unless it is there.
pub fn reflect(spec: &Spec<'_>, known: &mut Vec<Arc<Declaration>>) -> Arc<Declaration> {
    reflect_inside(spec, &[], known)
}

fn reflect_inside(
    spec: &Spec<'_>,
    outer: &[u64],
    known: &mut Vec<Arc<Declaration>>,
) -> Arc<Declaration> {
    if let Some(found) = known.iter().find(|declaration| declaration.id == spec.root.id) {
        return Arc::clone(found);
    }
    let open = [outer, &[spec.root.id]].concat();
    let mut reflector = Reflector::new(&open, known, false);
    reflector.define(spec.root);
    reflector.types.functions = spec.functions.iter().map(|one| reflector.function(one)).collect();
    #[cfg(feature = "json")]
    let reply = spec.reply.and_then(|describe| {
        let (schema, format) = describe();
        reflector.types.settle_reply_format(Some(format));
        serde_json::from_str(&schema).ok()
    });
    let to_owned = |(first, second): (&str, &str)| (first.to_owned(), second.to_owned());
    let partials = |all: &[(&str, &str)]| all.iter().copied().map(to_owned).collect();
    let plain = Declaration {
        id: spec.root.id,
        group: spec.group.map(str::to_owned),
        options: spec.options,
        overrides: spec.overrides,
        body: spec.body.to_owned(),
        file: spec.file.map(to_owned),
        partials: partials(spec.partials),
        dispatch: spec.code.and_then(|code| <dyn Any>::downcast_ref(code).copied()),
        footprint: spec.footprint.owned().into(),
        #[cfg(feature = "json")]
        reply,
        ..Declaration::new(spec.name, reflector.types, reflector.nested)
    };
    let variants = spec.variants.iter().zip(1..).map(|(variant, number)| {
        Arc::new(Declaration {
            // Like the prompt's own id, it is the same in every catalog and has its top bit set.
            id: plain.id ^ (0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(number) >> 1),
            file: variant.file.map(to_owned),
            footprint: variant.footprint.owned().into(),
            ..plain.variant(variant.name, variant.body.to_owned(), partials(variant.partials))
        })
    });
    let declaration = Arc::new(Declaration { variants: variants.collect(), ..plain });
    known.push(Arc::clone(&declaration));
    declaration
}

struct Reflector<'k> {
    types: Types,
    /// The index of a definition by its id, and of a union by the id of its first variant.
    indices: HashMap<u64, usize>,
    nested: Vec<Arc<Declaration>>,
    /// The ids of this prompt and of those around it.
    open: &'k [u64],
    known: &'k mut Vec<Arc<Declaration>>,
    /// Whether this only looks for the prompts inside an `Untrusted`, and is then discarded.
    is_probe: bool,
}

impl<'k> Reflector<'k> {
    fn new(open: &'k [u64], known: &'k mut Vec<Arc<Declaration>>, is_probe: bool) -> Self {
        let (types, indices, nested) = Default::default();
        Self { types, indices, nested, open, known, is_probe }
    }

    fn holds_prompt(&mut self, shape: &Shape<'_>) -> bool {
        let mut probe = Reflector::new(self.open, self.known, true);
        probe.ty(shape);
        !probe.nested.is_empty()
    }

    /// The index in `list` of the named type with this id, which `make` makes if it is new.
    fn named<T: Default + PartialEq>(
        &mut self,
        id: u64,
        list: fn(&mut Types) -> &mut Vec<T>,
        make: impl FnOnce(&mut Self) -> T,
    ) -> usize {
        // Instances of a generic type have no id, and their addresses differ from build to build.
        if id == Link::ANONYMOUS {
            let made = make(self);
            return intern(list(&mut self.types), made, PartialEq::eq);
        }
        if let Some(&at) = self.indices.get(&id) {
            return at;
        }
        let at = list(&mut self.types).len();
        self.indices.insert(id, at);
        list(&mut self.types).push(T::default());
        list(&mut self.types)[at] = make(self);
        at
    }

    fn define(&mut self, link: Link<'_>) -> usize {
        self.named(link.id, |types| &mut types.definitions, |this| this.definition(link))
    }

    fn definition(&mut self, link: Link<'_>) -> Definition {
        let fields = link.get().fields.iter().map(|field| Field {
            key: field.key.to_owned(),
            required: field.required,
            spread: field.spread,
            in_json: field.in_json,
            is_volatile: field.is_volatile,
            shrink: field.shrink,
            #[cfg(feature = "json")]
            example: field.example.as_ref().map(example),
            ..Field::new(field.name, field.description, self.ty(&field.shape))
        });
        Definition {
            fields: fields.collect(),
            name: link.get().name.to_owned(),
            description: link.get().description.to_owned(),
            is_open: false,
        }
    }

    fn union(&mut self, union: &shape::Union<'_>) -> Union {
        let variants = union.variants.iter().map(|variant| Variant {
            form: variant.form,
            untagged: variant.untagged || union.tagging == Tagging::Untagged,
            definition: self.definition(variant.fields),
        });
        Union {
            name: union.names.name.to_owned(),
            description: union.description.to_owned(),
            tag: union.tagging.key().map(str::to_owned),
            content: match union.tagging {
                Tagging::Adjacent { content, .. } => Some(content.to_owned()),
                Tagging::External | Tagging::Internal { .. } | Tagging::Untagged => None,
            },
            names: owned(union.names.variants).into(),
            variants: variants.collect(),
        }
    }

    fn function(&mut self, function: &spec::Function<'_>) -> Function {
        let parameters = function.parameters.iter();
        Function {
            name: function.name.to_owned(),
            description: function.description.to_owned(),
            parameters: parameters.map(|one| (one.name.to_owned(), self.ty(&one.shape))).collect(),
            result: self.ty(&function.result),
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
            Shape::Untrusted(inner) if self.is_probe || self.holds_prompt(inner) => {
                Type::Untrusted(Box::new(self.ty(inner)))
            }
            Shape::Untrusted(_) => Type::Untrusted(Box::new(Type::Json)),
            Shape::Enum(variants) => Type::Enum {
                name: variants.name.to_owned(),
                variants: owned(variants.variants).into(),
                is_role: variants.is_role,
            },
            Shape::Union(union) => {
                let id = union.variants[0].fields.id;
                Type::Union(self.named(id, |types| &mut types.unions, |this| this.union(union)))
            }
            Shape::Optional(inner) => Type::Optional(Box::new(self.ty(inner))),
            Shape::List(inner) => Type::List(Box::new(self.ty(inner))),
            Shape::Map(values, keys) => {
                let keys = match keys.map(|keys| keys.unwrapped().0) {
                    None => Keys::Ordered,
                    Some(Shape::Int) => Keys::Int,
                    Some(Shape::Enum(names)) => Keys::Enum(owned(names.variants)),
                    Some(_) => Keys::Text,
                };
                Type::Map(keys, Box::new(self.ty(values)))
            }
            Shape::Tuple(parts) => Type::Tuple(parts.iter().map(|part| self.ty(part)).collect()),
            Shape::Newtype(link) if link.is(MESSAGES) => Type::Messages,
            Shape::Struct(link) if link.is(MEDIA) => Type::Media,
            Shape::Struct(link) => Type::Struct(self.define(link)),
            Shape::Newtype(link) => Type::Newtype(self.define(link)),
            // No field can hold a prompt that is around it, but a function can return one.
            Shape::Prompt(link) => match link.get().prompt {
                Some(spec) if !self.open.contains(&spec.root.id) => {
                    let nested = reflect_inside(spec, self.open, self.known);
                    Type::Prompt(intern(&mut self.nested, nested, |a, b| a.id == b.id))
                }
                _ => Type::Text,
            },
        }
    }
}

#[cfg(feature = "json")]
fn example(literal: &shape::Example<'_>) -> serde_json::Value {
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
