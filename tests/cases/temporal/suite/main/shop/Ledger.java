package shop;

import java.io.*;

public class Ledger implements Closeable {
    private final Writer out;
    private String title;
    private int lines;

    public Ledger(File file) throws IOException { this(new FileWriter(file)); }

    public Ledger(Writer out) { this.out = out; }

    public void setTitle(String title) { this.title = title; }

    public int getLines() { return lines; }

    public void add(String line) throws IOException {
        out.write(line);
        lines++;
    }

    public void addTwice(String line) throws IOException {
        add(line);
        add(line);
    }

    public void close() throws IOException { out.close(); }

    public static int peek(File file) throws IOException {
        return new FileInputStream(file).read();
    }
}
