//! A prompt's fields and functions, listed for people.

use std::sync::Arc;

use super::declaration::Declaration;
use super::model::{Definition, Field, Function, Type, Union};
use crate::types::shape::{Required, Spread};

/// Types that share parts can describe far more fields than they declare, so the list is bounded.
const MAX_FIELDS: usize = 10_000;
const MAX_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 64;

/// One field of a prompt, at any depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    path: String,
    type_name: String,
    description: String,
    required: Required,
    is_volatile: bool,
    shrink_order: Option<u16>,
    conditions: Vec<(String, String)>,
    variants: Arc<[String]>,
    has_data: bool,
}

impl FieldInfo {
    /// Where it is: `goal`, `task.title`, `tasks[].title` for the items of a list or the values of
    /// a map, `pair[0].name` in a tuple. Fields of different variants can share a path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its type in words, such as `optional list of text` or `one of Running, Done`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Its doc comment.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Whether a template must print it.
    pub fn is_required(&self) -> bool {
        self.required != Required::No
    }

    /// Whether a template must print it whole and unchanged, on every path.
    pub fn is_always_required(&self) -> bool {
        self.required == Required::Always
    }

    /// Whether a template must keep it after the last message with a cache mark.
    pub fn is_volatile(&self) -> bool {
        self.is_volatile
    }

    /// Its `order`, if it gives way to a token budget.
    pub fn shrink_order(&self) -> Option<u32> {
        self.shrink_order.map(u32::from)
    }

    /// For a field of a variant, the path of each enum around it and the variant that this enum
    /// must be, outermost first: `("steps[]", "Edit")`.
    pub fn conditions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.conditions.iter().map(|(path, variant)| (path.as_str(), variant.as_str()))
    }

    /// The names of the variants, if it is an enum, or an option, a list or a map of one.
    pub fn variants(&self) -> &[String] {
        &self.variants
    }

    /// Whether the enum of [`variants`](Self::variants) is one with data.
    #[doc(hidden)]
    pub fn __has_data(&self) -> bool {
        self.has_data
    }
}

/// A function of the application that a prompt's templates may call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionInfo {
    name: String,
    description: String,
    parameters: Vec<(String, String)>,
    result: String,
    result_fields: Vec<FieldInfo>,
}

impl FunctionInfo {
    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its doc comment.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The name of each parameter and its type in words, in Rust's order.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parameters.iter().map(|(name, ty)| (name.as_str(), ty.as_str()))
    }

    /// The type of its result, in words.
    pub fn result(&self) -> &str {
        &self.result
    }

    /// The fields inside its result, with paths such as `split().head`.
    pub fn result_fields(&self) -> &[FieldInfo] {
        &self.result_fields
    }

    /// All of its type, as in `numbered(text: text, from: integer) -> text`.
    pub fn signature(&self) -> String {
        let parameters =
            Vec::from_iter(self.parameters().map(|(name, ty)| format!("{name}: {ty}")));
        format!("{}({}) -> {}", self.name, parameters.join(", "), self.result)
    }
}

impl Declaration {
    /// The fields in the order of their declaration, each followed by those inside it.
    pub fn fields(&self) -> Vec<FieldInfo> {
        let mut listing = Listing::new(self);
        listing.inside(&Type::Struct(0), "", 0);
        listing.fields
    }

    /// The application's functions, in the order of their declaration.
    pub fn functions(&self) -> Vec<FunctionInfo> {
        let mut listing = Listing::new(self);
        self.types.functions.iter().map(|function| listing.function(function)).collect()
    }
}

struct Listing<'d> {
    declaration: &'d Declaration,
    fields: Vec<FieldInfo>,
    /// The named types around the current field. One that recurs is not entered again.
    open: Vec<&'d Type>,
    conditions: Vec<(String, String)>,
    visits: usize,
    bytes: usize,
}

fn below(path: &str, name: &str) -> String {
    format!("{path}{}{name}", if path.is_empty() { "" } else { "." })
}

impl<'d> Listing<'d> {
    fn new(declaration: &'d Declaration) -> Self {
        let (fields, open, conditions) = Default::default();
        Self { declaration, fields, open, conditions, visits: 0, bytes: 0 }
    }

    fn is_full(&self) -> bool {
        self.visits > 4 * MAX_FIELDS || self.bytes > MAX_BYTES || self.fields.len() >= MAX_FIELDS
    }

    fn words(&mut self, ty: &Type) -> String {
        let words =
            if self.bytes > MAX_BYTES { "…".into() } else { self.declaration.in_words(ty) };
        self.bytes += words.len();
        words
    }

