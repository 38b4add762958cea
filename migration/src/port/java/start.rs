//! Where a game starts.

use std::collections::BTreeSet;

use super::calls::{Method, parameters};
use super::machine::Machine;
use super::program::{ClassId, Program};
use super::value::{Engine, Value};
use crate::port::PortError;
use crate::port::api;
use crate::port::finding::Topic;
use crate::port::set_up::Action;

/// The application that was asked for, or the only one, or the only one with shadows.
pub(super) fn choose_application(
    program: &Program,
    main: Option<&str>,
) -> Result<Option<ClassId>, PortError> {
    let all: Vec<_> = (0..program.classes.len()).filter(|&class| program.is_application(class)).collect();
    let names = |classes: &[ClassId]| classes.iter().map(|&class| program.full_name(class)).collect();
    if let Some(name) = main {
        let is_named =
            |&class: &ClassId| program.classes[class].name == name || program.full_name(class) == name;
        return match all.iter().copied().filter(is_named).collect::<Vec<_>>()[..] {
            [only] => Ok(Some(only)),
            _ => Err(PortError::NoSuchApplication { name: name.into(), known: names(&all) }),
        };
    }
    let is_extended =
        |class: ClassId| all.iter().any(|&other| program.classes[other].lineage[1..].contains(&class));
    let leaves: Vec<_> = all.iter().copied().filter(|&class| !is_extended(class)).collect();
    let has_shadows = |&class: &ClassId| {
        let is_own =
            |other| !program.is_application(other) || program.classes[class].lineage.contains(&other);
        program
            .files_reached_from(class, is_own)
            .into_iter()
            .any(|file| program.mentions(file, api::Class::is_shadow))
    };
    let shadowed: Vec<_> = leaves.iter().copied().filter(has_shadows).collect();
    match if shadowed.is_empty() { &leaves[..] } else { &shadowed[..] } {
        [] => Ok(None),
        &[only] => Ok(Some(only)),
        several => Err(PortError::SeveralApplications(names(several))),
    }
}

impl<'a> Machine<'a> {
    pub fn start(&mut self, application: Option<ClassId>, game_files: &BTreeSet<usize>) {
        let program = self.program;
        let classes = || {
            (0..program.classes.len())
                .filter(|&class| game_files.contains(&program.classes[class].syntax.file.index))
        };
        if let Some(application) = application {
            self.set_up.application = Some(program.full_name(application));
            self.launch(application, classes());
        }

        // What is left runs at a time that can't be known: a level that a menu starts, or a torch that is lit.
        let mut later = Vec::new();
        for class in classes().filter(|&class| program.is_app_state(class)) {
            let is_started = self
                .states
                .iter()
                .any(|&(object, _)| program.classes[self.instances[object].class].lineage.contains(&class));
            let is_own = |other| !program.is_application(other) && !program.is_app_state(other);
            if !is_started
                && program
                    .files_reached_from(class, is_own)
                    .into_iter()
                    .any(|file| program.mentions(file, |_| true))
            {
                later.push((self.conditions.len(), program.classes[class].syntax));
                self.perhaps(format!("once `{}` is attached", program.classes[class].name), |m| {
                    let (object, first) = (m.some_instance(class), m.states.len());
                    m.states.push((object, m.condition));
                    m.start_states(first);
                });
            }
        }
        // If a level's app state makes shadows, methods that remake them later don't compete with it.
        self.take_sole_source_of_shadows(&std::mem::take(&mut later));
        for class in classes() {
            let methods =
                program.classes[class].members.iter().filter(|member| member.field("parameters").is_some());
            for &method in methods.filter(|method| method.kind() != "record_declaration") {
                let mut creations =
                    method.descendants().filter(|node| node.kind() == "object_creation_expression");
                let makes_item = creations.any(|node| {
                    program
                        .engine_name(node.field_text("type"), node.file)
                        .and_then(api::Class::named)
                        .is_some()
                });
                if makes_item && !self.reached.contains(&method.id()) {
                    later.push((self.conditions.len(), method));
                    let verb = if method.kind() == "constructor_declaration" { "made" } else { "called" };
                    self.perhaps(format!("once `{}` is {verb}", method.field_text("name")), |m| {
                        m.run_alone((class, method))
                    });
                }
            }
        }
        self.take_sole_source_of_shadows(&later);
    }

