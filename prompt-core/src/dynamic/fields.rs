//! A prompt's fields, listed for people.

use super::{Declaration, Type};

/// A list of fields stops at this many, which only types that share parts many times over reach.
const MOST_LISTED: usize = 10_000;
const DEEPEST: usize = 64;

/// One field of a prompt, at any depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    path: String,
    type_name: String,
    description: String,
    required: bool,
}

impl FieldInfo {
    /// Where it is: `goal`, `task.title`, `tasks[].title` for the items of a list or the values of
    /// a map, `pair[0].name` in a tuple.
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
        self.required
    }
}

struct Listing<'d> {
    declaration: &'d Declaration,
    fields: Vec<FieldInfo>,
    /// The definitions on the way here. One that recurs is not entered again.
    open: Vec<usize>,
    visits: usize,
}

impl Declaration {
    /// The fields in the order of their declaration, each followed by those inside it.
    pub fn fields(&self) -> Vec<FieldInfo> {
        let mut listing =
            Listing { declaration: self, fields: Vec::new(), open: Vec::new(), visits: 0 };
        listing.inside(&Type::Struct(0), "", 0);
        listing.fields
    }

    /// A type in words. Below a few levels, `…` stands for the rest.
    pub(super) fn in_words(&self, ty: &Type, depth: usize) -> String {
        let inner = |ty| self.in_words(ty, depth + 1);
        match self.unwrapped(ty) {
            Type::Tuple(_) if depth > 2 => "…".to_owned(),
            _ if depth > 6 => "…".to_owned(),
            Type::Bool => "boolean".to_owned(),
            Type::Int => "integer".to_owned(),
            Type::Float => "float".to_owned(),
            Type::Text => "text".to_owned(),
            Type::Json => "JSON".to_owned(),
            Type::Untrusted => "untrusted text".to_owned(),
            Type::Enum { is_role: true, .. } => "role".to_owned(),
            Type::Enum { variants, .. } => format!("one of {}", variants.join(", ")),
            Type::Optional(ty) => format!("optional {}", inner(ty)),
            Type::List(ty) => format!("list of {}", inner(ty)),
            Type::Map(ty) => format!("map of {}", inner(ty)),
            Type::Tuple(parts) => {
                format!("({})", Vec::from_iter(parts.iter().map(inner)).join("; "))
            }
            Type::Struct(_) | Type::Newtype(_) => "struct".to_owned(),
            Type::Prompt(at) => {
                let nested = &self.nested[*at];
                format!(
                    "the prompt {}{}",
                    nested.name,
                    if nested.holds_untrusted { ", with untrusted text" } else { "" }
                )
            }
        }
    }
}

impl Listing<'_> {
    fn inside(&mut self, ty: &Type, path: &str, depth: usize) {
        self.visits += 1;
        if depth > DEEPEST || self.visits > 4 * MOST_LISTED {
            return;
        }
        match *ty {
            Type::Optional(ref inner) => self.inside(inner, path, depth + 1),
            Type::List(ref item) | Type::Map(ref item) => {
                self.inside(item, &format!("{path}[]"), depth + 1)
            }
            Type::Tuple(ref parts) => {
                parts
                    .iter()
                    .enumerate()
                    .for_each(|(at, part)| self.inside(part, &format!("{path}[{at}]"), depth + 1));
            }
            Type::Struct(at) | Type::Newtype(at) if !self.open.contains(&at) => {
                self.open.push(at);
                for field in &self.declaration.definitions[at].fields {
                    if matches!(ty, Type::Newtype(_)) {
                        self.inside(&field.ty, path, depth + 1);
                    } else if self.fields.len() < MOST_LISTED {
                        let path = format!(
                            "{path}{}{}",
                            if path.is_empty() { "" } else { "." },
                            field.name
                        );
                        let (type_name, description) =
                            (self.declaration.in_words(&field.ty, 0), field.description.clone());
                        self.fields.push(FieldInfo {
                            path: path.clone(),
                            type_name,
                            description,
                            required: field.required,
                        });
                        self.inside(&field.ty, &path, depth + 1);
                    }
                }
                self.open.pop();
            }
            _ => {}
        }
    }
}
