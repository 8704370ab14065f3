package real;

public class FactoryMethod {
    interface Page { void print(); }
    static class CoverPage implements Page { public void print() {} }

    abstract static class Document {
        protected abstract Page createPage();
        void publish() { createPage().print(); }
    }

    static class Report extends Document {
        protected Page createPage() { return new CoverPage(); }
    }

    public static void run() {
        Report report = new Report();
        report.publish();
    }
}
