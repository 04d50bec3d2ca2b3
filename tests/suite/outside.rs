//! The library as a dependency of other people's crates.

use std::path::Path;
use std::process::Command;

use crate::scratch::{CHECKOUT, Scratch, WORKSPACE, manifest, succeed};

const HELLO: &str = r#"
use typed_prompt::Prompt;
#[derive(Prompt)]
#[prompt(path = "prompts/hello.tmpl")]
struct Hello { name: &'static str }
fn main() { print!("{}", Hello { name: "Ada" }.render()); }
"#;

fn copy_sources(folder: &Path, to: &Scratch) {
    for entry in Path::new(CHECKOUT).join(folder).read_dir().unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
        if name.to_string_lossy().starts_with('.') || name == "target" {
            continue;
        }
        if entry.file_type().unwrap().is_file() {
            to.write(path.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        } else if entry.path().is_dir() && !to.root.starts_with(entry.path()) {
            copy_sources(&path, to);
        }
    }
}

#[test]
fn by_git_url() {
    let repository = Scratch::folder("repository");
    copy_sources(Path::new(""), &repository);
    for arguments in [&["init"][..], &["add", "."], &["commit", "--message=Snapshot"]] {
        let mut git = Command::new("git");
        // Nothing of the user's may apply: hooks, signing, or the repository of a running hook.
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
        // With a fixed date, the same sources make the same commit, and are not built again.
        git.envs(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|key| (key, "2020-01-01T00:00:00Z")),
        );
        succeed(git.current_dir(&repository.root));
    }

    let app = Scratch::folder("by-git");
    let url = format!("file://{}", repository.root.display());
    app.write("Cargo.toml", manifest("by-git", &format!("typed-prompt.git = {url:?}")) + WORKSPACE);
    app.write("prompts/hello.tmpl", "Hi <<.Name>>");
    app.write("src/main.rs", HELLO);
    // `--offline` refuses even a local clone. The copied lock file names every other crate, so no
    // registry is asked.
    assert_eq!(succeed(&mut app.command(&["run", "--quiet"])), "Hi Ada");
}

#[test]
fn renamed_in_a_strict_workspace_without_a_prelude() {
    const STRICT: &str = "//! Strict.
        #![no_implicit_prelude]
        #![forbid(unsafe_code)]
        #![deny(warnings, missing_docs, rust_2018_idioms, unused_qualifications, unused_results)]";
    let scratch = Scratch::folder("members");
    let renamed = format!("tp = {{ package = \"typed-prompt\", path = {CHECKOUT:?} }}");
    scratch.write("Cargo.toml", format!("{WORKSPACE}members = [\"app\", \"model\"]"));
    scratch.write("model/Cargo.toml", manifest("model", &renamed));
    scratch.write("app/Cargo.toml", manifest("app", "model.path = \"../model\""));
    let model = r#"
        pub use ::tp;
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        enum Level { High, Lookup }
        /// Wraps a private type.
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        pub struct Wrapper(Level);
        /// Has no size.
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        pub struct Name(str);
        /// Every level.
        #[must_use] pub fn levels() -> [Wrapper; 2] { [Wrapper(Level::High), Wrapper(Level::Lookup)] }
        /// Has data.
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        pub enum Event<T> {
            /// A tuple.
            Moved(T, #[prompt(with = levels_of)] u8),
            /// A struct.
            Found { /** Flattened. */ #[prompt(flatten)] public: Public },
        }
        fn levels_of(_: &u8) -> [Wrapper; 2] { levels() }
        /// Has functions.
        pub struct Helpers;
        #[::tp::functions(crate = ::tp)]
        impl Helpers { fn twice(number: u8) -> u8 { number * 2 } }
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        struct Private<T> { level: Level, #[prompt(display)] size: T }
        /// Public, with a field of a private type.
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        pub struct Public { inner: [Private<u8>; 1], next: ::std::option::Option<&'static Public> }
        /// Has no values.
        #[derive(::tp::PromptData)] #[prompt(crate = ::tp)]
        pub enum Never {}
        /// Warns only those who use it.
        #[deprecated] #[derive(::tp::Prompt)] #[prompt(crate = ::tp, source = "old")]
        pub struct Old;
        /// A value.
        pub const VALUE: Public =
            Public { inner: [Private { level: Level::High, size: 2 }], next: ::std::option::Option::None };
    "#;
    let app = r#"
        #[allow(dead_code, non_camel_case_types)]
        mod shadows { pub struct str; pub struct usize; pub struct u32; pub struct bool; pub struct String; pub struct Some; }
        #[allow(unused_imports)]
        use shadows::*;
        #[derive(::model::tp::Prompt)]
        #[prompt(path = "report.tmpl", crate = ::model::tp, functions = ::model::Helpers)]
        struct Report<'a> { data: &'a ::model::Public, #[prompt(json, example = 1)] out: u8 }
        fn main() {
            ::std::print!("{}", ::model::tp::Prompt::render(&Report { data: &::model::VALUE, out: 1 }));
        }
    "#;
    scratch.write("model/src/lib.rs", format!("{STRICT}{model}"));
    scratch.write("app/src/main.rs", format!("{STRICT}{app}"));
    let body = "<<role \"user\">><<$unused := 1>><<$n := 0>><<range $i, $p := .Data.Inner>>\
        <<if and (eq .Level \"High\") (not $.Data.Next)>><<.Level>><<$p.Size>><<$n = add $n 1>>\
        <<else>><<continue>><<end>><<else>>-<<end>><<section>><<$n>><<.Out>>";
    scratch.write("app/report.tmpl", body);
    assert_eq!(scratch.run(), "High2\n\n11");

    scratch.write("app/report.tmpl", body.replace("$p.Size", "$p.Szie"));
    let errors = scratch.errors();
    assert!(matches!(&errors[..], [only] if only.contains("did you mean `Size`?")), "{errors:#?}");
}

#[test]
fn editing_only_a_template_or_a_partial_rebuilds() {
    let scratch = Scratch::package("edited");
    scratch.write("src/main.rs", HELLO);
    let errors = scratch.errors();
    let tried = scratch.root.join("prompts/hello.tmpl").display().to_string();
    assert!(matches!(&errors[..], [only] if only.contains(&tried)), "{errors:#?}");

    scratch.write("prompts/hello.tmpl", "Hi <<.Name>>");
    assert_eq!(scratch.run(), "Hi Ada");

    scratch.write("prompts/hello.tmpl", "Bye <<.Name>><<template \"parts/end.tmpl\">>");
    let errors = scratch.errors();
    assert!(
        matches!(&errors[..], [only] if only.contains("prompts/parts/end.tmpl")),
        "{errors:#?}"
    );

    scratch.write("prompts/parts/end.tmpl", ".");
    assert_eq!(scratch.run(), "Bye Ada.");
    scratch.write("prompts/parts/end.tmpl", "!");
    assert_eq!(scratch.run(), "Bye Ada!");
}

#[test]
fn text_after_a_break_is_no_warning() {
    let scratch = Scratch::package("unreachable");
    scratch.write("src/main.rs", format!("#![deny(warnings)]{HELLO}"));
    scratch.write("prompts/hello.tmpl", "<<range 2>><<$.Name>><<break>>\n<<end>>");
    assert_eq!(scratch.run(), "Ada");
}
