fn main() {
    // `include_dir!` cannot tell Cargo that a file was added to the folder.
    println!("cargo::rerun-if-changed=examples");
}
