//! Reads a JSON Schema into a table of types.
//!
//! `$ref`, `allOf` and keywords beside `oneOf` all say "this, and that too". schemars writes them
//! for flattened fields and tagged enums. So a type is read from a list of schemas that all hold,
//! and a union among them is multiplied out. Equal lists are one type, which ends recursion.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Bound;
use std::ptr;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::order::ORDER;
use super::types::{ANY, Bounds, Constant, Entry, Field, Id, Object, OtherKeys, Type, Types};
use crate::error::SchemaError;
use crate::fold::fold;
use crate::limits::{MAX_SCHEMA_DEPTH, MAX_SCHEMA_PARTS};
use crate::place::excerpt;

type Result<T> = std::result::Result<T, SchemaError>;

/// A schema with only these keywords says nothing of its own about a value.
const INDIRECT: [&str; 13] = [
    "$ref",
    "allOf",
    "anyOf",
    "oneOf",
    "$defs",
    "definitions",
    "$schema",
    "$id",
    "$comment",
    "title",
    "description",
    "default",
    "examples",
];
const TYPE_NAMES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

/// Schemas that all hold for one value.
#[derive(Clone, Default)]
struct Conjunction<'a> {
    parts: Vec<&'a Map<String, Value>>,
    /// Lists of alternatives that are still to be multiplied out.
    unions: Vec<&'a Vec<Value>>,
    name: Option<&'a str>,
    doc: &'a str,
    path: String,
    depth: usize,
}

struct Reader<'a> {
    document: &'a Value,
    types: Types,
    /// Types by the addresses of their parts and unions.
    known: HashMap<(Vec<usize>, Vec<usize>), Id>,
    unread: VecDeque<(Id, Conjunction<'a>)>,
    size: usize,
}

pub fn read_schema(document: &Value) -> Result<Types> {
    let (known, unread) = Default::default();
    let mut reader = Reader { document, types: Types::any(), known, unread, size: 0 };
    reader.types.root = reader.intern(Conjunction::default(), vec![document])?;
    while let Some((id, all)) = reader.unread.pop_front() {
        reader.types.entries[id].ty = reader.read(&all)?;
    }
    for id in (0..reader.types.entries.len()).rev() {
        reader.join_constants(id)?;
    }
    for id in 0..reader.types.entries.len() {
        reader.types.entries[id].leaves = reader.find_leaves(id)?;
    }
    let mut types = reader.types;
    let mut used = vec![types.root];
    while let Some(id) = used.pop() {
        types.entries[id].uses += 1;
        if types.entries[id].uses == 1 {
            used.extend(types[id].children());
        }
    }
    Ok(types)
}

impl<'a> Conjunction<'a> {
    fn values(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    fn text(&self, keyword: &str) -> Option<String> {
        self.values(keyword).find_map(Value::as_str).map(str::to_owned)
    }

    fn bounds(&self, low: &str, high: &str) -> Bounds {
        let side = |keyword, tighter: fn(f64, f64) -> f64| {
            let numbers = self.values(keyword).filter_map(Value::as_f64);
            numbers.reduce(tighter).map_or(Bound::Unbounded, Bound::Included)
        };
        Bounds { low: side(low, f64::max), high: side(high, f64::min) }
    }

    fn range(&self) -> Bounds {
        let mut range = self.bounds("minimum", "maximum");
        let open = self.bounds("exclusiveMinimum", "exclusiveMaximum");
        if let Bound::Included(low) = open.low
            && range.contains(low)
        {
            range.low = Bound::Excluded(low);
        }
        if let Bound::Included(high) = open.high
            && range.contains(high)
        {
            range.high = Bound::Excluded(high);
        }
        range
    }

    /// The range of a `format` such as `int32` or `uint8`.
    fn width(&self) -> Bounds {
        let format = self.text("format").unwrap_or_default();
        let bits =
            |prefix| format.strip_prefix(prefix)?.parse::<u8>().ok().filter(|bits| *bits <= 32);
        let (low, end) = match (bits("int"), bits("uint")) {
            (Some(bits), _) => (-f64::from(bits).exp2() / 2.0, f64::from(bits).exp2() / 2.0),
            (_, Some(bits)) => (0.0, f64::from(bits).exp2()),
            _ => return Bounds::NONE,
        };
        Bounds { low: Bound::Included(low), high: Bound::Included(end - 1.0) }
    }

    /// An empty conjunction for a value inside this one.
    fn inside(&self, step: &str) -> Self {
        let path = format!("{}{step}", self.path).trim_start_matches('.').to_owned();
        Self { path, depth: self.depth + 1, ..Self::default() }
    }

    fn error(&self, message: impl Into<String>) -> SchemaError {
        SchemaError::new(&self.path, message)
    }
}

impl<'a> Reader<'a> {
    fn grow(&mut self, parts: usize) -> Result<()> {
        self.size += parts;
        if self.size <= MAX_SCHEMA_PARTS {
            return Ok(());
        }
        let message = format!("the schema has over {MAX_SCHEMA_PARTS} parts; make it smaller");
        Err(SchemaError::new("", message))
    }

