//! Trying other types where the simplest ones do not pass the check.

use bumpalo::Bump;

use super::demands::demanded_by;
use super::places::{Form, Guess, PlaceId, Places, ROOT};
use prompt_core::types::{Rule, Step, count_faults};

/// How many steps all guesses together may check.
const MAX_WORK: usize = 4_000_000;

struct Search<'s, 't> {
    steps: &'s [Step<'t>],
    places: Places<'t>,
    faults: usize,
    guesses_left: usize,
}

/// The types with the fewest faults. What `.get` is called on is a map, unless a struct does better.
pub(super) fn best_types<'t>(steps: &[Step<'t>]) -> Places<'t> {
    let with_maps = Search::run(steps, true);
    let calls_get = steps.iter().any(|step| step.rule == Rule::Expect && step.name == "get");
    let with_structs = (calls_get && with_maps.faults > 0).then(|| Search::run(steps, false));
    with_structs.filter(|other| other.faults < with_maps.faults).unwrap_or(with_maps).places
}

impl<'s, 't> Search<'s, 't> {
    fn run(steps: &'s [Step<'t>], get_means_map: bool) -> Self {
        let places = demanded_by(steps, get_means_map);
        let guesses_left = MAX_WORK / (steps.len() + places.all.len());
        let mut search = Self { steps, places, faults: 0, guesses_left };
        search.faults = search.count_faults();
        while search.faults > 0 && search.mend() {}
        search.make_guarded_optional();
        search
    }

    fn count_faults(&self) -> usize {
        count_faults(self.steps, self.places.declaration(&Bump::new()))
    }

    /// The faults that there would be with `guess`, while there is work left to count them.
    fn faults_with(&mut self, id: PlaceId, guess: Guess) -> Option<usize> {
        self.guesses_left = self.guesses_left.checked_sub(1)?;
        let before = std::mem::replace(&mut self.places.all[id].guess, guess);
        let faults = self.count_faults();
        self.places.all[id].guess = before;
        Some(faults)
    }

    /// Gives each place the type that removes the most faults. Returns whether any changed.
    fn mend(&mut self) -> bool {
        let before = self.faults;
        // Inner places first, since a change to an outer one loses all that is known of them.
        for id in (ROOT + 1..self.places.all.len()).rev() {
            for guess in self.alternatives(id) {
                if self.faults > 0
                    && let Some(faults) = self.faults_with(id, guess)
                    && faults < self.faults
                {
                    (self.places.all[id].guess, self.faults) = (guess, faults);
                }
            }
        }
        self.faults < before
    }

    /// In order of preference.
    fn alternatives(&self, id: PlaceId) -> Vec<Guess> {
        use Form::{Bool, Float, Int, Json, List, Map, Struct, Text, Tuple};
        let place = &self.places.all[id];
        let mut forms = vec![place.form(), Text, Int, Float, Bool, List, Map, Json];
        forms.extend((!place.fields.is_empty()).then_some(Struct));
        forms.extend((place.positions > 0).then_some(Tuple));
        let optional: &[bool] = if self.is_parameter(id) { &[false, true] } else { &[false] };
        let guesses = forms.into_iter().flat_map(|form| {
            optional.iter().map(move |&is_optional| Guess { form: Some(form), is_optional })
        });
        guesses.collect()
    }

    fn is_parameter(&self, id: PlaceId) -> bool {
        let mut parameters = self.places.functions.iter().flat_map(|called| &called.parameters);
        parameters.any(|parameter| parameter.2 == id)
    }

    /// What the template guards becomes an `Option`, if it is guarded everywhere. Empty text or an
    /// empty list is false without that, and JSON has `null`.
    fn make_guarded_optional(&mut self) {
        let fields = self.places.all.iter().flat_map(|place| &place.fields).map(|field| field.2);
        for id in Vec::from_iter(fields) {
            let place = &self.places.all[id];
            let is_always_true = matches!(place.form(), Form::Struct | Form::Tuple);
            let guess = Guess { is_optional: true, ..place.guess };
            if (place.is_tested_for_absence || (place.is_tested && is_always_true))
                && self.faults_with(id, guess).is_some_and(|faults| faults <= self.faults)
            {
                self.places.all[id].guess = guess;
            }
        }
    }
}
