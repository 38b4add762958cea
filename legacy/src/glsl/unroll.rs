//! jME3's own `#for` and `#struct` macros, which it expands in each file before anything else.

/// The most text in all the shaders of one definition, with their imports and loops expanded.
pub(crate) const MAX_SOURCE_BYTES: usize = 32 << 20;

/// The deepest nesting of `#for`.
const MAX_LOOP_DEPTH: usize = 8;

/// What each line costs beyond its text, so that empty lines use the budget up too.
const LINE_COST: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct NumberedLine {
    /// In its file, counted from 1.
    pub number: usize,
    pub text: String,
}

/// A line's number, and what is wrong there.
type Failure = (usize, String);

/// Takes what it writes out of `budget`.
pub(super) fn unroll(text: &str, budget: &mut usize) -> Result<Vec<NumberedLine>, Failure> {
    let mut output = Output { lines: Vec::new(), budget };
    for (index, line) in text.lines().enumerate() {
        output.push(index + 1, line.to_owned())?;
    }
    let mut depth = 0;
    while let Some(number) = output.expand_blocks("#for", "#endfor", write_loop)? {
        depth += 1;
        if depth > MAX_LOOP_DEPTH {
            return Err((number, format!("#for nests more than {MAX_LOOP_DEPTH} deep")));
        }
    }
    output.expand_blocks("#struct", "#endstruct", write_struct)?;
    Ok(output.lines)
}

struct Output<'a> {
    lines: Vec<NumberedLine>,
    budget: &'a mut usize,
}

/// Writes a block, given its first line without the keyword, and its body. `None` if that line is malformed.
type WriteBlock = fn(&mut Output, &NumberedLine, &[NumberedLine]) -> Option<Result<(), Failure>>;

impl Output<'_> {
    fn spend(&mut self, number: usize, bytes: usize) -> Result<(), Failure> {
        let too_long =
            || (number, format!("the definition's shaders grow past {} MiB here", MAX_SOURCE_BYTES >> 20));
        *self.budget = self.budget.checked_sub(bytes + LINE_COST).ok_or_else(too_long)?;
        Ok(())
    }

    fn push(&mut self, number: usize, text: String) -> Result<(), Failure> {
        self.spend(number, text.len())?;
        self.lines.push(NumberedLine { number, text });
        Ok(())
    }

    /// Expands the outermost blocks, and returns the line of the last.
    fn expand_blocks(
        &mut self,
        opening: &str,
        closing: &str,
        write: WriteBlock,
    ) -> Result<Option<usize>, Failure> {
        let mut last = None;
        let mut lines = std::mem::take(&mut self.lines).into_iter();
        while let Some(line) = lines.next() {
            let Some(rest) = line.text.trim().strip_prefix(opening) else {
                self.lines.push(line);
                continue;
            };
            let head = NumberedLine { number: line.number, text: rest.trim().to_owned() };
            let mut depth = 1;
            let body: Vec<_> = (lines.by_ref())
                .take_while(|line| {
                    let starts_with = |keyword| i32::from(line.text.trim_start().starts_with(keyword));
                    depth += starts_with(opening) - starts_with(closing);
                    depth > 0
                })
                .collect();
            if depth > 0 {
                return Err((head.number, format!("this {opening} has no {closing}")));
            }
            let form = "the forms are `#for i=0..4 ( $0 )` and `#struct Name extends Other`";
            write(self, &head, &body)
                .ok_or_else(|| (head.number, format!("this {opening} is malformed: {form}")))??;
            last = Some(head.number);
        }
        Ok(last)
    }
}

/// `#for i=0..4 ( before $0 after )` repeats the brackets' content, with the body for `$0` and a number for `$i`.
fn write_loop(
    output: &mut Output,
    head: &NumberedLine,
    body: &[NumberedLine],
) -> Option<Result<(), Failure>> {
    let (name, rest) = head.text.split_once('=')?;
    let (range, template) = rest.strip_suffix(')')?.split_once('(')?;
    let (start, end) = range.split_once("..")?;
    let mut range = start.trim().parse::<u32>().ok()?..end.trim().parse().ok()?;
    let placeholder = format!("${}", name.trim());
    let template = if template.trim().is_empty() { "$0" } else { template };
    Some(range.try_for_each(|index| {
        let mut write = |number, text: &str| {
            output.spend(number, text.len())?;
            output.push(number, text.replace(&placeholder, &index.to_string()))
        };
        for (position, around) in template.split("$0").enumerate() {
            if position > 0 {
                body.iter().try_for_each(|line| write(line.number, &line.text))?;
            }
            write(head.number, around)?;
        }
        Ok(())
    }))
}

/// `#struct B extends A` defines the macro `STRUCT_B` as A's fields and its own, then declares the struct with it.
fn write_struct(
    output: &mut Output,
    head: &NumberedLine,
    body: &[NumberedLine],
) -> Option<Result<(), Failure>> {
    let words: Vec<_> = head.text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let (name, parents) = match words[..] {
        [name] => (name, &[][..]),
        [name, "extends", ref parents @ ..] => (name, parents),
        _ => return None,
    };
    let inherited = parents.iter().map(|parent| format!("STRUCT_{parent}"));
    let own = body.iter().map(|line| line.text.split("//").next().unwrap_or("").to_owned());
    let fields = inherited.chain(own).collect::<Vec<_>>().join(" ");
    let lines = [format!("#define STRUCT_{name} {fields}"), format!("struct {name} {{ STRUCT_{name} }};")];
    Some(lines.into_iter().try_for_each(|text| output.push(head.number, text)))
}
