//! From owned types to the shapes that the check reads.

use bumpalo::Bump;

use super::model::{Definition, Function, Type, Types};
use crate::base::names::fold;
use crate::types::footprint::Footprint;
use crate::types::message::{MEDIA, MESSAGES};
use crate::types::shape::{self, Link, Shape, Variants};
use crate::types::spec::{self, Parameter, Spec};

/// All that the check asks of a nested prompt: what it holds, at any depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds {
    pub untrusted: bool,
    pub volatile: bool,
    pub cache_mark: bool,
}

impl Holds {
    /// A prompt that holds just that.
    fn stand_in<'s>(self, arena: &'s Bump) -> Link<'s> {
        let shape = if self.untrusted { Shape::Untrusted(&Shape::Text) } else { Shape::Text };
        let field = shape::Field { is_volatile: self.volatile, ..shape::Field::new("", "", shape) };
        let footprint = Footprint { cache_marks: self.cache_mark.into(), ..Footprint::NONE };
        let prompt = Some(&*arena.alloc(Spec { footprint, ..Spec::BLANK }));
        let fields = arena.alloc([field]);
        Link::new(
            Link::ANONYMOUS,
            arena.alloc(shape::Definition { name: "", description: "", fields, prompt }),
        )
    }
}

/// A prompt's own definition and its functions. `nested` tells what the nested prompt at an index
/// holds.
#[expect(unsafe_code)]
pub(super) fn shapes<'s>(
    types: &'s Types,
    nested: &dyn Fn(usize) -> Holds,
    arena: &'s Bump,
) -> (Link<'s>, &'s [spec::Function<'s>]) {
    let (definitions, mut shaper) = (Vec::from_iter(types.all_definitions()), None);
    let define = |links: &[Link<'s>], at: usize| {
        let new = || Shaper::new(types, links, nested, arena);
        shaper.get_or_insert_with(new).definition(definitions[at])
    };
    // SAFETY: a `Shaper` only copies the links.
    let links = unsafe { Link::link_together(arena, definitions.len(), define) };
    let shaper = shaper.expect("a prompt has its own definition");
    (links[0], arena.alloc_slice_fill_iter(types.functions.iter().map(|one| shaper.function(one))))
}

struct Shaper<'s, 'f> {
    links: &'s [Link<'s>],
    unions: &'s [shape::Union<'s>],
    nested: &'f dyn Fn(usize) -> Holds,
    arena: &'s Bump,
}

fn names<'s>(names: &'s [String], arena: &'s Bump) -> &'s [&'s str] {
    arena.alloc_slice_fill_iter(names.iter().map(String::as_str))
}

impl<'s, 'f> Shaper<'s, 'f> {
    /// `links` are in the order of [`Types::all_definitions`].
    fn new(
        types: &'s Types,
        links: &[Link<'s>],
        nested: &'f dyn Fn(usize) -> Holds,
        arena: &'s Bump,
    ) -> Self {
        let mut next = types.definitions.len();
        let unions = arena.alloc_slice_fill_iter(types.unions.iter().map(|union| {
            let variants = union.variants.iter().zip(&links[next..]).map(|(variant, &fields)| {
                shape::Variant { form: variant.form, untagged: variant.untagged, fields }
            });
            next += union.variants.len();
            let names = names(&union.names, arena);
            shape::Union {
                names: Variants { name: &union.name, variants: names, is_role: false },
                description: &union.description,
                tagging: union.tagging(),
                variants: arena.alloc_slice_fill_iter(variants),
            }
        }));
        Self { links: arena.alloc_slice_copy(links), unions, nested, arena }
    }

    fn definition(&self, definition: &'s Definition) -> shape::Definition<'s> {
        let Definition { name, description, fields, .. } = definition;
        let fields = self.arena.alloc_slice_fill_iter(fields.iter().map(|field| shape::Field {
            description: &field.description,
            required: field.required,
            spread: field.spread,
            in_json: field.in_json,
            is_volatile: field.is_volatile,
            shrink: field.shrink,
            ..shape::Field::new(&field.name, &field.key, self.shape(&field.ty))
        }));
        shape::Definition { name, description, fields, prompt: None }
    }

    fn function(&self, function: &'s Function) -> spec::Function<'s> {
        let parameter = |(name, ty): &'s (String, Type)| Parameter { name, shape: self.shape(ty) };
        spec::Function {
            name: &function.name,
            key: self.arena.alloc_str(&String::from_iter(fold(&function.name))),
            description: &function.description,
            parameters: self.arena.alloc_slice_fill_iter(function.parameters.iter().map(parameter)),
            result: self.shape(&function.result),
        }
    }

    fn shape(&self, ty: &'s Type) -> Shape<'s> {
        let arena = self.arena;
        let inner = |ty: &'s Type| &*arena.alloc(self.shape(ty));
        match ty {
            Type::Bool => Shape::Bool,
            Type::Int => Shape::Int,
            Type::Float => Shape::Float,
            Type::Json => Shape::Json,
            Type::Untrusted(ty) => Shape::Untrusted(inner(ty)),
            Type::Enum { name, variants, is_role } => {
                let variants = names(variants, arena);
                Shape::Enum(arena.alloc(Variants { name, variants, is_role: *is_role }))
            }
            Type::Union(at) => Shape::Union(&self.unions[*at]),
            Type::Optional(ty) => Shape::Optional(inner(ty)),
            Type::List(ty) => Shape::List(inner(ty)),
            // The check does not ask how a map is ordered.
            Type::Map(_, ty) => Shape::Map(inner(ty), None),
            Type::Tuple(parts) => {
                Shape::Tuple(arena.alloc_slice_fill_iter(parts.iter().map(|part| self.shape(part))))
            }
            Type::Struct(at) => Shape::Struct(self.links[*at]),
            Type::Newtype(at) => Shape::Newtype(self.links[*at]),
            Type::Prompt(at) => Shape::Prompt((self.nested)(*at).stand_in(arena)),
            Type::Text => Shape::Text,
            Type::Messages => Shape::Newtype(MESSAGES),
            Type::Media => Shape::Struct(MEDIA),
        }
    }
}
