//! The constants that run the type check while the user's crate compiles.

use proc_macro2::{Literal, Span, TokenStream};
use prompt_core::base::diagnostic::DiagnosticKind;
use prompt_core::compile::{Analysis, UnusedField};
use prompt_core::types::Step;
use prompt_core::types::footprint::{FieldUse, Footprint};
use quote::{quote, quote_spanned};
use syn::DeriveInput;
use syn::spanned::Spanned;

use super::tokens::{located_at, variant_name};
use crate::errors::{Errors, with_help};
use crate::model::Field;
use crate::template::{Body, Declaration};

const USE_OR_REMOVE: &str = "use it or remove it; or mark it `#[prompt(allow_unused)]` to keep it \
    for overrides, or `#[prompt(skip)]` to hide it";

/// Reports what needs no types, and returns the items that check the rest. They define
/// `__RESOLVED`, which the render code reads. A field `may_go_unused` if that is another
/// template's to report.
pub fn check(
    input: &DeriveInput,
    fields: &[Field<'_>],
    may_go_unused: impl Fn(usize) -> bool,
    declaration: &Declaration,
    body: &Body,
    analysis: &Analysis<'_>,
    errors: &mut Errors,
) -> TokenStream {
    let syntax_errors = analysis.syntax_errors();
    syntax_errors.iter().for_each(|error| errors.finished(body.span, error.for_compiler()));
    // Such a template can have steps enough to keep the compiler busy for minutes.
    if syntax_errors.iter().any(|error| error.kind() == DiagnosticKind::LimitExceeded) {
        return TokenStream::new();
    }

    let mut if_clean = TokenStream::new();
    for (unused, may_be_misspelled) in analysis.unused.iter().zip(analysis.may_be_misspelled()) {
        let field = &fields[unused.field];
        let is_allowed =
            declaration.allow_unused || field.allow_unused || may_go_unused(unused.field);
        match unused_error(unused, field, is_allowed, body, analysis) {
            Some((span, message)) if may_be_misspelled => {
                let fail = quote_spanned!(located_at(span)=> __tp::fail(#message));
                if_clean.extend(quote!(const _: () = if __VERDICT.clean { #fail };));
            }
            Some((span, message)) => errors.finished(span, message),
            None => {}
        }
    }

    let count = analysis.steps.len();
    let steps = analysis.steps.iter().map(|&Step { rule, a, b, name, key }| {
        let (rule, a, b) = (variant_name(rule), Literal::u32_suffixed(a), Literal::u32_suffixed(b));
        quote!(__tp::Step { rule: __tp::Rule::#rule, a: #a, b: #b, name: #name, key: #key })
    });
    let places = Literal::byte_string(&analysis.own_places());
    let sites = Literal::byte_string(&analysis.packed_sites());
    let syntax = variant_name(declaration.options.syntax);
    let report = quote_spanned!(located_at(body.span)=> __tp::report(__STEPS, (__LINK, __FUNCTIONS), __tp::Syntax::#syntax, #sites));
    let recursion = with_help(
        format!("the prompt `{}` contains itself", input.ident),
        "recursive templates are not supported: make the nested type `PromptData`, or mark the field `#[prompt(skip)]`",
    );
    let recursion = quote_spanned!(located_at(input.ident.span())=> __tp::fail(#recursion));
    quote! {
        const __STEPS: &[__tp::Step<'static>; #count] = &[#(#steps),*];
        #[allow(long_running_const_eval)]
        const __VERDICT: &__tp::Verdict<#count> = &__tp::Verdict::of(__STEPS, #places, (__LINK, __FUNCTIONS));
        const __RESOLVED: &[::core::primitive::u32; #count] = &__VERDICT.resolved;
        #[allow(long_running_const_eval)]
        const _: () = if !__VERDICT.clean { #report } else if __tp::contains_itself(__LINK) { #recursion };
        #if_clean
    }
}

fn unused_error(
    unused: &UnusedField,
    field: &Field<'_>,
    is_allowed: bool,
    body: &Body,
    analysis: &Analysis<'_>,
) -> Option<(Span, String)> {
    let span = field.member.span();
    if let Some(missing) = analysis.missing_error(unused) {
        return Some((span, missing.for_compiler()));
    }
    let message = with_help(
        format!("`{}` is never used in {}", field.name, body.label),
        analysis.text_meant_for(unused).as_deref().unwrap_or(USE_OR_REMOVE),
    );
    (!is_allowed).then_some((span, message))
}

/// The expression for a prompt's footprint.
pub fn footprint(Footprint { fields, roles, cache_marks }: &Footprint) -> TokenStream {
    let fields = fields.iter().map(|field| {
        let FieldUse { is_used, always_shows, sometimes_whole, always_whole } = field;
        quote!(__tp::FieldUse {
            is_used: #is_used,
            always_shows: #always_shows,
            sometimes_whole: #sometimes_whole,
            always_whole: #always_whole,
        })
    });
    quote!(__tp::Footprint { fields: &[#(#fields),*], roles: #roles, cache_marks: #cache_marks })
}
