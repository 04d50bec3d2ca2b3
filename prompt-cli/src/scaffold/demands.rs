//! What a template asks of each place in its data.

use std::collections::{HashMap, HashSet};

use super::places::{Called, Form, Place, PlaceId, Places, ROOT};
use super::signatures::{self, Argument};
use prompt_core::base::names::{continues_name, starts_name};
use prompt_core::types::class::{self, Classes};
use prompt_core::types::{Rule, Step, StepId};

/// Variables can chain fields to any depth. Below this, nothing more is declared.
const MAX_DEPTH: usize = 48;
/// A value that may come from more places than this says nothing about the rest.
const MAX_ORIGINS: usize = 8;
/// The longest tuple that is prompt data.
const MAX_PARTS: usize = 12;
/// Each reading can find the maps inside those that the one before found.
const MAX_READINGS: usize = 4;

const ABSENCE_TESTS: [&str; 5] = ["defined", "undefined", "none", "is_some", "is_none"];

/// What is known of a step's value.
#[derive(Clone)]
enum Origin {
    /// One of these places, or a value of this class that the template made.
    Data(Vec<PlaceId>, Classes),
    ListOf(StepId),
    TupleFrom(StepId, u32),
    /// A call of this function, with the parameters given so far.
    Call(usize, Vec<PlaceId>),
}

const NOTHING: Origin = Origin::Data(Vec::new(), 0);

#[derive(Default)]
struct Reader<'t> {
    all: Vec<Place<'t>>,
    functions: Vec<Called<'t>>,
    by_key: HashMap<(PlaceId, &'t str), PlaceId>,
    origins: Vec<Origin>,
    /// The steps whose values an earlier reading found to be maps.
    maps: HashSet<StepId>,
    /// The steps that `.get` is called on.
    looked_up: HashSet<StepId>,
    get_means_map: bool,
    arguments: Vec<Argument>,
    /// The parameters that each finished call gives.
    calls: Vec<(usize, Vec<PlaceId>)>,
    /// Two values that meet, and so are probably of one class.
    alike: Vec<(StepId, StepId)>,
}

/// The places that `steps` read. What a loop or a field finds in a value depends on whether that
/// is a map, which a later step may show, so the steps are read until no more maps turn up.
pub(super) fn demanded_by<'t>(steps: &[Step<'t>], get_means_map: bool) -> Places<'t> {
    let mut reader = Reader::default();
    for _ in 0..MAX_READINGS {
        let mut root = Place { name: "the prompt", ..Place::default() };
        root.guess.form = Some(Form::Struct);
        reader = Reader { all: vec![root], maps: reader.maps, get_means_map, ..Reader::default() };
        for step in steps {
            let origin = reader.apply(step);
            reader.origins.push(origin);
        }
        let known = reader.maps.len();
        for step in 0..steps.len() as StepId {
            if reader.of(step).0.iter().any(|&place| reader.all[place].form() == Form::Map) {
                reader.maps.insert(step);
            }
        }
        if reader.maps.len() == known {
            break;
        }
    }
    reader.spread_numbers();
    let mut places = Places { all: reader.all, functions: reader.functions };
    signatures::type_parameters(&mut places, &reader.arguments, &reader.calls);
    places
}

/// Whether a variable or field is named as a position is, and not as a key.
fn names_position(name: &str) -> bool {
    let name = name.trim_start_matches('$').to_lowercase();
    ["", "_", "i", "j", "n", "ii", "ix", "no", "nr"].contains(&name.as_str())
        || ["index", "idx", "num", "number", "pos", "position", "rank"]
            .iter()
            .any(|end| name.ends_with(end))
        || (name.len() == 2 && name.ends_with('i'))
}

impl<'t> Reader<'t> {
    fn of(&self, step: StepId) -> (Vec<PlaceId>, Classes) {
        match &self.origins[step as usize] {
            Origin::Data(places, class) => (places.clone(), *class),
            Origin::Call(..) => (Vec::new(), 0),
            _ => (Vec::new(), class::LIST),
        }
    }

