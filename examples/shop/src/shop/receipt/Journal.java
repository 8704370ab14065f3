package shop.receipt;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import shop.order.Order;
import shop.order.OrderListener;

/** Writes a receipt for each order until it is closed. */
public class Journal implements OrderListener, AutoCloseable {
    private final Writer out;
    private final Receipt receipt;

    public Journal(Writer out, Receipt receipt) {
        this.out = out;
        this.receipt = receipt;
    }

    @Override
    public void orderPlaced(Order order) {
        try {
            out.write(receipt.print(order));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
