//! An index of the project's own classes.

use std::collections::{BTreeSet, HashMap};

use super::syntax::{SourceFile, Syntax, simple_name};
use crate::port::api;

/// An index into [`Program::classes`].
pub(super) type ClassId = usize;

pub(super) struct Class<'a> {
    pub name: &'a str,
    pub syntax: Syntax<'a>,
    pub members: Vec<Syntax<'a>>,
    pub outer: Option<ClassId>,
    /// The types that it extends and implements, as written. A superclass comes first.
    pub supertypes: Vec<&'a str>,
    /// It, and then its supertypes within the project, superclasses first.
    pub lineage: Vec<ClassId>,
    /// Its methods by name, and its constructors under the empty name.
    pub methods: HashMap<&'a str, Vec<Syntax<'a>>>,
}

#[derive(Default)]
struct Header<'a> {
    package: &'a str,
    /// Dotted names, each ending in a class, a static member or `*`.
    imports: Vec<String>,
    /// Every name that occurs in the file.
    names: BTreeSet<&'a str>,
}

pub(super) struct Program<'a> {
    pub files: &'a [SourceFile],
    pub classes: Vec<Class<'a>>,
    headers: Vec<Header<'a>>,
    by_name: HashMap<&'a str, Vec<ClassId>>,
}

/// Deeper inheritance than this is a cycle.
const LONGEST_LINEAGE: usize = 64;

