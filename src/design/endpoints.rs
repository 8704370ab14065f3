//! HTTP endpoints that came or went. One that only has another handler is the same to its clients.

use rustc_hash::FxHashSet;

use super::{Change, Design, Direction, Pair, Subject, named};
use crate::order::Ordered;

pub(super) fn compare(Pair { before, after, .. }: Pair) -> Vec<Change> {
    let only_in = |ours: &Design, theirs: &Design, direction| {
        let mut known: FxHashSet<_> = theirs.endpoints.iter().map(|&[verb, path, _]| (verb, path)).collect();
        let rows =
            ours.endpoints.iter().ordered_by_key(|[verb, path, method]| [path, verb, method].map(|it| it.as_str()));
        let change = |&[verb, path, method]: &[_; 3]| Change {
            place: ours.place(method).filter(|_| direction == Direction::Added),
            ..Change::new(
                direction,
                Subject::Endpoint { verb, path, method },
                format!("`{verb} {path}`, by {}", named(method)),
            )
        };
        Vec::from_iter(rows.into_iter().filter(|&&[verb, path, _]| known.insert((verb, path))).map(change))
    };
    [only_in(before, after, Direction::Removed), only_in(after, before, Direction::Added)].concat()
}
