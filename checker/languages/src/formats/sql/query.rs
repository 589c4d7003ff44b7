//! The columns that a query writes and tests.

use std::ops::ControlFlow;

use sqlparser::ast::{self, Assignment, AssignmentTarget, BinaryOperator, Expr, SetExpr, Statement, Visit, Visitor};
use sqlparser::ast::{FunctionArg, FunctionArgExpr, FunctionArguments, TableFactor, TableWithJoins, Value};
use sqlparser::tokenizer::Token;
use vocable_ir::{Named, Operand, QueryLanguage, Touch};

use super::placeholder::{SPLICE, joined, normalised, parameter, spliced};
use super::token::{bare, eat, enclosed, is, is_any, last, listed, name, object_name, parse, text_of};

pub struct Queries;

impl QueryLanguage for Queries {
    fn touches(&self, parts: &[Option<&str>]) -> Vec<Touch> {
        let mut reader = Reader::default();
        let tokens = normalised(&joined(parts)).unwrap_or_default();
        for statement in tokens.split(|it| *it == Token::SemiColon).filter(|it| !it.is_empty()) {
            let is_whole = is_any(&statement[0], "SELECT INSERT UPDATE DELETE WITH REPLACE MERGE");
            match is_whole.then(|| parse(statement, |it| it.parse_statement())).flatten() {
                Some(parsed) => _ = parsed.visit(&mut reader),
                None if is_whole => reader.broken(statement),
                None => reader.fragment(statement),
            }
        }
        reader.touches
    }
}

#[derive(Default)]
struct Reader {
    /// For each query around the one at hand, the names that its tables go by, each with the table's own.
    scopes: Vec<Vec<(String, String)>>,
    touches: Vec<Touch>,
}

fn scope<'f>(factors: impl IntoIterator<Item = &'f TableFactor>) -> Vec<(String, String)> {
    let named = |factor: &TableFactor| match factor {
        TableFactor::Table { name, alias, .. } => {
            let own = last(&object_name(name)).to_owned();
            (alias.as_ref().map_or(own.clone(), |it| it.name.value.clone()), own)
        }
        // What a subquery gives may come from any table.
        _ => (String::new(), SPLICE.to_owned()),
    };
    factors.into_iter().map(named).collect()
}

fn factors(joined: &TableWithJoins) -> impl Iterator<Item = &TableFactor> {
    std::iter::once(&joined.relation).chain(joined.joins.iter().map(|it| &it.relation))
}

/// None at all if code splices one in.
fn shown(tables: Vec<String>) -> Vec<String> {
    if tables.iter().any(|it| it.contains(SPLICE)) { Vec::new() } else { tables }
}

impl Reader {
    /// The tables that a column may be in, and its name.
    fn column(&self, expr: &Expr) -> Option<(Vec<String>, String)> {
        let (tables, name) = match bare(expr) {
            Expr::Identifier(name) => (self.scopes.last().into_iter().flatten().map(|it| it.1.clone()).collect(), name),
            Expr::CompoundIdentifier(parts) if let [.., table, name] = &parts[..] => {
                let mut known = self.scopes.iter().rev().flatten();
                (Vec::from_iter(known.find(|it| it.0.eq_ignore_ascii_case(&table.value)).map(|it| it.1.clone())), name)
            }
            _ => return None,
        };
        (!name.value.contains(SPLICE)).then(|| (shown(tables), name.value.clone()))
    }

    fn operands(&self, expr: &Expr) -> Vec<Operand> {
        let all = |items: &mut dyn Iterator<Item = &Expr>| items.flat_map(|it| self.operands(it)).collect();
        let one = match bare(expr) {
            _ if let Some(text) = text_of(expr) => spliced(&text).unwrap_or(Operand::Text(text)),
            Expr::Value(it) if let Value::Placeholder(name) = &it.value => parameter(name),
            Expr::Value(_) => return Vec::new(),
            Expr::Identifier(name) if name.value.eq_ignore_ascii_case("default") => return Vec::new(),
            Expr::Identifier(name) if let Some(operand) = spliced(&name.value) => operand,
            _ if let Some((tables, name)) = self.column(expr) => Operand::Column(tables, name),
            Expr::Tuple(items) | Expr::Array(ast::Array { elem: items, .. }) => return all(&mut items.iter()),
            Expr::Case { conditions, else_result, .. } => {
                return all(&mut conditions.iter().map(|it| &it.result).chain(else_result.as_deref()));
            }
            Expr::Function(function) if let FunctionArguments::List(list) = &function.args => {
                let given = list.args.iter().filter_map(|it| match it {
                    FunctionArg::Unnamed(FunctionArgExpr::Expr(it)) => Some(it),
                    _ => None,
                });
                match object_name(&function.name).to_lowercase().as_str() {
                    "coalesce" | "ifnull" | "nvl" => return all(&mut given.into_iter()),
                    "if" | "iif" => return all(&mut given.skip(1)),
                    "nullif" | "values" | "unnest" => return all(&mut given.take(1)),
                    _ => Operand::Computed,
                }
            }
            _ => Operand::Computed,
        };
        vec![one]
    }

