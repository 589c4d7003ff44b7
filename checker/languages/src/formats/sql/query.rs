//! The columns that a query writes and tests.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use sqlparser::ast::{self, Assignment, AssignmentTarget, BinaryOperator, Expr, SetExpr, Statement, Visit, Visitor};
use sqlparser::ast::{FunctionArg, FunctionArgExpr, FunctionArguments, TableFactor, TableWithJoins, Value};
use sqlparser::tokenizer::Token;
use vocable_ir::{Named, Operand, QueryLanguage, Touch};

use super::placeholder::{SPLICE, joined, normalised, parameter, spliced};
use super::token::{bare, is, is_any, last, object_name, parse, text_of};

const FALLBACKS: [&str; 3] = ["coalesce", "ifnull", "nvl"];

pub struct Queries;

impl QueryLanguage for Queries {
    fn touches(&self, parts: &[Option<&str>], others: &[String]) -> Vec<Touch> {
        let tokens = ranked(normalised(&joined(parts)).unwrap_or_default());
        tokens
            .split(|it| *it == Token::SemiColon)
            .filter(|it| !it.is_empty())
            .flat_map(|it| Reader::read(it, others))
            .collect()
    }
}

/// The parser keeps no token's place. So a literal that is repeated carries its rank and their number in its text, behind this.
const RANK: char = '\u{1}';

fn ranked(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut repeats = FxHashMap::<String, Vec<&mut String>>::default();
    for token in &mut tokens {
        if let Token::SingleQuotedString(text) = token
            && !text.contains(['{', RANK])
            && !text.contains(SPLICE)
        {
            repeats.entry(text.clone()).or_default().push(text);
        }
    }
    for all in repeats.into_values().filter(|it| it.len() > 1) {
        let count = all.len();
        all.into_iter().enumerate().for_each(|(rank, text)| *text += &format!("{RANK}{rank}{RANK}{count}"));
    }
    tokens
}

fn literal(ranked: String) -> Operand {
    let mut parts = ranked.split(RANK);
    let (text, mut number) = (parts.next().unwrap_or_default().to_owned(), || parts.next()?.parse().ok());
    Operand::Text { text, rank: number().unwrap_or(0), count: number().unwrap_or(1) }
}

fn is_same(one: &Operand, other: &Operand) -> bool {
    one == other || matches!((one, other), (Operand::Text { text, .. }, Operand::Text { text: own, .. }) if text == own)
}

pub(super) fn is_statement(first: &Token) -> bool {
    is_any(first, "SELECT INSERT UPDATE DELETE WITH REPLACE MERGE")
}

/// The names that a query's tables go by, each with a table that it stands for.
pub(super) type Scope = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct Reader {
    /// Those of each query around the one at hand.
    pub scopes: Vec<Scope>,
    /// All the tables that the statement names. What a subquery gives may come from any.
    relations: Vec<String>,
    /// The names that `WITH` gives to subqueries.
    derived: Vec<String>,
    /// The names that `AS` gives to what is selected.
    aliases: Vec<String>,
    /// The parameters that are compared with a literal, as in `:status = 'all' OR status = :status`.
    sentinels: Vec<Operand>,
    touches: Vec<Touch>,
}

/// The arguments of a call, if it is of one of these functions.
fn arguments<'e>(expr: &'e Expr, names: &[&str]) -> Option<Vec<&'e Expr>> {
    let Expr::Function(ast::Function { name, args: FunctionArguments::List(list), .. }) = bare(expr) else {
        return None;
    };
    let given = list.args.iter().filter_map(|it| match it {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(it)) => Some(it),
        _ => None,
    });
    names.contains(&object_name(name).to_lowercase().as_str()).then(|| given.collect())
}

fn factors(joined: &TableWithJoins) -> impl Iterator<Item = &TableFactor> {
    std::iter::once(&joined.relation).chain(joined.joins.iter().map(|it| &it.relation))
}

/// None at all if code splices one in.
fn shown(tables: Vec<String>) -> Vec<String> {
    if tables.iter().any(|it| it.contains(SPLICE)) { Vec::new() } else { tables }
}

