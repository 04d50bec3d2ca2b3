//! `#[typed_prompt::functions]`.

use proc_macro2::TokenStream;
use quote::quote;

use super::tokens::enclose;
use super::types::without_lifetimes;
use crate::attributes::{Place, Settings};
use crate::errors::{Errors, with_help};
use crate::model::{Function, FunctionBlock};

/// The block as it was written, and the table of its functions.
pub fn functions(settings: TokenStream, block: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let crate_path =
        Settings::from_list(settings, Place::Functions, &mut errors).crate_path(&mut errors);
    let items = match syn::parse2::<FunctionBlock>(block.clone()) {
        Ok(parsed) => implement(&parsed, &mut errors),
        Err(cause) => {
            let message = "`functions` goes on an `impl` block with no generics and no trait";
            let help = "write `struct Helpers;`, and put the functions in `impl Helpers { }`";
            errors.finished(cause.span(), with_help(message, help));
            TokenStream::new()
        }
    };
    let table = enclose(&block, &crate_path, &items, errors);
    quote!(#block #table)
}

fn implement(block: &FunctionBlock, errors: &mut Errors) -> TokenStream {
    let (owner, functions) = (&block.owner, block.functions(errors));
    let (signatures, calls) = (functions.iter().map(signature), functions.iter().map(call));
    quote! {
        #[automatically_derived]
        impl __tp::Functions for #owner {
            const FUNCTIONS: &'static [__tp::Function<'static>] = &[#(#signatures),*];
            const CALLS: &'static [__tp::Call] = &[#(#calls),*];
        }
    }
}

fn parameters(function: &Function) -> TokenStream {
    let parameters = function.parameters.iter().map(|(name, ty)| {
        let ty = without_lifetimes(ty);
        quote!(__tp::Parameter { name: #name, shape: <#ty as __tp::Argument<'_>>::SHAPE })
    });
    quote!(&[#(#parameters),*])
}

fn signature(function: &Function) -> TokenStream {
    let Function { name, key, description, conditions, .. } = function;
    let (parameters, result) = (parameters(function), without_lifetimes(&function.result));
    quote! {
        #(#conditions)*
        __tp::Function {
            name: #name,
            key: #key,
            description: #description,
            parameters: #parameters,
            result: __tp::result_shape(
                #parameters,
                <#result as __tp::Returned>::SHAPE,
                <#result as __tp::Returned>::FENCED_SHAPE,
            ),
        }
    }
}

fn call(function: &Function) -> TokenStream {
    let Function { ident, conditions, .. } = function;
    let arguments = function.parameters.iter().enumerate().map(|(position, (_, ty))| {
        let ty = without_lifetimes(ty);
        quote!(<#ty as __tp::Argument<'_>>::from_value(__tp::argument(__arguments, #position), __scratch))
    });
    let result = without_lifetimes(&function.result);
    quote! {
        #(#conditions)*
        |__arguments, __scratch| {
            <#result as __tp::Returned>::into_value(Self::#ident(#(#arguments),*), __scratch)
        }
    }
}
