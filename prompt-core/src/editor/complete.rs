//! The names that fit at the cursor, and what the name there is.

use std::ops::Range;

use foldhash::HashSet;

use super::cursor::{Cursor, Place};
use super::document::Document;
use super::items::{Item, ItemKind};
use super::tokens::definitions;
use super::view::{View, variants_left, written};
use crate::base::names::{continues_name, fold, leading_word};
use crate::base::options::Syntax;
use crate::compile::probe::{Meaning, PROBE, Sighting};
use crate::compile::{FUNCTIONS, filter_names, function_usages, test_names};
use crate::syntax::go::KEYWORDS;
use crate::syntax::jinja::STATEMENTS;
use crate::types::shape::ROLE;
use crate::types::{Inner, Kind, Rule};

/// The names that fit at a place.
pub struct Completions {
    /// The name that is there now, which any of them replaces.
    pub range: Range<usize>,
    /// The most specific first. They are not filtered by what has been typed.
    pub items: Vec<Item>,
}

impl Document<'_> {
    /// `None` outside a tag.
    pub fn complete(&self, offset: usize) -> Option<Completions> {
        let syntax = self.spec.options.syntax;
        let cursor = Cursor::at(self.text, offset, syntax)
            .filter(|_| self.text.len() <= self.limits.body_bytes)?;
        let place = cursor.place;
        let mut items = Vec::new();
        if matches!(
            place,
            Place::Field | Place::Variable | Place::Action | Place::Value | Place::Literal
        ) {
            let look = |text: String| self.view(&text, |view| view.items(place, syntax));
            items = cursor.repairs().find_map(look).unwrap_or_default();
        }
        self.add_untyped(place, &mut items);
        let mut seen = HashSet::default();
        let is_new = Vec::from_iter(items.iter().map(|item| seen.insert(&*item.label)));
        let mut is_new = is_new.into_iter();
        items.retain(|_| is_new.next() == Some(true));

        let rest = &self.text[offset..];
        let length = match place {
            Place::Template => {
                rest.find(|c: char| !continues_name(c) && !"./-".contains(c)).unwrap_or(rest.len())
            }
            _ => leading_word(rest).len(),
        };
        Some(Completions { range: cursor.start..offset + length, items })
    }

    /// The name at `offset`, with its type at that place.
    pub fn describe(&self, offset: usize) -> Option<(Range<usize>, Item)> {
        let on_sign = self.text.get(offset..)?.starts_with(['.', '$']);
        let Completions { range, items } = self.complete(offset + usize::from(on_sign))?;
        let name = &self.text[range.clone()];
        let is_respelled =
            |item: &Item| item.kind == ItemKind::Field && fold(&item.label).eq(fold(name));
        let found = items
            .iter()
            .find(|item| item.label == name)
            .or_else(|| items.iter().find(|item| is_respelled(item)));
        Some((range, found?.clone()))
    }

    /// Adds the names that depend on no type.
    fn add_untyped(&self, place: Place, items: &mut Vec<Item>) {
        let syntax = self.spec.options.syntax;
        let named = |kind| move |name: &'static str| Item::new(kind, name, "");
        if matches!(place, Place::Action | Place::Value | Place::Filter) {
            items.extend(self.spec.functions.iter().map(|function| {
                let parameters = Vec::from_iter(function.parameters.iter().map(|one| one.name));
                let item =
                    Item::new(ItemKind::Function, function.name.to_owned(), parameters.join(", "));
                Item { documentation: function.description.to_owned(), ..item }
            }));
        }
        match (place, syntax) {
            (Place::Action | Place::Value | Place::Filter, Syntax::Angle | Syntax::Go) => {
                let keywords = KEYWORDS.iter().copied().filter(|_| place == Place::Action);
                items.extend(keywords.map(named(ItemKind::Keyword)));
                items.extend(
                    function_usages()
                        .map(|(name, usage)| Item::new(ItemKind::Function, name, usage)),
                );
            }
            (Place::Action | Place::Value, Syntax::Jinja) => {
                items.extend(FUNCTIONS.map(named(ItemKind::Function)))
            }
            (Place::Filter, Syntax::Jinja) => {
                items.extend(filter_names().into_iter().map(named(ItemKind::Function)))
            }
            (Place::Test, _) => items.extend(test_names().map(named(ItemKind::Function))),
            (Place::Statement, _) => items.extend(STATEMENTS.map(named(ItemKind::Keyword))),
            (Place::Role, _) => {
                items.extend(ROLE.variants.iter().copied().map(named(ItemKind::Variant)))
            }
            (Place::Template, _) => {
                if syntax != Syntax::Jinja {
                    let defined = definitions(self.text, syntax).into_iter();
                    items
                        .extend(defined.map(|name| {
                            Item::new(ItemKind::Macro, self.text[name].to_owned(), "")
                        }));
                }
                let of_default =
                    || self.spec.partials.iter().map(|(name, _)| (*name).to_owned()).collect();
                let names = self.files.map_or_else(of_default, |files| files.names());
                items.extend(names.into_iter().map(|name| Item::new(ItemKind::Partial, name, "")));
            }
            (Place::Field | Place::Variable | Place::Literal | Place::Nothing, _) => {}
        }
    }
}

