//! Made-up data, for previews and dry runs.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde_json::{Map, Value as Json, json};

use super::data::{Fields, MAX_DEPTH, Reader, is_merged};
use super::declaration::Declaration;
use super::mistakes::DataError;
use super::model::{Definition, Field, Function, Keys, Type, Union};
use crate::types::shape::{Form, Spread};

/// After this many values in one sample, or below this depth, all that can be empty is.
const MAX_FULL_VALUES: usize = 2_000;
const MAX_FULL_DEPTH: usize = 24;
/// Half of each is kept for the values that cannot be left out.
const MAX_VALUES: usize = 200_000;
const MAX_BYTES: usize = 16 << 20;
/// Bounds the reading back of examples and untagged variants.
const MAX_CHECK_WORK: usize = 2_000_000;
/// A list grows to this length, and a dry run to this many samples, to reach every variant.
const MAX_ITEMS: usize = 32;
const MAX_SAMPLES: usize = 256;

/// Where a value is made.
#[derive(Clone, Copy)]
struct Place<'d> {
    prompt: &'d Declaration,
    /// The name of the field, for placeholders.
    name: &'d str,
    /// The position in the nearest list, which tells its items apart.
    turn: usize,
    depth: usize,
    /// A hash of the path, which is the same for all the items of a list.
    site: u64,
    /// Whether it is inside an optional or a collection, which can do without it.
    can_omit: bool,
    /// Set if its entries stand among others: the key for a value that has no entries.
    merged_as: Option<&'d str>,
}

impl<'d> Place<'d> {
    fn root(prompt: &'d Declaration) -> Self {
        Self { prompt, name: "", turn: 0, depth: 0, site: 0, can_omit: false, merged_as: None }
    }

    /// The place of the field, part or variant at this position.
    fn part(self, at: usize) -> Self {
        let site = FixedState::default().hash_one((self.site, at));
        Self { site, depth: self.depth + 1, merged_as: None, ..self }
    }
}

#[derive(Default)]
struct Sampler {
    /// Whether everything is present, true and not empty; if not, it is absent, false or empty.
    is_full: bool,
    /// The addresses of the definitions and unions around the current value.
    open: Vec<*const ()>,
    /// Whether a field's example fits its type at a depth.
    fitting: HashMap<(*const Field, usize), bool>,
    /// At each site of an enum with data, how many variants have been shown with all inside them.
    shown: HashMap<u64, usize>,
    /// Whether the value just made has a site with variants left to show.
    has_more: bool,
    values: usize,
    /// The count of `values` from which all that can be empty is.
    full_until: usize,
    bytes: usize,
    check_work: usize,
    /// How many flattened maps and JSON values were made.
    merged_maps: usize,
    omits_merged_maps: bool,
}

impl Declaration {
    /// Data for every field, the same each time. A field whose type has no value is `null`.
    pub fn sample(&self) -> Json {
        Sampler::new(true).prompt(self)
    }

    /// A full sample and an empty one, which between them take both branches of most conditions,
    /// and then as many as it takes to show every variant of each enum with data.
    pub fn samples(&self) -> Vec<Json> {
        let mut full = Sampler::new(true);
        let mut samples = vec![full.prompt(self), Sampler::new(false).prompt(self)];
        while full.has_more && samples.len() < MAX_SAMPLES && !full.has_spent(4) {
            samples.push(full.prompt(self));
        }
        samples
    }

    /// Checks `json` against the fields. A function that has no code here gives a placeholder.
    ///
    /// # Errors
    /// With the path of each mistake.
    pub fn read_data<'j>(&'j self, json: &'j Json) -> Result<Fields<'j>, DataError> {
        self.check_nested_defaults();
        self.make_placeholders();
        Reader::new(self).read(json)
    }

