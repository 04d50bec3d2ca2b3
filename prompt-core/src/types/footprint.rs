//! What a template sends to the model, in brief. Comparing an override's with its default's shows
//! what the override loses.

use super::class::Classes;

/// The footprint of one template. `Fields` is a list of [`FieldUse`], borrowed or owned.
#[derive(Clone, Copy, Default)]
pub struct Footprint<Fields = Vec<FieldUse>> {
    /// One for each of the prompt's own fields.
    pub fields: Fields,
    /// A bit for each role that a tag names, in the order of [`ROLE`](super::shape::ROLE), and
    /// [`COMPUTED_ROLE`].
    pub roles: u8,
    /// How many `cache` tags it has.
    pub cache_marks: usize,
}

/// The bit of [`Footprint::roles`] for a role that comes from a field or a variable.
pub const COMPUTED_ROLE: u8 = 1 << 7;

/// How a template uses one field. All but `is_used` is known only of a `required` field.
#[derive(Clone, Copy, Default)]
pub struct FieldUse {
    /// It is read.
    pub is_used: bool,
    /// Something of it is printed on every path.
    pub always_shows: bool,
    /// It is printed whole and unchanged on some path.
    pub sometimes_whole: bool,
    /// It is printed whole and unchanged on every path, provided that its type is among these.
    pub always_whole: Classes,
}

impl Footprint {
    /// Lends the fields.
    pub fn borrowed(&self) -> Footprint<&[FieldUse]> {
        Footprint { fields: &self.fields, roles: self.roles, cache_marks: self.cache_marks }
    }
}

impl Footprint<&[FieldUse]> {
    /// The footprint of no template, which no override can fall short of.
    pub const NONE: Self = Self { fields: &[], roles: 0, cache_marks: 0 };

    /// Copies the fields.
    pub fn owned(self) -> Footprint {
        Footprint { fields: self.fields.to_vec(), roles: self.roles, cache_marks: self.cache_marks }
    }
}
