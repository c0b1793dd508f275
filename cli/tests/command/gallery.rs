//! Every example gives the verdicts that the catalogue promises.

use std::collections::BTreeSet;
use std::fs;

use orrery_engine::api::Sizes;
use serde_json::Value;

use crate::{example, examples, json};

fn entries() -> Vec<Value> {
    let groups = fs::read_dir(examples().join("catalogue")).unwrap().map(|file| {
        serde_json::from_slice::<Value>(&fs::read(file.unwrap().path()).unwrap()).unwrap()
    });
    groups.flat_map(|group| group["examples"].as_array().unwrap().clone()).collect()
}

fn run(command: &[&str], entry: &Value) -> Value {
    let (file, options) = (example(entry["file"].as_str().unwrap()), &entry["options"]);
    let mut arguments = [command, &[&file]].concat();
    arguments.extend((options["crashes"] == "off").then_some("--no-crashes"));
    arguments.extend((options["safety-only"] == "on").then_some("--safety-only"));
    arguments
        .extend(options["overflow"].as_str().into_iter().flat_map(|mode| ["--overflow", mode]));
    json(&arguments)
}

#[test]
fn the_catalogue_lists_every_file() {
    let names = fs::read_dir(examples()).unwrap().map(|file| file.unwrap().file_name());
    let files: BTreeSet<_> = names.map(|name| name.into_string().unwrap()).collect();
    let listed = entries().into_iter().map(|entry| entry["file"].as_str().unwrap().to_owned());
    assert_eq!(files, listed.chain(["catalogue".into()]).collect());
}

#[test]
fn each_example_explores_as_promised() {
    for entry in entries() {
        let sizes = serde_json::from_value::<Sizes>(entry["sizes"].clone()).unwrap().to_string();
        let depth = entry.get("depth").map(Value::to_string);
        let mut command = vec!["explore", "--size", &sizes];
        command.extend(depth.iter().flat_map(|depth| ["--depth", depth]));
        assert_eq!(run(&command, &entry)["verdict"], entry["verdict"], "{}", entry["file"]);
    }
}

#[test]
fn each_example_verifies_as_promised() {
    for entry in entries().into_iter().filter(|entry| entry.get("all_sizes").is_some()) {
        assert_eq!(run(&["verify"], &entry)["verdict"], entry["all_sizes"], "{}", entry["file"]);
    }
}
