//! Checks on experiments. They are no more than warnings, since a stale experiment must not keep a level from being played.

use crate::{DefKey, FieldPath, Kind, Problem, Project};

pub(super) fn run(project: &Project, problems: &mut Vec<Problem>) {
    for (id, experiment) in &project.experiments {
        for (place, text) in experiment.method.paths().into_iter().filter(|(_, text)| !text.contains('*')) {
            let path = FieldPath::from(text.trim());

            let cause = match path.shape() {
                _ if path.steps().is_empty() => Some("choose a field".to_owned()),
                _ if path.steps().len() == 1 => project.get(&path).err(),
                Err(why) => Some(why),
                Ok(_) if DefKey::split(&path).is_some_and(|(key, _)| project.has(&key)) => None,
                Ok(_) => project.get(&path).err(),
            };
            let at = format!("{}.method.{place}", DefKey::new(Kind::Experiment, id.clone()).path());
            problems.extend(cause.map(|cause| Problem::warning(at.into(), cause)));
        }
    }
}
