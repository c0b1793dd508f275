//! Mercury and threshold automata against their tables.

use orrery_corpus::{Answer, Row};

use crate::checks::{Outcome, Suite, orrery, same, sizes};

pub fn add(suite: &mut Suite) {
    suite
        .rows("threshold", "threshold.tsv", |path, row| as_listed(&orrery(&["verify", path]), row));
    suite.rows("mercury", "mercury.tsv", |path, row| {
        let overflow = row["options"].rsplit('=').next().unwrap_or_default();
        let mut arguments = vec![path, "--overflow", overflow];
        arguments.extend(row["options"].contains("crashes=off").then_some("--no-crashes"));
        match row["verdict"].split_once(" solutions") {
            Some((count, _)) => {
                let answer = orrery(&[&["synthesize", "--all"], &arguments[..]].concat());
                same("solutions", answer.json["solutions"].to_string(), count)
            }
            None => as_listed(&orrery(&[&["verify"], &arguments[..]].concat()), row),
        }
    });
}

fn as_listed(answer: &Answer, row: &Row) -> Outcome {
    let property = answer.property(&row["property"]);
    same(&row["property"], &property["verdict"], &row["verdict"])?;
    sizes(&property["smallest"], &row["smallest"])
}
