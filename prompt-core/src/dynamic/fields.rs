//! A prompt's fields, listed for people.

use super::declaration::Declaration;
use super::model::Type;

/// Types that share parts can describe far more fields than they declare, so the list is bounded.
const MAX_FIELDS: usize = 10_000;
const MAX_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 64;
const MAX_TYPE_NAME_BYTES: usize = 64 << 10;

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
    bytes: usize,
}

impl Declaration {
    /// The fields in the order of their declaration, each followed by those inside it.
    pub fn fields(&self) -> Vec<FieldInfo> {
        let mut listing = Listing {
            declaration: self,
            fields: Vec::new(),
            open: Vec::new(),
            visits: 0,
            bytes: 0,
        };
        listing.inside(&Type::Struct(0), "", 0);
        listing.fields
    }

    /// A type in words. Below a few levels, and after many words, `…` stands for the rest.
    pub(super) fn in_words(&self, ty: &Type) -> String {
        let mut words = String::new();
        self.write_words(ty, 0, &mut words);
        if words.len() > MAX_TYPE_NAME_BYTES {
            words.truncate(words.floor_char_boundary(MAX_TYPE_NAME_BYTES));
            words.push('…');
        }
        words
    }

    fn write_words(&self, ty: &Type, depth: usize, out: &mut String) {
        let (word, inner) = match self.unwrapped(ty) {
            Type::Tuple(_) if depth > 2 => ("…", None),
            _ if depth > 6 => ("…", None),
            Type::Bool => ("boolean", None),
            Type::Int => ("integer", None),
            Type::Float => ("float", None),
            Type::Text => ("text", None),
            Type::Json => ("JSON", None),
            Type::Untrusted(_) => ("untrusted text", None),
            Type::Enum { is_role: true, .. } => ("role", None),
            Type::Struct(_) | Type::Newtype(_) => ("struct", None),
            Type::Optional(ty) => ("optional ", Some(ty)),
            Type::List(ty) => ("list of ", Some(ty)),
            Type::Map(ty) => ("map of ", Some(ty)),
            Type::Enum { variants, .. } => {
                return out.push_str(&one_of(variants));
            }
            Type::Tuple(parts) => {
                out.push('(');
                write_each(parts, "; ", out, |part, out| self.write_words(part, depth + 1, out));
                (")", None)
            }
            Type::Prompt(at) => {
                let nested = &self.nested[*at];
                out.extend(["the prompt ", &nested.name]);
                (if nested.holds_untrusted { ", with untrusted text" } else { "" }, None)
            }
        };
        out.push_str(word);
        if let Some(inner) = inner {
            self.write_words(inner, depth + 1, out);
        }
    }
}

pub(super) fn one_of(variants: &[String]) -> String {
    let mut words = "one of ".to_owned();
    write_each(variants, ", ", &mut words, |name, out| out.push_str(name));
    words
}

fn write_each<T>(items: &[T], separator: &str, out: &mut String, write: impl Fn(&T, &mut String)) {
    for (at, item) in items.iter().enumerate() {
        if out.len() > MAX_TYPE_NAME_BYTES {
            return out.push('…');
        }
        out.push_str(if at == 0 { "" } else { separator });
        write(item, out);
    }
}

impl Listing<'_> {
    fn is_full(&self) -> bool {
        self.visits > 4 * MAX_FIELDS || self.bytes > MAX_BYTES
    }

    fn inside(&mut self, ty: &Type, path: &str, depth: usize) {
        self.visits += 1;
        self.bytes += path.len();
        if depth > MAX_DEPTH || self.is_full() {
            return;
        }
        match *ty {
            Type::Optional(ref inner) => self.inside(inner, path, depth + 1),
            Type::List(ref item) | Type::Map(ref item) => {
                self.inside(item, &format!("{path}[]"), depth + 1)
            }
            Type::Tuple(ref parts) => {
                for (at, part) in parts.iter().enumerate() {
                    if !self.is_full() {
                        self.inside(part, &format!("{path}[{at}]"), depth + 1);
                    }
                }
            }
            Type::Struct(at) | Type::Newtype(at) if !self.open.contains(&at) => {
                self.open.push(at);
                for field in &self.declaration.definitions[at].fields {
                    if matches!(ty, Type::Newtype(_)) {
                        self.inside(&field.ty, path, depth + 1);
                    } else if self.fields.len() < MAX_FIELDS && self.bytes <= MAX_BYTES {
                        let path = format!(
                            "{path}{}{}",
                            if path.is_empty() { "" } else { "." },
                            field.name
                        );
                        let (type_name, description) =
                            (self.declaration.in_words(&field.ty), field.description.clone());
                        self.bytes += type_name.len() + description.len();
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
