//! A stream, reader or writer is not used after it is closed.

/// {s} is used after it was closed
property close(
    s: java.io.InputStream | java.io.OutputStream | java.io.Reader | java.io.Writer | java.io.RandomAccessFile
        | java.nio.channels.Channel | java.util.Scanner
    // Closing these has no effect, as their documentation says.
    except java.io.ByteArrayInputStream | java.io.ByteArrayOutputStream | java.io.CharArrayWriter | java.io.StringWriter
) from outside {
    event closed = s.close() returns _;
    event read = s.read*(..) | s.skip*(..) | s.transferTo(..) | s.next*(..) | s.hasNext*(..);
    event write = s.write*(..) | s.print*(..) | s.append(..) | s.format(..) | s.newLine();

    never closed (read | write);
}
