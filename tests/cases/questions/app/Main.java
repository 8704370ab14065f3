package app;

import app.api.Service;

public class Main {
    public static void main(String[] args) {
        Service service = new Service();
        service.engine().start(args.length);
        service.old(); //! deprecated-api
        service.swallow();
        Runnable later = service::report;
        later.run();
    }

    private Main() {}
}
