//! Operators' overrides: the order of layers, and what each fault does.

use std::fs;
use std::process::Command;

use typed_prompt::{
    Catalog, Layer, Limits, NoticeKind, Overrides, OverridesBuilder, Prompt, Prompter, catalog,
};

use crate::scratch::{Scratch, succeed};

#[derive(Prompt)]
#[prompt(source = "default identity")]
pub struct Identity;

#[derive(Prompt)]
#[prompt(source = "default rules", overrides = "operator")]
struct Rules;

#[derive(Prompt)]
#[prompt(source = "default lock", overrides = "none")]
struct Locked;

#[derive(Prompt)]
#[prompt(source = "<<.Identity>> | <<range .Rules>><<.>> <<end>>| <<.Goal>>")]
struct NextStep<'a> {
    identity: Identity,
    rules: Vec<Rules>,
    goal: &'a str,
}

fn step() -> NextStep<'static> {
    NextStep { identity: Identity, rules: vec![Rules, Rules], goal: "go" }
}

fn prompts() -> Catalog {
    catalog![NextStep<'_>, Locked]
}

/// A folder with these files, and a builder that reads it only when told to.
fn folder(name: &str, files: &[(&str, &str)]) -> (Scratch, OverridesBuilder) {
    let scratch = Scratch::empty(&format!("layers-{name}"));
    files.iter().for_each(|(file, text)| scratch.write(file, text));
    let builder = Overrides::builder(prompts()).dir(&scratch.root);
    #[cfg(feature = "watch")]
    let builder = builder.watch(false);
    (scratch, builder)
}

pub fn noted(prompter: &Prompter) -> Vec<NoticeKind> {
    prompter.notices().iter().map(|notice| notice.kind()).collect()
}

/// Setting a variable is not safe beside other threads, so the calling test runs again in a process
/// that has them. Returns whether this is that process.
pub fn with_environment(variables: &[(&str, &str)]) -> bool {
    if std::env::var_os(variables[0].0).is_some() {
        return true;
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output =
        succeed(command.args(["--exact", &test, "--nocapture"]).envs(variables.iter().copied()));
    assert!(output.contains("1 passed"), "{output}");
    false
}

#[test]
fn the_environment_beats_the_folder_whatever_the_order() {
    let variables =
        [("ORDER_IDENTITY", "env identity"), ("ORDER_NEXT_STEP", " \n"), ("ORDER_RULSE", "x")];
    if !with_environment(&variables) {
        return;
    }
    let (scratch, folder_first) =
        folder("order", &[("identity.md", "file identity"), ("rules.txt", "file rules")]);
    for builder in
        [folder_first.env("ORDER"), Overrides::builder(prompts()).env("ORDER_").dir(&scratch.root)]
    {
        let prompter = builder.build().unwrap().snapshot();
        assert_eq!(prompter.render(&step()).unwrap(), "env identity | file rules file rules | go");
        let layers = [
            prompter.origin::<Identity>(),
            prompter.origin::<Rules>(),
            prompter.origin::<NextStep<'_>>(),
        ];
        assert_eq!(
            layers.map(|origin| origin.layer()),
            [Layer::Environment, Layer::Folder, Layer::Default]
        );
        let [notice] = prompter.notices() else { panic!("{:?}", prompter.notices()) };
        assert_eq!((notice.kind(), notice.location()), (NoticeKind::UnknownPrompt, "ORDER_RULSE"));
        assert!(notice.message().ends_with("did you mean `rules`?"));
    }
}

#[test]
fn a_bad_or_forbidden_variable_fails_the_start() {
    if with_environment(&[("BAD_LOCKED", "x"), ("BAD_IDENTITY", "<<.Nope>>")]) {
        let error = Overrides::builder(prompts()).env("BAD").build().unwrap_err();
        assert!(
            error
                .notices()
                .iter()
                .map(|notice| notice.kind())
                .eq([NoticeKind::Invalid, NoticeKind::Forbidden])
        );
        assert!(error.to_string().contains("--> BAD_IDENTITY:1:4"), "{error}");
    }
}

#[cfg(feature = "embed")]
#[test]
fn the_folder_beats_an_embedded_pack() {
    static PACK: include_dir::Dir<'_> =
        include_dir::include_dir!("$CARGO_MANIFEST_DIR/tests/suite/pack");
    let (_, builder) = folder("pack", &[("identity.md", "file identity")]);
    let prompter = builder.embedded(&PACK).build().unwrap().snapshot();
    assert_eq!(prompter.render(&step()).unwrap(), "file identity | pack rules pack rules | go");
    assert_eq!(prompter.origin::<Rules>().layer(), Layer::Embedded);

    static LOCKED: [include_dir::DirEntry<'_>; 1] =
        [include_dir::DirEntry::File(include_dir::File::new("locked.md", b"x"))];
    let error = Overrides::builder(prompts())
        .embedded(&include_dir::Dir::new("", &LOCKED))
        .build()
        .unwrap_err();
    assert_eq!(error.notices()[0].kind(), NoticeKind::Forbidden);
}

#[test]
fn blank_hidden_and_backup_files_and_a_missing_folder_leave_the_next_layer() {
    let bad = "<<.Nope>>";
    let (scratch, builder) = folder(
        "skipped",
        &[
            ("identity.md", "\u{feff} \r\n"),
            ("locked.md", ""),
            (".rules.md", bad),
            ("rules.md~", bad),
            ("#rules.md#", bad),
            ("rules.md.bak", bad),
            ("rules.md.orig", bad),
            (".rules.md.swp", bad),
            ("4913", ""),
            (".old/rules.md", bad),
        ],
    );
    let prompter = builder.dir(scratch.root.join("missing")).build().unwrap().snapshot();
    assert_eq!(prompter.render(&step()).unwrap(), step().render());
    assert_eq!(noted(&prompter), []);
}

#[test]
fn the_start_fails_with_every_fault() {
    let (scratch, builder) = folder(
        "faults",
        &[
            ("next_step.tmpl", "<<.Gaol>>\n<<.Rules>>"),
            ("locked.md", "x"),
            ("identity.md", "a"),
            ("Identity.txt", "b"),
            ("rules.md/mounted", ""),
        ],
    );
    let error = builder.build().unwrap_err();
    let found = Vec::from_iter(
        error.notices().iter().map(|notice| (notice.prompt().unwrap(), notice.kind())),
    );
    use NoticeKind::{Conflict, Forbidden, Invalid, Unreadable};
    assert_eq!(
        found,
        [
            ("identity", Conflict),
            ("locked", Forbidden),
            ("next_step", Invalid),
            ("rules", Unreadable)
        ]
    );
    assert!(error.diagnostics().map(|diagnostic| diagnostic.line()).eq([1, 2]));
    assert!(error.to_string().contains("next_step.tmpl:1:4"), "{error}");

    let not_a_folder =
        Overrides::builder(prompts()).dir(scratch.root.join("locked.md")).build().unwrap_err();
    assert_eq!(not_a_folder.notices()[0].kind(), Unreadable);
}

#[test]
fn on_reload_each_fault_keeps_the_last_good_override() {
    let (scratch, builder) = folder("reload", &[("identity.md", "good")]);
    let overrides = builder.build().unwrap();
    let (file, moved) = (scratch.root.join("identity.md"), scratch.root.with_extension("moved"));
    let expect = |text: &str, kinds: &[NoticeKind]| {
        overrides.reload();
        let prompter = overrides.snapshot();
        assert_eq!(
            (prompter.render(&Identity).unwrap().as_str(), &noted(&prompter)[..]),
            (text, kinds)
        );
        assert_eq!(prompter.render(&Locked).unwrap(), "default lock");
    };

    scratch.write("identity.md", "<<.Nope>>");
    expect("good", &[NoticeKind::Invalid]);
    scratch.write("identity.txt", "second");
    expect("good", &[NoticeKind::Conflict]);
    fs::remove_file(&file).unwrap();
    scratch.write("locked.md", "x");
    expect("second", &[NoticeKind::Forbidden]);

    let _ = fs::remove_dir_all(&moved);
    fs::rename(&scratch.root, &moved).unwrap();
    fs::write(&scratch.root, "a file in the folder's place").unwrap();
    overrides.reload();
    fs::remove_file(&scratch.root).unwrap();
    assert_eq!(noted(&overrides.snapshot()), [NoticeKind::Unreadable]);
    assert_eq!(overrides.snapshot().render(&Identity).unwrap(), "second");
    expect("default identity", &[]);
}

#[test]
fn a_file_that_names_no_prompt_is_noted() {
    let (_, builder) = folder("unknown", &[("identiy.md", "x"), ("rules.yaml", "x")]);
    let prompter = builder.build().unwrap().snapshot();
    assert_eq!(noted(&prompter), [NoticeKind::UnknownPrompt; 2]);
    assert!(prompter.notices()[0].message().ends_with("did you mean `identity`?"));
    assert!(prompter.notices()[1].message().contains(".tmpl"));
}

#[test]
fn a_run_keeps_its_snapshot() {
    let (scratch, builder) = folder("snapshot", &[("identity.md", "first")]);
    let overrides = builder.build().unwrap();
    let run = overrides.snapshot();
    scratch.write("identity.md", "second");
    let later = overrides.reload();
    assert_eq!(
        (run.render(&Identity).unwrap(), later.render(&Identity).unwrap()),
        ("first".into(), "second".into())
    );
    assert_ne!(run.origin::<NextStep<'_>>().hash(), later.origin::<NextStep<'_>>().hash());
    assert_eq!(run.origin::<Rules>(), later.origin::<Rules>());
    // FNV-1a of "first\0", which applications may have stored.
    assert_eq!(run.origin::<Identity>().to_string(), "folder:edd17482fa3c64bf6f0d242918b5654b");
}

#[test]
fn files_as_people_save_them_give_one_result() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        Vec::from_iter("\u{feff}é\r\n<<.Goal>>".encode_utf16().flat_map(unit))
    };
    let mut origins = Vec::new();
    for (file, bytes) in [
        ("next_step.tmpl", "é\n<<.Goal>>".into()),
        ("Next_Step.MD", "\u{feff}é\r\n<<.Goal>>".into()),
        ("NextStep.j2", utf16(u16::to_le_bytes)),
        ("next-step.tmpl.txt", utf16(u16::to_be_bytes)),
    ] {
        let (scratch, builder) = folder("saved", &[]);
        scratch.write(file, bytes);
        let prompter = builder.build().unwrap().snapshot();
        assert_eq!(prompter.render(&step()).unwrap(), "é\ngo", "{file}");
        assert_eq!(prompter.messages(&step()).unwrap()[0].content(), "é\ngo");
        origins.push(prompter.origin::<NextStep<'_>>());
    }
    assert!(origins.iter().all(|origin| *origin == origins[0]));
}

#[test]
fn under_trim_a_last_newline_is_the_same_as_none() {
    #[derive(Prompt)]
    #[prompt(source = "default", trim)]
    struct Trimmed;

    for text in ["edited", "edited\n", "edited\r\n"] {
        let scratch = Scratch::empty("layers-newline");
        scratch.write("trimmed.md", text);
        let overrides = Overrides::builder(catalog![Trimmed]).dir(&scratch.root).build().unwrap();
        assert_eq!(overrides.snapshot().render(&Trimmed).unwrap(), "edited");
    }
}

#[test]
fn nested_overrides_share_one_limit() {
    let busy = "<<range 400>><<end>>r";
    for outer in ["", "<<.Identity>><<range .Rules>><<.>><<end>>"] {
        let files = [("identity.md", busy), ("rules.md", busy), ("next_step.md", outer)];
        let (_, builder) = folder("limit", &files);
        let prompter = builder.limits(Limits::new().steps(600)).build().unwrap().snapshot();
        assert_eq!(prompter.render(&Rules).unwrap(), "r");
        let mut out = "kept".to_owned();
        let error = prompter.render_into(&step(), &mut out).unwrap_err();
        assert_eq!((error.kind().as_str(), out.as_str()), ("rendering_failed", "kept"));
        assert!(error.to_string().contains("rules.md:1:"), "{error}");
        assert_eq!(prompter.messages(&step()).unwrap_err(), error);
    }
}

#[test]
fn a_prompt_outside_the_catalog_is_an_error() {
    #[derive(Prompt)]
    #[prompt(source = "another", name = "Identity")]
    struct Impostor;

    let (_, builder) = folder("outside", &[("identity.md", "edited")]);
    let error = builder.build().unwrap().snapshot().render(&Impostor).unwrap_err();
    assert_eq!(error.kind().as_str(), "unknown_type");
    assert!(
        prompts()
            .merge(&catalog![Impostor])
            .unwrap_err()
            .to_string()
            .contains("`Identity` and `Impostor`")
    );
    assert_eq!(catalog![Identity, Identity].merge(&prompts()).unwrap().iter().len(), 4);
}

#[test]
fn a_preview_uses_the_overrides_of_nested_prompts() {
    let (_, builder) = folder("preview", &[("identity.md", "edited")]);
    let overrides = builder.build().unwrap();
    let (prompter, named) = (overrides.snapshot(), |name| overrides.catalog().get(name).unwrap());
    let draft = named("next_step").validate("<<.Identity>>: <<.Goal>>").unwrap();
    let data = serde_json::json!({ "identity": {}, "rules": [], "goal": "go" });
    assert_eq!(prompter.preview(&draft, &data).unwrap()[0].content(), "edited: go");
    assert_eq!(draft.render(&data).unwrap(), "default identity: go");

    let (layer, template) = prompter.override_of(named("identity")).unwrap();
    assert_eq!((layer, template.source()), (Layer::Folder, "edited"));
    assert!(prompter.override_of(named("rules")).is_none());
}

#[test]
fn a_template_in_a_subfolder_is_noted_unless_that_is_hidden_or_a_source() {
    let files = [
        ("old/2024/rules.md", "<<.Nope>>"),
        ("old/logo.png", ""),
        ("old/rules.md~", "x"),
        ("old/.git/rules.md", "x"),
        ("..data/rules.md", "x"),
        ("prod/identity.md", "prod identity"),
    ];
    let (scratch, builder) = folder("subfolders", &files);
    #[cfg(unix)]
    std::os::unix::fs::symlink(&scratch.root, scratch.root.join("old/back")).unwrap();
    let prompter = builder.dir(scratch.root.join("prod")).build().unwrap().snapshot();
    let [notice] = prompter.notices() else { panic!("{:?}", prompter.notices()) };
    assert_eq!(std::path::Path::new(notice.location()), scratch.root.join(files[0].0));
    assert!(notice.message().contains("in a subfolder"), "{notice}");
    assert_eq!(prompter.origin::<Rules>().layer(), Layer::Default);
    assert_eq!(prompter.render(&Identity).unwrap(), "prod identity");
}
