//! The sandbox, on a temporary folder and a scripted model.

mod access;
mod creator;
mod endpoints;
mod failures;
mod files;
mod live;
mod model;
mod runs;
mod sets;
mod tools;

use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use model::{Answer, Model};
use prompt_studio::{Sandbox, SandboxBuilder, router_with_sandbox};
use serde_json::{Value, json};
use tempfile::TempDir;
use typed_prompt::Overrides;

use crate::app::{App, Reply, catalog, column};
use crate::postgres::empty_store;

const KEY: &str = "sk-Zq7/key+0123456789";

struct Studio {
    app: App,
    data: TempDir,
}

impl Deref for Studio {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Studio {
    async fn new() -> Self {
        Self::with(|sandbox| sandbox).await
    }

    async fn with(set_up: impl FnOnce(SandboxBuilder) -> SandboxBuilder) -> Self {
        let data = TempDir::new().unwrap();
        let app = Self::app(set_up(Sandbox::builder(data.path()))).await;
        Self { app, data }
    }

    async fn app(sandbox: SandboxBuilder) -> App {
        let overrides = Overrides::builder(catalog()).build().unwrap();
        let store = empty_store().await;
        let router = router_with_sandbox(overrides, store.clone(), sandbox.build().unwrap());
        App::mounting(router, store)
    }

    async fn answering(answers: impl IntoIterator<Item = Answer>) -> (Self, Model) {
        let model = Model::start(answers);
        (Self::with(|sandbox| sandbox.llm_url(&model.url).llm_key(KEY)).await, model)
    }

    /// A path in the folder of `user-1`, whose parent then exists.
    fn path(&self, name: &str) -> PathBuf {
        let path = self.data.path().join("sandbox/user-1").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(&format!("promptsets/{file}")), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(&format!("promptsets/{file}"))).unwrap()
    }

    /// The real git, as a second opinion on the repository.
    fn git(&self, args: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.test"]);
        git.env("GIT_CONFIG_GLOBAL", self.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = git.args(args.split(' ')).current_dir(self.path("promptsets")).output();
        let output = output.unwrap();
        assert!(output.status.success(), "git {args}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn assert_sound(&self) {
        self.git("fsck --strict");
        assert_eq!(self.git("status --porcelain"), "");
    }
}

impl App {
    async fn put(&self, name: &str, set: Value) -> Reply {
        self.call(&format!("PUT /promptsets/{name}"), set).await
    }

    async fn history(&self, name: &str, key: &str) -> Value {
        column(&self.get(&format!("/promptsets/{name}/history")).await.ok()["history"], key)
    }

    async fn test(&self, set: Value) -> Reply {
        self.call("POST /sandbox/test", json!({ "set": set })).await
    }

    async fn chat(&self, set: Value, message: &str, session: Option<&str>) -> Events {
        let request = json!({"set": set, "message": message, "session": session});
        self.call("POST /sandbox/chat", request).await.events()
    }

    async fn session(&self, id: &str) -> Value {
        self.get(&format!("/sandbox/sessions/{id}")).await.ok()
    }
}

fn plain_set() -> Value {
    json!({
        "name": "brief", "system_prompt": "Be brief.", "user_prompt": "Q: {{USER_MESSAGE}}",
        "model": "small", "test_script": "Why?",
    })
}

fn catalog_set(template: &str) -> Value {
    json!({"name": "plan", "catalog_prompt": "plan", "system_prompt": template, "model": "small"})
}

fn with(mut set: Value, changes: Value) -> Value {
    set.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    set
}

#[derive(Debug)]
struct Events(Vec<Value>);

impl Reply {
    #[track_caller]
    fn events(self) -> Events {
        assert_eq!(self.headers["content-type"], "application/x-ndjson", "{self:?}");
        let lines = self.text.lines().map(|line| serde_json::from_str(line).unwrap());
        let events = Events(lines.collect());
        assert_eq!(events.0[0]["type"], "start");
        assert_eq!(events.all("done").len() + events.all("error").len(), 1, "{events:?}");
        events
    }

    #[track_caller]
    fn says(self, status: u16, code: &str, part: &str) {
        let error = self.fails(status, code);
        assert!(error["message"].as_str().unwrap().contains(part), "no {part:?} in {error}");
    }

    fn tag(&self) -> &str {
        self.headers["etag"].to_str().unwrap()
    }
}

impl Events {
    fn all(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter(|event| event["type"] == kind).collect()
    }

    /// The types, but for `delta`.
    fn outline(&self) -> String {
        let kinds = self.0.iter().map(|event| event["type"].as_str().unwrap());
        Vec::from_iter(kinds.filter(|kind| *kind != "delta")).join(" ")
    }

    fn text(&self) -> String {
        self.all("delta").iter().map(|event| event["text"].as_str().unwrap()).collect()
    }

    fn session(&self) -> &str {
        self.0[0]["session"].as_str().unwrap()
    }

    #[track_caller]
    fn done(&self) -> &Value {
        let last = self.0.last().unwrap();
        assert_eq!(last["type"], "done", "{self:?}");
        last
    }

    #[track_caller]
    fn error(&self) -> &str {
        let last = self.0.last().unwrap();
        assert_eq!(last["code"], "model_failed", "{self:?}");
        last["message"].as_str().unwrap()
    }
}

async fn eventually(condition: impl AsyncFn() -> bool) {
    for _ in 0..6000 {
        if condition().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("it never happened");
}
