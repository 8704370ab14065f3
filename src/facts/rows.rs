// Generated from `facts/schema.dl`. To renew it: `ROLECALL_BLESS=1 cargo test generated`.

relations! {
    0 Class { class: Symbol }
    1 Method { method: Symbol }
    2 Signature { signature: Symbol }
    3 Abstract { entity: Symbol }
    4 Inheritable { method: Symbol }
    5 SignatureOf { signature: Symbol, method: Symbol }
    6 Inherit { class: Symbol, super_: Symbol }
    7 Member { class: Symbol, member: Symbol }
    8 Aggregate { class: Symbol, element: Symbol }
    9 Call { caller: Symbol, callee: Symbol }
    10 Forward { caller: Symbol, callee: Symbol }
    11 Create { method: Symbol, class: Symbol }
    12 Return { method: Symbol, class: Symbol }
    13 Produce { method: Symbol, class: Symbol }
    14 CallSite { caller: Symbol, callee: Symbol, file: Symbol, line: i32, site: Node }
    15 Field { field: Symbol }
    16 Declares { class: Symbol, member: Symbol }
    17 ClassKind { class: Symbol, kind: Symbol }
    18 Nested { class: Symbol, outer: Symbol, nesting: Symbol }
    19 EnclosingMethod { class: Symbol, method: Symbol }
    20 InPackage { class: Symbol, package: Symbol }
    21 SimpleName { entity: Symbol, name: Symbol }
    22 Modifier { entity: Symbol, modifier: Symbol }
    23 Constructor { method: Symbol }
    24 Parameter { method: Symbol, index: i32, class: Symbol }
    25 ReturnType { method: Symbol, class: Symbol }
    26 Throws { method: Symbol, class: Symbol }
    27 FieldType { field: Symbol, class: Symbol }
    28 EnumConstant { field: Symbol }
    29 FieldElement { field: Symbol, element: Symbol }
    30 TypeArgument { entity: Symbol, generic: Symbol, index: i32, class: Symbol }
    31 Override { method: Symbol, overridden: Symbol }
    32 Annotation { entity: Symbol, annotation: Symbol }
    33 AnnotationValue { entity: Symbol, annotation: Symbol, element: Symbol, value: Symbol }
    34 Synthesised { entity: Symbol, origin: Symbol }
    35 Location { entity: Symbol, file: Symbol, line: i32 }
    36 InModule { class: Symbol, module: Symbol, source_set: Symbol }
    37 TypeUse { entity: Symbol, class: Symbol, usage: Symbol, file: Symbol, line: i32 }
    38 LibraryClass { class: Symbol, kind: Symbol }
    39 LibraryInherit { class: Symbol, super_: Symbol }
    40 LibraryMethod { class: Symbol, method: Symbol, name: Symbol, signature: Symbol }
    41 LibraryModifier { entity: Symbol, modifier: Symbol }
    42 CallKind { site: Node, kind: Symbol }
    43 FieldRead { method: Symbol, field: Symbol, file: Symbol, line: i32, site: Node }
    44 FieldWrite { method: Symbol, field: Symbol, file: Symbol, line: i32, site: Node }
    45 Receiver { site: Node, value: Node }
    46 ReceiverType { site: Node, class: Symbol }
    47 Argument { site: Node, index: i32, value: Node }
    48 Stored { site: Node, value: Node }
    49 ThisValue { value: Node, class: Symbol }
    50 ParameterValue { value: Node, method: Symbol, index: i32 }
    51 Literal { value: Node, kind: Symbol }
    52 Computed { value: Node, operand: Node }
    53 NewArray { value: Node, class: Symbol }
    54 ElementOf { value: Node, container: Node }
    55 AddsElement { method: Symbol, container: Node, value: Node }
    56 RemovesElement { method: Symbol, container: Node }
    57 ViewOf { value: Node, container: Node }
    58 Cast { value: Node, class: Symbol }
    59 TypeTest { method: Symbol, value: Node, class: Symbol }
    60 NullTest { method: Symbol, value: Node }
    61 Returned { method: Symbol, value: Node }
    62 Thrown { method: Symbol, value: Node }
    63 Lambda { method: Symbol, interface: Symbol, implemented: Symbol, file: Symbol, line: i32, value: Node }
    64 LambdaParameter { value: Node, lambda: Node, index: i32 }
    65 LambdaResult { lambda: Node, value: Node }
    66 Body { method: Symbol, block: Node, statements: i32 }
    67 Block { block: Node, parent: Node, kind: Symbol }
    68 InBlock { site: Node, block: Node }
    69 Condition { block: Node, value: Node }
    70 Jump { site: Node, kind: Symbol }
    71 Unresolved { entity: Symbol, kind: Symbol, name: Symbol, file: Symbol, line: i32, site: Node }
    72 FileProblem { file: Symbol, line: i32, kind: Symbol, message: Symbol }
}
