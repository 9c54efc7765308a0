//! The rows of the Stats panel, which are worked out again only as far as the project has changed.

use std::{cmp::Ordering, collections::HashMap, sync::Arc};

use sandtable_content::{DefKey, FieldPath, Id, Kind, Project, fields::in_words};
use sandtable_lab::sheet::{self, Column, cell_text};
use sandtable_sim::Rules;
use serde_json::Value;

/// What the designer has chosen to see.
#[derive(Clone, PartialEq)]
pub(super) struct Choice {
    pub kind: Kind,
    pub columns: Vec<Column>,
    /// Against which hits to kill are counted.
    pub target: Option<Id>,
    pub filter: String,
    /// By this column, or else by name, and whether from the highest.
    pub sort: (Option<Column>, bool),
}

pub(super) struct Row {
    pub key: DefKey,
    pub title: String,
    pub cells: Vec<Option<Value>>,
}

pub(super) struct Table {
    project: Arc<Project>,
    /// A large project's come a moment after it.
    rules: Option<Arc<Rules>>,
    pub choice: Choice,
    all: Vec<Row>,
    /// The indices of those that pass the filter. An edit leaves them where they are.
    shown: Vec<usize>,
}

/// As in `Weapons 1 range`.
pub(super) fn title(column: &Column) -> String {
    match column {
        Column::Field(path) => {
            let step = |step: &Arc<str>| {
                step.parse::<usize>().map_or_else(|_| step.to_string(), |index| (index + 1).to_string())
            };
            in_words(&path.steps().iter().map(step).collect::<Vec<_>>().join(" "))
        }
        Column::Derived(derived) => derived.title().to_owned(),
    }
}

/// As few of a field's last steps as tell it from the other columns.
pub(super) fn brief_title(column: &Column, columns: &[Column]) -> String {
    let Some(steps) = field(column).map(FieldPath::steps) else { return title(column) };
    let is_telling = |end: &&[Arc<str>]| {
        end[0].parse::<usize>().is_err()
            && columns.iter().filter_map(field).filter(|other| other.steps().ends_with(end)).count() == 1
    };
    let end = (0..steps.len()).rev().map(|start| &steps[start..]).find(is_telling).unwrap_or(steps);
    title(&Column::Field(end.join(".").into()))
}

pub(super) fn field(column: &Column) -> Option<&FieldPath> {
    if let Column::Field(path) = column { Some(path) } else { None }
}

/// Empty cells come last either way.
fn compare(a: Option<&Value>, b: Option<&Value>, is_descending: bool) -> Ordering {
    let order = match (a.filter(|it| !it.is_null()), b.filter(|it| !it.is_null())) {
        (Some(a), Some(b)) if let Some((a, b)) = a.as_f64().zip(b.as_f64()) => a.total_cmp(&b),
        (Some(a), Some(b)) => cell_text(a).to_lowercase().cmp(&cell_text(b).to_lowercase()),
        (a, b) => return a.is_none().cmp(&b.is_none()),
    };
    if is_descending { order.reverse() } else { order }
}

impl Table {
    /// Whether its rows can be used again for this choice.
    pub fn has_columns_of(&self, choice: &Choice) -> bool {
        (self.choice.kind, &self.choice.columns) == (choice.kind, &choice.columns)
    }

