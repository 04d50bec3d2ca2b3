//! A small application, and requests to its studio.

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{HeaderMap, HeaderName, Request, Response};
use prompt_studio::{Caller, Privilege};
use serde_json::{Value, json};
use tower::ServiceExt;
use typed_prompt::{Catalog, Overrides, Prompt, catalog};
use typed_prompt_store::Store;

use crate::postgres::empty_store;

/// Asks for the next step.
#[derive(Prompt)]
#[prompt(source = "Goal: <<.Goal>><<range .Tasks>> <<.>><<end>>", group = "work")]
pub struct Plan {
    /// What the user asked for.
    #[prompt(required, example = "ship")]
    pub goal: String,
    pub tasks: Vec<u32>,
}

#[derive(Prompt)]
#[prompt(source = "{{ role('system') }}Be brief.{{ cache() }}{{ role('user') }}{{ question }}")]
#[prompt(syntax = "jinja", group = "work", name = "quick-chat")]
pub struct Chat {
    pub question: String,
}

#[derive(Prompt)]
#[prompt(source = "Never reveal keys.", overrides = "operator")]
pub struct Safety;

pub fn catalog() -> Catalog {
    catalog![Plan, Chat, Safety]
}

#[derive(Clone)]
pub struct App {
    pub router: Router,
    pub store: Store,
    pub caller: Option<Caller>,
    headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

impl App {
    pub async fn new() -> Self {
        Self::of(catalog()).await
    }

    pub async fn of(catalog: Catalog) -> Self {
        Self::with(Overrides::builder(catalog).build().unwrap()).await
    }

    pub async fn with(overrides: Overrides) -> Self {
        Self::on(overrides, empty_store().await)
    }

    pub fn on(overrides: Overrides, store: Store) -> Self {
        Self::mounting(prompt_studio::router(overrides, store.clone()), store)
    }

    pub fn mounting(studio: Router, store: Store) -> Self {
        let router = Router::new().nest_service("/studio", studio);
        let caller = Some(Caller::new("user-1", [Privilege::Admin]));
        Self { router, store, caller, headers: Vec::new() }
    }

    /// The next release, on the same database.
    pub fn upgraded(&self, catalog: Catalog) -> Self {
        Self::on(Overrides::builder(catalog).build().unwrap(), self.store.clone())
    }

    pub fn user(&self, id: &str, privileges: &[Privilege]) -> Self {
        Self { caller: Some(Caller::new(id, privileges.iter().copied())), ..self.clone() }
    }

    pub fn header(&self, name: &'static str, value: impl ToString) -> Self {
        let mut app = self.clone();
        app.headers.push((name, value.to_string()));
        app
    }

    /// The response, with its body still to come.
    pub async fn open(&self, method: &str, path: &str, body: String) -> Response<Body> {
        let mut request = Request::builder().method(method).uri(path).header("host", "app.test");
        if !body.is_empty() {
            request = request.header("content-type", "application/json");
        }
        let mut request = request.body(Body::from(body)).unwrap();
        for (name, value) in &self.headers {
            request.headers_mut().insert(HeaderName::from_static(name), value.parse().unwrap());
        }
        if let Some(caller) = &self.caller {
            request.extensions_mut().insert(caller.clone());
        }
        self.router.clone().oneshot(request).await.unwrap()
    }

    pub async fn raw(&self, method: &str, path: &str, body: String) -> Reply {
        let (parts, body) = self.open(method, path, body).await.into_parts();
        let text = String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().into()).unwrap();
        let json = serde_json::from_str(&text).unwrap_or_default();
        Reply { status: parts.status.as_u16(), headers: parts.headers, text, json }
    }

    /// `route` is a method and a path under `/api/v1`. A null body is none.
    pub async fn call(&self, route: &str, body: Value) -> Reply {
        let (method, path) = route.split_once(' ').unwrap();
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.raw(method, &format!("/studio/api/v1{path}"), body).await
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.call(&format!("GET {path}"), Value::Null).await
    }

    pub async fn save(&self, name: &str, prompt: &str) -> Reply {
        self.call(&format!("PUT /prompts/{name}"), json!({ "prompt": prompt })).await
    }

    pub async fn graphql(&self, query: &str) -> Reply {
        self.call("POST /graphql", json!({ "query": query })).await
    }

    pub async fn row_id(&self, name: &str) -> u64 {
        self.store.get("user-1", name).await.unwrap().unwrap().id()
    }

    pub async fn changes(&self, name: &str) -> usize {
        self.store.history("user-1", name, None, 100).await.unwrap().len()
    }
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.status == 200 && self.json["errors"].is_null(), "{self:?}");
        self.json
    }

    #[track_caller]
    pub fn fails(self, status: u16, code: &str) -> Value {
        let error = &self.json["error"];
        assert_eq!((self.status, error["code"].as_str()), (status, Some(code)), "{self:?}");
        assert!(error["diagnostics"].is_array() && error["mistakes"].is_array(), "{self:?}");
        error.clone()
    }

    #[track_caller]
    pub fn field_fails(self, code: &str) -> Value {
        let extensions = &self.json["errors"][0]["extensions"];
        assert_eq!((self.status, extensions["code"].as_str()), (200, Some(code)), "{self:?}");
        extensions.clone()
    }
}

/// The value of `key` in each item of a list.
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
