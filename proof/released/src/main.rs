//! A program written against the release f67dabb. It must never be changed to suit a later one.
//!
//! Built against that release, it wrote `stored/`: its data, and in `seen.json` what it saw there.
//! The test opens a copy of that data with today's code, and must see the same.

mod application;
mod prompts;

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use application::Application;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a new folder to fill")?);
    fs::create_dir(&folder)?;
    let application = Application::open(&folder).await?;
    application.fill().await?;
    fs::write(folder.join("seen.json"), format!("{:#}\n", application.observe().await?))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use serde_json::Value;

    use super::Application;

    /// Git cannot hold a folder named `.git`, so `stored/` has it as `dot-git`.
    fn copy(from: &Path, to: &Path) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let target = to.join(entry.file_name().to_str().unwrap().replace("dot-git", ".git"));
            if entry.path().is_dir() {
                fs::create_dir(&target).unwrap();
                copy(&entry.path(), &target);
            } else {
                fs::copy(entry.path(), target).unwrap();
            }
        }
    }

    /// An object may gain keys. Nothing else may differ.
    fn assert_kept(then: &Value, now: Option<&Value>, path: &str) {
        match (then, now) {
            (Value::Object(then), Some(Value::Object(now))) => {
                for (key, value) in then {
                    assert_kept(value, now.get(key), &format!("{path}.{key}"));
                }
            }
            (Value::Array(then), Some(Value::Array(now))) if then.len() == now.len() => {
                for (at, value) in then.iter().enumerate() {
                    assert_kept(value, now.get(at), &format!("{path}[{at}]"));
                }
            }
            _ => assert_eq!(Some(then), now, "at {path}"),
        }
    }

    #[tokio::test]
    async fn sees_what_the_release_saw_and_can_go_on_writing() {
        let folder = tempfile::tempdir().unwrap();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("stored"), folder.path());
        let then = serde_json::from_str(include_str!("../stored/seen.json")).unwrap();
        // The first opening migrates the database.
        for _ in 0..2 {
            let application = Application::open(folder.path()).await.unwrap();
            assert_kept(&then, Some(&application.observe().await.unwrap()), "");
        }

        let application = Application::open(folder.path()).await.unwrap();
        application.fill().await.unwrap();
        let now = application.observe().await.unwrap();
        assert_kept(&then["users"][0]["texts"], Some(&now["users"][0]["texts"]), "texts");
        assert_eq!(now["users"][0]["rows"][0]["history"].as_array().unwrap().len(), 6);
    }
}
