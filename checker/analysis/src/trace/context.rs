//! Which activation of a function a question is about.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::value::{AtomId, Closure};
use super::{Atom, Tracer};
use crate::program::At;
use crate::sources::UnitId;
use vocable_ir::{FunctionId, Kind, id};

/// Calls nested deeper are answered for all their callers at once.
const MAX_FRAMES: usize = 10;
/// So are those that rest on more calls in all. An instance or a closure holds the context that made it, so in
/// `a.next().next()` contexts nest though no call is inside another.
const MAX_WEIGHT: usize = 40;

id!(Context);

impl Context {
    /// Any activation that has not returned yet, so that what happens to its result is no concern.
    pub const LIVE: Context = Context(0);
    /// Any activation, past or present.
    pub const ANY: Context = Context(1);
    /// Any activation, with unknown parameters. It asks nothing of callers, and so is cheap.
    pub const SEALED: Context = Context(2);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Frame {
    Root(Context),
    /// `site` is a call, or a node that runs a function without arguments.
    Call {
        site: At,
        caller: Context,
        callee: Closure,
    },
    /// `inner`, given that `at` has this one value.
    Pinned {
        at: At,
        value: AtomId,
        inner: Context,
    },
}

pub(super) fn roots() -> IndexSet<Frame, FxBuildHasher> {
    [Context::LIVE, Context::ANY, Context::SEALED].into_iter().map(Frame::Root).collect()
}

impl Tracer<'_> {
    fn push_frame(&mut self, frame: Frame) -> Context {
        Context(self.frames.insert_full(frame).0 as u32)
    }

    pub(super) fn unpinned(&self, mut context: Context) -> Context {
        while let Frame::Pinned { inner, .. } = self.frames[context.index()] {
            context = inner;
        }
        context
    }

    pub(super) fn frame(&self, context: Context) -> Frame {
        self.frames[self.unpinned(context).index()]
    }

    fn stack(&self, context: Context) -> impl Iterator<Item = Frame> {
        std::iter::successors(Some(self.frame(context)), |frame| match frame {
            Frame::Call { caller, .. } => Some(self.frame(*caller)),
            _ => None,
        })
    }

    pub(super) fn is_sealed(&self, context: Context) -> bool {
        self.stack(context).last() == Some(Frame::Root(Context::SEALED))
    }

    /// The context for code whose activation cannot be told from `context`.
    pub(super) fn loosened(&self, context: Context) -> Context {
        if self.is_sealed(context) { Context::SEALED } else { Context::ANY }
    }

    /// `context` with its calls and pins, and with unknown parameters below them.
    pub(super) fn sealed(&mut self, context: Context) -> Context {
        self.rooted(context, Context::SEALED)
    }

    /// `context` with its calls and pins, and with `root` below them.
    pub fn rooted(&mut self, context: Context, root: Context) -> Context {
        let frame = match self.frames[context.index()] {
            Frame::Root(_) => return root,
            Frame::Call { site, caller, callee } => Frame::Call { site, caller: self.rooted(caller, root), callee },
            Frame::Pinned { at, value, inner } => Frame::Pinned { at, value, inner: self.rooted(inner, root) },
        };
        self.push_frame(frame)
    }

    /// The activation that `site` starts.
    pub(super) fn enter(&mut self, site: At, caller: Context, callee: Closure) -> Context {
        let recurs = self.stack(caller).any(|frame| matches!(frame, Frame::Call { site: open, .. } if open == site));
        if recurs || self.stack(caller).count() > MAX_FRAMES + 1 {
            return self.loosened(caller);
        }
        let frame = self.push_frame(Frame::Call { site, caller, callee });
        if self.weigh(frame, MAX_WEIGHT).is_none() { self.loosened(caller) } else { frame }
    }

    /// What is left of `limit` after counting each call that `context` rests on: those on its stack, and those that made
    /// their closures and receivers. `None` if there are more.
    fn weigh(&self, context: Context, limit: usize) -> Option<usize> {
        let Frame::Call { caller, callee, .. } = self.frame(context) else { return Some(limit) };
        let left = self.weigh(caller, limit.checked_sub(1)?)?;
        let made = callee.receiver.and_then(|receiver| match self.atom(receiver) {
            Atom::Instance { made: Some((_, context)), .. } | Atom::Object { context, .. } => Some(context),
            _ => None,
        });
        let mut held = [callee.captured].into_iter().chain(made).filter(|held| *held != caller);
        held.try_fold(left, |left, held| self.weigh(held, left))
    }

    pub fn pin(&mut self, at: At, value: Atom, inner: Context) -> Context {
        let value = self.intern(value);
        self.push_frame(Frame::Pinned { at, value, inner })
    }

    pub(super) fn pinned(&self, node: At, mut context: Context) -> Option<Atom> {
        while let Frame::Pinned { at, value, inner } = self.frames[context.index()] {
            if at == node {
                return Some(self.atom(value));
            }
            context = inner;
        }
        None
    }

    /// The context for code of the function `to`, coming from `context` of the function `from`.
    pub(super) fn crossed(&self, mut context: Context, unit: UnitId, mut from: FunctionId, to: FunctionId) -> Context {
        if from != to && to == FunctionId::TOP {
            return Context::ANY;
        }
        let (module, fallback) = (self.program.module(unit), context);
        while from != to {
            match self.frame(context) {
                Frame::Call { callee, .. } if matches!(self.program.kind(callee.at), Kind::Function(id) if *id == from) =>
                {
                    (context, from) = (callee.captured, module.function(from).parent);
                }
                _ => return self.loosened(fallback),
            }
        }
        context
    }
}
