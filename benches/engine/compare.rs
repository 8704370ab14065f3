//! Runs the contenders in turns, and prints a table in Markdown.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Cost, measure};
use crate::workloads::Workload;
use crate::{Options, peers};

struct Bench<'b> {
    workload: &'b Workload,
    options: &'b Options,
    inputs: PathBuf,
    scratch: &'b Path,
}

pub fn all(workloads: &[&Workload], options: &Options) {
    let scratch = tempfile::tempdir().unwrap();
    println!(
        "| Workload | Rows | CPU s | Ascent ÷ ours | datafrog ÷ ours | MiB | Ascent MiB | Two threads | Worst order ÷ best |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let (mut over_ascent, mut over_datafrog, mut speedups) = (Vec::new(), Vec::new(), Vec::new());
    for workload in workloads {
        let bench = Bench::prepare(workload, options, scratch.path());
        bench.compare_tuples();
        let program = workload.program(".printsize", None);
        let [ours, ascent, datafrog] = bench
            .fastest(|it| it.cpu_seconds, [bench.ours(&program, 1), bench.child("ascent"), bench.child("datafrog")]);
        let rows: u64 = ours.output.iter().map(|line| line.rsplit('\t').next().unwrap().parse::<u64>().unwrap()).sum();
        let ratios = [&ascent, &datafrog].map(|peer| peer.cpu_seconds / ours.cpu_seconds);
        let threads = options.threads.then(|| {
            let [one, two] = bench.fastest(|it| it.wall_seconds, [1, 2].map(|threads| bench.ours(&program, threads)));
            speedups.push(one.wall_seconds / two.wall_seconds);
            format!("{:.2}", one.wall_seconds / two.wall_seconds)
        });
        let orders = options.orders.then(|| format!("{:.2}", bench.spread_of_orders()));
        println!(
            "| {} | {rows} | {:.2} | {:.1} | {:.1} | {:.0} | {:.0} | {} | {} |",
            workload.name,
            ours.cpu_seconds,
            ratios[0],
            ratios[1],
            ours.peak_mib,
            ascent.peak_mib,
            threads.unwrap_or_default(),
            orders.unwrap_or_default()
        );
        over_ascent.push(ratios[0]);
        over_datafrog.push(ratios[1]);
    }
    let speedup = if options.threads { format!("{:.2}", geometric_mean(&speedups)) } else { String::new() };
    let (ascent, datafrog) = (geometric_mean(&over_ascent), geometric_mean(&over_datafrog));
    println!("| geometric mean | | | {ascent:.1} | {datafrog:.1} | | | {speedup} | |");
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn orders<'a>(atoms: &[&'a str]) -> Vec<Vec<&'a str>> {
    let Some((&first, rest)) = atoms.split_first() else { return vec![Vec::new()] };
    let with_first =
        |order: Vec<&'a str>| (0..=order.len()).map(move |at| [&order[..at], &[first], &order[at..]].concat());
    orders(rest).into_iter().flat_map(with_first).collect()
}

impl<'b> Bench<'b> {
    /// Inputs are made in a child, since a child's peak memory starts from that of its parent.
    fn prepare(workload: &'b Workload, options: &'b Options, scratch: &'b Path) -> Self {
        let given = options.inputs.as_ref().and_then(|folder| folder.join(workload.name).canonicalize().ok());
        let bench = Self { workload, options, inputs: given.clone().unwrap_or(scratch.to_owned()), scratch };
        if given.is_none() {
            let java = options.java.iter().flat_map(|path| ["--java".into(), path.canonicalize().unwrap()]);
            measure(bench.child("inputs").args(java));
        }
        bench
    }

    fn child(&self, job: &str) -> Command {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args([self.workload.name, "--child", job]).current_dir(&self.inputs);
        child
    }

    fn ours(&self, program: &str, threads: usize) -> Command {
        let file = self.scratch.join(format!("{:x}.dl", xxhash_rust::xxh3::xxh3_64(program.as_bytes())));
        std::fs::write(&file, program).unwrap();
        let mut ours = Command::new(&self.options.rolecall);
        ours.arg("run")
            .arg(file)
            .arg("-F")
            .arg(&self.inputs)
            .arg("-D")
            .arg(self.scratch)
            .args(["-j", &threads.to_string()]);
        ours
    }

    fn compare_tuples(&self) {
        measure(&mut self.ours(&self.workload.program(".output", None), 2));
        let digest = |(name, _): &(&str, usize)| {
            format!("{name}\t{}", peers::digest(peers::rows(&self.scratch.join(format!("{name}.csv")))))
        };
        let mut ours: Vec<String> = self.workload.derived.iter().map(digest).collect();
        ours.sort();
        for peer in ["ascent", "datafrog"] {
            assert_eq!(measure(&mut self.child(&format!("{peer}-digest"))).output, ours, "{peer} has other tuples");
        }
    }

    fn fastest<const N: usize>(&self, time: fn(&Cost) -> f64, mut commands: [Command; N]) -> [Cost; N] {
        let mut best = self.in_turns(time, &mut commands).into_iter();
        std::array::from_fn(|_| best.next().unwrap())
    }

    /// The least cost of each command. They take turns, as the machine's speed drifts.
    fn in_turns(&self, time: fn(&Cost) -> f64, commands: &mut [Command]) -> Vec<Cost> {
        let mut best: Vec<Cost> = commands.iter_mut().map(measure).collect();
        for _ in 1..self.options.runs {
            for (best, cost) in best.iter_mut().zip(commands.iter_mut().map(measure)) {
                if time(&cost) < time(best) {
                    *best = cost;
                }
            }
        }
        best
    }

    /// One rule is reordered at a time.
    fn spread_of_orders(&self) -> f64 {
        let mut commands = Vec::new();
        for (place, (_, body)) in self.workload.rules.iter().enumerate().filter(|(_, (_, body))| body.len() > 1) {
            for order in orders(body) {
                let program = self.workload.program(".printsize", Some((place, &order)));
                commands.push(self.ours(&program, 1));
            }
        }
        let times: Vec<f64> =
            self.in_turns(|it| it.cpu_seconds, &mut commands).iter().map(|it| it.cpu_seconds).collect();
        times.iter().copied().fold(0.0, f64::max) / times.iter().copied().fold(f64::MAX, f64::min)
    }
}
