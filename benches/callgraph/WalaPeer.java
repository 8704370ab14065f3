import com.ibm.wala.classLoader.Language;
import com.ibm.wala.core.util.config.AnalysisScopeReader;
import com.ibm.wala.ipa.callgraph.AnalysisCacheImpl;
import com.ibm.wala.ipa.callgraph.AnalysisOptions;
import com.ibm.wala.ipa.callgraph.CGNode;
import com.ibm.wala.ipa.callgraph.impl.Util;
import com.ibm.wala.ipa.cha.ClassHierarchyFactory;
import com.ibm.wala.types.ClassLoaderReference;

/** Prints the calls within a jar that WALA finds by 0-CFA: JAR MAIN_CLASS. */
public class WalaPeer {
    public static void main(String[] args) throws Exception {
        var scope = AnalysisScopeReader.instance.makeJavaBinaryAnalysisScope(args[0], null);
        var hierarchy = ClassHierarchyFactory.makeWithRoot(scope);
        var options = new AnalysisOptions(scope, Util.makeMainEntrypoints(hierarchy, "L" + args[1].replace('.', '/')));
        // The default follows reflection through all of the JDK, and takes many times as long.
        options.setReflectionOptions(AnalysisOptions.ReflectionOptions.STRING_ONLY);
        var graph = Util.makeZeroCFABuilder(Language.JAVA, options, new AnalysisCacheImpl(), hierarchy)
                .makeCallGraph(options, null);
        for (CGNode caller : graph) {
            graph.getSuccNodes(caller).forEachRemaining(callee -> {
                if (isOwn(caller) && isOwn(callee)) {
                    System.out.println("edge\t" + name(caller) + "\t" + name(callee));
                }
            });
        }
    }

    private static boolean isOwn(CGNode node) {
        var type = node.getMethod().getDeclaringClass();
        return type.getClassLoader().getReference().equals(ClassLoaderReference.Application) || type.isSynthetic();
    }

    private static String name(CGNode node) {
        var type = node.getMethod().getDeclaringClass().getName().toString();
        return type.substring(1).replace('/', '.') + "#" + node.getMethod().getName();
    }
}
