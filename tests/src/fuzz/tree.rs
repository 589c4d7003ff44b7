//! A generated program, kept as its derivation so that it can be made smaller.

#[derive(Clone)]
pub enum Tree {
    Text(String),
    /// One use of a symbol, with the simplest text that could stand in its place.
    Derived {
        symbol: String,
        simplest: String,
        parts: Vec<Tree>,
    },
    /// Uses of one symbol, each on lines of its own.
    Lines {
        symbol: String,
        simplest: String,
        parts: Vec<Tree>,
    },
}

impl Tree {
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    fn write(&self, out: &mut String) {
        let line = out.rsplit('\n').next().unwrap_or_default();
        let newline = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        let mut own = String::new();
        match self {
            Tree::Text(text) => return out.push_str(text),
            Tree::Derived { parts, .. } => parts.iter().for_each(|part| part.write(&mut own)),
            Tree::Lines { simplest, parts, .. } if parts.is_empty() => own.clone_from(simplest),
            Tree::Lines { parts, .. } => own = parts.iter().map(Tree::text).collect::<Vec<_>>().join("\n"),
        }
        out.push_str(&own.replace('\n', &newline));
    }

    fn parts(&self) -> &[Tree] {
        match self {
            Tree::Text(_) => &[],
            Tree::Derived { parts, .. } | Tree::Lines { parts, .. } => parts,
        }
    }

    /// It and all that is in it, parents first.
    fn all(&self) -> Vec<&Tree> {
        std::iter::once(self).chain(self.parts().iter().flat_map(Tree::all)).collect()
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Tree::size).sum::<usize>()
    }

    /// Each tree that is this one with the node at `position`, counted as in [`Self::size`], made smaller.
    pub fn reductions(&self, position: usize) -> Vec<Tree> {
        let node = self.all()[position];
        let (Tree::Derived { symbol, simplest, .. } | Tree::Lines { symbol, simplest, .. }) = node else {
            return Vec::new();
        };
        let is_alike = |inner: &&Tree| matches!(inner, Tree::Derived { symbol: own, .. } | Tree::Lines { symbol: own, .. } if own == symbol);
        let simple = Some(Tree::Text(simplest.clone())).filter(|_| node.size() > 3);
        let inner = node.all().into_iter().skip(1).filter(is_alike).cloned();
        let replacements = [None].into_iter().chain(simple.into_iter().chain(inner).map(Some));
        let with = |replacement: Option<Tree>| {
            let mut whole = self.clone();
            whole.replace(position, replacement).then_some(whole)
        };
        replacements.filter_map(with).collect()
    }

    /// With no replacement it removes the node, which only a list of lines allows.
    fn replace(&mut self, position: usize, replacement: Option<Tree>) -> bool {
        let Some(mut position) = position.checked_sub(1) else {
            return replacement.map(|replacement| *self = replacement).is_some();
        };
        let is_list = matches!(self, Tree::Lines { .. });
        let (Tree::Derived { parts, .. } | Tree::Lines { parts, .. }) = self else { return false };
        for index in 0..parts.len() {
            match position.checked_sub(parts[index].size()) {
                Some(rest) => position = rest,
                None if position == 0 && is_list && replacement.is_none() => {
                    parts.remove(index);
                    return true;
                }
                None => return parts[index].replace(position, replacement),
            }
        }
        false
    }
}
