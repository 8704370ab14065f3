package rolecall;

import java.io.ByteArrayOutputStream;

/** Keeps the start of what it is given. */
final class Bounded extends ByteArrayOutputStream {
    private final int limit;

    Bounded(int limit) {
        this.limit = limit;
    }

    @Override
    public synchronized void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, Math.min(length, limit - count));
    }
}
