//! Groups the class paths of modules into as few views as will do, so that a library class is decoded once for each
//! view and not once for each module. A build in which all modules agree on versions has one view.

use rustc_hash::{FxHashMap, FxHashSet};

/// The libraries of several modules, each with its rank. Of two that have a class, the one of lower rank counts.
#[derive(Default)]
pub struct Ranks(FxHashMap<usize, usize>);

impl Ranks {
    pub fn of(&self, library: usize) -> Option<usize> {
        self.0.get(&library).copied()
    }

    fn extend(&mut self, path: &[usize]) {
        for &library in path {
            let next = self.0.len();
            self.0.entry(library).or_insert(next);
        }
    }

    /// Whether, with `path` added, each class on `path` would come from the library that `path` itself takes it from.
    fn admits(&self, path: &[usize], rivals: &[FxHashSet<usize>]) -> bool {
        let mut earlier = FxHashSet::default();
        path.iter().all(|&library| {
            let rank = self.of(library).unwrap_or(usize::MAX);
            let shadows = |rival: &&usize| self.of(**rival).is_some_and(|other| other < rank);
            earlier.insert(library);
            rivals[library].iter().filter(shadows).all(|rival| earlier.contains(rival))
        })
    }
}

/// The views, and the place among them of each path's. `rivals` has, for each library, those with a package of its.
pub fn group<'p>(paths: impl Iterator<Item = &'p [usize]>, rivals: &[FxHashSet<usize>]) -> (Vec<Ranks>, Vec<usize>) {
    let mut views = Vec::<Ranks>::new();
    let place = |path| {
        let place = views.iter().position(|view| view.admits(path, rivals)).unwrap_or_else(|| {
            views.push(Ranks::default());
            views.len() - 1
        });
        views[place].extend(path);
        place
    };
    let places = paths.map(place).collect();
    (views, places)
}