    fn demand(&mut self, step: StepId, mut note: impl FnMut(&mut Place<'t>)) {
        self.of(step).0.into_iter().for_each(|place| note(&mut self.all[place]));
    }

    fn child(&mut self, parent: PlaceId) -> PlaceId {
        let Place { name, depth, .. } = self.all[parent];
        self.all.push(Place { name, depth: depth + 1, ..Place::default() });
        self.all.len() - 1
    }

    /// The places that `inner` finds inside those of a step.
    fn inside(
        &mut self,
        step: StepId,
        mut inner: impl FnMut(&mut Self, PlaceId) -> PlaceId,
    ) -> Origin {
        let mut places = self.of(step).0;
        places.retain(|&place| self.all[place].depth < MAX_DEPTH);
        Origin::Data(places.into_iter().map(|place| inner(self, place)).collect(), 0)
    }

    fn item_of(&mut self, place: PlaceId) -> PlaceId {
        let item = self.all[place].item.unwrap_or_else(|| self.child(place));
        *self.all[place].item.insert(item)
    }

    fn field_of(&mut self, place: PlaceId, step: &Step<'t>) -> PlaceId {
        let is_name = step.name.starts_with(starts_name) && step.name.chars().all(continues_name);
        if place != ROOT && (!is_name || self.maps.contains(&step.a)) {
            self.all[place].refused |= class::LIST;
            return self.item_of(place);
        }
        let is_looked_up = self.looked_up.contains(&step.a);
        self.all[place].has_plain_field |= !is_looked_up;
        self.by_key.get(&(place, step.key)).copied().unwrap_or_else(|| {
            let field = self.child(place);
            self.all[field].name = step.name;
            self.all[field].is_tested_for_absence = is_looked_up;
            self.all[field].is_named_as_position = names_position(step.name);
            self.all[place].fields.push((step.name, step.key, field));
            self.by_key.insert((place, step.key), field);
            field
        })
    }

    fn item(&mut self, step: StepId, position: Option<usize>) -> Origin {
        match (&self.origins[step as usize], position) {
            (Origin::ListOf(item), _) => self.origins[*item as usize].clone(),
            (Origin::TupleFrom(first, count), Some(at)) if at < *count as usize => {
                self.origins[*first as usize + at].clone()
            }
            _ => self.inside(step, |this, place| {
                position
                    .and_then(|at| this.all[place].parts.get(at).copied())
                    .unwrap_or_else(|| this.item_of(place))
            }),
        }
    }

    /// Two values that meet are probably of one class.
    fn liken(&mut self, a: StepId, b: StepId, otherwise: Classes) -> Classes {
        let class = [self.of(a).1, self.of(b).1, otherwise]
            .into_iter()
            .find(|&class| class != 0)
            .unwrap_or(0);
        [a, b].into_iter().for_each(|step| self.demand(step, |place| place.likely |= class));
        self.alike.push((a, b));
        class
    }

    /// Makes a number of what is compared with a place that turned out to be one.
    fn spread_numbers(&mut self) {
        for (a, b) in std::mem::take(&mut self.alike) {
            let places = [self.of(a).0, self.of(b).0].concat();
            let likely = places.iter().fold(0, |all, &place| all | self.all[place].likely);
            for place in places {
                let place = &mut self.all[place];
                place.is_passed = true;
                place.likely |= if place.likely == 0 { likely & class::NUMBER } else { 0 };
            }
        }
    }

    fn begin_call(&mut self, step: &Step<'t>) -> Origin {
        let known = self.functions.iter().position(|called| called.key == step.key);
        if known.is_none() && !signatures::can_declare(step.name, step.key) {
            return NOTHING;
        }
        let function = known.unwrap_or_else(|| {
            let (result, parameters) = (self.child(ROOT), Vec::new());
            self.functions.push(Called { name: step.name, key: step.key, parameters, result });
            self.functions.len() - 1
        });
        Origin::Call(function, Vec::new())
    }

    fn add_argument(&mut self, step: &Step<'t>) -> Origin {
        let Origin::Call(function, mut given) = self.origins[step.b as usize].clone() else {
            return NOTHING;
        };
        let parameters = &self.functions[function].parameters;
        let known = match step.key {
            "" => parameters.get(given.len()),
            key => parameters.iter().find(|parameter| parameter.1 == key),
        };
        let parameter = known.map(|known| known.2).unwrap_or_else(|| {
            let place = self.child(ROOT);
            self.functions[function].parameters.push((step.key, step.key, place));
            place
        });
        self.demand(step.a, |place| place.is_passed = true);
        let (places, class) = self.of(step.a);
        self.arguments.push(Argument { parameter, places, class });
        given.push(parameter);
        Origin::Call(function, given)
    }

    fn apply(&mut self, step: &Step<'t>) -> Origin {
        let Step { rule, a, b, .. } = *step;
        let made = |class| Origin::Data(Vec::new(), class);
        match rule {
            Rule::Root => return Origin::Data(vec![ROOT], 0),
            Rule::Never
            | Rule::Nil
            | Rule::Foreign
            | Rule::ForeignCall
            | Rule::Structs
            | Rule::Marks
            | Rule::Cached => {
                return NOTHING;
            }
            Rule::Key if self.maps.contains(&a) || !names_position(step.name) => {
                self.demand(a, |place| place.likely |= class::MAP);
                return made(class::TEXT);
            }
            Rule::Key => return made(class::INT),
            Rule::AsList if self.maps.contains(&a) => return made(class::LIST),
            Rule::Dict | Rule::MapOf => return made(class::MAP),
            Rule::Function => return self.begin_call(step),
            Rule::Argument => return self.add_argument(step),
            Rule::Result => {
                let Origin::Call(function, given) = self.origins[a as usize].clone() else {
                    return NOTHING;
                };
                self.calls.push((function, given));
                return Origin::Data(vec![self.functions[function].result], 0);
            }
            Rule::NameIfAny => {
                let field = self.by_key.get(&(ROOT, step.key)).copied();
                return Origin::Data(Vec::from_iter(field), 0);
            }
            Rule::Bool => return made(class::BOOL),
            Rule::Int => return made(class::INT),
            Rule::Float => return made(class::FLOAT),
            Rule::Text | Rule::Literal | Rule::Names | Rule::Rewritten | Rule::Append => {
                return made(class::TEXT);
            }
            Rule::Texts => return made(class::LIST),
            Rule::ListOf => return Origin::ListOf(a),
            Rule::Tuple | Rule::Group => return Origin::TupleFrom(a, b),
            Rule::Field | Rule::Name => {
                return match self.origins[a as usize] {
                    Origin::TupleFrom(..) => self.item(a, Some(usize::from(step.key == "list"))),
                    _ => self.inside(a, |this, place| this.field_of(place, step)),
                };
            }
            Rule::Item => return self.item(a, None),
            Rule::Position => {
                let count = Some(b as usize).filter(|&at| at < MAX_PARTS).map_or(0, |at| at + 1);
                self.demand(a, |place| place.positions = place.positions.max(count));
                return self.item(a, Some(b as usize));
            }
            Rule::Index => {
                let (keys, class) = self.of(b);
                let is_key = class == class::TEXT
                    || self.maps.contains(&a)
                    || self.looked_up.contains(&a)
                    || keys.iter().any(|&key| !self.all[key].may_be_position());
                self.demand(a, |place| place.refused |= if is_key { class::LIST } else { 0 });
                let class = if is_key { class::TEXT } else { class::INT };
                self.demand(b, |place| place.likely |= class);
                return self.item(a, None);
            }
            Rule::Arithmetic | Rule::Quotient | Rule::Times => {
                self.demand(a, |place| place.likely |= class::INT);
                self.demand(b, |place| place.likely |= class::INT);
                return made(class::INT);
            }
            Rule::Plus if self.of(a).1 | self.of(b).1 == class::LIST => return self.join(a, b),
            // They may yet turn out to be lists.
            Rule::Plus if self.of(a).1 | self.of(b).1 == 0 => {
                self.liken(a, b, class::INT);
                return self.join(a, b);
            }
            Rule::Plus | Rule::Order => return made(self.liken(a, b, class::INT)),
            Rule::Equal | Rule::Assign => drop(self.liken(a, b, 0)),
            Rule::Join | Rule::Reset => return self.join(a, b),
            _ => self.note(step),
        }
        self.origins[a as usize].clone()
    }

    fn join(&mut self, a: StepId, b: StepId) -> Origin {
        if let [Origin::ListOf(_), Origin::ListOf(_)] = [a, b].map(|at| &self.origins[at as usize])
        {
            return self.origins[b as usize].clone();
        }
        let ((mut places, ours), (others, theirs)) = (self.of(a), self.of(b));
        // Conditions join values of any types, and say nothing by it.
        self.demand(a, |place| place.likely |= theirs & !class::BOOL & !class::LIST);
        places.extend(others);
        places.sort_unstable();
        places.dedup();
        places.truncate(MAX_ORIGINS);
        Origin::Data(places, if ours == 0 { theirs } else { ours })
    }

    /// The rules whose value is that of `a`.
    fn note(&mut self, &Step { rule, a, b, name, .. }: &Step<'t>) {
        match rule {
            Rule::Expect => {
                let is_looked_up = name == "get" || self.looked_up.contains(&a);
                if is_looked_up {
                    self.looked_up.insert(self.origins.len() as StepId);
                }
                let writes_json = name.to_lowercase().ends_with("json");
                let suggests_map = name == "contains_key" || (is_looked_up && self.get_means_map);
                self.demand(a, |place| {
                    place.refused |= !b;
                    place.likely |= if writes_json { class::JSON } else { 0 };
                    place.likely |= if suggests_map { class::MAP } else { 0 };
                    place.is_tested_for_absence |= ABSENCE_TESTS.contains(&name);
                });
            }
            Rule::Print => self.demand(a, |place| place.refused |= !class::SCALAR),
            Rule::Role => self.demand(a, |place| place.exactly = Some(Form::Role)),
            Rule::Replay => self.demand(a, |place| place.exactly = Some(Form::Messages)),
            Rule::Attach => self.demand(a, |place| place.exactly = Some(Form::Media)),
            Rule::Present => self.demand(a, |place| place.is_tested_for_absence = true),
            Rule::Filled => self.demand(a, |place| place.is_tested = true),
            Rule::Serialize => self.demand(a, |place| place.likely |= class::TEXT),
            Rule::AsList if b == 0 => drop(self.item(a, None)),
            Rule::Joinable | Rule::Contains => {
                self.demand(b, |place| place.is_passed |= rule == Rule::Contains);
                let class = if rule == Rule::Joinable { class::TEXT } else { self.of(b).1 };
                let is_list = rule == Rule::Joinable || class & class::NUMBER != 0;
                if is_list && let Origin::Data(items, _) = self.item(a, None) {
                    items.into_iter().for_each(|item| self.all[item].likely |= class);
                }
            }
            Rule::Unpack => {
                self.inside(a, |this, place| {
                    while this.all[place].parts.len() < (b as usize).min(MAX_PARTS) {
                        let part = this.child(place);
                        this.all[place].parts.push(part);
                    }
                    place
                });
            }
            _ => {}
        }
    }
}