    fn make_placeholders(&self) {
        self.placeholders.get_or_init(|| {
            self.nested.iter().for_each(|nested| nested.make_placeholders());
            let mut sampler = Sampler::new(true);
            let make = |function: &Function| {
                // A made-up number would pass for the real one, so text that says so takes its place.
                let ty = match self.types.present(&function.result).0 {
                    Type::Int | Type::Float | Type::Json => &Type::Text,
                    _ => &function.result,
                };
                let name = &format!("{}(…) is not run here", function.name);
                (
                    ty.clone(),
                    sampler.value(ty, Place { name, depth: 1, ..Place::root(self) }).into(),
                )
            };
            self.types.functions.iter().filter(|_| self.dispatch.is_none()).map(make).collect()
        });
    }
}

impl Sampler {
    fn new(is_full: bool) -> Self {
        Self { is_full, full_until: MAX_FULL_VALUES, ..Self::default() }
    }

    fn prompt(&mut self, prompt: &Declaration) -> Json {
        (self.has_more, self.full_until) = (false, self.values + MAX_FULL_VALUES);
        let (root, shown) = (Place::root(prompt), self.shown.clone());
        let sample = self.fields(&prompt.types.definitions[0], root).into();
        // Two flattened maps in one object can take each other's keys, so then all stay empty.
        if self.merged_maps > 1
            && !self.omits_merged_maps
            && self.fits(&Type::Struct(0), &sample, None, root) == Some(false)
        {
            (self.shown, self.omits_merged_maps) = (shown, true);
            return self.prompt(prompt);
        }
        sample
    }

    /// Whether one part in `parts` of either limit is used up.
    fn has_spent(&self, parts: usize) -> bool {
        self.values > MAX_VALUES / parts || self.bytes > MAX_BYTES / parts
    }

