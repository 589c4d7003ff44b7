//! Astro's components: a script between `---` lines, and then a template.

use super::markup::Element;
use super::{Dialect, PROPS, hoisted};
use crate::typescript::statement::Body;
use crate::typescript::{Flavour, Lowering};
use vocable_ir::*;

const FENCE: &str = "---";

impl Lowering {
    pub(super) fn astro(&mut self, text: &str, body: &mut Body) {
        let start = text.trim_start().strip_prefix(FENCE).map(|rest| text.len() - rest.len());
        let fenced = start.map(|start| start..text[start..].find("\n---").map_or(text.len(), |it| start + it));
        let template =
            self.markup(text, fenced.as_ref().map_or(0, |it| text.len().min(it.end + 1 + FENCE.len())), Dialect::Astro);
        let script = fenced.map(|it| self.parsed(text, it, Flavour::Plain));
        let (shared, own) = script.as_ref().map(hoisted).unwrap_or_default();
        self.lower_all(&shared, body);
        self.export_component(text, body, |this| {
            let (span, mut inner) = (Span::default(), Body::default());
            if this.component.declared.contains(&word("Props")) {
                let name = this.ir.name(span, "Props");
                this.component.props = Some(this.ir.annotation(span, Type::Named(name)));
            }
            let request = Entry::Spread(this.ir.unknown(span, Reason::ExternalInput, &[]));
            let props = Entry::Pair { key: this.ir.text(span, "props"), value: this.ir.name(span, PROPS) };
            let context = this.defining(span, vec![request, props]);
            inner.imports.push(this.declare_as(span, "Astro", context));
            this.lower_all(&own, &mut inner);
            inner.steps.push(this.nodes(text, &template));
            inner.ordered()
        });
    }

    /// A `<script>` in the template, which runs in the browser.
    pub(super) fn client_script(&mut self, text: &str, element: &Element) -> NodeId {
        let is_data =
            element.attribute(&["type"]).and_then(|it| it.whole()).is_some_and(|it| text[it].contains("json"));
        let script = element.raw.clone().filter(|_| !is_data).map(|it| self.parsed(text, it, Flavour::Plain));
        self.later(element.tag.clone().into(), |this| script.map(|it| this.statements(it.root())).unwrap_or_default())
    }
}
