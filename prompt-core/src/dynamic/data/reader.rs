//! Checks JSON against types, in the forms that serde writes.

use std::cell::Cell;
use std::mem::replace;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::entries::{Entries, Entry, empty_value, listed};
use super::scalars::{bad_key, find_name, form_of, mismatch, rank, scalar};
use super::values::{Calls, Data, Fields, Layout, MapData};
use crate::dynamic::declaration::Declaration;
use crate::dynamic::mistakes::{DataError, Mistakes, Path, in_words};
use crate::dynamic::model::{Definition, Field, Keys, Type};
use crate::runtime::data::Untrusted;
use crate::runtime::message::{HistoryError, Media, Messages};
use crate::runtime::{ShrinkableField, Value};
use crate::types::shape::{InJson, Spread};

/// Checking recurses, so data may nest this deep. JSON fields can hold more.
pub(in crate::dynamic) const MAX_DEPTH: usize = 128;
/// Trying the variants of nested untagged enums can take exponential time. The tries that fail may
/// take this much work, and more in proportion to the work that counts.
const MAX_WASTED: usize = 1_000_000;
const MAX_WASTED_PER_VALUE: usize = 100;

/// Gives, for each function of a prompt that has no code, what stands in for its result.
type Placeholders<'j> = fn(&'j Declaration) -> Vec<(&'j Type, &'j Json)>;

pub(in crate::dynamic) struct Reader<'j> {
    pub(super) prompt: &'j Declaration,
    pub(super) mistakes: Mistakes,
    layouts: HashMap<*const Definition, Rc<Layout<'j>>>,
    /// `None` for a default that is being read, or that does not fit.
    defaults: HashMap<*const Field, Option<Rc<Data<'j>>>>,
    calls: HashMap<u64, Rc<Calls<'j>>>,
    placeholders: Placeholders<'j>,
    not_run: Rc<Cell<Option<&'j str>>>,
    /// The values, keys and fields that were looked at.
    pub work: usize,
    /// The part of `work` that went into tries that failed.
    wasted: usize,
}

impl<'j> Reader<'j> {
    pub fn new(prompt: &'j Declaration) -> Self {
        let (mistakes, layouts, defaults, calls, not_run) = Default::default();
        let placeholders: Placeholders<'j> = |_| Vec::new();
        Self {
            prompt,
            mistakes,
            layouts,
            defaults,
            calls,
            placeholders,
            not_run,
            work: 0,
            wasted: 0,
        }
    }

