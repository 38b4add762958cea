//! The state of a start-up that is run on paper: memory, open conditions, and what has been recorded.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::program::{ClassId, Program};
use super::syntax::{Syntax, SyntaxId};
use super::value::{Slot, Value};
use crate::port::finding::{Finding, Place, Topic};
use crate::port::set_up::{Action, SetUp, Step};

/// The statements and expressions that are run in all. What is left then is listed as not reached.
const MOST_WORK: usize = 2_000_000;
/// How deep calls, statements and expressions may nest.
const DEEPEST: usize = 160;

pub(super) struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub set_up: SetUp,
    pub findings: Vec<Finding>,
    /// Each value, with the type of its variable.
    memory: Vec<(Value, &'a str)>,
    pub instances: Vec<Instance<'a>>,
    pub statics: HashMap<ClassId, HashMap<&'a str, Slot>>,
    pub application: Value,
    /// The condition under which the application was made.
    pub application_condition: Option<usize>,
    /// App states, and the condition under which each was attached.
    pub states: Vec<(usize, Option<usize>)>,
    pub conditions: Vec<Condition>,
    /// The innermost condition that is open.
    pub condition: Option<usize>,
    /// For each open condition: the first slot that was made under it, and the older slots' earlier values.
    journals: Vec<(Slot, Writes)>,
    pub recorded: Vec<Recorded>,
    /// The condition under which each item was made.
    pub item_conditions: Vec<Option<usize>>,
    /// Calls and creations that were followed, carried over or listed.
    pub accounted: HashSet<SyntaxId>,
    /// Calls, creations and methods that were run.
    pub reached: HashSet<SyntaxId>,
    pub running: Vec<SyntaxId>,
    pub work: usize,
    /// The work that had been done when the outermost open loop began.
    pub loop_start: Option<usize>,
    depth: usize,
    has_stopped: bool,
}

pub(super) type Writes = BTreeMap<Slot, Value>;

/// Something that can't be known without running the game.
pub(super) struct Condition {
    /// Follows "runs only".
    pub text: String,
    pub outer: Option<usize>,
    /// Whether what depends on it is carried over all the same.
    pub is_taken: bool,
}

pub(super) struct Recorded {
    pub action: Action,
    pub place: Place,
    pub excerpt: String,
    pub condition: Option<usize>,
}

pub(super) struct Instance<'a> {
    pub class: ClassId,
    pub fields: HashMap<&'a str, Slot>,
    /// The object that an inner class's object belongs to.
    pub outer: Option<usize>,
    /// The item that it is, if its class extends one of the engine's.
    pub item: Option<usize>,
    /// An enumeration constant's name and number.
    pub constant: Option<(&'a str, usize)>,
}

