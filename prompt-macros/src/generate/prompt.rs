//! `#[derive(Prompt)]`.

use std::path::Path;

use proc_macro2::TokenStream;
use prompt_core::base::limits::Limits;
use prompt_core::base::source::File;
use prompt_core::compile::{Analysis, Arena, Input, analyze};
use prompt_core::runtime::Structure;
use prompt_core::types::shape::{self, Shape};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Fields, GenericParam};

use super::describe::Describer;
use super::read::Owner;
use super::record::{self, RecordBodies};
use super::reply::Reply;
use super::shrink::shrinking;
use super::tokens::{enclose, option, serde_warning, variant_name};
use super::{check, render, types};
use crate::attributes::{Place, Settings};
use crate::errors::Errors;
use crate::model::{self, Field, Serde};
use crate::template::{self, Declaration, Template};

pub fn prompt(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let settings = Settings::read(&input.attrs, Place::Prompt, &mut errors);
    let mut declaration = template::declaration(input, &settings, &mut errors);
    let mut serde = Serde::new(&input.attrs, &settings, &mut errors);
    let reply = Reply::read(&settings, &mut errors);
    let items = match own_fields(input, &settings, &mut serde, &mut errors) {
        Some(mut fields) => {
            reply.iter().for_each(|reply| reply.add_field(&mut fields, &mut errors));
            let items = implement(input, &fields, &mut declaration, &mut errors);
            let methods = reply.as_ref().map(|reply| reply.methods(input));
            let spec = option(reply.and_then(|reply| reply.spec()));
            quote! {
                const __REPLY: __tp::Option<fn() -> (__tp::String, &'static ::core::primitive::str)> = #spec;
                #items #methods
            }
        }
        None => stub(input, &record_impl(input, &[], None, TokenStream::new())),
    };
    let read = declaration.templates.iter().flat_map(|template| &template.files.read);
    let (tracked, warning) = (read.map(|path| track(path)), serde_warning(&serde));
    enclose(input, &declaration.crate_path, &quote!(#items #warning #(#tracked)*), errors)
}

fn own_fields<'i>(
    input: &'i DeriveInput,
    settings: &Settings,
    serde: &mut Serde,
    errors: &mut Errors,
) -> Option<Vec<Field<'i>>> {
    let name = &input.ident;
    let declared = match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => &data.fields,
        _ => {
            let help = "make it a struct with named fields; for a type used inside a prompt, \
                derive `PromptData`";
            errors.at(name, format!("`{name}` has no named fields for a template to read"), help);
            return None;
        }
    };
    let fields = model::Structure::of_prompt(name, declared, settings, serde, errors);
    let parameter =
        input.generics.params.iter().find(|param| !matches!(param, GenericParam::Lifetime(_)));
    if let Some(parameter) = parameter {
        let help = "its template is checked against one set of types: use a concrete type, or \
            `&dyn Display` with `#[prompt(display)]`";
        errors.at(parameter, "a `Prompt` can have only lifetime parameters", help);
    }
    parameter.is_none().then_some(fields)
}

fn record_impl(
    input: &DeriveInput,
    fields: &[Field<'_>],
    functions: Option<&syn::Path>,
    mut methods: TokenStream,
) -> TokenStream {
    let functions = functions.iter();
    methods.extend(quote! {#(
        #[inline]
        fn call<'__v>(&'__v self, __index: ::core::primitive::usize, __arguments: &[__tp::Value<'__v>], __scratch: &'__v __tp::Scratch) -> __tp::Value<'__v> {
            <#functions as __tp::Functions>::__call(__index, __arguments, __scratch)
        }
    )*});
    RecordBodies::new(input, fields, Owner::Struct, false).implement(
        input,
        &input.generics,
        &methods,
    )
}

