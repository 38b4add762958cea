//! `bind MODULE.wasm FOLDER` does what `wasm-bindgen --target web` does. It is built from this workspace's lock
//! file, so its version is always the one that the module needs.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bind MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.generate(folder)?)
}
