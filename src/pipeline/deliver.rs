//! Writes out the repaired files. A library that several scripts share gets all of their edits, and is proved again.

use std::collections::BTreeMap;

use restring_languages::{Script, SourceFile};
use restring_model::{EditedFile, Status, digest, graph::Model};
use restring_repair::{Run, verdict};

use super::{
    Pipeline,
    build::Take,
    job::{Job, Settled},
    secrets::Secrets,
};
use crate::{
    error::Result,
    store::{Baselines, Edits, OutFolder, unified_diff},
    suite::{self, Member},
};

impl Pipeline {
    pub async fn deliver(&self, all: &mut [Settled], model: &Model) -> Result<()> {
        // Each round that finds a clash withdraws a repair, so the rounds come to an end.
        let edits = loop {
            let clash = match combined(all) {
                Ok(edits) => match self.reprove(all, &edits, model).await? {
                    None => break edits,
                    Some(clash) => clash,
                },
                Err(clash) => clash,
            };
            let (settled, cause) = (&mut all[clash.0], clash.1);
            settled.proved = None;
            (settled.result.status, settled.result.cause) = (Status::NeedsReview, cause);
        };
        for settled in all.iter_mut().filter(|settled| settled.result.status == Status::Repaired) {
            if let Some((member, source, proved, secrets)) = settled.proved.take() {
                let own = source.files().iter().zip(proved.files()).filter(|(old, new)| old.text != new.text);
                let changed: Vec<_> = own.map(|(old, _)| (old, edited(old, &edits))).collect();
                write_out(&self.out, &member, &changed, &secrets, settled)?;
            }
        }
        Ok(())
    }

    /// Replays each green script whose files are not the ones that it was proved with. Gives a repair to withdraw.
    async fn reprove(
        &self,
        all: &[Settled],
        edits: &BTreeMap<String, Edits>,
        model: &Model,
    ) -> Result<Option<(usize, String)>> {
        for (position, (member, source, proved, _)) in
            all.iter().enumerate().filter_map(|(at, s)| Some((at, s.proved.as_ref()?)))
        {
            let files: Vec<SourceFile> = source.files().iter().map(|file| edited(file, edits)).collect();
            let Some(shared) = files
                .iter()
                .zip(proved.files())
                .find(|(a, b)| a.text != b.text)
                .map(|(file, _)| suite::shown(&file.path))
            else {
                continue;
            };
            let passes = match source.with_files(files) {
                Ok(script) => self.still_passes(member, proved, &script, model).await?,
                Err(_) => false,
            };
            if !passes {
                let edits_it = |other: &Settled| {
                    other.proved.iter().flat_map(|(_, a, b, _)| changes(a, b)).any(|(path, _)| path == shared)
                };
                let editor = all
                    .iter()
                    .enumerate()
                    .position(|(at, other)| at != position && edits_it(other))
                    .unwrap_or(position);
                return Ok(Some((
                    editor,
                    format!("its repair of {shared} would break {}, which uses that file too", member.name),
                )));
            }
        }
        Ok(None)
    }

    async fn still_passes(&self, member: &Member, proved: &Script, script: &Script, model: &Model) -> Result<bool> {
        let stored = Baselines::at(&self.out.staging()).of(&member.name)?;
        let mut job = Job::fresh(self, member.clone(), proved.clone(), stored);
        let trace = self.build.replay(script, Take::paced(job.is_slow())).await?;
        let (steps, knowledge) = (job.steps(&trace), self.knowledge());
        let case = job.case(steps, self, model, &knowledge);
        Ok(verdict(&case, &Run::as_written(&case, trace), &[]).is_ok())
    }
}

fn changes(source: &Script, proved: &Script) -> Vec<(String, Edits)> {
    let changed = source.files().iter().zip(proved.files()).filter(|(old, new)| old.text != new.text);
    changed.map(|(old, new)| (suite::shown(&old.path), Edits::between(&old.text, &new.text))).collect()
}

/// Every script's edits, by source file; or the script whose edits clash with another's.
fn combined(all: &[Settled]) -> std::result::Result<BTreeMap<String, Edits>, (usize, String)> {
    let mut by_file: BTreeMap<String, Edits> = BTreeMap::new();
    for (position, settled) in all.iter().enumerate() {
        for (path, own) in settled.proved.iter().flat_map(|(_, source, proved, _)| changes(source, proved)) {
            let clash = || (position, format!("another script needs {path} repaired in another way"));
            let both = by_file.get(&path).cloned().unwrap_or_default().combined(&own).ok_or_else(clash)?;
            by_file.insert(path, both);
        }
    }
    Ok(by_file)
}

fn edited(file: &SourceFile, edits: &BTreeMap<String, Edits>) -> SourceFile {
    let text = edits.get(&suite::shown(&file.path)).and_then(|edits| edits.apply(&file.text));
    text.map_or_else(|| file.clone(), |text| file.with_text(text))
}

/// Stages a script's changed files and their parts of the patch, and notes them in its result.
pub fn write_out(
    out: &OutFolder,
    member: &Member,
    changed: &[(&SourceFile, SourceFile)],
    secrets: &Secrets,
    settled: &mut Settled,
) -> Result<()> {
    for (old, new) in changed {
        let (name, source) = (member.name_of(old), suite::shown(&old.path));
        let (copy, part) = (format!("scripts/{name}"), format!("patches/{name}.patch"));
        let in_patch = source.trim_start_matches('/');
        out.check_free(copy.as_ref())?;
        out.stage(&copy, &new.bytes)?;
        out.stage(&part, unified_diff(in_patch, &old.bytes, &new.bytes))?;
        let diff = unified_diff(in_patch, secrets.hide(&old.text).as_bytes(), secrets.hide(&new.text).as_bytes());
        settled.result.diff += &String::from_utf8_lossy(&diff);
        settled.result.edited.push(EditedFile { name, source, source_digest: digest(&old.bytes) });
        settled.notes.files.extend([copy, part]);
    }
    Ok(())
}
