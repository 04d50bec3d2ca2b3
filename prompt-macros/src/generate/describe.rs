//! The constants that describe a struct or a variant to the check.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use prompt_core::types::shape::{Shrink, Spread};
use quote::{ToTokens, quote, quote_spanned};
use syn::DeriveInput;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::tokens::{located_at, option, variant_name};
use super::{read, types};
use crate::attributes::description;
use crate::errors::with_help;
use crate::model::Field;

/// Writes the definitions of one derived type.
pub struct Describer<'i> {
    input: &'i DeriveInput,
    /// With the module and the line, this tells the next definition from all others.
    next_id: u64,
    /// The statements that check a generic type, which can run only for an instance of it.
    pub instance_checks: TokenStream,
}

impl<'i> Describer<'i> {
    pub fn new(input: &'i DeriveInput) -> Self {
        let mut hasher = DefaultHasher::new();
        input.to_token_stream().to_string().hash(&mut hasher);
        Self { input, next_id: hasher.finish(), instance_checks: TokenStream::new() }
    }

    /// The `Link` to the struct's own definition. `spec` is set for a prompt.
    pub fn structure(&mut self, fields: &[Field<'_>], spec: Option<TokenStream>) -> TokenStream {
        let (name, about) = (self.input.ident.unraw().to_string(), description(&self.input.attrs));
        let described = Vec::from_iter(fields.iter().map(|field| self.field(field)));
        self.link(&name, &about, &described, fields, spec)
    }

    /// A `Field`.
    pub fn field(&self, field: &Field<'_>) -> TokenStream {
        let Field { name, key, description, is_volatile, .. } = field;
        let (required, spread, in_json) =
            (variant_name(field.required), variant_name(field.spread), variant_name(field.in_json));
        let example = option(field.example.as_ref().map(|example| &example.1));
        let shape = read::shape(field, self.input);
        let shrink = option(field.shrink.map(|Shrink { keep, order, min, step }| {
            let keep = option(keep.map(variant_name).map(|keep| quote!(__tp::Keep::#keep)));
            quote!(__tp::Shrink { keep: #keep, order: #order, min: #min, step: #step })
        }));
        quote! {
            __tp::Field {
                name: #name,
                key: #key,
                description: #description,
                required: __tp::Required::#required,
                spread: __tp::Spread::#spread,
                in_json: __tp::InJson::#in_json,
                is_volatile: #is_volatile,
                shrink: #shrink,
                example: #example,
                shape: #shape,
            }
        }
    }

    /// The `Link` to a definition of the `described` fields. `checked` are the first of those, as
    /// far as the user declared them.
    pub fn link(
        &mut self,
        name: &str,
        description: &str,
        described: &[TokenStream],
        checked: &[Field<'_>],
        spec: Option<TokenStream>,
    ) -> TokenStream {
        let spec = option(spec);
        let definition = quote! {
            __tp::Definition { name: #name, description: #description, fields: &[#(#described),*], prompt: #spec }
        };
        if types::is_generic(self.input) {
            let link = quote!(__tp::Link::new(__tp::Link::ANONYMOUS, const { &#definition }));
            let checks = flatten_checks(checked, &link);
            self.instance_checks.extend(quote!(#(const { #checks };)*));
            return link;
        }
        let id = self.next_id;
        self.next_id = id.wrapping_add(1 << 32);
        let link = quote! {
            __tp::Link::new(__tp::type_id(::core::module_path!(), ::core::line!(), #id), &__DEFINITION)
        };
        let checks = example_checks(checked).chain(flatten_checks(checked, &link));
        quote!({
            static __DEFINITION: __tp::Definition<'static> = #definition;
            #(const _: () = #checks;)*
            #link
        })
    }
}

fn example_checks(fields: &[Field<'_>]) -> impl Iterator<Item = TokenStream> {
    const HELP: &str = "write a literal of the field's type, or a variant's name in quotes; for a \
        struct, put examples on its fields";
    fields.iter().enumerate().filter_map(|(index, field)| {
        let (written, example) = field.example.as_ref()?;
        let message = format!("the example does not fit the type of `{}`", field.name);
        let message = with_help(message, HELP);
        let fail = quote_spanned!(located_at(written.span())=> __tp::fail(#message));
        Some(
            quote!(if !__tp::example_fits(&#example, &__DEFINITION.fields[#index].shape) { #fail }),
        )
    })
}

fn flatten_checks(fields: &[Field<'_>], link: &TokenStream) -> impl Iterator<Item = TokenStream> {
    let flattened = fields.iter().enumerate().filter(|(_, field)| field.spread == Spread::Flatten);
    flattened.map(move |(index, field)| {
        let (span, by_serde) = (located_at(field.member.span()), field.is_flattened_by_serde);
        quote_spanned!(span=> __tp::check_flattened(#link, #index, #by_serde))
    })
}
