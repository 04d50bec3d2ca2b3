//! Types in words.

use super::declaration::Declaration;
use super::model::Type;

const MAX_TYPE_NAME_BYTES: usize = 64 << 10;

impl Declaration {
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
        let (word, inner) = match self.types.unwrapped(ty) {
            Type::Tuple(_) if depth > 2 => ("…", None),
            _ if depth > 6 => ("…", None),
            Type::Bool => ("boolean", None),
            Type::Int => ("integer", None),
            Type::Float => ("float", None),
            Type::Text => ("text", None),
            Type::Messages => ("messages", None),
            Type::Media => ("media", None),
            Type::Json => ("JSON", None),
            Type::Untrusted(_) => ("untrusted text", None),
            Type::Enum { is_role: true, .. } => ("role", None),
            Type::Struct(_) | Type::Newtype(_) => ("struct", None),
            Type::Optional(ty) => ("optional ", Some(ty)),
            Type::List(ty) => ("list of ", Some(ty)),
            Type::Map(_, ty) => ("map of ", Some(ty)),
            Type::Enum { variants, .. } => return out.push_str(&one_of(variants)),
            Type::Union(at) => return out.push_str(&one_of(&self.types.unions[*at].names)),
            Type::Tuple(parts) => {
                out.push('(');
                write_each(parts, "; ", out, |part, out| self.write_words(part, depth + 1, out));
                (")", None)
            }
            Type::Prompt(at) => {
                let nested = &self.nested[*at];
                out.extend(["the prompt ", &nested.name]);
                (if nested.holds.untrusted { ", with untrusted text" } else { "" }, None)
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
