//! What was drawn, and what to expect of it.

use std::path::Path;

use misheard_core::summary::SCHEMA;
use misheard_sampling::summary::{Amount, DrawnBy, Next, Sampled, SampledSlice};
use misheard_sampling::{Budget, Design, Selected};

use super::Options;
use crate::estimate::{FEW_CLIPS, THIN_CLIPS};
use crate::pool::{Slicing, Transcribed, next_command};

pub(super) struct Draw<'a> {
    pub options: &'a Options,
    pub budget: Budget,
    pub design: &'a Design,
    pub slicings: &'a [Slicing],
    pub selected: &'a [Selected],
    /// How many of them an earlier sample had.
    pub kept: usize,
}

impl Draw<'_> {
    pub fn summary(&self, pool: &Transcribed) -> Sampled {
        let measured = &pool.measured;
        let amount = |selected: &[Selected]| Amount::of(measured, selected.iter().map(|selected| selected.clip));
        let drawn_by = if measured.clips.iter().any(|clip| clip.distances.iter().any(|&distance| distance > 0)) {
            DrawnBy::Disagreement
        } else if measured.clips.iter().any(|clip| clip.doubt > Some(0.0)) {
            DrawnBy::Confidence
        } else {
            DrawnBy::Chance
        };
        let mut summary = Sampled {
            schema: SCHEMA,
            systems: pool.systems.clone(),
            budget: self.budget,
            seed: self.options.seed,
            drawn_by,
            pool: Amount::of(measured, 0..pool.clips.len()),
            cut_recordings: pool.cut_recordings,
            wordless_clips: measured.clips.iter().filter(|clip| clip.words == 0.0).count() as u64,
            sample: amount(self.selected),
            added: self.options.extend.as_ref().map(|_| amount(&self.selected[self.kept..])),
            expected_margins: self.design.margins(measured),
            slices: self.slicings.iter().map(|slicing| (slicing.name.clone(), self.slices(pool, slicing))).collect(),
            out: self.options.destination().map(|path| path.display().to_string()),
            next: self.options.destination().map(|path| self.next(pool, path)),
            notes: pool.report.notes.clone(),
            warnings: pool.report.warnings.clone(),
        };
        self.remark(pool, &mut summary);
        summary
    }

    fn slices(&self, pool: &Transcribed, slicing: &Slicing) -> Vec<SampledSlice> {
        let drawn = slicing.among(self.selected.iter().map(|selected| selected.clip));
        let slice = |((value, clips), drawn): ((&String, &Vec<usize>), Vec<usize>)| SampledSlice {
            value: value.clone(),
            pool: Amount::of(&pool.measured, clips.iter().copied()),
            sample: Amount::of(&pool.measured, drawn.iter().map(|&member| self.selected[member].clip)),
        };
        slicing.values.iter().zip(&slicing.strata.members).zip(drawn).map(slice).collect()
    }

    fn remark(&self, pool: &Transcribed, summary: &mut Sampled) {
        let clips = self.selected.len();
        if clips == pool.clips.len() {
            summary.notes.push("the budget covers the whole pool, so every clip is in the sample".into());
        } else if clips < FEW_CLIPS {
            summary
                .warnings
                .push(format!("{clips} clips give wide and rough intervals; {FEW_CLIPS} or more are better"));
        }
        summary.warnings.extend(self.slicings.iter().flat_map(|slicing| slicing.warnings.clone()));
        for (column, slices) in &summary.slices {
            let is_thin = |it: &&SampledSlice| it.sample.clips < it.pool.clips.min(THIN_CLIPS as u64);
            let thin = slices.iter().filter(is_thin).count();
            summary.warnings.extend((thin > 0).then(|| {
                let all = slices.len();
                format!("{thin} of the {all} slices of {column} get under {THIN_CLIPS} clips, too few to judge them by")
            }));
        }
        if !self.has_audio(pool) {
            summary.notes.push(
                "some clips have no audio path, which `misheard label` needs; give --audio DIR or --meta FILE".into(),
            );
        }
    }

    fn has_audio(&self, pool: &Transcribed) -> bool {
        self.selected.iter().all(|selected| pool.clips[selected.clip].details().audio.is_some())
    }

    fn next(&self, pool: &Transcribed, out: &Path) -> Next {
        let sample = out.display().to_string();
        if !self.has_audio(pool) {
            let first = format!("type a reference for each id of {sample} into references.txt");
            return Next { first: Some(first), ..next_command(["estimate", &sample, "references.txt"]) };
        }
        // label keeps its work in a folder that is named after the manifest.
        let labels = |path: &Path| format!("{}-labels", path.file_stem().unwrap_or_default().display());
        let earlier = self.options.extend.as_deref().map(labels).filter(|folder| *folder != labels(out));
        let data = earlier.filter(|folder| Path::new(folder).is_dir()).map(|folder| ["--data".to_owned(), folder]);
        next_command(["label".to_owned(), sample].into_iter().chain(data.into_iter().flatten()))
    }
}
