package bank;

import bank.data.Accounts;
import bank.service.Transfers;
import bank.web.Teller;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Three tiers on Jetty and H2's TCP server, both on loopback. Each argument is a path to request. */
public class Main {
    public static void main(String[] paths) throws Exception {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        DriverManager.getConnection("jdbc:h2:mem:bank;DB_CLOSE_DELAY=-1").close();
        org.h2.tools.Server database = org.h2.tools.Server.createTcpServer("-tcpPort", "0").start();
        try (Connection connection = DriverManager.getConnection("jdbc:h2:tcp://127.0.0.1:" + database.getPort() + "/mem:bank")) {
            Server web = new Server(new InetSocketAddress("127.0.0.1", 0));
            web.setHandler(new Teller(new Transfers(new Accounts(connection)), connection));
            web.start();
            int port = ((ServerConnector) web.getConnectors()[0]).getLocalPort();
            for (String path : paths) {
                HttpURLConnection request = (HttpURLConnection) URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
                request.setRequestProperty("Connection", "close");
                try (InputStream answer = request.getInputStream()) {
                    System.out.println(path + " " + new String(answer.readAllBytes()));
                }
            }
            web.stop();
        } finally {
            database.stop();
        }
    }
}
