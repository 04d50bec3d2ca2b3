//! What both derives write for fields: their description, and reading them by index.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics, Type, parse_quote};

use super::types::{self, Layer};
use super::{located_at, option};
use crate::attributes::description;
use crate::errors::with_help;
use crate::model::{Field, Reading};

/// The adapter that reads a field.
fn adapter(field: &Field<'_>) -> TokenStream {
    fn through(ty: &Type, leaf: TokenStream, span: Span) -> TokenStream {
        let Some((layer, inner)) = types::peel(ty) else { return leaf };
        let inner = through(inner, leaf, span);
        match layer {
            Layer::Option => quote_spanned!(span=> __tp::InOption<#inner>),
            Layer::Pointer => quote_spanned!(span=> __tp::InPointer<#inner>),
            Layer::List => quote_spanned!(span=> __tp::InList<#inner>),
            Layer::Vec => quote_spanned!(span=> __tp::InPointer<__tp::InList<#inner>>),
        }
    }
    let span = located_at(field.ty.span());
    match field.reading {
        Reading::Display => through(field.ty, quote_spanned!(span=> __tp::AsText), span),
        Reading::Json => through(field.ty, quote_spanned!(span=> __tp::AsJson), span),
        Reading::Itself | Reading::Broken => quote!(__tp::AsItself),
    }
}

/// The expression that reads a field. This is the one place where an unreadable type is an error.
pub fn read(field: &Field<'_>) -> TokenStream {
    let (member, ty, adapter) = (&field.member, field.ty, adapter(field));
    match field.reading {
        Reading::Broken => quote!({ let _ = &self.#member; __tp::Value::Absent }),
        Reading::Itself => {
            quote!(<#ty as __tp::PromptData>::prompt_value(&self.#member, __scratch))
        }
        _ => quote!(<#adapter as __tp::Adapter<#ty>>::read(&self.#member, __scratch)),
    }
}

fn shape(field: &Field<'_>, input: &DeriveInput) -> TokenStream {
    let (ty, adapter) = (field.ty.to_token_stream(), adapter(field));
    let ty = if types::is_generic(input) { ty } else { types::outside_impl(ty, input) };
    match field.reading {
        Reading::Broken => quote!(__tp::Shape::Unknown),
        _ => quote!(__tp::ShapeOf::<#adapter, #ty>::SHAPE),
    }
}

/// The items that describe the fields, and an expression for the `Link` to them.
pub fn describe(
    input: &DeriveInput,
    fields: &[Field<'_>],
    is_prompt: bool,
) -> (TokenStream, TokenStream) {
    let (name, about) = (input.ident.unraw().to_string(), description(&input.attrs));
    let described = fields.iter().map(|field| {
        let Field { name, key, description, required, .. } = field;
        let required = super::variant_name(required);
        let (example, shape) = (option(field.example.as_ref().map(|example| &example.1)), shape(field, input));
        quote!(__tp::Field { name: #name, key: #key, description: #description, required: __tp::Required::#required, spread: __tp::Spread::No, in_json: __tp::InJson::Always, example: #example, shape: #shape })
    });
    let own_type = types::static_self(input);
    let prompt = option(is_prompt.then(|| quote!(<#own_type as __tp::Prompt>::__SPEC)));
    let definition = quote!(__tp::Definition { name: #name, description: #about, fields: &[#(#described),*], prompt: #prompt });
    let fallback = quote!(
        use __tp::UnknownShape as _;
    );
    if types::is_generic(input) {
        return (fallback, quote!(__tp::Link::new(__tp::Link::ANONYMOUS, const { &#definition })));
    }
    let (examples, digest) = (check_examples(fields), digest(input));
    let items = quote! {
        #fallback
        static __DEFINITION: __tp::Definition<'static> = #definition;
        const __LINK: __tp::Link<'static> =
            __tp::Link::new(__tp::type_id(::core::module_path!(), ::core::line!(), #digest), &__DEFINITION);
        #examples
    };
    (items, quote!(__LINK))
}

/// With the module and the line, this tells one type from another.
fn digest(input: &DeriveInput) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.to_token_stream().to_string().hash(&mut hasher);
    hasher.finish()
}

fn check_examples(fields: &[Field<'_>]) -> TokenStream {
    let checks = fields.iter().enumerate().filter_map(|(index, field)| {
        let (written, example) = field.example.as_ref()?;
        let message = with_help(
            format!("the example does not fit the type of `{}`", field.name),
            "write a literal of the field's type, or a variant's name in quotes; for a struct, put examples on its fields",
        );
        let fail = quote_spanned!(located_at(written.span())=> __tp::fail(#message));
        Some(quote!(const _: () = if !__tp::example_fits(&#example, &__DEFINITION.fields[#index].shape) { #fail };))
    });
    checks.collect()
}

/// The type's generics, with a bound for each field that depends on a type parameter.
pub fn bounded(input: &DeriveInput, fields: &[Field<'_>]) -> Generics {
    let mut generics = input.generics.clone();
    let is_parameter =
        |name: &syn::Ident| input.generics.type_params().any(|param| param.ident == *name);
    for field in
        fields.iter().filter(|field| types::mentions(field.ty.to_token_stream(), &is_parameter))
    {
        let core = types::core_of(field.ty);
        generics.make_where_clause().predicates.push(match field.reading {
            Reading::Itself => parse_quote!(#core: __tp::PromptData),
            Reading::Display => parse_quote!(#core: ::core::fmt::Display),
            Reading::Json => parse_quote!(__tp::AsJson: __tp::Adapter<#core>),
            Reading::Broken => continue,
        });
    }
    generics
}

pub fn record_impl(input: &DeriveInput, generics: &Generics, fields: &[Field<'_>]) -> TokenStream {
    let (ident, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    let (names, indices, reads) =
        (fields.iter().map(|field| &field.name), 0..fields.len(), fields.iter().map(read));
    quote! {
        #[automatically_derived]
        impl #parameters __tp::Record for #ident #arguments #bounds {
            fn names(&self) -> &[&::core::primitive::str] {
                &[#(#names),*]
            }

            #[inline]
            fn field<'__v>(&'__v self, __index: ::core::primitive::usize, __scratch: &'__v __tp::Scratch) -> __tp::Value<'__v> {
                match __index {
                    #(#indices => #reads,)*
                    _ => __tp::Value::Absent,
                }
            }
        }
    }
}

pub fn data_impl(
    input: &DeriveInput,
    generics: &Generics,
    shape: &TokenStream,
    value: &TokenStream,
) -> TokenStream {
    let (ident, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    quote! {
        #[automatically_derived]
        impl #parameters __tp::PromptData for #ident #arguments #bounds {
            const SHAPE: __tp::Shape<'static> = #shape;

            #[inline]
            fn prompt_value<'__v>(&'__v self, __scratch: &'__v __tp::Scratch) -> __tp::Value<'__v> {
                #value
            }
        }
    }
}
