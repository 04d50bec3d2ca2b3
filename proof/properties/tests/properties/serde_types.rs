//! Under `#[prompt(serde)]`, `json` writes what serde_json writes: for generated types and values,
//! built as one crate.

use std::process::Output;
use std::rc::Rc;

use fastrand::Rng;

use crate::scratch::Crate;
use crate::{pick, seeds};

const BATCH: usize = 50;
const TYPES_PER_SEED: usize = 6;
const VALUES_PER_TYPE: usize = 4;

const CASES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "PascalCase",
    "camelCase",
    "snake_case",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];

/// Each scalar type, with some values.
const SCALARS: [(&str, &[&str]); 8] = [
    ("bool", &["true", "false"]),
    ("u8", &["0", "255"]),
    ("i64", &["i64::MIN", "-1", "10000"]),
    ("u128", &["7", "u128::MAX"]),
    ("f64", &["0.1", "-0.0", "2.0", "1e15", "1e16", "1.5e-7", "0.00001", "f64::NAN", "f64::MAX"]),
    ("f32", &["0.1", "3.0", "16777216.0", "1e-7", "f32::INFINITY"]),
    ("char", &["'é'", "'\"'"]),
    ("&'static str", &["\"\"", "\"a\\n\\\"<\\u{1}\\u{7f}\\u{2028}\""]),
];

const LOSSLESS_SCALARS: [(&str, &[&str]); 4] =
    [SCALARS[0], SCALARS[2], SCALARS[7], ("f64", &["0.1", "-2.0", "1e16"])];

/// Prints a line for each value: our two texts and serde_json's two, or `null` if serde refuses it.
const PRELUDE: &str = r#"
#![allow(warnings)]
use std::collections::BTreeMap;
use serde::Serialize;
use typed_prompt::{Catalog, DynamicPrompt, Prompt, PromptData, Syntax, catalog};

fn show(seed: u64, ours: String, value: &impl Serialize) {
    let theirs = serde_json::to_string(value).ok();
    let theirs = theirs.map(|line| line + "\n" + &serde_json::to_string_pretty(value).unwrap());
    println!("{}", serde_json::json!([seed, ours, theirs]));
}
/// The same line, with our texts made from serde_json's output and no Rust type.
fn show_as_data(seed: u64, catalog: Catalog, value: &impl Serialize) {
    let copy = Catalog::from_manifest(catalog.manifest()).unwrap();
    assert_eq!(copy.manifest(), catalog.manifest());
    let prompt = copy.iter().next().unwrap();
    let schema = DynamicPrompt::from_json_schema("s", prompt.json_schema().to_string(), Syntax::Angle);
    for one in [prompt, &schema.unwrap()] {
        let template = one.validate(prompt.default_body()).unwrap();
        if let Err(error) = template.dry_run() {
            show(seed, error.to_string(), &"a dry run that passes");
        }
        let data = serde_json::json!({ "v": serde_json::to_value(value).ok() });
        show(seed, template.render(&data).unwrap_or_else(|error| error.to_string()), value);
    }
}
#[derive(PromptData, Serialize)]
struct Blank {}
fn is_short(value: &impl Serialize) -> bool {
    serde_json::to_string(value).is_ok_and(|text| text.len() < 5)
}
fn wrapped<S: serde::Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    (value,).serialize(to)
}
"#;

/// Writes the expression of a random value, in which a recursive type nests at most so deep.
type Maker = Rc<dyn Fn(&mut Rng, usize) -> String>;

#[derive(Clone)]
struct Type {
    code: String,
    make: Maker,
    /// Whether serde passes no map for it, which `#[prompt(json)]` would sort.
    has_no_map: bool,
}

impl Type {
    fn new(
        code: String,
        has_no_map: bool,
        make: impl Fn(&mut Rng, usize) -> String + 'static,
    ) -> Self {
        Self { code, make: Rc::new(make), has_no_map }
    }

    fn optional(self) -> Self {
        let Self { code, make, has_no_map } = self;
        Self::new(format!("Option<{code}>"), has_no_map, move |rng, depth| {
            if rng.bool() { format!("Some({})", make(rng, depth)) } else { "None".to_owned() }
        })
    }
}

/// The fields of a struct or variant, as declared.
#[derive(Clone)]
struct Body {
    code: String,
    /// Each field's name or position, and its values.
    fields: Vec<(String, Maker)>,
    has_no_map: bool,
}

