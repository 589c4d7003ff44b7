//! The effect that merges a todo's checkout, as one commit whose message names the turn.
//!
//! Merges take their turn under one lock. What lands is always the very tree that the validators have passed, so work
//! that the branch has moved on from is merged with it and validated again.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Worktrees;
use super::todo::Worktree;
use crate::agent::{Envelope, FailureCause, TurnResult};
use crate::briefing::{Briefing, Validator};
use crate::domain::cut;
use crate::git::Git;
use crate::heartbeat::Pulse;
use crate::supervisor::{Requests, Supervisor, shell};
use crate::tail::Tail;
use crate::{EffectCall, EffectError, EffectProvider, Readback, Work, files};

const OFFER: &str = "vocable-offer";
/// How often a person's commit may get in first, or their editor's git may have the index locked.
const MAX_ROUNDS: usize = 8;
const PAUSE: Duration = Duration::from_millis(200);

/// The effect's payload.
#[derive(Serialize, Deserialize)]
struct Merge {
    into: Worktrees,
    name: String,
    /// The turn's key.
    turn: String,
    commit: String,
    /// A commit of the branch from before this merge.
    base: String,
    /// The first few paths that the checkout has and git ignores.
    ignored: Vec<String>,
}

/// What validating again takes. It stays in git's folder, since a command line may hold a secret.
#[derive(Serialize, Deserialize)]
struct Offer {
    envelope: Envelope,
    result: TurnResult,
    /// The command's own.
    validator: Option<Validator>,
    timeout: Duration,
    /// The tree that last passed, and the goal's validator at that time.
    passed: (String, Option<String>),
}

impl Worktree<'_> {
    fn tree(&self, commit: &str) -> io::Result<String> {
        self.git().run(&["rev-parse", &format!("{commit}^{{tree}}")])
    }

    fn keep(&self, offer: &Offer) -> io::Result<()> {
        files::replace(&self.own.private.join(OFFER), &serde_json::to_string(offer)?, files::PRIVATE)
    }

    /// Gives the payload that merges the checkout, whose last commit the validators have passed.
    pub fn offer(
        &self,
        work: &Work,
        result: &TurnResult,
        validator: Option<Validator>,
        timeout: Duration,
    ) -> io::Result<Value> {
        let (commit, envelope) = (self.head()?, work.envelope.clone());
        let passed = (self.tree(&commit)?, work.validator.clone());
        self.keep(&Offer { envelope, result: result.clone(), validator, timeout, passed })?;
        let (into, name, turn) = (self.all.clone(), self.name.clone(), work.envelope.key.clone());
        let ignored = self.ignored()?.into_iter().take(10).collect();
        Ok(serde_json::to_value(Merge { into, name, turn, commit, base: self.all.tip()?, ignored })?)
    }

    /// Unless this tree has passed these validators.
    fn validate_again(&self, offer: &mut Offer, call: &EffectCall) -> io::Result<Result<(), String>> {
        let standing = || Ok::<_, io::Error>((self.tree("HEAD")?, call.validator.map(str::to_owned)));
        let validators: Vec<_> =
            offer.validator.iter().map(Validator::command).chain(call.validator.map(shell)).collect();
        if validators.is_empty() || offer.passed == standing()? {
            return Ok(Ok(()));
        }
        let (mut briefing, requests) = (Briefing::new(&offer.envelope, call.store)?, Requests::default());
        std::fs::write(briefing.result(), serde_json::to_string(&offer.result)?)?;
        let mut supervisor = Supervisor::new(Some(call.pulse), Some(&self.lock), offer.timeout, &requests)?;
        let verdict = self.validate(|place| {
            briefing.place = Some(place);
            briefing.validate(validators, &mut supervisor, &Tail::default())
        })?;
        if verdict.is_ok() {
            offer.passed = standing()?;
            self.keep(offer)?;
        }
        Ok(verdict)
    }
}

impl Offer {
    fn message(&self) -> String {
        let Envelope { goal, todo, agent, key, .. } = &self.envelope;
        let subject = cut(todo.text.trim().lines().next().unwrap_or_default(), 72);
        let body = self.result.summary.as_ref().map_or(String::new(), |it| format!("{}\n\n", cut(it.trim(), 8000)));
        let trailers = format!("Vocable-Todo: {goal} {}\nVocable-Agent: {agent}\nVocable-Turn: {key}", todo.id);
        format!("{subject}\n\n{body}{trailers}").replace('\0', "")
    }
}

impl Merge {
    /// The commit that has merged it.
    fn landed(&self) -> io::Result<Option<String>> {
        let (grep, since) =
            (format!("--grep=^Vocable-Turn: {}$", self.turn), format!("{}..{}", self.base, self.into.branch));
        Ok(Some(self.into.git(None).run(&["rev-list", "--max-count=1", &grep, &since, "--"])?)
            .filter(|it| !it.is_empty()))
    }

