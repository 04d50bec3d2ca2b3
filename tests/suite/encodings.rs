//! Files as people save them.

use typed_prompt::{Limits, Prompt};

use crate::scratch::{Scratch, line_in};

#[derive(Prompt)]
#[prompt(source = "<<.Name>>")]
struct Greeting {
    name: &'static str,
}

const SAVED: &str = "é🙂\r\n<<.Name>>\r\n";
/// The line end inside the value is data, and stays.
const RENDERED: &str = "é🙂\na\r\n\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn readable() -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{SAVED}");
    [
        SAVED.replace('\r', "").into(),
        SAVED.into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ]
}

/// With the line of the fault, and a part of the message.
fn unreadable() -> [(Vec<u8>, usize, &'static str); 7] {
    [
        (b"<<.Name>>\r\ncaf\xE9".into(), 2, "not valid UTF-8"),
        (b"<<.Name>>\n\n\xF0\x9F".into(), 3, "not valid UTF-8"),
        (b"<<.Name>>\na\0b".into(), 2, "NUL"),
        (utf16("<<.Name>>", u16::to_le_bytes), 1, "NUL"),
        (b"\xFF\xFEa\0\n\0\x00\xD8".into(), 2, "UTF-16"),
        (b"\xFE\xFF\0a\0".into(), 1, "UTF-16"),
        (b"\xFF\xFE\0\0a\0\0\0".into(), 1, "NUL"),
    ]
}

#[test]
fn validate_reads_what_editors_write() {
    for bytes in readable() {
        let template = Greeting::validate_with(&bytes, Limits::new()).unwrap();
        assert_eq!(template.render(&Greeting { name: "a\r\n" }).unwrap(), RENDERED);
    }
}

#[test]
fn validate_names_other_encodings() {
    for (bytes, line, message) in unreadable() {
        let error = Greeting::validate_with(&bytes, Limits::new()).unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        assert_eq!((only.kind().as_str(), only.line()), ("syntax_error", line), "{error}");
        assert!(
            only.message().contains(message) && only.help().unwrap().contains("UTF-8"),
            "{error}"
        );
    }
}

fn declare(scratch: &Scratch, number: usize, bytes: &[u8]) -> String {
    scratch.write(&format!("{number}.tmpl"), bytes);
    format!(
        "#[derive(Prompt)] #[prompt(path = \"{number}.tmpl\")] struct P{number} {{ name: &'static str }}\n"
    )
}

#[test]
fn the_derive_reads_what_editors_write() {
    let (scratch, files) = (Scratch::package("readable"), readable());
    let mut code = String::from("use typed_prompt::Prompt;\nfn main() {\n");
    for (number, bytes) in files.iter().enumerate() {
        code += &declare(&scratch, number, bytes);
        code += &format!("print!(\"{{}}\", P{number} {{ name: \"a\\r\\n\" }}.render());\n");
    }
    scratch.write("src/main.rs", code + "}");
    assert_eq!(scratch.run(), RENDERED.repeat(files.len()));
}

#[test]
fn the_derive_names_other_encodings() {
    let (scratch, files) = (Scratch::package("unreadable"), unreadable());
    let prompts = files.iter().enumerate().map(|(number, file)| declare(&scratch, number, &file.0));
    scratch
        .write("src/lib.rs", format!("use typed_prompt::Prompt;\n{}", String::from_iter(prompts)));
    let errors = scratch.errors();
    assert_eq!(errors.len(), files.len(), "{errors:#?}");
    for (number, (error, (_, line, message))) in errors.iter().zip(files).enumerate() {
        let found = line_in(error, &format!("{number}.tmpl")).map(|line| line.max(1));
        assert!(found == Some(line) && error.contains(message), "{error}");
    }
}
