//! From rewritten GLSL to SPIR-V, by glslang.

use std::sync::{Mutex, PoisonError};

use glslang::{Compiler, CompilerOptions, ShaderInput, ShaderSource, ShaderStage, error::GlslangError};

use super::{Stage, fault::Fault, isolate::isolated, print::Listing, words::MATERIAL_MAIN};

/// Whether glslang has built each stage's table of built-ins.
///
/// It is held during every call, so that no other thread has one of glslang's own locks when the process forks.
static IS_WARM: Mutex<[bool; 2]> = Mutex::new([false; 2]);

pub(super) fn compile(stage: Stage, listing: &Listing) -> Result<Vec<u8>, Fault> {
    let mut is_warm = IS_WARM.lock().unwrap_or_else(PoisonError::into_inner);
    if !std::mem::replace(&mut is_warm[stage as usize], true) {
        // The table takes longer than most shaders. Built here, it is inherited by every isolated call.
        let _ = run_glslang(stage, include_str!("../../shaders/glsl/empty.glsl"));
    }
    match isolated(|| run_glslang(stage, &listing.text)) {
        Ok(compiled) => compiled.map_err(|log| first_error(&log, listing)),
        Err(cause) => Err(Fault::invalid(None, format!("the GLSL compiler failed on this shader: {cause}"))),
    }
}

/// SPIR-V, or glslang's log.
fn run_glslang(stage: Stage, text: &str) -> Result<Vec<u8>, String> {
    let compiler = Compiler::acquire().ok_or("glslang could not start")?;
    let stage = if stage == Stage::Vertex { ShaderStage::Vertex } else { ShaderStage::Fragment };
    let source = ShaderSource::from(text);
    let input =
        ShaderInput::new(&source, stage, &CompilerOptions::default(), None::<&[(&str, Option<&str>)]>, None);
    match input.and_then(|input| glslang::Shader::new(compiler, input).parse()?.compile()) {
        Ok(words) => Ok(words.into_iter().flat_map(u32::to_le_bytes).collect()),
        Err(
            GlslangError::ParseError(own) | GlslangError::PreprocessError(own) | GlslangError::LinkError(own),
        ) => Err(own.log),
        Err(other) => Err(other.to_string()),
    }
}

/// Later errors mostly follow from the first, which reads `ERROR: 0:12: 'name' : what is wrong`.
fn first_error(log: &str, listing: &Listing) -> Fault {
    let report = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
    let located = report.strip_prefix("0:").and_then(|rest| {
        let (number, message) = rest.split_once(':')?;
        Some((*listing.lines.get(number.parse::<usize>().ok()?.checked_sub(1)?)?, message))
    });
    let (line, message) = located.unwrap_or((None, log));
    let words: Vec<_> = message.split_whitespace().collect();
    Fault::invalid(line, words.join(" ").trim_start_matches("'' : ").replace(MATERIAL_MAIN, "main"))
}
