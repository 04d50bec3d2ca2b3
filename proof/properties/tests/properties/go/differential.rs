//! Well-typed templates give the bytes that Go gives.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::data::Job;
use super::generator::Generated;
use super::oracle::{Go, Outcome};
use super::{Style, assert_none, parting};
use crate::seeds;

/// What Go's parser must find, by the names in `go/census.go`, besides each function.
const CONSTRUCTS: &str = "Text Dot Field Variable Chain Bool Number String Nil Break Continue \
    pipe parentheses template template-without-value action-declares-1 action-assigns-1 \
    if if-else if-declares-1 if-assigns-1 with with-else with-declares-1 with-assigns-1 \
    range range-else range-declares-1 range-declares-2 range-assigns-1 range-assigns-2";

/// The verbs, flags and punctuation of `printf`.
const DIRECTIVES: &str = "vsqxXdboOcUeEfFgGt%-+# 0.*[";

/// What Go's parser drops, and so is looked for in the source.
const SPELLINGS: &[&str] = &[
    "{{- ",
    " -}}",
    "<<- ",
    " ->>",
    "{{/*",
    "<<- /*",
    "{{define ",
    "<<block ",
    "{{else if ",
    "<<else with ",
    " `",
    " '\\",
    "\\u",
    "\\U",
    "\\x",
    " 0x",
    " 0o",
    " 0b",
    "1_0",
    "E-",
    " +",
];

/// The first word of each code span in the first column of the manual's table of functions.
fn documented_functions() -> impl Iterator<Item = &'static str> {
    let manual = include_str!("../../../../../docs/language.md");
    let section = manual.split("\n#").find(|section| section.starts_with("# Functions")).unwrap();
    let cells = section.lines().filter_map(|row| row.split('|').nth(1));
    cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .filter_map(|call| call.split(' ').next())
}

#[test]
#[ignore = "needs Go: run .ci/go"]
fn generated_templates_match_go() {
    let (mut go, mut differences) = (Go::start(), Vec::new());
    let (mut same, mut bytes, mut reached) = (0, 0, BTreeMap::<String, usize>::new());
    for (seed, mut rng) in seeds(2000) {
        let (Generated { style, body, .. }, job) =
            (Generated::random(&mut rng), Job::random(&mut rng));
        let theirs = go.render(style, &body, &job);
        let difference = match (style.render(&body, &job), theirs.outcome) {
            (Ok(ours), Outcome::Rendered) if ours == theirs.text => {
                (same, bytes) = (same + 1, bytes + ours.len());
                let spellings = SPELLINGS.iter().filter(|spelling| body.contains(**spelling));
                for construct in theirs.constructs.into_iter().chain(spellings.map(|&s| s.into())) {
                    *reached.entry(construct).or_default() += 1;
                }
                continue;
            }
            (Ok(ours), Outcome::Rendered | Outcome::Bytes) => parting(&ours, "Go", &theirs.text),
            (Ok(_), _) => format!("only Go fails: {}", theirs.text),
            (Err(error), outcome) => format!("Go: {outcome:?}; ours: {error}"),
        };
        differences.push(format!("seed {seed}: {body:?}\n {difference}"));
    }
    println!("well typed: {same} the same ({bytes} bytes), {} differ", differences.len());
    assert_none(differences);

    // A few seeds, as when one is replayed, cannot reach everything.
    if same >= 2000 {
        let names =
            CONSTRUCTS.split(' ').chain(documented_functions()).chain(SPELLINGS.iter().copied());
        let wanted = names.map(str::to_owned).chain(DIRECTIVES.chars().map(|c| format!("%{c}")));
        let counts =
            Vec::from_iter(wanted.map(|name| (reached.get(&name).copied().unwrap_or(0), name)));
        let (count, rarest) = counts.iter().min().unwrap();
        println!("of {} constructs, the rarest is `{rarest}`, in {count} templates", counts.len());
        assert!(*count > 0, "the generator never wrote `{rarest}`");
    }
}

/// Go's tables are of an older Unicode version, and it escapes what they lack.
#[test]
#[ignore = "needs Go: run .ci/go"]
fn every_character_that_go_knows_is_escaped_as_in_go() {
    let escapes = r#"{{printf "%q %+q %#q %3.1s" . . . .}}{{js .}}{{html .}}{{urlquery .}}"#;
    let [ours, theirs] =
        [escapes.to_owned(), format!("{{{{if not (unassigned .)}}}}{escapes}{{{{end}}}}")]
            .map(|body| format!("{{{{range .Tags}}}}{body}<>{{{{end}}}}"));
    let (mut go, mut job, mut compared) = (Go::start(), Job::random(&mut Rng::with_seed(0)), 0);
    // The other planes are empty or private.
    for plane in [0, 1, 2, 3, 14] {
        let characters = (plane << 16..(plane + 1) << 16).filter_map(char::from_u32);
        job.tags = characters.map(String::from).collect();
        let ours = Style::Braces.render(&ours, &job).unwrap();
        let theirs = go.render(Style::Braces, &theirs, &job).text;
        let pairs = ours.split("<>").zip(theirs.split("<>"));
        for (ours, theirs) in pairs.filter(|pair| !pair.1.is_empty()) {
            assert_eq!(ours, theirs);
            compared += 1;
        }
    }
    println!("characters: {compared} the same");
    assert!(compared > 150_000);
}
