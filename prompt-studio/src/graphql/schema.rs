//! The GraphQL types. The schema is dynamic because `PromptType` comes from the catalog.

use async_graphql::Value;
use async_graphql::dynamic::{
    Enum, Field, FieldFuture, InputValue, Object, Scalar, Schema, SchemaError, TypeRef,
};
use typed_prompt::{Catalog, DiagnosticKind};

use super::arguments::enum_value;
use super::resolve::{self, Root};
use super::shared::Root as Shared;

const ERROR_TYPES: [DiagnosticKind; 8] = [
    DiagnosticKind::EmptyTemplate,
    DiagnosticKind::SyntaxError,
    DiagnosticKind::UnauthorizedVariable,
    DiagnosticKind::VariableTypeMismatch,
    DiagnosticKind::MissingVariable,
    DiagnosticKind::LimitExceeded,
    DiagnosticKind::RenderingFailed,
    DiagnosticKind::UnknownType,
];

pub fn build(catalog: &Catalog) -> Result<Schema, SchemaError> {
    let (prompt_type, id, template) =
        (("type", "PromptType!"), ("promptId", "ID!"), ("template", "String!"));
    let query = Object::new("Query").field(
        root("settingsPrompts", Root::Settings, &[], "PromptsConfig!")
            .description("The compiled defaults and the caller's overrides."),
    );
    let mutation = Object::new("Mutation")
        .field(
            root(
                "validatePrompt",
                Root::Validate,
                &[prompt_type, template],
                "PromptValidationResult!",
            )
            .description("Checks a template without saving it."),
        )
        .field(
            root("createPrompt", Root::Create, &[prompt_type, template], "UserPrompt!")
                .description("Checks and saves an override of a prompt that has none."),
        )
        .field(
            root("updatePrompt", Root::Update, &[id, template, ("revision", "Int")], "UserPrompt!")
                .description("Checks and replaces an override, if it is at any `revision` given."),
        )
        .field(
            root("deletePrompt", Root::Delete, &[id], "ResultType!")
                .description("Removes one of the caller's overrides."),
        );
    let config = [("default", "[DefaultPrompt!]!"), ("userDefined", "[UserPrompt!]!")];
    let default = [
        prompt_type,
        ("group", "String"),
        template,
        ("layer", "String!"),
        ("variables", "[String!]!"),
    ];
    let user = [
        ("id", "ID!"),
        prompt_type,
        template,
        ("revision", "Int!"),
        ("status", "String!"),
        ("createdAt", "Time!"),
        ("updatedAt", "Time!"),
    ];
    let validation = [
        ("result", "ResultType!"),
        ("errorType", "PromptValidationErrorType"),
        ("message", "String"),
        ("line", "Int"),
        ("details", "String"),
        ("diagnostics", "[Diagnostic!]!"),
    ];
    let diagnostic = [
        ("kind", "String!"),
        ("severity", "String!"),
        ("line", "Int!"),
        ("column", "Int!"),
        ("length", "Int!"),
        ("partial", "String"),
        ("message", "String!"),
        ("help", "String"),
    ];
    let shared = add_shared(query, mutation).into_iter();
    shared
        .fold(Schema::build("Query", Some("Mutation"), None), |schema, object| {
            schema.register(object)
        })
        .register(Enum::new("PromptType").items(catalog.iter().map(|one| enum_value(one.name()))))
        .register(Enum::new("ResultType").items(["success", "error"]))
        .register(
            Enum::new("PromptValidationErrorType").items(ERROR_TYPES.map(|kind| kind.as_str())),
        )
        .register(Scalar::new("Time").description("An RFC 3339 time in UTC."))
        .register(record("PromptsConfig", &config))
        .register(record("DefaultPrompt", &default))
        .register(record("UserPrompt", &user))
        .register(record("PromptValidationResult", &validation))
        .register(record("Diagnostic", &diagnostic))
        .finish()
}

/// Adds the root fields for shared overrides, and gives both roots with the types that they need.
fn add_shared(query: Object, mutation: Object) -> [Object; 6] {
    let (prompt_type, template) = (("type", "PromptType!"), ("template", "String!"));
    let (revision, base) = (("revision", "Int!"), ("revision", "Int"));
    let (status, author, percent) =
        (("status", "String!"), ("author", "String!"), ("percent", "Int!"));
    let field = |name, kind, arguments: &[_], result, does: &str| {
        root(name, Root::Shared(kind), &[arguments, &[("team", "String")]].concat(), result)
            .description(format!("{does} It is about `team`, or without that about everyone."))
    };
    let change =
        |name, kind, arguments: &[_], does| field(name, kind, arguments, "SharedPrompt!", does);
    let query = query
        .field(field(
            "sharedPrompts",
            Shared::List,
            &[],
            "[SharedPrompt!]!",
            "The drafts, and what is live.",
        ))
        .field(field(
            "sharedPromptHistory",
            Shared::History,
            &[prompt_type, ("before", "Int")],
            "[SharedRevision!]!",
            "Up to 50 revisions, newest first.",
        ));
    let mutation = mutation
        .field(change(
            "saveSharedPrompt",
            Shared::Save,
            &[prompt_type, template, base],
            "Checks and saves a draft.",
        ))
        .field(change(
            "publishPrompt",
            Shared::Publish,
            &[prompt_type, revision, percent],
            "Sets a revision's share of the users.",
        ))
        .field(change(
            "rollBackSharedPrompt",
            Shared::RollBack,
            &[prompt_type, ("to", "Int!"), base],
            "Restores a revision as it was last published.",
        ))
        .field(change(
            "deleteSharedPrompt",
            Shared::Delete,
            &[prompt_type, base],
            "Removes the draft and all that is live.",
        ));
    let history = [
        revision,
        author,
        ("createdAt", "Time!"),
        ("template", "String"),
        ("restoredFrom", "Int"),
        ("publications", "[Publication!]!"),
    ];
    [
        query,
        mutation,
        record(
            "SharedPrompt",
            &[prompt_type, status, template, base, ("published", "[PublishedPrompt!]!")],
        ),
        record("PublishedPrompt", &[revision, template, status, ("publication", "Publication!")]),
        record("Publication", &[percent, author, ("publishedAt", "Time!")]),
        record("SharedRevision", &history),
    ]
}

/// Reads a type in GraphQL's own notation.
fn type_ref(written: &str) -> TypeRef {
    if let Some(inner) = written.strip_suffix('!') {
        return TypeRef::NonNull(Box::new(type_ref(inner)));
    }
    match written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(item) => TypeRef::List(Box::new(type_ref(item))),
        None => TypeRef::named(written),
    }
}

fn root(name: &str, root: Root, arguments: &[(&str, &str)], result: &str) -> Field {
    let field = Field::new(name, type_ref(result), move |context| {
        FieldFuture::new(async move { resolve::root(root, &context).await.map(Some) })
    });
    let arguments = arguments.iter().map(|(name, kind)| InputValue::new(*name, type_ref(kind)));
    arguments.fold(field, Field::argument)
}

/// An object whose fields are read from the value that its parent resolved to.
fn record(name: &str, fields: &[(&'static str, &str)]) -> Object {
    fields.iter().fold(Object::new(name), |object, &(name, kind)| {
        object.field(Field::new(name, type_ref(kind), move |context| {
            FieldFuture::from_value(match context.parent_value.as_value() {
                Some(Value::Object(parent)) => {
                    parent.get(name).filter(|value| **value != Value::Null).cloned()
                }
                _ => None,
            })
        }))
    })
}