    fn add(&mut self, entry: Entry) -> Id {
        self.types.entries.push(entry);
        self.types.entries.len() - 1
    }

    /// The type for which `all` and each of `schemas` hold. It is read later.
    fn intern(&mut self, mut all: Conjunction<'a>, mut schemas: Vec<&'a Value>) -> Result<Id> {
        if all.depth > MAX_SCHEMA_DEPTH {
            return Err(all.error(format!("types nest over {MAX_SCHEMA_DEPTH} deep; flatten them")));
        }
        let mut seen = HashSet::new();
        while let Some(schema) = schemas.pop() {
            self.grow(1 + all.parts.len() + all.unions.len())?;
            let part = match schema {
                Value::Object(part) if seen.insert(ptr::from_ref(part)) => part,
                Value::Object(_) | Value::Bool(true) => continue,
                Value::Bool(false) => {
                    return Ok(self.add(Entry { ty: Type::Union(Vec::new()), ..Entry::default() }));
                }
                _ => return Err(all.error("a schema must be an object or a boolean")),
            };
            let list = |keyword| match part.get(keyword) {
                None => Ok(None),
                Some(Value::Array(list)) => Ok(Some(list)),
                Some(_) => Err(all.error(format!("`{keyword}` must be a list of schemas"))),
            };
            let unions = [list("anyOf")?, list("oneOf")?];
            schemas.extend(list("allOf")?.into_iter().flatten().rev());
            all.unions.extend(unions.into_iter().flatten());
            all.name = all.name.or(schema["title"].as_str());
            if let Some(reference) = part.get("$ref") {
                let pointer = reference.as_str().and_then(|text| text.strip_prefix('#'));
                let Some(target) = pointer.and_then(|pointer| {
                    self.document.pointer(&percent_decode_str(pointer).decode_utf8_lossy())
                }) else {
                    let fix = "only a place in the same schema can be named, like `#/$defs/Name`";
                    return Err(all.error(format!("`$ref` {reference} leads nowhere; {fix}")));
                };
                all.name = all.name.or(pointer.and_then(|p| Some(p.rsplit_once('/')?.1)));
                schemas.push(target);
            }
            let is_direct = part.keys().any(|key| !INDIRECT.contains(&key.as_str()));
            if is_direct && !all.parts.iter().any(|known| ptr::eq(*known, part)) {
                all.parts.push(part);
            }
            if all.doc.is_empty() && (is_direct || unions != [None, None]) {
                all.doc = schema["description"].as_str().unwrap_or_default();
            }
        }
        if all.parts.is_empty() && all.unions.is_empty() {
            return Ok(ANY);
        }
        let key = (
            all.parts.iter().map(|&part| ptr::from_ref(part).addr()).collect(),
            all.unions.iter().map(|&union| ptr::from_ref(union).addr()).collect(),
        );
        if let Some(&id) = self.known.get(&key) {
            return Ok(id);
        }
        let (name, doc) = (all.name.map(str::to_owned), all.doc.to_owned());
        let id = self.add(Entry { name, doc, ..Entry::default() });
        self.known.insert(key, id);
        self.unread.push_back((id, all));
        Ok(id)
    }