    /// The data of the prompt.
    pub fn read(
        mut self,
        json: &'j Json,
        placeholders: Placeholders<'j>,
    ) -> Result<Fields<'j>, DataError> {
        self.placeholders = placeholders;
        let fields = self.prompt_fields(self.prompt, json, &Path::ROOT);
        if self.has_wasted_too_much() {
            let message = "the data fits too many variants of its untagged enums in part";
            return Err(Path::ROOT.error(message, "name the variants, as in {\"Variant\": data}"));
        }
        self.mistakes.or(fields)
    }

    /// Whether `json` is a value of `ty` when it stands `depth` levels down, and if that is an enum
    /// with data, of the given `variant`.
    pub fn fits(
        &mut self,
        ty: &'j Type,
        json: &'j Json,
        depth: usize,
        variant: Option<usize>,
    ) -> bool {
        match (self.value(ty, json, &Path::at_depth(depth)), variant) {
            (Data::Variant(read), Some(wanted)) if read.index != wanted => false,
            _ => self.mistakes.is_empty(),
        }
    }

    /// Whether a field has a default that fits its type.
    pub fn has_valid_default(&mut self, field: &'j Field) -> bool {
        self.default(field, &Path::ROOT).is_some()
    }

    pub(super) fn has_wasted_too_much(&self) -> bool {
        self.wasted > MAX_WASTED + MAX_WASTED_PER_VALUE * (self.work - self.wasted)
    }

    /// What `read` gives, unless it finds a mistake, which is then not reported.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.has_wasted_too_much() {
            return None;
        }
        let outer = replace(&mut self.mistakes, Mistakes::silent());
        let (work, wasted) = (self.work, self.wasted);
        let read = read(self);
        let is_clean = replace(&mut self.mistakes, outer).is_empty();
        if !is_clean || read.is_none() {
            self.wasted = wasted + (self.work - work);
        }
        read.filter(|_| is_clean)
    }

    fn can_go_on(&mut self, path: &Path<'_>) -> bool {
        self.work += 1;
        if path.depth > MAX_DEPTH {
            let message = || format!("the data is nested more than {MAX_DEPTH} deep");
            self.mistakes.add(|| Path::ROOT.mistake(message(), "flatten it"));
        }
        path.depth <= MAX_DEPTH && self.mistakes.wants_more()
    }

    pub(super) fn value(&mut self, ty: &'j Type, json: &'j Json, path: &Path<'_>) -> Data<'j> {
        let (prompt, types) = (self.prompt, &self.prompt.types);
        let (ty, is_optional) = types.present(ty);
        if !self.can_go_on(path) || is_optional && json.is_null() {
            return Data::ABSENT;
        } else if let Some(value) = scalar(ty, json, self.mistakes.is_silent) {
            return Data::Plain(value);
        }
        match (ty, json) {
            (Type::Json, _) => Data::Json(json),
            (Type::Messages, Json::Array(_)) => {
                self.whole(Messages::from_openai(json).map(Data::Messages), ty, path)
            }
            (Type::Media, Json::Object(_)) => {
                self.whole(Media::from_data(json).map(|media| Data::Media(media.into())), ty, path)
            }
            (Type::Untrusted(ty), _) => Data::Untrusted(Untrusted(Box::new(match **ty {
                Type::Json => Data::Json(json),
                _ => self.value(ty, json, &path.deeper()),
            }))),
            (Type::List(item), Json::Array(items)) => {
                self.items(std::iter::repeat(&**item), items, path)
            }
            (Type::Tuple(parts), Json::Array(items)) if parts.len() == items.len() => {
                self.items(parts.iter(), items, path)
            }
            (Type::Map(keys, ty), _) if let Some(entries) = map_entries(keys, json) => {
                self.map(keys, ty, entries, path)
            }
            (Type::Struct(at), _) => Data::Struct(self.object(&types.definitions[*at], json, path)),
            (Type::Prompt(at), _) => {
                let nested = &*prompt.nested[*at];
                Data::Prompt(nested, self.prompt_fields(nested, json, path))
            }
            (Type::Union(at), _) => self.variant(&types.unions[*at], json, path),
            _ => {
                self.mistakes.add(|| mismatch(prompt, ty, json, path));
                Data::ABSENT
            }
        }
    }

    /// Data that has a reader of its own.
    fn whole(
        &mut self,
        read: Result<Data<'j>, HistoryError>,
        ty: &Type,
        path: &Path<'_>,
    ) -> Data<'j> {
        read.unwrap_or_else(|error| {
            self.mistakes.add(|| path.mistake(error.message(), form_of(ty)).below(error.path()));
            Data::ABSENT
        })
    }

    fn items(
        &mut self,
        types: impl Iterator<Item = &'j Type>,
        items: &'j [Json],
        path: &Path<'_>,
    ) -> Data<'j> {
        let mut list = Vec::with_capacity(items.len());
        for (at, (ty, json)) in types.zip(items).enumerate() {
            list.push(self.value(ty, json, &path.index(at)));
        }
        Data::List(list)
    }

    fn map(
        &mut self,
        keys: &Keys,
        ty: &'j Type,
        mut given: Vec<Entry<'j>>,
        path: &Path<'_>,
    ) -> Data<'j> {
        given.sort_by_cached_key(|entry| rank(keys, entry.0));
        let mut map = Box::new(MapData { entries: Vec::new(), positions: HashMap::default() });
        for (key, json) in given {
            if rank(keys, key).is_none() {
                self.mistakes.add(|| bad_key(keys, key, path));
            } else if map.positions.insert(key, map.entries.len()).is_some() {
                self.mistakes
                    .add(|| path.key(key).mistake("this key is given twice", "remove one"));
            }
            map.entries.push((key, self.value(ty, json, &path.key(key))));
        }
        Data::Map(map)
    }

    fn prompt_fields(
        &mut self,
        prompt: &'j Declaration,
        json: &'j Json,
        path: &Path<'_>,
    ) -> Fields<'j> {
        let outer = replace(&mut self.prompt, prompt);
        let mut fields = self.object(&prompt.types.definitions[0], json, path);
        self.prompt = outer;
        for &how in &prompt.shrinkable {
            let found = fields.values.binary_search_by_key(&how.position, |value| value.0);
            // What serde left out is empty, and has nothing to lose.
            if let Ok(at) = found
                && !matches!(fields.values[at].1, Data::Omitted(_))
            {
                let name = &prompt.types.definitions[0].fields[how.position].name;
                let field = ShrinkableField { prompt: &prompt.name, name, how };
                let data = &mut fields.values[at].1;
                *data = Data::Shrinkable(Box::new((replace(data, Data::ABSENT), field)));
            }
        }
        Fields { calls: Some(self.calls(prompt)), ..fields }
    }

    fn calls(&mut self, prompt: &'j Declaration) -> Rc<Calls<'j>> {
        let new = || {
            let mut reader = Reader::new(prompt);
            let results = (self.placeholders)(prompt).into_iter();
            let results = results.map(|(ty, json)| reader.value(ty, json, &Path::ROOT)).collect();
            Rc::new(Calls { prompt, placeholders: results, not_run: Rc::clone(&self.not_run) })
        };
        Rc::clone(self.calls.entry(prompt.id).or_insert_with(new))
    }

    /// Fields of `definition` that have these values.
    pub(super) fn fields(
        &mut self,
        definition: &'j Definition,
        values: Vec<(usize, Data<'j>)>,
    ) -> Fields<'j> {
        let new = || Rc::new(Layout::new(&self.prompt.types, definition));
        let layout = Rc::clone(self.layouts.entry(definition).or_insert_with(new));
        Fields { layout, values, calls: None }
    }

    pub(super) fn object(
        &mut self,
        definition: &'j Definition,
        json: &'j Json,
        path: &Path<'_>,
    ) -> Fields<'j> {
        let Json::Object(object) = json else {
            self.mistakes.add(|| {
                let fields = self.prompt.types.flattened(&definition.fields).unwrap_or_default();
                let keys = listed(fields.iter().map(|(field, _)| &*field.name));
                let message = format!("expected an object, found {}", in_words(json));
                path.mistake(message, format!("write an object with the keys {keys}"))
            });
            return self.fields(definition, Vec::new());
        };
        let (mut entries, start) = (Entries::new(object), self.mistakes.len());
        let fields = self.take_fields(definition, &mut entries, path);
        self.mistakes.insert_at(start, |mistakes| entries.report(self.prompt, path, mistakes));
        fields
    }

    pub(super) fn take_fields(
        &mut self,
        definition: &'j Definition,
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Fields<'j> {
        let mut read = self.fields(definition, Vec::new());
        self.work += definition.fields.len() + entries.rest.len();
        for (at, given) in entries.take_fields(&read.layout).into_iter().enumerate() {
            let field = &definition.fields[at];
            // A default makes its field present, so `null` asks for the default too.
            let asks_default = |json: &Json| {
                json.is_null() && field.default.is_some() && !self.prompt.types.present(&field.ty).1
            };
            let data = match given.filter(|(_, json)| !asks_default(json)) {
                Some((key, json)) => Some(self.value(&field.ty, json, &path.key(key))),
                None if field.spread == Spread::Flatten => None,
                None => self.not_given(field, entries, path),
            };
            read.values.extend(data.map(|data| (at, data)));
        }
        for &at in &Rc::clone(&read.layout).flattened {
            let Field { name, ty, .. } = &definition.fields[at];
            read.values.push((at, self.merged(name, ty, entries, &path.deeper())));
        }
        read.values.sort_by_key(|value| value.0);
        read
    }

    fn not_given(
        &mut self,
        field: &'j Field,
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Option<Data<'j>> {
        let types = &self.prompt.types;
        if let Some(default) = self.default(field, path) {
            return Some(Data::Shared(default));
        } else if field.default.is_none() && types.present(&field.ty).1 {
            return None;
        } else if field.in_json == InJson::Sometimes
            && let Some(empty) = empty_value(types, &field.ty)
        {
            return Some(Data::Omitted(Box::new(self.value(&field.ty, empty, path))));
        }
        entries.missing.push((&field.name, &field.ty));
        None
    }

    fn default(&mut self, field: &'j Field, path: &Path<'_>) -> Option<Rc<Data<'j>>> {
        let ((json, _), key) = (field.default.as_ref()?, std::ptr::from_ref(field));
        if let Some(known) = self.defaults.get(&key) {
            return known.clone();
        }
        self.defaults.insert(key, None);
        let outer = std::mem::take(&mut self.mistakes);
        let data = self.value(&field.ty, json, &path.deeper());
        let data = replace(&mut self.mistakes, outer).is_empty().then(|| Rc::new(data));
        self.defaults.insert(key, data.clone());
        data
    }

    /// A value whose entries stand among others. One that has no entries stands under `key`.
    pub(super) fn merged(
        &mut self,
        key: &'j str,
        ty: &'j Type,
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Data<'j> {
        let types = &self.prompt.types;
        let (ty, is_optional) = types.present(ty);
        if !self.can_go_on(path) {
            return Data::ABSENT;
        } else if is_optional && !matches!(ty, Type::Optional(_)) {
            return self.merged_option(key, ty, entries, path);
        }
        let is_strict = self.mistakes.is_silent;
        let found = match ty {
            Type::Struct(at) => {
                Some(Data::Struct(self.take_fields(&types.definitions[*at], entries, path)))
            }
            Type::Map(keys, ty) => {
                let own = entries.rest.extract_if(.., |entry| rank(keys, entry.0).is_some());
                Some(self.map(keys, ty, own.collect(), path))
            }
            Type::Json => Some(self.map(&Keys::Text, ty, std::mem::take(&mut entries.rest), path)),
            Type::Union(at) => Some(self.merged_variant(key, &types.unions[*at], entries, path)),
            Type::Enum { variants, .. } => entries.take(|(name, json)| {
                let at = find_name(variants, name, is_strict).filter(|_| json.is_null())?;
                Some(Data::Plain(Value::Text(&variants[at])))
            }),
            _ => {
                let json = entries.take(|(name, json)| (name == key).then_some(json));
                json.map(|json| self.value(ty, json, &path.key(key)))
            }
        };
        found.unwrap_or_else(|| {
            entries.missing.push((key, ty));
            Data::ABSENT
        })
    }

    /// An optional value is there if it takes any of the entries.
    fn merged_option(
        &mut self,
        key: &'j str,
        ty: &'j Type,
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Data<'j> {
        let (mut tried, work, wasted) = (entries.clone(), self.work, self.wasted);
        let fresh = self.mistakes.fresh();
        let outer = replace(&mut self.mistakes, fresh);
        let data = if self.has_wasted_too_much() {
            Data::ABSENT
        } else {
            self.merged(key, ty, &mut tried, path)
        };
        let found = replace(&mut self.mistakes, outer);
        if tried.rest.len() == entries.rest.len() {
            self.wasted = wasted + (self.work - work);
            return Data::ABSENT;
        }
        self.mistakes.append(found);
        *entries = tried;
        data
    }
}

/// An ordered map may be a list of pairs too, since a parsed object may have lost its order.
fn map_entries<'j>(keys: &Keys, json: &'j Json) -> Option<Vec<Entry<'j>>> {
    let pair = |pair: &'j Json| match pair.as_array()?.as_slice() {
        [Json::String(key), value] => Some((key.as_str(), value)),
        _ => None,
    };
    match (json, keys) {
        (Json::Object(object), _) => Some(Entries::new(object).rest),
        (Json::Array(pairs), Keys::Ordered) => pairs.iter().map(pair).collect(),
        _ => None,
    }
}
