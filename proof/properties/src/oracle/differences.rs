//! Wraps each of minijinja's filters, tests and operators in the differences that docs/jinja.md and
//! docs/language.md list. An operator is named by an expression over `a`, `b`, `c` and `d`.

use std::sync::LazyLock;

use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, UndefinedBehavior, Value, filters};

use super::inspect::{
    are_unlike, argument, empty_list, is_absent, is_among, is_collection, read_path,
};
use super::notes::{Note, note, note_unadapted};
use super::values::{Fenced, as_json, as_name};

/// What `role` and `section` print in the oracle.
pub const ROLE_MARK: char = '\u{E000}';
pub const SECTION_MARK: char = '\u{E001}';
pub const SEPARATOR_END: char = '\u{E002}';

const OPERATORS: &str =
    "a[b] a[b:c:d] -a a+b a-b a*b a/b a//b a%b a**b a~b (a)in(b) a==b a!=b a<b a<=b a>b a>=b";
/// Filters whose subject is text. JSON passes as text.
const OF_TEXT: &str = "capitalize e escape fence indent lines lower replace safe split string title trim truncate upper xml";
/// Filters whose subject is what a loop would run over.
const OF_ITEMS: &str = "batch chain groupby join list map max min reject rejectattr select selectattr slice sort sum unique zip";
const OTHER_FILTERS: &str = "abs attr bool count d default dictsort first float format int is_absent items items_of_loop last length link reverse round tojson unpacked urlencode";
/// Besides those of text, the ones that give an absent result for an absent subject.
const PASSING_ABSENCE: &str = "a[b] a[b:c:d] -a abs attr count first float int join last length reverse round sum tojson urlencode";
/// Those to which a variant is its name, also in a list.
const OF_NAMES: &str =
    "a~b (a)in(b) a==b a!=b a<b a<=b a>b a>=b count float format int join length urlencode";
/// Those to which a variant is its name, but which keep the variants in a list.
const OF_TEXT_OR_LIST: &str = "a[b:c:d] a+b a*b first last list reverse";
const TESTS: &str = "defined undefined none sequence iterable sameas string divisibleby odd even lower upper startingwith endingwith in eq equalto == ne != lt lessthan < le <= gt greaterthan > ge >=";

static PLAIN: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment
});

static STRICT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment
});

pub fn environment() -> Environment<'static> {
    type Arguments = Rest<ValueOrKwargs>;
    let mut environment = PLAIN.clone();
    for name in
        [OPERATORS, OF_TEXT, OF_ITEMS, OTHER_FILTERS].into_iter().flat_map(|names| names.split(' '))
    {
        environment.add_filter(name, move |state: &mut State<'_, '_>, all: Arguments| {
            filter(state, name, all.into_values())
        });
    }
    for name in TESTS.split(' ') {
        environment.add_test(name, move |state: &mut State<'_, '_>, all: Arguments| {
            test(state, name, all.into_values())
        });
    }
    environment.set_formatter(|out, _, value| Ok(out.write_str(&printed(value))?));
    environment.add_function("range", |bounds: Rest<Value>| {
        let is_huge = |bound: &Value| bound.as_i64().is_some_and(|n| n.unsigned_abs() > 1 << 61);
        match bounds.get(2).and_then(Value::as_i64) {
            Some(0) => Ok(empty_list()),
            // minijinja adds all three to count the items, which panics in a debug build.
            Some(..0) if bounds.iter().any(is_huge) => {
                note(Note::Unadapted("a number that overflows in minijinja"));
                Ok(empty_list())
            }
            _ => settle(
                Value::from_function(minijinja::functions::range)
                    .call(&mut PLAIN.empty_state(), &bounds),
            ),
        }
    });
    environment.add_function("role", |_: Arguments| ROLE_MARK);
    environment.add_function("cache", || "");
    environment.add_function("section", |all: Arguments| {
        let separator =
            argument(&[&[Value::UNDEFINED], &*all.into_values()].concat(), 1, "separator");
        format!("{SECTION_MARK}{separator}{SEPARATOR_END}")
    });
    environment
}

