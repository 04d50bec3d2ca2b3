//! What a template asks of each place in its data.

use bumpalo::Bump;
use std::collections::HashMap;

use prompt_core::base::names::{continues_name, starts_name};
use prompt_core::types::class::{self, Classes};
use prompt_core::types::shape::{Definition, Field, Link, ROLE, Shape};
use prompt_core::types::{Rule, Step, StepId};

pub(super) type PlaceId = usize;
pub(super) const ROOT: PlaceId = 0;

/// Variables can chain fields to any depth. Below this, nothing more is declared.
const MAX_DEPTH: usize = 48;
/// A value that may come from more places than this says nothing about the rest.
const MAX_ORIGINS: usize = 8;

/// A field, the items of a list, or a part of a tuple.
#[derive(Default)]
struct Place<'t> {
    depth: usize,
    /// The name as first written, its key, and its place.
    fields: Vec<(&'t str, &'t str, PlaceId)>,
    item: Option<PlaceId>,
    parts: Vec<PlaceId>,
    /// The classes that some use rules out.
    refused: Classes,
    /// The class of what it is compared with, or defaults to.
    likely: Classes,
    is_role: bool,
    is_tested: bool,
    is_tested_for_absence: bool,
    is_optional: bool,
}

/// The type chosen for a place.
pub(super) enum Chosen<'p, 't> {
    Scalar(Classes),
    Role,
    Struct(&'p [(&'t str, &'t str, PlaceId)]),
    Tuple(&'p [PlaceId]),
    /// With the place of the items, or else of text.
    List(Option<PlaceId>),
    Map(Option<PlaceId>),
}

/// What is known of a step's value.
#[derive(Clone)]
enum Origin {
    /// One of these places, or a value of this class that the template made.
    Data(Vec<PlaceId>, Classes),
    ListOf(StepId),
    TupleFrom(StepId, u32),
}

const NOTHING: Origin = Origin::Data(Vec::new(), 0);

pub(super) struct Places<'t> {
    all: Vec<Place<'t>>,
    by_key: HashMap<(PlaceId, &'t str), PlaceId>,
    origins: Vec<Origin>,
}

impl<'t> Places<'t> {
    pub fn demanded_by(steps: &[Step<'t>]) -> Self {
        let mut places =
            Self { all: vec![Place::default()], by_key: HashMap::default(), origins: Vec::new() };
        for step in steps {
            let origin = places.apply(step);
            places.origins.push(origin);
        }
        places
    }

    fn of(&self, step: StepId) -> (Vec<PlaceId>, Classes) {
        match &self.origins[step as usize] {
            Origin::Data(places, class) => (places.clone(), *class),
            _ => (Vec::new(), class::LIST),
        }
    }

    fn demand(&mut self, step: StepId, mut note: impl FnMut(&mut Place<'t>)) {
        self.of(step).0.into_iter().for_each(|place| note(&mut self.all[place]));
    }

    fn child(&mut self, parent: PlaceId) -> PlaceId {
        self.all.push(Place { depth: self.all[parent].depth + 1, ..Place::default() });
        self.all.len() - 1
    }

    /// The places that `inner` finds inside those of a step.
    fn inside(
        &mut self,
        step: StepId,
        mut inner: impl FnMut(&mut Self, PlaceId) -> PlaceId,
    ) -> Origin {
        let mut places = self.of(step).0;
        places.retain(|&place| self.all[place].depth < MAX_DEPTH);
        Origin::Data(places.into_iter().map(|place| inner(self, place)).collect(), 0)
    }

    fn item_of(&mut self, place: PlaceId) -> PlaceId {
        let item = self.all[place].item.unwrap_or_else(|| self.child(place));
        *self.all[place].item.insert(item)
    }

    fn field_of(&mut self, place: PlaceId, step: &Step<'t>) -> PlaceId {
        if !(step.name.starts_with(starts_name) && step.name.chars().all(continues_name)) {
            self.all[place].refused |= class::LIST;
            return self.item_of(place);
        }
        self.by_key.get(&(place, step.key)).copied().unwrap_or_else(|| {
            let field = self.child(place);
            self.all[place].fields.push((step.name, step.key, field));
            self.by_key.insert((place, step.key), field);
            field
        })
    }

    fn item(&mut self, step: StepId, position: Option<usize>) -> Origin {
        match (&self.origins[step as usize], position) {
            (Origin::ListOf(item), _) => self.origins[*item as usize].clone(),
            (Origin::TupleFrom(first, count), Some(at)) if at < *count as usize => {
                self.origins[*first as usize + at].clone()
            }
            _ => self.inside(step, |this, place| {
                position
                    .and_then(|at| this.all[place].parts.get(at).copied())
                    .unwrap_or_else(|| this.item_of(place))
            }),
        }
    }

    /// Two values that meet are probably of one class.
    fn liken(&mut self, a: StepId, b: StepId, otherwise: Classes) -> Classes {
        let class = [self.of(a).1, self.of(b).1, otherwise]
            .into_iter()
            .find(|&class| class != 0)
            .unwrap_or(0);
        [a, b].into_iter().for_each(|step| self.demand(step, |place| place.likely |= class));
        class
    }

    fn apply(&mut self, step: &Step<'t>) -> Origin {
        let Step { rule, a, b, .. } = *step;
        let made = |class| Origin::Data(Vec::new(), class);
        match rule {
            Rule::Root => return Origin::Data(vec![ROOT], 0),
            Rule::Never | Rule::Nil | Rule::Key | Rule::Foreign | Rule::Structs => {
                return NOTHING;
            }
            Rule::Bool => return made(class::BOOL),
            Rule::Int => return made(class::INT),
            Rule::Float => return made(class::FLOAT),
            Rule::Text | Rule::Literal | Rule::Rewritten | Rule::Append => {
                return made(class::TEXT);
            }
            Rule::Texts => return made(class::LIST),
            Rule::ListOf => return Origin::ListOf(a),
            Rule::Tuple | Rule::Group => return Origin::TupleFrom(a, b),
            Rule::Field | Rule::Name => {
                return match self.origins[a as usize] {
                    Origin::TupleFrom(..) => self.item(a, Some(usize::from(step.key == "list"))),
                    _ => self.inside(a, |this, place| this.field_of(place, step)),
                };
            }
            Rule::Item => return self.item(a, None),
            Rule::Position => return self.item(a, Some(b as usize)),
            Rule::Index => {
                let is_key = self.of(b).1 == class::TEXT;
                self.demand(a, |place| place.refused |= if is_key { class::LIST } else { 0 });
                self.demand(b, |place| place.likely |= class::INT);
                return self.item(a, None);
            }
            Rule::Arithmetic | Rule::Quotient | Rule::Times => {
                self.demand(a, |place| place.likely |= class::INT);
                self.demand(b, |place| place.likely |= class::INT);
                return made(class::INT);
            }
            Rule::Plus | Rule::Order => return made(self.liken(a, b, class::INT)),
            Rule::Equal | Rule::Assign => drop(self.liken(a, b, 0)),
            Rule::Join | Rule::Reset => return self.join(a, b),
            _ => self.note(step),
        }
        self.origins[a as usize].clone()
    }

    fn join(&mut self, a: StepId, b: StepId) -> Origin {
        let ((mut places, ours), (others, theirs)) = (self.of(a), self.of(b));
        // Conditions join values of any types, and say nothing by it.
        self.demand(a, |place| place.likely |= theirs & !class::BOOL & !class::LIST);
        places.extend(others);
        places.sort_unstable();
        places.dedup();
        places.truncate(MAX_ORIGINS);
        Origin::Data(places, if ours == 0 { theirs } else { ours })
    }

    /// The rules whose value is that of `a`.
    fn note(&mut self, &Step { rule, a, b, name, .. }: &Step<'t>) {
        match rule {
            Rule::Expect => self.demand(a, |place| {
                place.refused |= !b;
                place.is_tested_for_absence |= ["defined", "undefined", "none"].contains(&name);
            }),
            Rule::Print => self.demand(a, |place| place.refused |= !class::SCALAR),
            Rule::Role => self.demand(a, |place| place.is_role = true),
            Rule::Present => self.demand(a, |place| place.is_tested_for_absence = true),
            Rule::Filled => self.demand(a, |place| place.is_tested = true),
            Rule::Serialize => self.demand(a, |place| place.likely |= class::TEXT),
            Rule::AsList if b == 0 => drop(self.item(a, None)),
            Rule::Joinable | Rule::Contains => {
                let class = if rule == Rule::Joinable { class::TEXT } else { self.of(b).1 };
                let is_list = rule == Rule::Joinable || class & class::NUMBER != 0;
                if is_list && let Origin::Data(items, _) = self.item(a, None) {
                    items.into_iter().for_each(|item| self.all[item].likely |= class);
                }
            }
            Rule::Unpack => {
                self.inside(a, |this, place| {
                    while this.all[place].parts.len() < (b as usize).min(12) {
                        let part = this.child(place);
                        this.all[place].parts.push(part);
                    }
                    place
                });
            }
            _ => {}
        }
    }

    /// The places that may be meant as optional. Empty text or an empty list is false without that.
    pub fn guarded(&self) -> Vec<PlaceId> {
        let is_guarded = |&id: &PlaceId| {
            let place = &self.all[id];
            place.is_tested_for_absence
                || (place.is_tested
                    && matches!(self.choose(id), Chosen::Struct(_) | Chosen::Tuple(_)))
        };
        let fields = self.all.iter().flat_map(|place| &place.fields).map(|field| field.2);
        fields.filter(is_guarded).collect()
    }

    pub fn set_optional(&mut self, place: PlaceId, is_optional: bool) {
        self.all[place].is_optional = is_optional;
    }

    pub fn is_optional(&self, place: PlaceId) -> bool {
        self.all[place].is_optional
    }

    pub fn choose(&self, id: PlaceId) -> Chosen<'_, 't> {
        let place = &self.all[id];
        let allows = |class: Classes| place.refused & class == 0;
        let scalars = [class::FLOAT, class::INT, class::BOOL, class::TEXT];
        let likely = scalars.into_iter().find(|&class| place.likely & class != 0 && allows(class));
        if id == ROOT || (!place.fields.is_empty() && place.item.is_none()) {
            Chosen::Struct(&place.fields)
        } else if !place.parts.is_empty() {
            Chosen::Tuple(&place.parts)
        } else if place.item.is_some() && (allows(class::LIST) || allows(class::MAP)) {
            if allows(class::LIST) && place.fields.is_empty() {
                Chosen::List(place.item)
            } else {
                Chosen::Map(place.item)
            }
        } else if place.is_role {
            Chosen::Role
        } else if let Some(class) = likely {
            Chosen::Scalar(class)
        } else if allows(class::ANY) && !place.is_tested_for_absence {
            Chosen::Scalar(class::BOOL)
        } else if allows(class::LIST) && allows(class::MAP) && !allows(class::BOOL) {
            // Only measured or searched.
            Chosen::List(None)
        } else {
            let class = [class::TEXT, class::INT, class::FLOAT, class::BOOL]
                .into_iter()
                .find(|&class| allows(class));
            class.map_or(
                if allows(class::LIST) { Chosen::List(None) } else { Chosen::Map(None) },
                Chosen::Scalar,
            )
        }
    }

    pub fn link<'s>(&self, id: PlaceId, arena: &'s Bump) -> Link<'s>
    where
        't: 's,
    {
        let fields = arena.alloc_slice_fill_iter(
            self.all[id]
                .fields
                .iter()
                .map(|&(name, key, place)| Field::new(name, key, self.shape(place, arena))),
        );
        Link::new(
            Link::ANONYMOUS,
            arena.alloc(Definition { name: "the struct", description: "", fields, prompt: None }),
        )
    }

    fn shape<'s>(&self, id: PlaceId, arena: &'s Bump) -> Shape<'s>
    where
        't: 's,
    {
        let inner = |item: Option<PlaceId>| {
            &*arena.alloc(item.map_or(Shape::Text, |item| self.shape(item, arena)))
        };
        let shape = match self.choose(id) {
            Chosen::Scalar(class::BOOL) => Shape::Bool,
            Chosen::Scalar(class::INT) => Shape::Int,
            Chosen::Scalar(class::FLOAT) => Shape::Float,
            Chosen::Scalar(_) => Shape::Text,
            Chosen::Role => Shape::Enum(&ROLE),
            Chosen::Struct(_) => Shape::Struct(self.link(id, arena)),
            Chosen::Tuple(parts) => Shape::Tuple(
                arena.alloc_slice_fill_iter(parts.iter().map(|&part| self.shape(part, arena))),
            ),
            Chosen::List(item) => Shape::List(inner(item)),
            Chosen::Map(item) => Shape::Map(inner(item), None),
        };
        if self.is_optional(id) { Shape::Optional(arena.alloc(shape)) } else { shape }
    }
}
