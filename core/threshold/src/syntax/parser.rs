//! Items by recursive descent and expressions by precedence. After an error, parsing goes on at
//! the next item.

use orrery_logic::{Diagnostic, Span, limits};

use super::ast::{Expr, ExprKind, Item};
use super::slips::hint_for;
use super::{Token, tokens};

type Parsed<T> = Result<T, Diagnostic>;

const PREFIX_POWER: u8 = 5;
const COMPARISON_POWER: u8 = 6;

pub fn parse(source: &str) -> (Vec<Item>, Vec<Diagnostic>) {
    let mut parser = Parser::new(source);
    let (mut items, mut errors) = (Vec::new(), Vec::new());
    while parser.peek() != Token::End {
        match parser.item() {
            Ok(item) => items.push(item),
            Err(error) => {
                errors.push(error);
                while !parser.peek().starts_item() && parser.peek() != Token::End {
                    parser.at += 1;
                }
            }
        }
    }
    (items, errors)
}

pub fn parse_expression(source: &str) -> Parsed<Expr> {
    let mut parser = Parser::new(source);
    let expr = parser.expr(0)?;
    if parser.peek() == Token::End { Ok(expr) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
}

fn binding_power(token: Token) -> Option<u8> {
    use Token::*;
    Some(match token {
        Implies => 1,
        Or => 2,
        And => 3,
        Until => 4,
        Equal | Unequal | Less | AtMost | Greater | AtLeast => COMPARISON_POWER,
        Plus | Minus => 7,
        Times => 8,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn new(source: &'a str) -> Self {
        let mut tokens: Vec<_> = tokens(source).filter(|token| token.0 != Token::Comment).collect();
        tokens.push((Token::End, tokens.last().map_or(Span::default(), |token| token.1)));
        Self { source, tokens, at: 0, depth: 0 }
    }

    fn peek(&self) -> Token {
        self.tokens[self.at].0
    }

    fn advance(&mut self) -> Span {
        self.at += 1;
        self.tokens[self.at - 1].1
    }

    fn eat(&mut self, token: Token) -> Option<Span> {
        (self.peek() == token).then(|| self.advance())
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Parsed<Span> {
        self.eat(token).ok_or_else(|| self.unexpected(wanted))
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let (token, span) = self.tokens[self.at];
        let text = &self.source[span.range()];
        let found = match (token, text.chars().next()) {
            (Token::End, _) => "the end of the text".into(),
            (Token::Invalid, Some(c)) if !c.is_ascii_graphic() => {
                format!("the character U+{:04X}", u32::from(c))
            }
            _ => format!("`{text}`"),
        };
        let error = Diagnostic::error(span, format!("expected {wanted}, found {found}"));
        let previous = self.tokens[self.at.saturating_sub(1)].0;
        Diagnostic { hints: Vec::from_iter(hint_for(previous, text)), ..error }
    }

    fn colon(&mut self) -> Parsed<Span> {
        self.expect(Token::Colon, "`:`")
    }

    fn state(&mut self) -> Parsed<Span> {
        self.expect(Token::Name, "a state with its layer, such as `R.0`")
    }

    fn list(&mut self, mut element: impl FnMut(&mut Self) -> Parsed<Span>) -> Parsed<Vec<Span>> {
        let mut elements = vec![element(self)?];
        while self.eat(Token::Comma).is_some() {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn item(&mut self) -> Parsed<Item> {
        let keyword = self.peek();
        if !keyword.starts_item() {
            return Err(self.unexpected(
                "PARAMETERS, PARAMETER_RELATION, LAYERS, STATES, CASE, WITH or VERIFY",
            ));
        }
        let start = self.advance();
        if !matches!(keyword, Token::Case | Token::With | Token::Verify) {
            self.colon()?;
        }
        self.depth = 0;
        Ok(match keyword {
            Token::Parameters => {
                Item::Parameters(self.list(|p| p.expect(Token::Identifier, "a parameter's name"))?)
            }
            Token::Layers => {
                Item::Layers(self.list(|p| p.expect(Token::Identifier, "a layer's name"))?)
            }
            Token::ParameterRelation => Item::Relation(self.expr(0)?),
            Token::States => Item::States(self.list(Self::state)?),
            Token::Case => self.case()?,
            Token::With => self.with()?,
            _ => {
                let name = self.eat(Token::Identifier);
                Item::Verify { head: start.join(self.colon()?), name, formula: self.expr(0)? }
            }
        })
    }

    fn case(&mut self) -> Parsed<Item> {
        let sources = self.list(Self::state)?;
        self.colon()?;
        let mut rules = Vec::new();
        while self.eat(Token::If).is_some() {
            let guard = self.expr(0)?;
            self.expect(Token::Then, "`THEN`")?;
            rules.push((guard, self.state()?));
        }
        self.end_of_item("`IF`")?;
        Ok(Item::Case(sources, rules))
    }

    fn with(&mut self) -> Parsed<Item> {
        let mut predicates = Vec::new();
        while let Some(name) = self.eat(Token::Name) {
            self.colon()?;
            predicates.push((name, self.expr(0)?));
        }
        self.end_of_item("a predicate with its layer, such as `R.initial`,")?;
        Ok(Item::With(predicates))
    }

    fn end_of_item(&self, continuation: &str) -> Parsed<()> {
        if self.peek().starts_item() || self.peek() == Token::End {
            return Ok(());
        }
        Err(self.unexpected(&format!("{continuation} or the next declaration")))
    }

    /// An expression whose operators bind at least as tightly as `least_power`.
    fn expr(&mut self, least_power: u8) -> Parsed<Expr> {
        if self.depth > limits::NESTING {
            let message = format!("this is nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(self.tokens[self.at].1, message));
        }
        self.depth += 1;
        let mut left = self.operand()?;
        while let Some(power) = binding_power(self.peek()).filter(|&power| power >= least_power) {
            let operator = self.peek();
            self.advance();
            let groups_right = matches!(operator, Token::Implies | Token::Until);
            let right = self.expr(power + u8::from(!groups_right))?;
            left = combine(left, operator, right);
            if power == COMPARISON_POWER && binding_power(self.peek()) == Some(power) {
                let error = Diagnostic::error(self.advance(), "comparisons cannot be chained");
                return Err(error.hint("write `a < b & b < c`"));
            }
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        use Token::*;
        let (token, start) = self.tokens[self.at];
        match token {
            Number | Identifier | Name | True | False => {
                Ok(Expr { kind: ExprKind::Leaf(token, start), span: self.advance() })
            }
            Not | Eventually | Always | Next => {
                self.advance();
                let operand = self.expr(PREFIX_POWER)?;
                let span = start.join(operand.span);
                Ok(Expr { kind: ExprKind::Prefix(token, operand.into()), span })
            }
            Open => {
                self.advance();
                let kind = self.expr(0)?.kind;
                Ok(Expr { kind, span: start.join(self.expect(Close, "`)`")?) })
            }
            Edge => {
                self.advance();
                self.expect(Open, "`(`")?;
                let from = self.state()?;
                self.expect(Comma, "`,`")?;
                let kind = ExprKind::Edge(from, self.state()?);
                Ok(Expr { kind, span: start.join(self.expect(Close, "`)`")?) })
            }
            _ => Err(self.unexpected("an expression")),
        }
    }
}

fn combine(left: Expr, operator: Token, right: Expr) -> Expr {
    let span = left.span.join(right.span);
    let kind = match (operator, left.kind) {
        (Token::Minus, kind) => {
            let negated = Expr { span: right.span, kind: ExprKind::Prefix(operator, right.into()) };
            return combine(Expr { kind, ..left }, Token::Plus, negated);
        }
        (_, ExprKind::Chain(same, mut operands)) if same == operator => {
            operands.push(right);
            ExprKind::Chain(operator, operands)
        }
        (Token::Plus | Token::Times | Token::And | Token::Or, kind) => {
            ExprKind::Chain(operator, vec![Expr { kind, ..left }, right])
        }
        (_, kind) => ExprKind::Binary(operator, Expr { kind, ..left }.into(), right.into()),
    };
    Expr { kind, span }
}