/// The value as it prints. Of all that is undefined, only an inline `if` without `else` may.
pub fn printed(value: &Value) -> String {
    if value.is_undefined() && STRICT.empty_state().format(value.clone()).is_err() {
        note(Note::PrintsAbsent);
    }
    if value.is_none() || is_collection(value) {
        return serde_json::to_string(value).expect("keys are text");
    }
    value.to_string()
}

/// Makes a lazy result a list, as all of ours are, and notes a number that either side cannot hold.
fn settle(result: Result<Value, Error>) -> Result<Value, Error> {
    let value = result.inspect_err(|error| {
        let causes = [
            "unable to calculate",
            "overflow",
            "too large",
            "too many",
            "cannot convert number",
            "out of range",
        ];
        if causes.iter().any(|cause| error.to_string().contains(cause)) {
            note(Note::Unadapted("a number that overflows in minijinja"));
        }
    })?;
    if value.is_integer() && i128::try_from(value.clone()).is_err() {
        note(Note::Unadapted("an integer past 128 signed bits"));
    }
    Ok(match value.kind() {
        ValueKind::Seq | ValueKind::Iterable => value.try_iter()?.collect(),
        ValueKind::String => value.to_string().into(),
        _ => value,
    })
}

fn plain(state: &mut State<'_, '_>, name: &str, all: &[Value]) -> Result<Value, Error> {
    // These call other filters and tests by name, which must be the wrapped ones.
    settle(match name {
        "map" => Value::from_function(filters::map).call(state, all),
        "select" => Value::from_function(filters::select).call(state, all),
        "reject" => Value::from_function(filters::reject).call(state, all),
        _ if is_among(name, OPERATORS) => {
            let operands =
                Value::from_pairs(["a", "b", "c", "d"].into_iter().zip(all.iter().cloned()));
            PLAIN.compile_expression_owned(name.to_owned())?.eval(operands)
        }
        _ => PLAIN.empty_state().apply_filter(name, all),
    })
}

/// A loop over something absent, or over a JSON scalar, is empty.
fn items(value: &Value) -> Result<Value, Error> {
    if is_collection(value) { Ok(value.try_iter()?.collect()) } else { Ok(empty_list()) }
}

fn filter(state: &mut State<'_, '_>, name: &str, mut all: Vec<Value>) -> Result<Value, Error> {
    for (at, value) in all.iter_mut().enumerate() {
        let is_text = is_among(name, OF_TEXT)
            || is_among(name, OF_TEXT_OR_LIST)
            || (name == "a[b]" && at == 1);
        if name == "tojson" {
            *value = as_json(value);
        } else if is_among(name, OF_NAMES) || (is_text && !is_collection(value)) {
            *value = as_name(value);
        }
    }
    let subject = all[0].clone();
    if subject.is_undefined() && (is_among(name, OF_TEXT) || is_among(name, PASSING_ABSENCE)) {
        return Ok(subject);
    }
    if let Some(Fenced(text)) = subject.downcast_object_ref()
        && is_among(name, "trim truncate length count")
    {
        all[0] = text.as_str().into();
        let result = filter(state, name, all)?;
        return Ok(result
            .as_str()
            .map_or(result.clone(), |text| Value::from_object(Fenced(text.to_owned()))));
    }
    if is_among(name, OF_TEXT) {
        if subject.is_none() {
            // It is absent if a key read it, which the value does not show.
            note(Note::Unadapted("JSON's `null` as text"));
        }
        all[0] = printed(&subject).into();
    } else if is_among(name, OF_ITEMS) && !(name == "list" && subject.as_str().is_some()) {
        all[0] = items(&subject)?;
    }
    note_unadapted(name, &subject, &all);
    match adapted(state, name, &mut all)? {
        Some(value) => Ok(value),
        None => plain(state, name, &all),
    }
}