    fn run(&self, call: &EffectCall) -> io::Result<Result<Value, EffectError>> {
        let (all, pulse) = (&self.into, call.pulse);
        let refused = |cause, why| Ok(Err(EffectError::RefusedFor(cause, why)));
        // On another machine, nothing may be made at that path.
        all.tip()?;
        let queue = all.lock("merge", pulse)?;
        if let Some(commit) = self.landed()? {
            return Ok(Ok(self.done(Some(commit), pulse)));
        }
        let worktree = all.open(&self.name, [&self.commit, &self.base], pulse)?;
        let offer =
            files::read(&worktree.own.private.join(OFFER))?.and_then(|it| serde_json::from_slice::<Offer>(&it).ok());
        let (mut offer, mut fault) = (offer.filter(|it| it.envelope.key == self.turn), None);
        for _ in 0..MAX_ROUNDS {
            check_stops(pulse)?;
            let tip = all.tip()?;
            if let Err((cause, why)) = worktree.catch_up()? {
                return refused(cause, why);
            } else if all.tip()? != tip {
                continue;
            }
            let verdict = offer.as_mut().map(|offer| worktree.validate_again(offer, call)).transpose()?;
            check_stops(pulse)?;
            let tree = worktree.tree("HEAD")?;
            if let Some(Err(how)) = verdict {
                return refused(
                    FailureCause::ValidatorFailed,
                    format!("on the latest of `{}`, {how}", all.short_branch()),
                );
            } else if tree == worktree.tree(&tip)? {
                drop(worktree);
                return Ok(Ok(self.done(None, pulse)));
            }
            let Some(offer) = &offer else {
                return refused(FailureCause::EffectRefused, "its checkout was deleted, and is made again".to_owned());
            };
            let commit = worktree.git().run(&["commit-tree", &tree, "-p", &tip, "-m", &offer.message()])?;
            fault = self.advance([&tip, &commit], &queue, pulse).err();
            if fault.is_none() {
                drop(worktree);
                return Ok(Ok(self.done(Some(commit), pulse)));
            }
            std::thread::sleep(PAUSE);
        }
        Err(fault.unwrap_or_else(|| io::Error::other("the branch keeps moving")))
    }

    /// Moves the branch forward, with the files of a checkout that is on it. Git refuses to overwrite a local change.
    fn advance(&self, [tip, commit]: [&str; 2], queue: &File, pulse: &Pulse) -> io::Result<()> {
        let (git, branch, _list) = (self.into.git(Some(queue)), &self.into.branch, self.into.lock_list(pulse)?);
        // From an earlier commit it would be a fast-forward too, and would undo a person's reset.
        if self.into.tip()? != tip {
            return Err(io::Error::other("the branch keeps moving"));
        }
        match git.run(&["for-each-ref", "--format=%(worktreepath)", branch])?.as_str() {
            "" => drop(git.run(&[
                "fetch",
                "--no-write-fetch-head",
                "--no-recurse-submodules",
                ".",
                &format!("{commit}:{branch}"),
            ])?),
            folder => {
                Git { folder: Path::new(folder), ..git }.merge(&["--ff-only", "--no-overwrite-ignore"], commit)?
            }
        }
        if git.is_ancestor(commit, branch)? { Ok(()) } else { Err(io::Error::other("git did not move the branch")) }
    }

    /// Gives the effect's output. A checkout that cannot be removed does no harm.
    fn done(&self, commit: Option<String>, pulse: &Pulse) -> Value {
        let _ = self.into.remove(&self.name, commit.as_deref(), pulse);
        json!({ "commit": commit, "ignored": self.ignored })
    }
}

/// It may become the reason for a hold, which a status shows to anyone.
fn without_folders(all: &Worktrees, message: &str) -> String {
    let message = message.replace(&*all.common.to_string_lossy(), ".git").replace(&*all.top.to_string_lossy(), ".");
    // Git quotes a path, which may have spaces.
    ["'", " "].into_iter().fold(message, |message, between| {
        let name = |part: &str| {
            if part.starts_with('/') { part.rsplit('/').next().unwrap_or_default() } else { part }.to_owned()
        };
        message.split(between).map(name).collect::<Vec<_>>().join(between)
    })
}

/// A merge may wait and validate for long, so it looks again for what would have kept it from starting.
fn check_stops(pulse: &Pulse) -> io::Result<()> {
    pulse.beat();
    if pulse.is_over() || pulse.has_obstacle() { Err(io::Error::other("the turn was stopped")) } else { Ok(()) }
}

pub(crate) struct Merger;

impl EffectProvider for Merger {
    /// A fault of git's leaves the result in the journal, so that the agent need not work again.
    fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
        let merge = Merge::deserialize(call.payload).map_err(|cause| EffectError::Refused(cause.to_string()))?;
        let doubt = |cause: io::Error| EffectError::Uncertain(without_folders(&merge.into, &cause.to_string()));
        merge.run(call).unwrap_or_else(|cause| Err(doubt(cause)))
    }

    /// Another run looks for the commit first, so it is safe even where this cannot tell.
    fn read_back(&mut self, call: &EffectCall) -> Readback {
        let Ok(merge) = Merge::deserialize(call.payload) else { return Readback::Unknown };
        // A git that has outlived its runtime holds the lock.
        let queue = merge.into.common.is_dir().then(|| merge.into.lock("merge", call.pulse));
        match queue.as_ref().and_then(|_| merge.landed().ok()?) {
            Some(commit) => Readback::Committed(merge.done(Some(commit), call.pulse)),
            None => Readback::Absent,
        }
    }

    fn refuses_repeats(&self) -> bool {
        true
    }
}
