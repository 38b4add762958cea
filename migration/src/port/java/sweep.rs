//! Lists what the source says about lights and shadows, and start-up did not account for.

use std::collections::{BTreeSet, HashSet};

use super::machine::Machine;
use super::syntax::{Syntax, simple_name};
use crate::port::api;
use crate::port::finding::{Finding, Place, Topic};

pub(super) fn sweep(machine: &mut Machine, game_files: &BTreeSet<usize>) {
    let program = machine.program;
    let roots = || game_files.iter().map(|&file| program.files[file].root());
    let is_item_type = |node: Syntax| {
        let text = node.field_text("type").trim_end_matches(['[', ']']);
        match program.resolve(text, node.file) {
            Some(class) => program.engine_bases(class).any(api::is_shadow_base),
            None => program
                .engine_name(text, node.file)
                .is_some_and(|name| name == "Light" || api::is_shadow_base(name)),
        }
    };
    // Variables are matched by name: a file's own, and any file's fields.
    let declarations = |root: Syntax<'_>, kinds: &[&str]| -> Vec<String> {
        let declares_item = |node: &Syntax| {
            let value = node.field("declarator").and_then(|declarator| declarator.field("value"));
            kinds.contains(&node.kind()) && (is_item_type(*node) || value.is_some_and(is_item_type))
        };
        let named = root
            .descendants()
            .filter(declares_item)
            .flat_map(|node| [node.fields("declarator"), vec![node]].concat());
        named.filter_map(|node| node.field("name")).map(|name| name.text().to_owned()).collect()
    };
    let fields: HashSet<_> = roots().flat_map(|root| declarations(root, &["field_declaration"])).collect();

    for root in roots() {
        let kinds =
            ["field_declaration", "local_variable_declaration", "formal_parameter", "enhanced_for_statement"];
        let variables: HashSet<_> = declarations(root, &kinds).into_iter().collect();
        let is_item = |receiver: Syntax| match receiver.field("array").unwrap_or(receiver) {
            access if access.kind() == "field_access" => fields.contains(access.field_text("field")),
            name => variables.contains(name.text()),
        };
        if let Some(error) = root.descendants().find(|node| node.is_syntax_error()) {
            machine.report(
                Topic::Later,
                error,
                "this is not valid Java, so the code around it may have been misread".into(),
            );
        }
        for node in root.descendants() {
            match node.kind() {
                "method_invocation" => list_call(machine, node, &is_item),
                "object_creation_expression" if is_item_type(node) => list_creation(machine, node),
                "object_creation_expression"
                    if matches!(simple_name(node.field_text("type")), "LightControl" | "LightNode") =>
                {
                    let text =
                        format!("`{}` is left out: it moves a light while the game runs", node.excerpt());
                    machine.report(Topic::Later, node, text);
                }
                "string_literal" if node.text().to_lowercase().ends_with(".j3o\"") => {
                    machine.report(Topic::Model, node, format!("`{}` names a .j3o file", node.excerpt()));
                }
                _ => {}
            }
        }
    }
    list_subclasses(machine, game_files);
    for file in (0..program.files.len())
        .filter(|file| !game_files.contains(file) && program.mentions(*file, api::Class::is_shadow))
    {
        let place = Place { file: program.files[file].name.clone(), line: None };
        machine.findings.push(Finding::new(
            Topic::Later,
            place,
            "has shadows, but belongs to another application; choose that with --main",
        ));
    }
}

fn list_call(machine: &mut Machine, call: Syntax, is_item: &impl Fn(Syntax) -> bool) {
    let (name, receiver) = (call.field_text("name"), call.field("object"));
    if machine.accounted.contains(&call.id()) {
        return;
    }
    if name == "setShadowMode" {
        return machine.report(Topic::Scene, call, format!("`{}` belongs in `build_scene`", call.excerpt()));
    }

    // As in `sun.getColor().multLocal(2)`.
    let is_getter_of_item = |inner: Syntax| {
        inner.field_text("name").starts_with("get") && inner.field("object").is_some_and(is_item)
    };
    let changes_item = receiver.is_some_and(|receiver| {
        let is_change = name.starts_with("set") || name.ends_with("Local");
        api::is_setter(name) && is_item(receiver) || is_change && is_getter_of_item(receiver)
    });
    if changes_item || api::is_telling(name) {
        let reason = if machine.reached.contains(&call.id()) {
            "what it acts on could not be told"
        } else {
            "it does not run at start-up"
        };
        machine.report(Topic::Later, call, format!("`{}` is left out: {reason}", call.excerpt()));
    }
}

fn list_creation(machine: &mut Machine, creation: Syntax) {
    if !machine.accounted.contains(&creation.id()) {
        let reason = if machine.reached.contains(&creation.id()) {
            "its class must be ported first"
        } else {
            "it does not run at start-up"
        };
        machine.report(Topic::Later, creation, format!("`{}` is left out: {reason}", creation.excerpt()));
    }
    for member in creation
        .children()
        .into_iter()
        .filter(|child| child.kind() == "class_body")
        .flat_map(Syntax::children)
    {
        let text =
            format!("an anonymous {} has `{}`", simple_name(creation.field_text("type")), signature(member));
        machine.report(Topic::Subclass, member, text);
    }
}

fn signature(member: Syntax) -> String {
    member.field("name").map_or_else(|| member.excerpt(), Syntax::excerpt)
}

fn list_subclasses(machine: &mut Machine, game_files: &BTreeSet<usize>) {
    let program = machine.program;
    for (id, class) in
        program.classes.iter().enumerate().filter(|(_, class)| game_files.contains(&class.syntax.file.index))
    {
        let Some(base) = program.engine_bases(id).find(|name| api::is_shadow_base(name)) else { continue };
        let name = class.name;
        let text = match api::Class::named(base) {
            Some(own) if own.is_shadow() => {
                format!("{name} extends {base}, which stands in for it in src/subclasses.rs")
            }
            Some(_) => format!("{name} extends {base}, which stands in for it"),
            None => format!("{name} extends {base}, so nothing can stand in for it"),
        };
        machine.report(Topic::Subclass, class.syntax, text);
        for &method in class.members.iter().filter(|member| member.kind() == "method_declaration") {
            machine.report(
                Topic::Subclass,
                method,
                format!("the body of `{name}.{}` is to be ported by hand", signature(method)),
            );
        }
    }
}
