//! The types of [`Job`](crate::go::data::Job), as the generator tells them apart.

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Ty {
    Text,
    Int,
    Float,
    Bool,
    Status,
    /// ASCII text of four bytes or more, which Go can slice.
    Code,
    /// From 0 to 3.
    Small,
    /// One of [`RUNES`](crate::go::data::RUNES).
    Rune,
    /// A `u64`, which may be too large for the oracle's arithmetic.
    Size,
    /// An `f32`, which only prints as it does in Go.
    Weight,
    /// Three integers.
    Triple,
    Pair,
    Json,
    Job,
    Task,
    Person,
    List(&'static Ty),
    Map(&'static Ty),
    Optional(&'static Ty),
}

use Ty::*;

pub const SCALARS: &[Ty] = &[Text, Text, Text, Int, Int, Float, Float, Bool, Status, Size];
#[rustfmt::skip]
pub const COLLECTIONS: &[Ty] = &[
    List(&Text), List(&Int), List(&Float), List(&Task), List(&List(&Int)), Map(&Text), Map(&Int), Map(&List(&Text)),
];
pub const OPTIONALS: &[Ty] = &[Optional(&Text), Optional(&Int), Optional(&Person)];
pub const STRUCTS: &[Ty] = &[Job, Task, Person];

impl Ty {
    #[rustfmt::skip]
    pub fn fields(self) -> &'static [(&'static str, Ty)] {
        match self {
            Job => &[
                ("Name", Text), ("Note", Text), ("Code", Code), ("Status", Status), ("Count", Int), ("Été", Int),
                ("Rune", Rune), ("Small", Small), ("Size", Size), ("Ratio", Float), ("Weight", Weight), ("Done", Bool),
                ("Nick", Optional(&Text)), ("Limit", Optional(&Int)), ("Extra", Json), ("Lead", Optional(&Person)),
                ("Main", Task), ("Tasks", List(&Task)), ("Tags", List(&Text)), ("Numbers", List(&Int)),
                ("Triple", Triple), ("Ratios", List(&Float)), ("Grid", List(&List(&Int))), ("Labels", Map(&Text)),
                ("Stock", Map(&Int)), ("Teams", Map(&List(&Text))), ("Pair", Pair),
            ],
            Task => &[
                ("ID", Int), ("Title", Text), ("Status", Status), ("Tags", List(&Text)), ("Author", Person),
                ("Owner", Optional(&Person)),
            ],
            Person => &[("Name", Text), ("Age", Int), ("Email", Optional(&Text))],
            _ => &[],
        }
    }

    /// Whether this is `wanted`, or a chain of fields leads to one.
    pub fn reaches(self, wanted: Ty) -> bool {
        self == wanted || self.fields().iter().any(|field| field.1.reaches(wanted))
    }
}
