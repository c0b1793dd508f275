//! Sharing out work among steps that may turn out too hard.

use orrery_logic::{Budget, Exhausted};

use crate::Error;

/// About a millisecond.
pub(crate) const MILLI: u64 = 100_000;

/// Runs a step that the caller can do without. It gives `None` if it needs more than `work` or
/// is too large, and fails only when `budget` itself has ended.
pub(crate) fn attempt<T, E: Into<Error>>(
    budget: &Budget,
    work: u64,
    step: impl FnOnce(&Budget) -> Result<T, E>,
) -> Result<Option<T>, Error> {
    match step(&budget.slice(work)).map_err(Into::into) {
        Ok(result) => Ok(Some(result)),
        Err(Error::Exhausted(Exhausted::Work)) => Ok(budget.check().map(|()| None)?),
        Err(error) if error.is_too_large() => Ok(None),
        Err(error) => Err(error),
    }
}
