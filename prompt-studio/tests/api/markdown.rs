//! What the page is given for a model's text.

use serde_json::{Value, json};

use crate::app::App;

async fn parse(app: &App, text: &str) -> Value {
    app.raw("POST", "/studio/api/v1/page/markdown", json!({ "text": text }).to_string()).await.ok()
}

/// A tree as `tag(children)`, with a link's address or a list's start in brackets.
fn written(trees: &Value) -> String {
    let one = |tree: &Value| {
        let Some(tag) = tree["tag"].as_str() else { return tree.as_str().unwrap().to_owned() };
        let detail = tree["attributes"]["href"].as_str().or(tree["attributes"]["start"].as_str());
        let detail = detail.map_or(String::new(), |detail| format!("[{detail}]"));
        format!("{tag}{detail}({})", written(&tree["children"]))
    };
    trees.as_array().unwrap().iter().map(one).collect()
}

/// Every element, with its depth.
fn elements(trees: &Value, depth: usize) -> Vec<(&Value, usize)> {
    let own = trees.as_array().unwrap().iter().filter(|tree| tree.is_object());
    own.flat_map(|tree| [vec![(tree, depth)], elements(&tree["children"], depth + 1)].concat())
        .collect()
}

const CASES: &[(&str, &str)] = &[
    ("# One\r\ntwo\nthree\n\n#four", "h3(One)p(two\nthree)p(#four)"),
    ("```rust\nlet *a* = 1;\n\n```\nafter", "pre(code(let *a* = 1;\n))p(after)"),
    ("````\n```\n````", "pre(code(```))"),
    ("```\nstill streaming", "pre(code(still streaming))"),
    ("```a``` b", "p(code(a) b)"),
    ("Steps:\n\n3. a\n\n4. b\n   - c\n   - d", "p(Steps:)ol[3](li(p(a))li(p(b)ul(li(c)li(d))))"),
    (
        "1. a\n   ```\n     b\n   ```\n- c\nlazy\n\nout",
        "ol[1](li(apre(code(  b))))ul(li(c\nlazy))p(out)",
    ),
    ("> a\n> > b\n\n* * *", "blockquote(p(a)blockquote(p(b)))hr()"),
    (
        "| a | b |\n|:--|--:|\n| `x\\|y` | |\n\nend",
        "table(tr(th(a)th(b))tr(td(code(x|y))td()))p(end)",
    ),
    ("a | b\nc | d", "p(a | b\nc | d)"),
    ("*a* **b** ***c*** ~~d~~ _e_", "p(em(a) strong(b) em(strong(c)) s(d) em(e))"),
    ("**a *b* c** **d *e***", "p(strong(a em(b) c) strong(d em(e)))"),
    ("**Note:** a_b_c, 2 * 3 * 4, ~5, **open", "p(strong(Note:) a_b_c, 2 * 3 * 4, ~5, **open)"),
    ("`*a*` `` ` `` \\*b\\* `open", "p(code(*a*) code(`) *b* `open)"),
    ("<b>a</b> <<.Goal>> &amp; C:\\dir", "p(<b>a</b> <<.Goal>> &amp; C:\\dir)"),
    ("<plan>\n**a**\n</plan>", "p(<plan>\nstrong(a)\n</plan>)"),
    ("[*a*](https://example.com/x_(y) \"t\")", "p(a[https://example.com/x_(y)](em(a)))"),
    (
        "(see http://example.com/a_b_c).",
        "p((see a[http://example.com/a_b_c](http://example.com/a_b_c)).)",
    ),
    ("[a](http://example.com/?b&c)", "p(a[http://example.com/?b&c](a))"),
    ("<mailto:a@example.com>", "p(a[mailto:a@example.com](mailto:a@example.com))"),
    ("![cat](https://example.com/c.png)", "p(a[https://example.com/c.png](Image: cat))"),
    ("[http://example.org](http://example.com)", "p(a[http://example.com/](http://example.org))"),
    ("a\n\n[status]: done\n\nb\n\n[c]: d", "p(a)p([status]: done)p(b)p([c]: d)"),
];

#[tokio::test]
async fn markdown_is_read_and_html_is_text() {
    let app = App::new().await;
    for (text, expected) in CASES {
        assert_eq!(written(&parse(&app, text).await), *expected);
    }
}

#[tokio::test]
async fn only_web_and_mail_addresses_become_links() {
    let app = App::new().await;
    let scripts = ["javascript:alert(1)", "JaVaScRiPt:x", "\u{1}javascript:x", "data:text/html,x"];
    for address in scripts.into_iter().chain(["//example.com", "#token=x", "api/v1/me"]) {
        let text = format!("[a]({address})");
        assert_eq!(written(&parse(&app, &text).await), format!("p({text})"));
    }
}

#[tokio::test]
async fn any_text_keeps_its_words_in_order_and_gives_only_harmless_elements() {
    const MARKS: &str =
        "*,**,_,~~,`,[,![,],(,),\\,\n,\n\n, ,  ,> ,- ,# ,|,\n-|-\n,<,](javascript:x),](http://h/)";
    const HARMLESS: &str =
        "p h3 h4 h5 h6 pre code ul ol li blockquote hr table tr th td em strong s a";
    let (app, mut rng) = (App::new().await, fastrand::Rng::with_seed(7));
    let marks = Vec::from_iter(MARKS.split(','));
    let words = |text: &str| {
        let mut seen = std::collections::HashSet::new();
        let numbers = text.split('W').filter_map(|word| word.parse::<u8>().ok());
        Vec::from_iter(numbers.filter(|number| seen.insert(*number)))
    };
    for _ in 0..5000 {
        let text = String::from_iter((0..30).map(|at| match rng.u8(..3) {
            0 => format!("W{at}W"),
            _ => marks[rng.usize(..marks.len())].to_owned(),
        }));
        // What follows a code fence on its line names a language, and is not shown.
        if text.contains("```") || text.contains("~~~") {
            continue;
        }
        let trees = parse(&app, &text).await;
        assert_eq!(words(&written(&trees)), words(&text), "{text:?}");
        for (element, _) in elements(&trees, 1) {
            assert!(HARMLESS.split(' ').any(|tag| element["tag"] == tag), "{element}");
            let href = element["attributes"]["href"].as_str();
            assert!(href.is_none_or(|href| href.starts_with("http://")), "{element}");
        }
    }
}

#[tokio::test]
async fn long_runs_of_marks_give_a_shallow_and_small_tree() {
    let app = App::new().await;
    let runs = "> ,- ,1. ,*a ,**a *b ,[,[a](,![,`a``,|,*,_a,<http://, ".split(',');
    let texts = runs.map(|run| format!("{}x{}", run.repeat(20_000), " a*]".repeat(5000)));
    let table = format!("{}\n{}\n{}", "a|".repeat(5000), "-|".repeat(5000), "|\n".repeat(5000));
    for text in texts.chain([table]) {
        let trees = parse(&app, &text).await;
        let all = elements(&trees, 1);
        assert!(all.len() <= 3000 && all.iter().all(|(_, depth)| *depth < 60), "{text:.9}");
    }
}
