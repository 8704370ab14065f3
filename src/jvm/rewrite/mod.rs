//! Splicing code into class files.
//!
//! What is spliced in has no branches and keeps its values in fresh locals, so the stack map frames
//! need no type inference: they are only moved and lengthened.

mod assemble;
mod body;
mod class;
mod frames;
pub mod op;
mod references;
mod splice;

pub use assemble::{Assembler, Slot};
pub use body::{Body, Instruction};
pub use class::{Constants, Member, MethodInfo, constant_offsets, method_offsets, rewrite_class};
pub use frames::FrameType;
pub use references::with_lambdas_for_references;
pub use splice::{CatchAll, Splice};
