//! A sweep's file: a row for each match.

use std::{
    fs::{File, OpenOptions},
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::StringRecord;
use sandtable_content::fields::tidy;

use crate::{
    Ending, Job, Played, Shard, Study,
    bench::Compiled,
    methods::Design,
    numbers::DecimalMark,
    text::{cell, guarded},
};

/// These follow the varied paths, and the metrics follow these.
pub(crate) const FIXED: [&str; 4] = ["seed", "outcome", "winner", "ticks"];

fn header(study: &Study) -> StringRecord {
    let paths = study.settings(0).iter().map(|(path, _)| path.to_string());
    paths.chain(FIXED.map(str::to_owned)).chain(study.outcomes.metrics.iter().cloned()).collect()
}

fn row(study: &Study, job: Job, played: &Played) -> StringRecord {
    let (outcome, winner) = match &played.ending {
        Ending::Won(team) => ("won", guarded(team)),
        Ending::Draw => ("draw", String::new()),
        Ending::Unfinished => ("unfinished", String::new()),
    };
    let metrics = played.metrics.iter().map(|value| value.map(|value| cell(&tidy(value.into()))).unwrap_or_default());
    (study.settings(job.variant).iter().map(|(_, value)| cell(value)))
        .chain([job.seed.to_string(), outcome.to_owned(), winner, played.ticks.to_string()])
        .chain(metrics)
        .collect()
}

/// The seed and the result in a row whose first `paths` cells are the varied values.
pub(crate) fn parse(
    header: &StringRecord,
    row: &StringRecord,
    paths: usize,
    mark: DecimalMark,
) -> Result<(u32, Played)> {
    ensure!(row.len() == header.len(), "it has {} cells, and the header has {}", row.len(), header.len());
    let wrong =
        |column: usize, wanted: &str| anyhow!("column `{}`: `{}` is not {wanted}", &header[column], &row[column]);
    let number =
        |column: usize| mark.number(&row[column]).map_err(|why| anyhow!("column `{}`: {why}", &header[column]));
    let whole = |column: usize| {
        let number = number(column)?;
        if f64::from(number as u32) == number { Ok(number as u32) } else { Err(wrong(column, "a whole number")) }
    };
    let ending = match row[paths + 1].to_lowercase().as_str() {
        "won" if !row[paths + 2].is_empty() => Ending::Won(row[paths + 2].to_lowercase()),
        "draw" => Ending::Draw,
        "unfinished" => Ending::Unfinished,
        _ => return Err(wrong(paths + 1, "`won` with a winner, `draw` or `unfinished`")),
    };
    let metric = |column: usize| (!row[column].is_empty()).then(|| number(column)).transpose();
    let metrics = (paths + FIXED.len()..row.len()).map(metric).collect::<Result<_>>()?;
    Ok((whole(paths)?, Played { ending, ticks: whole(paths + 3)?, seconds: None, metrics }))
}

/// Each row is on the disk once it is written, so a sweep that is killed keeps what it has finished.
pub struct Writer(csv::Writer<File>);

impl Writer {
    /// Sets a sweep that has not begun to play one shard into a file. If it `resumes`, the rows that are there count as played.
    pub fn open(path: &Path, study: &mut Study, shard: Shard, resumes: bool) -> Result<Self> {
        ensure!(matches!(study.design, Design::Sweep(_)), "the experiment is not a sweep");
        study.play_as_rows(shard);
        let mut open = || -> Result<_> {
            let mut file = OpenOptions::new().read(resumes).write(true).create(true).truncate(!resumes).open(path)?;
            let kept = if resumes { take_in(&file, study)? } else { 0 };
            if resumes {
                file.set_len(kept)?;
                file.seek(SeekFrom::End(0))?;
            }
            let mut writer = csv::Writer::from_writer(file);
            if kept == 0 {
                writer.write_record(&header(study))?;
                writer.flush()?;
            }
            Ok(Self(writer))
        };
        open().with_context(|| path.display().to_string())
    }

    pub fn write(&mut self, study: &Study, job: Job, played: &Played) -> Result<()> {
        self.0.write_record(&row(study, job, played))?;
        Ok(self.0.flush()?)
    }
}

/// Gives the length of the rows that are whole. The first and the last are played again, to tell a changed project.
fn take_in(mut file: &File, study: &mut Study) -> Result<u64> {
    const OTHER: &str = "it is of another sweep, shard or version of the project; leave out --resume to replace it";
    let length = file.metadata()?.len();
    let mut end = [b'\n'];
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut end)?;
        file.rewind()?;
    }
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(file);
    let (header, mut record, mut kept) = (header(study), StringRecord::new(), 0);
    let (mut compiled, mut samples) = (None::<(usize, u32)>, Vec::new());
    while reader.read_record(&mut record)? {
        if reader.position().byte() == length && end != *b"\n" {
            ensure!(kept > 0 || header.as_slice().starts_with(record.as_slice()), OTHER);
            break;
        }
        if kept == 0 {
            ensure!(record == header, OTHER);
        } else {
            let line = record.position().map_or(0, csv::Position::line);
            let (_, mut played) = parse(&header, &record, study.settings(0).len(), DecimalMark::POINT)
                .with_context(|| format!("line {line}"))?;
            let Some(job) = study.batch.next_job().filter(|&job| row(study, job, &played) == record) else {
                bail!(OTHER)
            };
            if compiled.is_none_or(|(variant, _)| variant != job.variant) {
                compiled = Some((job.variant, study.recipe(job.variant, 1)?.start.rules().tick_rate));
            }
            played.seconds = compiled.map(|(_, tick_rate)| f64::from(played.ticks) / f64::from(tick_rate));
            study.add(&played);
            samples.truncate(1);
            samples.push((job, played));
        }
        kept = reader.position().byte();
    }
    for (job, played) in samples {
        let recipe = study.recipe(job.variant, job.seed)?;
        let again = Compiled::new(recipe.start.clone(), &study.outcomes.metrics).play(recipe, || true);
        ensure!(again.is_some_and(|again| row(study, job, &again) == row(study, job, &played)), OTHER);
    }
    Ok(kept)
}
