//! Lets the users of an application edit their own overrides of its prompts, and publish them for
//! a team or for everyone: in a browser, over REST and over GraphQL. All three meet the check that the compiler applies.
//!
//! ```
//! use axum::{Router, extract::Request, middleware::map_request};
//! use typed_prompt_store::Store;
//! use prompt_studio::{Caller, Privilege};
//! use typed_prompt::Overrides;
//!
//! # fn signed_in_user(_: &Request) -> Option<String> { None }
//! async fn identify(mut request: Request) -> Request {
//!     if let Some(user) = signed_in_user(&request) {
//!         request.extensions_mut().insert(Caller::new(user, [Privilege::Admin]));
//!     }
//!     request
//! }
//!
//! fn app(overrides: Overrides, store: Store) -> Router {
//!     Router::new()
//!         .nest_service("/studio", prompt_studio::router(overrides, store))
//!         .layer(map_request(identify))
//! }
//! ```
//!
//! With the feature `sandbox`, `router_with_sandbox` adds prompt sets that are kept in git, and
//! runs of them against an OpenAI-compatible endpoint.
//!
//! # Trust model
//!
//! The application says who is calling, with a [`Caller`]; nothing that a client sends can name
//! another user. Templates and preview data are untrusted, and their size and cost are bounded.
//! Changes that a browser sends from another origin are refused, so sign-in may use cookies. TLS,
//! connection timeouts and the check of the `Host` header are the application's.

mod caller;
mod error;
mod graphql;
mod guard;
mod page;
mod rest;
#[cfg(feature = "sandbox")]
mod sandbox;
mod service;
mod text;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::{Router, middleware};
pub use caller::{Caller, Privilege};
#[cfg(feature = "sandbox")]
pub use prompt_sandbox::workbench::{Sandbox, SandboxBuilder, SandboxError};
use service::Service;
use typed_prompt::Overrides;
use typed_prompt_store::Store;

/// The page at `/`, REST under `/api/v1`, and GraphQL at `/api/v1/graphql`. It needs a Tokio
/// runtime.
///
/// Mount it under a prefix with [`Router::nest_service`]. The page is at the prefix with a trailing
/// slash, which [`Router::nest`] routes only if the prefix ends in one.
pub fn router(overrides: Overrides, store: Store) -> Router {
    assemble(Arc::new(Service::new(overrides, store)), None)
}

/// The same as [`router`], with the [`Sandbox`]. Its Tokio runtime needs the I/O and time drivers.
///
/// ```
/// use prompt_studio::{Sandbox, router_with_sandbox};
///
/// # fn app(overrides: typed_prompt::Overrides, store: typed_prompt_store::Store)
/// # -> Result<axum::Router, prompt_studio::SandboxError> {
/// let sandbox = Sandbox::builder("/var/lib/app")
///     .llm_url("http://127.0.0.1:11434/v1")
///     .llm_key(std::env::var("APP_LLM_KEY").unwrap_or_default())
///     .build()?;
/// let studio = router_with_sandbox(overrides, store, sandbox);
/// # Ok(studio) }
/// ```
#[cfg(feature = "sandbox")]
pub fn router_with_sandbox(overrides: Overrides, store: Store, sandbox: Sandbox) -> Router {
    let service = Arc::new(Service::new(overrides, store));
    let routes = sandbox::routes(Arc::clone(&service), sandbox);
    assemble(service, Some((routes, sandbox::document)))
}

fn assemble(service: Arc<Service>, sandbox: Option<(Router, rest::openapi::Part)>) -> Router {
    let (sandbox, its_document) = sandbox.unzip();
    let api = rest::routes(Arc::clone(&service), sandbox.is_some())
        .merge(sandbox.unwrap_or_default())
        .merge(text::routes(Arc::clone(&service)))
        .merge(graphql::routes(service))
        .method_not_allowed_fallback(guard::wrong_method)
        .layer(middleware::from_fn(guard::admit))
        .layer(DefaultBodyLimit::max(guard::REQUEST_BYTES));
    page::routes()
        .merge(rest::openapi::routes(its_document))
        .method_not_allowed_fallback(guard::wrong_method)
        .nest("/api/v1", api)
        .fallback(guard::no_route)
        .layer(middleware::map_response(guard::harden))
}
