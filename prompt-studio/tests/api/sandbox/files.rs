//! Files that earlier releases, people and kills leave behind. No fixture may ever be changed.

use std::fs;

use super::*;

const MINIMAL: &str = include_str!("fixtures/minimal-set.json");
const FULL: &str = include_str!("fixtures/full-set.json");
const CHAT: &str = include_str!("fixtures/chat-1.json");
const TEST: &str = include_str!("fixtures/test-1.json");

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[tokio::test]
async fn stored_sets_still_open() {
    let studio = Studio::new().await;
    studio.write("minimal-set.json", MINIMAL);
    studio.write("full-set.json", FULL);
    let minimal = with(parsed(MINIMAL), json!({"tools": {}}));
    assert_eq!(studio.get("/promptsets/minimal-set").await.ok(), minimal);
    assert_eq!(studio.get("/promptsets/full-set").await.ok(), parsed(FULL));
    let list = studio.get("/promptsets").await.ok();
    assert_eq!(column(&list["promptsets"], "name"), json!(["full-set", "minimal-set"]));

    let now = studio.put("full-set", json!({})).await.ok()["updated_at"].to_string();
    assert_eq!(studio.read("full-set.json"), FULL.replace("\r", "").replace("1800000000", &now));
}

#[tokio::test]
async fn stored_sessions_still_open_and_a_bad_one_hides_no_other() {
    let (studio, model) = Studio::answering([Answer::saying("Fine.")]).await;
    let id = |number| format!("18f487db58723d040000000{number}");
    let files = [
        ("chats", CHAT),
        ("tests", TEST),
        ("chats", &CHAT[..99]),
        ("chats", r#"{"format": 2, "turns": []}"#),
    ];
    for ((folder, text), number) in files.into_iter().zip(1..) {
        fs::write(studio.path(&format!("sessions/{folder}/{}.json", id(number))), text).unwrap();
    }
    assert_eq!(studio.session(&id(1)).await, parsed(CHAT));
    assert_eq!(studio.session(&id(2)).await, parsed(TEST));
    let list = studio.get("/sandbox/sessions").await.ok();
    assert_eq!(column(&list["sessions"], "id"), json!([id(1)]));
    assert_eq!(list["damaged"].as_array().unwrap().len(), 2);
    let later = studio.get(&format!("/sandbox/sessions/{}", id(4))).await;
    later.says(422, "damaged", "from a later release");
    studio.chat(plain_set(), "The end", Some(&id(1))).await.done();
    assert_eq!(model.requests()[0].json["messages"][2]["content"], "Which part?");
}

#[tokio::test]
async fn sets_read_the_same_however_an_editor_saved_them() {
    let studio = Studio::new().await;
    let windows = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect();
    let files: [(_, Vec<u8>); 4] = [
        ("bom.json", windows.clone().into()),
        ("little.json", utf16(u16::to_le_bytes)),
        ("big.json", utf16(u16::to_be_bytes)),
        ("Loud.JSON", FULL.into()),
    ];
    for (file, bytes) in files {
        let name = &file[..file.len() - 5];
        studio.write(file, bytes);
        let set = studio.get(&format!("/promptsets/{name}")).await.ok();
        assert_eq!(set, with(parsed(FULL), json!({ "name": name })));
        studio.put(name, json!({"model": "large"})).await.ok();
        assert_eq!(parsed(&studio.read(file))["model"], "large");
    }
    assert_eq!(studio.git("ls-files"), "Loud.JSON\nbig.json\nbom.json\nlittle.json\n");
}

#[tokio::test]
async fn each_damaged_file_is_named_and_hides_no_other() {
    let studio = Studio::new().await;
    let edited = |from, to| MINIMAL.replace(from, to).into_bytes();
    let damaged: [(_, Vec<u8>, _); 16] = [
        ("cut.json", MINIMAL[..40].into(), "line 3"),
        ("empty.json", vec![], "EOF while parsing"),
        (
            "fenced.json",
            format!("```json\n{MINIMAL}```").into(),
            "expected value at line 1 column 1",
        ),
        ("latin.json", b"{\"system_prompt\": \"caf\xE9\"}".into(), "not valid UTF-8"),
        ("list.json", b"[]".into(), "expected an object"),
        ("package.json", b"{\"private\": true}".into(), "neither `system_prompt`"),
        ("twice.json", edited("user_prompt", "system_prompt"), "`system_prompt` is repeated"),
        ("camel.json", edited("system_prompt", "systemPrompt"), "write `system_prompt`"),
        ("date.json", edited("1700000000", "\"today\""), "Unix seconds"),
        ("nan.json", edited("1700000000", "NaN"), "expected value at line"),
        ("curly.json", edited("\"model\"", "“model”"), "key must be a string at line"),
        ("half.json", edited("French", "\\ud83d"), "half of a surrogate pair"),
        ("deep.json", "[".repeat(100_000).into(), "expected an object"),
        ("huge.json", vec![b' '; 3 << 20], "over 2 MiB"),
        ("good copy.json", MINIMAL.into(), "rename it"),
        ("notes.json.txt", MINIMAL.into(), "rename it"),
    ];
    damaged.iter().for_each(|(file, bytes, _)| studio.write(file, bytes));
    for file in ["good.json", "good.json~", ".good.json", "README.md"] {
        studio.write(file, MINIMAL);
    }
    let list = studio.get("/promptsets/").await.ok();
    assert_eq!(column(&list["promptsets"], "name"), json!(["good"]));
    let reported = list["damaged"].as_array().unwrap();
    assert_eq!(reported.len(), damaged.len(), "{list}");
    for (file, _, fault) in damaged {
        let message = reported.iter().find(|one| one["file"] == file).unwrap()["message"].as_str();
        assert!(
            message.is_some_and(|text| text.starts_with(file) && text.contains(fault)),
            "{list}"
        );
    }
    studio.get("/promptsets/cut").await.says(422, "damaged", "cut.json: ");

    // What is replaced stays in the history, and what cannot go there is not replaced.
    studio.put("cut", plain_set()).await.ok();
    assert_eq!(studio.git("show HEAD~:cut.json"), MINIMAL[..40]);
    studio.put("huge", plain_set()).await.fails(422, "damaged");
    studio.call("DELETE /promptsets/huge", Value::Null).await.fails(422, "damaged");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn of_two_files_for_one_name_the_other_is_reported() {
    let studio = Studio::new().await;
    studio.write("twin.json", MINIMAL);
    studio.write("Twin.json", FULL);
    let list = studio.get("/promptsets/").await.ok();
    assert_eq!(column(&list["damaged"], "file"), json!(["Twin.json"]));
    assert_eq!(studio.get("/promptsets/twin").await.ok()["model"], "small:latest");
}

#[tokio::test]
async fn hand_edits_are_committed_before_they_are_replaced() {
    let studio = Studio::new().await;
    let edit = |text| studio.write("brief.json", json!({ "system_prompt": text }).to_string());
    studio.put("brief", plain_set()).await.ok();
    studio.write(".gitignore", "*.json");
    edit("before a save");
    studio.put("brief", plain_set()).await.ok();
    assert!(studio.git("show HEAD~:brief.json").contains("before a save"));
    edit("before a deletion");
    studio.call("DELETE /promptsets/brief", Value::Null).await;
    assert!(studio.git("show HEAD~:brief.json").contains("before a deletion"));

    studio.put("brief", plain_set()).await.ok();
    fs::remove_file(studio.path("promptsets/brief.json")).unwrap();
    assert_eq!(studio.get("/promptsets/").await.ok()["deleted"], json!(["brief"]));
    assert_eq!(studio.history("brief", "deleted").await[0], true);
}

#[tokio::test]
async fn a_person_can_use_git_in_the_folder() {
    let studio = Studio::new().await;
    studio.write("README.md", "Mine");
    studio.git("init --quiet --initial-branch trunk");
    studio.git("add README.md");
    studio.put("brief", plain_set()).await.ok();
    studio.git("commit --quiet -m Explain");
    studio.git("gc --quiet");
    studio.put("brief", json!({"model": "large"})).await.ok();
    assert_eq!(studio.history("brief", "message").await, json!(["Update brief", "Create brief"]));
    assert_eq!(studio.git("ls-tree --name-only trunk"), "README.md\nbrief.json\n");
    studio.assert_sound();
}

#[tokio::test]
async fn what_a_kill_leaves_is_repaired_at_the_next_use() {
    let studio = Studio::new().await;
    fs::write(studio.path("promptsets.tmp/.git/HEAD"), "half a repository").unwrap();
    studio.put("brief", plain_set()).await.ok();
    fs::write(studio.path("promptsets.tmp"), "{\"half").unwrap();
    for file in ["index.lock", "HEAD.lock", "refs/heads/main.lock", "index"] {
        studio.write(&format!(".git/{file}"), "left over");
    }
    studio.write("written.json", MINIMAL);
    assert_eq!(studio.get("/promptsets/").await.ok()["damaged"], json!([]));
    studio.put("brief", json!({"model": "large"})).await.ok();
    let log = "Update brief\nRecord written.json as found on disk\nCreate brief\n";
    assert_eq!(studio.git("log --format=%s"), log);
    studio.assert_sound();
}

#[tokio::test]
async fn a_broken_repository_is_reported_and_hides_no_set() {
    let studio = Studio::new().await;
    let saved = studio.put("brief", plain_set()).await.ok();
    studio.write(".git/refs/heads/main", "1".repeat(40));
    let list = studio.get("/promptsets/").await.ok();
    assert_eq!(column(&list["promptsets"], "name"), json!(["brief"]));
    assert_eq!(column(&list["damaged"], "file"), json!([".git"]));
    studio.put("brief", json!({"model": "large"})).await.says(422, "damaged", "run `git fsck`");
    assert_eq!(studio.get("/promptsets/brief").await.ok(), saved);

    fs::rename(studio.path("promptsets/.git"), studio.path("old-history")).unwrap();
    studio.put("brief", json!({"model": "large"})).await.ok();
    studio.assert_sound();
}
