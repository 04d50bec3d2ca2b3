//! Overrides from the application's own source.

use std::sync::{Arc, Mutex};

use typed_prompt::{Layer, NoticeKind, Overrides, catalog};

use crate::layers::{Identity, noted};
use crate::scratch::Scratch;

#[test]
fn it_reloads_like_a_folder_and_keeps_the_last_good_override() {
    let service = Arc::new(Mutex::new(Ok(vec![("identity", "first")])));
    let read = Arc::clone(&service);
    let builder = Overrides::builder(catalog![Identity]);
    let overrides =
        builder.custom("settings", move || read.lock().unwrap().clone()).build().unwrap();
    let cases = [
        (Ok(vec![("Identity", "\u{feff}second\r\n")]), "second\n", vec![]),
        (Err("timed out"), "second\n", vec![NoticeKind::Unreadable]),
        (Ok(vec![("identity", "<<.Nope>>")]), "second\n", vec![NoticeKind::Invalid]),
        (Ok(vec![("identity", "a"), ("IDENTITY", "b")]), "second\n", vec![NoticeKind::Conflict]),
        (Ok(vec![("identiy", "third")]), "default identity", vec![NoticeKind::UnknownPrompt]),
    ];
    for (answer, text, notices) in cases {
        *service.lock().unwrap() = answer;
        let prompter = overrides.reload();
        assert_eq!((&*prompter.render(&Identity).unwrap(), noted(&prompter)), (text, notices));
        assert!(
            prompter.notices().iter().all(|notice| notice.location().starts_with("<settings>"))
        );
    }
}

#[test]
fn a_failure_stops_the_start_with_its_cause() {
    let read = || Err::<[(&str, &str); 0], _>("timed out");
    let error =
        Overrides::builder(catalog![Identity]).custom("settings", read).build().unwrap_err();
    assert!(
        error.to_string().starts_with("<settings>: cannot read this source: timed out;"),
        "{error}"
    );
}

#[test]
fn its_layer_is_between_a_pack_and_a_folder() {
    use Layer::*;
    assert!(
        [Default, Embedded, Custom, Folder, Environment, Everyone, Team, User]
            .is_sorted_by(|a, b| a < b)
    );
    let scratch = Scratch::empty("custom-source");
    scratch.write("identity.md", "file");
    let builder = Overrides::builder(catalog![Identity]).dir(&scratch.root);
    let overrides =
        builder.custom("settings", || Ok::<_, String>([("identity", "custom")])).build();
    assert_eq!(overrides.unwrap().snapshot().render(&Identity).unwrap(), "file");
}