/// The compiler watches what `include_bytes!` reads, and drops an unused constant.
fn track(path: &Path) -> TokenStream {
    let text = path.to_string_lossy();
    let path = match path.is_absolute() {
        true => quote!(#text),
        false => quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #text)),
    };
    quote!(
        const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
    )
}

fn implement(
    input: &DeriveInput,
    fields: &[Field<'_>],
    declaration: &mut Declaration,
    errors: &mut Errors,
) -> TokenStream {
    let own_type = types::static_self(input);
    let link =
        Describer::new(input).structure(fields, Some(quote!(<#own_type as __tp::Prompt>::__SPEC)));
    let owner = declaration.functions.as_ref();
    let (functions, code) = owner.map_or((quote!(&[]), quote!(__tp::None)), |owner| {
        let owner = types::outside_impl(owner.to_token_stream(), input);
        let owner = quote!(<#owner as __tp::Functions>);
        (quote!(#owner::FUNCTIONS), quote!(__tp::Some(#owner::CODE)))
    });
    let (shrinkable, shrunk) = shrinking(&declaration.name, fields);
    let description = quote! {
        const __LINK: __tp::Link<'static> = #link;
        const __FUNCTIONS: &[__tp::Function<'static>] = #functions;
        const __CODE: ::core::option::Option<__tp::Code<'static>> = #code;
        #shrinkable
    };
    let record = record_impl(input, fields, declaration.functions.as_ref(), shrunk);
    let bodies = declaration.templates.iter().map(|template| template.body.clone());
    let Some(bodies) = bodies.collect::<Option<Vec<_>>>() else {
        let rest = stub(input, &record);
        return quote!(#description #rest);
    };
    let untyped = Vec::from_iter(fields.iter().map(|field| shape::Field {
        required: field.required,
        spread: field.spread,
        ..shape::Field::new(&field.name, &field.key, Shape::Unknown)
    }));
    let (options, has_functions) = (declaration.options, declaration.functions.is_some());
    let arena = Arena::default();
    let analyses = bodies.iter().zip(&mut declaration.templates).map(|(body, template)| {
        let body = File { name: "", label: &body.label, text: &body.text };
        let input = Input { body, options, limits: Limits::new(), fields: &untyped, has_functions };
        analyze(&arena, &input, &mut template.files)
    });
    let analyses = Vec::from_iter(analyses);

    // A field is unused if no template uses it, and the default's check then reports it.
    let is_used =
        |field| analyses.iter().any(|one| one.unused.iter().all(|unused| unused.field != field));
    let checks =
        Vec::from_iter(bodies.iter().zip(&analyses).enumerate().map(|(at, (body, analysis))| {
            let may_go_unused = |field| at > 0 || (analyses.len() > 1 && is_used(field));
            check::check(input, fields, may_go_unused, declaration, body, analysis, errors)
        }));
    let (check, default) = (&checks[0], &analyses[0].program);
    let is_sound = errors.count() == 0;
    let prompt = prompt_impl(
        input,
        &spec(declaration, &analyses),
        default.structure,
        is_sound.then(|| render::body(default, None)).as_ref(),
        render::first_capacity(default),
        variants(&analyses[1..], &checks[1..], is_sound),
    );
    let value = quote!(__tp::nested(self, __scratch));
    let data =
        record::data_impl(input, &input.generics, &quote!(__tp::Shape::Prompt(__LINK)), &value);
    quote!(#description #record #data #check #prompt)
}

/// The items of `Prompt` for its variants. Each one's constants are in a block of their own.
fn variants(
    analyses: &[Analysis<'_>],
    checks: &[TokenStream],
    is_sound: bool,
) -> Option<TokenStream> {
    let structures = analyses.iter().map(|analysis| variant_name(analysis.program.structure));
    let arms = analyses.iter().zip(checks).enumerate().map(|(at, (analysis, check))| {
        let write = is_sound.then(|| render::body(&analysis.program, Some(at)));
        quote!(#at => { #check #write })
    });
    (!analyses.is_empty()).then(|| quote! {
        const __VARIANT_STRUCTURES: &'static [__tp::Structure] = &[#(__tp::Structure::#structures),*];

        fn __write_variant<'__v>(&'__v self, __at: ::core::primitive::usize, __out: &mut __tp::String, __layout: &mut __tp::Layout, __scratch: &'__v __tp::Scratch) {
            match __at { #(#arms)* _ => {} }
        }
    })
}

/// The fields that a `Spec` and a `PromptVariant` both have.
fn texts(template: &Template, analysis: &Analysis<'_>) -> TokenStream {
    let path = template.body.iter().find(|body| body.is_in_package).map(|body| &body.label);
    let package = std::env::var("CARGO_PKG_NAME").ok();
    let file = option(package.zip(path).map(|(package, path)| quote!((#package, #path))));
    let (body, footprint) = (analysis.files[0].text, check::footprint(&analysis.footprint));
    let partials = analysis.files[1..].iter().map(|File { name, text, .. }| quote!((#name, #text)));
    quote!(body: #body, file: #file, partials: &[#(#partials),*], footprint: #footprint)
}

fn spec(declaration: &Declaration, analyses: &[Analysis<'_>]) -> TokenStream {
    let Declaration { name, group, options, overrides, .. } = declaration;
    let (syntax, trim_blocks, trim) =
        (variant_name(options.syntax), options.trim_blocks, options.trim);
    let (group, overrides) = (option(group.as_ref()), variant_name(overrides));
    let default = texts(&declaration.templates[0], &analyses[0]);
    let variants = declaration.templates.iter().zip(analyses).skip(1).map(|(variant, analysis)| {
        let (name, texts) = (&variant.name, texts(variant, analysis));
        quote!(__tp::PromptVariant { name: #name, #texts })
    });
    quote! {
        __tp::Spec {
            name: #name,
            group: #group,
            options: __tp::Options { syntax: __tp::Syntax::#syntax, trim_blocks: #trim_blocks, trim: #trim },
            overrides: __tp::Overridable::#overrides,
            #default,
            variants: &[#(#variants),*],
            root: __LINK,
            functions: __FUNCTIONS,
            code: __CODE,
            reply: __REPLY,
        }
    }
}

fn prompt_impl(
    input: &DeriveInput,
    spec: &TokenStream,
    structure: Structure,
    write: Option<&TokenStream>,
    capacity: usize,
    variants: Option<TokenStream>,
) -> TokenStream {
    let (ident, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let structure = variant_name(structure);
    let static_self =
        if types::is_generic(input) { quote!(Self) } else { types::static_self(input) };
    quote! {
        #[automatically_derived]
        impl #parameters __tp::Prompt for #ident #arguments #bounds {
            type Static = #static_self;
            const __SPEC: &'static __tp::Spec<'static> = &#spec;
            const __STRUCTURE: __tp::Structure = __tp::Structure::#structure;

            #[inline]
            fn __capacity() -> &'static __tp::Capacity {
                static __CAPACITY: __tp::Capacity = __tp::Capacity::new(#capacity);
                &__CAPACITY
            }

            fn __write<'__v>(&'__v self, __out: &mut __tp::String, __layout: &mut __tp::Layout, __scratch: &'__v __tp::Scratch) {
                #write
            }

            #variants
        }
    }
}

/// Impls that ask nothing of the type, so that code which uses it adds no errors.
fn stub(input: &DeriveInput, record: &TokenStream) -> TokenStream {
    let data = record::stub_data_impl(input);
    let prompt = prompt_impl(input, &quote!(__tp::Spec::BLANK), Structure::Plain, None, 0, None);
    quote!(#record #data #prompt)
}
