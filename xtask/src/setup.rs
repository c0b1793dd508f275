//! Installs what is missing. A tool that is already on the path at the right version is used.

use xshell::{Shell, cmd};

use crate::Result;

pub const WASM: &str = "wasm32-unknown-unknown";
const NODE: u32 = 20;
const TRUNK: &str = "0.21.14";
const BINARYEN: u32 = 121;

pub fn extend_path(shell: &Shell) -> Result {
    let ours = [".tools/bin", ".tools/conda/bin", ".tools/node_modules/.bin"];
    let ours = ours.map(|folder| shell.current_dir().join(folder));
    let theirs = shell.var_os("PATH").unwrap_or_default();
    shell.set_var(
        "PATH",
        std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&theirs)))?,
    );
    Ok(())
}

pub fn rust_parts(shell: &Shell) -> Result {
    wasm_target(shell)?;
    for (program, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {program} --version").ignore_stderr().read().is_err() {
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

pub fn npm_packages(shell: &Shell) -> Result {
    if major_version(shell, "node") < Some(NODE) {
        return Err(format!("Orrery's page is built with Node {NODE} or later: install it.").into());
    }
    let modified =
        |path| shell.current_dir().join(path).metadata().and_then(|it| it.modified()).ok();
    // npm writes this second file last, whenever it installs.
    if modified("package-lock.json") > modified("node_modules/.package-lock.json") {
        cmd!(shell, "npm ci --ignore-scripts --no-audit --no-fund").run()?;
    }
    Ok(())
}

/// All that `trunk --offline` needs.
pub fn site_tools(shell: &Shell) -> Result {
    wasm_target(shell)?;
    npm_packages(shell)?;
    cmd!(shell, "cargo fetch --locked").run()?;
    trunk_and_wasm_opt(shell)?;
    wasm_bindgen(shell)
}

pub fn browser(shell: &Shell) -> Result {
    let find =
        "import('./tests/browser/support/chromium.js').then(it => console.log(it.findChromium()))";
    if cmd!(shell, "node --eval {find}").read()? != "undefined" {
        return Ok(());
    }
    // A bare container lacks a browser's libraries too, which only its own package brings along.
    let is_root = cmd!(shell, "id -u").read().is_ok_and(|id| id == "0");
    if is_root && shell.read_file("/etc/os-release").is_ok_and(|it| it.contains("\nID=debian")) {
        cmd!(shell, "apt-get update --quiet=2").run()?;
        cmd!(shell, "apt-get install --quiet=2 --no-install-recommends chromium fonts-dejavu-core")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    } else {
        cmd!(shell, "npx playwright-core install --no-shell chromium").run()?;
    }
    Ok(())
}

fn wasm_target(shell: &Shell) -> Result {
    if !shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM}").read()?) {
        cmd!(shell, "rustup target add {WASM}").run()?;
    }
    Ok(())
}

fn trunk_and_wasm_opt(shell: &Shell) -> Result {
    let has_trunk = || version(shell, "trunk").as_deref() == Some(TRUNK);
    let has_wasm_opt = || major_version(shell, "wasm-opt") >= Some(BINARYEN);
    let binaryen = BINARYEN.to_string();
    // conda-forge has both ready built, which saves minutes.
    if !(has_trunk() && has_wasm_opt()) && version(shell, "micromamba").is_some() {
        let prefix = shell.current_dir().join(".tools/conda");
        let place = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
        let create = cmd!(shell, "micromamba create {place...} --prefix {prefix}");
        if let Err(error) =
            create.args([format!("trunk={TRUNK}"), format!("binaryen={binaryen}")]).run()
        {
            eprintln!("{error}\nTrying Cargo and npm instead.");
        }
    }
    if !has_trunk() {
        cmd!(shell, "cargo install --locked --root .tools trunk --version {TRUNK}").run()?;
    }
    if !has_wasm_opt() {
        cmd!(shell, "npm install --no-audit --no-fund --prefix .tools binaryen@{binaryen}")
            .run()?;
    }
    Ok(())
}

/// The program must match the library's version exactly.
fn wasm_bindgen(shell: &Shell) -> Result {
    let id = cmd!(shell, "cargo pkgid wasm-bindgen").read()?;
    let wanted = id.rsplit('@').next().unwrap_or_default();
    if version(shell, "wasm-bindgen").as_deref() != Some(wanted) {
        // It compiles far sooner without optimisation or TLS, and still runs in seconds.
        let quickly = ["--debug", "--no-default-features", "--bin", "wasm-bindgen"];
        cmd!(
            shell,
            "cargo install --locked --root .tools {quickly...} wasm-bindgen-cli --version {wanted}"
        )
        .env("CARGO_PROFILE_DEV_DEBUG", "0")
        .run()?;
    }
    Ok(())
}

/// The first number that `program --version` prints, or `None` if there is no such program.
fn version(shell: &Shell, program: &str) -> Option<String> {
    let output = cmd!(shell, "{program} --version").ignore_stderr().read().ok()?;
    let mut words = output.split_whitespace().map(|word| word.trim_start_matches('v'));
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit())).map(String::from)
}

fn major_version(shell: &Shell, program: &str) -> Option<u32> {
    version(shell, program)?.split('.').next()?.parse().ok()
}
