//! Every way in which an endpoint fails, and the secrets that must not come back with it.

use super::model::{Ending, chunk, finish, text};
use super::*;

const SHORT: Duration = Duration::from_millis(1500);

/// The run's error, after checking that it was tried once and that nothing was lost.
async fn failure(answer: Answer, partial: &str, timeout: Duration) -> String {
    let model = Model::start([answer]);
    let studio =
        Studio::with(|sandbox| sandbox.llm_url(&model.url).llm_key(KEY).llm_timeout(timeout)).await;
    let saved = studio.put("brief", plain_set()).await.ok();
    let events = studio.test(with(plain_set(), json!({"system_prompt": "Unsaved"}))).await.events();
    assert_eq!((&*events.outline(), &*events.text()), ("start error", partial));
    assert_eq!(model.requests().len(), 1);
    assert_eq!(studio.get("/promptsets/brief").await.ok(), saved);

    let session = studio.session(events.session()).await;
    assert_eq!(
        (&session["outcome"], &session["error"]),
        (&json!("failed"), &json!(events.error()))
    );
    assert_eq!(session["messages"][0]["content"], "Unsaved");
    assert_eq!(session["messages"][2]["content"].as_str().unwrap_or_default(), partial);
    events.error().to_owned()
}

async fn fails_with(answer: Answer, partial: &str, parts: &[&str]) {
    let message = failure(answer, partial, Duration::from_secs(120)).await;
    assert!(parts.iter().all(|part| message.contains(part)), "no {parts:?} in: {message}");
}

#[tokio::test]
async fn each_status_says_what_to_do() {
    let (html, late) = ("content-type: text/html\r\n", "retry-after: 600\r\n");
    let dated =
        "date: Mon, 01 Jan 2001 00:00:00 GMT\r\nretry-after: Mon, 01 Jan 2001 00:02:00 GMT\r\n";
    for (answer, parts) in [
        (Answer::error(401, "", "Bad key"), ["refused the key (HTTP 401)", "TYPED_PROMPT_LLM_KEY"]),
        (Answer::error(403, "", "Not for you"), ["“Not for you”", "choose another model"]),
        (Answer::error(404, "", "model 'small' not found"), ["'small' not found", "that it lists"]),
        (Answer::error(400, "", "no tools here"), ["“no tools here”", "its tools"]),
        (Answer::error(429, "", "Out of quota"), ["“Out of quota”", "wait and try again"]),
        (Answer::error(429, late, "Slow"), ["HTTP 429", "try again in 600 s"]),
        (Answer::error(429, dated, "Slow"), ["HTTP 429", "try again in 120 s"]),
        (Answer::error(429, "retry-after: -1e99\r\n", "Slow"), ["HTTP 429", "wait and try"]),
        (Answer::plain(500, "", json!({"error": "No memory"})), ["“No memory”", "try again"]),
        (Answer::plain(502, html, "<h1>Bad\n\x1b[2Jgateway</h1>"), ["Bad [2Jgateway", "HTTP 502"]),
        (Answer::plain(503, "", "x".repeat(1 << 20)), ["xx…”", "HTTP 503"]),
    ] {
        fails_with(answer, "", &parts).await;
    }
}

#[tokio::test]
async fn a_short_retry_after_is_waited_for_twice_at_most() {
    let past = "retry-after: Mon, 01 Jan 2001 00:00:00 GMT\r\n";
    let (in_a_second, at_once) =
        (Answer::error(429, "retry-after: 1\r\n", ""), Answer::error(503, past, ""));
    let answers = [in_a_second, at_once.clone(), Answer::saying("Ok"), at_once];
    let (studio, model) = Studio::answering(answers).await;
    let events = studio.test(plain_set()).await.events();
    assert_eq!(column(&json!(events.all("waiting")), "seconds"), json!([1, 0]));
    assert!(events.done()["elapsed_ms"].as_u64().unwrap() >= 1000 && events.text() == "Ok");

    let events = studio.test(plain_set()).await.events();
    assert_eq!((&*events.outline(), model.requests().len()), ("start waiting waiting error", 6));
}

