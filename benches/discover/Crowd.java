import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketImpl;
import java.util.Random;

/**
 * Keeps many conversations open, and serves them in a random order: `Crowd CONVERSATIONS EXCHANGES`.
 * The sockets are stand-ins, as few systems allow so many real ones. Record with `--exclude Phantom`.
 */
public class Crowd {
    public static void main(String[] args) throws IOException {
        int conversations = Integer.parseInt(args[0]);
        ServerSocket server = new Phantom();
        Socket[] sockets = new Socket[conversations];
        InputStream[] inputs = new InputStream[conversations];
        OutputStream[] outputs = new OutputStream[conversations];
        for (int i = 0; i < conversations; i++) {
            sockets[i] = server.accept();
            inputs[i] = sockets[i].getInputStream();
            outputs[i] = sockets[i].getOutputStream();
        }
        Random random = new Random(1);
        for (int i : random.ints(Long.parseLong(args[1]), 0, conversations).toArray()) {
            outputs[i].write(inputs[i].read());
        }
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}

class Phantom extends ServerSocket {
    Phantom() throws IOException {}

    @Override
    public Socket accept() throws IOException {
        return new Socket((SocketImpl) null) {
            @Override
            public InputStream getInputStream() {
                return InputStream.nullInputStream();
            }

            @Override
            public OutputStream getOutputStream() {
                return OutputStream.nullOutputStream();
            }

            @Override
            public void close() {}
        };
    }
}
