//! What a value can be once a test of it has come out one way.

use super::call::Effort;
use super::{Atom, Context, Signature, Step, Supply, Tracer, Values, Voucher};
use crate::program::At;
use vocable_ir::*;

/// How many containers deep the certain members of a collection are looked for.
const MAX_NESTING: usize = 8;

impl Tracer<'_> {
    /// What `subject` can hold, given that `test` came out as `outcome`.
    pub(super) fn guarded(&mut self, subject: At, test: At, outcome: Outcome, context: Context) -> Values {
        let values = self.eval(subject, context);
        let holds = outcome == Outcome::True;
        match self.program.kind(test) {
            _ if self.program.is_live_import(subject) => values,
            _ if subject == test => self.when_truth_is(&values, holds),
            Kind::Test { .. } => self.tested(values, subject, test, holds, context),
            Kind::Call(call) => {
                // Only a string, or what may be one, can gain from the cost of finding the callee.
                let may_be_text =
                    |atom: Atom| atom.is_open() || atom.text().is_some() || matches!(atom, Atom::Member { .. });
                let tests_shape = call.model.is_some_and(|(_, model)| {
                    matches!(self.program.kind(test.to(model)), Kind::Test { test: Test::IsSequence, .. })
                });
                if !tests_shape && !values.iter().any(may_be_text) {
                    return values;
                }
                let dispatch = self.aside(|tracer| tracer.dispatch(test, context, Effort::Quick));
                let mut narrowed = match call.model.filter(|_| dispatch.modelled) {
                    Some((_, model)) => self.tested(values.clone(), subject, test.to(model), holds, context),
                    None => Values::default(),
                };
                for callee in dispatch.callees.iter() {
                    narrowed
                        .merge(self.verdict(callee, subject, test, outcome, context).unwrap_or_else(|| values.clone()));
                }
                narrowed
            }
            _ => values,
        }
    }

    /// Narrows `argument` by the guards inside `callee`. Given `def is_live(s): return s == "live"`, `x` is `"live"`
    /// under `if is_live(x)`. A function that raises for a bad argument narrows it by returning. `None` if nothing is
    /// learnt.
    fn verdict(&mut self, callee: Atom, argument: At, call: At, outcome: Outcome, context: Context) -> Option<Values> {
        let Atom::Function(closure) = callee else { return None };
        let function = self.program.function(closure.at)?;
        let signature = Signature::of(function, closure.receiver.is_some());
        let takes = |position: &usize| {
            signature.supplies(self.program.arguments(call), *position) == [Supply::Argument(argument.node)]
        };
        let position = (0..function.parameters.len()).find(takes)?;
        let parameter = closure.at.to(function.parameters[position].node);
        let def = self.program.module(parameter.unit).flow.verdict(parameter.node, outcome)?;
        if !self.afford(1) {
            return None;
        }
        // A slot's parameter stands for the whole vocabulary, of which the argument may have only a part.
        if self.slots.of_parameter(parameter).is_some() {
            let (frame, given) = (self.enter(call, context, closure), self.eval(argument, context));
            let kept = self.def(parameter, self.program.node(parameter).function, def, frame);
            return (frame != self.loosened(context) && !given.is_open()).then(|| self.among(given, &kept, None));
        }
        let frame = self.enter(call, context, closure);
        (frame != self.loosened(context))
            .then(|| self.def(parameter, self.program.node(parameter).function, def, frame))
    }

    /// Those of `values` that can be truthy, or if `truth` is false those that can be falsy.
    pub(super) fn when_truth_is(&mut self, values: &Values, truth: bool) -> Values {
        let is_falsy = |atom: Atom| match atom {
            Atom::Absent(_) | Atom::Vacant { .. } => Some(true),
            Atom::Scalar(Some(text)) => Some(matches!(text.as_str(), "0" | "false" | "False")),
            Atom::Text { text, .. } | Atom::Vouched { text, .. } => Some(text.is_empty()),
            Atom::Unlisted(_) | Atom::Function(_) | Atom::Class { .. } | Atom::Module(_) => Some(false),
            Atom::Member { by: Some(_), .. } => Some(false),
            _ => None,
        };
        let kept = values.filter(|atom| is_falsy(atom) != Some(truth));
        // Whatever an unknown is, if it is false it is no string but the empty one.
        if !truth && kept.is_open() { kept.filter(|atom| !atom.is_open()).with(Atom::Scalar(None)) } else { kept }
    }

    fn tested(&mut self, values: Values, subject: At, test: At, holds: bool, context: Context) -> Values {
        let Kind::Test { test: kind, subject: left, against } = *self.program.kind(test) else { return values };
        let other = against.map(|right| test.to(if subject.node == left { right } else { left }));
        let is_text = |atom: Atom| atom.text().is_some() || matches!(atom, Atom::Unlisted(_));
        match (kind, other, holds) {
            (Test::IsAbsent, _, true) => {
                let may_be = |atom: Atom| atom.is_open() || atom == Atom::Scalar(None);
                let absent = values.filter(|atom| atom.is_absent());
                if values.iter().any(may_be) { absent.with(Atom::VACANT) } else { absent }
            }
            (Test::IsAbsent, _, false) => values.filter(|atom| !atom.is_absent()),
            (Test::IsText, _, true) => values.filter(|atom| {
                !matches!(atom, Atom::Absent(_) | Atom::Vacant { .. } | Atom::Scalar(Some(_)) | Atom::Object { .. })
            }),
            (Test::IsText, _, false) | (Test::IsOther, _, true) => values.filter(|atom| !is_text(atom)),
            (Test::IsSequence, _, true) => {
                values.filter(|atom| !atom.is_absent() && self.shape(atom).is_none_or(|it| it == Shape::Sequence))
            }
            (Test::Longer { or_equal }, Some(bound), _) => {
                let sealed = self.sealed(context);
                let bounds = self.aside(|tracer| tracer.eval(bound, sealed));
                let allows = |length: usize, bound: Atom| match bound {
                    Atom::Scalar(Some(bound)) if let Ok(bound) = bound.parse::<usize>() => {
                        (length + usize::from(or_equal) > bound) == holds
                    }
                    _ => true,
                };
                values.filter(|atom| {
                    atom.text()
                        .is_none_or(|text| !text.is_ascii() || bounds.iter().any(|bound| allows(text.len(), bound)))
                })
            }
            (Test::IsInstance, Some(class), _) => {
                let classes = self.eval(class, context);
                self.instance_of(values, &classes, holds, test)
            }
            (Test::Equals | Test::Coerced | Test::Identical, Some(other), true) => {
                let allowed = self.aside(|tracer| tracer.eval(other, context));
                // An instance may define what equals it.
                let is_converted = |atom| kind == Test::Coerced && matches!(atom, Atom::Object { .. });
                let is_instance = |atom| kind != Test::Identical && matches!(atom, Atom::Instance { .. });
                if allowed.iter().any(|atom| is_converted(atom) || is_instance(atom)) {
                    return values;
                }
                [self.among(values.clone(), &allowed, None), values.filter(is_converted)].into_iter().collect()
            }
            (Test::Equals | Test::Coerced | Test::Identical, Some(other), false) => {
                let sealed = self.sealed(context);
                let excluded = self.aside(|tracer| tracer.eval(other, sealed)).only();
                let strings = values.filter(|atom| kind == Test::Identical && matches!(atom, Atom::Text { .. }));
                [self.without(values, excluded.as_slice()), strings].into_iter().collect()
            }
            (Test::Within | Test::HasKey, Some(other), true) => {
                let allowed = self.aside(|tracer| {
                    let containers = tracer.eval(other, context);
                    tracer.members(&containers, kind, test)
                });
                let Some(allowed) = allowed else { return values };
                self.among(values, &allowed, Some(test))
            }
            (Test::Within | Test::HasKey, Some(other), false) => {
                let excluded = self.aside(|tracer| tracer.certain_members(other, kind, context, MAX_NESTING));
                self.without(values, &excluded)
            }
            _ => values,
        }
    }

    /// What `x in container` compares `x` with: a sequence's elements, a mapping's keys or an enum's members. `None` if
    /// that cannot be listed for one of `containers`, as for a string or an unknown.
    pub fn members(&mut self, containers: &Values, test: Test, at: At) -> Option<Values> {
        let mut members = Values::default();
        for container in containers.iter() {
            let part = match (container, self.shape(container)) {
                (Atom::Absent(_) | Atom::Vacant { .. }, _) => continue,
                (_, Some(Shape::Sequence)) if test == Test::HasKey => return None,
                (_, Some(Shape::Sequence)) | (Atom::Class { .. }, _) => Part::Elements,
                (_, Some(_)) => Part::Keys,
                _ => return None,
            };
            members.merge(self.view(&container.into(), part, at));
        }
        Some(members)
    }

    /// What is in a collection every time the code runs. Only these can be ruled out by `x not in collection`.
    fn certain_members(&mut self, collection: At, test: Test, context: Context, nesting: usize) -> Vec<Atom> {
        let containers = self.eval(collection, context).filter(|atom| !atom.is_absent());
        let Some(Atom::Object { at, context }) = containers.only() else { return Vec::new() };
        let Kind::Object(object) = self.program.kind(at) else { return Vec::new() };
        if nesting == 0 || test == Test::HasKey && object.shape == Shape::Sequence || self.may_lose_entries(at, context)
        {
            return Vec::new();
        }
        let mut members = Vec::new();
        for entry in &object.entries {
            match *entry {
                Entry::Item(member) | Entry::Pair { key: member, .. } if !self.is_repeated(at.to(member)) => {
                    members.extend(self.eval(at.to(member), context).only());
                }
                Entry::Elements(inner) | Entry::Spread(inner) => {
                    members.extend(self.certain_members(at.to(inner), Test::Within, context, nesting - 1));
                }
                _ => {}
            }
        }
        members
    }

    /// Whether an entry with this key may be made any number of times, as in a comprehension.
    pub(super) fn is_repeated(&self, key: At) -> bool {
        let module = self.program.module(key.unit);
        matches!(module.kind(key.node), Kind::View { .. })
            || module.users(key.node).iter().any(|user| matches!(module.kind(*user), Kind::Opaque { .. }))
    }

    /// The strings that `atom` is or, as an enum's member, stands for.
    fn texts(&mut self, atom: Atom) -> Vec<Word> {
        self.wire(&atom.into()).iter().filter_map(Atom::text).collect()
    }

    /// Narrows `values` to those that can equal one of `allowed`. `membership` is the place of a test such as
    /// `raw in PHASES`, or of a validator. If it is given and an owner spells `allowed`, an unknown that passes counts
    /// as decoded into the owner's vocabulary.
    pub(super) fn among(&mut self, values: Values, allowed: &Values, membership: Option<At>) -> Values {
        let wired = self.wire(allowed);
        if wired.is_open() {
            return values;
        }
        let texts: ustr::UstrSet = wired.iter().filter_map(Atom::text).collect();
        let takes_any_text = wired.iter().any(|atom| matches!(atom, Atom::Unlisted(_)));
        let takes_others = wired.iter().any(|atom| {
            atom.text().is_none() && !matches!(atom, Atom::Absent(_) | Atom::Vacant { .. } | Atom::Unlisted(_))
        });
        let takes_absent = wired.iter().any(|atom| atom.is_absent() || atom.text().is_some_and(|text| text.is_empty()));
        let registry = &*self.slots.registry;
        values.flat_map(|atom| {
            let keeps = match atom {
                Atom::Unknown { .. } | Atom::External { .. } => return self.admitted(allowed, &wired, membership),
                Atom::Unlisted(vocabulary) if !takes_any_text => {
                    let by = Voucher { vocabulary, decoded: false };
                    let unlisted =
                        wired.iter().filter_map(Atom::text).filter(|text| registry[vocabulary].decode(text).is_none());
                    return unlisted.map(|text| Atom::Vouched { text, by }).collect();
                }
                Atom::Text { text, .. } | Atom::Vouched { text, .. } => {
                    takes_any_text || texts.contains(&text) || takes_others && text.parse::<f64>().is_ok()
                }
                Atom::Member { .. } => {
                    takes_any_text || takes_others || self.texts(atom).iter().any(|text| texts.contains(text))
                }
                Atom::Vacant { not: Some(spelling) } if wired.only() == Some(Atom::Absent(spelling)) => false,
                Atom::Absent(_) | Atom::Vacant { .. } => takes_absent || wired.contains(Atom::Scalar(None)),
                Atom::Scalar(_) => takes_others || takes_absent || texts.iter().any(|text| text.parse::<f64>().is_ok()),
                Atom::Instance { .. } | Atom::Unlisted(_) => true,
                _ => takes_others,
            };
            if keeps { atom.into() } else { Values::default() }
        })
    }

    /// What an unknown is once it has been found among `allowed`.
    fn admitted(&mut self, allowed: &Values, wired: &Values, membership: Option<At>) -> Values {
        // After `x == ["a"]`, `x` is still another list than that literal, and what changes it is not known.
        let allowed = allowed.flat_map(|atom| match atom {
            Atom::Object { at, .. } => Values::unknown(Reason::EscapedContainer, at),
            other => other.into(),
        });
        let Some((test, vocabulary)) =
            membership.and_then(|test| Some((test, self.origins.owner_within(wired, &self.slots.registry)?)))
        else {
            return allowed;
        };
        let (by, listed) = (Voucher { vocabulary, decoded: true }, &self.slots.registry[vocabulary]);
        let vouched = allowed.iter().map(|atom| match atom {
            Atom::Text { text, .. } if listed.decode(&text).is_some() => Atom::Vouched { text, by },
            Atom::Member { class, name, .. } => Atom::Member { class, name, by: Some(by) },
            other => other,
        });
        self.through(vouched.collect(), test, Step::Decoded)
    }

    /// Narrows `values` to those that can differ from all of `excluded`.
    fn without(&mut self, values: Values, excluded: &[Atom]) -> Values {
        let (mut texts, mut stood_for) = (ustr::UstrSet::default(), ustr::UstrSet::default());
        for atom in excluded {
            if let [text] = self.texts(*atom)[..] {
                stood_for.insert(text);
                texts.extend(self.is_textual(*atom).then_some(text));
            }
        }
        // No language has more than two ways to be absent, so `x !== null && x !== undefined` rules a vacant value out.
        let values = excluded.iter().fold(values, |values, excluded| {
            values.flat_map(|atom| match (atom, *excluded) {
                (Atom::VACANT, Atom::Absent(spelling)) => Atom::Vacant { not: Some(spelling) }.into(),
                (Atom::Vacant { not: Some(other) }, Atom::Absent(spelling)) if other != spelling => Values::default(),
                _ => atom.into(),
            })
        });
        values.filter(|atom| match atom {
            Atom::Text { text, .. } => !texts.contains(&text),
            // A slot's `"live"` also stands for the member `Phase.LIVE`, so excluding either rules it out.
            Atom::Vouched { text, .. } => !stood_for.contains(&text),
            Atom::Member { class, name, .. } => {
                let is_same =
                    |other: &Atom| matches!(*other, Atom::Member { class: c, name: n, .. } if (c, n) == (class, name));
                !(excluded.iter().any(is_same)
                    || self.is_textual(atom) && matches!(self.texts(atom)[..], [text] if texts.contains(&text)))
            }
            Atom::Absent(_) => !excluded.contains(&atom),
            _ => true,
        })
    }

    fn instance_of(&mut self, values: Values, classes: &Values, holds: bool, test: At) -> Values {
        let Some(Atom::Class { at: class, .. }) = classes.only() else {
            // With a class that is not known, `isinstance` rules out only absence: a library's class may extend `str`.
            return if holds { values.filter(|atom| !atom.is_absent()) } else { values };
        };
        let form = self.enum_form(class).map(Form::Enum).or(self.program.class(class).map(|class| class.form));
        match (form, holds) {
            (Some(Form::Enum(_)), true) => values.flat_map(|atom| match atom {
                Atom::Member { class: own, .. } if own == class => atom.into(),
                Atom::Vouched { .. } | Atom::Unlisted(_) => self.decode(class, &atom.into(), test),
                _ if atom.is_open() => self.decode(class, &atom.into(), test),
                Atom::Member { class: own, .. } if self.descends(own, class) => atom.into(),
                _ => Values::default(),
            }),
            (Some(Form::Enum(_)), false) => {
                values.filter(|atom| !matches!(atom, Atom::Member { class: own, .. } if own == class))
            }
            (Some(Form::Plain | Form::Record { .. }), true) => values.flat_map(|atom| match atom {
                _ if atom.is_open() => Atom::Instance { class, made: None }.into(),
                Atom::Instance { .. } | Atom::Member { .. } | Atom::Class { .. } => atom.into(),
                _ => Values::default(),
            }),
            (_, false) => values.filter(|atom| atom != Atom::kept_by(class)),
            _ => values,
        }
    }
}
