//! How the OpenAPI document describes the parts that routes share.

use std::collections::BTreeMap;

use utoipa::openapi::header::Header;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::{Content, Object, Ref, RefOr, Required, Response, ResponseBuilder, Type};
use utoipa::{IntoParams, IntoResponses};

use super::extract::{IfMatch, Name};

pub fn json(description: &str, schema: &str) -> ResponseBuilder {
    let content = Content::new(Some(Ref::from_schema_name(schema)));
    ResponseBuilder::new().description(description).content("application/json", content)
}

pub fn text(
    name: &str,
    place: ParameterIn,
    required: Required,
    description: &str,
) -> Vec<Parameter> {
    let parameter = ParameterBuilder::new().name(name).parameter_in(place).required(required);
    let schema = Object::with_type(Type::String);
    vec![parameter.description(Some(description)).schema(Some(schema)).build()]
}

/// A prompt with its ETag.
pub struct Tagged;

impl IntoResponses for Tagged {
    fn responses() -> BTreeMap<String, RefOr<Response>> {
        let mut tag = Header::default();
        tag.description = Some("The override's revision in quotes, or `\"0\"` for none".to_owned());
        let response = json("The prompt as it now stands", "Detail").header("ETag", tag);
        BTreeMap::from([("200".to_owned(), response.build().into())])
    }
}

impl IntoParams for Name {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        text("type", ParameterIn::Path, Required::True, "The prompt's catalog name")
    }
}

impl IntoParams for IfMatch {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let description = "The ETag that the change is based on; 412 if it is stale";
        text("If-Match", ParameterIn::Header, Required::False, description)
    }
}