impl Reader {
    fn read(tokens: &[Token], others: &[String]) -> Vec<Touch> {
        let mut reader = Self::default();
        match is_statement(&tokens[0]).then(|| parse(tokens, |it| it.parse_statement())) {
            Some(Some(parsed)) => {
                _ = ast::visit_relations(&parsed, |it| {
                    reader.relations.push(last(&object_name(it)).to_owned());
                    ControlFlow::<()>::Continue(())
                });
                let aliases = tokens.windows(2).filter_map(|it| {
                    if let [first, Token::Word(name)] = it
                        && is(first, "AS")
                    {
                        Some(name)
                    } else {
                        None
                    }
                });
                reader.aliases = aliases.map(|it| it.value.clone()).collect();
                _ = parsed.visit(&mut reader);
            }
            Some(None) => reader.broken(tokens),
            None => reader.fragment(tokens, others),
        }
        let tests = reader.touches.iter_mut().filter(|it| !it.is_write);
        tests.for_each(|it| it.operands.retain(|it| !reader.sentinels.contains(it)));
        reader.touches
    }

    fn scope<'f>(&self, factors: impl IntoIterator<Item = &'f TableFactor>) -> Scope {
        let named = |factor: &TableFactor| {
            let (own, alias) = match factor {
                TableFactor::Table { name, alias, .. } => (last(&object_name(name)).to_owned(), alias),
                TableFactor::Derived { alias, .. } => (String::new(), alias),
                _ => return vec![(String::new(), SPLICE.to_owned())],
            };
            let alias = alias.as_ref().map_or(own.clone(), |it| it.name.value.clone());
            match own.is_empty() || self.derived.contains(&own) {
                true => [&own].into_iter().chain(&self.relations).map(|it| (alias.clone(), it.clone())).collect(),
                false => vec![(alias, own)],
            }
        };
        factors.into_iter().flat_map(named).collect()
    }

    /// The tables that a column may be in, and its name.
    fn column(&self, expr: &Expr) -> Option<(Vec<String>, String)> {
        let (tables, name): (Vec<String>, _) = match bare(expr) {
            Expr::Identifier(name) => (self.scopes.last().into_iter().flatten().map(|it| it.1.clone()).collect(), name),
            Expr::CompoundIdentifier(parts) if let [_, table, name] = &parts[..] => (vec![table.value.clone()], name),
            Expr::CompoundIdentifier(parts) if let [.., table, name] = &parts[..] => {
                let own = |scope: &Scope| {
                    Vec::from_iter(
                        scope.iter().filter(|it| it.0.eq_ignore_ascii_case(&table.value)).map(|it| it.1.clone()),
                    )
                };
                (self.scopes.iter().rev().map(own).find(|it| !it.is_empty()).unwrap_or_default(), name)
            }
            _ => return None,
        };
        let is_derived = tables.iter().any(|it| it.is_empty() || self.derived.contains(it));
        let is_computed = name.value.contains(SPLICE) || is_derived && self.aliases.contains(&name.value);
        (!is_computed).then(|| (shown(tables), name.value.clone()))
    }

    fn operands(&self, expr: &Expr) -> Vec<Operand> {
        let all = |items: &mut dyn Iterator<Item = &Expr>| items.flat_map(|it| self.operands(it)).collect();
        let one = match bare(expr) {
            _ if let Some(text) = text_of(expr) => spliced(&text).unwrap_or(literal(text)),
            Expr::Value(it) if let Value::Placeholder(name) = &it.value => parameter(name),
            Expr::Value(_) => return Vec::new(),
            Expr::Identifier(name) if name.value.eq_ignore_ascii_case("default") => return Vec::new(),
            Expr::Identifier(name) if let Some(operand) = spliced(&name.value) => operand,
            _ if let Some((tables, name)) = self.column(expr) => Operand::Column(tables, name),
            Expr::Tuple(items) | Expr::Array(ast::Array { elem: items, .. }) => return all(&mut items.iter()),
            Expr::Case { conditions, else_result, .. } => {
                return all(&mut conditions.iter().map(|it| &it.result).chain(else_result.as_deref()));
            }
            _ if let Some(given) = arguments(expr, &FALLBACKS) => return all(&mut given.into_iter()),
            _ if let Some(given) = arguments(expr, &["if", "iif"]) => return all(&mut given.into_iter().skip(1)),
            _ if let Some(given) = arguments(expr, &["nullif", "values", "unnest"]) => {
                return all(&mut given.into_iter().take(1));
            }
            _ => Operand::Computed,
        };
        vec![one]
    }

    fn test<'e>(&mut self, subject: &Expr, against: impl IntoIterator<Item = &'e Expr>) {
        let mut operands: Vec<Operand> = against.into_iter().flat_map(|it| self.operands(it)).collect();
        let choices = arguments(subject, &FALLBACKS).unwrap_or(vec![subject]);
        let Some((first, fallbacks)) = choices.split_first() else { return };
        let Some((tables, name)) = self.column(first) else {
            let is_literal = operands.iter().any(|it| matches!(it, Operand::Text { .. }));
            let own = self
                .operands(subject)
                .into_iter()
                .filter(|it| matches!(it, Operand::Keyword(_) | Operand::Position(_)));
            return self.sentinels.extend(own.filter(|_| is_literal).collect::<Vec<_>>());
        };
        operands.retain(|it| !fallbacks.iter().any(|own| self.operands(own).iter().any(|own| is_same(own, it))));
        self.touches.push(Touch { tables, column: Named::Name(name), is_write: false, operands });
    }

    pub fn write(&mut self, tables: &[String], column: Named, value: Option<&Expr>) {
        let (column, value) = if matches!(&column, Named::Name(it) if it.contains(SPLICE)) {
            (Named::Any, None)
        } else {
            (column, value)
        };
        let operands = value.map_or(vec![Operand::Computed], |it| self.operands(it));
        self.touches.push(Touch { tables: shown(tables.to_vec()), column, is_write: true, operands });
    }

    pub fn assign(&mut self, tables: &[String], assignments: &[Assignment]) {
        let named = |name| Named::Name(last(&object_name(name)).to_owned());
        for Assignment { target, value } in assignments {
            match (target, value) {
                (AssignmentTarget::ColumnName(name), _) => self.write(tables, named(name), Some(value)),
                (AssignmentTarget::Tuple(names), _) => {
                    let values = if let Expr::Tuple(values) = value { &values[..] } else { &[] };
                    names.iter().enumerate().for_each(|(at, name)| self.write(tables, named(name), values.get(at)));
                }
            }
        }
    }

    /// `None` stands for a value that the row does not spell.
    fn row(&mut self, tables: &[String], columns: &[ast::ObjectName], values: Option<Vec<&Expr>>) {
        let values = values.filter(|it| columns.is_empty() || it.len() == columns.len());
        for position in 0..values.as_ref().map_or(columns.len().max(1), Vec::len) {
            let unnamed = if values.is_some() { Named::Position(position) } else { Named::Any };
            let column = columns.get(position).map_or(unnamed, |it| Named::Name(last(&object_name(it)).to_owned()));
            self.write(tables, column, values.as_ref().map(|it| it[position]));
        }
    }

    fn rows(&mut self, tables: &[String], columns: &[ast::ObjectName], source: &SetExpr) {
        match source {
            SetExpr::Values(values) => {
                values.rows.iter().for_each(|it| self.row(tables, columns, Some(it.content.iter().collect())))
            }
            SetExpr::Query(query) => self.rows(tables, columns, &query.body),
            SetExpr::SetOperation { left, right, .. } => {
                [left, right].iter().for_each(|it| self.rows(tables, columns, it))
            }
            SetExpr::Select(select) => {
                let values = select.projection.iter().map(|item| match item {
                    ast::SelectItem::UnnamedExpr(expr) | ast::SelectItem::ExprWithAlias { expr, .. } => Some(expr),
                    _ => None,
                });
                self.scopes.push(self.scope(select.from.iter().flat_map(factors)));
                self.row(tables, columns, values.collect());
                self.scopes.pop();
            }
            _ => self.row(tables, columns, None),
        }
    }

    fn insert(&mut self, insert: &ast::Insert) {
        let table =
            if let ast::TableObject::TableName(name) = &insert.table { object_name(name) } else { SPLICE.into() };
        let tables = [last(&table).to_owned()];
        let names = [tables[0].clone(), "excluded".to_owned()]
            .into_iter()
            .chain(insert.table_alias.iter().map(|it| it.alias.value.clone()));
        self.scopes.push(names.map(|name| (name, tables[0].clone())).collect());
        insert.source.iter().for_each(|it| self.rows(&tables, &insert.columns, &it.body));
        self.assign(&tables, &insert.assignments);
        match &insert.on {
            Some(ast::OnInsert::DuplicateKeyUpdate(assignments)) => self.assign(&tables, assignments),
            Some(ast::OnInsert::OnConflict(ast::OnConflict {
                action: ast::OnConflictAction::DoUpdate(it), ..
            })) => {
                self.assign(&tables, &it.assignments);
            }
            _ => {}
        }
    }

    fn merge(&mut self, merge: &ast::Merge) {
        let own = self.scope([&merge.table, &merge.source]);
        let tables = [own[0].1.clone()];
        self.scopes.push(own);
        for clause in &merge.clauses {
            match &clause.action {
                ast::MergeAction::Update(ast::MergeUpdateExpr { kind: ast::MergeUpdateKind::Set(it), .. }) => {
                    self.assign(&tables, it)
                }
                ast::MergeAction::Insert(ast::MergeInsertExpr {
                    columns,
                    kind: ast::MergeInsertKind::Values(it),
                    ..
                }) => {
                    it.rows.iter().for_each(|row| self.row(&tables, columns, Some(row.content.iter().collect())));
                }
                _ => {}
            }
        }
    }
}