    pub fn current(last: Option<Self>, project: Arc<Project>, rules: Option<Arc<Rules>>, choice: &Choice) -> Self {
        let is_current = |last: &Self| {
            Arc::ptr_eq(&last.project, &project)
                && last.rules.as_ref().map(Arc::as_ptr) == rules.as_ref().map(Arc::as_ptr)
                && last.choice == *choice
        };
        let last = match last {
            Some(last) if is_current(&last) => return last,
            last => last.filter(|last| last.has_columns_of(choice)),
        };
        let ids = project.ids(choice.kind);
        let keeps_order = |last: &&Self| last.choice == *choice && last.all.iter().map(|row| &row.key.id).eq(&ids);
        let shown = last.as_ref().filter(keeps_order).map(|last| last.shown.clone());
        let unchanged = last.into_iter().flat_map(|Self { project: earlier, all, .. }| {
            let project = &project;
            all.into_iter().filter(move |row| project.shares(&earlier, &row.key))
        });
        let mut known: HashMap<_, _> = unchanged.map(|row| (row.key.id, row.cells)).collect();
        let prices = project.prices();
        let row = |id: Id| {
            let key = DefKey::new(choice.kind, id);
            let mut cells = known.remove(&key.id).unwrap_or_else(|| {
                let mut values = sheet::values(&project, &key, choice.columns.iter().filter_map(field)).into_iter();
                choice.columns.iter().map(|column| field(column).and_then(|_| values.next()?)).collect()
            });
            for (cell, column) in cells.iter_mut().zip(&choice.columns) {
                if let Column::Derived(derived) = column {
                    let value =
                        rules.as_ref().and_then(|rules| derived.value(rules, &key, &prices, choice.target.as_ref()));
                    *cell = value.map(|value| sandtable_content::fields::tidy(value.into()));
                }
            }
            Row { title: project.title(&key), key, cells }
        };
        let mut table =
            Self { all: ids.into_iter().map(row).collect(), project, rules, choice: choice.clone(), shown: Vec::new() };
        table.shown = shown.unwrap_or_else(|| table.arranged());
        table
    }

    fn arranged(&self) -> Vec<usize> {
        let Choice { columns, filter, sort: (by, is_descending), .. } = &self.choice;
        let tests: Vec<_> = filter.split(',').map(|part| self.test(part.trim().to_lowercase())).collect();
        let mut shown: Vec<_> =
            (0..self.all.len()).filter(|&index| tests.iter().all(|test| test(&self.all[index]))).collect();
        shown.sort_by_cached_key(|&index| self.all[index].title.to_lowercase());
        match columns.iter().position(|column| Some(column) == by.as_ref()) {
            Some(column) => shown.sort_by(|&a, &b| {
                compare(self.all[a].cells[column].as_ref(), self.all[b].cells[column].as_ref(), *is_descending)
            }),
            None if *is_descending => shown.reverse(),
            None => {}
        }
        shown
    }

    /// `health > 100` compares the first column with that in its title. Other text is looked for in the name, the id and the cells.
    fn test(&self, part: String) -> impl Fn(&Row) -> bool {
        let comparison = part.find(['<', '=', '>']).and_then(|at| {
            let (name, (signs, number)) =
                (part[..at].trim(), part[at..].split_at(part[at..].find(|c| !"<=>".contains(c))?));
            let column = self.choice.columns.iter().position(|column| title(column).to_lowercase().contains(name))?;
            Some((column, signs.to_owned(), number.trim().parse::<f64>().ok()?))
        });
        move |row| match &comparison {
            Some((column, signs, number)) => {
                let order = row.cells[*column].as_ref().and_then(Value::as_f64).map(|value| value.total_cmp(number));
                order.is_some_and(|order| signs.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
            }
            None => {
                let texts = row.cells.iter().flatten().filter(|cell| !cell.is_number()).map(cell_text);
                [row.title.clone(), row.key.id.to_string()]
                    .into_iter()
                    .chain(texts)
                    .any(|text| text.to_lowercase().contains(&part))
            }
        }
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn row(&self, index: usize) -> &Row {
        &self.all[self.shown[index]]
    }

    /// Some of the cells as text, with the header and the ids if it is `headed`.
    pub fn text(
        &self,
        rows: std::ops::Range<usize>,
        columns: std::ops::Range<usize>,
        is_headed: bool,
        separator: u8,
    ) -> String {
        let lead = |text: &str| is_headed.then(|| text.to_owned()).into_iter();
        let header = lead("id").chain(self.choice.columns[columns.clone()].iter().map(Column::header)).collect();
        let line = |row: &Row| {
            lead(&row.key.id)
                .chain(row.cells[columns.clone()].iter().map(|cell| sheet::exported(cell.as_ref())))
                .collect()
        };
        let lines = is_headed.then_some(header).into_iter().chain(rows.map(|index| line(self.row(index))));
        sheet::to_text(lines, separator).unwrap_or_default()
    }
}