impl<'s> View<'_, 's> {
    /// `None` if lowering never came to the probe.
    fn items(&mut self, place: Place, syntax: Syntax) -> Option<Vec<Item>> {
        if place == Place::Literal && self.sightings.is_empty() {
            return Some(self.compared_variants());
        }
        let mut each = self.sightings.iter().map(|sighting| self.items_of(sighting, place, syntax));
        let mut items = each.next()?;
        // A macro's name must fit for each of its callers.
        for other in each.filter(|other| !other.is_empty()) {
            let labels = HashSet::from_iter(other.iter().map(|item| &item.label));
            items.retain(|item| labels.contains(&item.label));
        }
        Some(items)
    }

    fn items_of(&mut self, sighting: &Sighting<'s>, place: Place, syntax: Syntax) -> Vec<Item> {
        let (is_go, mut items) = (syntax != Syntax::Jinja, Vec::new());
        if !is_go || !matches!(place, Place::Field | Place::Literal) {
            let dollar = self
                .ty(sighting.dollar)
                .filter(|_| is_go)
                .map(|_| ("$", Meaning::Value(sighting.dollar)));
            for (name, meaning) in sighting.names.iter().copied().chain(dollar) {
                let (kind, detail) = match meaning {
                    Meaning::Value(step) => {
                        (ItemKind::Variable, self.ty(step).map(|ty| self.words(ty)))
                    }
                    Meaning::Macro => (ItemKind::Macro, Some("macro".to_owned())),
                    Meaning::Names => (ItemKind::Variable, None),
                };
                items.push(Item::new(kind, name.to_owned(), detail.unwrap_or_default()));
            }
        }
        let Some(of) = self.ty(sighting.of).filter(|_| place != Place::Variable) else {
            return items;
        };
        for member in self.members(of) {
            let label = match (of.kind, place) {
                (Kind::Map(Inner::AnyOf(_)), _) => member.name.to_owned(),
                (_, Place::Action | Place::Value) if is_go => {
                    format!(".{}", written(member.name, syntax))
                }
                _ => written(member.name, syntax),
            };
            let name = label.trim_start_matches('.');
            let guarded = sighting.guarded.iter().find(|(key, _)| fold(name).eq(key.chars()));
            let Some(ty) = self.ty(guarded.map(|found| found.1)).or_else(|| self.field(of, name))
            else {
                continue;
            };
            let (documentation, owner) = (member.description.to_owned(), member.owner.to_owned());
            items.push(Item {
                documentation,
                owner,
                ..Item::new(ItemKind::Field, label, self.words(ty))
            });
        }
        items
    }

    /// The variants left of the enum that the probe, as a literal, is compared with.
    fn compared_variants(&self) -> Vec<Item> {
        let steps = self.checker.steps.iter();
        let later = steps.skip_while(|step| step.rule != Rule::Literal || step.name != PROBE);
        let mut comparisons =
            later.filter(|step| matches!(step.rule, Rule::Equal | Rule::Contains));
        let operands = comparisons.next().into_iter().flat_map(|step| [step.a, step.b]);
        let enums = operands
            .filter_map(|step| self.ty(Some(step)))
            .filter_map(|ty| Some((ty, ty.kind.variants()?.name)));
        let items = enums.flat_map(|(ty, owner)| {
            variants_left(ty).map(move |name| Item {
                owner: owner.to_owned(),
                ..Item::new(ItemKind::Variant, name.to_owned(), owner.to_owned())
            })
        });
        items.collect()
    }
}
