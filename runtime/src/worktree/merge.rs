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

use super::{Worktree, Worktrees, own_branch};
use crate::agent::{Envelope, FailureCause, TurnResult};
use crate::briefing::{Briefing, Validator};
use crate::domain::cut;
use crate::git::Git;
use crate::heartbeat::Pulse;
use crate::supervisor::{Requests, Supervisor};
use crate::tail::Tail;
use crate::{EffectCall, EffectError, EffectProvider, Readback, files};

const OFFER: &str = "vocable-offer";
/// How often a person's commit may get in first.
const MAX_ROUNDS: usize = 8;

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
}

/// What validating again takes. It stays in git's folder, since a command line may hold a secret.
#[derive(Serialize, Deserialize)]
struct Offer {
    envelope: Envelope,
    result: TurnResult,
    validators: Vec<Validator>,
    timeout: Duration,
    /// The tree that they last passed.
    passed: String,
}

impl Worktree<'_> {
    fn tree(&self, commit: &str) -> io::Result<String> {
        self.git().run(&["rev-parse", &format!("{commit}^{{tree}}")])
    }

    fn keep(&self, offer: &Offer) -> io::Result<()> {
        let path = self.private.join(OFFER);
        Ok(files::written(&path, &serde_json::to_string(offer)?, files::PRIVATE)?.persist(path).map(drop)?)
    }

    /// Gives the payload that merges the checkout, whose last commit the validators have passed.
    pub fn offer(
        &self,
        envelope: Envelope,
        result: &TurnResult,
        validators: Vec<Validator>,
        timeout: Duration,
    ) -> io::Result<Value> {
        let (commit, turn) = (self.git().run(&["rev-parse", "HEAD"])?, envelope.key.clone());
        self.keep(&Offer { envelope, result: result.clone(), validators, timeout, passed: self.tree(&commit)? })?;
        let (into, name, base) = (self.all.clone(), self.name.clone(), self.all.tip()?);
        Ok(serde_json::to_value(Merge { into, name, turn, commit, base })?)
    }

    fn validate(&self, offer: &Offer, call: &EffectCall) -> io::Result<Result<(), String>> {
        let (mut briefing, requests) = (Briefing::new(&offer.envelope, call.store)?, Requests::default());
        briefing.place = Some(self.place()?);
        std::fs::write(briefing.result(), serde_json::to_string(&offer.result)?)?;
        let mut supervisor = Supervisor::new(Some(call.pulse), Some(&self.lock), offer.timeout, &requests)?;
        let validators = offer.validators.iter().map(Validator::command);
        self.unspoilt_by(|| briefing.validate(validators, &mut supervisor, &Tail::default()))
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
        let worktree = all.open(&self.name, &self.commit, pulse)?;
        let offer =
            files::read(&worktree.private.join(OFFER))?.and_then(|it| serde_json::from_slice::<Offer>(&it).ok());
        let mut offer = offer.filter(|it| it.envelope.key == self.turn);
        for _ in 0..MAX_ROUNDS {
            check_stops(pulse)?;
            let tip = all.tip()?;
            // Those of a run that a crash kept from reporting them.
            let unmerged = worktree.unmerged()?;
            if let Err(conflict) = if unmerged.is_empty() { worktree.catch_up()? } else { Err(all.conflict(&unmerged)) }
            {
                return refused(FailureCause::MergeConflict, conflict);
            }
            let tree = worktree.tree("HEAD")?;
            if all.tip()? != tip {
                continue;
            } else if tree == worktree.tree(&tip)? {
                drop(worktree);
                return Ok(Ok(self.done(None, pulse)));
            }
            let Some(offer) = &mut offer else {
                return refused(FailureCause::EffectRefused, "its checkout was deleted, and is made again".to_owned());
            };
            if offer.passed != tree {
                let verdict = worktree.validate(offer, call)?;
                if verdict.is_ok() {
                    offer.passed.clone_from(&tree);
                    worktree.keep(offer)?;
                }
                check_stops(pulse)?;
                if let Err(how) = verdict {
                    return refused(FailureCause::ValidatorFailed, format!("with what was merged meanwhile, {how}"));
                }
            }
            let commit = worktree.git().run(&["commit-tree", &tree, "-p", &tip, "-m", &offer.message()])?;
            match self.advance(&commit, &queue, pulse) {
                Ok(()) => {
                    drop(worktree);
                    return Ok(Ok(self.done(Some(commit), pulse)));
                }
                Err(cause) if all.tip()? == tip => return Err(cause),
                Err(_) => {}
            }
        }
        Err(io::Error::other("the branch keeps moving"))
    }

    /// Moves the branch forward, with the files of a checkout that is on it. Git refuses to overwrite a local change.
    fn advance(&self, commit: &str, queue: &File, pulse: &Pulse) -> io::Result<()> {
        let (git, branch, _list) = (self.into.git(Some(queue)), &self.into.branch, self.into.lock_list(pulse)?);
        let flags = ["--ff-only", "--no-verify-signatures", "--no-autostash", "--no-overwrite-ignore"];
        match git.run(&["for-each-ref", "--format=%(worktreepath)", branch])?.as_str() {
            "" => git.run(&[
                "fetch",
                "--no-write-fetch-head",
                "--no-recurse-submodules",
                ".",
                &format!("{commit}:{branch}"),
            ]),
            folder => Git { folder: Path::new(folder), ..git }.run(&[&["merge", commit], &flags[..]].concat()),
        }
        .map(drop)
    }

    /// Gives the effect's output. A checkout that cannot be removed does no harm.
    fn done(&self, commit: Option<String>, pulse: &Pulse) -> Value {
        let _ = self.remove(commit.as_deref(), pulse);
        json!({ "commit": commit })
    }

    fn remove(&self, commit: Option<&str>, pulse: &Pulse) -> io::Result<()> {
        let (all, _own, list) = (&self.into, self.into.lock(&self.name, pulse)?, self.into.lock_list(pulse)?);
        let git = all.git(Some(&list));
        let changes = commit.map(|it| git.run(&["diff-tree", "-r", "--no-commit-id", it])).transpose()?;
        // A commit only points to a repository within the checkout, which has the only copy of that one's work.
        if changes.is_none_or(|it| !it.lines().any(|change| change.split(' ').nth(1) == Some("160000"))) {
            let _ = git.run(&["worktree", "remove", "--force", &all.folder(&self.name).to_string_lossy()]);
            git.run(&["branch", "--delete", "--force", &own_branch(&self.name)])?;
        }
        Ok(())
    }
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
        merge.run(call).unwrap_or_else(|cause| Err(EffectError::Uncertain(cause.to_string())))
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
