//! Made-up data, for previews and dry runs.

use foldhash::HashMap;
use serde_json::{Map, Value as Json, json};

use super::data::MAX_DEPTH;
use super::declaration::Declaration;
use super::model::{Field, Type};

/// After this many values, or below this depth, all that can be empty is.
const MAX_FULL_VALUES: usize = 2_000;
const MAX_FULL_DEPTH: usize = 24;
/// Half of each is kept for the values that cannot be left out.
const MAX_VALUES: usize = 200_000;
const MAX_BYTES: usize = 16 << 20;

/// Which sample to make. Between them they take both branches of most conditions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sample {
    /// Examples where there are any; everything present, true and not empty.
    Full,
    /// Everything absent, false, zero or empty.
    Empty,
}

/// Where a value is made.
#[derive(Clone, Copy)]
struct Place<'d> {
    prompt: &'d Declaration,
    /// The name of the field, for placeholders.
    name: &'d str,
    /// The position in the nearest list, which tells its items apart.
    turn: usize,
    depth: usize,
    /// Whether it is inside an optional or a collection, which can do without it.
    can_omit: bool,
}

#[derive(Default)]
struct Sampler {
    is_full: bool,
    /// The prompt and the definition of each struct around the current value.
    open: Vec<(u64, usize)>,
    /// Whether a field's example fits its type at a depth.
    fitting: HashMap<(*const Field, usize), bool>,
    values: usize,
    bytes: usize,
}

impl Declaration {
    /// Data for every field, the same each time. A field whose type has no value is `null`.
    pub fn sample(&self, sample: Sample) -> Json {
        let place = Place { prompt: self, name: "", turn: 0, depth: 0, can_omit: false };
        Sampler { is_full: sample == Sample::Full, ..Sampler::default() }.fields(0, place).into()
    }
}

impl Sampler {
    /// `None` if the type has no value within the limits.
    fn value<'d>(&mut self, ty: &'d Type, place: Place<'d>) -> Option<Json> {
        (self.values, self.bytes) = (self.values + 1, self.bytes + place.name.len());
        let share = if place.can_omit { 2 } else { 1 };
        let is_spent = self.values > MAX_VALUES / share || self.bytes > MAX_BYTES / share;
        if is_spent || place.depth > MAX_DEPTH {
            return None;
        }
        if let Type::Newtype(at) = ty
            && let Some(example) = self.example(&place.prompt.definitions[*at].fields[0], place)
        {
            return Some(example);
        }
        // A recursive type is entered twice, so that a template sees one level of it.
        let recurs = self.open.split_last().is_some_and(|(last, outer)| outer.contains(last));
        let has_room = self.values < MAX_FULL_VALUES && place.depth < MAX_FULL_DEPTH;
        let turns = 0..if self.is_full && has_room && !recurs { 2 } else { 0 };
        let inner = Place { depth: place.depth + 1, ..place };
        let mut item = |ty, turn| self.value(ty, Place { turn, can_omit: true, ..inner });
        Some(match place.prompt.unwrapped(ty) {
            Type::Optional(_) if turns.is_empty() => Json::Null,
            Type::Optional(ty) => item(ty, place.turn).into(),
            Type::List(ty) => turns.map_while(|turn| item(ty, turn)).collect(),
            Type::Map(ty) => {
                turns.map_while(|at| Some((format!("key{}", at + 1), item(ty, at)?))).collect()
            }
            Type::Tuple(parts) => {
                parts.iter().map(|part| self.value(part, inner)).collect::<Option<_>>()?
            }
            Type::Untrusted(ty) if **ty != Type::Json => self.value(ty, inner)?,
            Type::Struct(at) => self.fields(*at, place)?,
            Type::Prompt(at) => {
                self.fields(0, Place { prompt: &place.prompt.nested[*at], ..place })?
            }
            scalar => self.scalar(scalar, place)?,
        })
    }

    fn scalar(&mut self, ty: &Type, Place { name, turn, .. }: Place<'_>) -> Option<Json> {
        Some(match (ty, self.is_full) {
            (Type::Bool, is_full) => json!(is_full && turn == 0),
            (Type::Int, is_full) => json!(if is_full { turn + 1 } else { 0 }),
            (Type::Float, is_full) => json!(if is_full { turn as f64 + 0.5 } else { 0.0 }),
            (Type::Text | Type::Untrusted(_), false) => json!(""),
            (Type::Text | Type::Untrusted(_), true) if turn == 0 => json!(format!("[{name}]")),
            (Type::Text | Type::Untrusted(_), true) => json!(format!("[{name} {}]", turn + 1)),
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

    fn fields<'d>(&mut self, at: usize, place: Place<'d>) -> Option<Json> {
        self.open.push((place.prompt.id, at));
        let mut object = Map::new();
        let is_whole = place.prompt.definitions[at].fields.iter().all(|field| {
            let inner = Place { name: &field.name, depth: place.depth + 1, ..place };
            let value = self.example(field, inner).or_else(|| self.value(&field.ty, inner));
            // The prompt's own fields are all kept, so that an error can name the one at fault.
            let value = value.or((place.depth == 0).then_some(Json::Null));
            value.map(|value| object.insert(field.name.clone(), value)).is_some()
        });
        self.open.pop();
        is_whole.then_some(Json::Object(object))
    }

    /// The example of a field, if it has one that fits.
    fn example(&mut self, field: &Field, place: Place<'_>) -> Option<Json> {
        let example =
            field.example.as_ref().filter(|_| self.is_full && self.bytes < MAX_BYTES / 4)?;
        let fits = || place.prompt.fits(&field.ty, example, place.depth);
        self.fitting.entry((field, place.depth)).or_insert_with(fits).then(|| {
            self.bytes += field.name.len() + example.to_string().len();
            example.clone()
        })
    }
}
