//! Made-up data, for previews and dry runs.

use serde_json::{Value as Json, json};

use super::declaration::Declaration;
use super::model::Type;

/// After this many values, all that can be empty is.
const GENEROUS: usize = 2_000;
/// Only types that cannot have a value of any sensible size get this far.
const MOST_VALUES: usize = 100_000;
/// Likewise for names and examples, which each use of a type repeats.
const MOST_BYTES: usize = 8 << 20;
const DEEPEST: usize = 48;

/// Which sample to make. Between them they take both branches of most conditions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sample {
    /// Examples where there are any; everything present, true and not empty.
    Full,
    /// Everything absent, false, zero or empty.
    Empty,
}

struct Sampler {
    sample: Sample,
    /// The prompt and the definition of each struct on the way here.
    open: Vec<(u64, usize)>,
    made: usize,
    bytes: usize,
}

impl Declaration {
    /// Data for every field. It is the same each time.
    pub fn sample(&self, sample: Sample) -> Json {
        Sampler { sample, open: Vec::new(), made: 0, bytes: 0 }.value(
            self,
            &Type::Struct(0),
            "",
            0,
            0,
        )
    }
}

impl Sampler {
    /// `turn` tells the items of a list apart.
    fn value(
        &mut self,
        prompt: &Declaration,
        ty: &Type,
        name: &str,
        turn: usize,
        depth: usize,
    ) -> Json {
        if self.bytes > MOST_BYTES {
            return Json::Null;
        }
        self.made += 1;
        self.bytes += name.len();
        let is_full = self.sample == Sample::Full;
        // A recursive type is entered twice, so that a template sees one level of it.
        let recurs = self
            .open
            .last()
            .is_some_and(|last| self.open.iter().filter(|open| *open == last).count() > 1);
        let turns =
            if is_full && !recurs && self.made < GENEROUS && depth < DEEPEST / 2 { 2 } else { 0 };
        let mut inner = |ty: &Type, turn: usize| self.value(prompt, ty, name, turn, depth + 1);
        match ty {
            Type::Bool => json!(is_full && turn == 0),
            Type::Int => json!(if is_full { turn + 1 } else { 0 }),
            Type::Float => json!(if is_full { turn as f64 + 0.5 } else { 0.0 }),
            Type::Text | Type::Untrusted if !is_full => json!(""),
            Type::Text | Type::Untrusted if turn == 0 => json!(format!("[{name}]")),
            Type::Text | Type::Untrusted => json!(format!("[{name} {}]", turn + 1)),
            Type::Json => {
                if is_full {
                    json!({ "key": "value" })
                } else {
                    json!({})
                }
            }
            Type::Enum { is_role: true, .. } => json!(["user", "assistant"][turn % 2]),
            Type::Enum { variants, .. } => {
                let variant =
                    if is_full { variants.iter().cycle().nth(turn) } else { variants.last() };
                self.bytes += variant.map_or(0, String::len);
                json!(variant)
            }
            Type::Optional(ty) => {
                if turns > 0 {
                    inner(ty, turn)
                } else {
                    Json::Null
                }
            }
            Type::List(ty) => (0..turns).map(|turn| inner(ty, turn)).collect(),
            Type::Map(ty) => {
                (0..turns).map(|turn| (format!("key{}", turn + 1), inner(ty, turn))).collect()
            }
            Type::Tuple(parts) => parts.iter().map(|part| inner(part, turn)).collect(),
            Type::Prompt(at) => {
                self.value(&prompt.nested[*at], &Type::Struct(0), name, turn, depth + 1)
            }
            Type::Struct(_) | Type::Newtype(_) if depth > DEEPEST || self.made > MOST_VALUES => {
                Json::Null
            }
            Type::Struct(at) | Type::Newtype(at) => {
                self.open.push((prompt.id, *at));
                let is_newtype = matches!(ty, Type::Newtype(_));
                let mut fields = prompt.definitions[*at].fields.iter().map(|field| {
                    let example = field
                        .example
                        .as_ref()
                        .filter(|_| is_full && self.bytes <= MOST_BYTES)
                        .cloned();
                    self.bytes += example
                        .as_ref()
                        .map_or(0, |example| field.name.len() + example.to_string().len());
                    let name = if is_newtype { name } else { &field.name };
                    (
                        name,
                        example.unwrap_or_else(|| {
                            self.value(prompt, &field.ty, name, turn, depth + 1)
                        }),
                    )
                });
                let value = if is_newtype {
                    fields.next().map(|field| field.1).into()
                } else {
                    fields.collect()
                };
                self.open.pop();
                value
            }
        }
    }
}
