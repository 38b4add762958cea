//! Operators and assignments. What WGSL allows only as a statement is printed before the statement that needs it.

use glsl_lang::ast::{self, AssignmentOpData, BinaryOpData, ExprData, UnaryOpData};

use super::declarations::{MAX_EXPRESSION_BYTES, Printer};
use super::statements::indented;
use super::typed::{Binding, Ty, Typed, common_scalar, vector};
use crate::glsl::fault::Fault;
use crate::glsl::syntax::assigned_variable;
use crate::glsl::{Numeric, Scalar};

impl Printer<'_, '_> {
    pub fn expression(&mut self, expression: &ast::Expr) -> Result<Typed, Fault> {
        let value = match &expression.content {
            ExprData::Variable(name) => match self.body.locals.iter().rev().find(|(own, _)| *own == name.0) {
                Some((_, local)) => local.value.clone(),
                None => self.global_variable(&name.0)?,
            },
            ExprData::IntConst(value) => Typed::atom(value.to_string(), vector(Scalar::Int, 1)),
            ExprData::UIntConst(value) => Typed::atom(format!("{value}u"), vector(Scalar::Uint, 1)),
            ExprData::BoolConst(value) => Typed::atom(value.to_string(), vector(Scalar::Bool, 1)),
            ExprData::FloatConst(value) => Typed::float(*value),
            ExprData::DoubleConst(value) => Typed::float(*value as f32),
            ExprData::Unary(operator, operand) => match operator.content {
                UnaryOpData::Inc | UnaryOpData::Dec => {
                    self.effect(expression)?;
                    self.expression(operand)?
                }
                ref operator => unary(operator, self.expression(operand)?),
            },
            ExprData::Binary(operator, left, right) => self.binary(&operator.content, left, right)?,
            ExprData::Ternary(condition, yes, no) => self.choice(condition, yes, no)?,
            ExprData::Assignment(target, ..) => {
                self.effect(expression)?;
                self.expression(target)?
            }
            ExprData::PostInc(target) | ExprData::PostDec(target) => {
                let value = self.expression(target)?;
                let before = self.temporary("let", "before", &value);
                self.effect(expression)?;
                before
            }
            ExprData::Comma(first, second) => {
                self.effect(first)?;
                self.expression(second)?
            }
            ExprData::Bracket(whole, index) => {
                let whole = self.expression(whole)?;
                let element = whole.indexed(self.expression(index)?.text);
                let is_widened = whole.text.starts_with("material.") && matches!(whole.ty, Ty::Array(..));
                match element.shape() {
                    Numeric { scalar, rows, columns: 1 } if is_widened => {
                        Typed { ty: vector(scalar, 4), ..element }.components(0..rows)
                    }
                    _ => element,
                }
            }
            ExprData::Dot(whole, field) => {
                let whole = self.expression(whole)?;
                self.member(&whole, field.as_str())?
            }
            ExprData::FunCall(callee, arguments) => self.call(callee, arguments)?,
        };
        if value.text.len() > MAX_EXPRESSION_BYTES {
            Err(self.unsupported("an expression of over 1 MiB"))
        } else {
            Ok(value)
        }
    }

    fn member(&self, whole: &Typed, field: &str) -> Result<Typed, Fault> {
        let missing = || Fault::invalid(self.line, format!("a {} has no `{field}`", whole.ty));
        let Ty::Struct(definition) = &whole.ty else {
            return Ok(whole.swizzle(&letters(field).ok_or_else(missing)?));
        };
        let name = self.module.local_name(field);
        let (_, ty) = definition.fields.iter().find(|(own, _)| *own == name).ok_or_else(missing)?;
        Ok(Typed::atom(format!("{}.{name}", whole.within(Binding::Atom)), ty.clone()))
    }

