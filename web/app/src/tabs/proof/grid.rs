//! Invariants by actions: does each action keep each invariant true?

use std::collections::HashMap;

use orrery_api::{ProofCell, ProofGrid, Verdict};
use yew::prelude::*;

use super::counterexample::CounterexampleView;
use crate::session::{Run, use_session};
use crate::tabs::parts::{formula, left_out, set, source_link};
use crate::widgets::{Icon, Prose, VerdictLook};

/// With more characters than this in all, the column headings are turned on their side.
const MOST_LEVEL_CHARACTERS: usize = 44;
const MOST_ROWS: usize = 200;
const MOST_COLUMNS: usize = 80;
const MOST_CELLS: usize = 3_000;

#[derive(PartialEq, Properties)]
pub struct GridProps {
    pub run: Run,
}

#[component]
pub fn Grid(GridProps { run }: &GridProps) -> Html {
    let (session, chosen) = (use_session(), use_state(|| None));
    let Some(grid) = run.report.as_ref().and_then(|report| report.proof.as_ref()) else {
        return Html::default();
    };
    let is_open = |cell: &ProofCell| cell.counterexample.is_some() || cell.reason.is_some();
    let opened = (grid
        .cells
        .iter()
        .position(|cell| is_open(cell) && Some((cell.row, cell.column)) == *chosen))
    .or_else(|| {
        grid.cells.iter().position(|cell| cell.verdict == Verdict::Violated && is_open(cell))
    })
    .or_else(|| grid.cells.iter().position(|cell| cell.counterexample.is_some()))
    .or_else(|| grid.cells.iter().position(is_open));
    let cells: HashMap<_, _> = grid
        .cells
        .iter()
        .enumerate()
        .map(|(index, cell)| ((cell.row, cell.column), index))
        .collect();
    let cell = |place| {
        let Some(&index) = cells.get(&place) else {
            return html! { <td class="muted">{"·"}</td> };
        };
        let cell = &grid.cells[index];
        let (look, label) = (VerdictLook::of(cell.verdict), describe(grid, cell));
        let icon = match cell.verdict {
            Verdict::Proved => "check",
            Verdict::NotInductive => "cross",
            _ => look.icon,
        };
        html! {
            <td data-cell={cell.verdict.word()} class={look.tone}>
                if is_open(cell) {
                    <button aria-label={label.clone()} title={label} onclick={set(&chosen, Some(place))}
                        aria-pressed={(opened == Some(index)).to_string()}>
                        <Icon name={icon} />
                    </button>
                } else {
                    <span role="img" aria-label={label.clone()} title={label}><Icon name={icon} /></span>
                }
            </td>
        }
    };
    let columns = shown(grid, grid.columns.len(), MOST_COLUMNS, |cell| cell.column);
    let rows =
        shown(grid, grid.rows.len(), MOST_ROWS.min(MOST_CELLS / columns.len()), |cell| cell.row);
    let row = |&index: &usize| {
        let row = &grid.rows[index];
        html! {
            <tr>
                <th scope="row" title={row.formula.clone()}>
                    <div class="claim">{source_link(&session, &row.name, row.location)}{formula(gist(&row.formula))}</div>
                </th>
                {for columns.iter().map(|&column| cell((index, column)))}
            </tr>
        }
    };
    let characters: usize = grid.columns.iter().map(|name| name.chars().count().max(4)).sum();
    html! {
        <>
            <div class="scroller" role="group" aria-label="Invariants by actions" tabindex="0">
                <table class={classes!("grid", (characters > MOST_LEVEL_CHARACTERS).then_some("turned"))} data-testid="grid">
                    <thead>
                        <tr>
                            <th scope="col">{"Is it kept true by…"}</th>
                            {for columns.iter().map(|&at| html! { <th scope="col"><code>{&grid.columns[at]}</code></th> })}
                        </tr>
                    </thead>
                    <tbody>{for rows.iter().map(row)}</tbody>
                </table>
            </div>
            {left_out(grid.rows.len(), rows.len(), "more claim")}
            {left_out(grid.columns.len(), columns.len(), "more action")}
            if let Some(index) = opened {
                if grid.cells[index].counterexample.is_some() {
                    <CounterexampleView run={run.clone()} cell={index} />
                } else {
                    <div class="callout warn">
                        <Icon name="help" />
                        <p><Prose text={describe(grid, &grid.cells[index])} /></p>
                    </div>
                }
            }
        </>
    }
}

/// At most `most` of `count` rows or columns. Those with a cell that is not proved come first.
fn shown(grid: &ProofGrid, count: usize, most: usize, line: fn(&ProofCell) -> usize) -> Vec<usize> {
    let mut is_open = vec![false; count];
    if count > most {
        let open = grid.cells.iter().filter(|cell| cell.verdict < Verdict::Proved);
        open.for_each(|cell| is_open[line(cell)] = true);
    }
    let (open, settled): (Vec<_>, Vec<_>) = (0..count).partition(|&at| is_open[at]);
    open.into_iter().chain(settled).take(most).collect()
}

/// Without its leading `forall`, which both languages let one leave out. A row has little room.
fn gist(formula: &str) -> &str {
    let body = formula.strip_prefix("forall ").and_then(|rest| rest.split_once(". "));
    body.map_or(formula, |(_, body)| body)
}

fn describe(grid: &ProofGrid, cell: &ProofCell) -> String {
    let (row, column) = (&grid.rows[cell.row].name, &grid.columns[cell.column]);
    let mut text = format!("{row} under {column}: {}", cell.verdict.word().replace('-', " "));
    if !cell.uses.is_empty() {
        let names = Vec::from_iter(cell.uses.iter().map(|&used| &*grid.rows[used].name));
        text += &format!(", using {}", names.join(", "));
    }
    text.extend(cell.reason.iter().map(|reason| format!(" ({reason})")));
    text
}
