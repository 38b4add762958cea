//! Java files, parsed by tree-sitter.

use crate::port::finding::{Place, one_line};

pub(in crate::port) struct SourceFile {
    pub(super) index: usize,
    pub(super) name: String,
    text: String,
    tree: tree_sitter::Tree,
}

impl SourceFile {
    /// `index` is the file's place in the list that it will be read with.
    pub fn parse(index: usize, name: String, bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
        let tree =
            parser.parse(&text, None).expect("a parser with a language and no time limit gives a tree");
        Self { index, name, text, tree }
    }

    pub(super) fn root(&self) -> Syntax<'_> {
        Syntax { node: self.tree.root_node(), file: self }
    }
}

/// A node, with the file that has its text.
#[derive(Clone, Copy)]
pub(super) struct Syntax<'a> {
    node: tree_sitter::Node<'a>,
    pub file: &'a SourceFile,
}

/// Tells the nodes of all files apart.
pub(super) type SyntaxId = usize;

impl<'a> Syntax<'a> {
    fn with(self, node: tree_sitter::Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn id(self) -> SyntaxId {
        self.node.id()
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        self.file.text.get(self.node.byte_range()).unwrap_or_default()
    }

    /// Its text, short enough for a report.
    pub fn excerpt(self) -> String {
        const LONGEST: usize = 90;
        let text = one_line(&self.text().chars().take(4 * LONGEST).collect::<String>());
        if text.chars().count() > LONGEST {
            text.chars().take(LONGEST).chain(['…']).collect()
        } else {
            text
        }
    }

    pub fn place(self) -> Place {
        Place { file: self.file.name.clone(), line: Some(self.node.start_position().row + 1) }
    }

    pub fn is_syntax_error(self) -> bool {
        self.node.is_error() || self.node.is_missing()
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.with(node))
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.with(node))
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        self.node.children_by_field_name(name, &mut self.node.walk()).map(|node| self.with(node)).collect()
    }

    /// A field's text, or nothing.
    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    /// Its named children, without comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        self.node
            .named_children(&mut cursor)
            .filter(|node| !node.is_extra())
            .map(|node| self.with(node))
            .collect()
    }

    /// The children of a field.
    pub fn list(self, name: &str) -> Vec<Self> {
        self.field(name).map(Self::children).unwrap_or_default()
    }

    /// It and everything under it, in source order and without recursion.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut cursor = Some(self.node.walk());
        std::iter::from_fn(move || {
            let walker = cursor.as_mut()?;
            let node = walker.node();
            if !walker.goto_first_child() {
                while !walker.goto_next_sibling() {
                    if !walker.goto_parent() {
                        cursor = None;
                        break;
                    }
                }
            }
            Some(self.with(node))
        })
    }

    pub fn is_static(self) -> bool {
        let modifiers =
            self.node.named_child(0).map(|node| self.with(node)).filter(|first| first.kind() == "modifiers");
        self.kind() == "constant_declaration"
            || modifiers.is_some_and(|m| m.descendants().any(|word| word.kind() == "static"))
    }
}

/// A type's name without its package, outer class or type arguments.
pub(super) fn simple_name(type_text: &str) -> &str {
    let raw = type_text.split('<').next().unwrap_or_default();
    raw.rsplit('.').next().unwrap_or_default().trim()
}
