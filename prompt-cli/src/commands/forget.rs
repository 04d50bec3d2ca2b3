//! `erase` and `prune`.

use std::time::Duration;

use crate::args::{Erase, Prune};
use crate::failure::{Outcome, Result};
use crate::output::Output;
use crate::overrides::database::Database;
use crate::terminal::{counted, visible};

const DAY: Duration = Duration::from_hours(24);

pub fn erase(args: &Erase) -> Result<Outcome> {
    let database = Database::open_to_change(&args.database)?;
    let revisions = counted(database.wait(database.store.erase_user(&args.user))?, "revision");
    Output::exact().write(format!("erased {revisions} of `{}`\n", visible(&args.user)))?;
    Ok(Outcome::Fine)
}

pub fn prune(args: &Prune) -> Result<Outcome> {
    let database = Database::open_to_change(&args.database)?;
    let revisions =
        database.wait(database.store.prune_history(args.keep, DAY * args.older_than))?;
    Output::exact().write(format!("pruned {}\n", counted(revisions, "revision")))?;
    Ok(Outcome::Fine)
}
