package org.junit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for JUnit's annotation, and runs the tests of the class that it is given. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Test {
    class Runner {
        public static void main(String[] args) throws Exception {
            for (var method : Class.forName(args[0]).getMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    method.invoke(method.getDeclaringClass().getConstructor().newInstance());
                }
            }
        }
    }
}
