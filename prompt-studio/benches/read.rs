//! The time to read one prompt, for a user who has overridden every prompt of a small and of a large
//! catalog, all of which are also published for everyone.

use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::http::Request;
use prompt_studio::{Caller, Privilege};
use serde_json::{Map, json};
use tower::ServiceExt;
use typed_prompt::{Catalog, Overrides};
use typed_prompt_store::{Audience, Change, Store};

const SIZES: [usize; 2] = [100, 1_000];
const ROUNDS: usize = 2_000;

async fn studio(prompts: usize) -> Router {
    let entry = json!({"default": ["Hello."], "types": [{"name": "Greeting"}]});
    let prompts = Map::from_iter((0..prompts).map(|at| (format!("prompt_{at}"), entry.clone())));
    let catalog = Catalog::from_manifest(json!({"format": 2, "prompts": prompts}).to_string());
    let overrides = Overrides::builder(catalog.unwrap()).build().unwrap();
    let (store, everyone) = (Store::open("sqlite::memory:").await.unwrap(), Audience::everyone());
    for name in overrides.catalog().iter().map(|prompt| prompt.name()) {
        let (shared, body) = (Change::of(&everyone, name, "publisher"), name.repeat(100));
        store.save(&overrides, shared, &body).await.unwrap();
        store.publish(&overrides, shared, 1, 100).await.unwrap();
        store.save(&overrides, Change::new("user-1", name), body + ".").await.unwrap();
    }
    prompt_studio::router(overrides, store)
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    // `cargo test --all-targets` runs benchmarks too, without this argument.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let studios = [studio(SIZES[0]).await, studio(SIZES[1]).await];
    let mut times: [Vec<Duration>; 2] = Default::default();
    for round in 0..ROUNDS {
        for (studio, times) in studios.iter().zip(&mut times) {
            let request = Request::get(format!("/api/v1/prompts/prompt_{}", round % SIZES[0]));
            let request = request.extension(Caller::new("user-1", [Privilege::View]));
            let start = Instant::now();
            let response = studio.clone().oneshot(request.body(Body::empty()).unwrap()).await;
            times.push(start.elapsed());
            assert_eq!(response.unwrap().headers()["etag"], "\"1\"");
        }
    }
    let [small, large] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    let ratio = large.div_duration_f64(small);
    println!("median {small:.0?} and {large:.0?} for {SIZES:?} overrides: {ratio:.2}");
}
