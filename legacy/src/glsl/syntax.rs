//! Small ways to read, build and print `glsl-lang`'s syntax tree.

use std::fmt;

use glsl_lang::{
    ast::{self, ExprData, FunIdentifierData, SmolStr, StorageQualifierData, TypeQualifierSpecData},
    transpiler::glsl::FormattingState,
    visitor::{Host, Visit, Visitor},
};

/// The text of a node, by one of `glsl-lang`'s `show_` functions.
pub(super) fn text_of<T>(
    node: &T,
    show: impl FnOnce(&mut String, &T, &mut FormattingState) -> fmt::Result,
) -> String {
    let mut text = String::new();
    show(&mut text, node, &mut FormattingState::default()).expect("a string takes any text");
    text
}

pub(super) fn variable(name: &str) -> ast::Expr {
    ExprData::variable(name).into()
}

pub(super) fn call(name: &str, arguments: Vec<ast::Expr>) -> ast::Expr {
    ExprData::FunCall(FunIdentifierData::ident(name).into(), arguments).into()
}

/// `None` for a constructor or a method.
pub(super) fn callee_name(callee: &ast::FunIdentifier) -> Option<&str> {
    callee.as_ident().map(|name| name.as_str())
}

/// The variable that an assignment to `target` would change.
pub(super) fn assigned_variable(target: &ast::Expr) -> Option<&SmolStr> {
    match &target.content {
        ExprData::Variable(name) => Some(&name.0),
        ExprData::Bracket(whole, _) | ExprData::Dot(whole, _) => assigned_variable(whole),
        _ => None,
    }
}

pub(super) fn parameter_type(parameter: &ast::FunctionParameterDeclaration) -> &ast::TypeSpecifier {
    match &parameter.content {
        ast::FunctionParameterDeclarationData::Named(_, declarator) => &declarator.ty,
        ast::FunctionParameterDeclarationData::Unnamed(_, specifier) => specifier,
    }
}

pub(super) fn qualifiers(
    qualifier: Option<&ast::TypeQualifier>,
) -> impl Iterator<Item = &TypeQualifierSpecData> {
    qualifier.into_iter().flat_map(|qualifier| &qualifier.qualifiers).map(|own| &own.content)
}

pub(super) fn has_storage(qualifier: Option<&ast::TypeQualifier>, storage: &StorageQualifierData) -> bool {
    qualifiers(qualifier)
        .any(|own| matches!(own, TypeQualifierSpecData::Storage(own) if own.content == *storage))
}

pub(super) fn is_output(qualifier: Option<&ast::TypeQualifier>) -> bool {
    has_storage(qualifier, &StorageQualifierData::Out) || has_storage(qualifier, &StorageQualifierData::InOut)
}

/// Calls `inspect` with each expression under `node`, outermost first. It says whether to go into that one.
pub(super) fn each_expression(node: &impl Host, inspect: impl FnMut(&ast::Expr) -> Visit) {
    struct Expressions<F>(F);
    impl<F: FnMut(&ast::Expr) -> Visit> Visitor for Expressions<F> {
        fn visit_expr(&mut self, expression: &ast::Expr) -> Visit {
            self.0(expression)
        }
    }
    node.visit(&mut Expressions(inspect));
}

/// Each variable and function that the expressions under `node` name.
pub(super) fn mentioned_names(node: &impl Host) -> Vec<SmolStr> {
    let mut names = Vec::new();
    each_expression(node, |expression| {
        if let ExprData::Variable(name) = &expression.content {
            names.push(name.0.clone());
        }
        Visit::Children
    });
    names
}
