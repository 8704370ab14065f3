//! The step that binds a variable: walk the smallest set, and intersect it with the others a word at a time.

use super::machine::{Machine, Share};
use crate::datalog::ast::Comparison;
use crate::datalog::plan::{Bind, Cursor, Step, Sweep};
use crate::datalog::rule::Variable;
use crate::datalog::store::Word;
use crate::datalog::store::words::{advance, seek};
use crate::relation::{Kind, Value};

/// The values of a step that one sweep goes over: the words at `start..end` of the driving set, those of their bits
/// that are in `mask`, and of those the values in `low..=high`.
#[derive(Clone, Copy)]
struct Window {
    start: usize,
    end: usize,
    mask: u32,
    low: Value,
    high: Value,
}

impl Machine<'_, '_> {
    pub fn bind(&mut self, bind: &Bind, rest: &[Step]) -> bool {
        let is_shared = bind.is_outermost && self.share.of > 1;
        match (&bind.sources[..], bind.sweep, &rest[0]) {
            _ if is_shared || !bind.bounds.is_empty() => self.bind_in_windows(bind, rest, is_shared),
            (&[only], Sweep::WholeWords, Step::Emit(key, _)) => self.emit_set(only.slot, key),
            (&[only], Sweep::EachValue, _) => {
                let words = self.slots[only.slot].node.words;
                for (place, word) in words.iter().enumerate() {
                    for value in word.values() {
                        self.registers[bind.variable] = value;
                        self.descend(only, place, value);
                        if self.proceed(rest) {
                            return true;
                        }
                    }
                }
                false
            }
            (&[one, other], Sweep::EachValue, _) | (&[one, other], Sweep::WholeWords, Step::Emit(..)) => {
                let is_smaller = self.slots[one.slot].node.words.len() <= self.slots[other.slot].node.words.len();
                self.sweep_pair(bind, rest, if is_smaller { [one, other] } else { [other, one] })
            }
            (_, Sweep::EachValue | Sweep::WholeWords, _) => {
                let driver = self.driver(bind);
                let end = self.slots[driver].node.words.len();
                let window = Window { start: 0, end, mask: u32::MAX, low: 0, high: u32::MAX };
                self.sweep_up::<false>(bind, rest, driver, window)
            }
            _ => self.bind_in_windows(bind, rest, false),
        }
    }

    #[inline(always)]
    fn emit_set(&mut self, slot: usize, key: &[Variable]) -> bool {
        let words = self.slots[slot].node.words;
        self.set_key(key);
        for &word in words {
            if word.bits != 0 {
                self.sink.add(word);
            }
        }
        self.tick(1 + words.len())
    }

    /// Runs the rest of the steps for one value. Most plans end by passing a set on, which is worth a shortcut.
    #[inline(always)]
    fn proceed(&mut self, rest: &[Step]) -> bool {
        match rest {
            [Step::Bind(last @ Bind { sweep: Sweep::WholeWords, .. }), Step::Emit(key, _)]
                if last.sources.len() == 1 && last.bounds.is_empty() =>
            {
                self.emit_set(last.sources[0].slot, key)
            }
            [Step::Bind(next), later @ ..] => self.tick(1) || self.bind(next, later),
            _ => self.tick(1) || self.run(rest),
        }
    }

    #[inline(always)]
    pub fn driver(&self, bind: &Bind) -> usize {
        let slots = bind.sources.iter().map(|cursor| cursor.slot);
        slots.min_by_key(|&slot| self.slots[slot].node.words.len()).expect("a step has a source")
    }

    /// Sets are ordered as unsigned numbers are, so a range of signed ones may lie in two pieces.
    fn ranges(&self, bind: &Bind) -> [Option<(Value, Value)>; 2] {
        let is_signed = self.rule.registers[bind.variable].kind == Kind::Number;
        let (mut low, mut high) = if is_signed { (i32::MIN.into(), i32::MAX.into()) } else { (0, i64::from(u32::MAX)) };
        for &(comparison, other) in &bind.bounds {
            let limit = if is_signed { i64::from(self.registers[other] as i32) } else { self.registers[other].into() };
            match comparison {
                Comparison::Less => high = high.min(limit - 1),
                Comparison::LessOrEqual => high = high.min(limit),
                Comparison::Greater => low = low.max(limit + 1),
                _ => low = low.max(limit),
            }
        }
        [(low, high.min(-1)), (low.max(0), high)]
            .map(|(low, high)| (low <= high).then_some((low as Value, high as Value)))
    }

    fn bind_in_windows(&mut self, bind: &Bind, rest: &[Step], is_shared: bool) -> bool {
        let (driver, mut ranges, gathered) = (self.driver(bind), self.ranges(bind), self.accumulator.count);
        let words = self.slots[driver].node.words;
        if bind.sweep == Sweep::FromGreatest {
            ranges.reverse();
        }
        for (low, high) in ranges.into_iter().flatten() {
            let mut window =
                Window { start: seek(words, low >> 5), end: seek(words, (high >> 5) + 1), mask: u32::MAX, low, high };
            if is_shared {
                // Sharing the bits of each word as well evens out sets whose heavy values lie together.
                let Share { index, of } = self.share;
                let (run, runs, length) = (index / Share::BY_BITS, of / Share::BY_BITS, window.end - window.start);
                window.mask = 0x1111_1111 << (index % Share::BY_BITS);
                (window.start, window.end) =
                    (window.start + length * run / runs, window.start + length * (run + 1) / runs);
            }
            let stops = match bind.sweep {
                Sweep::FromGreatest => self.sweep_down(bind, rest, driver, window),
                _ => self.sweep_up::<true>(bind, rest, driver, window),
            };
            if stops
                || (matches!(bind.sweep, Sweep::FromLeast | Sweep::FromGreatest) && self.accumulator.count != gathered)
            {
                return stops;
            }
        }
        false
    }