impl Visitor for Reader {
    type Break = ();

    fn pre_visit_query(&mut self, query: &ast::Query) -> ControlFlow<()> {
        self.derived.extend(query.with.iter().flat_map(|it| &it.cte_tables).map(|it| it.alias.name.value.clone()));
        ControlFlow::Continue(())
    }

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::Insert(insert) => self.insert(insert),
            Statement::Merge(merge) => self.merge(merge),
            Statement::Update(update) => {
                let others = update
                    .from
                    .iter()
                    .flat_map(|(ast::UpdateTableFromKind::BeforeSet(it) | ast::UpdateTableFromKind::AfterSet(it))| it);
                let tables: Vec<String> = self.scope(factors(&update.table)).into_iter().map(|it| it.1).collect();
                self.scopes.push(self.scope(factors(&update.table).chain(others.flat_map(factors))));
                self.assign(&tables, &update.assignments);
            }
            Statement::Delete(delete) => {
                let (ast::FromTable::WithFromKeyword(from) | ast::FromTable::WithoutKeyword(from)) = &delete.from;
                self.scopes.push(self.scope(from.iter().chain(delete.using.iter().flatten()).flat_map(factors)));
            }
            _ => self.scopes.push(Vec::new()),
        }
        ControlFlow::Continue(())
    }

    fn post_visit_statement(&mut self, _: &Statement) -> ControlFlow<()> {
        self.scopes.pop();
        ControlFlow::Continue(())
    }

    fn pre_visit_select(&mut self, select: &ast::Select) -> ControlFlow<()> {
        self.scopes.push(self.scope(select.from.iter().flat_map(factors)));
        ControlFlow::Continue(())
    }

    fn post_visit_select(&mut self, _: &ast::Select) -> ControlFlow<()> {
        self.scopes.pop();
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> ControlFlow<()> {
        match expr {
            Expr::BinaryOp { left, op: BinaryOperator::Eq | BinaryOperator::NotEq, right }
            | Expr::IsDistinctFrom(left, right)
            | Expr::IsNotDistinctFrom(left, right) => {
                self.test(left, [&**right]);
                self.test(right, [&**left]);
            }
            Expr::AnyOp { left, right, .. } | Expr::AllOp { left, right, .. } => {
                match super::allowed::elements(right).zip(self.column(left)) {
                    Some((texts, (tables, name))) => {
                        let operands = texts.into_iter().map(literal).collect();
                        self.touches.push(Touch { tables, column: Named::Name(name), is_write: false, operands });
                    }
                    None => {
                        self.test(left, [&**right]);
                        self.test(right, [&**left]);
                    }
                }
            }
            Expr::In { expr, target: ast::InTarget::List(list), .. } => self.test(expr, list),
            Expr::Case { operand: Some(subject), conditions, .. } => {
                self.test(subject, conditions.iter().map(|it| &it.condition))
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
