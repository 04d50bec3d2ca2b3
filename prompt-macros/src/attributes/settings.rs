//! The settings in an item's `#[prompt(..)]` attributes.

use std::ops::RangeInclusive;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, LitBool, LitInt, LitStr, Meta, Path};

use crate::attributes::entries::{Rest, entries};
use crate::attributes::keys::{Key, Place, Takes};
use crate::errors::{Errors, one_of};

struct Setting {
    key: &'static Key,
    written: Ident,
    /// Empty for a flag, and for a value whose mistake is already reported.
    value: TokenStream,
}

/// The valid settings on one item.
pub struct Settings(Vec<Setting>);

impl Settings {
    pub fn read(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Self {
        let mut settings = Self(Vec::new());
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("prompt")) {
            let Meta::List(list) = &attribute.meta else {
                errors.at(
                    attribute,
                    "`prompt` takes its settings in parentheses",
                    "write `#[prompt(key = value)]`",
                );
                continue;
            };
            for entry in entries(list.tokens.clone()) {
                settings.add(&entry, place, errors);
            }
        }
        settings
    }

    /// Reads settings that are not inside `#[prompt(..)]`.
    pub fn from_list(list: TokenStream, place: Place, errors: &mut Errors) -> Self {
        let mut settings = Self(Vec::new());
        for entry in entries(list) {
            settings.add(&entry, place, errors);
        }
        settings
    }

    fn add(&mut self, entry: &[TokenTree], place: Place, errors: &mut Errors) {
        let whole = TokenStream::from_iter(entry.iter().cloned());
        let [TokenTree::Ident(written), rest @ ..] = entry else {
            let help = format!("start with one of {}", one_of(place.keys()));
            return errors.at(whole, "expected the name of a setting", help);
        };
        let Some(key) = Key::find(written, place, errors) else { return };
        if self.has(key.name) && key.name != "variant" {
            return errors.at(written, format!("`{}` is given twice", key.name), "remove one");
        }
        let value = match (key.takes, Rest::of(rest)) {
            (Takes::Nothing | Takes::OptionalValue(_) | Takes::OptionalList(_), Rest::Nothing) => {
                Ok(TokenStream::new())
            }
            (Takes::Value(_) | Takes::OptionalValue(_), Rest::Value(value))
            | (Takes::List(_) | Takes::OptionalList(_), Rest::List(value)) => Ok(value),
            (Takes::Nothing, _) => Err("takes no value"),
            (Takes::Value(_) | Takes::OptionalValue(_), _) => Err("needs a value"),
            (Takes::List(_), _) if key.name == "computed" => Err("takes names in parentheses"),
            (Takes::List(_) | Takes::OptionalList(_), _) => {
                Err("takes its settings in parentheses")
            }
        };
        let report = |fault| errors.at(whole, format!("`{}` {fault}", key.name), key.usage());
        let value = value.map_err(report).unwrap_or_default();
        self.0.push(Setting { key, written: written.clone(), value });
    }

    fn find(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.key.name == name)
    }

    /// The key as it was written, if it is there.
    pub fn key(&self, name: &str) -> Option<&Ident> {
        self.find(name).map(|setting| &setting.written)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn tokens(&self, name: &str) -> Option<&TokenStream> {
        self.find(name).map(|setting| &setting.value).filter(|value| !value.is_empty())
    }

    /// Each use of a key that may be repeated, with its tokens.
    pub fn each(&self, name: &str) -> impl Iterator<Item = (&Ident, &TokenStream)> {
        let named = self.0.iter().filter(move |setting| setting.key.name == name);
        named.map(|setting| (&setting.written, &setting.value))
    }

    pub fn string(&self, name: &str, errors: &mut Errors) -> Option<LitStr> {
        let (value, usage) = (self.tokens(name)?, self.find(name)?.key.usage());
        let literal = syn::parse2(value.clone());
        literal
            .map_err(|_| errors.at(value, format!("`{name}` takes a string literal"), usage))
            .ok()
    }

    pub fn choice<T: Copy>(
        &self,
        name: &str,
        choices: &[(&str, T)],
        errors: &mut Errors,
    ) -> Option<T> {
        let literal = self.string(name, errors)?;
        let written = literal.value();
        let found = choices.iter().find(|choice| choice.0 == written).map(|choice| choice.1);
        if found.is_none() {
            let quoted = Vec::from_iter(choices.iter().map(|choice| format!("{:?}", choice.0)));
            let help = format!("write {}", one_of(quoted.iter().map(String::as_str)));
            errors.at(literal, format!("`{name}` cannot be `{written}`"), help);
        }
        found
    }

    /// Reports `second` if `first` is there too.
    pub fn exclude(&self, first: &str, second: &str, help: &str, errors: &mut Errors) {
        if let Some(written) = self.key(second).filter(|_| self.has(first)) {
            errors.at(written, format!("`{second}` cannot be used with `{first}`"), help);
        }
    }

    /// `name` alone is `true`.
    pub fn boolean(&self, name: &str, errors: &mut Errors) -> Option<bool> {
        let usage = self.find(name)?.key.usage();
        let Some(value) = self.tokens(name) else { return Some(true) };
        let report = |_| errors.at(value, format!("`{name}` takes `true` or `false`"), usage);
        syn::parse2::<LitBool>(value.clone()).map_err(report).ok().map(|flag| flag.value)
    }

    pub fn integer(
        &self,
        name: &str,
        allowed: RangeInclusive<u32>,
        errors: &mut Errors,
    ) -> Option<u32> {
        let (value, usage) = (self.tokens(name)?, self.find(name)?.key.usage());
        let number = syn::parse2::<LitInt>(value.clone()).and_then(|int| int.base10_parse());
        let number = number.ok().filter(|number| allowed.contains(number));
        if number.is_none() {
            let (least, most) = allowed.into_inner();
            errors.at(value, format!("`{name}` takes an integer from {least} to {most}"), usage);
        }
        number
    }

    /// A path, bare or in quotes as serde takes it.
    pub fn path(&self, name: &str, help: &str, errors: &mut Errors) -> Option<Path> {
        let value = self.tokens(name)?;
        let path = match syn::parse2::<LitStr>(value.clone()) {
            Ok(quoted) => quoted.parse(),
            Err(_) => syn::parse2(value.clone()),
        };
        path.map_err(|_| errors.at(value, format!("`{name}` takes a path"), help)).ok()
    }

    /// The path of the `typed-prompt` crate.
    pub fn crate_path(&self, errors: &mut Errors) -> TokenStream {
        let help = "write the name that you depend on typed-prompt by: `crate = my_name`";
        let path = self.path("crate", help, errors);
        path.map_or_else(|| quote::quote!(::typed_prompt), ToTokens::into_token_stream)
    }
}
