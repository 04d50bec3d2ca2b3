//! The chosen types as Rust source.

use std::fmt::Write;

use std::collections::HashSet;

use super::demands::{Chosen, PlaceId, Places, ROOT};
use prompt_core::base::options::Syntax;
use prompt_core::types::class;

/// Names that the module uses for something else, or that a struct should not hide.
const TAKEN: [&str; 10] =
    ["Self", "String", "Vec", "Option", "Box", "Result", "Prompt", "PromptData", "Some", "None"];

#[rustfmt::skip]
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

struct Writer<'p, 't> {
    places: &'p Places<'t>,
    taken: HashSet<String>,
    /// The structs inside the prompt, outermost first.
    structs: Vec<String>,
}

pub(super) fn module(places: &Places<'_>, type_name: &str, path: &str, syntax: Syntax) -> String {
    let mut writer = Writer {
        places,
        taken: TAKEN.map(str::to_owned).into_iter().collect(),
        structs: Vec::new(),
    };
    let name = writer.type_name(type_name, "Template");
    let prompt = writer.structure(ROOT, &name);
    let imports = if writer.structs.is_empty() { "Prompt" } else { "{Prompt, PromptData}" };
    let syntax = if syntax == Syntax::of_file(path) {
        String::new()
    } else {
        format!(", syntax = {:?}", syntax.as_str())
    };
    let mut source = format!(
        "use typed_prompt::{imports};\n\n#[derive(Prompt)]\n#[prompt(path = {path:?}{syntax})]\n{prompt}"
    );
    for structure in &writer.structs {
        let _ = write!(source, "\n#[derive(PromptData)]\n{structure}");
    }
    source
}

impl Writer<'_, '_> {
    /// A name that no other type has.
    fn type_name(&mut self, wanted: &str, suffix: &str) -> String {
        let capitalized = |word: &String| {
            let mut chars = word.chars();
            String::from_iter(chars.next().into_iter().flat_map(char::to_uppercase).chain(chars))
        };
        let mut base = String::from_iter(words(wanted).iter().map(capitalized));
        if !base.starts_with(char::is_alphabetic) {
            base.insert_str(0, suffix);
        } else if TAKEN.contains(&base.as_str()) {
            base += suffix;
        }
        let mut candidates =
            (1..).map(|number| if number == 1 { base.clone() } else { format!("{base}{number}") });
        candidates.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    fn structure(&mut self, place: PlaceId, name: &str) -> String {
        let (places, mut body) = (self.places, String::new());
        if let Chosen::Struct(fields) = places.choose(place) {
            for &(written, _, field) in fields {
                let _ =
                    writeln!(body, "    pub {}: {},", field_name(written), self.ty(field, written));
            }
        }
        if body.is_empty() {
            format!("pub struct {name};\n")
        } else {
            format!("pub struct {name} {{\n{body}}}\n")
        }
    }

    fn ty(&mut self, place: PlaceId, name: &str) -> String {
        let places = self.places;
        let mut item = |item: Option<PlaceId>| {
            item.map_or("String".to_owned(), |item| self.ty(item, &singular(name)))
        };
        let ty = match places.choose(place) {
            Chosen::Scalar(class::BOOL) => "bool".to_owned(),
            Chosen::Scalar(class::INT) => "i64".to_owned(),
            Chosen::Scalar(class::FLOAT) => "f64".to_owned(),
            Chosen::Scalar(_) => "String".to_owned(),
            Chosen::Messages => "typed_prompt::Messages".to_owned(),
            Chosen::Media => "typed_prompt::Media".to_owned(),
            Chosen::Role => "typed_prompt::Role".to_owned(),
            Chosen::List(inner) => format!("Vec<{}>", item(inner)),
            Chosen::Map(inner) => format!("std::collections::BTreeMap<String, {}>", item(inner)),
            Chosen::Tuple([only]) => format!("({},)", item(Some(*only))),
            Chosen::Tuple(parts) => format!(
                "({})",
                Vec::from_iter(parts.iter().map(|&part| item(Some(part)))).join(", ")
            ),
            Chosen::Struct(_) => {
                let (name, at) = (self.type_name(name, "Data"), self.structs.len());
                self.structs.push(String::new());
                self.structs[at] = self.structure(place, &name);
                name
            }
        };
        if places.is_optional(place) { format!("Option<{ty}>") } else { ty }
    }
}

/// The lower-case words of a name in any convention: `SubtaskID` is `subtask` and `id`.
fn words(name: &str) -> Vec<String> {
    let (chars, mut words) = (Vec::from_iter(name.chars()), vec![String::new()]);
    for (at, &c) in chars.iter().enumerate() {
        let follows_lower = at > 0 && !chars[at - 1].is_uppercase();
        let ends_acronym =
            chars.get(at + 1).is_some_and(|next| next.is_lowercase()) && chars[at + 1..] != ['s'];
        if !c.is_alphanumeric() || (c.is_uppercase() && (follows_lower || ends_acronym)) {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .filter(|_| c.is_alphanumeric())
            .for_each(|word| word.extend(c.to_lowercase()));
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Templates ignore underscores, so one can be added where Rust needs it.
fn field_name(written: &str) -> String {
    let name = words(written).join("_");
    match name.as_str() {
        "self" | "crate" | "super" => name + "_",
        keyword if KEYWORDS.contains(&keyword) => format!("r#{keyword}"),
        _ if name.starts_with(char::is_alphabetic) => name,
        _ => format!("__{name}"),
    }
}

fn singular(name: &str) -> String {
    match (
        name.strip_suffix("ies"),
        name.strip_suffix('s').filter(|stem| !stem.ends_with(['s', 'u'])),
    ) {
        (Some(stem), _) => format!("{stem}y"),
        (_, Some(stem)) => stem.to_owned(),
        _ => format!("{name}_item"),
    }
}
