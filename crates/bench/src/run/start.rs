//! From what a plan says of a system to the system itself.

use std::path::Path;

use misheard_engine::{DEFAULT_MODEL, Downloads, Loading};
use misheard_systems::{Function, Functions, LocalModel, Program, Server, System, Vendor, Worker, setup_of};

use crate::plan::{Kind, PlannedSystem};
use crate::{Folder, Result};

/// What the program that runs a plan lends to its systems.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub threads: usize,
    pub downloads: Downloads<'a>,
    /// Only Python has any.
    pub functions: Option<&'a Functions>,
    /// The bench's folder, which keeps what vendors have been paid for.
    pub folder: Option<&'a Path>,
}

impl PlannedSystem {
    /// `None` for stored outputs, which are read when the bench is scored.
    pub fn start(&self, Host { threads, downloads, functions, folder }: Host<'_>) -> Result<Option<Box<dyn System>>> {
        let location = &self.location;
        let at_its_line = |error| location.error(error);
        let mut setup = setup_of(&self.identity);
        Ok(Some(match &self.kind {
            Kind::Local(local) => {
                // The model as the plan writes it, so that the two can move together.
                setup.retain(|name, _| ["model", "version", "bias_terms"].contains(&name.as_str()));
                let loading = Loading {
                    default_model: DEFAULT_MODEL,
                    has_terms: local.bias_terms,
                    streams: false,
                    threads,
                    downloads,
                };
                let model = LocalModel::load(&local.located()?, loading, setup);
                Box::new(model.map_err(|error| local.model_location().error(error))?)
            }
            Kind::Server(settings) => Box::new(Server::new(settings.clone(), setup).map_err(at_its_line)?),
            Kind::Vendor(settings) => {
                let receipts = folder.map(Folder::receipts);
                Box::new(Vendor::new(settings.clone(), setup, receipts.as_deref()).map_err(at_its_line)?)
            }
            Kind::Program(settings) => {
                Box::new(Program::new(settings.clone(), setup, location.folder()).map_err(at_its_line)?)
            }
            Kind::Worker(settings) => {
                let worker = Worker::new(settings.clone(), self.concurrency, setup, location.folder());
                Box::new(worker.map_err(at_its_line)?)
            }
            Kind::Function => {
                let cause = "a function runs only under misheard.bench in Python; to use it in a plan, make it a worker with misheard.worker.serve";
                setup.remove("given_as");
                Box::new(Function::new(functions.ok_or_else(|| location.error(cause))?.clone(), &self.name, setup))
            }
            Kind::Stored(_) => return Ok(None),
        }))
    }
}
