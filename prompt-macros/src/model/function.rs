//! The signatures in an `impl` block of functions for templates.
//!
//! They are read here token by token, because syn parses items only with its `full` feature, which
//! would slow every user's cold build.

use proc_macro2::{Ident, TokenStream, TokenTree};
use prompt_core::base::names::fold;
use prompt_core::types::spec::MAX_PARAMETERS;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, GenericParam, Generics, ReturnType, Token, Type, Visibility, token};

use crate::attributes::description;
use crate::errors::Errors;

/// The words of the first release, in any syntax, that a call could be mistaken for. The list is
/// frozen: an application's function wins over a built-in that came later.
const BUILT_IN_NAMES: &str = "abs add and attr batch block bool break cache capitalize chain \
    contains continue count d default define dictsort div e else empty end endraw eq escape false \
    fence first float format ge groupby gt hasPrefix hasSuffix html if in indent index int is items \
    join js json last le len length lines list loop lower lt map max min mod mul ne nil none not or \
    prettyJson print printf println range raw reject rejectattr replace reverse role round safe \
    section select selectattr slice sort split string sub sum template title tojson trim trimSpace \
    true truncate unique upper urlencode urlquery with xml zip dict namespace super unreachable";

pub struct FunctionBlock {
    pub owner: Type,
    signatures: Vec<Signature>,
}

/// A function that templates can call.
pub struct Function {
    pub ident: Ident,
    pub name: String,
    pub key: String,
    pub description: String,
    /// Its `#[cfg]` attributes, which the compiler has not applied yet.
    pub conditions: Vec<Attribute>,
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
}

struct Signature {
    attributes: Vec<Attribute>,
    /// `async` or `unsafe`.
    qualifier: Option<Ident>,
    ident: Ident,
    generics: Generics,
    /// Each pattern, and its type unless it is a plain `self`.
    parameters: Vec<(TokenStream, Option<Type>)>,
    result: ReturnType,
}

impl Parse for FunctionBlock {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Attribute::parse_outer(input)?;
        input.parse::<Token![impl]>()?;
        let owner = input.parse()?;
        let items;
        syn::braced!(items in input);
        Attribute::parse_inner(&items)?;
        let mut signatures = Vec::new();
        while !items.is_empty() {
            signatures.extend(item(&items)?);
        }
        Ok(Self { owner, signatures })
    }
}

/// Reads one item of the block, and gives its signature if it is a function.
fn item(input: ParseStream<'_>) -> syn::Result<Option<Signature>> {
    let attributes = Attribute::parse_outer(input)?;
    input.parse::<Visibility>()?;
    let mut qualifier = None;
    while !input.peek(Token![fn]) {
        match input.parse()? {
            TokenTree::Ident(word) if word == "async" || word == "unsafe" => qualifier = Some(word),
            TokenTree::Ident(word) if word == "const" || word == "extern" => {}
            TokenTree::Literal(_) => {}
            _ => {
                let is_macro = input.peek(Token![!]) || input.peek(Token![::]);
                return skip_item(input, is_macro).map(|()| None);
            }
        }
    }
    input.parse::<Token![fn]>()?;
    let (ident, generics) = (input.parse()?, input.parse()?);
    let list;
    syn::parenthesized!(list in input);
    let parameters = list.parse_terminated(parameter, Token![,])?.into_iter().collect();
    let result = input.parse()?;
    skip_item(input, true)?;
    Ok(Some(Signature { attributes, qualifier, ident, generics, parameters, result }))
}

fn skip_item(input: ParseStream<'_>, ends_with_braces: bool) -> syn::Result<()> {
    loop {
        let is_body = ends_with_braces && input.peek(token::Brace);
        match input.parse()? {
            TokenTree::Punct(punct) if punct.as_char() == ';' => return Ok(()),
            _ if is_body => return Ok(()),
            _ => {}
        }
    }
}

fn parameter(input: ParseStream<'_>) -> syn::Result<(TokenStream, Option<Type>)> {
    Attribute::parse_outer(input)?;
    let mut pattern = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        if let Some(separator) = input.parse::<Option<Token![::]>>()? {
            separator.to_tokens(&mut pattern);
        } else if input.parse::<Option<Token![:]>>()?.is_some() {
            return Ok((pattern, Some(input.parse()?)));
        } else {
            pattern.extend([input.parse::<TokenTree>()?]);
        }
    }
    Ok((pattern, None))
}

