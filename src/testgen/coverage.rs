//! Which parts of a subject a run reached.

use rustc_hash::FxHashSet;

use super::jvm::Run;
use super::subject::Subject;
use super::test::Input;
use crate::order::Ordered;
use crate::symbol::Symbol;

impl Subject {
    /// The spots at the entry of a method and on each way out of its branches; the entry comes first.
    pub fn branches_of(&self, method: Symbol) -> Vec<u32> {
        let flows = self.named.get(&method).into_iter().flatten().map(|&flow| &self.flows[flow]);
        let flows = flows.ordered_by_key(|flow| flow.name.as_str().starts_with("lambda$"));
        let probes = flows.iter().flat_map(|flow| &flow.probes);
        probes.filter(|probe| probe.is_branch()).map(|probe| probe.number).collect()
    }

    /// The spots at which a line of a method starts; the nearest earlier line stands in for one that has none.
    pub fn starts_of(&self, method: Symbol, line: u32) -> Vec<u32> {
        let flows = self.named.get(&method).into_iter().flatten().map(|&flow| &self.flows[flow]);
        let starts = flows.flat_map(|flow| {
            flow.probes.iter().filter(|it| it.is_line()).map(|it| (flow.nodes[it.place].line, it.number))
        });
        let starts: Vec<_> = starts.filter(|&(start, _)| start <= line).collect();
        let nearest = starts.iter().map(|&(start, _)| start).max();
        starts.into_iter().filter(|&(start, _)| Some(start) == nearest).map(|(_, probe)| probe).collect()
    }

    pub fn probes_of(&self, method: Symbol) -> impl Iterator<Item = u32> {
        self.named
            .get(&method)
            .into_iter()
            .flatten()
            .flat_map(|&flow| &self.flows[flow].probes)
            .map(|probe| probe.number)
    }

    /// The numbers and strings in a method's code.
    pub fn literals_of(&self, method: Symbol) -> impl Iterator<Item = &Input> {
        self.named.get(&method).into_iter().flatten().flat_map(|&flow| &self.flows[flow].literals)
    }

    /// The spot at the entry of each method.
    pub fn entries(&self) -> Vec<u32> {
        self.flows.iter().filter_map(|flow| Some(flow.probes.first()?.number)).collect()
    }

    pub fn methods_at(&self, reached: &FxHashSet<u32>) -> Vec<Symbol> {
        let has_run = |&flow: &usize| self.flows[flow].probes.iter().any(|probe| reached.contains(&probe.number));
        self.named.iter().filter(|(_, flows)| flows.iter().any(has_run)).map(|(&method, _)| method).collect()
    }
}

impl Run {
    pub fn probes(&self) -> impl Iterator<Item = u32> {
        self.near.iter().filter(|(_, distance)| **distance == 0.0).map(|(&probe, _)| probe)
    }
}
