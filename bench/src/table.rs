//! Markdown tables, printed a row at a time.

use std::fmt::Display;

pub fn begin(title: &str, columns: &[&str]) {
    println!("\n### {title}\n");
    row(columns);
    row(columns.iter().map(|_| "---"));
}

pub fn row(cells: impl IntoIterator<Item = impl Display>) {
    let cells: Vec<_> = cells.into_iter().map(|cell| cell.to_string()).collect();
    println!("| {} |", cells.join(" | "));
}
