//! Automatic reload, with files changed as editors and Kubernetes change them.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::Duration;

use typed_prompt::{Overrides, Prompter, catalog};

use crate::layers::Identity;
use crate::scratch::Scratch;

fn watching(folder: &Path) -> Overrides {
    Overrides::builder(catalog![Identity]).dir(folder).build().unwrap()
}

/// The bound only turns a missed event into a failure instead of a hang.
#[track_caller]
fn until(overrides: &Overrides, is_done: impl Fn(&Prompter) -> bool) {
    for _ in 0..3000 {
        if is_done(&overrides.snapshot()) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("no reload: {:?}", overrides.snapshot().render(&Identity));
}

#[track_caller]
fn until_it_renders(overrides: &Overrides, text: &str) {
    until(overrides, |prompter| prompter.render(&Identity).unwrap() == text);
}

#[test]
fn saves_by_rename_are_followed_again_and_again() {
    let scratch = Scratch::empty("watch-rename");
    let (overrides, file) = (watching(&scratch.root), scratch.root.join("identity.md"));
    for text in ["one", "two", "three"] {
        let _ = fs::rename(&file, scratch.root.join("identity.md~"));
        scratch.write(".identity.md.tmp", text);
        fs::rename(scratch.root.join(".identity.md.tmp"), &file).unwrap();
        until_it_renders(&overrides, text);
    }
    scratch.write("identity.md", "<<.Nope>>");
    until(&overrides, |prompter| !prompter.notices().is_empty());
    assert_eq!(overrides.snapshot().render(&Identity).unwrap(), "three");
    fs::remove_file(file).unwrap();
    until_it_renders(&overrides, "default identity");
}

#[test]
fn a_config_map_swap_is_followed_again_and_again() {
    let scratch = Scratch::empty("watch-config-map");
    let publish = |version: &str| {
        let old = scratch.root.join("..data").canonicalize();
        scratch.write(&format!("..{version}/identity.md"), version);
        symlink(format!("..{version}"), scratch.root.join("..data_tmp")).unwrap();
        fs::rename(scratch.root.join("..data_tmp"), scratch.root.join("..data")).unwrap();
        old.into_iter().for_each(|old| fs::remove_dir_all(old).unwrap());
    };
    publish("v1");
    symlink("..data/identity.md", scratch.root.join("identity.md")).unwrap();
    let overrides = watching(&scratch.root);
    assert_eq!(overrides.snapshot().render(&Identity).unwrap(), "v1");
    for version in ["v2", "v3"] {
        publish(version);
        until_it_renders(&overrides, version);
    }
    assert_eq!(overrides.snapshot().notices(), []);
}

#[test]
fn a_folder_that_comes_later_or_is_replaced_is_followed() {
    let scratch = Scratch::empty("watch-folder");
    let overrides = watching(&scratch.root.join("etc/prompts"));
    for text in ["one", "two"] {
        let _ = fs::remove_dir_all(scratch.root.join("etc"));
        scratch.write("etc/prompts/identity.md", text);
        until_it_renders(&overrides, text);
    }
    scratch.write("etc/prompts/identity.md", "three");
    until_it_renders(&overrides, "three");
}

#[test]
fn links_to_the_folder_and_out_of_it_are_followed() {
    let scratch = Scratch::empty("watch-links");
    let point_at = |release: &str| {
        symlink(release, scratch.root.join("next")).unwrap();
        fs::rename(scratch.root.join("next"), scratch.root.join("current")).unwrap();
    };
    scratch.write("a/prompts/identity.md", "a");
    scratch.write("elsewhere/text", "b");
    fs::create_dir_all(scratch.root.join("b/prompts")).unwrap();
    symlink("../../elsewhere/text", scratch.root.join("b/prompts/identity.md")).unwrap();
    point_at("a");
    let overrides = watching(&scratch.root.join("current/prompts"));
    point_at("b");
    until_it_renders(&overrides, "b");
    scratch.write("elsewhere/text", "edited");
    until_it_renders(&overrides, "edited");
}