#[tokio::test]
async fn a_stall_ends_at_the_timeout() {
    let pings = |first: &str| {
        let ping = format!(": ping\n\n{}", text(""));
        Answer::stream([first, &ping], Ending::Repeat(Duration::from_millis(20)))
    };
    let (silent, headers_only, only_pings, stalled, pinging) = tokio::join!(
        failure(Answer::silence(), "", SHORT),
        failure(Answer::stream([""], Ending::Stall), "", SHORT),
        failure(pings(""), "", SHORT),
        failure(Answer::stream([text("Once")], Ending::Stall), "Once", SHORT),
        failure(pings(&text("Once")), "Once", SHORT),
    );
    for message in [silent, headers_only, only_pings] {
        assert!(message.contains("no reply in 1.5 s") && message.contains("--llm-timeout"));
    }
    for message in [stalled, pinging] {
        assert!(message.contains("stalled for 1.5 s and is incomplete"), "{message}");
    }
}

#[tokio::test]
async fn a_stream_that_is_cut_or_garbled_is_never_done() {
    let after_text = |rest: &[u8], ending| Answer::stream([text("Once").as_bytes(), rest], ending);
    let call = chunk(json!({"tool_calls": [{"index": 0, "function": {"name": "half"}}]}), None);
    let cut = "ended before the reply was complete";
    for (rest, ending, part) in [
        (&b""[..], Ending::Broken, cut),
        (b"", Ending::Whole, cut),
        (b"data: {\"choi", Ending::Whole, cut),
        (call.as_bytes(), Ending::Whole, cut),
        (b"data: {oops\n\n", Ending::Stall, "not in OpenAI's format “{oops”"),
        (b"data: \xFF\xFE\n\n", Ending::Stall, "not in OpenAI's format"),
        (b"data: {\"error\": {\"message\": \"Too hot\"}}\n\n", Ending::Stall, "error “Too hot”"),
        (b"{\"error\": \"Too hot\"}\n", Ending::Stall, "error “Too hot”"),
        (finish("error").as_bytes(), Ending::Whole, "reported an error"),
    ] {
        fails_with(after_text(rest, ending), "Once", &[part]).await;
    }
    let page = Answer::plain(200, "content-type: text/html\r\n", "<p>Sign in</p>");
    fails_with(page, "", &["“<p>Sign in</p>” instead of an event stream", "/v1"]).await;
    for nothing in ["", "no events here\n", "data: [DONE]\n\n", "data: 7\n\n"] {
        fails_with(Answer::stream([nothing], Ending::Whole), "", &["without any reply"]).await;
    }
}

#[tokio::test]
async fn an_endless_reply_is_cut_off() {
    let (block, at_once) = ("x".repeat(1 << 18), Ending::Repeat(Duration::ZERO));
    fails_with(Answer::stream([text(&block)], at_once), &block.repeat(4), &["of 1 MiB"]).await;
    fails_with(Answer::stream([block], at_once), "", &["8 MiB for a line"]).await;
    let calls = Value::from_iter((0..129).map(|index| json!({ "index": index })));
    let calls = Answer::stream([chunk(json!({ "tool_calls": calls }), None)], Ending::Stall);
    fails_with(calls, "", &["128 tool calls"]).await;
}

#[tokio::test]
async fn a_refused_connection_says_so() {
    // Bound, so that the port is ours, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://me:hunter2@{}/v1", socket.local_addr().unwrap());
    let studio = Studio::with(|sandbox| sandbox.llm_url(url)).await;
    let events = studio.test(plain_set()).await.events();
    assert!(events.error().contains("refused") && !events.error().contains("127.0"), "{events:?}");
    studio.get("/sandbox/models").await.says(502, "model_failed", "cannot be reached");
}

#[tokio::test]
async fn an_https_url_never_falls_back_to_plain_text() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("https://{}/v1", listener.local_addr().unwrap());
    let studio = Studio::with(|sandbox| sandbox.llm_url(url).llm_key(KEY)).await;
    let endpoint = async {
        let (mut stream, mut received) = (listener.accept().await.unwrap().0, Vec::new());
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").await.unwrap();
        let _ = stream.read_to_end(&mut received).await;
        received
    };
    let (reply, received) = tokio::join!(studio.get("/sandbox/models"), endpoint);
    reply.says(502, "model_failed", "TLS to the model endpoint failed");
    assert!(!String::from_utf8_lossy(&received).contains(KEY));
}

