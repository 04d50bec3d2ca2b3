//! What the program stores, and what it then sees.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use axum::body::{Body, to_bytes};
use axum::http::Request;
use prompt_store::{Change, Store};
use prompt_studio::{Caller, Privilege, Sandbox, router_with_sandbox};
use serde_json::{Value, json};
use tower::ServiceExt;
use typed_prompt::{Catalog, Overrides, Prompt, Prompter};

use crate::prompts::{self, Plan, chat, note, plan};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Application<'a> {
    folder: &'a Path,
    overrides: Overrides,
    store: Store,
    studio: axum::Router,
}

impl<'a> Application<'a> {
    pub async fn open(folder: &'a Path) -> Result<Self> {
        let operator = Path::new(env!("CARGO_MANIFEST_DIR")).join("operator");
        let overrides = Overrides::builder(prompts::catalog()).dir(operator).build()?;
        let store = Store::open(&format!("sqlite:{}", folder.join("prompts.db").display())).await?;
        let sandbox = Sandbox::builder(folder).build()?;
        let studio = router_with_sandbox(overrides.clone(), store.clone(), sandbox);
        Ok(Self { folder, overrides, store, studio })
    }

    async fn send(&self, method: &str, path: &str, body: Value) -> Result<Value> {
        let request = Request::builder().method(method).uri(format!("/api/v1{path}"));
        let request = request.extension(Caller::new("user-1", [Privilege::View, Privilege::Edit]));
        let body = if body.is_null() { Body::empty() } else { body.to_string().into() };
        let request = request.header("content-type", "application/json").body(body)?;
        let response = self.studio.clone().oneshot(request).await?;
        let status = response.status();
        let body = to_bytes(response.into_body(), 1 << 20).await?;
        assert!(status.is_success(), "{method} {path}: {status} {body:?}");
        Ok(if body.is_empty() { Value::Null } else { serde_json::from_slice(&body)? })
    }

    /// Fills a new folder with a manifest, overrides and prompt sets, each with a history.
    pub async fn fill(&self) -> Result<()> {
        let Self { overrides, store, .. } = self;
        fs::write(self.folder.join("prompts.lock.json"), prompts::catalog().manifest())?;
        let change = || Change::new("user-1", "plan");
        store.save(overrides, change(), "<<.Identity>> <<.Goal>> <<json .Raw>> <<replay>>").await?;
        store.save(overrides, change().author("support"), "Second: <<.Goal>> 日本語").await?;
        store.rollback(overrides, change(), 1).await?;
        let change = || Change::new("user-2", "chat");
        store.save(overrides, change(), "{{ replay | length }}").await?;
        store.delete(change()).await?;
        store.save(overrides, change().if_absent(), "{{ dropped + 1 }}").await?;
        self.send("POST", "/prompts/short-note/default", Value::Null).await?;
        for text in ["Be brief.", "Be briefer."] {
            let set = json!({ "system_prompt": text, "user_prompt": "Why?", "model": "small" });
            self.send("PUT", "/promptsets/brief", set).await?;
        }
        Ok(())
    }

    /// All that the program gets from the library and from its folder.
    pub async fn observe(&self) -> Result<Value> {
        let mut users = Vec::new();
        for user in ["user-1", "user-2", "user-3"] {
            users.push(self.observe_user(user).await?);
        }
        let mut routes = serde_json::Map::new();
        for path in ["/me", "/prompts/chat", "/prompts/short-note", "/prompts/plan/history"]
            .into_iter()
            .chain(["/promptsets/", "/promptsets/brief", "/promptsets/brief/history"])
        {
            routes.insert(path.into(), self.send("GET", path, Value::Null).await?);
        }
        Ok(json!({
            "compiled": [plan().render(), chat().render(), note().render()],
            "requests": [json!(plan().messages()), json!(chat().messages().anthropic())],
            "refusals": (["<<.Gaol>>", "<<len .Goal>>", "<<.Goal>><<.Deadline>>", "<<if .Goal>>"].map(refusal)),
            "manifest": self.observe_manifest()?,
            "ready_made": ready_made()?,
            "users": users,
            "routes": routes,
        }))
    }

    async fn observe_user(&self, user: &str) -> Result<Value> {
        let prompter: Prompter = self.store.prompter(&self.overrides, user).await?;
        let mut rows = Vec::new();
        for row in self.store.list(user).await? {
            let history = self.store.history(user, row.prompt(), None, 10).await?;
            let history = history.iter().map(|old| {
                json!([old.number(), old.author(), old.body(), old.restored_from(), old.syntax()])
            });
            rows.push(json!({
                "row": [row.id(), row.prompt(), row.revision(), row.body(), row.original_default()],
                "updated": row.updated_at().duration_since(UNIX_EPOCH)?.as_micros() as u64,
                "status": format!("{:?}", row.status(self.overrides.catalog(), self.overrides.limits())),
                "history": history.collect::<Vec<_>>(),
            }));
        }
        let origin = prompter.origin::<Plan<'_>>();
        Ok(json!({
            "texts": [prompter.render(&plan())?, prompter.render(&chat())?, prompter.render(&note())?],
            "origin": [format!("{:?}", origin.layer()), origin.hash()],
            "notices": prompter.notices().len(),
            "rows": rows,
        }))
    }

    fn observe_manifest(&self) -> Result<Value> {
        let path = self.folder.join("prompts.lock.json");
        prompts::catalog().assert_manifest(&path);
        let catalog = Catalog::from_manifest(fs::read(path)?)?;
        let mut texts = Vec::new();
        for prompt in catalog.iter() {
            let text = prompt.validate(prompt.default_body())?.render(&prompt.sample_data())?;
            texts.push(json!([prompt.name(), prompt.description(), prompt.group(), text]));
        }
        Ok(texts.into())
    }
}

fn refusal(body: &str) -> Value {
    let error = Plan::validate(body).expect_err(body);
    let first = &error.diagnostics()[0];
    json!([first.kind().as_str(), first.line(), first.column()])
}

/// The length of each ready-made prompt's text, by its name.
fn ready_made() -> Result<Value> {
    let mut lengths = serde_json::Map::new();
    for prompt in agent_prompts::catalog().iter() {
        let text = prompt.validate(prompt.default_body())?.render(&prompt.sample_data())?;
        lengths.insert(prompt.name().into(), text.len().into());
    }
    Ok(lengths.into())
}
