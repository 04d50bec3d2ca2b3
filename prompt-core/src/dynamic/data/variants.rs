//! Reads an enum with data, in each of serde's representations.

use serde_json::Value as Json;

use super::entries::{Entries, no_variant};
use super::reader::Reader;
use super::scalars::find_name;
use super::values::{Data, VariantData};
use crate::dynamic::mistakes::Path;
use crate::dynamic::model::Union;
use crate::types::shape::{Form, Spread};

impl<'j> Reader<'j> {
    /// The data of a variant, standing alone.
    fn content(
        &mut self,
        union: &'j Union,
        index: usize,
        json: &'j Json,
        path: &Path<'_>,
    ) -> Data<'j> {
        let (variant, definition) = (&union.variants[index], &union.variants[index].definition);
        let fields = match variant.form {
            Form::Named => self.object(definition, json, path),
            Form::Unnamed => {
                let value = self.value(&definition.fields[0].ty, json, path);
                self.fields(definition, vec![(0, value)])
            }
            Form::Unit => {
                if !json.is_null() {
                    self.mistakes.add(|| path.mistake("this variant has no data", "write null"));
                }
                self.fields(definition, Vec::new())
            }
        };
        Data::Variant(Box::new(VariantData { union, index, fields }))
    }

    /// The data of a variant, standing among other entries.
    fn merged_content(
        &mut self,
        (key, union, index): (&'j str, &'j Union, usize),
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Data<'j> {
        let definition = &union.variants[index].definition;
        let fields = match &definition.fields[..] {
            [payload] if payload.spread == Spread::Payload => {
                let value = self.merged(key, &payload.ty, entries, &path.deeper());
                self.fields(definition, vec![(0, value)])
            }
            _ => self.take_fields(definition, entries, path),
        };
        Data::Variant(Box::new(VariantData { union, index, fields }))
    }

    /// The variant that `entries` name, if they name one.
    fn tagged(
        &mut self,
        union: &'j Union,
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Option<Data<'j>> {
        self.work += entries.rest.len();
        let (index, json) = entries.take_variant(union, self.mistakes.is_silent)?;
        Some(match union.tag {
            Some(_) => self.merged_content(("value", union, index), entries, path),
            None => self.content(union, index, json, &path.key(&union.names[index])),
        })
    }

    /// The variant that `json` names, if it names one.
    fn named_variant(
        &mut self,
        union: &'j Union,
        json: &'j Json,
        path: &Path<'_>,
    ) -> Option<Data<'j>> {
        match json {
            Json::String(name) if union.tag.is_none() => {
                let index = find_name(&union.names, name, self.mistakes.is_silent)?;
                let variant = &union.variants[index];
                let is_bare = variant.form == Form::Unit && !variant.untagged;
                is_bare.then(|| self.content(union, index, &Json::Null, path))
            }
            Json::Object(object) if union.tag.is_some() || object.len() == 1 => {
                let (mut entries, start) = (Entries::new(object), self.mistakes.len());
                let data = self.tagged(union, &mut entries, path)?;
                self.mistakes
                    .insert_at(start, |mistakes| entries.report(self.prompt, path, mistakes));
                Some(data)
            }
            _ => None,
        }
    }

    /// An enum that stands alone.
    pub(super) fn variant(
        &mut self,
        union: &'j Union,
        json: &'j Json,
        path: &Path<'_>,
    ) -> Data<'j> {
        let untagged = || (0..union.variants.len()).filter(|&at| union.variants[at].untagged);
        let has_untagged = untagged().next().is_some();
        if has_untagged {
            if let Some(data) = self.attempt(|this| this.named_variant(union, json, path)) {
                return data;
            }
            for index in untagged() {
                let read = |this: &mut Self| Some(this.content(union, index, json, &path.deeper()));
                if let Some(data) = self.attempt(read) {
                    return data;
                }
            }
        }
        // A second reading of a named variant is only for its mistakes.
        if !(has_untagged && self.mistakes.is_silent)
            && let Some(data) = self.named_variant(union, json, path)
        {
            return data;
        }
        let entries = json.as_object().map(|object| Entries::new(object).rest).unwrap_or_default();
        // An untagged variant may be named, since an earlier one can take all its values.
        if let [(name, json)] = entries[..]
            && let Some(index) = untagged().find(|&at| union.names[at] == name)
            && !self.has_wasted_too_much()
        {
            return self.content(union, index, json, &path.key(name));
        }
        self.refuse(|| no_variant(union, Some(json), &entries, path))
    }

    /// An enum that stands among other entries.
    pub(super) fn merged_variant(
        &mut self,
        key: &'j str,
        union: &'j Union,
        entries: &mut Entries<'j>,
        path: &Path<'_>,
    ) -> Data<'j> {
        if let Some(data) = self.tagged(union, entries, path) {
            return data;
        }
        // The entries of other fields are still there, so the variant that takes the most wins.
        let mut best: Option<(Data<'j>, Entries<'j>)> = None;
        for index in (0..union.variants.len()).filter(|&at| union.variants[at].untagged) {
            let to_beat = best.as_ref().map_or(usize::MAX, |best| best.1.rest.len());
            let read = self.attempt(|this| {
                let mut tried = entries.clone();
                let data = this.merged_content((key, union, index), &mut tried, path);
                let is_whole = tried.missing.len() == entries.missing.len();
                (is_whole && tried.rest.len() < to_beat).then_some((data, tried))
            });
            best = read.or(best);
        }
        let Some((data, rest)) = best else {
            return self.refuse(|| no_variant(union, None, &entries.rest, path));
        };
        *entries = rest;
        data
    }
}