    fn function(&mut self, function: &'d Function) -> FunctionInfo {
        let parameters =
            function.parameters.iter().map(|(name, ty)| (name.clone(), self.words(ty)));
        let (parameters, result) = (parameters.collect(), self.words(&function.result));
        self.inside(&function.result, &format!("{}()", function.name), 0);
        let (name, description) = (function.name.clone(), function.description.clone());
        let result_fields = std::mem::take(&mut self.fields);
        FunctionInfo { name, description, parameters, result, result_fields }
    }

    fn inside(&mut self, ty: &'d Type, path: &str, depth: usize) {
        self.visits += 1;
        self.bytes += path.len();
        if depth > MAX_DEPTH || self.is_full() || self.open.contains(&ty) {
            return;
        }
        let types = &self.declaration.types;
        let outer = self.open.len();
        if matches!(ty, Type::Struct(_) | Type::Newtype(_) | Type::Union(_)) {
            self.open.push(ty);
        }
        match ty {
            Type::Optional(inner) => self.inside(inner, path, depth + 1),
            Type::List(item) | Type::Map(_, item) => {
                self.inside(item, &format!("{path}[]"), depth + 1);
            }
            Type::Tuple(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    if !self.is_full() {
                        self.inside(part, &format!("{path}[{at}]"), depth + 1);
                    }
                }
            }
            Type::Newtype(at) => self.inside(&types.definitions[*at].fields[0].ty, path, depth + 1),
            Type::Struct(at) => self.own_fields(&types.definitions[*at], None, path, depth),
            Type::Union(at) => self.variants(&types.unions[*at], path, depth),
            _ => {}
        }
        self.open.truncate(outer);
    }

    fn variants(&mut self, union: &'d Union, path: &str, depth: usize) {
        if let Some(tag) = &union.tag {
            let field = Field::new(tag, "The name of the variant.", Type::Text);
            self.add(&field, below(path, tag), "variant name".to_owned());
        }
        for (name, variant) in union.names.iter().zip(&union.variants) {
            self.visits += 1;
            if self.is_full() {
                return;
            }
            self.bytes += path.len() + name.len();
            self.conditions.push((path.to_owned(), name.clone()));
            self.own_fields(&variant.definition, Some(union), path, depth);
            self.conditions.pop();
        }
    }

    fn own_fields(&mut self, of: &'d Definition, union: Option<&Union>, path: &str, depth: usize) {
        let types = &self.declaration.types;
        let mut fields = types.flattened(&of.fields).unwrap_or_default();
        // The fields of a struct payload are listed where templates read them directly.
        if let [(payload, _)] = fields[..]
            && payload.spread == Spread::Payload
            && let (Type::Struct(at), is_optional) = types.present(&payload.ty)
        {
            let inner = types.flattened(&types.definitions[*at].fields).unwrap_or_default();
            let inner = inner.into_iter().filter(|(field, _)| field.key != payload.key);
            fields.extend(inner.map(|(field, in_option)| (field, in_option || is_optional)));
        }
        let is_spread = |field: &Field| field.spread == Spread::Payload && fields.len() > 1;
        for &(field, in_option) in &fields {
            if self.is_full() || union.is_some_and(|union| !union.shows(field)) {
                continue;
            }
            let is_marked = matches!(types.unwrapped(&field.ty), Type::Optional(_));
            let optional = if in_option && !is_marked { "optional " } else { "" };
            let (path, words) = (below(path, &field.name), self.words(&field.ty));
            self.add(field, path.clone(), format!("{optional}{words}"));
            if !is_spread(field) {
                self.inside(&field.ty, &path, depth + 1);
            }
        }
    }

    fn add(&mut self, field: &Field, path: String, type_name: String) {
        let types = &self.declaration.types;
        let innermost = std::iter::successors(Some(types.present(&field.ty).0), |ty| match ty {
            Type::List(item) | Type::Map(_, item) => Some(types.present(item).0),
            _ => None,
        });
        let (variants, has_data) = match innermost.take(MAX_DEPTH).last() {
            Some(Type::Enum { variants, .. }) => (Arc::clone(variants), false),
            Some(Type::Union(at)) => (Arc::clone(&types.unions[*at].names), true),
            _ => Default::default(),
        };
        let (description, conditions) = (field.description.clone(), self.conditions.clone());
        self.bytes += description.len();
        self.bytes += conditions.iter().map(|(path, name)| path.len() + name.len()).sum::<usize>();
        let Field { required, is_volatile, shrink, .. } = *field;
        let shrink_order = shrink.map(|shrink| shrink.order);
        let info = FieldInfo {
            path,
            type_name,
            description,
            required,
            is_volatile,
            shrink_order,
            conditions,
            variants,
            has_data,
        };
        self.fields.push(info);
    }
}