impl Body {
    fn value(&self, rng: &mut Rng, depth: usize) -> String {
        let fields = self.fields.iter().map(|(name, make)| format!("{name}: {}", make(rng, depth)));
        format!("{{ {} }}", Vec::from_iter(fields).join(", "))
    }
}

struct Generator {
    rng: Rng,
    declared: Vec<Type>,
    /// The declared types that are not yet merged into another; twice, their keys would collide.
    unmerged: Vec<Type>,
    /// Makes each name unique.
    names: usize,
    code: String,
    /// Whether serde's output must hold all of a value, so that it can be read as data.
    is_lossless: bool,
    has_merged_map: bool,
}

impl Generator {
    fn number(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// The attribute, one time in `odds`.
    fn maybe(&mut self, odds: usize, attribute: &str) -> String {
        if self.rng.usize(..odds) == 0 { format!("#[serde({attribute})] ") } else { String::new() }
    }

    fn maybe_case(&mut self, odds: usize, key: &str) -> String {
        let case = pick(&mut self.rng, &CASES);
        let forms = [format!("{key} = {case:?}"), format!("{key}(serialize = {case:?})")];
        let form = self.rng.usize(..2);
        self.maybe(odds, &forms[form])
    }

    fn maybe_rename(&mut self) -> String {
        let name =
            format!("{}{}", pick(&mut self.rng, &["$ref", "top-label", "Größe "]), self.number());
        let only_reading = self.maybe(8, &format!("rename(deserialize = {name:?})"));
        if only_reading.is_empty() {
            self.maybe(5, &format!("rename = {name:?}"))
        } else {
            only_reading
        }
    }

    fn map(&mut self) -> Type {
        let Type { code, make, .. } = self.any_type();
        let (key, keys) =
            pick(&mut self.rng, &[("&'static str", ["\"k\"", "\"K\""]), ("i8", ["10", "9"])]);
        Type::new(format!("BTreeMap<{key}, {code}>"), false, move |rng, depth| {
            let entries =
                keys[..rng.usize(..=2)].iter().map(|key| format!("({key}, {})", make(rng, depth)));
            format!("BTreeMap::from([{}])", Vec::from_iter(entries).join(", "))
        })
    }

    fn any_type(&mut self) -> Type {
        match self.rng.usize(..12) {
            0 => self.any_type().optional(),
            1 => self.map(),
            2 => {
                let Type { code, make, has_no_map } = self.any_type();
                Type::new(format!("Vec<({code}, u8)>"), has_no_map, move |rng, depth| {
                    let items = (0..rng.usize(..=2)).map(|_| format!("({}, 1),", make(rng, depth)));
                    format!("vec![{}]", String::from_iter(items))
                })
            }
            3..=5 if !self.declared.is_empty() => self.rng.choice(&self.declared).unwrap().clone(),
            _ => {
                let scalars = if self.is_lossless { &LOSSLESS_SCALARS[..] } else { &SCALARS };
                let (code, values) = pick(&mut self.rng, scalars);
                Type::new(code.to_owned(), true, move |rng, _| pick(rng, values).to_owned())
            }
        }
    }

    /// A type to flatten, or to put under an internal tag.
    fn type_to_merge(&mut self) -> Type {
        let mut merged = match self.unmerged.len() {
            count @ 1.. if self.rng.usize(..5) > 0 => {
                self.unmerged.swap_remove(self.rng.usize(..count))
            }
            // The keys of two maps in one object cannot be told apart.
            _ if self.is_lossless && std::mem::replace(&mut self.has_merged_map, true) => {
                Type::new("Blank".to_owned(), true, |_, _| "Blank {}".to_owned())
            }
            _ => self.map(),
        };
        merged.has_no_map = false;
        merged
    }

    fn named(&mut self, recursive: &Type) -> Body {
        let mut body = Body { code: String::new(), fields: Vec::new(), has_no_map: true };
        for _ in 0..self.rng.usize(..=4) {
            let name = format!(
                "{}{}",
                pick(&mut self.rng, &["a", "max_turns_", "x_été_à"]),
                self.number()
            );
            let (mut attributes, mut ty) = (self.maybe_rename(), self.any_type());
            attributes += match self.rng.usize(..14) {
                0 => "#[serde(skip)] ",
                1 => "#[serde(skip_serializing)] ",
                2..=5 if self.is_lossless => {
                    ty = ty.optional();
                    "#[serde(skip_serializing_if = \"Option::is_none\")] "
                }
                2 | 3 => "#[serde(skip_serializing_if = \"is_short\")] ",
                4 if ty.has_no_map => "#[prompt(json)] ",
                5 if ty.has_no_map => "#[serde(serialize_with = \"wrapped\")] #[prompt(json)] ",
                6..=8 => {
                    ty = self.type_to_merge();
                    ty = if self.rng.usize(..4) == 0 { ty.optional() } else { ty };
                    "#[serde(flatten)] "
                }
                9 => {
                    ty = recursive.clone();
                    ""
                }
                _ => "",
            };
            body.code += &format!("{attributes}{name}: {}, ", ty.code);
            body.has_no_map &= ty.has_no_map;
            body.fields.push((name, ty.make));
        }
        Body { code: format!("{{ {} }}", body.code), ..body }
    }

    fn unnamed(&mut self, types: Vec<Type>, skip_odds: usize) -> Body {
        let has_no_map = types.iter().all(|ty| ty.has_no_map);
        let code = String::from_iter(
            types.iter().map(|ty| self.maybe(skip_odds, "skip") + &ty.code + ", "),
        );
        let fields =
            types.into_iter().enumerate().map(|(at, ty)| (at.to_string(), ty.make)).collect();
        Body { code: format!("({code})"), fields, has_no_map }
    }

    fn tuple(&mut self) -> Body {
        let types = (0..pick(&mut self.rng, &[0, 2, 2, 3])).map(|_| self.any_type()).collect();
        self.unnamed(types, 6)
    }

    /// The declaration, each constructor, and whether serde may merge it into an object.
    fn structure(&mut self, name: &str, recursive: &Type) -> (String, Vec<(String, Body)>, bool) {
        const NEVER: usize = usize::MAX;
        let (attributes, body, can_merge) = match self.rng.usize(..8) {
            0 => (String::new(), unit(), true),
            1 => (String::new(), self.tuple(), false),
            2 => {
                let inner = self.type_to_merge();
                (self.maybe(2, "transparent"), self.unnamed(vec![inner], NEVER), true)
            }
            3 => {
                let Type { code, make, has_no_map } = self.any_type();
                let fields = vec![
                    ("only".to_owned(), make),
                    ("other".to_owned(), Rc::new(|_: &mut Rng, _| "0".to_owned()) as Maker),
                ];
                let code = format!("{{ only: {code}, #[serde(skip)] other: u8 }}");
                (self.maybe(1, "transparent"), Body { code, fields, has_no_map }, false)
            }
            _ => {
                let tag = format!("tag = \"tag-{}\"", self.number());
                let attributes =
                    self.maybe_case(2, "rename_all") + &self.maybe(5, &tag) + &self.maybe_rename();
                (attributes, self.named(recursive), true)
            }
        };
        let end = if body.code.ends_with('}') { "" } else { ";" };
        (
            format!("{attributes}struct {name} {}{end}", body.code),
            vec![(name.to_owned(), body)],
            can_merge,
        )
    }

    fn enumeration(&mut self, name: &str, recursive: &Type) -> (String, Vec<(String, Body)>, bool) {
        let (tag, representation) =
            (format!("tag = \"type{}\"", self.number()), self.rng.usize(..4));
        let mut code = match representation {
            0 => String::new(),
            1 => self.maybe(1, &tag),
            2 => self.maybe(1, &format!("{tag}, content = \"the-data\"")),
            _ => self.maybe(1, "untagged"),
        };
        code += &(self.maybe_case(2, "rename_all") + &self.maybe_case(3, "rename_all_fields"));
        code += &format!("enum {name} {{ ");
        let (is_internal, only_units) = (representation == 1, self.rng.usize(..5) == 0);
        let (mut constructors, mut untagged) = (Vec::new(), String::new());
        for _ in 0..self.rng.usize(1..=4) {
            let variant =
                format!("{}{}", pick(&mut self.rng, &["Go", "HTTPError", "InÉtat"]), self.number());
            let body = match self.rng.usize(..6) {
                _ if only_units => unit(),
                0 => unit(),
                1 if !is_internal => self.tuple(),
                2 | 3 => {
                    let merges = is_internal || self.rng.bool();
                    let payload = if merges { self.type_to_merge() } else { self.any_type() };
                    self.unnamed(vec![payload], 8)
                }
                _ => self.named(recursive),
            };
            // serde wants the untagged variants last.
            untagged = if untagged.is_empty() { self.maybe(8, "untagged") } else { untagged };
            let attributes = self.maybe_rename() + &self.maybe_case(4, "rename_all") + &untagged;
            code += &format!("{attributes}{variant} {}, ", body.code);
            constructors.push((format!("{name}::{variant}"), body));
        }
        (code + "}", constructors, true)
    }

    /// Declares one more type, and a prompt that writes it as JSON. The array is there because
    /// the type may be optional.
    fn declare(&mut self) -> Type {
        let name = format!("Type{}", self.number());
        let itself: Rc<std::cell::OnceCell<Maker>> = Rc::default();
        let later = itself.clone();
        let recursive = Type::new(format!("Vec<{name}>"), true, move |rng, depth| match depth {
            0 => "vec![]".to_owned(),
            _ => format!("vec![{}]", later.get().unwrap()(rng, depth - 1)),
        });
        let (code, constructors, can_merge) = match self.rng.bool() {
            true => self.structure(&name, &recursive),
            false => self.enumeration(&name, &recursive),
        };
        let has_no_map = constructors.iter().all(|(_, body)| body.has_no_map);
        self.code += &format!(
            "#[derive(PromptData, Serialize)] #[prompt(serde)] {code}\n\
             #[derive(Prompt)] #[prompt(source = \"<<json .V>>\\n<<prettyJson .V>>\")]\n\
             struct Show{name} {{ v: [{name}; 1] }}\n"
        );
        let ty = Type::new(name, has_no_map, move |rng, depth| {
            let (path, body) = &constructors[rng.usize(..constructors.len())];
            format!("{path} {}", body.value(rng, depth))
        });
        itself.get_or_init(|| ty.make.clone());
        self.declared.push(ty.clone());
        self.unmerged.extend(can_merge.then(|| ty.clone()));
        ty
    }
}

fn unit() -> Body {
    Body { code: String::new(), fields: Vec::new(), has_no_map: true }
}

/// A module of types, whose `run` shows some values of each.
fn module(seed: u64, rng: Rng, as_data: bool) -> String {
    let (declared, unmerged, code) = Default::default();
    let mut generator = Generator {
        rng,
        declared,
        unmerged,
        names: 0,
        code,
        is_lossless: as_data,
        has_merged_map: false,
    };
    let mut run = String::new();
    for _ in 0..TYPES_PER_SEED {
        let Type { code, make, .. } = generator.declare();
        for _ in 0..VALUES_PER_TYPE {
            let value = make(&mut generator.rng, 1);
            let show = match as_data {
                true => format!("show_as_data({seed}, catalog![Show{code}], &it.v)"),
                false => format!("show({seed}, it.render(), &it.v)"),
            };
            run += &format!("let it = Show{code} {{ v: [{value}] }}; {show};\n");
        }
    }
    format!("mod seed{seed} {{\nuse super::*;\n{}pub fn run() {{\n{run}}}\n}}\n", generator.code)
}

#[test]
#[ignore = "builds a crate"]
fn json_is_what_serde_json_writes() {
    compare("serde-types", 40, false);
}

/// Through a manifest, and through a JSON Schema.
#[test]
#[ignore = "builds a crate"]
fn json_of_json_data_is_what_serde_json_writes() {
    compare("serde-data", 15, true);
}

fn compare(name: &str, count: u64, as_data: bool) {
    let (mut compared, mut refused, mut differences) = (0, 0, Vec::new());
    for batch in Vec::from_iter(seeds(count)).chunks(BATCH) {
        let modules =
            String::from_iter(batch.iter().map(|(seed, rng)| module(*seed, rng.clone(), as_data)));
        let runs = String::from_iter(batch.iter().map(|(seed, _)| format!("seed{seed}::run();")));
        let package = Crate::new(name, r#"serde = { version = "1", features = ["derive"] }"#);
        package.write("src/main.rs", &format!("{PRELUDE}{modules}fn main() {{ {runs} }}"));
        let Output { stdout, stderr, status } = package.cargo(&["run"]);
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        for line in serde_json::Deserializer::from_slice(&stdout).into_iter() {
            let (seed, ours, theirs): (u64, String, Option<String>) = line.unwrap();
            match theirs {
                None => refused += 1,
                Some(theirs) if theirs == ours => compared += 1,
                Some(theirs) => {
                    differences.push(format!("seed {seed}:\n{ours}\nserde_json:\n{theirs}"))
                }
            }
        }
    }
    println!(
        "{name}: {compared} values equal, {} differ, {refused} refused by serde",
        differences.len()
    );
    assert!(differences.is_empty(), "{}", differences[..differences.len().min(5)].join("\n\n"));
    assert!(compared > refused * 4, "serde refuses too many of the generated values");
}
