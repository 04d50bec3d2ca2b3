//! The places in a template's data, and the type that each is given.

use bumpalo::Bump;

use prompt_core::types::class::{self, Classes};
use prompt_core::types::message::{MEDIA, MESSAGES};
use prompt_core::types::shape::{Definition, Field, Link, ROLE, Shape};
use prompt_core::types::spec::{Function, Parameter};

pub(super) type PlaceId = usize;
pub(super) const ROOT: PlaceId = 0;

/// The name as first written, its key, and its place.
pub(super) type Member<'t> = (&'t str, &'t str, PlaceId);

/// A field, the items of a list, a part of a tuple, or a function's parameter or result.
#[derive(Default)]
pub(super) struct Place<'t> {
    /// That of the nearest field, for messages.
    pub name: &'t str,
    pub depth: usize,
    pub fields: Vec<Member<'t>>,
    pub item: Option<PlaceId>,
    pub parts: Vec<PlaceId>,
    /// The classes that some use rules out.
    pub refused: Classes,
    /// The classes that some use suggests, such as that of what it is compared with.
    pub likely: Classes,
    /// One more than the highest literal position that is read.
    pub positions: usize,
    /// The one type that `role`, `replay` or `attach` takes.
    pub exactly: Option<Form>,
    pub is_named_as_position: bool,
    pub is_tested: bool,
    pub is_tested_for_absence: bool,
    /// It is passed to a function, so it is more than a flag.
    pub is_passed: bool,
    /// Some field is read as `a.b`, which a map would leave absent.
    pub has_plain_field: bool,
    pub guess: Guess,
}

/// What was tried for a place, where its uses do not decide.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Guess {
    pub form: Option<Form>,
    pub is_optional: bool,
}

/// The outermost part of a type. The place has the rest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Text,
    Int,
    Float,
    Bool,
    Json,
    Role,
    Messages,
    Media,
    Struct,
    Tuple,
    List,
    Map,
}

pub(super) const SCALARS: [(Classes, Form); 4] = [
    (class::FLOAT, Form::Float),
    (class::INT, Form::Int),
    (class::BOOL, Form::Bool),
    (class::TEXT, Form::Text),
];

/// A function that the template calls.
pub(super) struct Called<'t> {
    pub name: &'t str,
    pub key: &'t str,
    /// One that is only given by position has an empty key.
    pub parameters: Vec<Member<'t>>,
    pub result: PlaceId,
}

pub(super) struct Places<'t> {
    pub all: Vec<Place<'t>>,
    pub functions: Vec<Called<'t>>,
}

impl Place<'_> {
    fn allows(&self, class: Classes) -> bool {
        self.refused & class == 0
    }

    pub fn may_be_position(&self) -> bool {
        self.is_named_as_position || self.likely & class::INT != 0
    }

    pub fn form(&self) -> Form {
        self.guess.form.unwrap_or_else(|| self.simplest_form())
    }

    fn simplest_form(&self) -> Form {
        let is_keyed = self.likely & class::MAP != 0 && self.allows(class::MAP);
        let scalar = |wanted: Classes| {
            let found =
                SCALARS.iter().find(|(class, _)| wanted & class != 0 && self.allows(*class));
            found.map(|scalar| scalar.1)
        };
        if let Some(form) = self.exactly {
            form
        } else if !self.fields.is_empty() {
            let is_struct = self.item.is_none()
                && self.allows(class::STRUCT)
                && (self.has_plain_field || !is_keyed);
            if is_struct || !self.allows(class::MAP) { Form::Struct } else { Form::Map }
        } else if !self.parts.is_empty() {
            Form::Tuple
        } else if is_keyed {
            Form::Map
        } else if self.item.is_some() && self.allows(class::LIST) {
            Form::List
        } else if self.item.is_some() && self.allows(class::MAP) {
            Form::Map
        } else if self.likely & class::JSON != 0 && self.allows(class::JSON | class::LIST) {
            Form::Json
        } else if let Some(form) = scalar(self.likely) {
            form
        } else if self.allows(class::ANY) && !self.is_tested_for_absence && !self.is_passed {
            Form::Bool
        } else if self.allows(class::LIST | class::MAP) && !self.allows(class::BOOL) {
            // Only measured or searched.
            Form::List
        } else {
            let classes = [class::TEXT, class::INT, class::FLOAT, class::BOOL];
            let otherwise = if self.allows(class::LIST) { Form::List } else { Form::Map };
            classes.into_iter().find_map(scalar).unwrap_or(otherwise)
        }
    }

    /// The place of each part, if it is a tuple. `None` is text.
    pub fn tuple_parts(&self) -> Vec<Option<PlaceId>> {
        match self.parts.as_slice() {
            [] => vec![self.item; self.positions],
            parts => parts.iter().copied().map(Some).collect(),
        }
    }
}

impl Places<'_> {
    /// The prompt's fields and functions, as the check takes them.
    pub fn declaration<'s>(&'s self, arena: &'s Bump) -> (Link<'s>, &'s [Function<'s>]) {
        let functions = self.functions.iter().map(|called| Function {
            name: called.name,
            key: called.key,
            description: "",
            parameters: arena.alloc_slice_fill_iter(called.parameters.iter().map(
                |&(name, key, place)| Parameter {
                    name: if key.is_empty() { "" } else { name },
                    shape: self.shape(Some(place), arena),
                },
            )),
            result: self.shape(Some(called.result), arena),
        });
        (self.link(ROOT, arena), arena.alloc_slice_fill_iter(functions))
    }

    fn link<'s>(&'s self, id: PlaceId, arena: &'s Bump) -> Link<'s> {
        let field = |&(name, key, place)| Field::new(name, key, self.shape(Some(place), arena));
        let fields = arena.alloc_slice_fill_iter(self.all[id].fields.iter().map(field));
        Link::new(Link::ANONYMOUS, arena.alloc(Definition::new(self.all[id].name, fields)))
    }

    fn shape<'s>(&'s self, id: Option<PlaceId>, arena: &'s Bump) -> Shape<'s> {
        let Some(id) = id else { return Shape::Text };
        let place = &self.all[id];
        let shape = match place.form() {
            Form::Text => Shape::Text,
            Form::Int => Shape::Int,
            Form::Float => Shape::Float,
            Form::Bool => Shape::Bool,
            Form::Json => Shape::Json,
            Form::Role => Shape::Enum(&ROLE),
            Form::Messages => Shape::Newtype(MESSAGES),
            Form::Media => Shape::Struct(MEDIA),
            Form::Struct => Shape::Struct(self.link(id, arena)),
            Form::Tuple => Shape::Tuple(arena.alloc_slice_fill_iter(
                place.tuple_parts().into_iter().map(|part| self.shape(part, arena)),
            )),
            Form::List => Shape::List(arena.alloc(self.shape(place.item, arena))),
            Form::Map => Shape::Map(arena.alloc(self.shape(place.item, arena)), None),
        };
        if place.guess.is_optional { Shape::Optional(arena.alloc(shape)) } else { shape }
    }
}
