//! The value of each kind of node.

use super::question::Question;
use super::value::Closure;
use super::{Atom, Context, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

impl Tracer<'_> {
    /// What the expression at `at` can hold in `context`.
    pub fn eval(&mut self, at: At, context: Context) -> Values {
        if let Some(value) = self.pinned(at, context) {
            return value.into();
        }
        match self.program.kind(at) {
            Kind::Text(text) => Atom::Text { text: *text, origin: at }.into(),
            Kind::Absent(spelling) => Atom::absent(*spelling).into(),
            Kind::Scalar(spelling) => Atom::Scalar(*spelling).into(),
            Kind::Opaque { result: Opacity::NoText, .. } | Kind::Not(_) | Kind::Test { .. } => {
                Atom::Scalar(None).into()
            }
            Kind::Opaque { result: Opacity::Unknown(reason) | Opacity::Escape(reason), .. } => {
                Values::unknown(*reason, at)
            }
            Kind::Object(_) => Atom::Object { at, context }.into(),
            Kind::Function(_) => Atom::Function(Closure { at, captured: context, receiver: None }).into(),
            Kind::Class(_) => Atom::Class { at, exact: true }.into(),
            Kind::ThisModule => Atom::Module(self.program.target(at.unit)).into(),
            _ => self.values(Question::Node(at, context), at, &|tracer| tracer.compound_or_slot(at, context)),
        }
    }

    /// Where a library hands on what was read from a slot, the trace stops and the type goes on.
    fn compound_or_slot(&mut self, at: At, context: Context) -> Values {
        let values = self.compound(at, context);
        let may_be_typed =
            matches!(self.program.kind(at), Kind::Call(_) | Kind::Read { .. } | Kind::View { .. } | Kind::Parameter(_));
        let is_input = |atom| matches!(self.stop(atom), Some((Reason::ExternalInput, _)));
        match (may_be_typed && values.is_open() && !values.iter().any(is_input)).then(|| self.typed_slot(at)).flatten()
        {
            Some(slot) => [values.filter(|atom| !atom.is_open()), self.slot_values(slot, at)].into_iter().collect(),
            None if values.is_open() && self.program.language(at.unit).traits().enforces_types => {
                self.as_typed(at, values)
            }
            None => values,
        }
    }

    /// Where the language enforces types, a value whose type is an enum is one of its members.
    fn as_typed(&mut self, at: At, values: Values) -> Values {
        let is_declared = matches!(self.program.kind(at), Kind::Assign { .. } | Kind::Typed { .. } | Kind::Call(_));
        let class = is_declared.then(|| {
            let mut typing = self.typing();
            typing.sole_class(at).map(|(class, _)| class).or_else(|| typing.sole_class_of_field(at))
        });
        match class.flatten().filter(|class| self.slots.owned_by(*class).is_some() && self.enum_form(*class).is_some())
        {
            Some(class) => {
                let members = self.decode(class, &values.filter(Atom::is_open), at);
                [values.filter(|it| !it.is_open()), members].into_iter().collect()
            }
            None => values,
        }
    }

    fn compound(&mut self, at: At, context: Context) -> Values {
        match self.program.kind(at) {
            Kind::Variable(variable) => self.variable(at, *variable, context),
            Kind::Parameter(position) => self.parameter(at, *position as usize, context),
            Kind::Import { module, name } => self.import(at, *module, *name),
            Kind::Starred { module, name, prior } => self.starred(at, *module, *name, *prior, context),
            Kind::Piece(rank) => {
                let assignments = self.program.defined_by(at.unit, *rank);
                let hole = self
                    .program
                    .module(self.program.sources.piece(at.unit, *rank))
                    .holes
                    .first()
                    .filter(|_| assignments.is_empty());
                let lost = hole.map(|_| Values::unknown(Reason::Unparsed, at));
                assignments.into_iter().map(|it| self.eval(it, Context::ANY)).chain(lost).collect()
            }
            Kind::Read { .. } => self.read(at, context),
            Kind::View { .. } if let Some(slot) = self.returned_slot(at) => self.slot_values(slot, at),
            Kind::View { of, part } => {
                let containers = self.eval(at.to(*of), context);
                let is_list = matches!(part, Part::Nth(_))
                    && containers.iter().any(|atom| self.stands_for_list(atom, at.to(*of)));
                match is_list {
                    true => self.view(&containers, Part::Elements, at).with(Atom::VACANT),
                    false => self.view(&containers, *part, at),
                }
            }
            Kind::Super(receiver) => self.superclass(at, *receiver, context),
            Kind::ClassOf(value) => self.receivers(at.to(*value), context).flat_map(|atom| match atom {
                Atom::Instance { class, made } => Atom::Class { at: class, exact: made.is_some() }.into(),
                Atom::Member { class, .. } => Atom::Class { at: class, exact: true }.into(),
                other => self.lost(other, Reason::DynamicAttribute, at),
            }),
            Kind::Call(_) => self.call(at, context),
            Kind::Compute { operation, operands } => self.compute(at, *operation, operands, context),
            Kind::Overloaded(operator) => self.overloaded(at, operator, context),
            Kind::Either(choices) => choices.iter().map(|choice| self.eval(at.to(*choice), context)).collect(),
            Kind::Logic { operator, left, right } => self.logic(*operator, at.to(*left), at.to(*right), context),
            Kind::Await(value) | Kind::Typed { value, .. } | Kind::Assign { value, .. } | Kind::Store { value, .. } => {
                self.eval(at.to(*value), context)
            }
            Kind::Block(items) if !items.is_empty() => self.eval(at.to(items[items.len() - 1]), context),
            Kind::Branch { arms, .. } => {
                arms.iter().map(|arm| self.if_reached(at.to(arm.then), at.to(arm.then), context)).collect()
            }
            Kind::Type(_) => self.allowed_by(at),
            Kind::Validate { schema, value } => self.validate(at, at.to(*schema), at.to(*value), context),
            Kind::Throw => Values::default(),
            _ => Values::unknown(Reason::Unsupported, at),
        }
    }

    fn logic(&mut self, operator: Logic, left: At, right: At, context: Context) -> Values {
        let first = self.eval(left, context);
        let (mut values, goes_on) = match operator {
            Logic::And => (self.when_truth_is(&first, false), !self.when_truth_is(&first, true).is_empty()),
            Logic::Or => (self.when_truth_is(&first, true), !self.when_truth_is(&first, false).is_empty()),
            Logic::Nullish | Logic::Default(_) => {
                let is_replaced = |atom: Atom| match (atom, operator) {
                    (Atom::Absent(spelling), Logic::Default(replaced)) => spelling == replaced,
                    _ => atom.is_absent(),
                };
                let may_be = |atom| is_replaced(atom) || atom.is_open() || atom == Atom::Scalar(None);
                // In `const { a = "x" } = row`, the default replaces `undefined` but not `null`. A vacant value may be
                // either, so it stays.
                let stays =
                    |atom| !is_replaced(atom) || matches!(atom, Atom::Vacant { .. }) && operator != Logic::Nullish;
                (first.filter(stays), first.iter().any(may_be))
            }
        };
        if goes_on {
            values.merge(self.eval(right, context));
        }
        values
    }

    /// Evaluates each meaning that the operands allow: `a + b` joins lists if either may be one, and adds strings or
    /// numbers if both may be something else.
    fn overloaded(&mut self, at: At, operator: &Overloaded, context: Context) -> Values {
        let (mut has_sequence, mut has_mapping, mut all_have_others) = (false, false, true);
        for operand in operator.operands {
            let mut has_others = false;
            for atom in self.eval(at.to(operand), context).iter() {
                match self.shape(atom) {
                    Some(Shape::Sequence) => has_sequence = true,
                    Some(Shape::Mapping) if operator.mapping.is_some() => has_mapping = true,
                    _ => has_others = true,
                }
            }
            all_have_others &= has_others;
        }
        let choices = [has_sequence.then_some(operator.sequence), operator.mapping.filter(|_| has_mapping)];
        let mut values: Values =
            choices.into_iter().flatten().map(|choice| self.eval(at.to(choice), context)).collect();
        if operator.in_place && (has_sequence || has_mapping) {
            let program = self.program;
            values.merge(self.eval(at.to(operator.operands[0]), context).filter(|atom| match atom {
                Atom::Object { at, .. } => {
                    !matches!(program.kind(at), Kind::Object(it) if it.mutability == Mutability::Frozen)
                }
                other => other.is_open(),
            }));
        }
        if all_have_others {
            values.merge(self.eval(at.to(operator.otherwise), context));
        }
        values
    }
}
