//! The chosen types as Rust source.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::places::{Called, Form, PlaceId, Places, ROOT};
use prompt_core::base::options::Syntax;

const JSON: &str = "typed_prompt::serde_json::Value";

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
    names: HashMap<PlaceId, String>,
}

pub(super) fn module(places: &Places<'_>, type_name: &str, path: &str, syntax: Syntax) -> String {
    let mut writer = Writer {
        places,
        taken: TAKEN.map(str::to_owned).into_iter().collect(),
        structs: Vec::new(),
        names: HashMap::new(),
    };
    let name = writer.type_name(type_name, "Template");
    let prompt = writer.structure(ROOT, &name);
    let functions = Vec::from_iter(places.functions.iter().map(|called| writer.function(called)));
    let owner = (!functions.is_empty()).then(|| writer.type_name(&format!("{name}Functions"), ""));
    let attached =
        owner.as_ref().map_or_else(String::new, |owner| format!(", functions = {owner}"));
    let imports = if writer.structs.is_empty() { "Prompt" } else { "{Prompt, PromptData}" };
    let syntax = if syntax == Syntax::of_file(path) {
        String::new()
    } else {
        format!(", syntax = {:?}", syntax.as_str())
    };
    let mut source = format!(
        "use typed_prompt::{imports};\n\n#[derive(Prompt)]\n#[prompt(path = {path:?}{syntax}{attached})]\n{prompt}"
    );
    for structure in &writer.structs {
        let _ = write!(source, "\n#[derive(PromptData)]\n{structure}");
    }
    if let Some(owner) = owner {
        let _ = write!(source, "\npub struct {owner};\n\n#[typed_prompt::functions]\n");
        let _ = write!(source, "impl {owner} {{\n{}}}\n", functions.join("\n"));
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
        for &(written, _, field) in &places.all[place].fields {
            let _ = writeln!(body, "    pub {}: {},", field_name(written), self.ty(field, written));
        }
        if body.is_empty() {
            format!("pub struct {name};\n")
        } else {
            format!("pub struct {name} {{\n{body}}}\n")
        }
    }

    /// The body is left to the user. It names each parameter, so that none is reported as unused.
    fn function(&mut self, called: &Called<'_>) -> String {
        let (mut parameters, mut shown) = (Vec::new(), Vec::new());
        for (at, &(written, _, place)) in called.parameters.iter().enumerate() {
            let name = match written {
                "" if called.parameters.len() == 1 => "value".to_owned(),
                "" => format!("argument_{}", at + 1),
                _ => field_name(written).trim_start_matches("r#").to_owned(),
            };
            let name = if KEYWORDS.contains(&name.as_str()) { name + "_" } else { name };
            let ty = self.ty(place, &name);
            let ty = match ty.as_str() {
                "String" => "&str".to_owned(),
                JSON => format!("&{JSON}"),
                _ => ty,
            };
            parameters.push(format!("{name}: {ty}"));
            shown.push(format!("{{{name}:?}}"));
        }
        let (name, result) = (field_name(called.name), self.ty(called.result, called.name));
        let (parameters, shown) = (parameters.join(", "), shown.join(", "));
        let body = format!("todo!(\"{name}({shown})\")");
        format!("    pub fn {name}({parameters}) -> {result} {{\n        {body}\n    }}\n")
    }

    fn ty(&mut self, id: PlaceId, name: &str) -> String {
        let place = &self.places.all[id];
        let mut item = |item: Option<PlaceId>| {
            item.map_or("String".to_owned(), |item| self.ty(item, &singular(name)))
        };
        let ty = match place.form() {
            Form::Text => "String".to_owned(),
            Form::Int => "i64".to_owned(),
            Form::Float => "f64".to_owned(),
            Form::Bool => "bool".to_owned(),
            Form::Json => JSON.to_owned(),
            Form::Role => "typed_prompt::Role".to_owned(),
            Form::Messages => "typed_prompt::Messages".to_owned(),
            Form::Media => "typed_prompt::Media".to_owned(),
            Form::List => format!("Vec<{}>", item(place.item)),
            Form::Map => format!("std::collections::BTreeMap<String, {}>", item(place.item)),
            Form::Tuple => match place.tuple_parts().as_slice() {
                &[only] => format!("({},)", item(only)),
                parts => {
                    format!("({})", Vec::from_iter(parts.iter().copied().map(item)).join(", "))
                }
            },
            Form::Struct if let Some(name) = self.names.get(&id) => name.clone(),
            Form::Struct => {
                let (name, at) = (self.type_name(name, "Data"), self.structs.len());
                self.names.insert(id, name.clone());
                self.structs.push(String::new());
                self.structs[at] = self.structure(id, &name);
                name
            }
        };
        if place.guess.is_optional { format!("Option<{ty}>") } else { ty }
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
