//! What a component sends back to the tag that uses it: its events, and the props that it writes through a binding.
//! Each is a variable of the component, whose function returns a getter for them all.

use std::sync::LazyLock;

use heck::ToLowerCamelCase;
use regex::Regex;

use crate::lower::Lower;
use crate::syntax::Syntax;
use crate::typescript::drizzle::option;
use crate::typescript::string::unquote;
use crate::typescript::{Lowering, undefined};
use vocable_ir::*;

/// Each use of Vue's function: with an event's name, in a declaration or in prose, or in any other way.
static EMIT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?-u)setup\s*\([\w\s,:{}]*\)|\bemits?\b(?:\(\s*['"]([\w:-]+)['"]|\s*=\s*defineEmits|\s*:|[ \t]+\w|())"#;
    Regex::new(pattern).expect("the pattern is valid")
});

const CHOICES: [&str; 4] = ["options", "choices", "tabs", "values"];

/// The event by which a binding of this prop is written.
pub(super) fn update(prop: &str) -> String {
    format!("update:{prop}")
}

/// The prop that has a tag's function for an event.
pub(super) fn listener(event: &str) -> String {
    format!("@{}", normalised(event))
}

/// `update:model-value` is `update:modelValue`.
fn normalised(event: &str) -> String {
    event.split(':').map(str::to_lower_camel_case).collect::<Vec<_>>().join(":")
}

impl Lowering {
    /// Declares the events that a Vue file emits, unless it may also emit them out of sight.
    pub(super) fn declare_events(&mut self, text: &str) {
        let uses = Vec::from_iter(EMIT.captures_iter(text));
        if uses.iter().any(|it| it.get(2).is_some()) || text.contains("useVModel") {
            return;
        }
        for event in uses.iter().filter_map(|it| Some(normalised(it.get(1)?.as_str()))) {
            let variable = self.event_variable(&event);
            // Vue 2 writes `v-model` so.
            if event == "input" && !text.contains("modelValue") {
                self.component.events.insert(update("modelValue"), variable);
            }
        }
    }

    fn event_variable(&mut self, event: &str) -> VariableId {
        let variable =
            self.component.events.get(event).copied().unwrap_or_else(|| self.ir.declare(&format!("$${event}")));
        *self.component.events.entry(event.to_owned()).or_insert(variable)
    }

    /// `emit("change", status)`.
    pub(super) fn emit(&mut self, call: Syntax) -> Option<NodeId> {
        let given = Vec::from_iter(call.field("arguments")?.children());
        let event = normalised(&unquote(*given.first().filter(|it| it.kind() == "string")?));
        let (span, variable) = (call.span(), self.component.events.get(&event).copied());
        let values: Vec<NodeId> = given[1..].iter().map(|it| self.or_unknown(*it, Some(*it))).collect();
        let listener = self.prop(span, &listener(&event));
        let mut steps = vec![self.ir.plain_call(span, listener, &values)];
        steps.extend(variable.zip(values.first()).map(|(variable, value)| self.ir.assign(span, variable, *value)));
        steps.push(self.handed(span, values.get(usize::from(variable.is_some())..).unwrap_or_default()));
        Some(self.ir.block(span, steps))
    }

    /// `defineModel<Status>("status", { default: "open" })`, a cell that starts as a prop and is sent back.
    pub(super) fn defined_model(&mut self, call: Syntax) -> Option<NodeId> {
        let (span, given, mut steps) = (call.span(), Vec::from_iter(call.field("arguments")?.children()), Vec::new());
        // Its getter and its setter may make anything of the value.
        let is_plain = |it: Syntax| !matches!(super::options::name_of(it), "get" | "set");
        given.iter().filter(|it| it.kind() == "object").all(|it| it.children().all(is_plain)).then_some(())?;
        let name = given
            .first()
            .filter(|it| it.kind() == "string")
            .map_or("modelValue".to_owned(), |it| normalised(&unquote(*it)));
        let mut value = self.prop(span, &name);
        if let Some(default) = given.last().and_then(|it| option(*it, "default")) {
            let default = self.default_value(default, &mut steps);
            value = self.ir.logic(span, Logic::Default(undefined()), value, default);
        }
        let sent = self.event_variable(&update(&name));
        let cell = self.cell(span, value, &mut steps, |this, value| this.ir.assign(span, sent, value));
        steps.push(self.typed_cell(call, cell));
        Some(self.ir.block(span, steps))
    }

    /// A component that loops over the choices that it is given serves many fields, whose values would be mixed up. So
    /// what it sends is not known.
    pub(super) fn notice_loop(&mut self, text: &str, list: &str) {
        let name = list.trim().rsplit('.').next().unwrap_or_default();
        let is_choices =
            CHOICES.iter().any(|it| name.to_lowercase().ends_with(it)) && name.starts_with(char::is_lowercase);
        self.component.is_generic |= is_choices && !text.contains(&format!("const {name} = ["));
    }

    /// Ends the component's function. Any other event comes from an element or a component inside it.
    pub(super) fn return_events(&mut self) -> NodeId {
        let span = Span::default();
        let (_, steps) = self.open(span, "", Role::Plain, false);
        let mut entries = vec![Entry::Spread(self.ir.unknown(span, Reason::ExternalInput, &[]))];
        let is_known = !self.component.is_generic;
        for (event, variable) in std::mem::take(&mut self.component.events).into_iter().filter(|_| is_known) {
            entries.push(Entry::Pair {
                key: self.ir.text(span, &event),
                value: self.ir.add(span, Kind::Variable(variable)),
            });
        }
        let events = self.defining(span, entries);
        let getter = self.close_returning(span, steps, events);
        self.ir.add(span, Kind::Return(getter))
    }

    /// What a tag is sent with an event. `instance` has its component's result, and an element has none.
    pub(super) fn sent(&mut self, span: Span, instance: Option<VariableId>, event: &str) -> NodeId {
        let Some(instance) = instance else {
            let input = self.ir.unknown(span, Reason::ExternalInput, &[]);
            let Some(options) = self.options.map(|it| self.ir.add(span, Kind::Variable(it))) else { return input };
            // `$event.target.value` is one of the options in sight.
            let chosen = self.ir.view(span, options, Part::Elements);
            return ["value", "target"].into_iter().fold(chosen, |value, key| {
                let key = self.ir.text(span, key);
                self.defining(span, vec![Entry::Spread(input), Entry::Pair { key, value }])
            });
        };
        let events = self.call_held(span, instance, &[]);
        self.read(span, events, &normalised(event))
    }
}
