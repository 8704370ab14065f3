import pascal.taie.World;
import pascal.taie.analysis.graph.callgraph.CallGraph;
import pascal.taie.ir.stmt.Invoke;
import pascal.taie.language.classes.JMethod;

/** Prints the calls within a jar that Tai-e finds by context-insensitive points-to analysis: JAR MAIN_CLASS. */
public class TaiePeer {
    public static void main(String[] args) {
        pascal.taie.Main.main("-pp", "-ap", "-acp", args[0], "-m", args[1], "-a", "cg=algorithm:pta");
        CallGraph<Invoke, JMethod> graph = World.get().getResult("cg");
        graph.edges()
                .filter(edge -> edge.getCallSite().getContainer().isApplication() && edge.getCallee().isApplication())
                .map(edge -> "edge\t" + name(edge.getCallSite().getContainer()) + "\t" + name(edge.getCallee()))
                .distinct()
                .forEach(System.out::println);
    }

    private static String name(JMethod method) {
        return method.getDeclaringClass().getName() + "#" + method.getName();
    }
}
