//! Fills in the files under `templates/`.

use minijinja::{Environment, UndefinedBehavior, syntax::SyntaxConfig, value::Serde};

/// A file under `templates/`, as its name and its text.
macro_rules! template {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $name)))
    };
}
pub(crate) use template;

/// Values are escaped if the template is HTML. For other files they must already be valid there.
pub(crate) fn fill((name, text): (&str, &str), values: impl serde::Serialize) -> String {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    let filled = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()
        .and_then(|syntax| {
            environment.set_syntax(syntax);
            environment.render_named_str(name.trim_end_matches(".jinja"), text, Serde(values))
        });
    filled.unwrap_or_else(|error| panic!("the built-in template {name} is broken: {error:#}"))
}