    fn test<'e>(&mut self, subject: &Expr, against: impl IntoIterator<Item = &'e Expr>) {
        let Some((tables, name)) = self.column(subject) else { return };
        let operands = against.into_iter().flat_map(|it| self.operands(it)).collect();
        self.touches.push(Touch { tables, column: Named::Name(name), is_write: false, operands });
    }

    fn write(&mut self, tables: &[String], column: Named, value: Option<&Expr>) {
        let column = if matches!(&column, Named::Name(it) if it.contains(SPLICE)) { Named::Any } else { column };
        let operands = value.map_or(vec![Operand::Computed], |it| self.operands(it));
        self.touches.push(Touch { tables: shown(tables.to_vec()), column, is_write: true, operands });
    }

    fn assign(&mut self, tables: &[String], assignments: &[Assignment]) {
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
                self.scopes.push(scope(select.from.iter().flat_map(factors)));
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
        let own = scope([&merge.table, &merge.source]);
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

    /// A clause that other code makes part of a query: `AND status = 'paid'`.
    fn fragment(&mut self, mut tokens: &[Token]) {
        if eat(&mut tokens, "SET") {
            return self.assignments(&[], tokens);
        }
        _ = ["WHERE", "AND", "OR", "HAVING"].iter().any(|it| eat(&mut tokens, it));
        _ = parse(tokens, |it| it.parse_expr()).map(|it| it.visit(self));
    }

    fn assignments(&mut self, tables: &[String], tokens: &[Token]) {
        for clause in listed(tokens) {
            // What is spliced in after a whole assignment is the statement's next clause.
            let clause = match clause {
                [whole @ .., Token::Word(it)]
                    if whole.len() > 2
                        && it.value.starts_with(SPLICE)
                        && parse(whole, |it| it.parse_assignment()).is_some() =>
                {
                    whole
                }
                _ => clause,
            };
            match parse(clause, |it| it.parse_assignment()) {
                Some(assignment) => self.assign(tables, &[assignment]),
                None => name(&mut &*clause)
                    .into_iter()
                    .for_each(|it| self.write(tables, Named::Name(last(&it).to_owned()), None)),
            }
        }
    }

    /// A statement that does not parse, most often since code splices clauses into it. Each clause is read on its own.
    fn broken(&mut self, tokens: &[Token]) {
        let after = |keywords: &str| {
            let starts =
                tokens.iter().enumerate().filter(|(_, it)| is_any(it, keywords)).map(|(at, _)| &tokens[at + 1..]);
            starts.collect::<Vec<_>>()
        };
        let aliased = |mut rest: &[Token]| {
            let own = last(&name(&mut rest)?).to_owned();
            eat(&mut rest, "AS");
            Some([(own.clone(), own.clone()), (name(&mut rest).unwrap_or_default(), own)])
        };
        let own: Vec<_> = after("FROM JOIN INTO UPDATE")
            .into_iter()
            .filter_map(aliased)
            .flatten()
            .filter(|it| !it.1.eq_ignore_ascii_case("set"))
            .collect();
        let written = Vec::from_iter(own.first().map(|it| it.1.clone()));
        self.scopes.push(own);
        let is_end = |it: &Token| is_any(it, "WHERE RETURNING ORDER GROUP LIMIT HAVING JOIN ON AND OR UNION FROM");
        let clause = |rest: &'_ [Token]| rest.iter().position(is_end).unwrap_or(rest.len());
        after("SET").into_iter().for_each(|rest| self.assignments(&written, &rest[..clause(rest)]));
        for mut rest in after("INTO").into_iter().filter(|_| !is(&tokens[0], "SELECT")) {
            let columns = name(&mut rest).and_then(|_| enclosed(&mut rest)).map(listed).unwrap_or_default();
            let values = eat(&mut rest, "VALUES")
                .then(|| enclosed(&mut rest))
                .flatten()
                .map(listed)
                .filter(|it| it.len() == columns.len() && rest.first() != Some(&Token::Comma));
            for (position, mut column) in columns.into_iter().enumerate() {
                let value = values.as_ref().and_then(|it| parse(it[position], |it| it.parse_expr()));
                name(&mut column).into_iter().for_each(|it| self.write(&written, Named::Name(it), value.as_ref()));
            }
        }
        for rest in after("WHERE AND OR ON HAVING WHEN") {
            let rest = &rest[rest.iter().take_while(|it| **it == Token::LParen).count()..];
            let mut longest_first = (3..=clause(rest).min(64)).rev();
            _ = longest_first.find_map(|end| parse(&rest[..end], |it| it.parse_expr())).map(|it| it.visit(self));
        }
        self.scopes.pop();
    }
}

impl Visitor for Reader {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::Insert(insert) => self.insert(insert),
            Statement::Merge(merge) => self.merge(merge),
            Statement::Update(update) => {
                let others = update
                    .from
                    .iter()
                    .flat_map(|(ast::UpdateTableFromKind::BeforeSet(it) | ast::UpdateTableFromKind::AfterSet(it))| it);
                let tables: Vec<String> = scope(factors(&update.table)).into_iter().map(|it| it.1).collect();
                self.scopes.push(scope(factors(&update.table).chain(others.flat_map(factors))));
                self.assign(&tables, &update.assignments);
            }
            Statement::Delete(delete) => {
                let (ast::FromTable::WithFromKeyword(from) | ast::FromTable::WithoutKeyword(from)) = &delete.from;
                self.scopes.push(scope(from.iter().chain(delete.using.iter().flatten()).flat_map(factors)));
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
        self.scopes.push(scope(select.from.iter().flat_map(factors)));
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
                        let operands = texts.into_iter().map(Operand::Text).collect();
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
