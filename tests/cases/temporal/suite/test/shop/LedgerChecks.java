package shop;

import java.io.*;
import org.junit.Test;

public class LedgerChecks {
    private final File file = new File("ledger.txt");

    @Test
    public void adds() throws IOException {
        for (int round = 0; round < 20; round++) {
            try (Ledger ledger = new Ledger(round % 2 == 0 ? new StringWriter() : new FileWriter(file))) {
                if (round % 3 == 0) ledger.setTitle("title");
                ledger.getLines();
                ledger.add("line");
            }
        }
        Ledger.peek(file);
    }

    @Test
    public void refusesAfterClose() throws IOException {
        Ledger ledger = new Ledger(file);
        ledger.close();
        try { ledger.add("late"); } catch (IOException expected) { Ledger.peek(file); }
    }

    @Test
    public void forgetsToClose() throws IOException {
        new Ledger(file).add("line");
    }

    /** With an argument, it goes on after `close`. */
    public static void main(String[] args) throws IOException {
        Ledger ledger = new Ledger(new StringWriter());
        ledger.addTwice("line");
        ledger.setTitle("late title");
        ledger.close();
        ledger.getLines();
        ledger.close();
        if (args.length > 0) ledger.addTwice("late");
    }
}
