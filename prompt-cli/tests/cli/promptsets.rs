//! The sandbox under `serve`, where it takes a process of its own to show something.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::model::{Answer, Ending, Model, text};
use crate::sandbox::{Run, Sandbox};
use crate::serve::Server;

const SETS: &str = ".prompt-studio/sandbox/local/promptsets";

fn git(sandbox: &Sandbox, args: &str) -> String {
    let mut git = Command::new("git");
    git.env("GIT_CONFIG_GLOBAL", sandbox.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = git.args(args.split(' ')).current_dir(sandbox.path(SETS)).output().unwrap();
    assert!(output.status.success(), "git {args}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn eventually(condition: impl Fn() -> bool) {
    let mut tries = std::iter::repeat_with(|| thread::sleep(Duration::from_millis(20))).take(3000);
    assert!(tries.any(|()| condition()));
}

/// Two servers share the folder, and each round kills both a little later into a save.
#[test]
fn kills_during_saves_lose_no_answered_save_and_leave_a_sound_repository() {
    let (sandbox, mut answered) = (Sandbox::new(), BTreeSet::new());
    let filler = "Some text to make each write take a while. ".repeat(500);
    for round in 0..20 {
        let servers = [(); 2].map(|()| Server::start(&sandbox, "--database sqlite::memory:"));
        let (sender, saves) = mpsc::channel();
        let writers = Vec::from_iter((0..4).map(|writer| {
            let (client, sender, filler) =
                (servers[writer % 2].client(), sender.clone(), filler.clone());
            thread::spawn(move || {
                for turn in 0.. {
                    let model = format!("model-{round}-{writer}-{turn}");
                    let set = json!({"model": model, "system_prompt": filler});
                    let route = format!("PUT /promptsets/set-{}", turn % 3);
                    let Some((status, response)) = client.call(&route, &set) else { break };
                    assert_eq!(status, 200, "{response}");
                    sender.send(model).unwrap();
                }
            })
        }));
        drop(sender);
        answered.extend(saves.iter().take(3));
        thread::sleep(Duration::from_micros(round * 700));
        // `Child::kill`, which is SIGKILL.
        drop(servers);
        writers.into_iter().for_each(|writer| writer.join().unwrap());
        answered.extend(saves);

        git(&sandbox, "fsck --strict");
        for entry in fs::read_dir(sandbox.path(SETS)).unwrap().map(Result::unwrap) {
            if entry.file_name() != ".git" {
                let set: Value = serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap();
                assert_eq!(set["system_prompt"], filler);
            }
        }
    }
    let server = Server::start(&sandbox, "");
    let (_, list) = server.client().call("GET /promptsets/", &Value::Null).unwrap();
    assert!(list.contains(r#""damaged":[]"#), "{list}");
    assert_eq!(git(&sandbox, "status --porcelain"), "");
    let log = git(&sandbox, "log --patch --unified=0");
    for model in &answered {
        assert!(log.contains(&format!("+  \"model\": \"{model}\",")), "{model} is lost");
    }
    println!("{} saves answered, {} repaired", answered.len(), log.matches("Record set-").count());
}

#[cfg(unix)]
#[test]
fn the_accounts_git_settings_and_hooks_have_no_effect() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let home = sandbox.path("home");
    let settings = format!(
        "[user]\nname = Someone\n[init]\ndefaultBranch = other\ntemplateDir = {0}\n\
         [commit]\ngpgSign = true\n[core]\nautocrlf = true\nhooksPath = {0}/hooks\n\
         excludesFile = {0}/ignore\n[index]\nversion = 4\n",
        home.display()
    );
    sandbox.write("home/.gitconfig", settings).write("home/ignore", "*.json");
    for hook in ["pre-commit", "post-commit", "reference-transaction"] {
        let hook = format!("home/hooks/{hook}");
        sandbox.write(&hook, format!("#!/bin/sh\ntouch {}/ran\nexit 1\n", home.display()));
        fs::set_permissions(sandbox.path(&hook), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let by_hand = "{\r\n\"system_prompt\": \"Mine\"\r\n}\r\n";
    sandbox.write(&format!("{SETS}/a.json"), by_hand);
    let mut command = sandbox.command("serve --port 0");
    command.env("HOME", &home).env("GIT_DIR", home.join("git")).env("GIT_AUTHOR_NAME", "Someone");
    let server = Server::of(&mut command);
    assert_eq!(server.client().call("PUT /promptsets/a", &json!({})).unwrap().0, 200);

    assert_eq!(git(&sandbox, "log --format=%an main"), "typed-prompt\ntyped-prompt\n");
    assert_eq!(git(&sandbox, "show HEAD~:a.json"), by_hand);
    assert!(!home.join("ran").exists() && !home.join("git").exists());
    assert!(!sandbox.path(&format!("{SETS}/.git/hooks/pre-commit")).exists());
}

#[test]
fn only_the_operators_url_gets_a_request_and_no_log_has_the_key() {
    let (sandbox, key) = (Sandbox::new(), "sk-Zq7-0123456789");
    let decoy = Model::start([Answer::saying("Wrong")]);
    let model = Model::start([
        Answer::plain(500, "", format!("bad key {key}")),
        Answer::plain(400, "", format!("bad key {key}")),
        Answer::stream([format!("data: bad key {key}\n\n")], Ending::Whole),
        Answer::plain(200, "", format!("bad key {key}")),
    ]);
    let start = |args: &str| {
        let mut command = sandbox.command(format!("serve --port 0 {args}").trim());
        let urls = ["OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"];
        command.envs(urls.map(|name| (name, &decoy.url))).env("NO_PROXY", "").env("no_proxy", "");
        command.envs(["OPENAI_API_KEY", "OPENAI_ORG_ID"].map(|name| (name, "of-another")));
        Server::of(command.env("TYPED_PROMPT_LLM_KEY", format!("{key}\r\n")))
    };
    let test = json!({"set": {"model": "small", "user_prompt": "Hi"}});
    assert_eq!(start("").client().call("POST /sandbox/test", &test).unwrap().0, 503);

    let server = start(&format!("--llm-url {}/", model.url));
    let calls = [("POST /sandbox/test", &test); 3].into_iter();
    for (route, body) in calls.chain([("GET /sandbox/models", &Value::Null)]) {
        let (_, response) = server.client().call(route, body).unwrap();
        assert!(response.contains("bad key [hidden]"), "{response}");
    }
    // An event that is not JSON is logged.
    let log = server.log();
    assert!(log.contains("bad key [hidden]") && !log.contains("Zq7"), "{log}");
    assert_eq!((model.requests().len(), decoy.requests().len()), (4, 0));
    for request in model.requests() {
        assert!(request.head.contains(&format!("Bearer {key}\r\n")), "{request:?}");
        assert!(!request.head.contains("of-another") && !request.head.contains("v1//"));
    }
}

#[test]
fn closing_the_connection_stops_a_run_whose_model_is_silent() {
    let (sandbox, model) =
        (Sandbox::new(), Model::start([Answer::stream([text("Once")], Ending::Stall)]));
    let server = Server::start(&sandbox, &format!("--llm-url {}", model.url));
    let test = json!({"set": {"model": "small", "user_prompt": "Hi"}});
    let stream = server.client().open("POST /sandbox/test", &test).unwrap();
    assert!(BufReader::new(stream).lines().any(|line| line.unwrap().contains("Once")));
    eventually(|| model.hang_ups() == 1);
}

/// The mock is the proxy, so the endpoint's own name is never looked up.
#[test]
fn an_endpoint_on_another_machine_is_reached_through_the_proxy() {
    let (sandbox, proxy) = (Sandbox::new(), Model::start([Answer::saying("Relayed")]));
    sandbox.write("set.json", json!({"model": "small", "user_prompt": "Hi"}).to_string());
    let mut command = sandbox.command("test set.json --llm-url http://model.test/v1");
    let address = proxy.url.trim_end_matches("/v1");
    command.env_clear().env("HTTP_PROXY", address);
    Run::of(&mut command, "").exits(0).prints("Relayed");
    assert!(proxy.requests()[0].head.starts_with("POST http://model.test/v1/chat/completions "));
}

#[cfg(unix)]
#[test]
fn a_home_folder_that_git_cannot_read_is_no_damage() {
    let (sandbox, set) = (Sandbox::new(), json!({"system_prompt": "Be brief."}));
    // Permissions would not stop root, but a link to itself does.
    std::os::unix::fs::symlink("closed", sandbox.path("closed")).unwrap();
    sandbox.write("garbled/.gitconfig", "[core");
    let start =
        |home| Server::of(sandbox.command("serve --port 0").env("HOME", sandbox.path(home)));
    assert_eq!(start("empty").client().call("PUT /promptsets/brief", &set).unwrap().0, 200);
    for home in ["closed", "garbled"] {
        assert!(start(home).log().contains("`HOME`"));
        let server = start(home);
        let list = server.client().call("GET /promptsets/", &Value::Null).unwrap().1;
        assert!(list.contains(r#""name":"brief""#) && list.contains(r#""damaged":[]"#), "{list}");
        let (status, refusal) = server.client().call("PUT /promptsets/brief", &set).unwrap();
        assert!(status == 503 && refusal.contains("`HOME`"), "{refusal}");
    }
    assert_eq!(git(&sandbox, "log --format=%s"), "Create brief\n");
}
