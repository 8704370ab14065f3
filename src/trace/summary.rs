//! What a trace holds, in numbers.

use super::{Reader, What, grown};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::symbol::Symbol;

#[derive(Default)]
pub struct Summary {
    pub calls: u64,
    pub returns: u64,
    pub throws: u64,
    pub writes: u64,
    pub collects: u64,
    /// The methods that were called, with how often; the most called first.
    pub methods: Vec<(Symbol, u64)>,
}

impl Summary {
    pub fn of(reader: &mut Reader) -> Result<Self> {
        let (mut summary, mut calls) = (Self::default(), Vec::<u64>::new());
        while let Some(event) = reader.next_event()? {
            match event.what {
                What::Call(call) => *grown(&mut calls, call.method.0 as usize) += 1,
                What::Return(..) => summary.returns += 1,
                What::Throw(..) => summary.throws += 1,
                What::Write(_) => summary.writes += 1,
                What::Collect(_) => summary.collects += 1,
            }
        }
        summary.calls = calls.iter().sum();
        let named = reader.catalog().methods.iter().map(|method| method.name).zip(calls);
        summary.methods = named.filter(|&(_, count)| count > 0).collect();
        summary.methods.order_by_key(|&(name, count)| (std::cmp::Reverse(count), name.as_str()));
        Ok(summary)
    }
}
