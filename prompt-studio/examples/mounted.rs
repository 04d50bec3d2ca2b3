//! An application that mounts the studio at `/settings/prompts`, behind its own cookie sign-in.
//! It plays a browser's part against itself, and checks that its next run uses what was saved.
//! With `-- --serve` it waits for a real browser instead.

use std::error::Error;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect};
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use prompt_studio::{Caller, Privilege};
use tower::ServiceExt;
use typed_prompt::{Overrides, Prompt, catalog};
use typed_prompt_store::Store;

/// Asks for the next step.
#[derive(Prompt)]
#[prompt(source = "Plan how to <<.Goal>>.")]
struct Plan<'a> {
    goal: &'a str,
}

/// A real application would look these up in its own sessions.
const SESSIONS: [(&str, &str); 2] = [("session=first", "user-1"), ("session=second", "user-2")];

#[derive(Clone)]
struct User(&'static str);

async fn sign_in(mut request: Request) -> Request {
    let cookies = request.headers().get(header::COOKIE).and_then(|value| value.to_str().ok());
    let was_sent = |session| cookies.unwrap_or_default().split("; ").any(|one| one == session);
    let session = SESSIONS.iter().find(|(session, _)| was_sent(*session));
    if let Some(&(_, user)) = session {
        request.extensions_mut().insert(User(user));
        request.extensions_mut().insert(Caller::new(user, [Privilege::View, Privilege::Edit]));
    }
    request
}

/// A real application would ask for a password first.
async fn start_session() -> impl IntoResponse {
    let cookie = format!("{}; HttpOnly; SameSite=Lax", SESSIONS[0].0);
    ([(header::SET_COOKIE, cookie)], Redirect::to("/settings/prompts"))
}

/// Answers with the text that it would send to a model.
async fn run(
    State((overrides, store)): State<(Overrides, Store)>,
    user: Option<Extension<User>>,
) -> Result<String, StatusCode> {
    let Extension(User(user)) = user.ok_or(StatusCode::UNAUTHORIZED)?;
    let prompter = store.prompter(&overrides, user).await;
    let prompter = prompter.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    prompter.render(&Plan { goal: "ship" }).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let overrides = Overrides::builder(catalog![Plan<'_>]).build()?;
    let store = Store::open("sqlite::memory:").await?;
    let app = Router::new()
        .route("/sign-in", get(start_session))
        .route("/run", post(run))
        .with_state((overrides.clone(), store.clone()))
        .nest_service("/settings/prompts", prompt_studio::router(overrides, store))
        .layer(middleware::map_request(sign_in));

    if std::env::args().any(|argument| argument == "--serve") {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        println!("Sign in at http://{}/sign-in", listener.local_addr()?);
        return Ok(axum::serve(listener, app).await?);
    }

    let send = async |cookie: &str, method: &str, path: &str, body: &'static str| {
        let request = Request::builder().method(method).uri(path).header(header::COOKIE, cookie);
        let request = request.header(header::CONTENT_TYPE, "application/json");
        let response = app.clone().oneshot(request.body(Body::from(body))?).await?;
        let status = response.status().as_u16();
        let text = String::from_utf8(to_bytes(response.into_body(), 1 << 20).await?.into())?;
        println!("{cookie:14} {method} {path} {body}\n    {status} {text:.110}");
        Ok::<_, Box<dyn Error>>((status, text))
    };
    let (first, second) = (SESSIONS[0].0, SESSIONS[1].0);
    let plan = "/settings/prompts/api/v1/prompts/plan";
    let edit = r#"{"prompt": "List three ways to <<.Goal>>."}"#;

    assert_eq!(send(first, "POST", "/run", "").await?.1, "Plan how to ship.");
    assert_eq!(send("session=none", "PUT", plan, edit).await?.0, 401);
    assert_eq!(send(first, "PUT", plan, r#"{"prompt": "<<.Gaol>>"}"#).await?.0, 422);
    assert_eq!(send(first, "PUT", plan, edit).await?.0, 200);
    assert_eq!(send(first, "POST", "/run", "").await?.1, "List three ways to ship.");
    assert_eq!(send(second, "POST", "/run", "").await?.1, "Plan how to ship.");
    Ok(())
}
