open module shop.core {
    requires transitive java.logging;
    requires static java.sql;
    exports p;
    exports q to java.logging, java.sql;
    uses java.lang.Runnable;
    provides java.lang.Runnable with q.Job, q.Job.Other;
}
