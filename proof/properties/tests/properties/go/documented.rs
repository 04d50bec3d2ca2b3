//! The differences that docs/language.md lists are real, and are as it says.

use fastrand::Rng;

use super::data::{Float, Job};
use super::oracle::{Go, Outcome};
use super::{Style, assert_none};

const FAILS: &str = "(fails)";

/// A template, what Go gives, and what we give.
#[rustfmt::skip]
const ROWS: &[(&str, &str, &str)] = &[
    ("{{if false}}{{.Nope}}{{end}}", "", FAILS),
    ("{{if false}}{{len 1 2}}{{end}}", "", FAILS),
    ("{{.Nick}}", "<no value>", FAILS),
    ("{{.Triple}}", "[1 2 3]", FAILS),
    ("{{$x := 1}}{{$x = 1.5}}{{$x}}", "1.5", FAILS),
    ("{{with $c := .Limit}}{{range $c := 1}}{{$c = 2}}{{end}}{{$c}}{{end}}", "", FAILS),
    ("{{range $x := .Tags}}{{else}}{{$x}}{{end}}", "[]", FAILS),
    ("{{$x := 1}}{{range $x := .Tags}}{{else}}{{$x}}{{end}}", "[]", "1"),
    (r#"{{$x := "a"}}{{range $x = .Tags}}{{end}}{{$x}}"#, "[]", "a"),
    ("{{range 2}}{{range 0}}{{else}}{{break}}{{end}}{{.}}{{end}}", "01", ""),
    (r#"{{slice "ab" 1 9}}"#, FAILS, "b"),
    (r#"{{slice "é" 1}}"#, FAILS, "é"),
    ("{{or (index .Triple 9) 7}}", FAILS, "7"),
    (r#"{{or .Lead.Name "-"}}"#, FAILS, "-"),
    (r#"{{eq (index .Stock "none") nil}}"#, "false", "true"),
    (r#"{{or (index "ab" 1) "-"}}"#, "98", FAILS),
    ("{{lt 1 1.5}}", FAILS, "true"),
    ("{{gt .Ratio 1.0}} {{ge .Ratio 1.0}}", "true true", "false false"),
    (r#"{{printf "%.10f" .Weight}}"#, "0.1000000015", "0.1000000000"),
    (r#"{{printf "%q" "\U0001FAE9"}}"#, r#""\U0001fae9""#, "\"\u{1fae9}\""),
    (r#"{{printf "%#v" "a"}}"#, r#""a""#, FAILS),
    (r#"{{printf "%#g" 1.0}}"#, "1.00000", FAILS),
    (r#"{{printf "%T" 1}}"#, "int", FAILS),
    (r#"{{printf "%x" 1.0}}"#, "0x1p+00", FAILS),
    (r#"{{printf "%d" "a"}}"#, "%!d(string=a)", FAILS),
    (r#"{{printf "%.*d" -1 5}}"#, "%!(BADPREC)5", "5"),
    (r#"{{printf "%[1]2d" 5}}"#, "%!d(BADINDEX)", " 5"),
    (r#"{{printf "%d" -0x1E}}"#, "%!d(float64=-30)", "-30"),
    ("{{18446744073709551615}}", FAILS, "18446744073709551615"),
    ("{{.triple | len}}", FAILS, "3"),
    ("{{ /* c */ }}", FAILS, ""),
    ("{{1_.}}", FAILS, "1"),
    (r#"{{"\'"}}"#, FAILS, "'"),
    (r#"{{'\"'}} {{'\xc3\xa9'}}"#, FAILS, "34 233"),
    ("{{$x² := 1}}{{$x²}}", FAILS, "1"),
    (r#"{{printf "%*d" 1000001 5 | len}}"#, "13", "1000001"),
    (r#"{{printf (print "%d") 5}}"#, "5", FAILS),
    (r#"{{define "a"}}{{.}}{{end}}{{template "a" $x := 1}}"#, "1", FAILS),
    ("{{$x := 1}}{{$x=2}}{{if$x}}y{{end}}", FAILS, "y"),
    ("{{if 0}}{{else with 1}}{{.}}{{end}}", FAILS, "1"),
    ("{{with 0}}{{else if 1}}y{{end}}", FAILS, "y"),
    ("{{1 |}}", "1", FAILS),
    ("{{print ($x := 1)}}", "1", FAILS),
    ("{{$ = 1}}{{$}}", "1", FAILS),
    (r#"{{define "a"}}{{end}}{{define "a"}}b{{end}}{{template "a"}}"#, "b", FAILS),
    (r#"{{len "\xff"}}"#, "1", FAILS),
    ("{{slice .Triple 0 1 2 | len}}", "1", FAILS),
    ("{{1i}}", "(0+1i)", FAILS),
    ("{{0x1p4}}", "16", FAILS),
    (" ", " ", FAILS),
];

#[test]
#[ignore = "needs Go: run .ci/go"]
fn each_documented_difference_holds() {
    let job = Job {
        ratio: Float(f64::NAN),
        weight: 0.1,
        nick: None,
        limit: None,
        lead: None,
        tags: Vec::new(),
        triple: [1, 2, 3],
        ..Job::random(&mut Rng::with_seed(0))
    };
    let (mut go, mut failures) = (Go::start(), Vec::new());
    for &(body, in_go, here) in ROWS {
        let answer = go.render(Style::Braces, body, &job);
        let theirs = if answer.outcome == Outcome::Rendered { &answer.text } else { FAILS };
        let ours = Style::Braces.render(body, &job).unwrap_or_else(|_| FAILS.to_owned());
        if (theirs, &*ours) != (in_go, here) {
            failures.push(format!("{body}\n Go: {theirs:?}\n ours: {ours:?}"));
        }
    }
    assert_none(failures);
}
