import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A chat server on loopback, and three clients that each say one line and hear all three. */
public class Chat {
    private static final int CLIENTS = 3;

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        List<Socket> room = new ArrayList<>();
        try (ServerSocket server = new ServerSocket(0, CLIENTS, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < CLIENTS; i++) {
                String name = "client " + i;
                threads.add(start(() -> chat(name, server.getLocalPort())));
            }
            while (room.size() < CLIENTS) {
                room.add(server.accept());
            }
            for (Socket socket : room) {
                threads.add(start(() -> relay(socket, room)));
            }
            for (Thread thread : threads) {
                thread.join();
            }
            for (Socket socket : room) {
                socket.close();
            }
        }
    }

    private static Thread start(Runnable job) {
        Thread thread = new Thread(job);
        thread.start();
        return thread;
    }

    private static void relay(Socket from, List<Socket> room) {
        try {
            InputStream in = from.getInputStream();
            byte[] line = (new BufferedReader(new InputStreamReader(in)).readLine() + "\n").getBytes();
            synchronized (room) {
                for (Socket to : room) {
                    to.getOutputStream().write(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void chat(String name, int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            new PrintWriter(socket.getOutputStream(), true).println("hello from " + name);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            for (int i = 0; i < CLIENTS; i++) {
                in.readLine();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
