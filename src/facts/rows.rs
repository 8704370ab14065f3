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
    38 Import { file: Symbol, line: i32, kind: Symbol, name: Symbol }
    39 PackageInfo { info: Symbol, package: Symbol, module: Symbol, source_set: Symbol }
    40 LibraryClass { class: Symbol, kind: Symbol }
    41 LibraryInherit { class: Symbol, super_: Symbol }
    42 LibraryMethod { class: Symbol, method: Symbol, name: Symbol, signature: Symbol }
    43 LibraryModifier { entity: Symbol, modifier: Symbol }
    44 CallKind { site: Node, kind: Symbol }
    45 FieldRead { method: Symbol, field: Symbol, file: Symbol, line: i32, site: Node }
    46 FieldWrite { method: Symbol, field: Symbol, file: Symbol, line: i32, site: Node }
    47 Receiver { site: Node, value: Node }
    48 ReceiverType { site: Node, class: Symbol }
    49 Argument { site: Node, index: i32, value: Node }
    50 Stored { site: Node, value: Node }
    51 ThisValue { value: Node, class: Symbol }
    52 ParameterValue { value: Node, method: Symbol, index: i32 }
    53 Literal { value: Node, kind: Symbol }
    54 Computed { value: Node, operand: Node }
    55 NewArray { value: Node, class: Symbol }
    56 ElementOf { value: Node, container: Node }
    57 AddsElement { method: Symbol, container: Node, value: Node }
    58 RemovesElement { method: Symbol, container: Node }
    59 ViewOf { value: Node, container: Node }
    60 Cast { value: Node, class: Symbol }
    61 TypeTest { method: Symbol, value: Node, class: Symbol }
    62 NullTest { method: Symbol, value: Node }
    63 Returned { method: Symbol, value: Node }
    64 Thrown { method: Symbol, value: Node }
    65 Lambda { method: Symbol, interface: Symbol, implemented: Symbol, file: Symbol, line: i32, value: Node }
    66 LambdaParameter { value: Node, lambda: Node, index: i32 }
    67 LambdaResult { lambda: Node, value: Node }
    68 Body { method: Symbol, block: Node, statements: i32 }
    69 Block { block: Node, parent: Node, kind: Symbol }
    70 InBlock { site: Node, block: Node }
    71 Condition { block: Node, value: Node }
    72 Jump { site: Node, kind: Symbol }
    73 Unresolved { entity: Symbol, kind: Symbol, name: Symbol, file: Symbol, line: i32, site: Node }
    74 FileProblem { file: Symbol, line: i32, kind: Symbol, message: Symbol }
}
