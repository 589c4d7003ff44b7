//! Opens a store by its URL, and moves the default one to where it is safe.

use crate::agent::{CommandKind, GoalStatus, Refusal};
use crate::domain::{Draft, goal as rules, lease};
use crate::log::Head;
use crate::operation::Operation;
use crate::store::{Address, AuthorityStore, Commit, default};
use crate::{Error, OperationId, Result, Runtime};

impl Runtime {
    /// The store that the command uses: in a git repository one under git's common folder, and elsewhere
    /// `.vocable/state.db` in the current folder.
    pub const DEFAULT_URL: &str = default::URL;

    /// Opens `sqlite:PATH`, `file:FOLDER` or `postgres://…`, and creates the store if there is none.
    pub fn open(url: &str) -> Result<Self> {
        let mut runtime = Self::at(Address::parse(url, true)?, true)?;
        runtime.relocate().map(|_| runtime)
    }

    /// Refuses a store that does not exist, so that a slip in its URL cannot look like an empty store.
    pub fn open_existing(url: &str) -> Result<Self> {
        Self::at(Address::parse(url, false)?, false)
    }

    fn at(address: Address, may_create: bool) -> Result<Self> {
        let mut runtime = Self::new(address.open(may_create)?);
        runtime.locks.folder = address.locks().unwrap_or(runtime.locks.folder);
        Ok(Self { home: address.project(), address: Some(address), ..runtime })
    }

    /// A second connection to the same store, with no providers.
    pub fn another(&self) -> Result<Self> {
        let address = self.address.clone().ok_or_else(|| Error::invalid("a store of your own has no URL"))?;
        let mut other = Self::at(address, false)?;
        other.goals.tell = self.goals.tell.clone();
        let is_same = other.goals.store.identity() == self.goals.store.identity();
        if is_same { Ok(other) } else { Err(Error::replaced("the store")) }
    }

    /// If this is the default store and is in a checkout's `.vocable`, moves it to git's folder, and leaves the old
    /// file sealed. Gives a line for a person, which says so or else why it stays.
    pub fn relocate(&mut self) -> Result<Option<String>> {
        let Some(Address::Movable(store)) = self.address.clone().filter(|_| !self.goals.is_dry) else {
            return Ok(None);
        };
        let (from, to) = (store.path.display(), store.destination.display());
        // It fails if another store has taken this one's place.
        self.goals()?;
        if let Some(why) = store.relocate(seals)? {
            return Ok(Some(format!(
                "The store stays at {from}, where `git clean` deletes it. It cannot move to {to}: {why}."
            )));
        }
        let mut found = Self::at(Address::Sqlite(store.destination.clone()), false)?;
        found.goals.tell = self.goals.tell.clone();
        (self.goals, self.locks.folder, self.home, self.address) =
            (found.goals, found.locks.folder, found.home, found.address);
        Ok(Some(format!("The store has moved to {to}, which `git clean` spares. {from} is sealed and kept.")))
    }
}

/// The commit that seals each goal. The store moves whole, so it keeps its identity, and a damaged goal moves too.
fn seals(store: &mut dyn AuthorityStore) -> Result<Vec<(String, Commit)>> {
    let (now, identity, mut seals) = (store.now()?, store.identity().clone(), Vec::new());
    for goal in store.goals()? {
        let Ok(Head { tip, mut state }) = Head::load(store, &goal) else { continue };
        if let Some(holder) = lease::holders(&state, now).iter().find(|holder| holder.expires_at.is_some()) {
            let message = format!("`{}` has a live lease on {} of `{goal}`", holder.owner, holder.todo);
            return Err(Error::refusal(Refusal::LeaseHeld, message));
        }
        if state.charter.as_ref().is_some_and(|charter| charter.goal.status != GoalStatus::Migrated) {
            let (mut draft, id) = (Draft::new(&mut state, &identity, now), OperationId::random());
            let (status, operation) = (
                rules::seal(&mut draft, &identity),
                Operation::new(&goal, id.clone(), CommandKind::SealGoal, &identity.0),
            );
            seals.push((goal.clone(), tip.then(&goal, id, operation.entry(&status), &draft)));
        }
    }
    Ok(seals)
}
