//! The GraphQL route.

mod arguments;
mod limits;
mod resolve;
mod schema;
mod shared;

use std::sync::{Arc, OnceLock};

use async_graphql::dynamic::{Schema, SchemaError};
use async_graphql::{Request, Response, Variables};
use axum::extract::{FromRequest, State};
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::guard::{JsonBody, SignedIn};
use crate::service::Service;

struct Endpoint {
    service: Arc<Service>,
    /// Built on first use, which many applications never make.
    schema: OnceLock<Result<Schema, SchemaError>>,
}

/// One operation. A batch would multiply every limit.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a `query`")]
struct Operation {
    query: String,
    operation_name: Option<String>,
    variables: Option<Variables>,
}

pub fn routes(service: Arc<Service>) -> Router {
    let endpoint = Endpoint { service, schema: OnceLock::new() };
    Router::new().route("/graphql", post(execute)).with_state(Arc::new(endpoint))
}

async fn execute(
    State(endpoint): State<Arc<Endpoint>>,
    SignedIn(caller): SignedIn,
    request: axum::extract::Request,
) -> Result<Json<Response>> {
    // Introspection alone would show the catalog's names.
    caller.require_any()?;
    let JsonBody::<Operation>(operation) = JsonBody::from_request(request, &()).await?;
    let service = &endpoint.service;
    let schema = endpoint.schema.get_or_init(|| schema::build(service.catalog()));
    let schema = schema.as_ref().map_err(|error| Error::unavailable(error))?;

    let query = operation.query.clone();
    let document =
        match service.queue.compute(&caller.id, move || Ok(limits::parse(&query))).await? {
            Ok(document) => document,
            Err(error) => return Ok(Json(Response::from_errors(vec![error]))),
        };
    let mut request = Request::new(operation.query)
        .variables(operation.variables.unwrap_or_default())
        .data(resolve::Call { service: Arc::clone(service), caller });
    request.operation_name = operation.operation_name;
    request.set_parsed_query(document);
    Ok(Json(schema.execute(request).await))
}
