//! Calls on Mockito's mocks.
//!
//! Mockito answers a call before the method's own code, and so before its probes. Every such call passes through one
//! method of Mockito's, which gets probes that report it in the mocked method's name.

use super::values::STACK;
use crate::classfile::{ClassFile, Parsed};
use crate::jvm::rewrite::{Assembler, CatchAll, Constants, FrameType, MethodInfo, Slot, Splice, op, rewrite_class};

pub const INTERCEPTOR: &str = "org.mockito.internal.creation.bytebuddy.MockMethodInterceptor";
const MOCK_CALL: &str = "java/lang/RolecallMockCall";

/// Whether Mockito made it, as a subclass of what is mocked.
pub fn is_mock(class: &ClassFile) -> bool {
    let mut interfaces = class.interfaces.iter().map(|interface| interface.name.as_str());
    interfaces.any(|name| name.starts_with("org.mockito.") && name.ends_with(".MockAccess"))
}

/// Rewrites [`INTERCEPTOR`].
pub fn report_intercepted_calls(bytes: &[u8]) -> Parsed<Vec<u8>> {
    rewrite_class(bytes, &mut |constants, methods, _| methods.iter().map(|it| add_probes(constants, it)).collect())
}

fn add_probes(constants: &mut Constants, method: &MethodInfo) -> Parsed<Option<Vec<u8>>> {
    const CALL: &str = "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;";
    // The other overload only calls this one.
    let descriptor = method.descriptor.as_str();
    let is_wanted =
        method.name.as_str() == "doIntercept" && descriptor.starts_with(CALL) && descriptor.contains("/Location;)");
    let Some(body) = method.body.as_ref().filter(|_| is_wanted) else { return Ok(None) };
    let (mut code, mut splice, call) = (Assembler::new(constants), Splice::new(body), body.locals);
    (1..=3).for_each(|local| _ = code.load(Slot::Reference, local));
    code.access(op::INVOKESTATIC, MOCK_CALL, "begin", &format!("{CALL})L{MOCK_CALL};"));
    splice.prologue = code.store(Slot::Reference, call).take();
    let mut end = |how: &str| {
        code.op(op::DUP).load(Slot::Reference, call);
        code.access(op::INVOKESTATIC, MOCK_CALL, how, &format!("(Ljava/lang/Object;L{MOCK_CALL};)V")).take()
    };
    for (place, _) in body.instructions.iter().enumerate().filter(|(_, it)| it.opcode() == op::ARETURN) {
        splice.before[place] = end("returned");
    }
    let code = [end("thrown"), vec![op::ATHROW]].concat();
    splice.catch_alls = vec![CatchAll { covers: 0..body.instructions.len(), before_super: false, code }];
    (splice.locals, splice.stack) = (1, STACK);
    splice.persistent_locals = vec![FrameType::Object(constants.class(MOCK_CALL))];
    splice.apply(constants, method, body).map(Some)
}