/// The result, where it is not minijinja's. Otherwise this may still change the arguments.
fn adapted(
    state: &mut State<'_, '_>,
    name: &str,
    all: &mut [Value],
) -> Result<Option<Value>, Error> {
    let (subject, second) = (all[0].clone(), all.get(1).cloned().unwrap_or_default());
    let (text, is_map) = (subject.as_str().unwrap_or_default(), subject.kind() == ValueKind::Map);
    let is_sequence = subject.as_str().is_some() || (is_collection(&subject) && !is_map);
    Ok(Some(match name {
        "is_absent" => is_absent(&subject).into(),
        "link" => {
            let name = all[2].to_string().to_lowercase().replace("te", "e");
            let holds = test(state, name.trim_start_matches("not"), all[..2].to_vec())?;
            vec![Value::from(holds != name.starts_with("not")), second].into()
        }
        "map" if second.is_kwargs() => {
            let (path, default) =
                (argument(all, 1, "attribute").to_string(), argument(all, 2, "default"));
            let values = subject.try_iter()?.map(|item| read_path(&item, &path));
            values
                .map(|value| {
                    if is_absent(&value) && !default.is_undefined() {
                        default.clone()
                    } else {
                        value
                    }
                })
                .collect()
        }
        // minijinja would build the padding even where no line takes it.
        "indent" if argument(all, 1, "width") > Value::from(1 << 20) => {
            note(Note::Unadapted("a number that overflows in minijinja"));
            subject
        }
        "items_of_loop" => items(&subject)?,
        "unpacked" => {
            let parts = items(&if is_map { empty_list() } else { subject })?.try_iter()?;
            parts.chain(std::iter::repeat(Value::UNDEFINED)).take(second.try_into()?).collect()
        }
        "a<b" | "a<=b" | "a>b" | "a>=b" | "a==b" | "a!=b" if are_unlike(&subject, &second) => {
            (name == "a!=b").into()
        }
        "urlencode" => {
            let keys = subject.try_iter().into_iter().flatten();
            let entries =
                keys.filter_map(|key| subject.get_item(&key).ok().map(|value| (key, value)));
            let entries = entries
                .filter(|(_, value)| !is_absent(value))
                .map(|(key, value)| (key, printed(&value)));
            all[0] = if is_map { Value::from_pairs(entries) } else { printed(&subject).into() };
            return Ok(None);
        }
        "default" | "d" => {
            let is_replaced = is_absent(&subject)
                || (argument(all, 2, "boolean").is_true() && !subject.is_true());
            match all.len() {
                _ if !is_replaced => subject,
                1 => "".into(),
                _ => argument(all, 1, "default_value"),
            }
        }
        "a==b" | "a!=b" if is_absent(&subject) => (name == "a==b").into(),
        "(a)in(b)" if second.as_str().is_some() || second.kind() == ValueKind::Map => {
            note_unadapted("startingwith", &subject, all);
            all[0] = printed(&subject).into();
            return Ok(None);
        }
        "(a)in(b)" if is_absent(&subject) => {
            items(&second)?.try_iter()?.any(|item| is_absent(&item)).into()
        }
        "(a)in(b)" => {
            all[1] =
                items(&second)?.try_iter()?.filter(|item| !are_unlike(item, &subject)).collect();
            return Ok(None);
        }
        "a/b" | "a//b" | "a%b" if !second.is_true() => Value::UNDEFINED,
        "a~b" => (printed(&subject) + &printed(&second)).into(),
        "a[b:c:d]" if all[3].as_i64() == Some(0) && subject.as_str().is_some() => "".into(),
        "a[b:c:d]" if all[3].as_i64() == Some(0) => empty_list(),
        "a[b:c:d]" | "reverse" if !is_sequence => empty_list(),
        "a[b:c:d]" => {
            all[1..]
                .iter_mut()
                .filter(|bound| bound.is_undefined())
                .for_each(|bound| *bound = ().into());
            // minijinja cannot negate the least step, and the next one takes the same item.
            if all[3].as_i64() == Some(i64::MIN) {
                all[3] = (i64::MIN + 1).into();
            }
            return Ok(None);
        }
        "first" | "last" if !is_sequence => Value::UNDEFINED,
        "length" | "count" if !is_sequence && !is_map => 0.into(),
        "items" | "dictsort" if !is_map => empty_list(),
        "batch" | "slice" if second.as_i64().is_some_and(|count| count < 1) => {
            all[1] = 1.into();
            return Ok(None);
        }
        "selectattr" | "rejectattr" => {
            let (mut kept, path) = (Vec::new(), argument(all, 1, "attribute").to_string());
            for item in subject.try_iter()? {
                let value = Value::from(vec![read_path(&item, &path)]);
                if plain(state, &name[..6], &[&[value], &all[2..]].concat())?.is_true() {
                    kept.push(item);
                }
            }
            kept.into()
        }
        "chain" | "zip" => {
            for list in all {
                *list = items(list)?;
            }
            return Ok(None);
        }
        "join" if all.len() < 3 && !second.is_kwargs() => {
            all[0] = subject.try_iter()?.map(|item| printed(&item)).collect();
            return Ok(None);
        }
        "int" | "float" if !subject.is_number() && subject.kind() != ValueKind::Bool => {
            all[0] = text.trim().into();
            let default = argument(all, 1, "default");
            let default = if default.is_undefined() { 0.into() } else { default };
            let number = plain(state, name, all).unwrap_or(default);
            plain(state, name, &[number])?
        }
        "tojson" => {
            let json = plain(state, name, all)?.to_string();
            let escapes = [("\\u003c", "<"), ("\\u003e", ">"), ("\\u0026", "&"), ("\\u0027", "'")];
            escapes.iter().fold(json, |json, (escape, plain)| json.replace(escape, plain)).into()
        }
        "replace" | "trim" | "split" | "format" => {
            let is_json =
                |value: &Value| value.is_none() || (is_collection(value) && !value.is_kwargs());
            all.iter_mut()
                .filter(|value| is_json(value))
                .for_each(|value| *value = printed(value).into());
            return Ok(None);
        }
        "safe" => subject,
        "truncate" => {
            let length = i128::try_from(argument(all, 1, "length"))?.max(0);
            String::from_iter(text.chars().take(length.try_into().unwrap_or(usize::MAX))).into()
        }
        "xml" => {
            let entities =
                [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&apos;")];
            entities
                .iter()
                .fold(text.to_owned(), |text, (plain, entity)| text.replace(plain, entity))
                .into()
        }
        "fence" => {
            let language = argument(all, 1, "language");
            let language = if language.is_undefined() { String::new() } else { printed(&language) };
            let language = language.split(['`', '\n', '\r']).next().unwrap_or_default();
            let ticks = (3..).map(|count| "`".repeat(count)).find(|ticks| !text.contains(ticks));
            let (ticks, end) = (
                ticks.unwrap_or_default(),
                if text.is_empty() || text.ends_with('\n') { "" } else { "\n" },
            );
            format!("{ticks}{language}\n{text}{end}{ticks}").into()
        }
        _ => return Ok(None),
    }))
}

fn test(state: &mut State<'_, '_>, name: &str, all: Vec<Value>) -> Result<bool, Error> {
    let all = Vec::from_iter(all.iter().map(as_name));
    let (subject, other) = (&all[0], argument(&all, 1, "other"));
    let operator = match name {
        "defined" => return Ok(!is_absent(subject)),
        "undefined" | "none" => return Ok(is_absent(subject)),
        "sequence" | "iterable" if is_absent(subject) => return Ok(false),
        "sameas" if other.is_undefined() => return Ok(is_absent(subject)),
        "string" if subject.downcast_object_ref::<Fenced>().is_some() => return Ok(true),
        "divisibleby" if !other.is_true() => return Ok(false),
        "lower" | "upper" | "startingwith" | "endingwith" => {
            note_unadapted("startingwith", subject, &all);
            return PLAIN.empty_state().perform_test(
                name,
                &Vec::from_iter(all.iter().map(|value| printed(value).into())),
            );
        }
        "in" => "(a)in(b)",
        "eq" | "equalto" | "==" => "a==b",
        "ne" | "!=" => "a!=b",
        "lt" | "lessthan" | "<" => "a<b",
        "le" | "<=" => "a<=b",
        "gt" | "greaterthan" | ">" => "a>b",
        "ge" | ">=" => "a>=b",
        _ => return PLAIN.empty_state().perform_test(name, &all),
    };
    Ok(filter(state, operator, vec![subject.clone(), other])?.is_true())
}
