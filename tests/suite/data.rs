//! Every data type, and the attributes that shape what a template sees.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value, json};
use typed_prompt::{Prompt, PromptData};

/// Renders a prompt with the one field `v`, compiled and as an override.
macro_rules! renders {
    ($(#[$attribute:meta])* $type:ty = $value:expr, $body:literal => $expected:expr) => {{
        #[derive(Prompt)]
        #[prompt(source = $body)]
        struct One {
            $(#[$attribute])*
            v: $type,
        }
        crate::table::assert_renders(&One { v: $value }, $body, $expected);
    }};
}
pub(crate) use renders;

#[test]
fn text_and_pointers() {
    renders!(Cow<'static, str> = "a\r\n\u{feff}\0".into(), "<<.V>>" => "a\r\n\u{feff}\0");
    renders!(char = 'é', "<<.V>><<upper .V>><<eq .V \"é\">>" => "éÉtrue");
    renders!((Box<str>, Rc<String>, Arc<str>) = ("a".into(), Rc::new("b".into()), "c".into()), "<<json .V>>" => r#"["a","b","c"]"#);
    renders!(&'static &'static Option<Box<u8>> = &&None, "<<.V | default 7>>" => "7");
    renders!(Option<Option<bool>> = Some(None), "<<eq .V nil>>" => "true");
}

#[test]
fn integers_keep_their_extremes() {
    renders!((i8, i16, i32, isize, u8, u16, u32, usize) = (-128, -2, -3, -4, 255, 6, 7, 8), "<<json .V>>" => "[-128,-2,-3,-4,255,6,7,8]");
    renders!(u64 = u64::MAX, "<<.V>> <<gt .V -1>> <<printf \"%x\" .V>>" => "18446744073709551615 true ffffffffffffffff");
    renders!(i64 = i64::MIN, "<<.V>> <<json .V>>" => &format!("{0} {0}", i64::MIN));
    renders!(u128 = u128::MAX, "<<.V>> <<json .V>> <<printf \"%d\" .V>>" => &format!("{0} {0} {0}", u128::MAX));
    renders!(i128 = i128::MIN, "<<.V>> <<lt .V 0>>" => &format!("{} true", i128::MIN));
}

#[test]
fn arithmetic_saturates() {
    renders!(i64 = i64::MAX, "<<ge (add .V 1) .V>> <<ge (mul .V .V) .V>>" => "true true");
    renders!(u64 = u64::MAX, "<<ge (add .V 1) .V>> <<sub .V 1>>" => "true 18446744073709551614");
    renders!(i128 = i128::MIN, "<<le (sub .V 1) .V>> <<gt (div .V -1) 0>> <<mod .V -1>>" => "true true 0");
    renders!(u8 = 0, "<<sub .V 1>>" => "-1");
}

#[test]
fn arithmetic_saturates_at_128_signed_bits() {
    renders!(u128 = u128::MAX, "<<add .V 1>> <<sub .V 1>>" => &format!("{} {}", i128::MAX, i128::MAX - 1));
}

#[test]
fn floats_print_as_in_go() {
    renders!(f32 = 0.1, "<<.V>> <<json .V>> <<eq .V 0.1>>" => "0.1 0.1 true");
    renders!([f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0], "<<join \" \" .V>>" => "NaN +Inf -Inf -0");
    renders!(f64 = f64::NAN, "<<json .V>> <<eq .V .V>> <<lt .V 1>> <<ge .V 1>>" => "null false false false");
}

#[test]
fn lists_and_tuples() {
    renders!(&'static [[u8; 2]] = &[[1, 2], [3, 4]], "<<range .V>><<join \"+\" .>>;<<end>>" => "1+2;3+4;");
    renders!(VecDeque<u8> = { let mut queue = VecDeque::from([2, 3]); queue.push_front(1); queue }, "<<join \"\" .V>>" => "123");
    renders!(Vec<(&'static str, u8)> = vec![("a", 1)], "<<range .V>><<index . 0>><<add (index . 1) 1>><<end>>" => "a2");
    renders!(Vec<Option<u8>> = vec![Some(1), None], "<<range .V>><<or . 9>><<end>>" => "19");
    renders!(Option<Vec<u8>> = None, "<<range .V>><<.>><<else>>none<<end>>" => "none");
}

#[test]
fn sets_and_maps_are_sorted() {
    renders!(HashSet<i32> = [10, -1, 9, 2].into(), "<<join \" \" .V>> <<len .V>>" => "-1 2 9 10 4");
    renders!(BTreeSet<&'static str> = ["b", "a"].into(), "<<json .V>><<first .V | default \"\">>" => r#"["a","b"]a"#);
    renders!(HashMap<String, u8> = ('a'..='h').map(String::from).zip(1..).collect(), "<<range .V>><<.>><<end>>" => "12345678");
    renders!(BTreeMap<char, u8> = [('k', 1)].into(), "<<or .V.k 0>><<or .V.K 0>><<or .V.kk 0>>" => "100");
}

#[test]
fn json_values() {
    renders!(Value = json!("<a>"), "<<.V>> <<json .V>>" => "<a> \"<a>\"");
    renders!(Value = json!({ "b": [1.5, true], "a": null }), "<<.V>>" => r#"{"a":null,"b":[1.5,true]}"#);
    renders!(Value = json!({ "b": u64::MAX, "a": "x" }), "<<range $k, $v := .V>><<$k>><<with $v>><<.>><<end>><<end>>" => "axb18446744073709551615");
}

#[test]
fn display_looks_through_option_and_vec() {
    const HOST: Ipv4Addr = Ipv4Addr::LOCALHOST;
    renders!(#[prompt(display)] Ipv4Addr = HOST, "<<.V | replace \".\" \"-\">>" => "127-0-0-1");
    renders!(#[prompt(display)] Option<Ipv4Addr> = None, "<<or .V \"-\">>" => "-");
    renders!(#[prompt(display)] Option<Vec<Ipv4Addr>> = Some(vec![HOST]), "<<range .V>>[<<.>>]<<end>>" => "[127.0.0.1]");
    renders!(#[prompt(display)] &'static dyn std::fmt::Display = &5, "<<.V>>" => "5");
}

#[test]
fn json_looks_through_option_and_vec() {
    #[derive(serde::Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Tool {
        tool_name: &'static str,
        cost: f32,
    }
    const TOOL: Tool = Tool { tool_name: "<é>", cost: 0.1 };
    renders!(#[prompt(json)] Tool = TOOL, "<<.V>>" => r#"{"toolName":"<é>","cost":0.1}"#);
    renders!(#[prompt(json)] Option<Tool> = None, "<<if .V>><<.V>><<else>>-<<end>>" => "-");
    renders!(#[prompt(json)] Vec<Tool> = vec![TOOL], "<<range .V>><<or .toolName \"\">><<end>>" => "<é>");
}

#[test]
fn rename_and_skip() {
    #[derive(PromptData)]
    struct Account {
        #[prompt(rename = "login", example = "ada")]
        user_name: &'static str,
        r#type: u8,
        #[prompt(skip)]
        _secret: std::fs::FileType,
    }
    let _secret = std::fs::metadata(".").unwrap().file_type();
    renders!(Account = Account { user_name: "ada", r#type: 1, _secret }, "<<.V.Login>><<.V.Type>> <<json .V>>" => r#"ada1 {"login":"ada","type":1}"#);

    #[derive(Prompt)]
    #[prompt(source = "<<.V.Login>>")]
    struct Holder {
        v: Account,
    }
    for hidden in ["<<.V.UserName>>", "<<.V.Secret>>"] {
        let error = Holder::validate(hidden).unwrap_err();
        assert_eq!(error.diagnostics()[0].kind().as_str(), "unauthorized_variable");
    }
}

#[test]
fn rename_all_follows_serde() {
    macro_rules! cases {
        ($($case:literal)+) => {$({
            #[derive(PromptData, serde::Serialize)]
            #[prompt(rename_all = $case)]
            #[serde(rename_all = $case)]
            enum State {
                InProgress,
                HTTPError2,
                #[prompt(rename = "n/a")]
                #[serde(rename = "n/a")]
                Other,
            }
            const ALL: [State; 3] = [State::InProgress, State::HTTPError2, State::Other];
            renders!([State; 3] = ALL, "<<json .V>>" => &serde_json::to_string(&ALL).unwrap());
        })+};
    }
    cases!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE" "kebab-case" "SCREAMING-KEBAB-CASE");
}

#[test]
fn newtypes_are_what_they_wrap() {
    #[derive(PromptData)]
    struct Id(u32);
    #[derive(PromptData)]
    struct Maybe<T>(Option<T>);
    #[derive(PromptData)]
    struct Host(#[prompt(display)] Ipv4Addr);
    renders!(Id = Id(4), "<<add .V 1>> <<json .V>>" => "5 4");
    renders!(Maybe<Id> = Maybe(None), "<<.V | default 2>>" => "2");
    renders!(Host = Host(Ipv4Addr::LOCALHOST), "<<.V>>" => "127.0.0.1");
}

#[test]
fn generic_structs() {
    #[derive(PromptData)]
    struct Page<'a, T, L: Copy, const N: usize> {
        items: &'a [T; N],
        #[prompt(display)]
        label: L,
    }
    type Inner = Page<'static, u8, char, 1>;
    renders!(
        Page<'static, Inner, Ipv4Addr, 1> = Page { items: &[Page { items: &[7], label: 'a' }], label: Ipv4Addr::LOCALHOST },
        "<<.V.Label>><<range .V.Items>><<.Label>><<join \"\" .Items>><<end>>" => "127.0.0.1a7"
    );
}

#[test]
fn recursive_structs() {
    #[derive(PromptData)]
    struct Folder<'a> {
        name: &'a str,
        parent: Option<Box<Self>>,
        links: Vec<Link<'a>>,
    }
    #[derive(PromptData)]
    struct Link<'a> {
        to: Folder<'a>,
    }
    let leaf = |name| Folder { name, parent: None, links: vec![] };
    let folder =
        Folder { name: "a", parent: Some(leaf("b").into()), links: vec![Link { to: leaf("c") }] };
    renders!(Folder<'static> = folder, "<<or .V.Parent.Parent.Name .V.Parent.Name .V.Name>><<range .V.Links>><<.To.Name>><<end>>" => "bc");
}
