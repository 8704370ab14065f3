//! Statements.

use super::annotations::mentions;
use super::bodies::*;
use super::flags::Flags;
use super::lower::Lowerer;
use super::outline::{ExprId, LocalId, Mention, Nesting, StmtId};
use super::tree::{Field, Kind, Node, children, name};
use super::type_refs::{dimensions, several, type_list, type_ref};
use crate::symbol::{Symbol, sym};

impl Lowerer {
    pub fn add(&mut self, statement: Stmt) -> StmtId {
        self.add_target(statement, false)
    }

    fn add_target(&mut self, statement: Stmt, is_left_by_break: bool) -> StmtId {
        let completion = statement.completion(|part| self.bodies.completion(part));
        self.bodies.completions.push(if is_left_by_break { Completion::Possible } else { completion });
        self.bodies.lines.push(0);
        self.bodies.add_statement(statement)
    }

    /// Lowers the inside of a statement that `break` can leave, and says whether one does.
    fn breakable<R>(&mut self, label: Option<Symbol>, inside: impl FnOnce(&mut Self) -> R) -> (R, bool) {
        self.jumps.targets.push((label, false));
        let result = inside(self);
        (result, self.jumps.targets.pop().is_some_and(|target| target.1))
    }

    pub fn statement(&mut self, node: Option<Node>) -> StmtId {
        let mut statements = Vec::new();
        node.into_iter().for_each(|node| self.block_item(node, &mut statements));
        match statements[..] {
            [only] => only,
            _ => self.add(Stmt::Block(statements.into())),
        }
    }

    /// One node can be several statements: a list of variables, or what is whole within a syntax error.
    pub fn block_item(&mut self, node: Node, statements: &mut Vec<StmtId>) {
        let first = statements.len();
        match node.kind() {
            Kind::LocalVariableDeclaration => {
                statements.extend(node.all(Kind::VariableDeclarator).map(|declarator| self.declare(node, declarator)));
            }
            Kind::Error => deeper(|| node.children().for_each(|child| self.block_item(child, statements))),
            _ => {
                if let Some((statement, is_left_by_break)) = deeper(|| self.statement_of(node)) {
                    statements.push(self.add_target(statement, is_left_by_break));
                }
            }
        }
        if let Some(&statement) = statements.get(first).filter(|_| node.kind() != Kind::Error) {
            self.bodies.lines[statement.0 as usize] = node.line();
            let mentions: Box<[Mention]> = mentions(node).collect();
            self.bodies.mentions.extend((!mentions.is_empty()).then_some((statement, mentions)));
        }
    }

    fn declared(&mut self, declaration: Node, declarator: Node) -> LocalId {
        let ty = type_ref(declaration.field(Field::Type)).array(dimensions(declarator));
        self.local(declaration, declarator.field(Field::Name), ty)
    }

    fn declare(&mut self, declaration: Node, declarator: Node) -> StmtId {
        let local = self.declared(declaration, declarator);
        let value = declarator.field(Field::Value).map(|value| self.expression(Some(value)));
        self.add(Stmt::Variable { local, value })
    }

    fn statement_of(&mut self, node: Node) -> Option<(Stmt, bool)> {
        let label = || node.find(Kind::Identifier).map(|label| name(Some(label)));
        let statement = match node.kind() {
            Kind::Block => {
                let mut statements = Vec::new();
                node.children().for_each(|child| self.block_item(child, &mut statements));
                Stmt::Block(statements.into())
            }
            Kind::ExpressionStatement => Stmt::Expression(self.expression(node.first())),
            Kind::ExplicitConstructorInvocation | Kind::MethodInvocation | Kind::ObjectCreationExpression => {
                Stmt::Expression(self.expression(Some(node)))
            }
            Kind::IfStatement => Stmt::If {
                condition: self.expression(node.field(Field::Condition)),
                then: self.statement(node.field(Field::Consequence)),
                otherwise: node.field(Field::Alternative).map(|otherwise| self.statement(Some(otherwise))),
            },
            Kind::WhileStatement | Kind::DoStatement | Kind::ForStatement | Kind::EnhancedForStatement => {
                return Some(self.breakable(None, |this| this.repetition(node)));
            }
            Kind::SwitchExpression => {
                let (switch, is_left_by_break) = self.switch(node, false);
                return Some((Stmt::Switch(switch), is_left_by_break));
            }
            Kind::LabeledStatement => {
                let label = label()?;
                let body = node.children().nth(1);
                return Some(self.breakable(Some(label), |this| Stmt::Labelled { label, body: this.statement(body) }));
            }
            Kind::BreakStatement => {
                let label = label();
                if let Some(target) = self.jumps.targets.iter_mut().rfind(|target| target.0 == label) {
                    target.1 = true;
                }
                Stmt::Break(label)
            }
            Kind::ContinueStatement => {
                self.jumps.continues += 1;
                Stmt::Continue(label())
            }
            Kind::ReturnStatement => {
                let value = node.first().map(|value| self.expression(Some(value)));
                self.jumps.returns_value |= value.is_some();
                self.jumps.returns_nothing |= value.is_none();
                Stmt::Return(value)
            }
            Kind::YieldStatement if self.jumps.switch_expressions == 0 => Stmt::Expression(self.call_of_yield(node)),
            Kind::YieldStatement => Stmt::Yield(self.expression(node.first())),
            Kind::ThrowStatement => Stmt::Throw(self.expression(node.first())),
            Kind::AssertStatement => Stmt::Assert {
                condition: self.expression(node.first()),
                message: node.children().nth(1).map(|message| self.expression(Some(message))),
            },
            Kind::SynchronizedStatement => Stmt::Synchronized {
                lock: self.expression(node.first()),
                body: self.statement(node.field(Field::Body)),
            },
            Kind::TryStatement | Kind::TryWithResourcesStatement => self.attempt(node),
            kind if kind.declares_class() => Stmt::Class(self.class(node, Nesting::Local, Flags::NONE, &[])),
            _ => return None,
        };
        Some((statement, false))
    }

