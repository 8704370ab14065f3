package java.lang;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import jdk.internal.vm.annotation.ForceInline;

/**
 * The chunk of records that is being filled; {@code docs/trace-format.md} has the format.
 *
 * <p>A record is written behind {@link #end} and counts once that is moved, so a stack overflow leaves no half record.
 */
final class RolecallOutput {
    static final int SWITCH = 0;
    static final int RETURN_VOID = 1;
    static final int RETURN_OBJECT = 2;
    static final int RETURN_INT = 3;
    static final int RETURN_BOOL = 4;
    static final int RETURN_FLOAT = 5;
    static final int THROW = 6;
    static final int OBJECT = 7;
    static final int COLLECT = 8;
    static final int TEXT = 9;
    static final int RECLASS = 10;
    static final int THREAD = 12;
    static final int CLASS = 13;
    private static final int NOTE = 15;
    static final int POINTS = 32;

    private static final byte[] HEADER = {(byte) 0x89, 'R', 'C', 'T', 'R', 'C', (byte) 0xff, 1};
    private static final int LENGTH_BYTES = 4;
    private static final int CHUNK_BYTES = 1 << 16;
    /** Enough for an event with 255 new objects. */
    private static final int SLACK = 1 << 13;

    private OutputStream sink;
    /** Why the sink took no more, if so. */
    volatile IOException failure;
    byte[] bytes = new byte[CHUNK_BYTES + SLACK];
    int end = LENGTH_BYTES;

    RolecallOutput(OutputStream sink) throws IOException {
        this.sink = sink;
        sink.write(HEADER);
    }

    boolean isFull() {
        return end > CHUNK_BYTES;
    }

    boolean isOpen() {
        return sink != null;
    }

    @ForceInline
    int put(int at, int number) {
        byte[] out = bytes;
        for (; (number & ~0x7f) != 0; number >>>= 7) {
            out[at++] = (byte) (number | 0x80);
        }
        out[at] = (byte) number;
        return at + 1;
    }

    @ForceInline
    int putSigned(int at, long signed) {
        byte[] out = bytes;
        long number = signed << 1 ^ signed >> 63;
        for (; (number & ~0x7fL) != 0; number >>>= 7) {
            out[at++] = (byte) (number | 0x80);
        }
        out[at] = (byte) number;
        return at + 1;
    }

    int putText(int at, String text) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        return putBytes(put(at, encoded.length), encoded);
    }

    int putBytes(int at, byte[] more) {
        if (at + more.length + SLACK > bytes.length) {
            byte[] larger = new byte[at + more.length + 2 * SLACK];
            System.arraycopy(bytes, 0, larger, 0, at);
            bytes = larger;
        }
        System.arraycopy(more, 0, bytes, at, more.length);
        return at + more.length;
    }

    void flush() {
        if (end > LENGTH_BYTES) {
            writeChunk();
        }
    }

    /** The record of an ASCII text of under 128 characters. */
    static byte[] note(String text) {
        return ("" + (char) NOTE + (char) text.length() + text).getBytes(StandardCharsets.UTF_8);
    }

    /** Writes what is buffered and then a {@link #note}, and takes no memory for it. */
    void leaveNote(byte[] note) {
        flush();
        end = putBytes(end, note);
        flush();
    }

    /** An empty chunk ends the run. */
    void finish() {
        flush();
        writeChunk();
        abandon();
    }

    /** Leaves the trace cut. */
    void abandon() {
        sink = null;
    }

    private void writeChunk() {
        for (int index = 0; index < LENGTH_BYTES; index++) {
            bytes[index] = (byte) (end - LENGTH_BYTES >> 8 * index);
        }
        try {
            if (sink != null) {
                sink.write(bytes, 0, end);
            }
        } catch (IOException fullDisk) {
            failure = fullDisk;
            abandon();
        }
        end = LENGTH_BYTES;
    }
}
