package impostor;

/** The structure is right, but it returns the page that it was given, and never makes one. */
public class FactoryMethod {
    interface Page { void print(); }
    static class CoverPage implements Page { public void print() {} }

    abstract static class Document {
        protected abstract Page createPage();
        void publish() { createPage().print(); }
    }

    static class Report extends Document {
        Page given;

        protected Page createPage() { return given != null ? given : new CoverPage(); }
    }

    public static void run() {
        Report report = new Report();
        report.given = new CoverPage();
        report.publish();
    }
}
