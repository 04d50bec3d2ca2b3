//! `reply = Type`: the field `reply_format`, and the methods that read a reply.

use proc_macro2::{Ident, Span, TokenStream};
use prompt_core::types::shape::{InJson, Required};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Member, Type};

use super::tokens::located_at;
use crate::attributes::Settings;
use crate::errors::Errors;
use crate::model::{Field, Source};

const FIELD: &str = "reply_format";

pub struct Reply {
    /// `None` if it has a mistake. The template can still read the field.
    ty: Option<Type>,
    is_native: bool,
}

impl Reply {
    pub fn read(settings: &Settings, errors: &mut Errors) -> Option<Self> {
        let Some(key) = settings.key("reply") else {
            let help = "add `reply = Type`, with the type that the model is to write";
            errors.at(settings.key("native_reply")?, "`native_reply` needs a `reply`", help);
            return None;
        };
        if !cfg!(feature = "reply") {
            let help = "add `features = [\"reply\"]` to typed-prompt in Cargo.toml";
            errors.at(key, "`reply` needs a feature that is off", help);
        }
        let ty = settings.tokens("reply").filter(|_| cfg!(feature = "reply")).and_then(|tokens| {
            let help = "name it without quotes: `reply = Verdict`";
            let report = |_| errors.at(tokens, "`reply` takes a type", help);
            syn::parse2(tokens.clone()).map_err(report).ok()
        });
        Some(Self { ty, is_native: settings.has("native_reply") })
    }

    /// Adds `reply_format`, as a computed field whose method is generated.
    pub fn add_field(&self, fields: &mut Vec<Field<'_>>, errors: &mut Errors) {
        let field = Field {
            member: Member::Named(Ident::new("__reply_format", Span::call_site())),
            description: "Tells the model how to write its reply.".to_owned(),
            required: if self.is_native { Required::No } else { Required::Somewhere },
            in_json: InJson::Never,
            ..Field::new(FIELD.to_owned(), Span::call_site(), Source::Computed)
        };
        match fields.iter().find(|other| other.key == field.key) {
            None => fields.push(field),
            Some(other) => {
                let message = format!("`reply` already gives this prompt the field `{FIELD}`");
                errors.at(&other.member, message, "remove this one, or rename it");
            }
        }
    }

    /// The `reply` of the prompt's `Spec`.
    pub fn spec(&self) -> Option<TokenStream> {
        self.ty.as_ref().map(|ty| quote!(__tp::describe_reply::<#ty>))
    }

    pub fn methods(&self, input: &DeriveInput) -> TokenStream {
        let (ident, (parameters, arguments, bounds)) =
            (&input.ident, input.generics.split_for_impl());
        let visibility = &input.vis;
        let format = self.ty.as_ref().map_or(quote!(""), |_| quote!(Self::reply_schema().format()));
        let typed = self.ty.as_ref().map(|ty| {
            let schema = quote_spanned!(located_at(ty.span())=> __tp::reply::ReplySchema::of::<#ty>());
            quote! {
                /// Reads a model's reply to this prompt.
                ///
                /// # Errors
                /// Where data could be lost or invented. The error has feedback for the model.
                #visibility fn parse_reply(text: &::core::primitive::str) -> ::core::result::Result<__tp::reply::Reply<#ty>, __tp::reply::ReplyError> {
                    __tp::reply::parse::<#ty>(text)
                }

                /// The schema of its reply, which gives each provider's structured-output setting.
                #[must_use]
                #visibility fn reply_schema() -> &'static __tp::reply::ReplySchema {
                    #schema
                }
            }
        });
        quote! {
            impl #parameters #ident #arguments #bounds {
                #typed

                fn __reply_format(&self) -> &'static ::core::primitive::str {
                    #format
                }
            }
        }
    }
}