    #[inline(always)]
    fn visit(&mut self, bind: &Bind, rest: &[Step], value: Value) -> bool {
        self.registers[bind.variable] = value;
        for &cursor in &bind.sources {
            self.descend(cursor, self.slots[cursor.slot].place, value);
        }
        self.proceed(rest)
    }

    /// Most intersections are of two sets, whose places can then stay in registers.
    fn sweep_pair(&mut self, bind: &Bind, rest: &[Step], [driver, other]: [Cursor; 2]) -> bool {
        let (words, others) = (self.slots[driver.slot].node.words, self.slots[other.slot].node.words);
        let (mut place, mut other_place, mut steps) = (0, 0, 1);
        while let Some(&word) = words.get(place) {
            steps += 1;
            other_place += advance(&others[other_place..], word.block);
            let Some(&found) = others.get(other_place) else { break };
            if found.block != word.block {
                place += 1 + advance(&words[place + 1..], found.block);
                continue;
            }
            let common = Word { bits: word.bits & found.bits, ..word };
            match (bind.sweep, &rest[0]) {
                _ if common.bits == 0 => {}
                (Sweep::WholeWords, Step::Emit(key, _)) => {
                    self.set_key(key);
                    self.sink.add(common);
                }
                _ => {
                    for value in common.values() {
                        self.registers[bind.variable] = value;
                        self.descend(driver, place, value);
                        self.descend(other, other_place, value);
                        if self.proceed(rest) {
                            return true;
                        }
                    }
                }
            }
            (place, other_place) = (place + 1, other_place + 1);
        }
        self.tick(steps)
    }

    fn sweep_up<const IS_CLIPPED: bool>(&mut self, bind: &Bind, rest: &[Step], driver: usize, window: Window) -> bool {
        let (words, gathered) = (&self.slots[driver].node.words[..window.end], self.accumulator.count);
        bind.sources.iter().for_each(|cursor| self.slots[cursor.slot].place = 0);
        let (mut place, mut skipped) = (window.start, 0);
        'words: while let Some(&(mut word)) = words.get(place) {
            for &Cursor { slot, .. } in &bind.sources {
                if slot == driver {
                    continue;
                }
                let other = &mut self.slots[slot];
                other.place += advance(&other.node.words[other.place..], word.block);
                match other.node.words.get(other.place) {
                    Some(found) if found.block == word.block => word.bits &= found.bits,
                    Some(found) => {
                        place += 1 + advance(&words[place + 1..], found.block);
                        skipped += 1;
                        continue 'words;
                    }
                    None => break 'words,
                }
            }
            if IS_CLIPPED {
                word = Word { bits: word.bits & window.mask, ..word }.clipped(window.low, window.high);
            }
            self.slots[driver].place = place;
            (place, skipped) = (place + 1, skipped + 1);
            match (bind.sweep, &rest[0]) {
                _ if word.bits == 0 => {}
                (Sweep::WholeWords, Step::Emit(key, _)) => {
                    self.set_key(key);
                    self.sink.add(word);
                }
                (Sweep::WholeWords, _) => self.accumulator.count += u64::from(word.bits.count_ones()),
                _ => {
                    for value in word.values() {
                        let stops = self.visit(bind, rest, value);
                        if stops || (IS_CLIPPED && bind.sweep == Sweep::FromLeast && self.accumulator.count != gathered)
                        {
                            return stops;
                        }
                    }
                }
            }
        }
        self.tick(skipped)
    }

    fn sweep_down(&mut self, bind: &Bind, rest: &[Step], driver: usize, window: Window) -> bool {
        let (mut words, gathered) = (&self.slots[driver].node.words[window.start..window.end], self.accumulator.count);
        'words: while let Some((word, earlier)) = words.split_last() {
            let mut word = word.clipped(window.low, window.high);
            words = earlier;
            for cursor in &bind.sources {
                let other = &mut self.slots[cursor.slot];
                let Some(place) = seek(other.node.words, word.block + 1).checked_sub(1) else { break 'words };
                let found = other.node.words[place];
                if found.block != word.block {
                    words = &words[..seek(words, found.block + 1)];
                    continue 'words;
                }
                (other.place, word.bits) = (place, word.bits & found.bits);
            }
            while let Some(bit) = word.bits.checked_ilog2() {
                word.bits ^= 1 << bit;
                let stops = self.visit(bind, rest, (word.block << 5) | bit);
                if stops || self.accumulator.count != gathered {
                    return stops;
                }
            }
        }
        self.tick(1)
    }
}
