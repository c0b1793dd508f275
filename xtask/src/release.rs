//! The archive of a release.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use xshell::{Shell, cmd};

use crate::{Result, build_cli, dist};

/// Each shell, and the name under which it looks for a command's completions.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "orrery.bash"),
    ("zsh", "_orrery"),
    ("fish", "orrery.fish"),
    ("powershell", "_orrery.ps1"),
];

pub fn pack(shell: &Shell) -> Result {
    build_cli(shell)?;
    dist(shell)?;
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    let name = format!("orrery-{}-{host}", env!("CARGO_PKG_VERSION"));
    let folder = shell.current_dir().join("target").join(&name);
    shell.remove_path(&folder)?;

    let program = format!("target/release/orrery{EXE_SUFFIX}");
    shell.copy_file(&program, shell.create_dir(folder.join("bin"))?)?;
    for (dialect, file) in COMPLETIONS {
        let script = cmd!(shell, "./{program} completions {dialect}").read()?;
        shell.write_file(folder.join("completions").join(file), script + "\n")?;
    }
    shell.copy_file("README.md", &folder)?;
    for (from, to) in [("dist", "site"), ("docs", "docs"), ("static/examples", "examples")] {
        copy_folder(shell, Path::new(from), &folder.join(to))?;
    }

    cmd!(shell, "tar -czf target/{name}.tar.gz -C target {name}").run()?;
    println!("target/{name}.tar.gz");
    Ok(())
}

fn copy_folder(shell: &Shell, from: &Path, to: &Path) -> Result {
    shell.create_dir(to)?;
    for path in shell.read_dir(from)? {
        let copy = to.join(path.file_name().unwrap_or_default());
        if path.is_dir() {
            copy_folder(shell, &path, &copy)?
        } else {
            shell.copy_file(&path, copy)?
        }
    }
    Ok(())
}
