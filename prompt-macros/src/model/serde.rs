//! Whether a type follows serde's attributes, and the names that result.

use proc_macro2::Ident;

use crate::attributes::{SerdeAttribute, SerdeAttributes, Settings};
use crate::case::{CASES, Case};
use crate::errors::Errors;

/// A type's `serde` setting and its own serde attributes.
pub struct Serde {
    /// `None` if the type does not say.
    setting: Option<bool>,
    pub on_type: SerdeAttributes,
    /// The attributes that are not followed, although they would change what templates see.
    contradicted: Vec<SerdeAttribute>,
}

/// The `rename_all` settings that apply to some names.
#[derive(Default)]
pub struct Renaming {
    pub ours: Option<Case>,
    pub serdes: Option<SerdeAttribute>,
}

impl Serde {
    pub fn new(attributes: &[syn::Attribute], settings: &Settings, errors: &mut Errors) -> Self {
        let (setting, on_type) =
            (settings.boolean("serde", errors), SerdeAttributes::read_on_type(attributes));
        let mut serde = Self { setting, on_type, contradicted: Vec::new() };
        serde.refuse_on_type(&["into", "remote"], errors);
        serde
    }

    pub fn is_followed(&self) -> bool {
        self.setting == Some(true)
    }

    /// Passes on an attribute that changes what templates see, if the type follows serde.
    pub fn follow(&mut self, attribute: Option<&SerdeAttribute>) -> Option<SerdeAttribute> {
        if self.setting.is_none() {
            self.contradicted.extend(attribute.cloned());
        }
        attribute.filter(|_| self.is_followed()).cloned()
    }

    /// [`Serde::follow`], for an attribute of the type itself.
    pub fn follow_on_type(&mut self, keys: &[&str]) -> Option<SerdeAttribute> {
        self.follow(self.on_type.get(keys).cloned().as_ref())
    }

    /// Reports an attribute of the type that cannot be followed.
    pub fn refuse_on_type(&mut self, keys: &[&str], errors: &mut Errors) {
        let help = "write `#[prompt(serde = false)]` to show the type as it is declared; or mark \
            the field that holds it `#[prompt(json)]`";
        self.refuse(self.on_type.get(keys).cloned().as_ref(), help, errors);
    }

    /// Reports an attribute that cannot be followed, if the type follows serde.
    pub fn refuse(&mut self, attribute: Option<&SerdeAttribute>, help: &str, errors: &mut Errors) {
        if let Some(SerdeAttribute { key, .. }) = self.follow(attribute) {
            errors.at(&key, format!("`#[prompt(serde)]` cannot follow serde's `{key}` here"), help);
        }
    }

    /// The first attribute that templates contradict. The type's own come first in the source,
    /// although a `rename_all` among them is noticed only at the first name that it changes.
    pub fn first_contradicted(&self) -> Option<&Ident> {
        let position =
            |attribute: &&SerdeAttribute| attribute.position_on_type.unwrap_or(usize::MAX);
        self.contradicted.iter().min_by_key(position).map(|attribute| &attribute.key)
    }

    /// The name of a field or variant that has no `#[prompt(rename)]`. serde's `rename` goes before
    /// either `rename_all`, and our `rename_all` before serde's.
    pub fn name(
        &mut self,
        declared: &str,
        attributes: &SerdeAttributes,
        renaming: &Renaming,
        respell: fn(Case, &str) -> String,
    ) -> String {
        let ours =
            renaming.ours.map_or_else(|| declared.to_owned(), |case| respell(case, declared));
        let by_case = || {
            let attribute = renaming.serdes.as_ref().filter(|_| renaming.ours.is_none())?;
            let mut case = CASES.iter().find(|case| case.0 == attribute.text())?.1;
            case.is_ascii = true;
            Some((attribute, respell(case, declared)))
        };
        match attributes.get(&["rename"]).map(|rename| (rename, rename.text())).or_else(by_case) {
            Some((cause, name)) if name != ours && self.follow(Some(cause)).is_some() => name,
            _ => ours,
        }
    }
}