/// A method that is being run.
pub(super) struct Frame<'a> {
    pub class: ClassId,
    pub this: Option<usize>,
    pub locals: Vec<(&'a str, Slot)>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self {
            program,
            set_up: SetUp::default(),
            findings: Vec::new(),
            memory: Vec::new(),
            instances: Vec::new(),
            statics: HashMap::new(),
            application: Value::Engine(super::value::Engine::Application),
            application_condition: None,
            states: Vec::new(),
            conditions: Vec::new(),
            condition: None,
            journals: Vec::new(),
            recorded: Vec::new(),
            item_conditions: Vec::new(),
            accounted: HashSet::new(),
            reached: HashSet::new(),
            running: Vec::new(),
            work: 0,
            loop_start: None,
            depth: 0,
            has_stopped: false,
        }
    }

    /// Does a unit of work, unless a limit has been met. Nothing is recorded after that, since values may be stale.
    pub fn nested<T>(&mut self, at: Syntax, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.has_stopped {
            return None;
        }
        if self.depth >= DEEPEST || self.work >= MOST_WORK {
            let limit = format!("{MOST_WORK} steps or {DEEPEST} levels");
            self.report(
                Topic::Later,
                at,
                format!("start-up was followed only this far, since it passes {limit}"),
            );
            self.has_stopped = true;
            return None;
        }
        self.work += 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    pub fn allocate(&mut self, value: Value, type_name: &'a str) -> Slot {
        self.memory.push((value.converted(type_name), type_name));
        self.memory.len() - 1
    }

    pub fn load(&self, slot: Slot) -> Value {
        self.memory[slot].0.clone()
    }

    pub fn store(&mut self, slot: Slot, value: Value) {
        let (own, type_name) = &mut self.memory[slot];
        let earlier = std::mem::replace(own, value.converted(type_name));
        if let Some((_, journal)) = self.journals.last_mut().filter(|(first_new, _)| slot < *first_new) {
            journal.entry(slot).or_insert(earlier);
        }
    }

    /// Runs code under a condition, and then undoes its writes and gives them back.
    pub fn tentatively<T>(&mut self, condition: String, work: impl FnOnce(&mut Self) -> T) -> (T, Writes) {
        self.conditions.push(Condition { text: condition, outer: self.condition, is_taken: false });
        let outer = self.condition.replace(self.conditions.len() - 1);
        self.journals.push((self.memory.len(), Writes::new()));
        let result = work(self);
        self.condition = outer;
        let mut writes = self.journals.pop().map(|(_, journal)| journal).unwrap_or_default();
        for (&slot, value) in &mut writes {
            std::mem::swap(&mut self.memory[slot].0, value);
        }
        (result, writes)
    }

    /// Keeps what all the ways through a branch agree on.
    pub fn merge(&mut self, ways: &[Writes]) {
        let slots: std::collections::BTreeSet<_> = ways.iter().flat_map(Writes::keys).copied().collect();
        for slot in slots {
            let merged =
                common(ways.iter().map(|way| way.get(&slot).cloned().unwrap_or_else(|| self.load(slot))));
            self.store(slot, merged);
        }
    }

    /// Runs code whose result is the same whenever it runs, as a class's initialisers.
    pub fn unconditionally(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = (self.condition.take(), std::mem::take(&mut self.journals));
        work(self);
        (self.condition, self.journals) = outer;
    }

    /// Runs code that may or may not run.
    pub fn perhaps<T>(&mut self, condition: String, work: impl FnOnce(&mut Self) -> T) -> T {
        let (result, writes) = self.tentatively(condition, work);
        self.merge(&[writes, Writes::new()]);
        result
    }

    pub fn record(&mut self, action: Action, at: Syntax) {
        if self.has_stopped && !matches!(action, Action::Create(_)) {
            return;
        }
        self.accounted.insert(at.id());
        self.recorded.push(Recorded {
            action,
            place: at.place(),
            excerpt: at.excerpt(),
            condition: self.condition,
        });
    }

    pub fn report(&mut self, topic: Topic, at: Syntax, text: String) {
        self.accounted.insert(at.id());
        self.findings.push(Finding::new(topic, at.place(), text));
    }

    /// A condition, and those around it.
    pub fn chain(&self, innermost: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(innermost, |&condition| self.conditions[condition].outer)
    }

    /// The conditions that keep a step from being in force. To make an item and set it up changes no picture, so
    /// the conditions that it was made under count only when it is attached.
    fn obstacles(&self, step: &Recorded) -> Vec<usize> {
        let of_item = |item: usize| self.chain(self.item_conditions[item]);
        let own = self.chain(step.condition);
        let mut obstacles: Vec<_> = match step.action {
            Action::Create(_) => Vec::new(),
            Action::Set(item, ..) => {
                own.filter(|&condition| !of_item(item).any(|c| c == condition)).collect()
            }
            ref other => own.chain(other.attached().into_iter().flat_map(of_item)).collect(),
        };
        obstacles.retain(|&condition| !self.conditions[condition].is_taken);
        obstacles.sort_unstable();
        obstacles.dedup();
        obstacles
    }

    pub fn finish(mut self) -> (SetUp, Vec<Finding>) {
        for step in std::mem::take(&mut self.recorded) {
            let texts: Vec<_> =
                self.obstacles(&step).iter().map(|&c| self.conditions[c].text.as_str()).collect();
            let only_if = (!texts.is_empty()).then(|| texts.join(", and "));
            if let Some(condition) = &only_if {
                let text = format!("`{}` is not in force: it runs only {condition}", step.excerpt);
                self.findings.push(Finding::new(Topic::Later, step.place.clone(), text));
            }
            self.set_up.push(Step { action: step.action, place: step.place, only_if });
        }
        (self.set_up, self.findings)
    }
}

/// The value that alternatives share. An object counts over `null`: whatever uses it can only mean that object, and
/// an item carries its own condition with it.
pub(super) fn common(values: impl Iterator<Item = Value>) -> Value {
    let merge = |a: Value, b: Value| match (a, b) {
        (a, b) if a == b => a,
        (Value::Null, object @ (Value::Item(_) | Value::Instance(_) | Value::Engine(_)))
        | (object @ (Value::Item(_) | Value::Instance(_) | Value::Engine(_)), Value::Null) => object,
        _ => Value::Unknown,
    };
    values.reduce(merge).unwrap_or(Value::Unknown)
}