impl<'a> Program<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut program = Self { files, classes: Vec::new(), headers: Vec::new(), by_name: HashMap::new() };
        for file in files {
            program.add_file(file.root());
        }
        for id in 0..program.classes.len() {
            let (mut lineage, mut pending) = (Vec::new(), vec![id]);
            while let Some(next) = pending.pop().filter(|_| lineage.len() < LONGEST_LINEAGE) {
                if !lineage.contains(&next) {
                    lineage.push(next);
                    let class = &program.classes[next];
                    pending.extend(
                        class
                            .supertypes
                            .iter()
                            .rev()
                            .filter_map(|name| program.resolve(name, class.syntax.file)),
                    );
                }
            }
            program.classes[id].lineage = lineage;
        }
        program
    }

    fn add_file(&mut self, root: Syntax<'a>) {
        let is_name = |node: &Syntax| matches!(node.kind(), "identifier" | "type_identifier");
        let mut header = Header {
            names: root.descendants().filter(is_name).map(Syntax::text).collect(),
            ..Header::default()
        };
        for node in root.children() {
            let parts = || node.children().into_iter().map(Syntax::text);
            match node.kind() {
                "package_declaration" => header.package = parts().next_back().unwrap_or_default(),
                "import_declaration" => header.imports.push(parts().collect::<Vec<_>>().join(".")),
                _ => {}
            }
        }
        self.headers.push(header);

        let mut pending: Vec<_> = root.children().into_iter().rev().map(|node| (node, None)).collect();
        while let Some((syntax, outer)) = pending.pop() {
            if matches!(
                syntax.kind(),
                "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration"
            ) {
                let id = self.classes.len();
                self.classes.push(Class::new(syntax, outer));
                self.by_name.entry(self.classes[id].name).or_default().push(id);
                pending.extend(self.classes[id].members.iter().rev().map(|&member| (member, Some(id))));
            }
        }
    }

    pub fn full_name(&self, class: ClassId) -> String {
        let Class { name, syntax, .. } = self.classes[class];
        let package = self.headers[syntax.file.index].package;
        if package.is_empty() { name.into() } else { format!("{package}.{name}") }
    }

    fn import_of(&self, name: &str, file: &SourceFile) -> Option<&str> {
        self.headers[file.index].imports.iter().map(String::as_str).find(|import| simple_name(import) == name)
    }

    /// The project's class that a type means in a file.
    pub fn resolve(&self, type_text: &str, file: &SourceFile) -> Option<ClassId> {
        let name = simple_name(type_text);
        let candidates = || self.by_name.get(name).into_iter().flatten().copied();
        let file_of = |class: ClassId| self.classes[class].syntax.file.index;
        let package_of = |class| self.headers[file_of(class)].package;
        // Whether a dotted name leads to the class through its package, and perhaps an outer class.
        let leads_to = |path: &str, class| {
            let rest = path.strip_prefix(package_of(class)).map(|rest| rest.trim_start_matches('.'));
            rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase) || rest == name)
        };
        if type_text.contains('.') && type_text.starts_with(char::is_lowercase) {
            return candidates().find(|&class| leads_to(type_text, class));
        }
        if let Some(class) = candidates().find(|&class| file_of(class) == file.index) {
            return Some(class);
        }
        if let Some(import) = self.import_of(name, file) {
            return candidates().find(|&class| leads_to(import, class));
        }
        let header = &self.headers[file.index];
        let is_in_reach = |&class: &ClassId| {
            self.classes[class].outer.is_some()
                || header.imports.iter().any(|i| i.ends_with('*') && leads_to(i, class))
        };
        candidates()
            .find(|&class| package_of(class) == header.package)
            .or_else(|| candidates().find(is_in_reach))
    }

    /// The name of a type, if in this file it can be jMonkeyEngine's.
    pub fn engine_name<'t>(&self, type_text: &'t str, file: &SourceFile) -> Option<&'t str> {
        let name = simple_name(type_text);
        let is_qualified = type_text.contains('.') && type_text.starts_with(char::is_lowercase);
        let path = if is_qualified { Some(type_text) } else { self.import_of(name, file) };
        (path.is_none_or(|path| path.starts_with("com.jme3.")) && self.resolve(type_text, file).is_none())
            .then_some(name)
    }

    /// The types that a file imports a static member of this name from, or may through `*`.
    pub fn static_imports(&self, member: &str, file: &SourceFile) -> impl Iterator<Item = &str> {
        let imports = self.headers[file.index].imports.iter().filter_map(|import| import.rsplit_once('.'));
        let matching = imports.filter(move |(_, last)| *last == "*" || *last == member);
        matching.map(|(owner, _)| owner).filter(|owner| simple_name(owner).starts_with(char::is_uppercase))
    }

    /// The names of a class's supertypes outside the project.
    pub fn engine_bases(&self, class: ClassId) -> impl Iterator<Item = &'a str> {
        self.classes[class].lineage.iter().flat_map(move |&id| {
            let class = &self.classes[id];
            class.supertypes.iter().filter_map(move |name| self.engine_name(name, class.syntax.file))
        })
    }

    pub fn is_application(&self, class: ClassId) -> bool {
        self.engine_bases(class)
            .any(|name| matches!(name, "SimpleApplication" | "LegacyApplication" | "Application"))
    }

    pub fn is_app_state(&self, class: ClassId) -> bool {
        self.engine_bases(class).any(|name| name.ends_with("AppState"))
    }

    /// Whether a file names a class for which `is_wanted` holds.
    pub fn mentions(&self, file: usize, is_wanted: impl Fn(&api::Class) -> bool) -> bool {
        self.headers[file].names.iter().filter_map(|name| api::Class::named(name)).any(is_wanted)
    }

    pub fn names_in(&self, file: usize) -> &BTreeSet<&'a str> {
        &self.headers[file].names
    }

    /// The files that a class leads to by name.
    pub fn files_reached_from(&self, class: ClassId, may_enter: impl Fn(ClassId) -> bool) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![self.classes[class].syntax.file.index]);
        while let Some(file) = pending.pop() {
            if reached.insert(file) {
                let named = self.headers[file].names.iter().filter(|name| self.by_name.contains_key(*name));
                let classes = named
                    .filter_map(|name| self.resolve(name, &self.files[file]))
                    .filter(|&class| may_enter(class));
                pending.extend(classes.map(|class| self.classes[class].syntax.file.index));
            }
        }
        reached
    }

    /// The files of one game: all but those that only the project's other applications lead to.
    pub fn files_of(&self, application: Option<ClassId>) -> BTreeSet<usize> {
        let all = 0..self.files.len();
        let Some(application) = application else { return all.collect() };
        let is_other = |class: ClassId| {
            self.is_application(class) && !self.classes[application].lineage.contains(&class)
        };
        let own = self.files_reached_from(application, |class| !is_other(class));
        let others = (0..self.classes.len()).filter(|&class| is_other(class));
        let theirs: BTreeSet<_> = others.flat_map(|other| self.files_reached_from(other, |_| true)).collect();
        all.filter(|file| own.contains(file) || !theirs.contains(file)).collect()
    }
}

impl<'a> Class<'a> {
    fn new(syntax: Syntax<'a>, outer: Option<ClassId>) -> Self {
        let flatten = |member: Syntax<'a>| {
            if member.kind() == "enum_body_declarations" { member.children() } else { vec![member] }
        };
        let members: Vec<_> = syntax.list("body").into_iter().flat_map(flatten).collect();
        let interfaces = syntax.list("interfaces").into_iter().flat_map(Syntax::children);
        let mut methods = HashMap::<_, Vec<_>>::new();
        for &member in &members {
            match member.kind() {
                "method_declaration" => methods.entry(member.field_text("name")).or_default().push(member),
                "constructor_declaration" => methods.entry("").or_default().push(member),
                _ => {}
            }
        }
        Self {
            name: syntax.field_text("name"),
            supertypes: syntax.list("superclass").into_iter().chain(interfaces).map(Syntax::text).collect(),
            lineage: Vec::new(),
            syntax,
            members,
            outer,
            methods,
        }
    }
}
