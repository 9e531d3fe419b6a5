//! Lists the Godot addon's files, and compiles the library that is preloaded into Godot on Linux.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let entry = |path: PathBuf| {
        let name = path.file_name().expect("it is a file");
        format!("({name:?}, include_bytes!({path:?})),")
    };
    let addon: String = files("godot/addons/playproof", "gd").into_iter().map(entry).collect();
    fs::write(out.join("addon.rs"), format!("&[{addon}]")).expect("OUT_DIR is writable");

    let library = out.join("libplayproof.so");
    let target = |part: &str| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if (target("OS"), target("ENV")) != ("linux".into(), "gnu".into()) {
        return fs::write(library, "").expect("OUT_DIR is writable");
    }
    let mut compiler = cc::Build::new().opt_level(2).debug(false).get_compiler().to_command();
    compiler.args(["-shared", "-fvisibility=hidden", "-U_FORTIFY_SOURCE", "-o"]).arg(library);
    let status = compiler.args(files("godot/native", "c")).args(["-pthread", "-ldl"]).status();
    assert!(status.is_ok_and(|it| it.success()), "can't compile godot/native");
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={folder}");
    let folder = env::current_dir().expect("Cargo starts it in the crate").join(folder);
    let entries = fs::read_dir(folder).expect("the folder is part of the crate").flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    paths
}