    /// Declares a new name for a value. `keyword` is `let` or `var`.
    pub fn temporary(&mut self, keyword: &str, stem: &str, value: &Typed) -> Typed {
        self.body.temporaries += 1;
        let name = format!("{stem}_{}", self.body.temporaries);
        self.body.lines.push(format!("{keyword} {name} = {};", value.text));
        Typed::atom(name, value.ty.clone())
    }

    /// Prints something apart, and gives the statements that it needs.
    pub fn apart<T>(
        &mut self,
        print: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<(T, Vec<String>), Fault> {
        let start = self.body.lines.len();
        let result = print(self)?;
        Ok((result, self.body.lines.split_off(start)))
    }

    fn binary(
        &mut self,
        operator: &BinaryOpData,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Result<Typed, Fault> {
        let left = self.expression(left)?;
        let (right, mut needed) = self.apart(|printer| printer.expression(right))?;
        if needed.is_empty() || !matches!(operator, BinaryOpData::And | BinaryOpData::Or) {
            self.body.lines.append(&mut needed);
            return Ok(combine(operator, left, right));
        }
        let holds = self.temporary("var", "holds", &left);
        needed.push(format!("{} = {};", holds.text, right.text));
        let negation = if *operator == BinaryOpData::Or { "!" } else { "" };
        self.body.lines.extend(indented(format!("if {negation}{}", holds.text), needed));
        Ok(holds)
    }

    fn choice(&mut self, condition: &ast::Expr, yes: &ast::Expr, no: &ast::Expr) -> Result<Typed, Fault> {
        let (condition, calls) = (self.expression(condition)?, self.body.calls);
        let (yes, mut if_yes) = self.apart(|printer| printer.expression(yes))?;
        let (no, mut if_no) = self.apart(|printer| printer.expression(no))?;
        let ty = if yes.ty.widens_to(&no.ty) { no.ty.clone() } else { yes.ty.clone() };
        let (yes, no) = (yes.converted(&ty), no.converted(&ty));
        // `select` works out both sides, and takes only scalars and vectors.
        if ty.numeric().is_some_and(|own| own.columns == 1)
            && if_yes.is_empty()
            && if_no.is_empty()
            && calls == self.body.calls
        {
            return Ok(Typed::call("select", &[no, yes, condition], ty));
        }
        let chosen = self.temporary("var", "chosen", &Typed::construct(ty, &[]));
        if_yes.push(format!("{} = {};", chosen.text, yes.text));
        if_no.push(format!("{} = {};", chosen.text, no.text));
        self.if_else(&condition, if_yes, if_no);
        Ok(chosen)
    }

    /// Prints an expression whose value is not used.
    pub fn effect(&mut self, expression: &ast::Expr) -> Result<(), Fault> {
        let one = || Typed::atom("1", vector(Scalar::Int, 1));
        match &expression.content {
            ExprData::Assignment(target, operator, value) => {
                let value = self.expression(value)?;
                self.assign(target, compound(&operator.content), value)
            }
            ExprData::PostInc(target) => self.assign(target, Some(BinaryOpData::Add), one()),
            ExprData::PostDec(target) => self.assign(target, Some(BinaryOpData::Sub), one()),
            ExprData::Unary(operator, target) if operator.content == UnaryOpData::Inc => {
                self.assign(target, Some(BinaryOpData::Add), one())
            }
            ExprData::Unary(operator, target) if operator.content == UnaryOpData::Dec => {
                self.assign(target, Some(BinaryOpData::Sub), one())
            }
            ExprData::Comma(first, second) => self.effect(first).and_then(|()| self.effect(second)),
            _ => {
                let value = self.expression(expression)?;
                if !value.text.is_empty() {
                    self.body.lines.push(format!(
                        "{}{};",
                        if value.ty == Ty::Void { "" } else { "_ = " },
                        value.text
                    ));
                }
                Ok(())
            }
        }
    }

    pub fn assign(
        &mut self,
        target: &ast::Expr,
        operator: Option<BinaryOpData>,
        value: Typed,
    ) -> Result<(), Fault> {
        self.body.changed.extend(assigned_variable(target).cloned());
        // WGSL can't assign to several components at once, so the whole vector is put together again.
        if let ExprData::Dot(whole_target, field) = &target.content
            && let (whole, needed) = self.apart(|printer| printer.expression(whole_target))?
            && let Some(letters) =
                letters(field.as_str()).filter(|letters| letters.len() > 1 && whole.ty.numeric().is_some())
        {
            if !needed.is_empty() {
                return Err(self.unsupported("an assignment to a swizzle whose index has an effect"));
            }
            let part = whole.swizzle(&letters);
            let value = operator
                .map_or(value.clone(), |operator| combine(&operator, part.clone(), value))
                .converted(&part.ty);
            let rebuilt = self.with_components(&whole, &letters, value);
            return self.assign(whole_target, None, rebuilt);
        }
        let place = self.expression(target)?;
        let line = match operator {
            None => format!("{} = {};", place.text, value.converted(&place.ty).text),
            Some(operator @ (BinaryOpData::LShift | BinaryOpData::RShift | BinaryOpData::Div))
                if operator != BinaryOpData::Div || place.shape().columns > 1 =>
            {
                format!("{} = {};", place.text, combine(&operator, place.clone(), value).text)
            }
            Some(operator) => {
                format!("{} {}= {};", place.text, symbol(&operator).0, value.converted(&place.ty).text)
            }
        };
        self.body.lines.push(line);
        Ok(())
    }

    /// `whole`, with `value` in the components that `letters` names.
    fn with_components(&mut self, whole: &Typed, letters: &str, value: Typed) -> Typed {
        let alphabet = if letters.contains(['r', 'g', 'b', 'a']) { "rgba" } else { "xyzw" };
        let alphabet = &alphabet[..whole.shape().rows];
        let parts: Vec<_> = match alphabet.split_once(letters) {
            Some(("", "")) => return value,
            Some((before, after)) => {
                let kept = |letters: &str| (!letters.is_empty()).then(|| whole.swizzle(letters));
                [kept(before), Some(value), kept(after)].into_iter().flatten().collect()
            }
            None => {
                let value = self.temporary("let", "part", &value);
                let part = |(own, letter)| {
                    letters
                        .find(letter)
                        .map_or(whole.swizzle(&alphabet[own..=own]), |at| value.components(at..at + 1))
                };
                alphabet.chars().enumerate().map(part).collect()
            }
        };
        Typed::construct(whole.ty.clone(), &parts)
    }
}

/// A swizzle in letters that WGSL has.
fn letters(field: &str) -> Option<String> {
    let is_from = |alphabet: &str| field.len() <= 4 && field.chars().all(|letter| alphabet.contains(letter));
    if is_from("xyzw") || is_from("rgba") {
        return Some(field.into());
    }
    field
        .chars()
        .map(|letter| "xyzw".chars().nth("stpq".find(letter)?))
        .collect::<Option<String>>()
        .filter(|_| is_from("stpq"))
}

pub(super) fn unary(operator: &UnaryOpData, operand: Typed) -> Typed {
    let symbol = match operator {
        UnaryOpData::Minus if operand.shape().columns > 1 => {
            return combine(&BinaryOpData::Mult, operand, Typed::float(-1.0));
        }
        UnaryOpData::Minus => "-",
        UnaryOpData::Not => "!",
        UnaryOpData::Complement => "~",
        _ => return operand,
    };
    Typed {
        text: format!("{symbol}{}", operand.within(Binding::Atom)),
        ty: operand.ty,
        binding: Binding::Unary,
    }
}

fn compound(operator: &AssignmentOpData) -> Option<BinaryOpData> {
    Some(match operator {
        AssignmentOpData::Equal => return None,
        AssignmentOpData::Mult => BinaryOpData::Mult,
        AssignmentOpData::Div => BinaryOpData::Div,
        AssignmentOpData::Mod => BinaryOpData::Mod,
        AssignmentOpData::Add => BinaryOpData::Add,
        AssignmentOpData::Sub => BinaryOpData::Sub,
        AssignmentOpData::LShift => BinaryOpData::LShift,
        AssignmentOpData::RShift => BinaryOpData::RShift,
        AssignmentOpData::And => BinaryOpData::BitAnd,
        AssignmentOpData::Xor => BinaryOpData::BitXor,
        AssignmentOpData::Or => BinaryOpData::BitOr,
    })
}

fn symbol(operator: &BinaryOpData) -> (&'static str, Binding) {
    use BinaryOpData::*;
    match operator {
        Mult => ("*", Binding::Product),
        Div => ("/", Binding::Product),
        Mod => ("%", Binding::Product),
        Add => ("+", Binding::Sum),
        Sub => ("-", Binding::Sum),
        Lt => ("<", Binding::Comparison),
        Gt => (">", Binding::Comparison),
        Lte => ("<=", Binding::Comparison),
        Gte => (">=", Binding::Comparison),
        Equal => ("==", Binding::Comparison),
        NonEqual | Xor => ("!=", Binding::Comparison),
        And => ("&&", Binding::And),
        Or => ("||", Binding::Or),
        BitAnd => ("&", Binding::Bits),
        BitOr => ("|", Binding::Bits),
        BitXor => ("^", Binding::Bits),
        LShift => ("<<", Binding::Bits),
        RShift => (">>", Binding::Bits),
    }
}

/// A binary operator as in GLSL, where comparing two vectors gives one truth.
pub(super) fn combine(operator: &BinaryOpData, left: Typed, right: Typed) -> Typed {
    let each = combine_each(operator, left, right);
    match (operator, each.shape().rows) {
        (BinaryOpData::Equal, 2..) => Typed::call("all", &[each], vector(Scalar::Bool, 1)),
        (BinaryOpData::NonEqual, 2..) => Typed::call("any", &[each], vector(Scalar::Bool, 1)),
        _ => each,
    }
}

/// A binary operator that compares component by component.
pub(super) fn combine_each(operator: &BinaryOpData, left: Typed, right: Typed) -> Typed {
    let (symbol, binding) = symbol(operator);
    let (a, b) = (left.shape(), right.shape());
    let rows = a.rows.max(b.rows);
    if *operator == BinaryOpData::Div && a.columns > 1 && b.rows == 1 {
        return combine(&BinaryOpData::Mult, left, combine(operator, Typed::float(1.0), right));
    }
    let is_shift = matches!(operator, BinaryOpData::LShift | BinaryOpData::RShift);
    let scalar = if is_shift { a.scalar } else { common_scalar([a, b]) };
    let (mut left, mut right) =
        (left.with_scalar(scalar), right.with_scalar(if is_shift { Scalar::Uint } else { scalar }));
    if binding == Binding::Bits {
        (left, right) = (left.splat(rows), right.splat(rows));
    }
    let ty = match (a.columns, b.columns) {
        _ if binding == Binding::Comparison => vector(Scalar::Bool, rows),
        (1, 1) => vector(scalar, rows),
        _ if *operator != BinaryOpData::Mult || b.rows == 1 => Ty::Numeric(a),
        _ if a.rows == 1 => Ty::Numeric(b),
        (1, columns) => vector(scalar, columns),
        (_, columns) => Ty::Numeric(Numeric { columns, ..a }),
    };
    let (on_left, on_right) = match binding {
        Binding::Product => (Binding::Product, Binding::Unary),
        Binding::Sum => (Binding::Sum, Binding::Product),
        Binding::Comparison => (Binding::Sum, Binding::Sum),
        Binding::And | Binding::Or if left.binding == binding => (binding, Binding::Comparison),
        Binding::And | Binding::Or => (Binding::Comparison, Binding::Comparison),
        _ => (Binding::Unary, Binding::Unary),
    };
    Typed { text: format!("{} {symbol} {}", left.within(on_left), right.within(on_right)), ty, binding }
}