    /// Before Java 14, `yield(x);` was a call.
    fn call_of_yield(&mut self, node: Node) -> ExprId {
        let (arguments, type_arguments) = ([self.expression(node.first())].into(), Box::default());
        let call = Call { target: None, name: sym!("yield"), line: node.line(), type_arguments, arguments };
        self.bodies.add_expression(Expr::Call(Box::new(call)))
    }

    fn repetition(&mut self, node: Node) -> Stmt {
        let body = |this: &mut Self| this.statement(node.field(Field::Body));
        if node.kind() == Kind::EnhancedForStatement {
            let iterable = self.expression(node.field(Field::Value));
            return Stmt::ForEach { local: self.declared(node, node), iterable, body: body(self) };
        }
        let mut setup = Vec::new();
        for part in node.fields(Field::Init) {
            if part.kind() == Kind::LocalVariableDeclaration {
                self.block_item(part, &mut setup);
            } else {
                let expression = self.expression(Some(part));
                setup.push(self.add(Stmt::Expression(expression)));
            }
        }
        let tests_first = node.kind() != Kind::DoStatement;
        let continues = self.jumps.continues;
        let early_body = (!tests_first).then(|| body(self));
        let reaches_test = early_body
            .is_none_or(|body| self.bodies.completion(body) != Completion::Never || self.jumps.continues > continues);
        let condition = node.field(Field::Condition).map(|condition| self.expression(Some(condition)));
        let condition = condition.filter(|&condition| !matches!(self.bodies[condition], Expr::Boolean(true)));
        let updates = node.fields(Field::Update).map(|update| self.expression(Some(update))).collect();
        let body = early_body.unwrap_or_else(|| body(self));
        let is_left_by_break = self.jumps.targets.last().is_some_and(|target| target.1);
        Stmt::Loop(Box::new(Loop { setup, condition, tests_first, reaches_test, is_left_by_break, updates, body }))
    }

    fn attempt(&mut self, node: Node) -> Stmt {
        let mut resources = Vec::new();
        for resource in children(node.field(Field::Resources)).filter(|child| child.kind() == Kind::Resource) {
            let statement = if resource.field(Field::Type).is_some() {
                self.declare(resource, resource)
            } else {
                let variable = self.expression(resource.first());
                self.add(Stmt::Expression(variable))
            };
            resources.push((statement, resource.line()));
        }
        let body = self.statement(node.field(Field::Body));
        let mut commented = Vec::new();
        let catch = |clause: Node| {
            let parameter = clause.find(Kind::CatchFormalParameter)?;
            let ty = several(type_list(parameter.find(Kind::CatchType)));
            let (local, block) = (self.local(parameter, parameter.field(Field::Name), ty), clause.field(Field::Body));
            let body = self.statement(block);
            commented.extend(block.is_some_and(Node::has_comment).then_some(body));
            Some((local, body))
        };
        let catches = node.all(Kind::CatchClause).filter_map(catch).collect();
        let finally = node.find(Kind::FinallyClause).map(|clause| self.statement(clause.find(Kind::Block)));
        Stmt::Try(Box::new(Try { resources, body, catches, commented, finally }))
    }

    /// Also says whether a `break` leaves it.
    pub fn switch(&mut self, node: Node, is_expression: bool) -> (Box<Switch>, bool) {
        let selector = self.expression(node.field(Field::Condition));
        let groups = children(node.field(Field::Body));
        let groups = groups.filter(|group| matches!(group.kind(), Kind::SwitchRule | Kind::SwitchBlockStatementGroup));
        self.breakable(None, |this| {
            let mut cases: Vec<Case> = Vec::new();
            this.jumps.switch_expressions += usize::from(is_expression);
            for group in groups {
                // Labels with nothing between them are one way through the switch.
                let case = cases.pop_if(|last| last.body.is_empty() && !last.is_rule && last.guard.is_none());
                cases.push(this.case(group, case.unwrap_or_default(), is_expression));
            }
            this.jumps.switch_expressions -= usize::from(is_expression);
            Box::new(Switch { selector, cases: cases.into() })
        })
    }

    fn case(&mut self, group: Node, mut case: Case, is_expression: bool) -> Case {
        case.is_rule = group.kind() == Kind::SwitchRule;
        for node in group.children() {
            match node.kind() {
                Kind::SwitchLabel => self.label(node, &mut case),
                Kind::ExpressionStatement if case.is_rule && is_expression => {
                    let value = self.expression(node.first());
                    case.body.push(self.add(Stmt::Yield(value)));
                }
                _ => self.block_item(node, &mut case.body),
            }
        }
        case
    }

    fn label(&mut self, label: Node, case: &mut Case) {
        case.is_default |= label.first().is_none();
        for node in label.children() {
            match node.kind() {
                Kind::Pattern => case.patterns.push(self.pattern(node)),
                Kind::Guard => case.guard = Some(self.expression(node.first())),
                Kind::Identifier if node.text() == "default" => case.is_default = true,
                _ => case.constants.push(self.expression(Some(node))),
            }
        }
    }
}

impl Switch {
    /// Whether some case must be taken, as far as the labels alone show.
    pub fn is_exhaustive(&self) -> bool {
        self.cases.iter().any(|case| case.is_default || !case.patterns.is_empty())
    }
}