    fn read(&mut self, all: &Conjunction<'a>) -> Result<Type> {
        if let Some((alternatives, unions)) = all.unions.split_first() {
            let rest =
                Conjunction { parts: all.parts.clone(), unions: unions.to_vec(), ..all.inside("") };
            let ids = alternatives.iter().map(|schema| self.intern(rest.clone(), vec![schema]));
            return ids.collect::<Result<_>>().map(Type::Union);
        }
        let constant = all.values("const").next().map(std::slice::from_ref);
        if let Some(values) = constant.or(all.values("enum").find_map(|v| Some(&**v.as_array()?))) {
            self.grow(values.len())?;
            if values.iter().any(|value| value.is_array() || value.is_object()) {
                return Err(all.error("a list or object cannot be a constant; describe its parts"));
            }
            return Ok(Type::Choice(values.iter().map(|v| Constant::new(v.clone(), "")).collect()));
        }
        match type_names(all)?[..] {
            [] => Ok(Type::Any),
            [name] => self.read_as(name, all),
            ref names => {
                let ids = names.iter().map(|name| {
                    let ty = self.read_as(name, all)?;
                    Ok(self.add(Entry { ty, ..Entry::default() }))
                });
                ids.collect::<Result<_>>().map(Type::Union)
            }
        }
    }

    fn read_as(&mut self, type_name: &str, all: &Conjunction<'a>) -> Result<Type> {
        let tuple = all.values("prefixItems").chain(all.values("items")).find_map(Value::as_array);
        Ok(match (type_name, tuple) {
            ("null", _) => Type::Null,
            ("boolean", _) => Type::Bool,
            ("integer", _) => Type::Integer { stated: all.range(), width: all.width() },
            ("number", _) => Type::Number(all.range()),
            ("string", _) => Type::Text {
                length: all.bounds("minLength", "maxLength"),
                format: all.text("format"),
                pattern: all.text("pattern"),
            },
            ("array", Some(items)) => {
                let ids = items.iter().map(|item| self.intern(all.inside("[]"), vec![item]));
                Type::Tuple(ids.collect::<Result<_>>()?)
            }
            ("array", None) => Type::List {
                item: self.intern(all.inside("[]"), all.values("items").collect())?,
                length: all.bounds("minItems", "maxItems"),
            },
            _ => Type::Object(self.read_object(all)?),
        })
    }

    fn read_object(&mut self, all: &Conjunction<'a>) -> Result<Object> {
        let names = |list: Option<&'a Value>| {
            list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
        };
        let required: HashSet<_> = all.values("required").flat_map(|l| names(Some(l))).collect();
        let (mut fields, mut seen) = (Vec::new(), HashSet::new());
        for part in &all.parts {
            let properties = match part.get("properties").map(Value::as_object) {
                Some(None) => return Err(all.error("`properties` must be an object of schemas")),
                properties => properties.flatten().into_iter().flat_map(Map::keys),
            };
            let ordered = names(part.get(ORDER)).chain(names(part.get("required")));
            for name in ordered.chain(properties.map(String::as_str)) {
                self.grow(all.parts.len())?;
                let schemas = Vec::from_iter(all.values("properties").filter_map(|p| p.get(name)));
                let is_required = required.contains(name);
                if !seen.insert(name) || (schemas.is_empty() && !is_required) {
                    continue;
                }
                let doc = schemas.iter().find_map(|schema| schema["description"].as_str());
                fields.push(Field {
                    name: name.to_owned(),
                    folded: fold(name),
                    quoted: Value::from(name).to_string(),
                    ty: self.intern(all.inside(&format!(".{}", excerpt(name))), schemas)?,
                    is_required,
                    doc: doc.unwrap_or_default().to_owned(),
                });
            }
        }
        Ok(Object { fields, other_keys: self.read_other_keys(all)? })
    }

