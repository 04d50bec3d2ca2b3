//! The signatures of the functions that a template calls.

use super::places::{Form, PlaceId, Places, SCALARS};
use prompt_core::base::names::{BUILT_IN_NAMES, fold};
use prompt_core::compile::borrowed_keyword;
use prompt_core::types::class::{self, Classes};

/// A value given to a parameter: one of some places, or one of a class that the template made.
pub(super) struct Argument {
    pub parameter: PlaceId,
    pub places: Vec<PlaceId>,
    pub class: Classes,
}

/// Whether `#[typed_prompt::functions]` takes the name, and it is not a keyword from elsewhere.
pub(super) fn can_declare(name: &str, key: &str) -> bool {
    let is_built_in = BUILT_IN_NAMES.split(' ').any(|word| fold(word).eq(key.chars()));
    !is_built_in && borrowed_keyword(name).is_none() && !["call", "caller"].contains(&name)
}

/// Gives each parameter the type of its arguments, or JSON if they differ or no parameter can have
/// it. `calls` has the parameters that each call gives; one that some call leaves out is optional.
pub(super) fn type_parameters(
    places: &mut Places<'_>,
    arguments: &[Argument],
    calls: &[(usize, Vec<PlaceId>)],
) {
    for Argument { parameter, places: sources, class } in arguments {
        let classes = sources.iter().fold(*class, |all, &source| all | class_of(places, source));
        let parameter = &mut places.all[*parameter];
        parameter.likely |= classes;
        parameter.guess.form = Some(match parameter.likely {
            0 => Form::Text,
            class::NUMBER => Form::Float,
            class::LIST => Form::List,
            all => SCALARS.iter().find(|scalar| scalar.0 == all).map_or(Form::Json, |only| only.1),
        });
    }
    for (function, given) in calls {
        for &(_, _, parameter) in &places.functions[*function].parameters {
            places.all[parameter].guess.is_optional |= !given.contains(&parameter);
        }
    }
}

/// Only a list of text counts as a list.
fn class_of(places: &Places<'_>, id: PlaceId) -> Classes {
    let place = &places.all[id];
    match place.form() {
        Form::Role => class::TEXT,
        Form::List if place.item.is_none_or(|item| places.all[item].form() == Form::Text) => {
            class::LIST
        }
        form => SCALARS.iter().find(|scalar| scalar.1 == form).map_or(class::JSON, |only| only.0),
    }
}
