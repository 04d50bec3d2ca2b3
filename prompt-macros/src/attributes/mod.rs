//! Reading `#[prompt(..)]`: which keys go where, and what each takes.

mod example;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use prompt_core::base::names::nearest;
use quote::ToTokens;
use syn::{Attribute, Expr, Lit, LitStr, Meta};

use crate::errors::{Errors, one_of};
pub use example::example;

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Prompt,
    PromptField,
    Data,
    DataField,
    NewtypeField,
    Enum,
    Variant,
}

struct Key {
    name: &'static str,
    /// How it is written, if it takes a value.
    sample: Option<&'static str>,
    places: &'static [Place],
    /// Its places, in words.
    goes_on: &'static str,
}

const KEYS: [Key; 17] = {
    use Place::{Data, DataField, Enum, NewtypeField, Prompt, PromptField, Variant};
    const fn key(
        name: &'static str,
        sample: Option<&'static str>,
        (places, goes_on): (&'static [Place], &'static str),
    ) -> Key {
        Key { name, sample, places, goes_on }
    }
    let prompt = (&[Prompt] as &[Place], "a struct that derives `Prompt`");
    let field = (&[PromptField, DataField, NewtypeField] as &[Place], "a field");
    [
        key("path", Some("\"prompts/plan.tmpl\""), prompt),
        key("source", Some("\"Hello, <<.Name>>\""), prompt),
        key("name", Some("\"plan\""), prompt),
        key("group", Some("\"Agents\""), prompt),
        key("syntax", Some("\"go\""), prompt),
        key("trim_blocks", None, prompt),
        key("trim", None, prompt),
        key("overrides", Some("\"operator\""), prompt),
        key("allow_unused", None, (&[Prompt, PromptField], "a `Prompt`, or one of its own fields")),
        key("required", None, (&[PromptField], "one of a `Prompt`'s own fields")),
        key("skip", None, field),
        key("display", None, field),
        key("json", None, field),
        key("example", Some("\"some text\""), field),
        key(
            "rename",
            Some("\"other_name\""),
            (&[PromptField, DataField, Variant], "a named field or a variant"),
        ),
        key("rename_all", Some("\"snake_case\""), (&[Enum], "an enum")),
        key("crate", Some("my_name::for_typed_prompt"), (&[Prompt, Data, Enum], "the type")),
    ]
};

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
            let tokens = Vec::from_iter(list.tokens.clone());
            for entry in
                tokens.split(|token| is_punct(token, ',')).filter(|entry| !entry.is_empty())
            {
                settings.add(entry, place, errors);
            }
        }
        settings
    }

    fn add(&mut self, entry: &[TokenTree], place: Place, errors: &mut Errors) {
        let whole = TokenStream::from_iter(entry.iter().cloned());
        let (written, rest) = match entry {
            [TokenTree::Ident(written), rest @ ..] => (written, rest),
            // What `macro_rules!` passes as `$setting:meta`.
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                return self.add(&Vec::from_iter(group.stream()), place, errors);
            }
            _ => {
                let help = format!("start with one of {}", one_of(keys_for(place)));
                return errors.at(whole, "expected the name of a setting", help);
            }
        };
        let Some(key) = find_key(written, place, errors) else { return };
        if self.find(key.name).is_some() {
            return errors.at(written, format!("`{}` is given twice", key.name), "remove one");
        }
        let mut value = TokenStream::new();
        match (key.sample, rest) {
            (None, []) => {}
            (None, _) => errors.at(
                whole,
                format!("`{}` takes no value", key.name),
                format!("write `{}` alone, or leave it out", key.name),
            ),
            (Some(_), [equals, tokens @ ..]) if is_punct(equals, '=') && !tokens.is_empty() => {
                value.extend(tokens.iter().cloned())
            }
            (Some(_), _) => errors.at(whole, format!("`{}` needs a value", key.name), key.usage()),
        }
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

    /// The path of the `typed-prompt` crate.
    pub fn crate_path(&self, errors: &mut Errors) -> TokenStream {
        let path = self.tokens("crate").and_then(|value| {
            let path = match syn::parse2::<LitStr>(value.clone()) {
                Ok(quoted) => quoted.parse::<syn::Path>(),
                Err(_) => syn::parse2(value.clone()),
            };
            let help = "write the name that you depend on typed-prompt by: `crate = my_name`";
            path.map_err(|_| errors.at(value, "`crate` takes a path", help)).ok()
        });
        path.map_or_else(|| quote::quote!(::typed_prompt), ToTokens::into_token_stream)
    }
}

impl Key {
    fn usage(&self) -> String {
        format!("write it as `{} = {}`", self.name, self.sample.unwrap_or_default())
    }
}

fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}

fn keys_for(place: Place) -> impl Iterator<Item = &'static str> {
    KEYS.iter().filter(move |key| key.places.contains(&place)).map(|key| key.name)
}

/// A misspelled key is reported and then read as meant, so that its absence causes no more errors.
fn find_key(written: &Ident, place: Place, errors: &mut Errors) -> Option<&'static Key> {
    let named = |name: &str| KEYS.iter().find(|key| key.name == name);
    let name = written.to_string();
    if let Some(key) = named(&name) {
        if !key.places.contains(&place) {
            errors.at(
                written,
                format!("`{name}` cannot be used here"),
                format!("it goes on {}", key.goes_on),
            );
            return None;
        }
        return Some(key);
    }
    let near = nearest(&name, keys_for(place));
    let help = match near {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("here you can write {}", one_of(keys_for(place))),
    };
    errors.at(written, format!("there is no setting `{name}`"), help);
    named(near?)
}

/// The doc comment, without the space after each `///`.
pub fn description(attributes: &[Attribute]) -> String {
    let texts = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(literal) => {
                if let Lit::Str(text) = &literal.lit {
                    Some(text.value())
                } else {
                    None
                }
            }
            _ => None,
        },
        _ => None,
    });
    let lines =
        Vec::from_iter(texts.map(|text| text.strip_prefix(' ').unwrap_or(&text).to_owned()));
    lines.join("\n").trim().to_owned()
}
