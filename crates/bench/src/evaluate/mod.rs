//! From the journal to a summary, through the same code as `score` and `commands`.

mod answers;
mod audio;
mod blame;
mod commands;
mod condition;
mod cost;
mod disagreement;
mod evidence;
mod layers;
mod modes;
mod outputs;
mod passages;
mod scoring;
mod setup;
mod stored;
mod sweep;
mod vocabulary;

use std::collections::BTreeMap;
use std::sync::Arc;

use misheard_core::bench::{self, Scores, Summary, differences};
use misheard_core::commands::Rules;
use misheard_core::summary::SCHEMA;
use misheard_core::{Row, Scored};
use misheard_correct::{Layer, Suggester};
use misheard_engine::{Downloads, load_context};
use misheard_systems::{Mode, Reply};

use self::condition::Evaluated;
use crate::plan::{Kind, OVERALL};
use crate::recognition::{Recognition, Task};
use crate::set::Item;
use crate::{Folder, Plan, Result, Scoring, Set};

/// What scoring needs beside the journal. Making it finds the mistakes that would else show after all the work.
pub struct Evaluator<'a> {
    plan: &'a Plan,
    set: &'a Set,
    scoring: &'a Scoring,
    threads: Option<usize>,
    /// By system and condition.
    stored: BTreeMap<(usize, usize), Vec<Reply>>,
    /// By system.
    contexts: Vec<Option<Arc<dyn Suggester>>>,
    /// Those of the overall run, which is sliced by condition too.
    overall_rules: Rules,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl<'a> Evaluator<'a> {
    pub fn new(plan: &'a Plan, set: &'a Set, scoring: &'a Scoring, threads: Option<usize>) -> Result<Self> {
        let mut stored = BTreeMap::new();
        let mut notes = set.notes.clone();
        let mut warnings = set.warnings.clone();
        for (at, system) in plan.systems.iter().enumerate() {
            let Kind::Stored(own) = &system.kind else { continue };
            for (condition, path) in own.files.iter().enumerate().filter_map(|(at, file)| Some((at, file.as_ref()?))) {
                let (replies, report) = stored::read(path, system, own, plan, set, scoring)
                    .map_err(|error| system.location.error(error))?;
                stored.insert((at, condition), replies);
                add_new(&mut notes, &report.notes);
                add_new(&mut warnings, &report.warnings);
            }
        }
        let mut overall_rules = scoring.rules.clone();
        if plan.conditions.len() > 1 {
            let own = &scoring.rules.settings;
            let is_taken = own.columns().iter().any(|column| column.eq_ignore_ascii_case("condition"));
            let column = [if is_taken { "plan's condition" } else { "condition" }.to_owned()];
            let crossed = own.slices.iter().map(|slice| [&column[..], slice].concat());
            overall_rules.settings.slices.extend([column.to_vec()].into_iter().chain(crossed));
        }
        Ok(Self { plan, set, scoring, threads, stored, contexts: Vec::new(), overall_rules, notes, warnings })
    }

    /// Fetches the models of the context layers.
    pub fn load(&mut self, downloads: Downloads<'_>) -> Result<()> {
        for system in &self.plan.systems {
            let load = || load_context(system.layers.context_model.as_deref(), downloads);
            let context = system.layers.chosen.contains(&Layer::Context).then(load);
            self.contexts.push(context.transpose().map_err(|error| system.location.error(error))?);
        }
        Ok(())
    }

    /// The columns of the rows that `run` hands to its sink.
    pub fn columns(&self) -> Vec<String> {
        self.overall_rules.settings.columns()
    }

    /// Rewrites the folder's runs and transcripts. `sink` gets each row of the overall run.
    pub fn run(&self, folder: &Folder, sink: &mut (dyn FnMut(&Row, &[Scored]) + Send)) -> Result<Summary> {
        let plan = self.plan;
        let mut warnings = self.warnings.clone();
        let setups = self.setups(folder, &mut warnings)?;
        folder.clear(plan, self.set)?;
        let mut evaluated = Vec::<Evaluated>::new();
        for condition in 0..plan.conditions.len() {
            evaluated.push(self.condition(folder, condition, evaluated.first(), &setups)?);
        }
        let overall = self.overall(folder, &evaluated, &setups, sink)?;
        let plainest = self.plainest_condition();
        self.write_outputs(folder, plainest)?;
        let disagreement = (!self.set.has_references()).then(|| self.disagreement(folder, &evaluated, plainest));

        let mut systems = Vec::new();
        for (at, (system, setup)) in plan.systems.iter().zip(&setups.systems).enumerate() {
            let own = Vec::from_iter(evaluated.iter().filter_map(|evaluated| evaluated.systems[at].as_ref()));
            let analysis = overall.score.as_ref().and_then(|score| score.systems[at].analysis.as_ref());
            systems.push(bench::System {
                name: system.name.clone(),
                setup: setup.clone(),
                blame: blame::sum(own.iter().flat_map(|own| &own.cell.blame).cloned().collect()),
                command_blame: blame::sum(own.iter().flat_map(|own| &own.cell.command_blame).cloned().collect()),
                layers: layers::sum(own.iter().map(|own| &own.layers[..])),
                hiding: analysis.and_then(|analysis| Some(analysis.confidence.as_ref()?.hiding)),
                sweep: self.sweep(folder, at)?,
                modes: self.modes(folder, at)?,
                cost: self.cost(folder, at)?,
            });
        }
        let mut notes = self.notes.clone();
        for (_, condition) in plan.conditions.iter().enumerate().filter(|(at, _)| !plan.is_shared(*at)) {
            notes.push(format!("{} is left out of the overall figures, as not every system has it", condition.name));
        }
        evaluated.iter().for_each(|evaluated| add_new(&mut warnings, &evaluated.warnings));
        let remarks = overall.score.iter().map(|score| (&score.notes, &score.warnings));
        for (more_notes, more_warnings) in remarks.chain(overall.commands.iter().map(|it| (&it.notes, &it.warnings))) {
            add_new(&mut notes, more_notes);
            add_new(&mut warnings, more_warnings);
        }
        Ok(Summary {
            schema: SCHEMA,
            seed: plan.seed,
            recordings: self.set.items.len() as u64,
            differences: differences(&Vec::from_iter(
                systems.iter().map(|system| (system.name.clone(), &system.setup)),
            )),
            systems,
            conditions: evaluated.into_iter().map(Evaluated::into_condition).collect(),
            overall,
            disagreement: disagreement.transpose()?,
            budget: plan.budget,
            notes,
            warnings,
        })
    }

    fn overall(
        &self,
        folder: &Folder,
        evaluated: &[Evaluated],
        setups: &setup::Setups,
        sink: &mut (dyn FnMut(&Row, &[Scored]) + Send),
    ) -> Result<Scores> {
        let shared = Vec::from_iter((0..evaluated.len()).filter(|&at| self.plan.is_shared(at)));
        let mut turns = Vec::new();
        for (&at, turn) in shared.iter().flat_map(|at| evaluated[*at].turns.iter().map(move |turn| (at, turn))) {
            let mut turn = turn.clone();
            if evaluated.len() > 1 {
                // A recording's rows rise and fall together, so intervals must draw them together.
                if turn.row.facts.recording.is_empty() {
                    turn.row.id.clone_into(&mut turn.row.facts.recording);
                }
                turn.row.id = self.overall_id(at, &turn.row.id);
                turn.row.facts.columns.push(self.plan.conditions[at].name.clone());
            }
            turns.push(turn);
        }
        let systems = Vec::from_iter(0..self.plan.systems.len());
        let scores = self.score_turns(&turns, &systems, &self.overall_rules, &folder.run(OVERALL), true, sink)?;
        self.write_setups(folder, OVERALL, &shared, &systems, setups)?;
        Ok(scores)
    }

    fn overall_id(&self, condition: usize, id: &str) -> String {
        if self.plan.conditions.len() > 1 {
            format!("{}/{id}", self.plan.conditions[condition].name)
        } else {
            id.to_owned()
        }
    }

    fn task(&self, system: usize, condition: usize, item: &'a Item) -> Task<'a> {
        Task { plan: self.plan, scoring: self.scoring, system, condition, item }
    }

    fn recognition<'f>(&self, folder: &'f Folder, task: Task, mode: Mode) -> Result<&'f Recognition> {
        folder.get(&task.key(mode)).filter(|recognition| recognition.clip == task.item.written).ok_or_else(|| {
            let system = &self.plan.systems[task.system];
            let condition = &self.plan.conditions[task.condition].name;
            let name = &system.name;
            let id = &task.item.clip.id;
            let folder = folder.path.display();
            let cause =
                format!("{folder} has no transcript of {id:?} by {name} in {condition} as the plan asks for it");
            system.location.error(format!("{cause}; run the bench without --score-only"))
        })
    }
}

fn add_new(remarks: &mut Vec<String>, more: &[String]) {
    for remark in more {
        if !remarks.contains(remark) {
            remarks.push(remark.clone());
        }
    }
}