    fn read_other_keys(&mut self, all: &Conjunction<'a>) -> Result<OtherKeys> {
        let patterns = all.values("patternProperties").filter_map(Value::as_object).flatten();
        let other = all.values("additionalProperties").chain(all.values("unevaluatedProperties"));
        let (schemas, are_integers) = match (&Vec::from_iter(patterns)[..], other.last()) {
            // The patterns that schemars writes for integer keys.
            ([(pattern, value)], _) => {
                (vec![*value], [r"^\d+$", r"^-?\d+$"].contains(&&***pattern))
            }
            ([], Some(Value::Bool(false))) => return Ok(OtherKeys::Refused),
            ([], Some(value)) => (vec![value], false),
            ([], None) if all.values("properties").next().is_some() => {
                return Ok(OtherKeys::Ignored);
            }
            _ => (Vec::new(), false),
        };
        Ok(OtherKeys::Kept { value: self.intern(all.inside(".*"), schemas)?, are_integers })
    }

    /// Makes one choice of a union's constants, so that a sentence is searched for all at once.
    fn join_constants(&mut self, id: Id) -> Result<()> {
        let Type::Union(alternatives) = &self.types[id] else { return Ok(()) };
        let (choices, mut others): (Vec<Id>, Vec<Id>) =
            alternatives.iter().partition(|&&other| matches!(self.types[other], Type::Choice(_)));
        if choices.len() < 2 {
            return Ok(());
        }
        let mut joined = Vec::new();
        for choice in choices {
            let Entry { ty: Type::Choice(constants), doc, .. } = &self.types.entries[choice] else {
                continue;
            };
            match &constants[..] {
                [only] => joined.push(Constant { doc: doc.clone(), ..only.clone() }),
                several => joined.extend_from_slice(several),
            }
            self.grow(constants.len())?;
        }
        self.types.entries[id].ty = if others.is_empty() {
            Type::Choice(joined)
        } else {
            others.insert(0, self.add(Entry { ty: Type::Choice(joined), ..Entry::default() }));
            Type::Union(others)
        };
        Ok(())
    }

    fn find_leaves(&mut self, id: Id) -> Result<Vec<Id>> {
        let (mut leaves, mut seen, mut unopened) = (Vec::new(), HashSet::new(), vec![id]);
        while let Some(next) = unopened.pop() {
            self.grow(1)?;
            match &self.types[next] {
                _ if !seen.insert(next) => {}
                Type::Union(alternatives) => unopened.extend(alternatives.iter().rev()),
                _ => leaves.push(next),
            }
        }
        Ok(leaves)
    }
}

/// The values of `type` that all parts allow, or the one that their keywords imply.
fn type_names(all: &Conjunction) -> Result<Vec<&'static str>> {
    let mut allowed: Option<Vec<&str>> = None;
    for stated in all.values("type") {
        let stated = stated.as_array().map_or(std::slice::from_ref(stated), Vec::as_slice);
        if let Some(unknown) =
            stated.iter().find(|name| !TYPE_NAMES.contains(&name.as_str().unwrap_or_default()))
        {
            let known = TYPE_NAMES.join(", ");
            return Err(all.error(format!("there is no type {unknown}; use one of {known}")));
        }
        let names = allowed.get_or_insert_with(|| TYPE_NAMES.to_vec());
        names.retain(|name| stated.iter().any(|stated| stated == name));
    }
    let has = |keyword| all.values(keyword).next().is_some();
    match allowed {
        Some(names) if names.is_empty() => Err(all.error("no value has all of its types")),
        Some(names) => Ok(names),
        None if has("properties") || has("additionalProperties") => Ok(vec!["object"]),
        None if has("items") || has("prefixItems") => Ok(vec!["array"]),
        None => Ok(Vec::new()),
    }
}
