//! Reads a `.grammar` file. `fuzz/README.md` gives the format.

use std::collections::BTreeMap;

pub struct Grammar(BTreeMap<String, Vec<Production>>);

pub struct Production {
    pub weight: usize,
    /// One program in this many may use it.
    pub rarity: u8,
    pub parts: Vec<Part>,
}

pub enum Part {
    Text(String),
    /// The words between `‹` and `›`.
    Tag(Vec<String>),
}

impl Grammar {
    pub fn read(text: &str) -> Self {
        let (mut written, mut symbol) = (Vec::<(&str, &str, String)>::new(), "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                symbol = name.trim_end_matches(']');
            } else if let Some(more) = line.strip_prefix("  ") {
                written.last_mut().expect("a production comes first").2 += &format!("\n{more}");
            } else {
                let (weight, template) = line.split_once('|').expect("a production starts with a bar");
                written.push((symbol, weight, template.trim_start().to_owned()));
            }
        }
        let mut symbols = BTreeMap::<String, Vec<Production>>::new();
        for (symbol, weight, template) in written {
            let part = |(position, text): (usize, &str)| match position % 2 {
                0 => Part::Text(text.to_owned()),
                _ => Part::Tag(text.split(' ').map(str::to_owned).collect()),
            };
            let parts = template.split(['‹', '›']).enumerate().map(part).collect();
            let (weight, rarity) = match weight {
                "" => (1, 3),
                "?" => (1, 24),
                number => (number.parse().expect("a weight is a number"), 1),
            };
            symbols.entry(symbol.to_owned()).or_default().push(Production { weight, rarity, parts });
        }
        Self(symbols)
    }

    pub fn productions(&self, symbol: &str) -> &[Production] {
        self.0.get(symbol).unwrap_or_else(|| panic!("the grammar has no `{symbol}`"))
    }
}

impl Production {
    pub fn tags(&self) -> impl Iterator<Item = &[String]> {
        self.parts.iter().filter_map(|part| if let Part::Tag(words) = part { Some(&words[..]) } else { None })
    }

    pub fn is_leaf(&self) -> bool {
        !self.tags().any(|words| is_symbol(&words[0]))
    }

    /// Whether it is a common form that holds one other symbol, and no list of them.
    pub fn is_flat(&self) -> bool {
        let symbols: Vec<&String> = self.tags().map(|words| &words[0]).filter(|word| is_symbol(word)).collect();
        self.weight > 1 && matches!(symbols[..], [only] if !only.ends_with(['*', '+']))
    }
}

pub fn is_symbol(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}