impl FunctionBlock {
    /// The functions, without those that have a mistake.
    pub fn functions(&self, errors: &mut Errors) -> Vec<Function> {
        let mut functions: Vec<Function> = Vec::new();
        for signature in &self.signatures {
            let Some(function) = signature.function(errors) else { continue };
            // The same name twice is for the compiler to judge, once it has applied `cfg`.
            let is_alike =
                |other: &&Function| other.key == function.key && other.name != function.name;
            match functions.iter().find(is_alike) {
                Some(other) => errors.at(
                    &function.ident,
                    format!("`{}` and `{}` are one name to a template", other.name, function.name),
                    format!("case and underscores do not count: name it `other_{}`", function.name),
                ),
                None => functions.push(function),
            }
        }
        functions
    }
}

impl Signature {
    fn function(&self, errors: &mut Errors) -> Option<Function> {
        const MOVE: &str = "if it is not for templates, move it to another `impl` block";
        let (errors_before, name) = (errors.count(), self.ident.unraw().to_string());
        if BUILT_IN_NAMES.split(' ').any(|built_in| built_in == name) {
            let message = format!("`{name}` is built into the template language");
            errors.at(
                &self.ident,
                message,
                format!("give yours another name, such as `my_{name}`"),
            );
        }
        if let Some(word) = &self.qualifier {
            errors.at(word, format!("a template cannot call an `{word}` function"), MOVE);
        }
        let is_lifetime = |param: &&GenericParam| matches!(param, GenericParam::Lifetime(_));
        if let Some(param) = self.generics.params.iter().find(|param| !is_lifetime(param)) {
            let help = format!("use a concrete type; {MOVE}");
            errors.at(param, "a template cannot call a generic function", help);
        }
        if let Some((pattern, _)) = self.parameters.get(MAX_PARAMETERS) {
            let message = format!("a template can pass at most {MAX_PARAMETERS} arguments");
            errors.at(pattern, message, format!("take some of them as one slice; {MOVE}"));
        }
        let mut parameters = Vec::new();
        for (position, (pattern, ty)) in self.parameters.iter().enumerate() {
            let name = last_word(pattern.clone()).unwrap_or_else(|| format!("argument{position}"));
            match ty {
                Some(ty) if name != "self" => {
                    check_concrete(ty, errors);
                    check_not_static(ty, errors);
                    parameters.push((name, ty.clone()));
                }
                _ => {
                    let help = "remove it; for a method of your data, mark that type \
                        `#[prompt(computed(method_name))]`";
                    errors.at(pattern, "a template has no `self` to pass", help);
                }
            }
        }
        let ReturnType::Type(_, result) = &self.result else {
            errors.at(&self.ident, format!("`{name}` returns nothing for a template to use"), MOVE);
            return None;
        };
        check_concrete(result, errors);
        let conditions =
            self.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        (errors.count() == errors_before).then(|| Function {
            ident: self.ident.clone(),
            key: fold(&name).collect(),
            name,
            description: description(&self.attributes),
            conditions: conditions.cloned().collect(),
            parameters,
            result: (**result).clone(),
        })
    }
}

/// The name that a pattern binds: `text` in `mut text` and in `Untrusted(text)`.
fn last_word(pattern: TokenStream) -> Option<String> {
    match pattern.into_iter().last()? {
        TokenTree::Ident(word) if word != "_" => Some(word.unraw().to_string()),
        TokenTree::Group(group) => last_word(group.stream()),
        _ => None,
    }
}

fn find_word(tokens: TokenStream, word: &str) -> Option<Ident> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(found) if found == word => Some(found),
        TokenTree::Group(group) => find_word(group.stream(), word),
        _ => None,
    })
}

fn check_concrete(ty: &Type, errors: &mut Errors) {
    if let Some(word) = find_word(ty.to_token_stream(), "impl") {
        let help = "name the type, such as `String` or `Vec<String>`";
        errors.at(word, "the check cannot see through `impl Trait`", help);
    }
}

fn check_not_static(ty: &Type, errors: &mut Errors) {
    if let Some(word) = find_word(ty.to_token_stream(), "static") {
        errors.at(word, "an argument lives only as long as the render", "remove `'static`");
    }
}