#[tokio::test]
async fn a_list_that_fails_is_explained() {
    for (answer, part) in [
        (Answer::error(401, "", "Bad key"), "refused the key"),
        (Answer::plain(200, "", "Ollama is running"), "“Ollama is running”"),
        (Answer::plain(200, "", json!({"models": []})), "not in OpenAI's format"),
        (Answer::silence(), "no reply in 1.5 s"),
    ] {
        let model = Model::start([answer]);
        let studio = Studio::with(|sandbox| sandbox.llm_url(&model.url).llm_timeout(SHORT)).await;
        studio.get("/sandbox/models").await.says(502, "model_failed", part);
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Model::start([Answer::saying("Ok")]);
    let location = format!("location: {}/chat/completions\r\n", elsewhere.url);
    fails_with(Answer::plain(307, &location, ""), "", &["no redirect is followed"]).await;
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn no_secret_comes_back_however_the_endpoint_echoes_it() {
    let basic = "bWU6WnE3L3Bhc3MgMDEyMzQ1Njc4OQ==";
    for (user, query, key, sent, echoed) in [
        ("", "", KEY, KEY, KEY),
        ("me:Zq7%2Fpass%200123456789@", "", "", basic, "Zq7/pass 0123456789"),
        ("me:Zq7%2Fpass%200123456789@", "", "", basic, basic),
        ("", "?v=1&api-key=Zq7-0123456789", "", "completions?v=1&api-key=Zq7", "Zq7-0123456789"),
    ] {
        let escaped = json!({ "problem": echoed }).to_string().replace('/', "\\/");
        let call = json!({"id": echoed, "function": {"name": echoed, "arguments": echoed}});
        let answers = [
            Answer::error(401, "", &echoed[..12]),
            Answer::error(500, "", &format!("{}{echoed}", "x".repeat(290))),
            Answer::plain(400, "", &escaped),
            Answer::plain(200, "", format!("<p>{echoed}")),
            Answer::stream([format!("data: {escaped}?\n\n")], Ending::Whole),
            Answer::stream([format!("data: {{\"error\": {escaped}}}\n\n")], Ending::Whole),
            Answer::stream([chunk(json!({"tool_calls": [call]}), Some(echoed))], Ending::Whole),
            Answer::stream([text(&echoed[..12])], Ending::Broken),
            Answer::saying(&format!("It is {echoed}, {}", &echoed[..2])),
        ];
        let list = Answer::plain(200, "", json!({"data": [{"id": echoed}]}));
        let model = Model::start(answers.iter().cloned().chain([list]));
        let url = model.url.replace("//", &format!("//{user}")) + query;
        let studio = Studio::with(|sandbox| sandbox.llm_url(url).llm_key(key)).await;
        let mut seen = String::new();
        for _ in answers {
            let events = studio.test(plain_set()).await.events();
            seen +=
                &format!("{events:?} {} {}", studio.session(events.session()).await, events.text());
        }
        assert!(seen.ends_with(&format!("It is [hidden], {}", &echoed[..2])), "{seen}");
        seen += &(studio.get("/sandbox/models").await.text + &studio.get("/sandbox").await.text);
        assert!(!seen.contains("Zq7") && !seen.contains(&basic[..6]), "{seen}");
        assert!(model.requests()[0].head.contains(sent), "{:?}", model.requests()[0]);
    }
}

#[test]
fn a_bad_setting_is_explained_and_never_quoted() {
    for (url, key, fault) in [
        ("localhost:11434/Zq7", "", "not an http or https URL"),
        ("ftp://me:Zq7@model.test/v1", "", "not an http or https URL"),
        ("http://me:1#Zq7@model.test/v1", "", "`%23`"),
        ("http://me:1/Zq7@model.test/v1", "", "`%2F`"),
        ("http://model.test/Zq7/chat/completions", "", "must stop before"),
        ("http://me:Zq7@model.test/v1", "Zq7", "both a key and a user"),
        ("http://model.test/v1", "Bearer Zq7", "the key alone"),
    ] {
        let builder = Sandbox::builder("unused").llm_url(url).llm_key(key);
        let message = format!("{builder:?}") + &builder.build().unwrap_err().to_string();
        assert!(message.contains(fault) && !message.contains("Zq7"), "{message}");
    }
    for timeout in [Duration::ZERO, Duration::MAX] {
        assert!(Sandbox::builder("unused").llm_timeout(timeout).build().is_err());
    }
}
