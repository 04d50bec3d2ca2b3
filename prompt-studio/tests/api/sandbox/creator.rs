//! The prompt creator's chat.

use super::model::{Ending, finish, text};
use super::*;

fn proposal(system: &str) -> String {
    let prompts = format!("{system}\n---USER PROMPT---\nA: {{{{USER_MESSAGE}}}}");
    format!("Try this:\n```\n---SYSTEM PROMPT--\n{prompts}\n---END---\n```")
}

fn proposing(system: &str) -> Answer {
    Answer::saying(&proposal(system))
}

fn content(request: &model::Request, at: usize) -> &str {
    request.json["messages"][at]["content"].as_str().unwrap()
}

#[tokio::test]
async fn a_complete_answer_is_an_edit_that_is_not_saved() {
    let (studio, model) = Studio::answering([proposing("Be kind to <<.Anyone>>.")]).await;
    let saved = studio.put("brief", plain_set()).await.ok();
    let events = studio.chat(plain_set(), "Make it kind", None).await;
    assert_eq!(events.outline(), "start edit done");
    let edit = json!({
        "type": "edit", "system_prompt": "Be kind to <<.Anyone>>.",
        "user_prompt": "A: {{USER_MESSAGE}}",
    });
    assert_eq!(events.all("edit"), [&edit]);
    assert_eq!(studio.get("/promptsets/brief").await.ok(), saved);

    let request = &model.requests()[0];
    let shown = "---CURRENT SYSTEM PROMPT---\nBe brief.\n---CURRENT USER PROMPT---\n\
                 Q: {{USER_MESSAGE}}\n---END---\n";
    assert!(content(request, 0).contains(shown) && !content(request, 0).contains("template"));
    assert_eq!(content(request, 1), "Make it kind");
}

#[tokio::test]
async fn an_incomplete_or_cut_answer_is_just_chat() {
    let whole = text(&proposal("New"));
    let answers = [
        Answer::saying("Which part?"),
        Answer::saying(&proposal("New").replace("---END---", "")),
        Answer::stream([whole.clone(), finish("length")], Ending::Whole),
        Answer::stream([whole], Ending::Broken),
    ];
    let (studio, _model) = Studio::answering(answers).await;
    for outline in ["start done", "start done", "start done", "start error"] {
        assert_eq!(studio.chat(plain_set(), "Change it", None).await.outline(), outline);
    }
}

#[tokio::test]
async fn the_model_is_told_the_fields_and_their_syntax() {
    let (studio, model) = Studio::answering([Answer::saying("Ok")]).await;
    studio.chat(catalog_set("Broken: <<.Gaol"), "Mend it", None).await.done();
    let jinja = with(catalog_set("{{ question }}"), json!({"catalog_prompt": "quick-chat"}));
    studio.chat(jinja, "Hi", None).await.done();
    let requests = model.requests();
    let fields =
        "\n- goal (text; must be printed): What the user asked for.\n- tasks (list of integer)\n";
    for part in ["Broken: <<.Gaol", "Asks for the next step.", "<<range .List>>", fields] {
        assert!(content(&requests[0], 0).contains(part), "{}", content(&requests[0], 0));
    }
    assert!(content(&requests[1], 0).contains("Jinja: {{ field }}"));
}

#[tokio::test]
async fn an_edit_that_fails_the_check_goes_back_with_its_diagnostics() {
    let answers = [proposing("Do\n<<.Gaol>> <<.Tasks>>"), proposing("Do <<.Goal>> now")];
    let (studio, model) = Studio::answering(answers).await;
    let events = studio.chat(catalog_set("Do <<.Goal>>"), "Hurry", None).await;
    assert_eq!(events.outline(), "start retry edit done");
    let retry = events.all("retry")[0];
    assert_eq!((&retry["attempt"], &retry["diagnostics"][0]["line"]), (&json!(1), &json!(2)));
    assert_eq!(events.all("edit")[0]["system_prompt"], "Do <<.Goal>> now");
    assert_eq!(events.done()["usage"], json!({"prompt_tokens": 22, "completion_tokens": 14}));

    let second = &model.requests()[1];
    assert_eq!(content(second, 2), proposal("Do\n<<.Gaol>> <<.Tasks>>"));
    for part in ["- Line 2, column 4: ", "did you mean `Goal`?\n- Line 2, "] {
        assert!(content(second, 3).contains(part), "{}", content(second, 3));
    }
    let stored = column(&studio.session(events.session()).await["messages"], "content");
    assert_eq!(stored, json!(["Hurry", proposal("Do <<.Goal>> now")]));
}

#[tokio::test]
async fn after_two_retries_it_is_rejected() {
    let (studio, model) = Studio::answering([proposing("No goal at all")]).await;
    let events = studio.chat(catalog_set("Do <<.Goal>>"), "Shorten it", None).await;
    assert_eq!(
        (&*events.outline(), model.requests().len()),
        ("start retry retry rejected done", 3)
    );
    assert_eq!(events.all("rejected")[0]["diagnostics"][0]["kind"], "missing_variable");
    let verdicts = &studio.session(events.session()).await["verdicts"];
    assert_eq!(column(verdicts, "type"), json!(["retry", "retry", "rejected"]));
    assert_eq!(verdicts[2]["diagnostics"], events.all("rejected")[0]["diagnostics"]);
}

#[tokio::test]
async fn a_chat_goes_on_with_the_present_prompts_and_its_whole_exchanges() {
    let answers = [Answer::saying("One"), Answer::error(500, "", "Down"), Answer::saying("Two")];
    let (studio, model) = Studio::answering(answers).await;
    let first = studio.chat(plain_set(), "First", None).await;
    let session = Some(first.session());
    studio.chat(plain_set(), "Lost", session).await.error();
    studio.chat(with(plain_set(), json!({"system_prompt": "Edited"})), "Second", session).await;

    let last = &model.requests()[2];
    assert!(content(last, 0).contains("\nEdited\n") && !last.text.contains("Be brief."));
    assert_eq!([1, 2, 3].map(|at| content(last, at)), ["First", "One", "Second"]);
    let stored = studio.session(first.session()).await;
    assert_eq!(
        column(&stored["messages"], "content"),
        json!(["First", "One", "Lost", "Second", "Two"])
    );
    assert_eq!((&stored["outcome"], &stored["error"]), (&json!("done"), &Value::Null));
    let turns = column(&stored["messages"], "turn");
    assert_eq!(column(&turns, "outcome"), json!([null, "done", "failed", null, null]));
    assert!(turns[2]["error"].as_str().unwrap().contains("Down"));
    let chats = studio.get("/sandbox/sessions?set=brief").await.ok();
    assert_eq!(column(&chats["sessions"], "title"), json!(["First"]));

    let send = async |message: &str, session: &str| {
        let request = json!({"set": plain_set(), "message": message, "session": session});
        studio.call("POST /sandbox/chat", request).await
    };
    send(" ", first.session()).await.says(400, "bad_request", "blank");
    send("Hi", "gone").await.fails(404, "not_found");
    let test = studio.test(plain_set()).await.events();
    send("Hi", test.session()).await.says(400, "bad_request", "a test run");
    let full =
        with(stored, json!({"messages": vec![json!({"role": "user", "content": "x"}); 200]}));
    let path = studio.path(&format!("sessions/chats/{}.json", first.session()));
    std::fs::write(path, full.to_string()).unwrap();
    send("Hi", first.session()).await.says(413, "too_large", "start a new one");
}
