//! Reading `#[serde(..)]`. serde's own derive reports the mistakes in it, so none is reported here.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::{Attribute, LitStr, Meta};

use crate::attributes::entries::{Rest, entries};

/// One entry, as it applies to serializing.
#[derive(Clone)]
pub struct SerdeAttribute {
    pub key: Ident,
    /// The string in `key = "…"` or `key(serialize = "…")`.
    pub literal: Option<LitStr>,
    /// Its position among the entries of the type itself, if it is one of those.
    pub position_on_type: Option<usize>,
}

impl SerdeAttribute {
    pub fn text(&self) -> String {
        self.literal.as_ref().map(LitStr::value).unwrap_or_default()
    }

    /// The code in its string, such as a function's path.
    pub fn code(&self) -> TokenStream {
        self.literal.as_ref().and_then(|literal| literal.parse().ok()).unwrap_or_default()
    }
}

/// The entries on one item.
pub struct SerdeAttributes(Vec<SerdeAttribute>);

impl SerdeAttributes {
    pub fn read(attributes: &[Attribute]) -> Self {
        let lists = attributes.iter().filter_map(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("serde") => Some(list.tokens.clone()),
            _ => None,
        });
        Self(lists.flat_map(read_list).collect())
    }

    pub fn read_on_type(attributes: &[Attribute]) -> Self {
        let mut read = Self::read(attributes);
        for (position, attribute) in read.0.iter_mut().enumerate() {
            attribute.position_on_type = Some(position);
        }
        read
    }

    /// The first entry that has one of these keys.
    pub fn get(&self, keys: &[&str]) -> Option<&SerdeAttribute> {
        self.0.iter().find(|attribute| keys.iter().any(|key| attribute.key == key))
    }
}

fn read_list(list: TokenStream) -> Vec<SerdeAttribute> {
    let read = |entry: Vec<TokenTree>| {
        let [TokenTree::Ident(key), rest @ ..] = &entry[..] else { return None };
        let literal = match Rest::of(rest) {
            Rest::Nothing => None,
            Rest::Value(value) => Some(syn::parse2(value).ok()?),
            Rest::List(list) => {
                read_list(list).into_iter().find(|side| side.key == "serialize")?.literal
            }
            Rest::Other => return None,
        };
        Some(SerdeAttribute { key: key.clone(), literal, position_on_type: None })
    };
    entries(list).into_iter().filter_map(read).collect()
}
