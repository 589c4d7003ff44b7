//! Which activation of a function a question is about.
//!
//! An *activation* is one run of a function's body. A context is a root (`LIVE`, `ANY` or `SEALED`) with the calls that
//! were entered from it. So to trace `same("a")`, the body of `same` is asked about in `LIVE > that call`, where its
//! parameter is `"a"` alone. In a bare root, a parameter holds what any caller passes, or in `SEALED` an unknown.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::value::{AtomId, Closure};
use super::{Atom, Tracer};
use crate::program::At;
use crate::sources::UnitId;
use vocable_ir::{FunctionId, Kind, id};

/// Calls nested deeper are answered for all their callers at once.
const MAX_FRAMES: usize = 10;
/// So are calls whose context depends on more calls than this in all. An instance or a closure holds the context that
/// made it, so in `a.next().next()` contexts nest though no call is inside another.
const MAX_WEIGHT: usize = 40;

id!(Context);

impl Context {
    /// Any activation that has not returned yet. What a caller will later do to its result has not happened, so a
    /// returned list is not followed out to the callers.
    pub const LIVE: Context = Context(0);
    /// Any activation, past or present.
    pub const ANY: Context = Context(1);
    /// Any activation, with unknown parameters. It asks nothing of callers, and so is cheap.
    pub const SEALED: Context = Context(2);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Frame {
    Root(Context),
    /// The activation of `callee` that `site` starts. `site` is a call, or another node that runs a function, such as
    /// the read of a property.
    Call {
        site: At,
        caller: Context,
        callee: Closure,
    },
    /// Any activation of a nested function that sees the variables of `callee.captured`, whoever calls it.
    Within {
        callee: Closure,
        root: Context,
    },
    /// The runs of `inner` in which the node `at` has this one value, such as one turn of a loop.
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
            Frame::Call { caller, .. } | Frame::Within { root: caller, .. } => Some(self.frame(*caller)),
            _ => None,
        })
    }

    pub fn is_sealed(&self, context: Context) -> bool {
        self.stack(context).last() == Some(Frame::Root(Context::SEALED))
    }

    /// The root to fall back on when the activation is not known: `SEALED` if `context` is sealed, and otherwise `ANY`.
    pub(super) fn loosened(&self, context: Context) -> Context {
        if self.is_sealed(context) { Context::SEALED } else { Context::ANY }
    }

    /// `context` with `SEALED` as its root. The calls in it still bind parameters, but no other caller is searched for.
    pub(super) fn sealed(&mut self, context: Context) -> Context {
        self.rooted(context, Context::SEALED)
    }

    /// `context` with its root replaced by `root`. Its calls and pins stay.
    pub fn rooted(&mut self, context: Context, root: Context) -> Context {
        let frame = match self.frames[context.index()] {
            Frame::Root(_) => return root,
            Frame::Within { callee, .. } => Frame::Within { callee, root },
            Frame::Call { site, caller, callee } => Frame::Call { site, caller: self.rooted(caller, root), callee },
            Frame::Pinned { at, value, inner } => Frame::Pinned { at, value, inner: self.rooted(inner, root) },
        };
        self.push_frame(frame)
    }

    /// The context inside `callee` when `site` calls it. For a call that recurs or is too deep, it is only a root.
    pub(super) fn enter(&mut self, site: At, caller: Context, callee: Closure) -> Context {
        let recurs = self.stack(caller).any(|frame| matches!(frame, Frame::Call { site: open, .. } if open == site));
        if recurs || self.stack(caller).count() > MAX_FRAMES + 1 {
            return self.loosened(caller);
        }
        let frame = self.push_frame(Frame::Call { site, caller, callee });
        if self.weigh(frame, MAX_WEIGHT).is_none() { self.loosened(caller) } else { frame }
    }

    /// What is left of `limit` after counting each call that `context` depends on: those on its stack, and those that
    /// made their closures and receivers. `None` if there are more than `limit`.
    fn weigh(&self, context: Context, limit: usize) -> Option<usize> {
        let (Frame::Call { caller, callee, .. } | Frame::Within { root: caller, callee }) = self.frame(context) else {
            return Some(limit);
        };
        let left = self.weigh(caller, limit.checked_sub(1)?)?;
        let made = callee.receiver.and_then(|receiver| match self.atom(receiver) {
            Atom::Instance { made: Some((_, context)), .. } | Atom::Object { context, .. } => Some(context),
            _ => None,
        });
        let mut held = [callee.captured].into_iter().chain(made).filter(|held| *held != caller);
        held.try_fold(left, |left, held| self.weigh(held, left))
    }

    /// The context inside the function at `at` that the activation `captured` created, where its call is not known.
    pub(super) fn within(&mut self, at: At, captured: Context) -> Context {
        let frame =
            self.push_frame(Frame::Within { callee: Closure { at, captured, receiver: None }, root: Context::ANY });
        if self.weigh(frame, MAX_WEIGHT).is_none() { Context::ANY } else { frame }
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

    /// Goes from a `context` of the nested function `from` out to the enclosing function `to`, as a closure does to
    /// read a variable. Gives the activation that created the closure, or a root if that is not known.
    pub(super) fn crossed(&self, mut context: Context, unit: UnitId, mut from: FunctionId, to: FunctionId) -> Context {
        if from != to && to == FunctionId::TOP {
            return Context::ANY;
        }
        let (module, fallback) = (self.program.module(unit), context);
        while from != to {
            match self.frame(context) {
                Frame::Call { callee, .. } | Frame::Within { callee, .. }
                    if let Kind::Function(id) = self.program.kind(callee.at)
                        && *id == from =>
                {
                    (context, from) = (callee.captured, module.function(from).parent);
                }
                _ => return self.loosened(fallback),
            }
        }
        context
    }
}
