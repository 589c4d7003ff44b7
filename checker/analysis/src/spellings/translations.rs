//! The keys in files of translations that code looks the string up by.

use vocable_ir::*;

use super::web::Tie;
use super::{Form, Search};
use crate::locales::{Key, TRANSLATORS, keys_with};
use crate::program::At;
use crate::trace::Context;

impl Search<'_> {
    /// `longer` are the strings that have this one as a part, as `"order.status.paid"` does.
    pub(super) fn translations(&mut self, longer: &[At]) {
        let (program, text) = (self.program, self.text);
        let cases: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, str::to_uppercase];
        let mut cases = Vec::from_iter(cases.map(|case| (case, keys_with(program, word(&case(&text))))));
        cases.retain(|it| !it.1.is_empty());
        cases.dedup_by_key(|it| it.0(&text));
        if cases.is_empty() {
            return;
        }
        let lookups = Vec::from_iter(self.analysis.sites.interpreters.iter().filter(|it| it.is_lookup));
        let translators = TRANSLATORS.iter().flat_map(|it| program.mentioning(it, Mention::Anyhow));
        let units = program.with_tops(translators.chain(lookups.iter().map(|it| it.extent.unit)).collect());
        program.load(&units);
        let values = self.vocabulary.values.iter().map(|it| it.text.as_str()).filter(|it| *it != text.as_str());
        let values = Vec::from_iter(values.chain([text.as_str()]));
        for key in units.into_iter().flat_map(|unit| Key::all_in(program, unit)) {
            let sites = Vec::from_iter(lookups.iter().filter(|it| it.extent == program.extent(key.at)));
            // Most of what a translator is given whole is a key that stands elsewhere.
            let is_built = !key.with("").is_empty() || !sites.is_empty();
            let mut possible = cases.iter().filter(|(case, keys)| is_built && key.may_be_among(keys, &case(&text)));
            let found = possible.find_map(|(case, _)| {
                let pieces = Vec::from_iter(values.iter().map(|it| (word(it), word(&case(it)))));
                Some((key.entries(program, &pieces, text), case(&text))).filter(|it| !it.0.is_empty())
            });
            let Some((entries, piece)) = found else { continue };
            let nodes = Vec::from_iter(entries.into_iter().map(|it| self.web.node(it, None, Form::Key)));
            // The first file stands for them all.
            nodes[1..].iter().for_each(|it| self.web.dismiss(*it));
            nodes[1..].iter().for_each(|it| self.web.join(nodes[0], *it));
            self.meet_value(nodes[0], key.value, Context::ANY);
            self.carried_by(nodes[0], key.value);
            for site in sites {
                self.tie(nodes[0], site.vocabulary, Tie::Site, program.mark(site.extent));
            }
            let whole = key.with(&piece);
            for at in
                longer.iter().filter(|it| program.literal(**it).is_some_and(|it| it.rsplit(':').next() == Some(&whole)))
            {
                let node = self.node(*at);
                self.web.dismiss(node);
                self.web.join(nodes[0], node);
            }
        }
    }
}
