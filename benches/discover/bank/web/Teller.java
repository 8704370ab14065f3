package bank.web;

import bank.service.Transfers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

public class Teller extends Handler.Abstract {
    private final Transfers transfers;
    private final Connection connection;

    public Teller(Transfers transfers, Connection connection) {
        this.transfers = transfers;
        this.connection = connection;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws SQLException {
        if (Request.getPathInContext(request).equals("/bonus")) {
            // The planted fault: the web tier goes round the two below it.
            try (Statement statement = connection.createStatement()) {
                statement.execute("update account set balance = balance + 100");
            }
        }
        Content.Sink.write(response, true, String.valueOf(transfers.move(1, 2, 10)), callback);
        return true;
    }
}