    fn launch(&mut self, application: ClassId, classes: impl Iterator<Item = ClassId>) {
        let program = self.program;
        let names_it = |&class: &ClassId| {
            program
                .names_in(program.classes[class].syntax.file.index)
                .contains(program.classes[application].name)
        };
        let launchers = std::iter::once(application).chain(classes.filter(names_it));
        if let Some(main) =
            launchers.into_iter().find_map(|class| self.choose(&[class], "main", &[Value::Unknown]))
        {
            self.invoke(main, None, vec![Value::Unknown]);
        }
        // Whatever `main` asks before it starts the game, a game that runs has passed.
        let on_the_way = self.chain(self.application_condition).collect::<Vec<_>>();
        on_the_way.into_iter().for_each(|condition| self.conditions[condition].is_taken = true);
        let object = self.some_instance(application);
        self.application = Value::Instance(object);
        for name in ["initialize", "simpleInitApp"] {
            self.run_hook(object, name, Vec::new());
        }
        self.start_states(0);
    }

    fn run_hook(&mut self, object: usize, name: &str, arguments: Vec<Value>) {
        let lineage = &self.program.classes[self.instances[object].class].lineage;
        if let Some(method) = self.choose(lineage, name, &arguments) {
            self.invoke(method, Some(object), arguments);
        }
    }

    /// Initialises the app states from `first` on, and those that they attach.
    fn start_states(&mut self, first: usize) {
        let mut next = first;
        while let Some(&(object, condition)) = self.states.get(next) {
            next += 1;
            let (manager, application) = (Value::Engine(Engine::StateManager), self.application.clone());
            let outer = std::mem::replace(&mut self.condition, condition);
            self.run_hook(object, "stateAttached", vec![manager.clone()]);
            self.run_hook(object, "initialize", vec![manager, application.clone()]);
            self.run_hook(object, "initialize", vec![application]);
            self.run_hook(object, "onEnable", Vec::new());
            self.condition = outer;
        }
    }

    pub fn only_instance(&self, class: ClassId) -> Option<usize> {
        let is_of_class =
            |&object: &usize| self.program.classes[self.instances[object].class].lineage.contains(&class);
        let mut objects = (0..self.instances.len()).filter(is_of_class);
        objects.next().filter(|_| objects.next().is_none())
    }

    /// The only object of a class, or a new one.
    fn some_instance(&mut self, class: ClassId) -> usize {
        self.only_instance(class).unwrap_or_else(|| {
            let constructor = self.program.classes[class].methods.get("").and_then(|all| all.first());
            let arguments = constructor
                .map(|&constructor| self.arguments_by_type((class, constructor)))
                .unwrap_or_default();
            let object = self.instances.len();
            self.instantiate(class, None, arguments, None);
            object
        })
    }

    /// Runs a method or a constructor whose caller is not known.
    fn run_alone(&mut self, (class, method): Method<'a>) {
        let arguments = self.arguments_by_type((class, method));
        if method.kind() == "constructor_declaration" {
            self.instantiate(class, None, arguments, None);
            return;
        }
        let this = (!method.is_static()).then(|| self.some_instance(class));
        if !self.reached.contains(&method.id()) {
            self.invoke((class, method), this, arguments);
        }
    }

    /// For each parameter, the one thing of its type, if there is just one.
    fn arguments_by_type(&self, (_, method): Method) -> Vec<Value> {
        let by_type = |(_, type_name): (&str, &str)| match type_name {
            "Application" | "SimpleApplication" | "LegacyApplication" => self.application.clone(),
            "AssetManager" => Value::Engine(Engine::Assets),
            "AppStateManager" => Value::Engine(Engine::StateManager),
            _ => {
                let class = self.program.resolve(type_name, method.file);
                class.and_then(|class| self.only_instance(class)).map_or(Value::Unknown, Value::Instance)
            }
        };
        parameters(method).into_iter().map(by_type).collect()
    }

    /// If start-up makes no shadow and just one later piece of code does, that is the game's set-up.
    fn take_sole_source_of_shadows(&mut self, later: &[(usize, super::syntax::Syntax)]) {
        let is_shadow = |item: usize| self.set_up.items[item].class.is_shadow();
        let makers = self
            .recorded
            .iter()
            .filter(|step| matches!(step.action, Action::Create(item) if is_shadow(item)));
        let sources: BTreeSet<_> = makers.map(|step| self.chain(step.condition).last()).collect();
        if let Some(&(condition, code)) =
            later.iter().find(|(condition, _)| sources == BTreeSet::from([Some(*condition)]))
        {
            self.conditions[condition].is_taken = true;
            let text = format!(
                "the game's only shadows are made {}; the port makes them at start-up",
                self.conditions[condition].text
            );
            self.report(Topic::Later, code, text);
        }
    }
}
