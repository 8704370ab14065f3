import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A buffered stream with no field that says whether it is closed. With an argument, `main` misuses one. */
public class Wrapper {
    private final OutputStream out;
    private final byte[] buf = new byte[1];
    private int count;

    public Wrapper(OutputStream out) {
        this.out = out;
    }

    public void write(int value) throws IOException {
        drain();
        buf[count++] = (byte) value;
    }

    public void close() throws IOException {
        drain();
        out.close();
    }

    private void drain() throws IOException {
        if (count > 0) {
            out.write(buf, 0, count);
            count = 0;
        }
    }

    public static void main(String[] args) throws IOException {
        File file = File.createTempFile("wrapper", ".bin");
        Wrapper stream = new Wrapper(new FileOutputStream(file));
        stream.write(1);
        stream.write(2);
        stream.close();
        if (args.length > 0) {
            stream.write(3); // Lost without a word: it stays in the buffer.
        }
        file.delete();
    }
}
