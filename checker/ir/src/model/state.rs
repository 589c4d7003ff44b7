//! State that outlives a call, as a component's does.

use super::*;

impl Builder {
    /// The `[value, setValue]` of `useState` or `useReducer`. Every value that was ever set is kept in a hidden list,
    /// and `value` is any of them. Given a `reducer`, the setter calls it with the value and its own argument.
    /// Otherwise it takes the new value, or a function that computes it.
    pub fn state(
        &mut self,
        span: Span,
        initial: NodeId,
        reducer: Option<NodeId>,
        annotation: Option<NodeId>,
    ) -> NodeId {
        let mut steps = Vec::new();
        let values = self.object(span, Shape::Sequence, Vec::new());
        let cell = self.hold(values, &mut steps);
        let reducer = reducer.map(|reducer| self.hold(reducer, &mut steps));
        let read = |this: &mut Self, variable| this.add(span, Kind::Variable(variable));
        let current = |this: &mut Self| {
            let cell = read(this, cell);
            this.view(span, cell, Part::Elements)
        };
        let keep = |this: &mut Self, value| {
            let target = read(this, cell);
            this.add(span, Kind::Store { target, key: None, value, access: Access::Item })
        };

        self.open_function("", Some(Word::default()));
        let (given, mut body) = (self.parameter(span, "", Binding::Position), Vec::new());
        let next = self.hold(given, &mut body);
        let (before, argument) = (current(self), read(self, next));
        let value = match reducer {
            Some(reducer) => {
                let reducer = read(self, reducer);
                self.plain_call(span, reducer, &[before, argument])
            }
            None => {
                self.describe_parameter(None, None, annotation);
                self.parameters()[0].is_lazy = true;
                let (when, update, plain) =
                    (self.test(span, Test::IsOther, argument, None), read(self, next), read(self, next));
                let computed = self.plain_call(span, update, &[before]);
                self.choose(span, when, computed, plain)
            }
        };
        body.push(keep(self, value));
        let setter = self.close_function(span, body, Word::default());
        let setter = self.hold(setter, &mut steps);

        let callee = read(self, setter);
        steps.push(if reducer.is_some() { keep(self, initial) } else { self.plain_call(span, callee, &[initial]) });
        // What was set later has the type that the state started with.
        let annotation = annotation.or_else(|| match *self.kind(initial) {
            Kind::Absent(_) => None,
            Kind::Function(_) => {
                let result = self.plain_call(span, initial, &[]);
                Some(self.annotation(span, Type::OfValue(result)))
            }
            // `useState(Mode.A)` takes more than that one string, where the type `typeof Mode.A` does not.
            _ => {
                let widened = self.add(span, Kind::Either([initial].into()));
                Some(self.annotation(span, Type::OfValue(widened)))
            }
        });
        let mut pair = [current(self), read(self, setter)];
        if let Some(annotation) = annotation {
            pair[0] = self.add(span, Kind::Typed { value: pair[0], annotation });
        }
        if let Some(state) = annotation.filter(|_| reducer.is_none()) {
            let before = self.typed_parameter(span, "", Binding::Position, annotation);
            let update = self.function_type(span, vec![before], annotation);
            let either = Some(self.annotation(span, Type::Union([state, update].into())));
            let next = self.typed_parameter(span, "", Binding::Position, either);
            let annotation = self.function_type(span, vec![next], None);
            pair[1] = self.add(span, Kind::Typed { value: pair[1], annotation });
        }
        let pair = pair.map(Entry::Item).to_vec();
        steps.push(self.tuple(span, pair));
        self.block(span, steps)
    }
}
