/**
 * Runs the scenario again under the JDK's debugger, and asserts that it makes some calls in order. In a step, a name
 * stands for one object throughout, and _ for anything.
 */
final class Calls {
    private record Step(String kind, String member, java.util.List<String> terms, String host, String around) {}

    private record Frame(String method, Object receiver) {}

    private record Seen(String kind, String member, java.util.List<Object> values, java.util.List<Frame> frames) {}

    private static final java.util.regex.Pattern STEP = java.util.regex.Pattern.compile(
            "(\\w+)\\.([^ (]+)(?:\\((.*)\\)| (returns|:=) (\\w+))(?: within (\\w+)\\.(\\S+))?");

    /** What the debugged JVM runs. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Calls.class.getEnclosingClass().getDeclaredMethod("scenario").invoke(null);
        System.exit(0);
    }

    static void expect(String claim, String... lines) throws Exception {
        java.util.List<Step> steps = new java.util.ArrayList<>();
        for (String line : lines) {
            java.util.regex.Matcher parts = STEP.matcher(line);
            parts.matches();
            String terms = parts.group(1) + ", " + parts.group(parts.group(4) == null ? 3 : 5);
            String kind = parts.group(4) == null ? "call" : parts.group(4);
            steps.add(new Step(kind, parts.group(2), java.util.List.of(terms.split(", ")), parts.group(6), parts.group(7)));
        }
        if (!follows(steps, watch(steps), java.util.Map.of())) {
            throw new java.lang.AssertionError("not seen: " + claim + "\n  " + String.join("\n  ", lines));
        }
    }

    private static boolean follows(java.util.List<Step> steps, java.util.List<Seen> seen, java.util.Map<String, Object> names) {
        for (int at = 0; !steps.isEmpty() && at < seen.size(); at++) {
            Step step = steps.get(0);
            Seen event = seen.get(at);
            java.util.Map<String, Object> bound = new java.util.HashMap<>(names);
            boolean fits = step.kind.equals(event.kind) && step.member.equals(event.member)
                    && binds(bound, step.terms.get(0), event.values.get(0))
                    && step.terms.stream().skip(1).allMatch(term -> event.values.stream().skip(1).anyMatch(it -> binds(bound, term, it)))
                    && (step.around == null || event.frames.stream().anyMatch(it -> it.method.equals(step.around) && binds(bound, step.host, it.receiver)));
            if (fits && follows(steps.subList(1, steps.size()), seen.subList(at + 1, seen.size()), bound)) {
                return true;
            }
        }
        return steps.isEmpty();
    }

    private static boolean binds(java.util.Map<String, Object> names, String term, Object value) {
        if (term.matches("_|null|true|false")) {
            return term.equals("_") || term.equals(String.valueOf(value));
        } else if (value instanceof Long && !names.containsValue(value)) {
            names.putIfAbsent(term, value);
        }
        return value != null && value.equals(names.get(term));
    }

    /** An object is known by its number. */
    private static Object plain(com.sun.jdi.Value value) {
        return value instanceof com.sun.jdi.ObjectReference object ? (Object) object.uniqueID() : value == null ? null : value.toString();
    }

    private static java.util.List<Seen> watch(java.util.List<Step> steps) throws Exception {
        var connector = com.sun.jdi.Bootstrap.virtualMachineManager().defaultConnector();
        var settings = connector.defaultArguments();
        settings.get("main").setValue(Calls.class.getName());
        settings.get("options").setValue("-Djava.awt.headless=true -cp \"" + System.getProperty("java.class.path") + "\"");
        var vm = connector.launch(settings);
        for (var stream : java.util.List.of(vm.process().getInputStream(), vm.process().getErrorStream())) {
            new Thread(() -> new java.io.BufferedReader(new java.io.InputStreamReader(stream)).lines().count()).start();
        }
        var requests = vm.eventRequestManager();
        var entries = requests.createMethodEntryRequest();
        var exits = requests.createMethodExitRequest();
        var classes = requests.createClassPrepareRequest();
        for (String jdk : new String[] {"java.*", "javax.*", "jdk.*", "sun.*"}) {
            entries.addClassExclusionFilter(jdk);
            exits.addClassExclusionFilter(jdk);
            classes.addClassExclusionFilter(jdk);
        }
        java.util.List.of(entries, exits, classes).forEach(com.sun.jdi.request.EventRequest::enable);
        java.util.Set<String> wanted = new java.util.HashSet<>(steps.stream().map(step -> step.kind + step.member).toList());
        java.util.List<Seen> seen = new java.util.ArrayList<>();
        while (true) {
            var events = vm.eventQueue().remove();
            for (var event : events) {
                if (event instanceof com.sun.jdi.event.VMDeathEvent || event instanceof com.sun.jdi.event.VMDisconnectEvent) {
                    vm.process().destroy();
                    return seen;
                } else if (event instanceof com.sun.jdi.event.ClassPrepareEvent loaded) {
                    loaded.referenceType().fields().stream().filter(field -> wanted.contains(":=" + field.name()))
                            .forEach(field -> requests.createModificationWatchpointRequest(field).enable());
                } else if (event instanceof com.sun.jdi.event.ModificationWatchpointEvent write) {
                    seen.add(seen(":=", write.field().name(), write, 0, write.object(), java.util.Collections.singletonList(write.valueToBe())));
                } else if (event instanceof com.sun.jdi.event.MethodEntryEvent call && wanted.contains("call" + call.method().name())) {
                    var frame = call.thread().frame(0);
                    seen.add(seen("call", call.method().name(), call, 1, frame.thisObject(), frame.getArgumentValues()));
                } else if (event instanceof com.sun.jdi.event.MethodExitEvent end && wanted.contains("returns" + end.method().name())) {
                    var result = java.util.Collections.singletonList(end.returnValue());
                    seen.add(seen("returns", end.method().name(), end, 1, end.thread().frame(0).thisObject(), result));
                }
            }
            events.resume();
        }
    }

    private static Seen seen(String kind, String member, com.sun.jdi.event.LocatableEvent event, int ownFrames,
            com.sun.jdi.Value receiver, java.util.List<com.sun.jdi.Value> values) throws com.sun.jdi.IncompatibleThreadStateException {
        var all = java.util.stream.Stream.concat(java.util.stream.Stream.of(receiver), values.stream()).map(Calls::plain).toList();
        var frames = event.thread().frames().stream().skip(ownFrames).map(it -> new Frame(it.location().method().name(), plain(it.thisObject())));
        return new Seen(kind, member, all, frames.toList());
    }
}
