//! The directives of GLSL's preprocessor.

use super::{
    constant::evaluate,
    expand::Macros,
    fault::{Fault, Line},
    parse::parse_expression,
    token::{Kind, Token, tokenize},
};

struct Conditional {
    line: Line,
    is_active: bool,
    /// A branch has been taken, or the whole conditional is being skipped.
    is_settled: bool,
}

/// The tokens that the compiler would see. `macros` starts empty, and is left as the last line leaves it.
pub(super) fn preprocess<'a>(
    macros: &mut Macros,
    defines: &[(String, String)],
    lines: impl IntoIterator<Item = (Line, &'a str)>,
) -> Result<Vec<Token>, Fault> {
    for (name, value) in defines {
        if let [name, value @ ..] = &tokenize([(None, format!("{name} {value}").as_str())]).concat()[..] {
            macros.define(name, value)?;
        }
    }

    let (mut output, mut unexpanded) = (Vec::new(), Vec::new());
    let mut conditionals: Vec<Conditional> = Vec::new();
    for tokens in tokenize(lines) {
        let is_active = conditionals.last().is_none_or(|conditional| conditional.is_active);
        let line = tokens[0].line;
        let (directive, operands) = match &tokens[..] {
            [hash, directive, operands @ ..] if hash.kind == Kind::HASH => {
                (directive.text.as_str(), operands)
            }
            [hash] if hash.kind == Kind::HASH => continue,
            _ => {
                unexpanded.extend(tokens.into_iter().filter(|_| is_active));
                continue;
            }
        };
        let name = || {
            let name = operands.first().filter(|name| name.is_word());
            name.ok_or_else(|| Fault::invalid(line, format!("#{directive} needs a name")))
        };
        let unopened = || Fault::invalid(line, format!("this #{directive} has no #if"));
        match directive {
            "if" | "ifdef" | "ifndef" => {
                let holds = is_active
                    && match directive {
                        "if" => condition_holds(macros, line, operands)?,
                        _ => macros.is_defined(&name()?.text) == (directive == "ifdef"),
                    };
                conditionals.push(Conditional { line, is_active: holds, is_settled: holds || !is_active });
            }
            "elif" | "else" => {
                let open = conditionals.last_mut().ok_or_else(unopened)?;
                open.is_active =
                    !open.is_settled && (directive == "else" || condition_holds(macros, line, operands)?);
                open.is_settled |= open.is_active;
            }
            "endif" => _ = conditionals.pop().ok_or_else(unopened)?,
            _ if !is_active => {}
            "define" | "undef" => {
                output.extend(macros.expand(std::mem::take(&mut unexpanded))?);
                match directive {
                    "define" => macros.define(name()?, &operands[1..])?,
                    _ => macros.undefine(&name()?.text),
                }
            }
            "error" => return Err(Fault::invalid(line, "the shader stops itself with #error")),
            // The version comes from the definition, and GLSL 4.50 has what the usual extensions added.
            "version" | "extension" | "pragma" | "line" => {}
            _ => return Err(Fault::invalid(line, format!("#{directive} is not a directive"))),
        }
    }
    if let Some(open) = conditionals.last() {
        return Err(Fault::invalid(open.line, "this conditional has no #endif"));
    }
    output.extend(macros.expand(unexpanded)?);
    Ok(output)
}

fn condition_holds(macros: &mut Macros, line: Line, mut operands: &[Token]) -> Result<bool, Fault> {
    let number = |token: &Token, is_one: bool| token.with_text(Kind::DIGITS, if is_one { "1" } else { "0" });
    let mut tokens = Vec::new();
    while let [token, rest @ ..] = operands {
        let tested = match rest {
            _ if token.text != "defined" => None,
            [name, rest @ ..] if name.is_word() => Some((name, rest)),
            [open, name, close, rest @ ..] if (open.kind, close.kind) == (Kind::LPAREN, Kind::RPAREN) => {
                Some((name, rest))
            }
            _ => return Err(Fault::invalid(line, "`defined` needs a name")),
        };
        tokens.push(
            tested.map_or_else(|| token.clone(), |(name, _)| number(token, macros.is_defined(&name.text))),
        );
        operands = tested.map_or(rest, |(_, rest)| rest);
    }
    let tokens: Vec<_> = macros
        .expand(tokens)?
        .into_iter()
        .map(|own| if own.is_word() { number(&own, false) } else { own })
        .collect();
    let value = parse_expression(tokens).and_then(|expression| evaluate(&expression, &|_| None));
    Ok(value.ok_or_else(|| Fault::invalid(line, "the condition must be an expression of whole numbers"))?
        != 0)
}
