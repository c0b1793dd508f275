//! Between sizes and parameters.

use orrery_api::{Size, SizeControl, Sizes};
use orrery_logic::{Budget, closest_name};
use orrery_threshold::{Count, Instance, Model, Reason, small_parameters};

use crate::{Context, Refusal, wording};

/// The size that bounds the processes of the first layer, where the default does not suit.
pub const POPULATION: &str = "population";
/// Defaults are found on every keystroke.
const WORK_FOR_DEFAULTS: u64 = 2_000_000;

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self::Unknown(reason.to_string())
    }
}

pub fn controls(model: &Model) -> Vec<SizeControl> {
    let unset = vec![None; model.parameters.len()];
    let defaults = small_parameters(model, &unset, &Budget::unlimited().slice(WORK_FOR_DEFAULTS));
    let defaults = defaults.ok().flatten().unwrap_or_else(|| vec![0; unset.len()]);
    let mut sizes = of_parameters(model, &defaults);
    if !sizes.0.contains_key("n") {
        let population = Size::Count(model.default_population(&defaults) as usize);
        sizes.0.entry(POPULATION.into()).or_insert(population);
    }
    let control = |(name, default)| SizeControl { name, default, least: 0, allows_majority: false };
    sizes.0.into_iter().map(control).collect()
}

pub fn of_parameters(model: &Model, values: &[Count]) -> Sizes {
    model.parameters.iter().zip(values.iter().map(|&value| Size::Count(value as usize))).collect()
}

/// Names the population only if it is not the default.
pub fn with_population(model: &Model, values: &[Count], population: u64) -> Sizes {
    let mut sizes = of_parameters(model, values);
    if population != u64::from(model.default_population(values)) {
        sizes.0.insert(POPULATION.into(), Size::Count(population as usize));
    }
    sizes
}

pub fn of_instance(instance: &Instance) -> Sizes {
    with_population(instance.model(), instance.parameters(), instance.population().into())
}

/// `None` if no parameters with the given values satisfy the relation.
pub fn instance<'a>(model: &'a Model, context: &Context) -> Result<Option<Instance<'a>>, Refusal> {
    let sizes = &context.settings.sizes.0;
    let names = || model.parameters.iter().map(String::as_str).chain([POPULATION]);
    if let Some(unknown) = sizes.keys().find(|name| !names().any(|known| known == *name)) {
        let advice = match closest_name(unknown, names()) {
            Some(closest) => format!("did you mean `{closest}`?"),
            None => format!("the sizes are {}", wording::listed(names())),
        };
        return Err(Refusal::request(format!("there is no parameter `{unknown}`; {advice}")));
    }
    let given = |name: &str| sizes.get(name).map(|&size| count(name, size)).transpose();
    let values = model.parameters.iter().map(|name| given(name)).collect::<Result<Vec<_>, _>>()?;
    let Some(values) = small_parameters(model, &values, context.budget)? else { return Ok(None) };
    let population = given(POPULATION)?.unwrap_or(model.default_population(&values));
    let instance = Instance::new(model, values, population);
    instance.map(Some).map_err(|error| Refusal::request(error.to_string()))
}

fn count(name: &str, size: Size) -> Result<Count, Refusal> {
    let count = match size {
        Size::Count(count) => Count::try_from(count).ok(),
        Size::Majority => None,
    };
    count.ok_or_else(|| {
        Refusal::request(format!("`{name}` must be a number from 0 to {}", Count::MAX))
    })
}

pub fn no_instance(model: &Model, context: &Context) -> String {
    let (sizes, relation) = (&context.settings.sizes, &model.relation_text);
    let given = if sizes.0.is_empty() { String::new() } else { format!(" with {sizes}") };
    format!("no parameters{given} satisfy `{relation}`")
}
