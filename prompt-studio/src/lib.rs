//! Lets the users of an application edit their own overrides of its prompts: in a browser, over
//! REST and over GraphQL. All three meet the check that the compiler applies.
//!
//! ```
//! use axum::{Router, extract::Request, middleware::map_request};
//! use prompt_store::Store;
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
mod service;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::{Router, middleware};
pub use caller::{Caller, Privilege};
use prompt_store::Store;
use typed_prompt::Overrides;

/// The page at `/`, REST under `/api/v1`, and GraphQL at `/api/v1/graphql`. It needs a Tokio
/// runtime.
///
/// Mount it under a prefix with [`Router::nest_service`]. The page is at the prefix with a trailing
/// slash, which [`Router::nest`] routes only if the prefix ends in one.
pub fn router(overrides: Overrides, store: Store) -> Router {
    let service = Arc::new(service::Service::new(overrides, store));
    let api = rest::routes(Arc::clone(&service))
        .merge(graphql::routes(service))
        .method_not_allowed_fallback(guard::wrong_method)
        .layer(middleware::from_fn(guard::admit))
        .layer(DefaultBodyLimit::max(guard::REQUEST_BYTES));
    page::routes()
        .merge(rest::openapi::routes())
        .method_not_allowed_fallback(guard::wrong_method)
        .nest("/api/v1", api)
        .fallback(guard::no_route)
        .layer(middleware::map_response(guard::harden))
}