    /// `None` if the type has no value within the limits.
    fn value<'d>(&mut self, ty: &'d Type, place: Place<'d>) -> Option<Json> {
        (self.values, self.bytes) = (self.values + 1, self.bytes + place.name.len());
        if self.has_spent(if place.can_omit { 2 } else { 1 }) || place.depth > MAX_DEPTH {
            return None;
        }
        let types = &place.prompt.types;
        if let Type::Newtype(at) = ty
            && let Some(example) = self.example(&types.definitions[*at].fields[0], place)
        {
            return Some(example);
        }
        match (types.unwrapped(ty), place.merged_as) {
            (Type::Optional(_), _) if !self.may_fill(place) => Some(Json::Null),
            (Type::Optional(ty), _) => Some(
                self.value(ty, Place { can_omit: true, depth: place.depth + 1, ..place }).into(),
            ),
            (ty @ Type::Union(at), _) => self.union(ty, &types.unions[*at], place),
            (ty, Some(key)) => self.merged(key, ty, place),
            (Type::List(ty), _) => Some(self.items(ty, MAX_ITEMS, place).into()),
            (Type::Map(keys, ty), _) => Some(self.map(keys, ty, place)),
            (Type::Tuple(parts), _) => {
                parts.iter().enumerate().map(|(at, ty)| self.value(ty, place.part(at))).collect()
            }
            (Type::Untrusted(ty), _) if **ty != Type::Json => self.value(ty, place.part(0)),
            (Type::Struct(at), _) => self.fields(&types.definitions[*at], place),
            (Type::Prompt(at), _) => {
                let prompt = &place.prompt.nested[*at];
                self.fields(&prompt.types.definitions[0], Place { prompt, ..place })
            }
            (scalar, _) => self.scalar(scalar, place),
        }
    }

    /// Whether an option or a collection gets anything. A recursive type is entered twice, so that
    /// a template sees one level of it.
    fn may_fill(&self, place: Place<'_>) -> bool {
        let recurs = self.open.split_last().is_some_and(|(last, outer)| outer.contains(last));
        self.is_full && !recurs && self.values < self.full_until && place.depth < MAX_FULL_DEPTH
    }

    fn merged<'d>(&mut self, key: &str, ty: &'d Type, place: Place<'d>) -> Option<Json> {
        if matches!(ty, Type::Map(..) | Type::Json) {
            self.merged_maps += 1;
            if self.omits_merged_maps {
                return Some(json!({}));
            }
        }
        Some(match (ty, self.value(ty, Place { merged_as: None, ..place })?) {
            (Type::Enum { .. }, Json::String(name)) => json!({ name: null }),
            (_, entries) if is_merged(ty) => entries,
            (_, value) => json!({ key: value }),
        })
    }

    /// Two items, or as many as it takes to show the variants inside them, and at most `max`.
    fn items<'d>(&mut self, ty: &'d Type, max: usize, place: Place<'d>) -> Vec<Json> {
        let (mut items, had_more) = (Vec::new(), std::mem::take(&mut self.has_more));
        let count = if self.may_fill(place) { max.min(MAX_ITEMS) } else { 0 };
        for turn in 0..count {
            if turn >= 2 && !(self.has_more && self.may_fill(place)) {
                break;
            }
            self.has_more = false;
            match self.value(ty, Place { turn, can_omit: true, ..place.part(0) }) {
                Some(item) => items.push(item),
                None => break,
            }
        }
        self.has_more |= had_more;
        items
    }

    fn map<'d>(&mut self, keys: &Keys, ty: &'d Type, place: Place<'d>) -> Json {
        let max = if let Keys::Enum(names) = keys { names.len() } else { MAX_ITEMS };
        let key = |at: usize| match keys {
            Keys::Text | Keys::Ordered => format!("key{}", at + 1),
            Keys::Int => (at + 1).to_string(),
            Keys::Enum(names) => names[at].clone(),
        };
        let items = self.items(ty, max, place).into_iter().enumerate();
        let entries = Map::from_iter(items.map(|(at, item)| (key(at), item)));
        self.bytes += entries.keys().map(String::len).sum::<usize>();
        entries.into()
    }

    fn scalar(&mut self, ty: &Type, Place { name, turn, .. }: Place<'_>) -> Option<Json> {
        Some(match (ty, self.is_full) {
            (Type::Bool, is_full) => json!(is_full && turn == 0),
            (Type::Int, is_full) => json!(if is_full { turn + 1 } else { 0 }),
            (Type::Float, is_full) => json!(if is_full { turn as f64 + 0.5 } else { 0.0 }),
            (Type::Text | Type::Untrusted(_), false) => json!(""),
            (Type::Text | Type::Untrusted(_), true) if turn == 0 => json!(format!("[{name}]")),
            (Type::Text | Type::Untrusted(_), true) => json!(format!("[{name} {}]", turn + 1)),
            (Type::Messages, false) => json!([]),
            (Type::Messages, true) => json!([
                { "role": "user", "content": format!("[{name}]") },
                { "role": "assistant", "content": format!("[{name} 2]") },
            ]),
            (Type::Media, _) => {
                json!({ "media_type": "image/png", "url": "https://example.com/image.png" })
            }
            (Type::Json, true) => json!({ "key": "value" }),
            (Type::Json, false) => json!({}),
            (Type::Enum { is_role: true, .. }, _) => json!(["user", "assistant"][turn % 2]),
            (Type::Enum { variants, .. }, is_full) => {
                let name =
                    if is_full { variants.iter().cycle().nth(turn) } else { variants.last() };
                self.bytes += name?.len();
                json!(name)
            }
            // A newtype that wraps only itself.
            _ => return None,
        })
    }

    fn fields<'d>(&mut self, definition: &'d Definition, place: Place<'d>) -> Option<Json> {
        self.open.push(std::ptr::from_ref(definition).cast());
        let mut object = Map::new();
        let is_whole = definition.fields.iter().enumerate().all(|(at, field)| {
            let merged_as = (field.spread == Spread::Flatten).then_some(&*field.name);
            let value = self.field(field, Place { name: &field.name, merged_as, ..place.part(at) });
            // The prompt's own fields are all kept, so that an error can name the one at fault.
            match (value.or((place.depth == 0).then_some(Json::Null)), merged_as) {
                (None, _) => return false,
                (Some(Json::Object(entries)), Some(_)) => object.extend(entries),
                (Some(_), Some(_)) => {}
                (Some(value), None) => object.extend([(field.name.clone(), value)]),
            }
            true
        });
        self.open.pop();
        is_whole.then_some(Json::Object(object))
    }

    fn field<'d>(&mut self, field: &'d Field, place: Place<'d>) -> Option<Json> {
        self.example(field, place).or_else(|| self.value(&field.ty, place))
    }

    /// The example of a field, if it has one that fits.
    fn example(&mut self, field: &Field, place: Place<'_>) -> Option<Json> {
        let is_wanted = self.is_full && place.merged_as.is_none() && self.bytes < MAX_BYTES / 4;
        let example = field.example.as_ref().filter(|_| is_wanted)?;
        let key = (std::ptr::from_ref(field), place.depth);
        let known = self.fitting.get(&key).copied();
        let fits = known.or_else(|| self.fits(&field.ty, example, None, place))?;
        self.fitting.insert(key, fits);
        self.bytes += if fits { field.name.len() + example.to_string().len() } else { 0 };
        fits.then(|| example.clone())
    }

    /// Whether `json` reads back as meant; `None` once that has taken too long.
    fn fits(
        &mut self,
        ty: &Type,
        json: &Json,
        variant: Option<usize>,
        place: Place<'_>,
    ) -> Option<bool> {
        (self.check_work < MAX_CHECK_WORK).then(|| {
            let mut reader = Reader::new(place.prompt);
            let fits = reader.fits(ty, json, place.depth, variant);
            self.check_work += reader.work;
            fits
        })
    }

    /// The first variant that this site has yet to show; or else any that has a value.
    fn union<'d>(&mut self, ty: &'d Type, union: &'d Union, place: Place<'d>) -> Option<Json> {
        let (address, count) = (std::ptr::from_ref(union).cast(), union.variants.len());
        // The smallest value of a type does not hold that type, so a third level is never needed.
        let levels = self.open.iter().filter(|&&open| open == address).count();
        if levels > 1 {
            return None;
        }
        let is_tracked = self.is_full && levels == 0;
        let mut shown = if is_tracked { *self.shown.entry(place.site).or_default() } else { count };
        let first = if shown < count {
            shown
        } else if self.is_full {
            place.turn
        } else {
            count - 1
        };
        let (mut made, had_more) = (None, self.has_more);
        self.open.push(address);
        for at in (first..first + count).map(|at| at % count) {
            self.has_more = false;
            made = self.variant(ty, union, at, place);
            shown += usize::from(at == shown && (made.is_none() || !self.has_more));
            if made.is_some() || self.has_spent(1) {
                break;
            }
        }
        self.open.pop();
        if is_tracked {
            self.shown.insert(place.site, shown);
        }
        self.has_more = had_more || shown < count;
        made
    }

    fn variant<'d>(
        &mut self,
        ty: &'d Type,
        union: &'d Union,
        at: usize,
        place: Place<'d>,
    ) -> Option<Json> {
        let (variant, name) = (&union.variants[at], &union.names[at]);
        let (definition, tag) =
            (&variant.definition, union.tag.as_ref().filter(|_| !variant.untagged));
        (self.values, self.bytes) =
            (self.values + 1, self.bytes + name.len() + tag.map_or(0, String::len));
        let merged_as = if variant.untagged { place.merged_as } else { tag.map(|_| "value") };
        let mut data = match &definition.fields[..] {
            [payload] if payload.spread == Spread::Payload => {
                self.field(payload, Place { name, merged_as, ..place.part(at) })?
            }
            _ if variant.form == Form::Unit => Json::Null,
            _ => self.fields(definition, place.part(at))?,
        };
        if let Some(tag) = tag {
            data[tag] = json!(name);
            return Some(data);
        }
        let is_merged = place.merged_as.is_some();
        Some(match (variant.untagged, variant.form) {
            (true, _) if is_merged || self.fits(ty, &data, Some(at), place) != Some(false) => data,
            (false, Form::Unit) if !is_merged => json!(name),
            _ => json!({ name: data }),
        })
    }
}
