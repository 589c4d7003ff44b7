//! The strings that a `CHECK` lets one column hold.

use sqlparser::ast::{BinaryOperator, Expr, InTarget, UnaryOperator};

use super::token::{bare, text_of};

#[derive(Clone)]
pub(super) enum Allowed {
    Only(Vec<String>),
    AllBut(Vec<String>),
}

use Allowed::{AllBut, Only};

const ANY: Allowed = AllBut(Vec::new());

fn filtered(mut texts: Vec<String>, others: &[String], keeps_shared: bool) -> Vec<String> {
    texts.retain(|it| others.contains(it) == keeps_shared);
    texts
}

impl Allowed {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Only(one), Only(other)) => Only(filtered(one, &other, true)),
            (Only(one), AllBut(other)) | (AllBut(other), Only(one)) => Only(filtered(one, &other, false)),
            (AllBut(one), AllBut(other)) => AllBut([filtered(one, &other, false), other].concat()),
        }
    }

    fn or(self, other: Self) -> Self {
        self.opposite().and(other.opposite()).opposite()
    }

    fn opposite(self) -> Self {
        match self {
            Only(texts) => AllBut(texts),
            AllBut(texts) => Only(texts),
        }
    }

    pub fn texts_mut(&mut self) -> &mut Vec<String> {
        let (Only(texts) | AllBut(texts)) = self;
        texts
    }

    /// The strings in `column` for which `expr` can come out as `outcome`, whatever the other columns hold.
    pub fn by(expr: &Expr, column: &str, outcome: bool) -> Self {
        let is_it = |side: &Expr| match bare(side) {
            Expr::Identifier(name) => name.value.eq_ignore_ascii_case(column),
            Expr::CompoundIdentifier(parts) => parts.last().is_some_and(|it| it.value.eq_ignore_ascii_case(column)),
            _ => false,
        };
        let among = |texts: Option<Vec<String>>, is_among: bool| {
            texts.map_or(ANY, if is_among == outcome { Only } else { AllBut })
        };
        match bare(expr) {
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => Self::by(expr, column, !outcome),
            Expr::BinaryOp { left, op: op @ (BinaryOperator::And | BinaryOperator::Or), right } => {
                let [left, right] = [left, right].map(|it| Self::by(it, column, outcome));
                if (*op == BinaryOperator::And) == outcome { left.and(right) } else { left.or(right) }
            }
            Expr::BinaryOp { left, op: op @ (BinaryOperator::Eq | BinaryOperator::NotEq), right } => {
                let other = if is_it(left) { Some(right) } else { is_it(right).then_some(left) };
                among(other.and_then(|it| Some(vec![text_of(it)?])), *op == BinaryOperator::Eq)
            }
            Expr::In { expr, target: InTarget::List(list), negated, .. } if is_it(expr) => among(texts(list), !negated),
            Expr::AnyOp { left, compare_op: BinaryOperator::Eq, right, .. }
            | Expr::BinaryOp { left, op: BinaryOperator::ArrowAt, right }
                if is_it(left) =>
            {
                among(elements(right), true)
            }
            Expr::AllOp { left, compare_op: BinaryOperator::NotEq, right } if is_it(left) => {
                among(elements(right), false)
            }
            Expr::IsNull(subject) if is_it(subject) => among(Some(Vec::new()), true),
            Expr::IsNotNull(subject) if is_it(subject) => among(Some(Vec::new()), false),
            _ => ANY,
        }
    }
}

/// The strings of a list that has nothing else. SQLite lets them stand in double quotes.
fn texts(list: &[Expr]) -> Option<Vec<String>> {
    let text = |item: &Expr| match item {
        Expr::Identifier(it) if it.quote_style == Some('"') => Some(it.value.clone()),
        _ => text_of(item),
    };
    list.iter().filter(|it| !bare(it).to_string().eq_ignore_ascii_case("null")).map(text).collect()
}

/// Those of `ARRAY['a', 'b']` or `'{a,b}'`.
pub(super) fn elements(array: &Expr) -> Option<Vec<String>> {
    if let Expr::Array(array) = bare(array) {
        return texts(&array.elem);
    }
    let text = text_of(array)?;
    let listed = text.strip_prefix('{')?.strip_suffix('}')?.split(',').map(str::trim);
    let is_plain = |it: &&str| !it.contains(['"', '\\']);
    listed
        .map(|it| {
            Some(it.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(it))
                .filter(is_plain)
                .map(str::to_owned)
        })
        .collect()
}
