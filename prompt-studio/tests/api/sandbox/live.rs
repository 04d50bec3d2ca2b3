//! Against a real endpoint. `docs/sandbox-api.md` says how to start one.

use std::env::var;

use super::*;

#[tokio::test]
#[ignore = "needs TYPED_PROMPT_LIVE_URL and TYPED_PROMPT_LIVE_MODEL"]
async fn a_real_model_answers() {
    let url = var("TYPED_PROMPT_LIVE_URL").expect("set TYPED_PROMPT_LIVE_URL");
    let model = var("TYPED_PROMPT_LIVE_MODEL").expect("set TYPED_PROMPT_LIVE_MODEL");
    let key = var("TYPED_PROMPT_LLM_KEY").unwrap_or_default();
    let studio = Studio::with(|sandbox| sandbox.llm_url(url).llm_key(key)).await;
    let models = studio.get("/sandbox/models").await.ok();
    assert!(models["models"].as_array().unwrap().contains(&json!(model)), "{models}");

    let show = |what: &str, events: &Events| {
        println!("== {what}: {}\n{}\n{}", events.outline(), events.text(), events.done());
    };
    let script = "What is the capital of France?";
    let set = with(plain_set(), json!({"model": model, "test_script": script}));
    let events = studio.test(set.clone()).await.events();
    show("test", &events);
    assert!(events.all("delta").len() > 1);
    assert!(events.done()["usage"]["completion_tokens"].as_u64().unwrap() > 1);
    assert_eq!(studio.session(events.session()).await["messages"][2]["content"], events.text());

    let missing = studio.test(with(set.clone(), json!({"model": "no-such-model"}))).await.events();
    println!("== missing model: {}", missing.error());

    // A model need not follow the format. If it does, its edit must be one that can be promoted.
    show("chat", &studio.chat(set, "Change the system prompt to ask for French.", None).await);
    let set = with(catalog_set("Plan how to <<.Goal>>."), json!({ "model": model }));
    let events = studio.chat(set, "Change the system prompt to ask for three steps.", None).await;
    show("chat on a catalog prompt", &events);
    for edit in events.all("edit") {
        studio.save("plan", edit["system_prompt"].as_str().unwrap()).await.ok();
    }
}
